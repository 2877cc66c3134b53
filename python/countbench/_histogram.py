from collections.abc import Sequence
from typing import Any, SupportsFloat, SupportsIndex

from . import _counting, _native
from ._bins import Range, read_bins
from ._counting import ArrayT, EvenBins
from ._dtypes import INTEGERS, UNSIGNED
from ._edges import Edges, even_edges, given_edges
from ._frameworks import Framework, find_framework, refuse_kind
from ._native import Array
from ._tracing import needs_operator

VALUES_OF = {"uint8": 1 << 8, "uint16": 1 << 16}
LEAST_OF = {"int64": -(2**63), "uint64": 0}
UINT64_MAX = 2**64 - 1
DENSITY_PARTS = 1024  # the most blocks that sum the counts


def histogram(
    a: ArrayT,
    bins: SupportsIndex | Sequence[float] | ArrayT | None = None,
    range: Sequence[SupportsFloat] | None = None,
    density: bool | None = None,
    weights: Any = None,
    *,
    out: ArrayT | None = None,
    reproducible: bool = False,
) -> tuple[ArrayT, ArrayT]:
    """The histogram of a PyTorch or CuPy array, and the edges of its bins, as `numpy.histogram` gives them.

    `bins` is their number (10, or the size of `out`) or their edges. With a number and a `range`, or with edges that
    are on the device, the call can be captured in a graph. The counts are added to `out`, which is returned. With
    `reproducible`, or in PyTorch's deterministic mode, sums of weights have the same bits on every run.
    """
    number, edges, span = read_bins(bins, range)
    if needs_operator(a, weights, out, edges):
        from . import operators

        return operators.call_histogram(a, weights, number, edges, span, bool(density), reproducible, out)
    return run(a, weights, number, edges, span, bool(density), reproducible, out)


def check(
    framework: Framework, a: Any, weights: Any, bins: int | None, has_ends: bool, density: bool, out: Any
) -> tuple[Array, Array | None, Array | None, int]:
    """All but the edges that can be checked without the values. Returns them, the weights, the totals and `bins`."""
    values = framework.read(a, "a")
    if values.dtype not in INTEGERS and values.dtype not in ("float32", "float64"):
        raise TypeError(f"`a` must hold integers, float32 or float64, not {values.dtype}; convert it first")
    weight_array = None if weights is None else _counting.read_weights(framework, values, weights)
    totals = None if out is None else _counting.read_out(framework, values, weight_array, out, dtype_for(weight_array))
    if totals and density:
        raise ValueError("densities cannot be added to `out`; divide the counts at the end")
    if totals and not has_ends:
        raise ValueError("`out` needs a `range` or the edges, or each call would have bins of its own")
    if bins is None:
        bins = totals.size if totals else 10
    if bins < 1:
        raise ValueError("`bins` must be positive, when an integer")
    _counting.check_size(bins, "`bins`")
    return values, weight_array, totals, bins


def dtype_for(weights: Array | None) -> str:
    return weights.dtype if weights else "int64"


def _compared_in(values: Array, edges: Array) -> str:
    """As in NumPy, two integers meet in a type that holds both, if there is one."""
    dtypes = {values.dtype, edges.dtype}
    if dtypes <= UNSIGNED:
        return "uint64"
    return "int64" if dtypes <= INTEGERS and "uint64" not in dtypes else "float64"


def kept_integers(dtype: str, span: Range | None) -> tuple[int, int]:
    """NumPy holds integers against a range of integers exactly, where the float64 edges cannot tell them apart.

    Returns the first and the last that are in the range, counted from the least that the dtype holds.
    """
    if not span or dtype not in LEAST_OF:
        return 0, UINT64_MAX
    least = 0 if span.low_rest is None else max(int(span.low) + span.low_rest - LEAST_OF[dtype], 0)
    most = UINT64_MAX if span.high_rest is None else min(int(span.high) + span.high_rest - LEAST_OF[dtype], UINT64_MAX)
    return (least, most) if least <= most else (1, 0)


def _keys_for(
    framework: Framework, values: Array, edges: Edges, span: Range | None, weights: Array | None
) -> tuple[Array, EvenBins | None]:
    """The values themselves where the library can tell their bins; otherwise their bins, found in a pass before."""
    even = edges.even
    if even and edges.suit_library and values.dtype == "float32" and _counting.takes_float_keys(weights):
        return values, even
    if even and even.low == 0 and even.high == edges.array.size - 1 == VALUES_OF.get(values.dtype):
        return values, None
    edges.fill(framework)
    keys = framework.empty(values.size, "int32", values.device)
    wide = framework.converted(edges.array, _compared_in(values, edges.array))
    _native.find_bins(values, wide, *kept_integers(values.dtype, span), keys, framework.stream(values.device))
    return keys, None


def _densities(framework: Framework, counts: Array, edges: Array) -> Array:
    densities = framework.empty(counts.size, "float64", counts.device)
    parts = framework.empty(DENSITY_PARTS, "float64", counts.device)
    _native.density(counts, edges, parts, densities, framework.stream(counts.device))
    return densities


def run(
    a: Any, weights: Any, bins: int | None, given: Any, span: Range | None, density: bool, reproducible: bool, out: Any
) -> tuple[Any, Any]:
    framework = find_framework(a.__class__) or refuse_kind(a, "a")
    has_ends = given is not None or span is not None
    values, weight_array, totals, bins = check(framework, a, weights, bins, has_ends, density, out)
    if values.device != framework.current_device():
        with framework.using(values.device):
            return run(a, weights, bins, given, span, density, reproducible, out)
    edges = even_edges(framework, values, bins, span) if given is None else given_edges(framework, values, given)
    size = edges.array.size - 1
    if totals and totals.size != size:
        raise ValueError(f"there are {size} bins, and `out` has {totals.size} elements")

    keys, even = _keys_for(framework, values, edges, span, weight_array)
    counts = _counting.count(framework, keys, weight_array, size, dtype_for(weight_array), totals, reproducible, even)
    if keys is values:  # the count has not needed the edges
        edges.fill(framework, behind_count=values.size > 0)
    if density:
        counts = _densities(framework, counts, edges.array)
    return counts.native, edges.array.native
