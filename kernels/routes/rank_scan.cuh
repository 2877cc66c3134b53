// Stable ranks in three kernels, which read the keys twice: count, scan, rank.
//
// A stretch is long, so its table can be as large as shared memory. Exact because a key's first rank in a stretch is
// its count in all the stretches before, and no warp shares its table.
#pragma once

#include "rank_stretches.cuh"

namespace countbench
{

struct count_and_scan_layout {
    count_plan shape;
    uint32_t stretch;
    uint32_t *counts; // a table for each warp
    u64 *earlier;     // the totals from before
};

// A warp's place in the keys, its table in shared memory, and its table in the scratch.
struct warp_stretch {
    uint32_t first, end, quads, *table;
    uint4 *stored;

    __device__ warp_stretch(const rank_arrays &arrays, const count_and_scan_layout &layout)
    {
        uint32_t warp = warp_rank(), stretch = blockIdx.x * (blockDim.x / WARP) + warp;
        first = stretch * layout.stretch, end = min(u64(first) + layout.stretch, arrays.events);
        quads = rank_table_words(arrays.counters) / 4, table = shared_words() + warp * 4 * quads;
        stored = reinterpret_cast<uint4 *>(layout.counts) + u64(stretch) * quads;
    }

    // Calls visit(this lane's first event) for each unit. With large tables an SM has too few warps to hide the wait
    // for memory, so they ask ahead.
    template <class Visit>
    __device__ __forceinline__ void for_each_unit(const rank_arrays &arrays, Visit visit) const
    {
#pragma unroll 1
        for (uint32_t unit = first; unit < end; unit += STRETCH_UNIT) {
            if (uint32_t ahead = unit + 2 * STRETCH_UNIT; ahead < end)
                arrays.prefetch(ahead, STRETCH_UNIT);
            visit(unit + lane_rank());
        }
    }

    __device__ void copy_table(uint4 *to, const uint4 *from) const
    {
        __syncwarp();
#pragma unroll 8
        for (uint32_t quad = lane_rank(); quad < quads; quad += WARP)
            to[quad] = from[quad];
        __syncwarp();
    }
};

template <int = 0>
__global__ void __launch_bounds__(BLOCK_MAX) count_stretches(rank_arrays arrays, count_and_scan_layout layout)
{
    assume_one_dimension();
    warp_stretch mine(arrays, layout);
    zero_rank_table(mine.table, arrays.counters);
    mine.for_each_unit(arrays, [&](uint32_t first) {
        uint32_t slots[STRETCH_LOADS];
        count_unit(arrays, first, slots, mine.table);
    });
    mine.copy_table(mine.stored, reinterpret_cast<uint4 *>(mine.table));
}

// A block has 32 counters, and each of its warps a share of the stretches.
template <int = 0>
__global__ void __launch_bounds__(BLOCK_MAX) scan_stretches(rank_arrays arrays, count_and_scan_layout layout)
{
    __shared__ uint32_t of_share[WARP][WARP];
    assume_one_dimension();
    uint32_t lane = lane_rank(), warp = threadIdx.x / WARP, warps = blockDim.x / WARP, slot = blockIdx.x * WARP + lane;
    uint32_t stretches = layout.shape.blocks * (layout.shape.block / WARP), share = (stretches + warps - 1) / warps;
    uint32_t first = warp * share, end = slot < arrays.counters ? min(first + share, stretches) : 0;
    uint32_t pitch = rank_table_words(arrays.counters), *counts = layout.counts + slot, sum = 0;
    await_earlier_kernel();
#pragma unroll 8
    for (uint32_t stretch = first; stretch < end; stretch++)
        sum += counts[stretch * pitch];
    of_share[warp][lane] = sum;
    __syncthreads();
    sum = 0;
    for (uint32_t before = 0; before < warp; before++)
        sum += of_share[before][lane];
    constexpr uint32_t IN_FLIGHT = 8;
#pragma unroll 1
    for (; first < end; first += IN_FLIGHT) {
        uint32_t loaded[IN_FLIGHT];
#pragma unroll
        for (uint32_t i = 0; i < IN_FLIGHT; i++)
            loaded[i] = first + i < end ? counts[(first + i) * pitch] : 0;
#pragma unroll
        for (uint32_t i = 0; i < IN_FLIGHT; sum += loaded[i++])
            if (first + i < end)
                counts[(first + i) * pitch] = sum;
    }
    if (warp == warps - 1 && slot < arrays.counters) {
        uint32_t key = key_of_slot(arrays, slot);
        layout.earlier[slot] = arrays.accumulate ? arrays.totals.get(key) : 0;
        arrays.totals.set(key, layout.earlier[slot] + sum);
    }
}

template <int = 0>
__global__ void __launch_bounds__(BLOCK_MAX) rank_stretches(rank_arrays arrays, count_and_scan_layout layout)
{
    assume_one_dimension();
    warp_stretch mine(arrays, layout);
    await_earlier_kernel();
    mine.copy_table(reinterpret_cast<uint4 *>(mine.table), mine.stored);
    mine.for_each_unit(arrays, [&](uint32_t first) {
        uint32_t slots[STRETCH_LOADS];
        load_slots(arrays, first, slots);
        rank_and_store(arrays, first, slots, mine.table, layout.earlier);
    });
}

inline int rank_by(const count_job *job, const count_and_scan_layout &layout)
{
    return in_pieces(job, STABLE_PIECE, [&](const count_job *piece) {
        rank_arrays arrays(piece);
        uint32_t stretches = layout.shape.blocks * layout.shape.block / WARP;
        count_plan scan = {uint32_t(divide_up(arrays.counters, WARP)),
                           uint32_t(std::min<u64>(divide_up(stretches, 16) * WARP, BLOCK_MAX))};
        RETURN_IF_ERROR(zero_unnamed_totals(piece));
        RETURN_IF_ERROR(launch_kernel(count_stretches<>, piece, layout.shape, arrays, layout));
        RETURN_IF_ERROR(launch_overlapping(scan_stretches<>, piece, scan, arrays, layout));
        return launch_overlapping(rank_stretches<>, piece, layout.shape, arrays, layout);
    });
}

} // namespace countbench
