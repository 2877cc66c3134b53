// Which route counts a job with rows, and in what tiles. Each candidate gets an estimate of its time.
#pragma once

#include "../routes/row_counts.cuh"
#include "costs.cuh"

namespace countbench
{

// ROW(enum, the name by which a test can force it)
#define ROW_ROUTE_TABLE(ROW)                                                                                           \
    ROW(WHOLE_ROWS, "whole_rows")                                                                                      \
    ROW(PARTS, "parts")                                                                                                \
    ROW(CACHED, "cached")                                                                                              \
    ROW(ROW_BY_ROW, "row_by_row")

enum class row_route : uint32_t { NONE, ROW_ROUTE_TABLE(TYPE_ENUM) };

inline row_reading row_reading_of(const count_job *job)
{
    dimension of = job_dimension(job, 0);
    size_t bytes = key_bytes(of.type);
    // In a shorter row, most keys would be loose, or a thread's loads would share their sectors.
    if (job->weight_type || job->dimension_count > 1 || of.stride != 1 || row_tiling::length_of(job) * bytes < 64)
        return row_reading::SINGLY;
    if (of.type == KEY_F32)
        return job_needs(job) & TAKES_ANY_VALUES ? row_reading::SINGLY : row_reading::FLOATS;
    // Read without its sign, a negative key must be past every counter.
    if (binning_of(&of.range, of.type) != BINS_BY_TYPE || (of.type == KEY_I8 && job->counters > 128))
        return row_reading::SINGLY;
    return bytes == 1   ? row_reading::BYTES
           : bytes == 4 ? row_reading::WORDS
           : bytes == 8 ? row_reading::LONGS
                        : row_reading::SINGLY;
}

struct row_choice {
    row_route route;
    row_layout layout;
    float time_ns = INFINITY;

    void consider(const row_choice &other)
    {
        if (other.time_ns < time_ns)
            *this = other;
    }
};

class row_planner
{
  public:
    const row_reading reading;

    explicit row_planner(const count_job *job)
        : reading(row_reading_of(job)), job(job), rows(job_rows(job)), sms(job->device.sm_count),
          length(row_tiling::length_of(job)), across(row_tiling::lies_across(job)),
          limbs(!job->weight_type                  ? 1
                : job->counter_type == COUNTER_F64 ? 3
                                                   : 2)
    {
        for (uint32_t d = 0; d < job_dimension_count(job); d++)
            event_bytes += key_bytes(job_dimension(job, d).type);
        batch = reading != row_reading::SINGLY ? 64 / event_bytes : dense_batch(job->weight_type);
        event_ns = reading == row_reading::SINGLY
                       ? (holds_ids(job) ? 0.1f : 0.17f) * job_dimension_count(job) + 0.1f * (limbs - 1)
                   : reading == row_reading::LONGS || reading == row_reading::FLOATS ? 0.1f
                                                                                     : 0.055f;
        event_bytes += weight_bytes(job->weight_type);
    }

    row_layout dense_layout(uint32_t group, uint64_t parts, uint32_t windows, uint32_t block = 0) const
    {
        uint64_t part = std::clamp<uint64_t>(round_up(divide_up(length, parts), 128), 1, (1u << 31) / group);
        uint32_t window = windows == 1 ? job->counters : round_up(divide_up(job->counters, windows), WARP);
        row_layout layout = {{job, group, uint32_t(parts == 1 ? std::clamp<uint64_t>(length, 1, part) : part), window},
                             {group * window, limbs, 1}};
        uint64_t events = uint64_t(group) * layout.tiling.part, tiles = layout.tiling.tiles();
        // Copies keep lanes that have the same key apart, if there are events to repay clearing and joining them.
        while (job->weight_type && !across && layout.table.copies < 8 && layout.table.bytes() <= 16 * 1024 &&
               layout.table.slots * layout.table.copies * 16 <= events)
            layout.table.copies *= 2;
        layout.overwrites = layout.tiling.parts == 1 && !job->accumulate;
        size_t bytes = row_table_bytes(job, layout.table);
        uint64_t resident = std::min<uint64_t>(job->device.shared_bytes_per_sm / (bytes + 1024), divide_up(tiles, sms));
        uint64_t busy = std::max<uint64_t>(divide_up(events, batch), layout.table.slots / 4);
        if (!block)
            block = std::clamp<uint64_t>(round_up(busy, WARP), 128,
                                         resident <= 1   ? BLOCK_MAX
                                         : resident <= 4 ? 512
                                                         : 256);
        layout.shape = {uint32_t(tiles), block, bytes};
        return layout;
    }

    row_layout cached_layout(uint32_t block = 256) const
    {
        row_layout layout = {tiles_of_one_share(job, block, CACHED_BATCH), {block, limbs, 1}};
        layout.overwrites = layout.tiling.parts == 1 && !job->accumulate &&
                            uint64_t(std::min(layout.tiling.group, rows)) * job->counters <= 8192;
        layout.shape = {uint32_t(layout.tiling.tiles()), block,
                        block * sizeof(uint32_t) + row_table_bytes(job, layout.table)};
        return layout;
    }

    row_choice in_tiles(row_route forced) const
    {
        row_choice best = {};
        auto consider = [&](row_route route, const row_layout &layout, float time_ns) {
            if (forced == row_route::NONE || forced == route)
                best.consider({route, layout, time_ns});
        };
        auto consider_dense = [&](uint32_t group, uint64_t parts, uint32_t windows) {
            row_layout layout = dense_layout(group, parts, windows);
            if (!unless_too_many(layout.tiling))
                consider(parts == 1 ? row_route::WHOLE_ROWS : row_route::PARTS, layout, dense_ns(layout));
        };
        auto consider_parts = [&](uint32_t group, uint32_t windows) {
            uint64_t tiles = divide_up(rows, group) * windows, slots = uint64_t(group) * job->counters / windows;
            consider_dense(group, 1, windows);
            for (uint64_t parts : {sms / tiles, 2 * sms / tiles, uint64_t(length * group / (16384 + 32 * slots))})
                consider_dense(group, std::max<uint64_t>(parts, 2), windows);
        };
        uint32_t most = slots_of_one_in(1), half = slots_of_one_in(2), few = slots_of_one_in(8);
        if (job->counters <= most) {
            uint32_t wanted = std::min<uint64_t>({8192 / (length + 1) + 1, few / job->counters, divide_up(rows, sms)});
            consider_parts(std::max(wanted, 1u), 1);
            if (across)
                for (uint32_t group : {8u, WARP, 4 * WARP})
                    consider_parts(std::min({std::max(group, wanted), rows, most / job->counters}), 1);
        } else
            consider_parts(1, divide_up(job->counters, most));
        if (job->counters > half)
            consider_parts(1, divide_up(job->counters, half));
        if (uint32_t windows = std::min(sms / rows, job->counters / 1024); windows > divide_up(job->counters, most))
            consider_dense(1, 1, windows);
        if (row_layout layout = cached_layout(); !unless_too_many(layout.tiling))
            consider(row_route::CACHED, layout, cached_ns(layout));
        return best;
    }

    row_choice row_by_row(row_route forced, bool has_scratch) const
    {
        bool allowed = forced == row_route::NONE || (forced == row_route::ROW_BY_ROW && rows <= 1024);
        return {row_route::ROW_BY_ROW, {}, allowed ? row_by_row_ns(has_scratch) : INFINITY};
    }

  private:
    static constexpr float DRAM_BYTES_A_NS = 2900;
    const count_job *job;
    uint32_t rows, sms;
    uint64_t length;
    bool across;
    uint32_t limbs, event_bytes = 0, batch;
    float event_ns; // of an SM's time

    // The slots of a table that leaves room for so many blocks on an SM.
    uint32_t slots_of_one_in(uint32_t blocks) const
    {
        uint32_t bytes = std::min(job->device.shared_bytes_per_sm / blocks - 1024, job->device.shared_bytes_per_block);
        return bytes / (limbs * sizeof(uint32_t)) / WARP * WARP - 2 * WARP; // a spare, and static memory
    }

    float zeroing_ns(const row_layout &layout) const
    {
        return layout.overwrites || job->accumulate ? 0 : 1200 + totals_bytes(job) / DRAM_BYTES_A_NS;
    }

    float dense_ns(const row_layout &layout) const
    {
        const row_tiling &tiling = layout.tiling;
        float events = float(tiling.group) * tiling.part, slots = layout.table.slots;
        float sectors = across ? std::max(0.7f / tiling.group - event_ns, 0.f) : 0;
        float adds = layout.overwrites && !job->weight_type
                         ? 0
                         : std::min(0.055f * counter_bytes(job->counter_type) * slots, 1.35f * events / tiling.windows);
        float tile_ns = 60 + events * (event_ns + sectors) + 0.04f * limbs * slots + adds;
        float written = layout.overwrites ? totals_bytes(job) : 0;
        tile_ns = std::max(tile_ns, written / tiling.tiles() / 50);
        float sm_ns = divide_up(tiling.tiles(), sms) * tile_ns;
        float dram_ns = (float(job->events) * event_bytes + written) / DRAM_BYTES_A_NS;
        bool alone = layout.table.slots > slots_of_one_in(2);
        return zeroing_ns(layout) + std::max(sm_ns, dram_ns) + (alone ? 0.5f : 0.2f) * std::min(sm_ns, dram_ns);
    }

    float cached_ns(const row_layout &layout) const
    {
        return 500 + zeroing_ns(layout) + (layout.overwrites ? totals_bytes(job) / DRAM_BYTES_A_NS : 0) +
               1.5f * job->events / sms;
    }

    float row_by_row_ns(bool has_scratch) const
    {
        float key_ns = job->counters <= slots_of_one_in(1) ? 0 : has_scratch && !job->weight_type ? 0.35f : 1.5f;
        float row_ns = (key_ns ? 17000 : 5000) + std::max(key_ns / sms, event_bytes / DRAM_BYTES_A_NS) * length;
        return (across ? 8 : 1) * (rows * row_ns + totals_bytes(job) / DRAM_BYTES_A_NS);
    }
};

} // namespace countbench
