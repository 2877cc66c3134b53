// Windows read all the keys once each. Where every block's stretch of them keeps to a narrow range, as sorted or smooth
// keys do, stretches read them once in all. A few pairs of keys vote between the two routes. Every block looks at the
// same pairs, and so makes the same choice without waiting for another.
#pragma once

#include "batches.cuh"
#include "windows.cuh"

namespace countbench
{

constexpr uint32_t VOTERS = 128;

struct voted_layout {
    windows_layout windows;
    stretches_layout stretches;
    int majority; // that stretches need
    count_plan shape;
};

// Above zero for a pair of keys less than `range` apart. A wide stretch costs much more than a narrow one gains. The
// keys lie from half a stretch to a whole one apart in the stream, so that no period brings all the pairs together.
template <class Source>
__device__ __forceinline__ int vote_on_order(const Source &source, uint32_t stretch, uint32_t range, uint32_t counters)
{
    uint32_t q = sample_place(uint32_t(source.quads - stretch), threadIdx.x, VOTERS, 0);
    auto front = start_load(source, q);
    auto back = start_load(source, q + stretch - generator_random(threadIdx.x) % 256 * stretch / 512);
    uint32_t first = one_of(finish_load(source, front), threadIdx.x);
    uint32_t second = one_of(finish_load(source, back), threadIdx.x / 4);
    uint32_t high = max(first, second), low = min(first, second);
    return high >= counters ? 0 : high - low < range ? 1 : -7;
}

template <class Source>
__global__ void __launch_bounds__(BLOCK_MAX) voted_count(Source source, voted_layout layout, total_range totals)
{
    assume_one_dimension();
    let_next_kernel_start();
    uint32_t stretch = layout.stretches.stretch, size = layout.windows.size;
    uint32_t range = min(size / 2, layout.stretches.slots);
    int vote = threadIdx.x < VOTERS ? vote_on_order(source, stretch, range, totals.size) : 0;
    zeroed_shared_words(max(size, layout.stretches.bytes() / uint32_t(sizeof(uint32_t))));
    if (block_sum(vote) >= layout.majority)
        count_stretch(source, blockIdx.x * stretch, layout.stretches, totals);
    else
        count_share(source, layout.windows.windows, size, totals);
}

// The vote can be rigged, for tests.
inline voted_layout voted_lay_out(const count_job *job, const window_costs &costs, route kind)
{
    windows_layout windows = windows_lay_out(job, costs, route::WINDOWS);
    int majority = kind == route::VOTED_WINDOWS ? INT32_MAX : kind == route::VOTED_STRETCHES ? INT32_MIN : 1;
    voted_layout layout = {windows, stretches_lay_out(job, windows.shape.blocks, UINT32_MAX), majority, windows.shape};
    layout.shape.shared_bytes = std::max(windows.shape.shared_bytes, layout.stretches.shape.shared_bytes);
    return layout;
}

template <class Source>
requires(quads_a_load<Source> == 1) int count_by(const count_job *job, const voted_layout &layout, Source source)
{
    return zero_and_overlap(voted_count<Source>, job, layout.shape, source, layout, total_range(job));
}

} // namespace countbench
