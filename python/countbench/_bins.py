"""A histogram's `bins` and `range`, as plain values. torch.compile traces this code, so it keeps to plain Python."""

from collections.abc import Iterable
from numbers import Integral
from operator import index
from typing import Any, TypeAlias

from ._dtypes import INTEGERS, UNSIGNED, dtype_name, promoted

# The two bounds; the dtype that they have together, if any; and what each has lost as a float, if it is an integer that
# is large enough to lose anything. These are plain tuples since making a named one takes as long as all the rest.
Range: TypeAlias = tuple[float, float, str, int | None, int | None]

# The number of even bins and their range, or else the edges. What is not given is None.
Bins: TypeAlias = tuple[Any, Range | None, Any]

_NUMBERS = (int, float)


def _dtype_of(number: Any) -> str:
    """Empty for Python's own numbers. torch.compile cannot ask those for attributes once they vary between calls."""
    return "" if type(number) in _NUMBERS or not hasattr(number, "dtype") else dtype_name(number.dtype)


def _rest_of(bound: Any, dtype: str, rounded: float) -> int | None:
    """No 64-bit integer comes near a bound of 2**65."""
    if (dtype in INTEGERS or isinstance(bound, int)) and 2.0**53 <= abs(rounded) < 2.0**65:
        return int(bound.item() if dtype else bound) - int(rounded)
    return None


def _read_range(given: Any) -> Range:
    first, last = given
    low, high = float(first), float(last)
    if type(first) in _NUMBERS and type(last) in _NUMBERS and -(2.0**53) < low and high < 2.0**53:
        return low, high, "", None, None
    low_dtype, high_dtype = _dtype_of(first), _dtype_of(last)
    return low, high, promoted(low_dtype, high_dtype), _rest_of(first, low_dtype, low), _rest_of(last, high_dtype, high)


def is_sequence(bins: Any) -> bool:
    return type(bins) is not int and isinstance(bins, Iterable) and getattr(bins, "ndim", 1) != 0


def read_bins(bins: Any, given_range: Any, out: Any, axis_of_out: int) -> Bins:
    """Of one dimension. Without `bins` there are as many as `out` has along that axis, or 10."""
    if bins is None:
        shape = getattr(out, "shape", ())
        bins = shape[axis_of_out] if len(shape) >= -axis_of_out else 10
    elif type(bins) is not int:
        if isinstance(bins, str):
            raise ValueError(f"`bins` must be a number or the edges; estimators such as {bins!r} are not offered")
        if is_sequence(bins):
            return None, None, bins
        if isinstance(bins, float) and bins < 1:
            raise ValueError("`bins` must be positive, when an integer")
        try:
            bins = index(bins)
        except TypeError:
            raise TypeError(f"`bins` must be an integer or the edges, not {bins!r}") from None
    if given_range is not None:
        return bins, _read_range(given_range), None
    if out is not None:
        raise ValueError("`out` needs a `range` or the edges, or each call would have bins of its own")
    return bins, None, None


def read_each_bins(bins: Any, ranges: Any, out: Any, dimensions: int) -> list[Bins]:
    """From the arguments of `numpy.histogramdd`."""
    if isinstance(bins, str) or not is_sequence(bins):
        bins = [bins] * dimensions
    elif len(bins) != dimensions:
        raise ValueError(f"`bins` must have one entry for each of the {dimensions} dimensions, not {len(bins)}")
    if ranges is None:
        ranges = [None] * dimensions
    elif len(ranges) != dimensions:
        raise ValueError(f"`range` must have one entry for each of the {dimensions} dimensions, not {len(ranges)}")
    return [read_bins(bins[i], ranges[i], out, i - dimensions) for i in range(dimensions)]


def list_edges(edges: Any) -> tuple[list[Any], str]:
    """Edges as a list, with their own dtype or the one that NumPy would find for them."""
    if hasattr(edges, "dtype"):
        return edges.tolist(), edges.dtype.name
    listed = list(edges)
    if not all(isinstance(edge, Integral) for edge in listed):
        return listed, "float64"
    integers = [int(edge) for edge in listed]
    if all(-(2**63) <= edge < 2**63 for edge in integers):
        return integers, "int64"
    if all(2**63 <= edge < 2**64 or _dtype_of(given) in UNSIGNED for edge, given in zip(integers, listed, strict=True)):
        return integers, "uint64"
    return [float(edge) for edge in integers], "float64"
