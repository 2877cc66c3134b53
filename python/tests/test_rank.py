"""Property tests of `rank`, against a stable sort."""

import countbench
import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from inputs import key_dtypes, make_keys, seeds, sizes, tops


def ranked(keys, before):
    """Returns the stable ranks that go on from these counts, and the new counts."""
    wide = keys.astype("int64")
    kept = np.flatnonzero((wide >= 0) & (wide < len(before)))
    order, counts = kept[np.argsort(wide[kept], kind="stable")], np.bincount(wide[kept], minlength=len(before))
    ranks = np.full(len(keys), -1)
    ranks[order] = np.arange(len(order)) - (np.cumsum(counts) - counts - before)[wide[order]]
    return ranks.astype(before.dtype), (before + counts).astype(before.dtype)


@given(seeds, key_dtypes, tops, sizes, st.booleans(), st.sampled_from([None, "int32", "int64"]))
def test_rank(gpu, random, dtype, length, size, stable, out_dtype):
    keys = make_keys(random, dtype, -1, length + length // 9, size)
    before = random.integers(0, 9, length).astype(out_dtype) if out_dtype else np.zeros(length, "int64")
    expected, expected_counts = ranked(keys, before)
    size_from = {"out": gpu.put(before)} if out_dtype else {"length": length}
    ranks, counts = countbench.rank(gpu.put(keys), stable=stable, **size_from)
    gpu.same(counts, expected_counts)
    if stable:
        gpu.same(ranks, expected)
    else:
        got = gpu.get(ranks)
        np.testing.assert_array_equal(got[np.lexsort((got, keys))], expected[np.lexsort((expected, keys))])


def test_ranks_have_the_shape_and_the_logical_order_of_the_keys(gpu):
    ranks, counts = countbench.rank(gpu.put([[2, 0, 0], [0, 2, 0]]).T)
    gpu.same(ranks, np.int64([[0, 0], [1, 1], [2, 3]]))
    gpu.same(counts, np.int64([4, 0, 2]))
