// Jobs that take decoding: which of them have kernels of their own, and the sizes of routes/decoded_windows.cuh.
#pragma once

#include "../routes/decoded_windows.cuh"
#include "batches.cuh"
#include "windows.cuh"

namespace countbench
{

// The inputs that are common enough for their own kernel, which is up to three times as fast as the one for all.
// ROW(type, its bits, method, dimensions)
#define ALIGNED_SOURCE_TABLE(ROW)                                                                                      \
    ROW(KEY_F32, u32, EVEN_FLOATS, 1)                                                                                  \
    ROW(KEY_F64, u64, EVEN_DOUBLES, 1)                                                                                 \
    ROW(KEY_I32, u32, EVEN_DOUBLES, 1)                                                                                 \
    ROW(KEY_I64, u64, EVEN_DOUBLES, 1)                                                                                 \
    ROW(KEY_F32, u32, GIVEN_FLOATS, 1)                                                                                 \
    ROW(KEY_F64, u64, GIVEN_DOUBLES, 1)                                                                                \
    ROW(KEY_U8, uint8_t, COUNTER, 2)                                                                                   \
    ROW(KEY_I32, u32, COUNTER, 2)                                                                                      \
    ROW(KEY_I64, u64, COUNTER, 2)                                                                                      \
    ROW(KEY_F32, u32, EVEN_FLOATS, 2)                                                                                  \
    ROW(KEY_F64, u64, EVEN_DOUBLES, 2)

// Calls use(source), with an aligned one if the job has one.
template <class Use>
int with_decoding_source(const count_job *job, Use use)
{
    decoded_source<> any(job);
#define USE_IF_TAKEN(type, Element, method, dimensions)                                                                \
    if (aligned_source<type, Element, decoding_method::method, dimensions>::takes(any.decoder))                        \
        return use(aligned_source<type, Element, decoding_method::method, dimensions>(any.decoder));
    ALIGNED_SOURCE_TABLE(USE_IF_TAKEN)
#undef USE_IF_TAKEN
    return use(any);
}

// Each guide takes what it can of the shared memory that is left: 16 cells a bin part nearly all edges. Building it is
// worth about a key for each bin and cell.
inline void add_guides(const count_job *job, decoded_windows_layout &layout)
{
    event_decoder events(job);
    uint64_t keys = job->events / (layout.shape.blocks / layout.windows);
    for (uint32_t d = 0; d < events.dimension_count; d++) {
        const dimension_decoder &of = events.dimensions[d];
        if (job_dimension(job, d).range.binning != BINS_GIVEN || of.counters > edge_guide::BINS_MAX ||
            (keys < of.counters && !job->route))
            continue;
        uint32_t cells = std::clamp<uint64_t>(std::min<uint64_t>(keys / 8, 32 * of.counters), BLOCK_MAX, 16384);
        size_t room = job->device.shared_bytes_per_block - layout.shape.shared_bytes;
        while (cells >= BLOCK_MAX && edge_guide::bytes(of, cells) > room)
            cells /= 2;
        if (edge_guide::bytes(of, cells) > room)
            continue;
        layout.guide_at[d] = layout.shape.shared_bytes, layout.guide_cells[d] = cells;
        layout.shape.shared_bytes += edge_guide::bytes(of, cells);
    }
}

// The routes of one launch that decode. They have one window.
inline bool decodes_in_one_launch(route kind)
{
    return kind == route::ONE_BLOCK || kind == route::ONE_CLUSTER;
}

inline decoded_windows_layout decoded_windows_lay_out(const count_job *job, const window_costs &costs, route kind)
{
    bool one_launch = decodes_in_one_launch(kind);
    decoded_windows_layout layout = {one_launch ? 1 : costs.windows};
    uint64_t teams = std::min<uint64_t>(job->device.sm_count / layout.windows, job->events / (4 * BLOCK_MAX));
    teams = one_launch ? one_launch_lay_out(job, kind).shape.blocks
                       : std::max<uint64_t>(teams, blocks_that_cannot_wrap(job));
    layout.size = window_size(job, layout.windows);
    layout.zeroes_totals = one_launch && !job->accumulate;
    layout.shape = {uint32_t(teams * layout.windows), BLOCK_MAX, dense_table<>::bytes(layout.size)};
    add_guides(job, layout);
    return layout;
}

} // namespace countbench
