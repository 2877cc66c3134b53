"""What is worked out on the host about bins. It needs no GPU and neither framework."""

import numpy as np
import pytest
from countbench._bins import list_edges, read_bins
from countbench._edges import _even_bins
from countbench._histogram import kept_integers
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
    arguments = dtype.__name__, bins, read_bins(bins, ends)[2], "supplied"
    try:
        with np.errstate(all="ignore"):
            edges = np.histogram_bin_edges(np.zeros(0, dtype), bins, ends)
    except ValueError:
        with pytest.raises(ValueError, match="Too many bins"):
            _even_bins(*arguments)
    else:
        assert _even_bins(*arguments)[0] == edges.dtype


near_ends = st.builds(
    int.__add__, st.sampled_from([-(2**64), -(2**63), -(2**53), 0, 2**53, 2**63, 2**64]), st.integers(-3, 3)
)


@settings(max_examples=1000)
@given(st.sampled_from(["int64", "uint64"]), near_ends, near_ends, near_ends)
def test_integers_are_held_against_a_range_of_integers_exactly(dtype, first, last, value):
    limits = np.iinfo(dtype)
    value = min(max(value, limits.min), limits.max)
    span = read_bins(4, (first, last))[2]
    least, most = kept_integers(dtype, span)
    assert 0 <= min(least, most) <= max(least, most) < 2**64
    is_counted = least <= value - limits.min <= most and span.low <= float(value) <= span.high
    assert is_counted == (first <= value <= last)


def test_only_bounds_that_are_integers_are_exact():
    assert read_bins(4, (np.uint64(2**60 + 3), 2.0**61))[2][3:] == (3, None)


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
    ],
)
def test_listed_edges_get_numpys_dtype(edges):
    assert list_edges(edges) == (np.array(edges).tolist(), np.array(edges).dtype)
