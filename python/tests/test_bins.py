"""What is worked out on the host about bins. It needs no GPU and neither framework."""

import itertools

import numpy as np
import pytest
from countbench._bins import list_edges, read_bins
from countbench._edges import even_dtype, kept_integers, native_bins
from countbench._histogram import common_dtype
from hypothesis import example, given, settings
from hypothesis import strategies as st


@st.composite
def nearly_too_narrow(draw):
    dtype = draw(st.sampled_from([np.float32, np.float64]))
    low = float(draw(st.sampled_from([0, 1, -1, 0.999, 1000.5, -1e-40, 1e30, 2**24 + 1, 2**53])))
    bins = draw(st.integers(1, 3000))
    gaps = draw(st.sampled_from([0.5, 1, 2]) | st.floats(0.3, 3) | st.floats(3, 40))
    high = low + bins * gaps * float(np.spacing(dtype(abs(low))))
    return dtype, bins, tuple(map(draw(st.sampled_from([float, dtype])), (low, high)))


@settings(max_examples=2000)
@given(nearly_too_narrow())
@example((np.float32, 20_000_000, (np.float32(-1), np.float32(1))))
@example((np.float32, 20_000_000, (-1, 1)))
@example((np.float32, 10, (0, 1e39)))
def test_even_bins_are_refused_exactly_where_numpy_refuses_them(case):
    dtype, bins, ends = case
    arguments = dtype.__name__, read_bins(bins, ends, None, -1), False
    try:
        with np.errstate(all="ignore"):
            edges = np.histogram_bin_edges(np.zeros(0, dtype), bins, ends)
    except ValueError:
        with pytest.raises(ValueError, match="Too many bins"):
            native_bins(*arguments)
    else:
        made = native_bins(*arguments)
        assert [made.edge(i) for i in range(0, bins + 1, bins // 50 + 1)] == edges[:: bins // 50 + 1].tolist()


DTYPES = ["uint8", "int8", "int16", "uint32", "int64", "float16", "float32", "float64"]


@pytest.mark.parametrize("values", DTYPES)
def test_even_edges_have_numpys_dtype_and_values(values):
    sample = np.zeros(0, values)
    for low, high in itertools.product([int, float, *(np.dtype(name).type for name in DTYPES)], repeat=2):
        ends = low(1), high(100)
        read = read_bins(7, ends, None, -1)
        for dd, edges in enumerate([np.histogram_bin_edges(sample, 7, ends), np.histogramdd(sample, 7, [ends])[1][0]]):
            assert even_dtype(values, read[1], dd) == edges.dtype, ends
            assert list(map(native_bins(values, read, dd).edge, range(8))) == edges.tolist(), ends


@pytest.mark.parametrize("dimensions", [2, 3, 4])
def test_found_edges_of_unlike_arrays_have_numpys_dtype(dimensions):
    arrays = [np.ones(1, name) for name in [*DTYPES, "bool", "uint16", "int32", "uint64"]]
    for sample in itertools.product(arrays, repeat=dimensions):
        least = np.array(sample).min()
        assert even_dtype(common_dtype(sample), None, True) == np.linspace(least, least, 2).dtype, sample


near_ends = st.builds(
    int.__add__, st.sampled_from([-(2**64), -(2**63), -(2**53), 0, 2**53, 2**63, 2**64]), st.integers(-3, 3)
)


@settings(max_examples=1000)
@given(st.sampled_from(["int64", "uint64"]), near_ends, near_ends, near_ends)
def test_integers_are_held_against_a_range_of_integers_exactly(dtype, first, last, value):
    limits = np.iinfo(dtype)
    value = min(max(value, limits.min), limits.max)
    span = read_bins(4, (first, last), None, -1)[1]
    least, most = kept_integers(dtype, span) or (limits.min, limits.max)
    assert limits.min <= min(least, most) <= max(least, most) <= limits.max
    is_counted = least <= value <= most and span[0] <= float(value) <= span[1]
    assert is_counted == (first <= value <= last)


def test_only_bounds_that_are_integers_are_exact():
    assert read_bins(4, (np.uint64(2**60 + 3), 2.0**61), None, -1)[1][3:] == (3, None)


@pytest.mark.parametrize(
    "edges",
    [
        [0, 1],
        (0, 0.5),
        range(3),
        [-(2**63), 2**63 - 1],
        [0, 2**64 - 1],
        [2**63, 2**64 - 1],
        [np.uint64(0), np.uint64(2**64 - 1)],
        np.uint8([1, 2]),
        np.float16([1, 2, 3])[::2],
    ],
)
def test_listed_edges_get_numpys_dtype(edges):
    assert list_edges(edges) == (np.array(edges).tolist(), np.array(edges).dtype)
    assert native_bins("int8", (None, None, edges), False) == (np.array(edges).tobytes(), np.array(edges).dtype)
