"""Property tests of `axis`, of several arrays, and of the histograms in several dimensions, against NumPy."""

import countbench
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from inputs import INTEGERS, key_dtypes, make_keys, make_values, make_weights, seeds, sizes, weight_dtypes

shapes = st.sampled_from([(5,), (1, 9), (300, 1), (7, 1030), (2000, 3), (0, 4), (4, 0), (3, 4, 50), (2, 3, 1, 5)])
layouts = st.sampled_from(["plain", "sliced", "stepped", "transposed"])


@st.composite
def shapes_and_axes(draw):
    shape = draw(shapes)
    axes = st.integers(-len(shape), len(shape) - 1)
    return shape, draw(axes | st.lists(axes, unique_by=lambda axis: axis % len(shape)).map(tuple))


def put_as(gpu, array, layout):
    """The same values, lying in memory in another way."""
    if array is None or layout == "plain":
        return gpu.put(array)
    if layout == "transposed":
        return gpu.put(array.swapaxes(0, -1).copy()).swapaxes(0, -1)
    if layout == "stepped":
        return gpu.put(array.repeat(2, -1))[..., ::2]
    return gpu.put(np.pad(array, [(0, 0)] * (array.ndim - 1) + [(1, 2)], constant_values=1))[..., 1:-2]


def as_rows(array, axis):
    """Returns the shape that the rows have together, and the rows."""
    counted = np.lib.array_utils.normalize_axis_tuple(axis, array.ndim)
    moved = np.moveaxis(array, counted, range(array.ndim - len(counted), array.ndim))
    row_shape = moved.shape[: array.ndim - len(counted)]
    return row_shape, moved.reshape(np.prod(row_shape, dtype=int), np.prod(moved.shape[len(row_shape) :], dtype=int))


def added_up(keys, weights, axis, lengths):
    row_shape, first = as_rows(keys[0], axis)
    rows = [as_rows(each, axis)[1].astype("int64") for each in keys]
    kept = np.all([(each >= 0) & (each < length) for each, length in zip(rows, lengths, strict=True)], axis=0)
    totals = np.zeros((len(first), *lengths), "int64" if weights is None else "float64")
    amounts = 1 if weights is None else as_rows(weights, axis)[1][kept]
    np.add.at(totals, (np.nonzero(kept)[0], *(each[kept] for each in rows)), amounts)
    return totals.reshape(*row_shape, *lengths)


@given(
    seeds, shapes_and_axes(), st.lists(st.tuples(key_dtypes, layouts), min_size=1, max_size=4), weight_dtypes, layouts
)
def test_bincount(gpu, random, shape_and_axis, arrays, weight_dtype, weight_layout):
    (shape, axis), size = shape_and_axis, np.prod(shape_and_axis[0])
    lengths = tuple(random.choice([1, 3, 19, 700][: 5 - min(len(arrays), 3)], len(arrays)))
    keys = [make_keys(random, dtype, -1, n, size).reshape(shape) for (dtype, _), n in zip(arrays, lengths, strict=True)]
    weights = weight_dtype and make_weights(random, weight_dtype, size).reshape(shape)
    x = tuple(put_as(gpu, each, layout) for each, (_, layout) in zip(keys, arrays, strict=True))
    x, length = (x, lengths) if len(x) > 1 else (x[0], lengths[0])
    expected = added_up(keys, weights, axis, lengths)

    got = countbench.bincount(x, put_as(gpu, weights, weight_layout), length=length, axis=axis)
    gpu.same(got, expected)
    assert countbench.bincount(x, gpu.put(weights), axis=axis, out=got) is got
    gpu.same(got, 2 * expected)


def test_sizes_are_found_for_each_array_and_for_all_rows(gpu):
    labels, guesses = np.uint8([[0, 18, 18], [1, 1, 1]]), np.int64([[3, 0, 0], [1, 1, 2]])
    got = countbench.bincount((gpu.put(labels), gpu.put(guesses)), minlength=(2, 6), axis=1)
    gpu.same(got, added_up([labels, guesses], None, 1, (19, 6)))


def test_a_confusion_matrix_of_ten_thousand_classes(gpu):
    labels = np.int16([0, 9999, 9999, -1, 5])
    matrix = countbench.bincount((gpu.put(labels), gpu.put(labels[::-1])), length=10_000)
    assert [int(each) for each in (matrix.sum(), matrix[0, 5], matrix[9999, 9999], matrix[5, 0])] == [3, 1, 1, 1]


def test_a_slice_of_rows_is_not_copied(torch):
    tokens = torch.zeros(64, 1 << 16, dtype=torch.int64, device="cuda")
    torch.cuda.reset_peak_memory_stats()
    before = torch.cuda.memory_allocated()
    assert countbench.bincount(tokens[:, 7:], length=2, axis=1).tolist() == [[(1 << 16) - 7, 0]] * 64
    assert torch.cuda.max_memory_allocated() - before < tokens.nbytes // 8


value_dtypes = st.sampled_from(["float32", "float64"] * 3 + INTEGERS)
forms = st.sampled_from(["range", "found", "listed", "on device"])


def make_bins(gpu, random, form):
    """Ours, NumPy's, and the range."""
    if form in ("range", "found"):
        number = int(random.choice([1, 4, 25]))
        return number, number, (0.1, 70) if form == "range" else None
    edges = np.sort(random.choice(140, random.integers(2, 20), replace=False)) / 2
    return edges.tolist() if form == "listed" else gpu.put(edges), edges, None


@given(
    seeds, shapes_and_axes(), value_dtypes, layouts, forms, st.sampled_from([None, "float64", "int64"]), st.booleans()
)
def test_histogram(gpu, random, shape_and_axis, dtype, layout, form, weight_dtype, density):
    (shape, axis), size = shape_and_axis, np.prod(shape_and_axis[0])
    values = make_values(random, dtype, 0.1, 70, 25, size).reshape(shape)
    weights = weight_dtype and make_weights(random, weight_dtype, size).reshape(shape)
    bins, numpys, span = make_bins(gpu, random, form)
    edges = np.histogram_bin_edges(values, numpys, span)
    row_shape, rows = as_rows(values, axis)
    expected = np.zeros((len(rows), len(edges) - 1), weight_dtype or "int64")
    amounts = 1 if weights is None else as_rows(weights, axis)[1]
    for i, (low, high) in enumerate(zip(edges, edges[1:], strict=False)):
        expected[:, i] = (amounts * ((rows >= low) & ((rows < high) | (rows == edges[-1]) & (high == edges[-1])))).sum(
            1
        )
    if density:
        with np.errstate(all="ignore"):
            expected = expected / np.diff(edges).astype(float) / expected.sum(1, keepdims=True)

    got = countbench.histogram(put_as(gpu, values, layout), bins, span, density, gpu.put(weights), axis=axis)
    gpu.same(got[0], expected.reshape(*row_shape, len(edges) - 1))
    gpu.same(got[1], edges)


@given(
    seeds,
    st.lists(st.tuples(value_dtypes, forms), min_size=1, max_size=4),
    sizes,
    weight_dtypes,
    st.booleans(),
    st.booleans(),
)
def test_histogramdd(gpu, random, dimensions, size, weight_dtype, density, interleaved):
    columns = [make_values(random, dtype, 0.1, 70, 25, size + 1) for dtype, _ in dimensions]
    weights = make_weights(random, weight_dtype, size + 1)
    bins, numpys, spans = zip(*(make_bins(gpu, random, form) for _, form in dimensions), strict=True)
    on_host = np.stack(columns, 1) if interleaved else columns  # the two can differ in dtype
    with np.errstate(all="ignore"):
        expected, edges = np.histogramdd(on_host, numpys, spans, density, weights)

    sample = gpu.put(on_host) if interleaved else [gpu.put(each) for each in columns]
    got, got_edges = countbench.histogramdd(sample, bins, spans, density, gpu.put(weights))
    gpu.same(got, expected)
    for ours, theirs in zip(got_edges, edges, strict=True):
        gpu.same(ours, theirs)


@pytest.mark.parametrize("dtype", ["int32", "int64", "float64"])
def test_histogram2d_adds_to_out_and_takes_its_shape(gpu, dtype):
    x, y = np.random.default_rng(1).random((2, 9999), "float32")
    out, span = gpu.put(np.ones((3, 100), dtype)), [(0, 1), (0.2, 0.7)]
    assert countbench.histogram2d(gpu.put(x), gpu.put(y), range=span, out=out)[0] is out
    gpu.same(out, (np.histogram2d(x, y, (3, 100), span)[0] + 1).astype(dtype))


def test_in_several_dimensions_a_bin_may_have_no_width(gpu):
    x = np.float32(1e8) + np.float32([0, 8, 16])
    for got, expected in zip(countbench.histogram2d(gpu.put(x), gpu.put(x)), np.histogram2d(x, x), strict=True):
        gpu.same(got, expected)


@pytest.mark.parametrize("shape", [(1, 300_000), (40, 9000), (3000, 50)])
def test_densities_of_long_rows_and_of_many(gpu, shape):
    values = np.random.default_rng(1).random((shape[0], 500))
    got, _ = countbench.histogram(gpu.put(values), shape[1], (0, 1), density=True, axis=1)
    gpu.same(got, np.stack([np.histogram(row, shape[1], (0, 1), density=True)[0] for row in values]))
