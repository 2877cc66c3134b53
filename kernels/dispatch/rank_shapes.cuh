// The launch shapes of the routes that give ranks.
#pragma once

#include "../routes/rank_look_back.cuh"
#include "../routes/rank_scan.cuh"
#include "../routes/rank_tiles.cuh"

namespace countbench
{

inline bool dense_tiles_fit(const count_job *job)
{
    return block_ranker_bytes(job) <= job->device.shared_bytes_per_block;
}

inline rank_tiles_layout tiles_lay_out(const count_job *job, uint32_t block, uint32_t keys, size_t shared_bytes)
{
    count_plan shape = tile_shape(job, block, keys, shared_bytes);
    return {shape, keys, shape.blocks == 1 && !job->accumulate && job->counters <= 16 * block};
}

// Every tile makes an atomic on every line of the totals, and those take turns, so tiles are as large as keeps all the
// SMs busy. On a few counters the turns are short, and small blocks overlap their steps better.
inline rank_tiles_layout dense_tiles_lay_out(const count_job *job)
{
    using Layout = rank_tiles_layout;
    uint32_t counters = ranked_counters(job);
    u64 keys_an_sm = job->events / job->device.sm_count;
    size_t bytes = block_ranker_bytes(job);
    if (keys_an_sm <= Layout::FEW_KEYS * BLOCK_MAX) {
        bool one_block = job->events <= Layout::FEW_KEYS * BLOCK_MAX;
        bool large = one_block || keys_an_sm > 1024 || counters > 1024;
        return tiles_lay_out(job, large ? BLOCK_MAX : 512, Layout::FEW_KEYS, bytes);
    }
    bool most = job->counter_type == COUNTER_U32 && key_bytes(job->key_type) < sizeof(u64) && keys_an_sm > 24 * 1024;
    uint32_t block = counters <= 8 ? 256 : counters <= (most ? 2048 : 512) ? 512 : BLOCK_MAX;
    return tiles_lay_out(job, block, most ? Layout::MOST_KEYS : Layout::MANY_KEYS, bytes);
}

// The slots are only for hot keys. More of them catch more of a long tail, but take longer to clear and reserve.
inline rank_tiles_layout hashed_tiles_lay_out(const count_job *job)
{
    bool few = job->events <= 2048 * job->device.sm_count;
    return tiles_lay_out(job, few ? 256 : 512, rank_tiles_layout::FEW_KEYS,
                         block_ranker<u64>::hashed_bytes(few ? 256 : 1024));
}

inline look_back_layout look_back_lay_out(const count_job *job, uint32_t warps, uint32_t units, bool recounts)
{
    uint32_t counters = ranked_counters(job), stretch = units * STRETCH_UNIT;
    uint32_t tiles = std::max<u64>(divide_up(std::min<u64>(job->events, STABLE_PIECE), warps * stretch), 1);
    bool accumulates = job->accumulate || job->events > STABLE_PIECE;
    return {{tiles, warps * WARP, look_back_shared_bytes(counters, warps, stretch, accumulates),
             recounts ? 0 : tile_counts::bytes(tiles, counters)},
            stretch,
            recounts};
}

inline bool look_back_fits(const count_job *job, const look_back_layout &layout)
{
    return layout.shape.shared_bytes <= job->device.shared_bytes_per_block;
}

// A block has a thread for every four counters, so that it looks back only once. While it can, an SM takes one tile.
// Beyond that, tiles grow with the counters, as each costs a row of them. Where the tables are small, a tile leaves
// room for another block to work while it waits.
inline look_back_layout look_back_lay_out(const count_job *job)
{
    uint32_t counters = ranked_counters(job), warps = counters <= 512 ? 4 : counters <= 1024 ? 8 : 16, units;
    u64 units_an_sm = std::max<u64>(divide_up(job->events, STRETCH_UNIT * job->device.sm_count), 1);
    if (units_an_sm <= 64) {
        warps = std::max(warps, units_an_sm <= 2 ? 4u : units_an_sm <= 8 ? 8u : 16u);
        units = divide_up(units_an_sm, warps);
    } else {
        bool largest = counters > 512 && look_back_fits(job, look_back_lay_out(job, 16, 8, false));
        warps = std::max(warps, largest ? 16u : 8u);
        units = units_an_sm <= 512 ? 4 : counters <= 128 ? 6 : 8;
    }
    size_t half = job->device.shared_bytes_per_sm / 2 - 1024;
    bool shares_sm = look_back_lay_out(job, warps, 1, false).shape.shared_bytes <= half / 2;
    size_t room =
        shares_sm ? std::min<size_t>(half, job->device.shared_bytes_per_block) : job->device.shared_bytes_per_block;
    while (units > 1 && look_back_lay_out(job, warps, units, false).shape.shared_bytes > room)
        units--;
    return look_back_lay_out(job, warps, units, false);
}

// To accumulate, one block takes all the keys.
inline look_back_layout recount_lay_out(const count_job *job)
{
    uint32_t warps = job->events <= 2048 ? 4 : 8;
    u64 units = job->accumulate ? std::max<u64>(divide_up(job->events, warps * STRETCH_UNIT), 1) : 1;
    return look_back_lay_out(job, warps, units, true);
}

// A warp's table, in count_and_scan.
inline size_t rank_table_bytes(const count_job *job)
{
    return rank_table_words(ranked_counters(job)) * sizeof(uint32_t);
}

inline bool count_and_scan_fits(const count_job *job)
{
    return rank_table_bytes(job) <= job->device.shared_bytes_per_block;
}

// One block for each SM, with as many warps as have room for a table. But a longer stretch takes its warp longer, and
// a shorter one leaves more tables to scan: the two balance where its square is a thousandth of events x counters.
inline count_and_scan_layout count_and_scan_lay_out(const count_job *job)
{
    uint32_t counters = ranked_counters(job), events = std::clamp<u64>(job->events, 1, STABLE_PIECE);
    uint32_t sms = job->device.sm_count, balanced = sqrt(double(events) * counters / 1000);
    uint32_t warps = std::clamp<uint32_t>(job->device.shared_bytes_per_block / rank_table_bytes(job), 1, WARP);
    uint32_t stretch = round_up(std::max<u64>(divide_up(events, warps * sms), balanced), STRETCH_UNIT);
    uint32_t stretches = divide_up(events, stretch);
    warps = divide_up(stretches, sms);
    count_and_scan_layout layout = {
        {uint32_t(divide_up(stretches, warps)), warps * WARP, warps * rank_table_bytes(job)}, stretch};
    scratch_carver carver = {job->scratch};
    carver.take(layout.counts, layout.shape.blocks * warps * rank_table_words(counters));
    carver.take(layout.earlier, counters);
    layout.shape.scratch_bytes = carver.bytes;
    return layout;
}

} // namespace countbench
