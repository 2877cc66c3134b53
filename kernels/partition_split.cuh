// partition's first pass. Each row goes through its warp's window and the block's cache, and what they leave is sorted:
// at once, or if it is little, together with the next rows'.
#pragma once

#include "partition_cache.cuh"
#include "partition_sort.cuh"
#include "partition_stash.cuh"
#include "partition_totals.cuh"
#include "way.cuh"
#include "zeroing.cuh"

// While no warp has had a whole row to sort, each goes on for up to this many before they meet.
constexpr uint32_t ROWS_A_ROUND = 4;

// Static, like the second pass, so that jit.cu has copies of its own.
template <class Source>
static __global__ void __launch_bounds__(BLOCK_MAX)
    partition_split(const __grid_constant__ Source source, const __grid_constant__ partition_layout layout,
                    const __grid_constant__ ranged_totals range, const way *chosen)
{
    enum : uint32_t { HAS_ROW = 1, HAS_STASH = 2, GOES_ON = 4 }; // what the warps tell each other
    uint32_t warp = warp_rank();
    auto row_of = [&](uint32_t turn) {
        return row_loader(source, (turn * gridDim.x + blockIdx.x) * (blockDim.x / WARP) + warp);
    };
    let_next_kernel_start();
    row_keys keys = {};
    row_of(0).load(keys);
    zeroed_shared_words(layout.table_bytes / sizeof(uint32_t));
    await_earlier_kernel();
    if (passed_over(chosen, way::SORT))
        return;

    warp_window window(layout.windows_at, layout.warp_window, warp);
    partition_cache cache(layout);
    warp_stash stash(layout, warp);
    tile_sort sort(layout, range.first);
    noted_totals totals(layout, range);
    for (uint32_t turn = 0, free_rows = 0, news = HAS_ROW | GOES_ON; news & GOES_ON;) {
        uint32_t which = UINT32_MAX;
        bool left = row_of(turn).exists && window.leaves_some(keys, turn + blockIdx.x, totals, which);
        if (left && layout.stash_keys && __any_sync(ALL_LANES, which != UINT32_MAX))
            left = !stash.takes(keys, which);
        uint32_t vote = cache.prepare(keys, left, totals);
        if (left && cache.in_use()) // which measures what it leaves on the way
            left = cache.take(keys, [&](uint32_t key) { return sort.size_for(key); });
        else if (left)
            sort.measure(keys);
        auto next = row_of(++turn);
        if (!left) {
            next.load(keys);
            if (free_rows-- && next.exists && !stash.holds_over(layout.stash_keys / 2))
                continue;
        }
        // A tile has no room for both a warp's row and its stash. The stash then waits, but since it was filled by a
        // row that had no round of its own, the block never needs more tiles than it has rows for each warp.
        bool stashed = stash.holds_over(0), empties = stashed && !left;
        if (empties)
            stash.for_each_four([&](const uint32_t(&four)[4]) { sort.measure(four); });
        news = cache.tally(vote, left * HAS_ROW | empties * HAS_STASH | (next.exists || (stashed && left)) * GOES_ON);
        free_rows = news & HAS_ROW ? 0 : ROWS_A_ROUND - 1;
        if (!(news & (HAS_ROW | HAS_STASH)))
            continue;
        sort.lay_out(warp);
        __syncthreads();
        if (threadIdx.x == 0)
            sort.close_tile();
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
        sort.store();
    }

    window.flush(totals);
    cache.flush(totals);
    add_rowless_keys(source, totals);
    totals.publish();
    sort.finish();
}
