"""A histogram's `bins` and `range`, as plain values. torch.compile traces this code, so it keeps to plain Python."""

from collections.abc import Iterable
from numbers import Integral
from operator import index
from typing import Any, NamedTuple

from ._dtypes import EXACT_IN_FLOAT32, INTEGERS, UNSIGNED, dtype_name


class Range(NamedTuple):
    low: float
    high: float
    precision: str = ""  # the float dtype that the bounds' own dtypes ask of the edges, if any
    low_rest: int | None = None  # what an integer bound has lost as a float, if it is large enough to lose anything
    high_rest: int | None = None


def precision_of(dtypes: set[str]) -> str:
    """Bounds that have a dtype take part in NumPy's promotion; Python's numbers do not."""
    if not dtypes <= EXACT_IN_FLOAT32:
        return "float64"
    return "float32" if "float32" in dtypes else ""


def _dtype_of(number: Any) -> str:
    """Empty for Python's own numbers. torch.compile cannot ask those for attributes once they vary between calls."""
    return "" if type(number) in (int, float) or not hasattr(number, "dtype") else dtype_name(number.dtype)


def _rest_of(bound: Any, dtype: str, rounded: float) -> int | None:
    """No 64-bit integer comes near a bound of 2**65."""
    if (dtype in INTEGERS or isinstance(bound, int)) and 2.0**53 <= abs(rounded) < 2.0**65:
        return int(bound.item() if dtype else bound) - int(rounded)
    return None


def _read_range(first: Any, last: Any) -> Range:
    low, high, low_dtype, high_dtype = float(first), float(last), _dtype_of(first), _dtype_of(last)
    precision = precision_of({low_dtype, high_dtype} - {""}) if low_dtype or high_dtype else ""
    return Range(low, high, precision, _rest_of(first, low_dtype, low), _rest_of(last, high_dtype, high))


def read_bins(bins: Any, given_range: Any) -> tuple[int | None, Any, Range | None]:
    """Returns the number of even bins, the edges and the range; each is None if it is not given or not used."""
    if isinstance(bins, str):
        raise ValueError(f"`bins` must be a number or the edges; estimators such as {bins!r} are not offered")
    if bins is not None and type(bins) is not int:
        if isinstance(bins, Iterable) and getattr(bins, "ndim", 1) != 0:
            return None, bins, None
        try:
            bins = index(bins)
        except TypeError:
            raise TypeError(f"`bins` must be an integer or the edges, not {bins!r}") from None
    if given_range is None:
        return bins, None, None
    first, last = given_range
    return bins, None, _read_range(first, last)


def list_edges(edges: Any) -> tuple[list[Any], str]:
    """Edges as a list, with their own dtype or the one that NumPy would find for them."""
    if hasattr(edges, "dtype"):
        return edges.tolist(), dtype_name(edges.dtype)
    listed = list(edges)
    if not all(isinstance(edge, Integral) for edge in listed):
        return listed, "float64"
    integers = [int(edge) for edge in listed]
    if all(-(2**63) <= edge < 2**63 for edge in integers):
        return integers, "int64"
    if all(2**63 <= edge < 2**64 or _dtype_of(given) in UNSIGNED for edge, given in zip(integers, listed, strict=True)):
        return integers, "uint64"
    return [float(edge) for edge in integers], "float64"
