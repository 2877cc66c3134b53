"""The edges of a histogram's bins, with the values, the dtype and the refusals of NumPy 2."""

import math
from collections.abc import Iterable
from ctypes import c_float
from itertools import pairwise
from numbers import Integral
from operator import index
from typing import Any, NamedTuple

from . import _counting, _native
from ._counting import EvenBins
from ._dtypes import EXACT_IN_FLOAT32, FLOATS, INTEGERS, dtype_name
from ._frameworks import Framework, find_framework
from ._native import Array


class Edges(NamedTuple):
    """`even` says that the library can find a value's bin by arithmetic. Then `array` waits for `fill`."""

    array: Array
    even: EvenBins | None

    def fill(self, framework: Framework, behind_count: bool = False) -> None:
        if self.even:
            _native.linspace(self.array, *self.even, behind_count, framework.stream(self.array.device))


def _to_float32(value: float) -> float:
    return c_float(value).value


def _gap_below_float32(value: float) -> float:
    """From a positive value, as a float32, to the next smaller one."""
    return max(math.ulp(math.nextafter(_to_float32(value), 0)) * 2.0**29, 2.0**-149)


def _outer_edges(framework: Framework, values: Array, given: Any) -> tuple[EvenBins, str]:
    """Also the dtype of the edges. Bounds that have a dtype take part in NumPy's promotion; Python's numbers do not."""
    if given is not None:
        first, last = given
        low, high = float(first), float(last)
        typed = {dtype_name(bound.dtype) for bound in (first, last) if hasattr(bound, "dtype")}
        if low > high:
            raise ValueError("max must be larger than min in range parameter")
    elif values.size:
        low, high = _native.extent(values, framework.stream(values.device))
        typed = {values.dtype}
    else:
        low, high, typed = 0.0, 1.0, set()
    if not (math.isfinite(low) and math.isfinite(high)):
        raise ValueError(f"{'autodetected' if given is None else 'supplied'} range of [{low}, {high}] is not finite")
    if low == high:
        low, high = low - 0.5, high + 0.5
    narrow = typed <= EXACT_IN_FLOAT32
    in_float = narrow and "float32" in typed
    if in_float:
        low, high = _to_float32(low), _to_float32(high)
    if not math.isfinite(_to_float32(high - low) if in_float else high - low):
        raise ValueError(f"the range [{low}, {high}] is too wide for its own type")
    is_float32 = narrow and values.dtype in EXACT_IN_FLOAT32 and (in_float or values.dtype == "float32")
    return EvenBins(low, high, in_float), "float32" if is_float32 else "float64"


def _even_edges(framework: Framework, values: Array, bins: int, given_range: Any) -> Edges:
    if bins < 1:
        raise ValueError("`bins` must be positive, when an integer")
    _counting.check_size(bins, "`bins`")
    even, dtype = _outer_edges(framework, values, given_range)
    edges = Edges(framework.empty(bins + 1, dtype, values.device), even)
    largest = max(-even.low, even.high)
    gap = _gap_below_float32(largest) if even.in_float or dtype == "float32" else math.ulp(largest)
    if (even.high - even.low) / bins >= gap:
        return edges
    edges.fill(framework)
    if not (edges.array.native[:-1] < edges.array.native[1:]).all():
        raise ValueError(f"Too many bins for data range. Cannot create {bins} finite-sized bins")
    return Edges(edges.array, None)


def _given_edges(framework: Framework, values: Array, bins: Any) -> Edges:
    listed: list[Any] = []
    kind: type = type(bins)
    on_device = find_framework(kind) and getattr(bins, "is_cuda", True)
    if not _native.is_capturing(framework.stream(values.device)):
        listed = bins.tolist() if hasattr(bins, "tolist") else list(bins)
    elif not on_device:
        raise ValueError("in a graph, edges must be on the device already")
    if not on_device:
        inferred = "int64" if all(isinstance(edge, Integral) for edge in listed) else "float64"
        bins = framework.upload(listed, dtype_name(getattr(bins, "dtype", inferred)), values.device)
    edges = framework.read_beside(values, bins, "bins")
    if edges.dtype not in INTEGERS and edges.dtype not in FLOATS:
        raise TypeError(f"`bins` must hold real numbers, not {edges.dtype}")
    if bins.ndim != 1 or edges.size < 2:
        raise ValueError("`bins` must be 1d, with at least two edges, when an array")
    if not all(below <= above for below, above in pairwise(listed)):
        raise ValueError("`bins` must increase monotonically, when an array")
    _counting.check_size(edges.size - 1, "`bins`")
    return Edges(edges, None)


def are_edges(bins: Any) -> bool:
    return isinstance(bins, Iterable) and getattr(bins, "ndim", 1) != 0


def make_edges(framework: Framework, values: Array, bins: Any, given_range: Any) -> Edges:
    if isinstance(bins, str):
        raise ValueError(f"`bins` must be a number or the edges; estimators such as {bins!r} are not offered")
    if are_edges(bins):
        return _given_edges(framework, values, bins)
    try:
        count = index(bins)
    except TypeError:
        raise TypeError(f"`bins` must be an integer or the edges, not {bins!r}") from None
    return _even_edges(framework, values, count, given_range)
