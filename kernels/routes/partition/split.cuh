// partition's first pass. Each strip goes through its warp's table and the block's cache, and what they leave is
// sorted: at once, or if it is little, together with the next strips'.
#pragma once

#include "../../input/logged.cuh"
#include "../zeroing.cuh"
#include "cache.cuh"
#include "sort.cuh"
#include "stash.cuh"
#include "totals.cuh"

namespace countbench
{

// While no warp has had a whole strip to sort, each goes on for up to this many before they meet.
constexpr uint32_t STRIPS_A_ROUND = 4;

// Static, like the second pass, so that jit.cu has copies of its own.
template <class Source>
static __global__ void __launch_bounds__(BLOCK_MAX)
    partition_split(const __grid_constant__ Source given, const __grid_constant__ partition_layout layout,
                    const __grid_constant__ total_range range, const route *chosen)
{
    assume_one_dimension();
    const auto &source = as_written(given);
    enum : uint32_t { HAS_STRIP = 1, HAS_STASH = 2, GOES_ON = 4 }; // what the warps tell each other
    uint32_t warp = warp_rank();
    auto strip_of = [&](uint32_t turn) {
        return strip_loader(source, (turn * gridDim.x + blockIdx.x) * (blockDim.x / WARP) + warp);
    };
    let_next_kernel_start();
    strip_keys keys = {};
    strip_of(0).load(keys);
    zeroed_shared_words(layout.table_bytes / sizeof(uint32_t));
    await_earlier_kernel();
    if (passed_over(chosen, route::PARTITION))
        return;

    warp_table table(held_shared_at<char>(layout.warp_tables_at), layout.warp_table_size, warp);
    partition_cache cache(layout);
    warp_stash stash(layout, warp);
    tile_sort sort(layout, range.first);
    noted_totals totals(layout, range);
    for (uint32_t turn = 0, free_strips = 0, news = HAS_STRIP | GOES_ON; news & GOES_ON;) {
        uint32_t which = UINT32_MAX;
        bool left = strip_of(turn).exists && table.leaves_some(keys, turn + blockIdx.x, totals, which);
        if (left && layout.stash_keys && __any_sync(ALL_LANES, which != UINT32_MAX))
            left = !stash.takes(keys, which);
        uint32_t vote = cache.prepare(keys, left, totals);
        if (left && cache.in_use()) // which measures what it leaves on the way
            left = cache.take(keys, [&](uint32_t key) { return sort.size_for(key); });
        else if (left)
            sort.measure(keys);
        auto next = strip_of(++turn);
        if (!left) {
            next.load(keys);
            if (free_strips-- && next.exists && !stash.holds_over(layout.stash_keys / 2))
                continue;
        }
        // A tile has no room for both a warp's strip and its stash. The stash then waits, but since it was filled by a
        // strip that had no round of its own, the block never needs more tiles than it has strips for each warp.
        bool stashed = stash.holds_over(0), empties = stashed && !left;
        if (empties)
            stash.for_each_four([&](const uint32_t(&four)[4]) { sort.measure(four); });
        news = cache.tally(vote, left * HAS_STRIP | empties * HAS_STASH | (next.exists || (stashed && left)) * GOES_ON);
        free_strips = news & HAS_STRIP ? 0 : STRIPS_A_ROUND - 1;
        if (!(news & (HAS_STRIP | HAS_STASH)))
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

    table.flush(totals);
    cache.flush(totals);
    add_keys_after_strips(source, totals);
    totals.publish();
    sort.finish();
}

} // namespace countbench
