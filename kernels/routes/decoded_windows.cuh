// The windows of windows.cuh for events that take decoding. Given edges get a guide in each block's shared memory.
// For few events it is one block or one cluster, with one window, and zeroes the totals itself.
#pragma once

#include "../input/aligned_source.cuh"
#include "../input/edge_guide.cuh"
#include "../input/edge_writing.cuh"
#include "one_launch.cuh"
#include "windows.cuh"

#include <utility>

namespace countbench
{

struct decoded_windows_layout {
    uint32_t windows, size;
    uint32_t guide_at[DIMENSIONS_MAX], guide_cells[DIMENSIONS_MAX]; // no cells, no guide
    bool zeroes_totals;
    count_plan shape;

    __device__ edge_guide &guide(uint32_t dimension) const { return *shared_at<edge_guide>(guide_at[dimension]); }
};

// For the whole block: builds the guides, and calls visit(uint4) on its share of the keys.
template <class Visit>
__device__ __forceinline__ void read_guided(const decoded_source<> &source, const decoded_windows_layout &layout,
                                            Visit visit)
{
#pragma unroll 1
    for (uint32_t d = 0; d < source.decoder.dimension_count; d++)
        if (layout.guide_cells[d])
            layout.guide(d).build(source.decoder.dimensions[d], layout.guide_cells[d]);
    auto search = [&](const dimension_decoder &of, uint32_t d, const auto &x, auto &found) {
        layout.guide_cells[d] ? edge_guide(layout.guide(d)).search(x, found) : of.bisect(x, found);
    };
    for_each_quad<4>(source, visit, window_team(layout.windows), search);
}

// With given edges, only where they have a guide.
template <decoding Source, class Visit>
__device__ __forceinline__ void read_guided(const Source &source, const decoded_windows_layout &layout, Visit visit)
{
    constexpr int IN_FLIGHT = Source::IN_FLIGHT;
    if constexpr (Source::GIVEN) {
        layout.guide(0).build<typename Source::Real>(source.of[0], layout.guide_cells[0]);
        for_each_quad<IN_FLIGHT>(guided_source<Source, edge_guide>{source, layout.guide(0)}, visit,
                                 window_team(layout.windows));
    } else
        for_each_quad<IN_FLIGHT>(source, visit, window_team(layout.windows));
}

template <class Source>
__global__ void __launch_bounds__(BLOCK_MAX, 1)
    decoded_windows_count(const __grid_constant__ Source source, const __grid_constant__ decoded_windows_layout layout,
                          total_range totals, const __grid_constant__ edge_outputs outputs)
{
    start_first_kernel(layout.zeroes_totals);
    if (layout.zeroes_totals)
        start_own_zeroing(totals);
    write_even_edges(outputs);
    zeroed_shared_words(layout.size);
    auto read = [&](auto visit) {
        read_guided(source, layout, visit);
        if (layout.zeroes_totals)
            await_own_zeroing();
    };
    count_in_window<placing::SPREAD>(read, layout.windows, layout.size, totals);
}

template <class Source>
int count_by(const count_job *job, const decoded_windows_layout &layout, const Source &source)
{
    auto *kernel = decoded_windows_count<Source>;
    edge_outputs outputs = job->unwritten_edges ? std::exchange(*job->unwritten_edges, {}) : edge_outputs{};
    return layout.zeroes_totals
               ? launch_alone(kernel, job, layout.shape, layout.shape.blocks > 1, source, layout, total_range(job),
                              outputs)
               : zero_and_overlap(kernel, job, layout.shape, source, layout, total_range(job), outputs);
}

} // namespace countbench
