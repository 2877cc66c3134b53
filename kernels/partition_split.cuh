// partition's first pass. Each row goes through its warp's window and the block's cache, and what they leave is sorted.
#pragma once

#include "partition_cache.cuh"
#include "partition_sort.cuh"
#include "zeroing.cuh"

// Does nothing if `unless` points to true. Static, like the second pass, so that jit.cu has copies of its own.
template <class Source>
static __global__ void __launch_bounds__(BLOCK_MAX)
    partition_split(const __grid_constant__ Source source, const __grid_constant__ partition_layout layout,
                    const __grid_constant__ ranged_totals totals, const bool *unless)
{
    __shared__ uint32_t used; // chunks of the sorted tile
    auto row_of = [&](uint32_t tile) {
        return row_loader(source, uint64_t(tile) * (blockDim.x / WARP) + threadIdx.x / WARP);
    };
    let_next_kernel_start();
    if (unless && (await_earlier_kernel(), *unless))
        return;
    row_keys keys = {};
    row_of(blockIdx.x).load(keys);
    if (threadIdx.x == 0)
        used = 0;
    zeroed_shared_words(layout.table_bytes / sizeof(uint32_t));
    await_earlier_kernel();

    warp_window window(layout.windows_at, layout.warp_window);
    partition_cache cache(layout);
    tile_sort sort(layout, totals.first);
    for (uint32_t tile = blockIdx.x; tile < layout.tiles; tile += gridDim.x) {
        bool left = row_of(tile).exists && window.leaves_some(keys, tile, totals);
        uint32_t vote = cache.prepare(keys, left, totals);
        if (left && cache.in_use()) // which measures what it leaves on the way
            left = cache.take(keys, [&](uint32_t key) { return sort.size_for(key); });
        else if (left)
            sort.measure(keys);
        auto next = row_of(tile + gridDim.x);
        if (!left)
            next.load(keys);
        if (!cache.tally(vote, left))
            continue;
        sort.lay_out(tile, &used);
        __syncthreads();
        uint32_t chunks = used;
        if (left)
#pragma unroll
            for (uint32_t i = 0; i < LANE_QUADS; i++) {
                sort.scatter(keys + 4 * i);
                next.load(keys, i);
                __syncwarp(); // or the compiler puts the load off
            }
        __syncthreads();
        if (threadIdx.x == 0)
            used = 0;
        sort.store(tile, chunks);
    }

    window.flush(totals);
    cache.flush(totals);
    add_rowless_keys(source, totals);
    for (uint32_t bucket = threadIdx.x; bucket < layout.buckets; bucket += blockDim.x)
        if (uint32_t chunks = shared_at<uint32_t>(layout.chunks_so_far_at)[bucket])
            atomicAdd(&layout.bucket_chunks[bucket], u64(chunks));
}
