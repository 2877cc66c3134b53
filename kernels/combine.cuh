// Global atomics with a cache in front, for too few keys to pay for zeroing and merging a copy of the counters. A block
// takes its keys a stretch at a time: a sample of them claims the slots, and what has no slot goes to the totals.
//
// It needs no scratch. Bound by the global atomics of the keys that do not repeat within a stretch.
#pragma once

#include "key_cache.cuh"
#include "typed_source.cuh"
#include "zeroing.cuh"

template <class Source>
__global__ void __launch_bounds__(BLOCK_MAX)
    combine_count(Source source, uint32_t stretch, uint32_t slot_bits, ranged_totals totals)
{
    key_cache cache(slot_bits);
    zeroed_shared_words(key_cache::bytes(slot_bits) / sizeof(uint32_t));
    for (uint64_t first = uint64_t(blockIdx.x) * stretch; first < source.quads + LOOSE_QUADS;
         first += uint64_t(gridDim.x) * stretch) {
        team block = {threadIdx.x, blockDim.x, first, first + stretch};
        uint32_t turn = 0;
        for_each_quad(
            for_streaming(source),
            [&](uint4 quad) { cache.claim(one_of(quad, (threadIdx.x + turn++) * key_cache::GOLDEN >> 30)); }, block);
        __syncthreads();
        await_earlier_kernel();
        auto count = [&](uint4 quad) {
            uint32_t keys[] = {quad.x, quad.y, quad.z, quad.w};
            cache.take_four(keys, [&](uint32_t) { return cache.spare(); });
            for (uint32_t key : keys)
                totals.add(key, 1);
        };
        for_each_quad(for_streaming(source), count, block);
        __syncthreads();
        cache.flush(totals);
        __syncthreads();
    }
}

struct combine_layout {
    uint32_t stretch, slot_bits; // in loads
    count_plan shape;
};

inline combine_layout combine_lay_out(const count_job *job)
{
    uint64_t loads = job->events * std::min<size_t>(key_bytes(job->key_type), 4) / sizeof(uint4) + LOOSE_QUADS;
    uint64_t an_sm = divide_up(loads, job->device.sm_count);
    combine_layout layout = {uint32_t(std::clamp<uint64_t>(round_up(an_sm, WARP), 128, 8 * BLOCK_MAX)), 8};
    while (layout.slot_bits < 13 && 1u << layout.slot_bits < 2 * layout.stretch &&
           key_cache::bytes(layout.slot_bits + 1) <= job->device.shared_bytes_per_block)
        layout.slot_bits++;
    layout.shape = {uint32_t(std::min<uint64_t>(divide_up(loads, layout.stretch), 2 * job->device.sm_count)),
                    std::min(layout.stretch, BLOCK_MAX), key_cache::bytes(layout.slot_bits)};
    return layout;
}

template <unsigned SOURCES>
int combine_launch(const count_job *job, const combine_layout &layout)
{
    return with_source<SOURCES>(job, [&]<class Source>(Source source) {
        return zero_and_overlap(combine_count<Source>, job, layout.shape, source, layout.stretch, layout.slot_bits,
                                ranged_totals(job));
    });
}
