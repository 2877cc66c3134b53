// spread.cuh reads all the keys for each of its windows. Where each block's stretch of them keeps to a narrow range, as
// sorted or smooth keys do, combine.cuh reads them once. A few pairs of keys choose between the two. Every block looks
// at the same pairs, and so makes the same choice without waiting for another.
#pragma once

#include "combine.cuh"
#include "spread.cuh"

constexpr uint32_t SCOUT_PAIRS = 128;

// Above zero for a pair of keys less than `range` apart. A wide stretch costs much more than a narrow one gains. The
// keys lie from half a stretch to a whole one apart in the stream, so that no period brings all the pairs together.
template <class Source>
__device__ __forceinline__ int scout_vote(const Source &source, uint32_t stretch, uint32_t range, uint32_t counters)
{
    uint32_t part = (source.quads - stretch) / SCOUT_PAIRS, random = generator_random(threadIdx.x);
    uint32_t q = threadIdx.x * part + generator_scale(random, part);
    auto front = start_load(source, q), back = start_load(source, q + stretch - random % 256 * stretch / 512);
    uint32_t first = one_of(finish_load(source, front), threadIdx.x);
    uint32_t second = one_of(finish_load(source, back), threadIdx.x / 4);
    uint32_t high = max(first, second), low = min(first, second);
    return high >= counters ? 0 : high - low < range ? 1 : -7;
}

// DRAM would idle during the vote, and either way needs these keys in the end. With many more, the vote would wait.
template <class Source>
__device__ __forceinline__ void prefetch_stretch(const Source &source, uint32_t stretch, uint32_t line)
{
    if constexpr (requires { source.address(0); })
        if (uint32_t q = line * (128 / sizeof *source.address(0)), first = blockIdx.x * stretch;
            line < 256 && q < stretch && first + q < source.quads)
            asm volatile("prefetch.global.L2 [%0];" ::"l"(source.address(first + q)));
}

template <class Source>
__global__ void __launch_bounds__(BLOCK_MAX)
    scout_count(Source source, uint32_t windows, uint32_t size, combine_layout stretches, ranged_totals totals)
{
    let_next_kernel_start();
    int vote = 0;
    if (threadIdx.x < SCOUT_PAIRS)
        vote = scout_vote(source, stretches.stretch, min(size, stretches.ring_size()) / 2, totals.size);
    else
        prefetch_stretch(source, stretches.stretch, threadIdx.x - SCOUT_PAIRS);
    zeroed_shared_words(max(size, stretches.bytes() / uint32_t(sizeof(uint32_t))));
    if (block_sum(vote) > 0)
        combine_stretch(source, blockIdx.x * stretches.stretch, stretches, totals);
    else
        spread_share(source, windows, size, totals);
}

// Whether the later windows take long enough to repay a vote, and a wrong choice would still be over soon.
inline bool scout_pays(const count_job *job, const spread_layout &spread)
{
    return spread.windows >= 3 && spread.reading_ns * (spread.windows - 1) >= 2000 &&
           job->events / job->device.sm_count <= 1 << 17 && key_bytes(job->key_type) >= sizeof(uint32_t);
}

struct scout_layout {
    spread_layout spread;
    combine_layout stretches;
    count_plan shape;
};

inline scout_layout scout_lay_out(const count_job *job)
{
    spread_layout spread = spread_lay_out(job);
    scout_layout layout = {spread, combine_lay_out(job, spread.shape.blocks, UINT32_MAX), spread.shape};
    layout.shape.shared_bytes = std::max(spread.shape.shared_bytes, layout.stretches.shape.shared_bytes);
    return layout;
}

template <unsigned SOURCES>
int scout_launch(const count_job *job, const scout_layout &layout)
{
    return with_source<SOURCES & ~STORED_NARROW>(job, [&]<class Source>(Source source) {
        return zero_and_overlap(scout_count<Source>, job, layout.shape, source, layout.spread.windows,
                                layout.spread.size, layout.stretches, ranged_totals(job));
    });
}
