// The sizes of the tiles, tables and blocks of routes/row_counts.cuh.
#pragma once

#include "../routes/row_counts.cuh"

#include <bit>

namespace countbench
{

// The keys that have a vector_rows of their own in the dense kernel. They have no weights.
enum class row_reading { SINGLY, BYTES, SHORTS, WORDS, LONGS, FLOATS };

inline row_reading row_reading_of(const count_job *job)
{
    dimension of = job_dimension(job, 0);
    size_t bytes = key_bytes(of.type);
    // In a shorter row, most keys would be loose, or a thread's loads would share their sectors.
    if (job->weight_type || job->dimension_count > 1 || of.stride != 1 || row_length(job) * bytes < 64)
        return row_reading::SINGLY;
    if (of.type == KEY_F32)
        return job_needs(job) & TAKES_ANY_VALUES ? row_reading::SINGLY : row_reading::FLOATS;
    // Read without its sign, a negative key must be past every counter.
    if (!holds_ids(job) || (key_kind(of.type) == KIND_SIGNED && job->counters > 1ull << (8 * bytes - 1)))
        return row_reading::SINGLY;
    return bytes == 1   ? row_reading::BYTES
           : bytes == 2 ? row_reading::SHORTS
           : bytes == 4 ? row_reading::WORDS
                        : row_reading::LONGS;
}

class row_layouts
{
  public:
    const count_job *const job;
    const row_reading reading;
    const uint32_t rows, limbs, batch; // words in a slot; events in a share of a dense tile
    const uint64_t length;
    const bool across;

    explicit row_layouts(const count_job *job)
        : job(job), reading(row_reading_of(job)), rows(job_rows(job)),
          limbs(!job->weight_type                  ? 1
                : job->counter_type == COUNTER_F64 ? limb_format<double>::LIMBS_MIN
                                                   : limb_format<u64>::LIMBS_MIN),
          batch(reading == row_reading::SINGLY ? row_batch(row_route::PARTS, job->weight_type)
                                               : vector_rows<uint8_t>::BATCH / key_bytes(job_dimension(job, 0).type)),
          length(row_length(job)), across(lies_across(job))
    {
    }

    // The slots of a table that leaves room for so many blocks on an SM.
    uint32_t slots_of_one_in(uint32_t blocks) const
    {
        uint32_t bytes =
            std::min(job->device.shared_bytes_per_sm / blocks - RESERVED_BYTES, job->device.shared_bytes_per_block);
        return bytes / (limbs * sizeof(uint32_t)) / WARP * WARP - 2 * WARP; // a spare, and static memory
    }

    // The blocks that an SM has at once, as far as shared memory and their number go.
    uint32_t resident(const row_layout &layout) const
    {
        uint32_t fitting = job->device.shared_bytes_per_sm / uint32_t(layout.shape.shared_bytes + RESERVED_BYTES);
        return std::clamp<uint32_t>(divide_up(layout.shape.blocks, job->device.sm_count), 1, std::max(fitting, 1u));
    }

    row_layout dense(uint32_t group, uint64_t parts, uint32_t windows) const
    {
        uint64_t part = parts == 1 ? length : round_up(divide_up(length, parts), 128); // which keeps lines whole
        uint32_t window = windows == 1 ? job->counters : round_up(divide_up(job->counters, windows), WARP);
        row_layout layout = {parts == 1 ? row_route::WHOLE_ROWS : row_route::PARTS,
                             {job, group, uint32_t(std::clamp<uint64_t>(part, 1, (1u << 31) / group)), window},
                             {group * window, limbs, 1}};
        layout.overwrites = layout.tiling.parts == 1 && !job->accumulate;
        // Copies keep apart lanes that have the same key, if there are events to repay clearing and joining them.
        limb_shape &table = layout.table;
        while (job->weight_type && !across && table.copies < 8 && table.bytes() <= 16 * 1024 &&
               16 * window * table.copies <= layout.tiling.part)
            table.copies *= 2;
        layout.shape = {uint32_t(layout.tiling.tiles()), 0, row_table_bytes(job, table)};
        // Registers allow an SM about 1024 threads.
        uint32_t most = std::max<uint32_t>(BLOCK_MAX / resident(layout) / WARP * WARP, 256);
        uint64_t busy = std::max<uint64_t>(group * divide_up(layout.tiling.part, batch), table.slots / 4);
        layout.shape.block = std::clamp<uint64_t>(round_up(busy, WARP), 128, most);
        return layout;
    }

    // Whether a block of `sparse` can have whole rows.
    bool can_overwrite(row_route route) const
    {
        return !job->accumulate && length <= BLOCK_MAX * row_batch(route, job->weight_type);
    }

    // For the cached and the direct kernel. Totals that a block zeroes itself must still be in L2 when it adds to them.
    row_layout sparse(row_route route, bool overwrites) const
    {
        bool cached = route == row_route::CACHED;
        uint32_t block = cached ? 128 : 256, events = row_batch(route, job->weight_type);
        row_tiling tiling = tiles_of_one_share(job, block, events);
        if (overwrites) {
            uint32_t totals = 32 * 1024 / counter_bytes(job->counter_type);
            uint32_t shares = std::max<uint32_t>(divide_up(length, events), 1);
            block = std::max(std::bit_ceil(shares), block);
            uint32_t group =
                std::min({block / shares, totals / job->counters, uint32_t(divide_up(rows, job->device.sm_count))});
            tiling = {job, std::max(group, 1u), shares * events, std::min(totals, job->counters)};
        }
        limb_shape table = {block, limbs, 1};
        size_t bytes = cached ? table.slots * sizeof(uint32_t) + row_table_bytes(job, table) : 0;
        return {route, tiling, table, overwrites, {uint32_t(tiling.tiles()), block, bytes}};
    }

  private:
    static constexpr uint32_t RESERVED_BYTES = 1024; // what the driver keeps for each block
};

} // namespace countbench
