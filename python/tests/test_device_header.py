"""A kernel of the user's own, compiled by CuPy with the package's headers."""

import countbench
import numpy as np
import pytest

DIGITS = r"""
#include <countbench/counter.cuh>
extern "C" __global__ void digits(unsigned *totals, unsigned counters, unsigned shared_bytes) {
    extern __shared__ char storage[];
    countbench::block_counter counter(countbench::counter_ref<unsigned>(totals, counters, shared_bytes), storage);
    for (unsigned n = blockIdx.x * blockDim.x + threadIdx.x; n; n /= 10)
        counter.add(n % counters);
    counter.flush();
}"""


@pytest.mark.parametrize("counters", [10, 100_003])
@pytest.mark.parametrize("shared_bytes", [0, 8192])
def test_a_raw_kernel_counts_in_a_divergent_loop(cupy, counters, shared_bytes):
    kernel = cupy.RawKernel(DIGITS, "digits", options=("-std=c++17", "-I" + countbench.get_include()))
    totals = cupy.zeros(counters, cupy.uint32)
    kernel((4096,), (256,), (totals, cupy.uint32(counters), cupy.uint32(shared_bytes)), shared_mem=shared_bytes)
    numbers = np.arange(4096 * 256) // 10 ** np.arange(7)[:, None]
    np.testing.assert_array_equal(totals.get(), np.bincount(numbers[numbers > 0] % counters, minlength=counters))
