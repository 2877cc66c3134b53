// How a job with rows is cut into tiles, one for each block, and a tile into shares, which a thread reads at once.
#pragma once

#include "route.cuh"

namespace countbench
{

constexpr uint32_t TAKES_ANY_ROWS = TAKES_ROWS | TAKES_DIMENSIONS | TAKES_KEY_TYPES | TAKES_ANY_VALUES | TAKES_WEIGHTS |
                                    TAKES_WIDE_WEIGHTS | TAKES_ACCUMULATE;

inline uint64_t row_length(const count_job *job)
{
    return job->events / job_rows(job);
}

// Whether neighbouring rows lie closer in memory than neighbouring events, as in counting along axis 0.
inline bool lies_across(const count_job *job)
{
    dimension first = job_dimension(job, 0);
    return job->rows > 1 && first.row_stride && first.row_stride < first.stride;
}

// A tile is a group of neighbouring rows, a part of their events and a window of their counters. Only a group of one
// row has more windows than one, so a tile's totals lie side by side.
struct row_tiling {
    uint64_t length; // of a row
    uint32_t rows, counters;
    uint32_t group, part, window; // the sizes of a tile; group * part is at most 2^31
    uint32_t groups, parts, windows;
    bool across;

    row_tiling() = default;
    row_tiling(const count_job *job, uint32_t group, uint32_t part, uint32_t window)
        : length(row_length(job)), rows(job_rows(job)), counters(job->counters), group(group), part(part),
          window(window), groups(divide_up(rows, group)), parts(std::max<uint64_t>(divide_up(length, part), 1)),
          windows(divide_up(counters, window)), across(lies_across(job))
    {
    }

    uint64_t tiles() const { return uint64_t(groups) * parts * windows; }
};

// Pieces `first`, `first` + `step` and so on of one of a tile's rows, which has `events` there; past the last row, 0.
struct row_share {
    uint32_t row, first, step, events;

    // Whether piece k exists, of so many.
    __device__ bool has(uint32_t k, uint32_t pieces) const { return first + k * step < pieces; }

    // How many it has, where each piece is an event.
    template <int N>
    __device__ uint32_t count() const
    {
        uint32_t count = 0;
#pragma unroll
        for (int k = 0; k < N; k++)
            count += has(k, events);
        asm("" : "+r"(count)); // or the compiler keeps a register for each
        return count;
    }
};

struct row_tile {
    uint32_t first_row, rows, events;
    uint64_t first_event;
    key_range window, totals; // of a row's counters; of all the totals
    bool across;

    // This block's. Blocks that read the same or neighbouring keys run at about the same time.
    __device__ explicit row_tile(const row_tiling &of) : across(of.across)
    {
        uint32_t place = blockIdx.x / of.windows, inner = across ? of.groups : of.parts;
        uint32_t slow = place / inner, fast = place % inner;
        first_row = (across ? fast : slow) * of.group, rows = min(of.group, of.rows - first_row);
        first_event = uint64_t(across ? slow : fast) * of.part;
        events = min(uint64_t(of.part), of.length - first_event);
        window = key_range{0, of.counters}.part(blockIdx.x % of.windows * of.window, of.window);
        totals = {first_row * of.counters + window.first, rows * window.size};
    }

    // A share has up to BATCH events.
    template <uint32_t BATCH>
    __device__ uint32_t shares_a_row() const
    {
        return max((events + BATCH - 1) / BATCH, 1u);
    }

    // Neighbouring shares lie next to each other in memory.
    template <uint32_t BATCH>
    __device__ row_share share(uint32_t nth) const
    {
        uint32_t step = shares_a_row<BATCH>(), inner = across ? rows : step, slow = nth / inner, fast = nth % inner;
        return {across ? fast : slow, across ? slow : fast, step, nth < rows * step ? events : 0};
    }

    // For the whole block. All lanes of a warp make the same number of calls.
    template <uint32_t BATCH, class Visit>
    __device__ __forceinline__ void for_each_share(Visit visit) const
    {
#pragma unroll 1
        for (uint32_t nth = threadIdx.x; nth / WARP * WARP < rows * shares_a_row<BATCH>(); nth += blockDim.x)
            visit(share<BATCH>(nth));
    }

    // The place of a row's key among the tile's totals; for a miss, the one after the last.
    __device__ uint32_t slot(const row_share &share, uint32_t key) const
    {
        return window.holds(key) ? key + (share.row * window.size - window.first) : totals.size;
    }

    // The same among all the totals, or KEY_MISS.
    __device__ uint32_t total(const row_share &share, uint32_t key) const
    {
        return window.holds(key) ? totals.first + slot(share, key) : KEY_MISS;
    }
};

// Tiles with one share for each thread of the block.
inline row_tiling tiles_of_one_share(const count_job *job, uint32_t block, uint32_t batch)
{
    uint32_t rows_across = lies_across(job) ? std::min<uint64_t>(job_rows(job), WARP) : 1;
    uint64_t shares = std::max<uint64_t>(divide_up(row_length(job), batch), 1);
    shares = divide_up(shares, divide_up(shares, block / rows_across));
    return {job, uint32_t(block / shares), uint32_t(shares * batch), job->counters};
}

constexpr const char *TOO_MANY_TILES = "has more events than one launch can take; count them in pieces";

inline const char *unless_too_many(const row_tiling &tiling)
{
    bool cut_whole = uint64_t(tiling.parts) * tiling.part >= tiling.length;
    return cut_whole && tiling.tiles() <= INT32_MAX ? nullptr : TOO_MANY_TILES;
}

} // namespace countbench
