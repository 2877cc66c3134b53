from operator import index
from typing import Any

from . import _counting, _native
from ._counting import ArrayT
from ._dtypes import INTEGERS
from ._frameworks import Framework, find_framework, refuse_kind
from ._native import Array
from ._tracing import needs_operator


def bincount(
    x: ArrayT,
    weights: Any = None,
    minlength: int = 0,
    *,
    length: int | None = None,
    out: ArrayT | None = None,
    reproducible: bool = False,
) -> ArrayT:
    """Count how often each integer occurs in a PyTorch or CuPy array, as `numpy.bincount` does.

    The result is int64, or float64 with `weights`. Its size is `max(x.max() + 1, minlength)`, which means waiting for
    the stream. `length` or `out` fixes the size instead: the call then only queues work, can be captured in a graph,
    and leaves out keys below 0 or beyond the end. The counts are added to `out`, which is returned. With
    `reproducible`, or in PyTorch's deterministic mode, sums of weights have the same bits on every run.
    """
    result: ArrayT
    if needs_operator(x, weights, out):
        from . import operators

        result = operators.call_bincount(x, weights, minlength, length, reproducible, out)
    else:
        result = run(x, weights, index(minlength), None if length is None else index(length), reproducible, out)
    return result


def check(
    framework: Framework, x: Any, weights: Any, minlength: int, length: int | None, out: Any
) -> tuple[Array, Array | None, Array | None, int | None]:
    """All that can be checked without the values. Returns the keys, the weights, the totals and a fixed size."""
    keys = framework.read(x, "x")
    if keys.dtype not in INTEGERS:
        raise TypeError(f"`x` must hold integers, not {keys.dtype}; histogram takes floats")
    if x.ndim != 1:
        raise ValueError(f"`x` must have one dimension, not {x.ndim}; flatten it with .ravel()")
    if minlength < 0 or (length is not None and length < 0):
        raise ValueError("`minlength` and `length` must not be negative")
    weight_array = None if weights is None else _counting.read_weights(framework, keys, weights)
    totals = None if out is None else _counting.read_out(framework, keys, weight_array, out, "float64")
    if totals:
        if length is not None and length != totals.size:
            raise ValueError(f"`length` is {length}, and `out` has {totals.size} elements")
        length = totals.size
    if length is not None and length < minlength:
        raise ValueError(f"`minlength` is {minlength}, and the size is fixed at {length}")
    return keys, weight_array, totals, length


def _size_from_keys(framework: Framework, keys: Array) -> int:
    least, most = _native.extent(keys, framework.stream(keys.device)) if keys.size else (0, -1)
    if least < 0:
        raise ValueError("`x` must have no negative elements; with `length` or `out` they are left uncounted")
    return int(most) + 1


def run(x: Any, weights: Any, minlength: int, length: int | None, reproducible: bool, out: Any = None) -> Any:
    framework = find_framework(x.__class__) or refuse_kind(x, "x")
    keys, weight_array, totals, size = check(framework, x, weights, minlength, length, out)
    if keys.device != framework.current_device():
        with framework.using(keys.device):
            return run(x, weights, minlength, length, reproducible, out)
    if size is None:
        size = max(_size_from_keys(framework, keys), minlength)
        if not keys.size:  # NumPy then ignores the weights
            weight_array = None
    _counting.check_size(size, "the result")
    dtype = "float64" if weight_array else "int64"
    return _counting.count(framework, keys, weight_array, size, dtype, totals, reproducible).native
