"""From a dimension's bins to what the binding takes, with the edges, the dtypes and the refusals of NumPy 2."""

import functools
import math
import struct
from array import array
from operator import le
from typing import Any

from ._bins import Bins, Range, list_edges
from ._dtypes import as_float, dtype_name, promoted
from ._frameworks import CALLERS
from ._native import EvenBins, check_size

_LIMITS = {"int64": (-(2**63), 2**63 - 1), "uint64": (0, 2**64 - 1)}
_CODES = dict(
    zip(
        "bool uint8 int8 uint16 int16 uint32 int32 uint64 int64 float16 float32 float64".split(),
        "?BbHhIiQqefd",
        strict=True,
    )
)
_NOT_1D = "`bins` must be 1d, with at least two edges, when an array"


def even_dtype(values: str, span: Range | None, like_histogramdd: bool) -> str:
    """`numpy.histogram` gives the values' dtype a say even with a range, and `numpy.histogramdd` does not."""
    bounds = span[2] if span else values
    return as_float(promoted(bounds, "" if like_histogramdd else values))


def kept_integers(values: str, span: Range) -> tuple[int, int] | None:
    """NumPy holds integers against a range of integers exactly, where the float64 edges cannot tell them apart."""
    low, high, _, low_rest, high_rest = span
    if values not in _LIMITS or (low_rest is None and high_rest is None):
        return None
    least, most = _LIMITS[values]
    first = least if low_rest is None else max(int(low) + low_rest, least)
    last = most if high_rest is None else min(int(high) + high_rest, most)
    if first > last:  # none is in the range, so keep only one that its edges leave out
        return (least, least) if low > 0 else (most, most)
    return first, last


def _even(values: str, number: int, span: Range, dtype: str, like_histogramdd: bool, origin: str) -> Any:
    low, high, bounds = span[:3]
    if low > high:
        raise ValueError("max must be larger than min in range parameter")
    if not (math.isfinite(low) and math.isfinite(high)):
        raise ValueError(f"{origin} range of [{low}, {high}] is not finite")
    if low == high:
        low, high = low - 0.5, high + 0.5
    bins = EvenBins(number, low, high, dtype, as_float(bounds))
    if math.isnan(bins.edge(0)):
        raise ValueError(f"the range [{low}, {high}] is too wide for {as_float(bounds)}; give it in a wider type")
    if not bins.rise():
        if like_histogramdd:  # which lets a bin have no width
            return _packed([bins.edge(i) for i in range(number + 1)], dtype)
        wider = {"float16": "float32", "float32": "float64"}.get(dtype)
        remedy = f" with {dtype} edges; use fewer, or give `range` as a NumPy array of {wider}" if wider else ""
        raise ValueError(f"Too many bins for data range. Cannot create {number} finite-sized bins{remedy}")
    if not like_histogramdd and (kept := kept_integers(values, span)):
        bins.keep(kept[0] % 2**64, kept[1] % 2**64)
    return bins


@functools.lru_cache(maxsize=1024)
def _even_bins(values: str, number: int, span: Range | None, like_histogramdd: bool) -> Any:
    if number < 1:
        raise ValueError("`bins` must be positive, when an integer")
    check_size(number)
    dtype = even_dtype(values, span, like_histogramdd)
    if span:
        return _even(values, number, span, dtype, like_histogramdd, "supplied")
    bounds = promoted(values)

    def from_extent(ends: tuple[float, float] | None) -> Any:
        found = (*ends, bounds, None, None) if ends else (0.0, 1.0, "", None, None)
        return _even(values, number, found, dtype, like_histogramdd, "autodetected")

    return from_extent


@functools.lru_cache(maxsize=8)  # so that the edges of a loop are gone through once
def _checked(packed: bytes, dtype: str) -> tuple[bytes, str]:
    code = _CODES[dtype]
    edges = struct.unpack(f"{len(packed) // struct.calcsize(code)}{code}", packed)
    if len(edges) < 2:
        raise ValueError(_NOT_1D)
    if not all(map(le, edges, edges[1:])):
        raise ValueError("`bins` must increase monotonically, when an array")
    return packed, dtype


def _packed(edges: list[Any], dtype: str) -> tuple[bytes, str]:
    if dtype not in _CODES:
        raise TypeError(f"`bins` must hold real numbers, not {dtype}")
    try:
        return _checked(struct.pack(f"{len(edges)}{_CODES[dtype]}", *edges), dtype)
    except struct.error:
        raise ValueError(f"{_NOT_1D}, and hold real numbers") from None


def _given_edges(edges: Any) -> Any:
    if type(edges) is list or type(edges) is tuple:
        try:
            return _checked(array("q", edges).tobytes(), "int64")
        except (TypeError, OverflowError):
            return _packed(*list_edges(edges))
    if CALLERS[type(edges)]:
        if getattr(edges, "is_cuda", True):
            return edges
        return _packed(edges.tolist(), dtype_name(edges.dtype).replace("bfloat16", "float32"))
    if getattr(edges, "ndim", 1) != 1:
        raise ValueError(_NOT_1D)
    if hasattr(edges, "tobytes") and (dtype := dtype_name(getattr(edges, "dtype", ""))) in _CODES:
        return _checked(edges.tobytes(), dtype)
    return _packed(*list_edges(edges))


def native_bins(values: str, bins: Bins, like_histogramdd: bool) -> Any:
    """`values` is their dtype; in several dimensions, the one that all have together."""
    number, span, edges = bins
    return _even_bins(values, number, span, like_histogramdd) if edges is None else _given_edges(edges)
