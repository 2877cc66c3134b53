"""The `reproducible` argument, and PyTorch's deterministic mode."""

import math

import numpy as np
import pytest
from countbench import bincount, histogram, rank


def hard_sums(length, dtype="float32", size=200_000):
    """Keys, weights whose sums depend on the order of the adds, and those sums rounded once."""
    random = np.random.default_rng(length)
    keys = random.integers(0, min(length, 500), size) * (length // 500 or 1)
    weights = (random.normal(size=size) * 2.0 ** random.integers(-40, 40, size)).astype(dtype)
    sums = np.zeros(length)
    for key in np.unique(keys):
        sums[key] = math.fsum(weights[keys == key].tolist())
    return keys, weights, sums


@pytest.mark.parametrize("length", [7, 100_000])
@pytest.mark.parametrize("weight_dtype", ["float32", "float64"])
def test_sums_are_exact_and_rounded_once(gpu, length, weight_dtype):
    keys, weights, sums = hard_sums(length, weight_dtype)
    got = bincount(gpu.put(keys), gpu.put(weights), length=length, reproducible=True)
    gpu.same(got, sums)
    gpu.same(bincount(gpu.put(keys[::-1]), gpu.put(weights[::-1]), out=got, reproducible=True), 2 * sums)
    for dtype in "float32", "int32":
        values, out = gpu.put(keys.astype(dtype)), gpu.put(np.zeros(length))
        histogram(values, range=(0, length), weights=gpu.put(weights), out=out, reproducible=True)
        gpu.same(out, sums)


@pytest.mark.parametrize("dtype", ["bool", "int8", "uint16", "int32", "uint32", "int64", "uint64", "float16"])
def test_weights_of_other_types(gpu, dtype):
    keys, weights = np.int8([0, 3, 3, 127]), np.array([1, 2, -3, 4]).astype(dtype)
    gpu.same(bincount(gpu.put(keys), gpu.put(weights), 200, reproducible=True), np.bincount(keys, weights, 200))


def test_int32_weights_are_summed_beyond_what_float64_holds(gpu):
    size, weight = 2**23 + 1, 2**31 - 1
    got = bincount(gpu.put(np.zeros(size, "uint8")), gpu.put(np.full(size, weight, "int32")), reproducible=True)
    gpu.same(got, np.float64([size * weight]))


@pytest.fixture
def deterministic(torch):
    torch.use_deterministic_algorithms(True)
    yield
    torch.use_deterministic_algorithms(False)


def test_deterministic_mode_asks_for_it_also_in_a_function_traced_before(torch, deterministic):
    torch.use_deterministic_algorithms(False)
    keys, weights, sums = (torch.from_numpy(array).cuda() for array in hard_sums(7))
    traced = torch.jit.trace(
        lambda keys, weights: bincount(keys, weights, length=7), (keys, weights), check_trace=False
    )
    torch.use_deterministic_algorithms(True)
    assert torch.equal(traced(keys, weights), sums)


def test_in_deterministic_mode_every_call_gives_the_same(torch, deterministic):
    keys, weights, sums = (torch.from_numpy(array).cuda() for array in hard_sums(7))
    assert all(torch.equal(bincount(keys, weights), sums) for _ in range(10))
    assert torch.equal(histogram(keys.float(), 7, (0, 7), weights=weights)[0], sums.float())
    assert torch.equal(histogram(keys, 7, (0, 7), weights=keys)[0], bincount(keys) * torch.arange(7, device="cuda"))
    assert torch.equal(bincount(keys, torch.ones_like(keys).to(torch.uint32)), bincount(keys).double())
    assert torch.equal(bincount(keys, weights.bfloat16()), bincount(keys, weights.bfloat16().float()))


def test_in_deterministic_mode_ranks_are_stable(torch, deterministic):
    keys = torch.zeros(1 << 20, dtype=torch.int32, device="cuda")
    assert torch.equal(rank(keys, 1, stable=False)[0], torch.arange(1 << 20, device="cuda"))


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_the_sums_of_rows_and_cells_are_exact_too(gpu, dtype):
    keys, weights, sums = hard_sums(12, dtype)
    rows = [gpu.put(np.stack([each, each[::-1]])) for each in (keys, weights)]
    gpu.same(bincount(*rows, length=12, axis=1, reproducible=True), np.stack([sums, sums]))
    cells = gpu.put(keys // 4), gpu.put(keys % 4)
    gpu.same(bincount(cells, gpu.put(weights), length=(3, 4), reproducible=True), sums.reshape(3, 4))
