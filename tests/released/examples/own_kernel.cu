// A kernel that counts its own events, as shared_atomic does: how many steps each number takes to reach 1 under the
// Collatz rule. The keys arise inside a __device__ function and are never stored.
#include "block.cuh"

#include <cstdio>

constexpr uint32_t NUMBERS = 1000000, COUNTERS = 1024;

__host__ __device__ uint32_t collatz_steps(uint64_t n)
{
    uint32_t steps = 0;
    for (; n != 1 && steps < COUNTERS - 1; steps++)
        n = n % 2 ? 3 * n + 1 : n / 2;
    return steps;
}

__device__ void visit(uint32_t number, uint32_t *counts)
{
    atomicAdd(&counts[collatz_steps(number)], 1); // a literal 1, and the result unused
}

__global__ void survey(uint32_t *totals)
{
    uint32_t *counts = zeroed_shared_words(COUNTERS); // every thread of the block must reach this
    for (uint32_t n = 1 + whole_grid().rank; n <= NUMBERS; n += whole_grid().size)
        visit(n, counts);
    merge_block(counts, COUNTERS, totals); // and this
}

static int count_on_device(uint32_t *host_totals)
{
    uint32_t *totals;
    size_t bytes = COUNTERS * sizeof *totals;
    RETURN_IF_ERROR(cudaMalloc(&totals, bytes));
    RETURN_IF_ERROR(cudaMemset(totals, 0, bytes));
    survey<<<256, 256, bytes>>>(totals);
    RETURN_IF_ERROR(cudaGetLastError());
    return cudaMemcpy(host_totals, totals, bytes, cudaMemcpyDeviceToHost);
}

int main()
{
    static uint32_t totals[COUNTERS], expected[COUNTERS];
    if (int error = count_on_device(totals)) {
        fprintf(stderr, "own_kernel: %s\n", cudaGetErrorString(cudaError_t(error)));
        return 4;
    }
    for (uint32_t n = 1; n <= NUMBERS; n++)
        expected[collatz_steps(n)]++;
    bool right = std::equal(totals, totals + COUNTERS, expected);
    printf("own_kernel: the totals are %s\n", right ? "right" : "WRONG");
    return !right;
}
