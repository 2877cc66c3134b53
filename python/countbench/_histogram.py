"""The calls whose values fall into bins."""

import warnings
from collections.abc import Sequence
from typing import Any, SupportsFloat, SupportsIndex

from ._bins import Bins, is_sequence, read_bins, read_each_bins
from ._dtypes import dtype_name, stacked
from ._edges import native_bins
from ._frameworks import refuse_kind
from ._keys import SEQUENCES, ArrayT
from ._native import DIMENSIONS_MAX
from ._tracing import eager_caller


def histogram(
    a: ArrayT,
    bins: SupportsIndex | Sequence[float] | ArrayT | None = None,
    range: Sequence[SupportsFloat] | None = None,
    density: bool | None = None,
    weights: Any = None,
    *,
    axis: int | Sequence[int] | None = None,
    out: ArrayT | None = None,
    reproducible: bool = False,
) -> tuple[ArrayT, ArrayT]:
    """The histogram of a PyTorch or CuPy array, and the edges of its bins, as `numpy.histogram` gives them.

    `bins` is their number (10, or the size of `out`) or their edges. With a number and a `range`, or with edges that
    are on the device, the call can be captured in a graph. The counts are added to `out`, which is returned. With
    `reproducible`, or in PyTorch's deterministic mode, sums of weights have the same bits on every run.

    With `axis` it counts along that axis or those axes; the result keeps the others, and has the bins last. All the
    rows have the same edges.
    """
    read = read_bins(bins, range, out, -1)
    caller = eager_caller("a", a, weights, out, read[2])
    if caller is None:
        from . import operators

        results = operators.call_histogram([a], [read], False, weights, axis, bool(density), bool(reproducible), out)
    else:
        dtype = dtype_name(a.dtype)  # type: ignore[attr-defined]
        if dtype == "bool":
            warnings.warn("Converting input from bool to uint8 for compatibility.", RuntimeWarning, stacklevel=2)
        each = (native_bins(dtype, read, False),)
        results = caller.histogram(a, each, False, weights, axis, bool(density), bool(reproducible), out, True)
    return results[0], results[1]


def common_dtype(arrays: Sequence[Any]) -> str:
    """NumPy makes one array of them."""
    dtype = arrays[0].dtype
    for array in arrays:
        if array.dtype != dtype:
            return stacked(*(dtype_name(array.dtype) for array in arrays))
    return dtype_name(dtype)


def _count_dimensions(sample: Any, arrays: Sequence[Any]) -> int:
    for array in arrays:
        if not hasattr(array, "ndim"):
            refuse_kind(array, "sample")
        if array.ndim != 1 and (array is not sample or array.ndim != 2):
            raise ValueError("`sample` must have shape (N, D), or be D arrays of one dimension; .ravel() flattens one")
    dimensions = int(sample.shape[1]) if arrays[0] is sample and sample.ndim == 2 else len(arrays)
    if not 1 <= dimensions <= DIMENSIONS_MAX:
        raise ValueError(f"`sample` must be (N, D) or D arrays, for D from 1 to {DIMENSIONS_MAX}, not {dimensions}")
    return dimensions


def histogramdd(
    sample: ArrayT | Sequence[ArrayT],
    bins: Any = None,
    range: Sequence[Sequence[SupportsFloat] | None] | None = None,
    density: bool | None = None,
    weights: Any = None,
    *,
    out: ArrayT | None = None,
    reproducible: bool = False,
) -> tuple[ArrayT, list[ArrayT]]:
    """The float64 histogram of N points in up to four dimensions, and the edges along each, as `numpy.histogramdd`.

    `sample` has shape (N, D), or is D arrays, which may differ in dtype. `bins` is one number (10, or the shape of
    `out`), or a number or the edges for each dimension. The rest is as in `histogram`.
    """
    arrays: Sequence[Any] = sample if isinstance(sample, SEQUENCES) and len(sample) else (sample,)
    read: list[Bins] = read_each_bins(bins, range, out, _count_dimensions(sample, arrays))
    caller = eager_caller("sample", *arrays, weights, out, *[each[2] for each in read])
    if caller is None:
        from . import operators

        columns = arrays[0].unbind(1) if arrays[0].ndim == 2 else arrays
        results = operators.call_histogram(columns, read, True, weights, None, bool(density), bool(reproducible), out)
    else:
        dtype = common_dtype(arrays)
        native = tuple([native_bins(dtype, each, True) for each in read])
        results = caller.histogram(sample, native, True, weights, None, bool(density), bool(reproducible), out, True)
    return results[0], results[1:]


def histogram2d(
    x: ArrayT,
    y: ArrayT,
    bins: Any = None,
    range: Sequence[Sequence[SupportsFloat] | None] | None = None,
    density: bool | None = None,
    weights: Any = None,
    *,
    out: ArrayT | None = None,
    reproducible: bool = False,
) -> tuple[ArrayT, ArrayT, ArrayT]:
    """`histogramdd` of two arrays, as `numpy.histogram2d`. Three or more numbers as `bins` are the edges of both."""
    if getattr(x, "shape", ())[:1] != getattr(y, "shape", ())[:1] and type(x) is type(y):
        raise ValueError("x and y must have the same length.")
    if is_sequence(bins) and len(bins) > 2:
        bins = [bins, bins]
    totals, (x_edges, y_edges) = histogramdd((x, y), bins, range, density, weights, out=out, reproducible=reproducible)
    return totals, x_edges, y_edges
