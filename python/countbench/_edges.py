"""The edges of a histogram's bins, with the values, the dtype and the refusals of NumPy 2."""

import functools
import math
from ctypes import c_float
from itertools import pairwise
from typing import Any, NamedTuple

from . import _counting, _native
from ._bins import Range, list_edges, precision_of
from ._counting import EvenBins
from ._dtypes import EXACT_IN_FLOAT32, FLOATS, INTEGERS
from ._frameworks import Framework, find_framework
from ._native import Array


class Edges(NamedTuple):
    """With `even`, `array` waits for `fill`."""

    array: Array
    even: EvenBins | None = None
    suit_library: bool = False  # it can find the bin of a float32 by arithmetic

    def fill(self, framework: Framework, behind_count: bool = False) -> None:
        if self.even:
            _native.linspace(self.array, *self.even, behind_count, framework.stream(self.array.device))


def _to_float32(value: float) -> float:
    return c_float(value).value


def _gap_below_float32(value: float) -> float:
    """From a positive value, as a float32, to the next smaller one."""
    return max(math.ulp(math.nextafter(_to_float32(value), 0)) * 2.0**29, 2.0**-149)


def even_dtype(values_dtype: str, span: Range | None) -> str:
    """A range that is found from the values changes nothing in it."""
    precision = span.precision if span else ""
    is_float32 = precision != "float64" and values_dtype in EXACT_IN_FLOAT32 and "float32" in (precision, values_dtype)
    return "float32" if is_float32 else "float64"


@functools.lru_cache  # bins that are nearly too narrow are checked one by one
def _even_bins(values_dtype: str, bins: int, span: Range, origin: str) -> tuple[str, EvenBins, bool]:
    """The dtype of the edges, and the rest of Edges."""
    low, high, in_float = span.low, span.high, span.precision == "float32"
    if low > high:
        raise ValueError("max must be larger than min in range parameter")
    if not (math.isfinite(low) and math.isfinite(high)):
        raise ValueError(f"{origin} range of [{low}, {high}] is not finite")
    if low == high:
        low, high = low - 0.5, high + 0.5
    if in_float:
        low, high = _to_float32(low), _to_float32(high)
    if not math.isfinite(_to_float32(high - low) if in_float else high - low):
        raise ValueError(f"the range [{low}, {high}] is too wide for its own type")
    dtype = even_dtype(values_dtype, span)
    if not _native.edges_increase(low, high, in_float, bins, dtype == "float32"):
        raise ValueError(f"Too many bins for data range. Cannot create {bins} finite-sized bins")
    suit_library = dtype == "float32" and (high - low) / bins >= _gap_below_float32(max(-low, high))
    return dtype, EvenBins(low, high, in_float), suit_library


def _range_of(framework: Framework, values: Array) -> Range:
    if not values.size:
        return Range(0.0, 1.0)
    return Range(*_native.extent(values, framework.stream(values.device)), precision_of({values.dtype}))


def even_edges(framework: Framework, values: Array, bins: int, span: Range | None) -> Edges:
    origin = "supplied" if span else "autodetected"
    dtype, even, suit_library = _even_bins(values.dtype, bins, span or _range_of(framework, values), origin)
    return Edges(framework.empty(bins + 1, dtype, values.device), even, suit_library)


def read_edges(framework: Framework, values: Array, bins: Any) -> Array:
    """All that can be checked of edges on the device without their values."""
    edges = framework.read_beside(values, bins, "bins")
    if edges.dtype not in INTEGERS and edges.dtype not in FLOATS:
        raise TypeError(f"`bins` must hold real numbers, not {edges.dtype}")
    if bins.ndim != 1 or edges.size < 2:
        raise ValueError("`bins` must be 1d, with at least two edges, when an array")
    _counting.check_size(edges.size - 1, "`bins`")
    return edges


def given_edges(framework: Framework, values: Array, bins: Any) -> Edges:
    listed: list[Any] = []
    kind: type = type(bins)
    on_device = find_framework(kind) and getattr(bins, "is_cuda", True)
    if not _native.is_capturing(framework.stream(values.device)):
        listed, dtype = list_edges(bins)
        if not on_device:
            bins = framework.upload(listed, dtype, values.device)
    elif not on_device:
        raise ValueError("in a graph, edges must be on the device already")
    edges = read_edges(framework, values, bins)
    if not all(below <= above for below, above in pairwise(listed)):
        raise ValueError("`bins` must increase monotonically, when an array")
    return Edges(edges)
