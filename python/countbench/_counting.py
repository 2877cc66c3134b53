"""What bincount and histogram share: their weights, their `out`, and the count."""

from typing import Any, NamedTuple, TypeVar

from . import _native
from ._dtypes import COUNTS, EXACT_IN_FLOAT32, FLOATS, HALVES, INTEGERS
from ._frameworks import Framework
from ._native import Array

ArrayT = TypeVar("ArrayT")


class EvenBins(NamedTuple):
    low: float = 0.0
    high: float = 0.0
    in_float: bool = False  # the edges are worked out in float32


NO_BINS = EvenBins()


def read_weights(framework: Framework, first: Array, weights: Any) -> Array:
    array = framework.read_beside(first, weights, "weights")
    if weights.shape != first.native.shape:
        raise ValueError(f"`weights` has shape {tuple(weights.shape)}, and the values {tuple(first.native.shape)}")
    if array.dtype not in INTEGERS and array.dtype not in FLOATS:
        raise TypeError(f"`weights` must hold real numbers, not {array.dtype}")
    return array


def read_out(framework: Framework, first: Array, weights: Array | None, out: Any, dtype: str) -> Array:
    """It may have the dtype that the result would have, or another that sums are kept in."""
    array = framework.read_beside(first, out, "out")
    if array.native is not out or out.ndim != 1:
        raise ValueError("`out` must be contiguous, with one dimension")
    dtypes = (dtype, "float64") if weights else COUNTS
    if array.dtype not in dtypes:
        raise TypeError(f"`out` must be {' or '.join(dict.fromkeys(dtypes))} here, not {array.dtype}")
    if getattr(out, "requires_grad", False):
        raise ValueError("`out` requires a gradient, which counting does not give")
    if array.overlaps(first) or (weights and array.overlaps(weights)):
        raise ValueError("`out` overlaps an input")
    return array


def check_size(size: int, what: str) -> None:
    if size > _native.COUNTERS_MAX:
        raise ValueError(f"{what} needs {size} totals, and the limit is 2**26")


def takes_float_keys(weights: Array | None) -> bool:
    """Whether `count` takes float32 keys and their even bins beside these weights."""
    return not weights or weights.dtype in ("float32", "uint32", *HALVES)


def count(
    framework: Framework,
    keys: Array,
    weights: Array | None,
    size: int,
    dtype: str,
    out: Array | None,
    bins: EvenBins = NO_BINS,
) -> Any:
    """Returns `size` new totals of that dtype, or adds them to `out` and returns it."""
    summed_in = "int64"
    if weights and dtype in FLOATS and weights.dtype != "uint32":
        summed_in = "float64"
        if weights.dtype in EXACT_IN_FLOAT32:
            weights = framework.converted(weights, "float32")
    stream = framework.stream(keys.device)
    if out and (not weights or out.dtype == summed_in):
        _native.count(keys, weights, out, True, bins, stream, framework.empty)
        return out.native

    totals = framework.empty(size, summed_in, keys.device)
    _native.count(keys, weights, totals, False, bins, stream, framework.empty)
    if out:
        sums = out.native
        sums += framework.cast(totals.native, out.dtype)
        return sums
    return totals.native if dtype == summed_in else framework.cast(totals.native, dtype)
