"""Property tests: the values, dtypes and refusals are NumPy's."""

import countbench
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from inputs import INTEGERS, key_dtypes, make_keys, make_values, make_weights, seeds, sizes, tops, weight_dtypes


@given(seeds, key_dtypes, tops, sizes, weight_dtypes, st.sampled_from([0, 5, 40_000]), st.integers(0, 3))
def test_bincount(gpu, random, dtype, top, size, weight_dtype, minlength, skipped):
    keys, weights = make_keys(random, dtype, 0, top, size), make_weights(random, weight_dtype, size)

    def tail(array):
        return None if array is None else array[skipped:]

    got = countbench.bincount(tail(gpu.put(keys)), tail(gpu.put(weights)), minlength)
    gpu.same(got, np.bincount(tail(keys).astype(np.int64), tail(weights), minlength))


@given(seeds, key_dtypes, tops, sizes, weight_dtypes)
def test_a_fixed_size_leaves_out_other_keys_and_out_accumulates(gpu, random, dtype, length, size, weight_dtype):
    keys, weights = make_keys(random, dtype, -length, 2 * length, size), make_weights(random, weight_dtype, size)
    if dtype.endswith("64"):
        keys[::5] += 1 << 32
    wide = keys.astype(np.int64)
    kept = (wide >= 0) & (wide < length)
    expected = np.bincount(wide[kept], None if weights is None else weights[kept], length)
    expected = expected.astype(np.int64 if weights is None else np.float64)
    gpu.same(countbench.bincount(gpu.put(keys), gpu.put(weights), length=length), expected)

    before = random.integers(0, 9, length + 2).astype("int32" if weights is None and size % 2 else expected.dtype)
    around = gpu.put(before)
    out = around[1:-1]
    assert countbench.bincount(gpu.put(keys), gpu.put(weights), out=out) is out
    before[1:-1] += expected.astype(before.dtype)
    gpu.same(around, before)


def test_a_long_input_on_many_counters(gpu):
    keys = np.random.default_rng(1).integers(0, 3_000_000, 1 << 23)
    gpu.same(countbench.bincount(gpu.put(keys)), np.bincount(keys))


value_dtypes = st.sampled_from(["float32"] * 4 + ["float64"] * 3 + INTEGERS)
spans = st.sampled_from([(0, 1), (0, 256), (-3.3, 7.1), (0.1, 0.7), (1000, 1000.5), (-1e9, 1e9), (5, 5)])
bin_counts = st.sampled_from([1, 2, 10, 256, 1000, 70_000])
bounds = st.sampled_from([None, None, float, float, np.float32, np.float64])


@given(seeds, value_dtypes, spans, bin_counts, sizes, weight_dtypes, bounds, st.booleans())
def test_histogram(gpu, random, dtype, span, bins, size, weight_dtype, bound, density):
    values = make_values(random, dtype, *span, bins, size)
    weights = make_weights(random, weight_dtype, size)
    if bound and dtype[0] == "f":
        values[5::17] = random.choice([np.nan, np.inf, -np.inf], len(values[5::17]))
    arguments = (bins, bound and tuple(map(bound, span)), density)
    try:
        edges = np.histogram_bin_edges(values, *arguments[:2])
    except ValueError as error:
        with pytest.raises(ValueError, match=str(error)[:13]):
            countbench.histogram(gpu.put(values), *arguments, gpu.put(weights))
        return
    with np.errstate(all="ignore"):
        expected, _ = np.histogram(values, *arguments, weights)
        got, got_edges = countbench.histogram(gpu.put(values), *arguments, gpu.put(weights))
    gpu.same(got_edges, edges)
    gpu.same(got, expected, 1e-6 if density else 0)


@given(seeds, value_dtypes, st.lists(st.integers(-5, 300), min_size=2, max_size=40), sizes, st.integers(0, 2))
def test_histogram_with_given_edges_in_two_parts(gpu, random, dtype, edges, size, form):
    values, edges = make_values(random, dtype, -5, 300, 305, size), sorted(edges)
    expected, expected_edges = np.histogram(values, edges)
    bins = [edges, np.array(edges), gpu.put(edges)][form]
    got, got_edges = countbench.histogram(gpu.put(values[: size // 2]), bins)
    assert countbench.histogram(gpu.put(values[size // 2 :]), bins, out=got)[0] is got
    gpu.same(got, expected)
    gpu.same(got_edges, expected_edges)


@pytest.mark.parametrize("dtype", ["int64", "uint64"])
def test_integers_that_float64_cannot_tell_apart_are_held_against_given_edges_exactly(gpu, dtype):
    times = np.arange(-300, 300).astype(dtype) + np.array(1_700_000_000_000_000_000, dtype)
    gpu.same(countbench.histogram(gpu.put(times), times[7::50])[0], np.histogram(times, times[7::50])[0])


def test_such_integers_are_held_against_a_range_exactly(gpu):
    times = np.arange(-3000, 3000) + 1_700_000_000_000_000_000
    span = (int(times[77]), int(times[-77]))
    gpu.same(countbench.histogram(gpu.put(times), 4, span)[0], np.histogram(times, 4, span)[0])


@pytest.mark.parametrize("dtype", ["int64", "uint64"])
@pytest.mark.parametrize(
    "span",
    [
        (0, 2**63),
        (-(2**63), 2**63 - 1),
        (-(2**64), 2**64),
        (2**62 + 1, 2**63 - 2),
        (2**63 + 1, 2**64 - 2),
        (2**63, 2**70),
    ],
)
def test_a_range_may_reach_beyond_the_values_type(gpu, dtype, span):
    """NumPy overflows on some of these ranges, so it gets the edges, and the values that are in the range."""
    near = [end + step for end in (-(2**63), 0, 2**62, 2**63, 2**64) for step in range(-3, 4)]
    values = [value for value in near if np.iinfo(dtype).min <= value <= np.iinfo(dtype).max]
    edges = np.linspace(*map(float, span), 5)
    expected, _ = np.histogram([float(value) for value in values if span[0] <= value <= span[1]], edges)
    got, got_edges = countbench.histogram(gpu.put(np.array(values, dtype)), 4, span)
    gpu.same(got, expected)
    gpu.same(got_edges, edges)


@pytest.mark.parametrize("edges", [[0, 2**63, 2**64 - 1], [2**63, 2**63 + 2, 2**64 - 1], [-1, 5, 2**63]])
def test_listed_edges_may_be_too_large_for_int64(gpu, edges):
    values = np.uint64([0, 7, 2**63, 2**63 + 1, 2**63 + 2, 2**64 - 1])
    for got, expected in zip(countbench.histogram(gpu.put(values), edges), np.histogram(values, edges), strict=True):
        gpu.same(got, expected)


@pytest.mark.parametrize("dtype", [*INTEGERS, "float16", "float32", "float64"])
def test_densities_over_edges_of_any_type(gpu, dtype):
    values, edges = np.arange(120.0) ** 0.9, np.array([1, 2, 7, 50, 101], dtype)
    got, _ = countbench.histogram(gpu.put(values), gpu.put(edges), density=True)
    gpu.same(got, np.histogram(values, edges, density=True)[0])


@pytest.mark.parametrize("dtype", [*INTEGERS, "bool", "float16", "float32", "float64"])
@pytest.mark.parametrize("bins", [3, 9000])
def test_a_histogram_with_weights_of_any_type_can_be_added_to(gpu, dtype, bins):
    values, weights = np.linspace(0, 1, 2 * bins, dtype="float32"), (np.arange(2 * bins) % 5).astype(dtype)
    expected, _ = np.histogram(values, bins, (0, 1), weights=weights.astype("float64"))
    sums, _ = countbench.histogram(gpu.put(values), bins, (0, 1), weights=gpu.put(weights))
    gpu.same(sums, expected.astype(dtype))
    wide = gpu.put(expected)
    for out in sums, wide:
        assert countbench.histogram(gpu.put(values), range=(0, 1), weights=gpu.put(weights), out=out)[0] is out
    gpu.same(sums, (2 * expected).astype(dtype))
    gpu.same(wide, 2 * expected)


def test_unsigned_sums_may_be_too_large_for_int64(gpu):
    keys, sums = gpu.put([0, 0]), gpu.put([0.0])
    countbench.histogram(keys, range=(0, 1), weights=gpu.put(np.uint64([2**63, 2**62])), out=sums)
    gpu.same(sums, np.float64([3 * 2**62]))
    countbench.bincount(keys, gpu.put(np.uint32([2**31, 2**31])), out=sums)
    gpu.same(sums, np.float64([3 * 2**62 + 2**32]))


def test_subnormal_floats_are_not_flushed_to_zero(gpu):
    tiny = np.float32(1.4e-45)
    values, edges = np.float32([-tiny, 0, 0, tiny, 2 * tiny]), np.float32([-1, -tiny, 0, tiny, 1])
    for arguments in {}, {"density": True}, {"weights": np.full(5, tiny)}:
        expected, _ = np.histogram(values, edges, **arguments)
        arguments = {name: gpu.put(value) if name == "weights" else value for name, value in arguments.items()}
        gpu.same(countbench.histogram(gpu.put(values), gpu.put(edges), **arguments)[0], expected)
    gpu.same(countbench.histogram(gpu.put(values), 3)[0], np.int64([1, 2, 2]))


def test_bins_of_no_width_are_refused_and_the_narrowest_others_are_not(gpu):
    values = np.float32([-1, 0.3, 1])
    with pytest.raises(ValueError, match="Too many bins"):
        countbench.histogram(gpu.put(values), 20_000_000)
    arguments = 20_000_000, (-1, 1)
    got = countbench.histogram(gpu.put(values), *arguments)
    for part, expected in zip(got, np.histogram(values, *arguments), strict=True):
        gpu.same(part, expected)


def test_edges_may_be_infinite(gpu):
    values, edges = np.float32([-np.inf, -3, 0, 0.5, 1, np.inf, np.nan]), [-np.inf, 0, 1, np.inf]
    gpu.same(countbench.histogram(gpu.put(values), edges)[0], np.histogram(values, edges)[0])


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64"])
def test_weights_that_are_not_finite_or_far_apart(gpu, dtype):
    random = np.random.default_rng(1)
    keys = random.integers(0, 300, 200_000)
    weights = (random.random(len(keys)) * 10.0 ** (keys % 9 - 5)).astype(dtype)
    weights[:3] = np.nan, np.inf, -np.inf
    gpu.same(countbench.bincount(gpu.put(keys), gpu.put(weights)), np.bincount(keys, weights), 1e-12)


def test_a_weighted_histogram_can_be_its_own_out(gpu):
    values, weights = gpu.put(np.float32([0.1, 0.6, 0.7])), gpu.put(np.float32([1, 2, 4]))
    sums, _ = countbench.histogram(values, 2, (0, 1), weights=weights)
    countbench.histogram(values, range=(0, 1), weights=weights, out=sums)
    gpu.same(sums, np.float32([2, 12]))


def test_strided_arrays_are_read_in_their_logical_order(gpu):
    keys = np.arange(600).reshape(20, 30) % 7
    weights = np.arange(600, dtype=np.float32).reshape(30, 20)
    gpu.same(countbench.bincount(gpu.put(keys)[:, 3]), np.bincount(keys[:, 3]))
    got, _ = countbench.histogram(gpu.put(keys).T, 7, weights=gpu.put(weights))
    gpu.same(got, np.histogram(keys.T, 7, weights=weights)[0])


@pytest.mark.parametrize("span", [None, (-3.3, 7.1), (np.float16(-3), np.float16(7)), (np.float32(0.1), 1), (0, 60000)])
@pytest.mark.parametrize("bins", [1, 10, 300])
def test_every_float16_is_in_the_bin_that_numpys_edges_say(gpu, span, bins):
    values = np.arange(1 << 16, dtype="uint16").view("float16")
    values = values if span else values[abs(values) < 50]
    edges = np.histogram_bin_edges(values, bins, span)
    got, got_edges = countbench.histogram(gpu.put(values), bins, span)
    gpu.same(got_edges, edges)
    gpu.same(got, np.histogram(values.astype("float64"), edges)[0])


@pytest.mark.parametrize("bins", [(7, None), (4096, (-4, 4)), ([-np.inf, -1, 1e-39, 0.3, 900], None)])
def test_bfloat16_is_counted_as_its_float32(torch, bins):
    values = torch.arange(-(1 << 15), 1 << 15).short().view(torch.bfloat16)
    values = values[values.abs() < 1000]
    got = countbench.histogram(values.cuda(), *bins)
    for part, expected in zip(got, np.histogram(values.float().numpy(), *bins), strict=True):
        torch.testing.assert_close(part.cpu(), torch.from_numpy(expected), rtol=0, atol=0)


def test_float64_keeps_its_precision(gpu):
    times = 1_700_000_000.0 + np.arange(3600)
    gpu.same(countbench.histogram(gpu.put(times), 24)[0], np.full(24, 150))


def test_int64_weights_do_not_wrap_in_a_float_result(gpu):
    gpu.same(countbench.bincount(gpu.put([0] * 4), gpu.put([2**62] * 4)), np.float64([2.0**64]))


def test_reversed_and_repeated_elements(torch, cupy):
    assert countbench.bincount(cupy.arange(3)[::-1], cupy.arange(3.0)).tolist() == [2, 1, 0]
    assert countbench.bincount(torch.ones(1, dtype=torch.int64, device="cuda").expand(5)).tolist() == [0, 5]
    negated = torch.tensor([1j, 2j], device="cuda").conj().imag
    assert countbench.histogram(negated, 2, (-3, 3))[0].tolist() == [2, 0]
