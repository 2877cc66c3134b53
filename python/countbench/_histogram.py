from collections.abc import Sequence
from numbers import Integral
from typing import Any, SupportsFloat, SupportsIndex

from . import _counting, _native
from ._counting import NO_BINS, ArrayT, EvenBins
from ._dtypes import INTEGERS, UNSIGNED
from ._edges import Edges, are_edges, make_edges
from ._frameworks import Framework, framework_of
from ._native import Array

VALUES_OF = {"uint8": 1 << 8, "uint16": 1 << 16}


def _compared_in(values: Array, edges: Array) -> str:
    """As in NumPy, two integers meet in a type that holds both, if there is one."""
    dtypes = {values.dtype, edges.dtype}
    if dtypes <= UNSIGNED:
        return "uint64"
    return "int64" if dtypes <= INTEGERS and "uint64" not in dtypes else "float64"


def _keys_for(framework: Framework, values: Array, edges: Edges, weights: Array | None) -> tuple[Array, EvenBins]:
    """The values themselves where the library can tell their bins; otherwise their bins, found in a pass before."""
    even = edges.even
    if even and values.dtype == edges.array.dtype == "float32" and _counting.takes_float_keys(weights):
        return values, even
    if even and even.low == 0 and even.high == edges.array.size - 1 == VALUES_OF.get(values.dtype):
        return values, NO_BINS
    edges.fill(framework)
    keys = framework.empty(values.size, "int32", values.device)
    wide = framework.converted(edges.array, _compared_in(values, edges.array))
    _native.find_bins(values, wide, keys, framework.stream(values.device))
    return keys, NO_BINS


def _drop_outside(values: Array, keys: Array, first: Any, last: Any) -> None:
    """NumPy holds integers against a range of integers exactly, where the float64 edges cannot tell them apart."""
    if values.dtype in ("int64", "uint64"):
        if isinstance(first, Integral) and abs(int(first)) >= 2**53:
            keys.native[values.native.ravel() < int(first)] = -1
        if isinstance(last, Integral) and abs(int(last)) >= 2**53:
            keys.native[values.native.ravel() > int(last)] = -1


def histogram(
    a: ArrayT,
    bins: SupportsIndex | Sequence[float] | ArrayT | None = None,
    range: Sequence[SupportsFloat] | None = None,
    density: bool | None = None,
    weights: Any = None,
    *,
    out: ArrayT | None = None,
) -> tuple[ArrayT, ArrayT]:
    """The histogram of a PyTorch or CuPy array, and the edges of its bins, as `numpy.histogram` gives them.

    `bins` is their number (10, or the size of `out`) or their edges. With a number and a `range`, or with edges that
    are on the device, the call can be captured in a graph. The counts are added to `out`, which is returned.
    """
    framework = framework_of(type(a), "a")
    values = framework.read(a, "a")
    if values.device != framework.current_device():
        with framework.using(values.device):
            return histogram(a, bins, range, density, weights, out=out)
    if values.dtype not in INTEGERS and values.dtype not in ("float32", "float64"):
        raise TypeError(f"`a` must hold integers, float32 or float64, not {values.dtype}; convert it first")

    weight_array = None if weights is None else _counting.read_weights(framework, values, weights)
    dtype = weight_array.dtype if weight_array else "int64"
    totals = None if out is None else _counting.read_out(framework, values, weight_array, out, dtype)
    if totals and density:
        raise ValueError("densities cannot be added to `out`; divide the counts at the end")
    if totals and range is None and not are_edges(bins):
        raise ValueError("`out` needs a `range` or the edges, or each call would have bins of its own")
    if bins is None:
        bins = totals.size if totals else 10
    edges = make_edges(framework, values, bins, range)
    size = edges.array.size - 1
    if totals and totals.size != size:
        raise ValueError(f"there are {size} bins, and `out` has {totals.size} elements")

    keys, even = _keys_for(framework, values, edges, weight_array)
    if range is not None and keys is not values and not are_edges(bins):
        _drop_outside(values, keys, *range)
    counts = _counting.count(framework, keys, weight_array, size, dtype, totals, even)
    if keys is values:  # the count has not needed the edges
        edges.fill(framework, behind_count=values.size > 0)
    ends = edges.array.native
    if density:
        counts = framework.cast(counts, "float64")
        counts = counts / framework.cast(ends[1:] - ends[:-1], "float64") / counts.sum()
    return counts, ends
