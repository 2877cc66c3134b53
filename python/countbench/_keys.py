"""The calls whose integer keys name their totals."""

from collections.abc import Sequence
from typing import Any, TypeVar

from ._tracing import eager_caller

ArrayT = TypeVar("ArrayT")
SEQUENCES = (tuple, list)


def bincount(
    x: ArrayT | Sequence[ArrayT],
    weights: Any = None,
    minlength: int | Sequence[int] = 0,
    *,
    length: int | Sequence[int] | None = None,
    axis: int | Sequence[int] | None = None,
    out: ArrayT | None = None,
    reproducible: bool = False,
) -> ArrayT:
    """Count how often each integer occurs in a PyTorch or CuPy array, as `numpy.bincount` does.

    The result is int64, or float64 with `weights`. Its size is `max(x.max() + 1, minlength)`, which means waiting for
    the stream. `length` or `out` fixes the size instead: the call then only queues work, can be captured in a graph,
    and leaves out keys below 0 or beyond the end. The counts are added to `out`, which is returned. With
    `reproducible`, or in PyTorch's deterministic mode, sums of weights have the same bits on every run.

    With `axis` it counts along that axis or those axes; the result keeps the others, and has the totals last. A tuple
    of up to four arrays counts their combinations, in a result with an axis for each, whose sizes may be a tuple too.
    """
    if isinstance(x, SEQUENCES) and len(x):
        caller = eager_caller("x", *x, weights, out)
    else:
        caller = eager_caller("x", x, weights, out)
    result: ArrayT
    if caller is None:
        from . import operators

        result = operators.call_bincount(x, weights, minlength, length, axis, bool(reproducible), out)
    else:
        result = caller.bincount(x, weights, minlength, length, axis, bool(reproducible), out)
    return result


def rank(
    x: ArrayT, length: int | None = None, *, stable: bool = True, out: ArrayT | None = None
) -> tuple[ArrayT, ArrayT]:
    """Number the keys that are equal 0, 1, 2 and so on. Returns these ranks, in the shape of `x`, and the counts.

    Stable ranks follow the order of `x.ravel()`. Others come in any order, and sooner; PyTorch's deterministic mode
    makes them stable. `length` and `out` are as in `bincount`, and a key that is left out gets -1. Ranks go on from the
    counts in `out`, and have its dtype.
    """
    caller = eager_caller("x", x, out)
    if caller is None:
        from . import operators

        return operators.call_rank(x, length, bool(stable), out)
    return caller.rank(x, length, bool(stable), out)
