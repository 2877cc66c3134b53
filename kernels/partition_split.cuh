// partition's first pass. Each row goes through its warp's window and the block's cache, and what they leave is sorted:
// at once, or if it is little, together with the next row's.
#pragma once

#include "partition_cache.cuh"
#include "partition_sort.cuh"
#include "partition_stash.cuh"
#include "zeroing.cuh"

// Does nothing if `unless` points to true. Static, like the second pass, so that jit.cu has copies of its own.
template <class Source>
static __global__ void __launch_bounds__(BLOCK_MAX)
    partition_split(const __grid_constant__ Source source, const __grid_constant__ partition_layout layout,
                    const __grid_constant__ ranged_totals totals, const bool *unless)
{
    auto row_of = [&](uint32_t tile) {
        return row_loader(source, uint64_t(tile) * (blockDim.x / WARP) + threadIdx.x / WARP);
    };
    let_next_kernel_start();
    if (unless && (await_earlier_kernel(), *unless))
        return;
    row_keys keys = {};
    row_of(blockIdx.x).load(keys);
    zeroed_shared_words(layout.table_bytes / sizeof(uint32_t));
    await_earlier_kernel();

    warp_window window(layout.windows_at, layout.warp_window);
    partition_cache cache(layout);
    warp_stash stash(layout);
    tile_sort sort(layout, totals.first);
    for (uint32_t tile = blockIdx.x; tile < layout.tiles; tile += gridDim.x) {
        uint32_t which = UINT32_MAX;
        bool left = row_of(tile).exists && window.leaves_some(keys, tile, totals, which);
        if (left && layout.stash_keys && __any_sync(ALL_LANES, which != UINT32_MAX))
            left = !stash.takes(keys, which);
        uint32_t vote = cache.prepare(keys, left, totals);
        if (left && cache.in_use()) // which measures what it leaves on the way
            left = cache.take(keys, [&](uint32_t key) { return sort.size_for(key); });
        else if (left)
            sort.measure(keys);
        auto next = row_of(tile + gridDim.x);
        if (!left)
            next.load(keys);
        // All warps empty their stashes at the same tiles. The block's last tile has no rows.
        bool empties = !left && (cache.odd_turn() || !next.exists) && !stash.empty();
        if (empties)
            stash.for_each_four([&](const uint32_t(&four)[4]) { sort.measure(four); });
        if (!cache.tally(vote, left || empties))
            continue;
        sort.lay_out(tile);
        __syncthreads();
        uint32_t chunks = sort.used();
        if (left)
#pragma unroll
            for (uint32_t i = 0; i < LANE_QUADS; i++) {
                sort.scatter(keys + 4 * i);
                next.load(keys, i);
                __syncwarp(); // or the compiler puts the load off
            }
        if (empties) {
            stash.for_each_four([&](const uint32_t *four) { sort.scatter(four); });
            stash.resize(0);
        }
        __syncthreads();
        sort.store(tile, chunks);
    }

    window.flush(totals);
    cache.flush(totals);
    add_rowless_keys(source, totals);
    for (uint32_t bucket = threadIdx.x; bucket < layout.buckets; bucket += blockDim.x)
        if (uint32_t chunks = shared_at<uint32_t>(layout.chunks_so_far_at)[bucket])
            atomicAdd(&layout.bucket_chunks[bucket], u64(chunks));
}
