// The helpers that the manual shows count right in blocks and grids of any shape.
#include "kernels/block.cuh"

#include <cstdio>
#include <vector>

constexpr uint32_t COUNTERS = 1003, EACH = 37;

__global__ void count_keys(memory_source source, uint32_t *totals)
{
    uint32_t *counts = zeroed_shared_words(COUNTERS);
    for_each_key(source, [&](uint32_t key) {
        if (key < COUNTERS)
            atomicAdd(&counts[key], 1);
    });
    merge_block(counts, COUNTERS, totals);
}

__global__ void sum_ranks(uint32_t *wrong)
{
    uint32_t all, before = block_sum_before(1, &all), sum = block_sum(thread_rank());
    if (before != thread_rank() || all != block_size() || sum != all * (all - 1) / 2)
        atomicAdd(wrong, 1);
}

int main()
{
    uint32_t *keys, *totals, failed = 0, passed = 0;
    RETURN_IF_ERROR(cudaMallocHost(&keys, COUNTERS * EACH * sizeof *keys));
    RETURN_IF_ERROR(cudaMalloc(&totals, (COUNTERS + 1) * sizeof *totals));
    for (uint32_t i = 0; i < COUNTERS * EACH; i++)
        keys[i] = i % COUNTERS;
    for (dim3 block : {dim3(256), dim3(16, 16), dim3(4, 8, 2), dim3(1, 32), dim3(7, 5, 3), dim3(1), dim3(1, 2)})
        for (dim3 grid : {dim3(1), dim3(5), dim3(2, 3, 2)}) {
            std::vector<uint32_t> found(COUNTERS + 1), right(COUNTERS, EACH);
            right.push_back(0);
            RETURN_IF_ERROR(cudaMemset(totals, 0, found.size() * sizeof *totals));
            count_keys<<<grid, block, COUNTERS * sizeof *totals>>>(memory_source(keys, COUNTERS * EACH), totals);
            if (block.x * block.y * block.z % WARP == 0)
                sum_ranks<<<grid, block>>>(totals + COUNTERS);
            RETURN_IF_ERROR(cudaMemcpy(found.data(), totals, found.size() * sizeof *totals, cudaMemcpyDeviceToHost));
            if (found != right)
                printf("wrong in %u x %u x %u blocks of %u x %u x %u\n", grid.x, grid.y, grid.z, block.x, block.y,
                       block.z);
            (found == right ? passed : failed)++;
        }
    printf("block_shapes: %u passed, %u failed\n", passed, failed);
    return failed != 0;
}
