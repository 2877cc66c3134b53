"""What bincount and histogram share: their weights, their `out`, and the count."""

import warnings
from typing import Any, NamedTuple, TypeVar

from . import _native
from ._dtypes import COUNTS, EXACT_IN_FLOAT32, FLOATS, HALVES, INTEGERS, UNSIGNED
from ._frameworks import REQUIRED, Framework
from ._native import Array

ArrayT = TypeVar("ArrayT")


class EvenBins(NamedTuple):
    low: float
    high: float
    in_float: bool  # the edges are worked out in float32


def read_weights(framework: Framework, first: Array, weights: Any) -> Array:
    array = framework.read_beside(first, weights, "weights")
    if weights.shape != first.native.shape:
        raise ValueError(f"`weights` has shape {tuple(weights.shape)}, and the values {tuple(first.native.shape)}")
    if array.dtype not in INTEGERS and array.dtype not in FLOATS:
        raise TypeError(f"`weights` must hold real numbers, not {array.dtype}")
    return array


def read_out(framework: Framework, first: Array, weights: Array | None, out: Any, dtype: str) -> Array:
    """It may have the `dtype` that a result with weights would have, or another that sums are kept in."""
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


def _refuse_to_reproduce(weights: str, asked: bool, determinism: int) -> None:
    """Where only PyTorch's mode asks, it does as PyTorch's own operations do."""
    cause = f"countbench cannot sum {weights} weights reproducibly; convert them to float32 or int32"
    if asked:
        raise TypeError(cause)
    message = f"{cause}, or turn off torch.use_deterministic_algorithms"
    if determinism == REQUIRED:
        raise RuntimeError(message)
    warnings.warn(message, stacklevel=5)


def count(
    framework: Framework,
    keys: Array,
    weights: Array | None,
    size: int,
    dtype: str,
    out: Array | None,
    reproducible: bool,
    bins: EvenBins | None = None,
) -> Array:
    """Returns `size` new totals of that dtype, or adds them to `out` and returns it."""
    summed_in, exactly = "int64", False
    if weights:
        given, determinism = weights.dtype, REQUIRED if reproducible else framework.determinism()
        # Sums of integers do not depend on their order, and 64 bits leave those of 32-bit weights room.
        if dtype in INTEGERS or given == "uint32" or (determinism and given == "int32"):
            summed_in = "uint64" if given in UNSIGNED else "int64"
        elif given in EXACT_IN_FLOAT32:
            summed_in, exactly = "float64", determinism > 0
            if given != "float32":
                weights = framework.converted(weights, "float32")
        else:
            summed_in = "float64"
            if determinism:
                _refuse_to_reproduce(given, reproducible, determinism)
    device = keys.device
    stream = framework.stream(device)
    if out:
        framework.mark_changed(out.native)
        if not weights or out.dtype == summed_in:
            _native.count(keys, weights, out, True, exactly, bins, stream, framework)
            return out

    totals = framework.empty(size, summed_in, device)
    _native.count(keys, weights, totals, False, exactly, bins, stream, framework)
    if out:
        _native.convert(totals, out, True, stream)
        return out
    return totals if dtype == summed_in else framework.converted(totals, dtype)
