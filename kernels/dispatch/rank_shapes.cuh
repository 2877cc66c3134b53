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

inline rank_tiles_layout dense_tiles_lay_out(const count_job *job, uint32_t block, uint32_t keys)
{
    return {tile_shape(job, block, keys, block_ranker_bytes(job)), keys};
}

inline rank_tiles_layout dense_tiles_lay_out(const count_job *job)
{
    if (job->events <= 1 << 19)
        return dense_tiles_lay_out(job, 512, rank_tiles_layout::FEW_KEYS);
    return dense_tiles_lay_out(job, ranked_counters(job) <= 1024 ? 512 : BLOCK_MAX, rank_tiles_layout::MANY_KEYS);
}

inline rank_tiles_layout hashed_tiles_lay_out(const count_job *job, uint32_t block = 512, uint32_t slots = 1024)
{
    constexpr uint32_t KEYS = rank_tiles_layout::FEW_KEYS;
    return {tile_shape(job, block, KEYS, block_ranker<u64>::hashed_bytes(slots)), KEYS};
}

inline look_back_layout look_back_lay_out(const count_job *job, uint32_t warps, uint32_t stretch, bool recounts)
{
    uint32_t counters = ranked_counters(job);
    uint32_t tiles = std::max<u64>(divide_up(std::min<u64>(job->events, STABLE_PIECE), warps * stretch), 1);
    bool accumulates = job->accumulate || job->events > STABLE_PIECE;
    return {{tiles, warps * WARP, look_back_shared_bytes(counters, warps, stretch, accumulates),
             recounts ? 0 : tile_counts::bytes(tiles, counters)},
            stretch,
            recounts,
            0};
}

inline look_back_layout look_back_lay_out(const count_job *job)
{
    uint32_t units = std::clamp<u64>(job->events / (2 * 8 * STRETCH_UNIT * job->device.sm_count), 1, 4);
    return look_back_lay_out(job, 8, units * STRETCH_UNIT, false);
}

inline look_back_layout recount_lay_out(const count_job *job)
{
    uint32_t warps = 16, units = job->accumulate ? divide_up(job->events + 1, warps * STRETCH_UNIT) : 1;
    return look_back_lay_out(job, warps, units * STRETCH_UNIT, true);
}

inline bool look_back_fits(const count_job *job, const look_back_layout &layout)
{
    return layout.shape.shared_bytes <= job->device.shared_bytes_per_block;
}

inline bool count_and_scan_fits(const count_job *job)
{
    return rank_table_words(ranked_counters(job)) * sizeof(uint32_t) <= job->device.shared_bytes_per_block;
}

inline count_and_scan_layout count_and_scan_lay_out(const count_job *job, uint32_t warps_max = 32,
                                                    float keys_a_counter = 1 / 16.f)
{
    uint32_t counters = ranked_counters(job), words = rank_table_words(counters);
    uint32_t events = std::clamp<u64>(job->events, 1, STABLE_PIECE), sms = job->device.sm_count;
    uint32_t warps =
        std::clamp<uint32_t>(job->device.shared_bytes_per_block / (words * sizeof(uint32_t)), 1, warps_max);
    uint32_t stretch = round_up(std::max<u64>(divide_up(events, warps * sms), counters * keys_a_counter), STRETCH_UNIT);
    uint32_t stretches = divide_up(events, stretch);
    warps = divide_up(stretches, sms);
    count_and_scan_layout layout = {
        {uint32_t(divide_up(stretches, warps)), warps * WARP, warps * words * sizeof(uint32_t)}, stretch};
    scratch_carver carver = {job->scratch};
    carver.take(layout.counts, layout.shape.blocks * warps * words);
    carver.take(layout.earlier, counters);
    layout.shape.scratch_bytes = carver.bytes;
    return layout;
}

} // namespace countbench
