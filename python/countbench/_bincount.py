from operator import index
from typing import Any

from . import _counting, _native
from ._counting import ArrayT
from ._dtypes import INTEGERS
from ._frameworks import Framework, framework_of
from ._native import Array


def _size_from_keys(framework: Framework, keys: Array) -> int:
    least, most = _native.extent(keys, framework.stream(keys.device)) if keys.size else (0, -1)
    if least < 0:
        raise ValueError("`x` must have no negative elements; with `length` or `out` they are left uncounted")
    return int(most) + 1


def bincount(
    x: ArrayT,
    weights: Any = None,
    minlength: int = 0,
    *,
    length: int | None = None,
    out: ArrayT | None = None,
) -> ArrayT:
    """Count how often each integer occurs in a PyTorch or CuPy array, as `numpy.bincount` does.

    The result is int64, or float64 with `weights`. Its size is `max(x.max() + 1, minlength)`, which means waiting for
    the stream. `length` or `out` fixes the size instead: the call then only queues work, can be captured in a graph,
    and leaves out keys below 0 or beyond the end. The counts are added to `out`, which is returned.
    """
    framework = framework_of(type(x), "x")
    keys = framework.read(x, "x")
    if keys.device != framework.current_device():
        with framework.using(keys.device):
            return bincount(x, weights, minlength, length=length, out=out)
    if keys.dtype not in INTEGERS:
        raise TypeError(f"`x` must hold integers, not {keys.dtype}; histogram takes floats")
    if keys.native.ndim != 1:
        raise ValueError(f"`x` must have one dimension, not {keys.native.ndim}; flatten it with .ravel()")
    minlength, length = index(minlength), None if length is None else index(length)
    if minlength < 0 or (length or 0) < 0:
        raise ValueError("`minlength` and `length` must not be negative")

    weight_array = None if weights is None else _counting.read_weights(framework, keys, weights)
    dtype = "float64" if weight_array else "int64"
    totals = None if out is None else _counting.read_out(framework, keys, weight_array, out, dtype)
    if totals and length not in (None, totals.size):
        raise ValueError(f"`length` is {length}, and `out` has {totals.size} elements")
    size = totals.size if totals else length
    if size is None:
        size = max(_size_from_keys(framework, keys), minlength)
        if not keys.size:  # NumPy then ignores the weights
            weight_array, dtype = None, "int64"
    if size < minlength:
        raise ValueError(f"`minlength` is {minlength}, and the size is fixed at {size}")
    _counting.check_size(size, "the result")
    result: ArrayT = _counting.count(framework, keys, weight_array, size, dtype, totals)
    return result
