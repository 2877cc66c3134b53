// For too few keys to pay for zeroing and merging a copy of the counters. A block takes its keys a stretch at a time.
// If they keep to a narrow range, one reading counts them in a ring. Otherwise a sample of them has claimed the slots
// of a cache, and in a second reading what has no slot goes to the totals.
//
// It needs no scratch. Bound by the global atomics of the keys that do not repeat within a stretch.
#pragma once

#include "key_cache.cuh"
#include "ring.cuh"
#include "typed_source.cuh"
#include "zeroing.cuh"

struct combine_layout {
    uint32_t stretch; // in loads
    uint32_t slot_bits;
    count_plan shape;

    __host__ __device__ uint32_t ring_size() const { return 2u << slot_bits; }
    __host__ __device__ uint32_t bytes() const { return key_cache::bytes(slot_bits) + key_ring::bytes(ring_size()); }
};

// For a whole block, with its shared memory at zero.
template <class Source>
__device__ __forceinline__ void combine_stretch(const Source &source, uint64_t first, const combine_layout &layout,
                                                const ranged_totals &totals)
{
    key_cache cache(layout.slot_bits);
    key_ring ring(key_cache::bytes(layout.slot_bits), layout.ring_size(), totals);
    team block = {threadIdx.x, blockDim.x, first, first + layout.stretch};
    uint32_t turn = 0;
    auto look = [&](uint4 quad) {
        cache.claim(one_of(quad, (threadIdx.x + turn++) * key_cache::GOLDEN >> 30));
        ring.count(quad);
    };
    for_each_quad(for_streaming(source), look, block);
    bool narrow = ring.holds_all();
    await_earlier_kernel();
    if (narrow)
        return ring.flush();
    auto count = [&](uint4 quad) {
        uint32_t keys[] = {quad.x, quad.y, quad.z, quad.w};
        cache.take_four(keys, [&](uint32_t) { return cache.spare(); });
        for (uint32_t key : keys)
            totals.add(key, 1);
    };
    for_each_quad(for_streaming(source), count, block);
    __syncthreads();
    cache.flush(totals);
}

template <class Source>
__global__ void __launch_bounds__(BLOCK_MAX) combine_count(Source source, combine_layout layout, ranged_totals totals)
{
    for (uint64_t first = uint64_t(blockIdx.x) * layout.stretch; first < source.quads + LOOSE_QUADS;
         first += uint64_t(gridDim.x) * layout.stretch) {
        zeroed_shared_words(layout.bytes() / sizeof(uint32_t));
        combine_stretch(source, first, layout, totals);
        __syncthreads();
    }
}

// A stretch for each of so many blocks, unless that would be longer than `stretch_max`.
inline combine_layout combine_lay_out(const count_job *job, uint32_t blocks, uint32_t stretch_max = 8 * BLOCK_MAX)
{
    uint64_t loads = job->events * std::min<size_t>(key_bytes(job->key_type), 4) / sizeof(uint4) + LOOSE_QUADS;
    uint32_t stretch = std::clamp<uint64_t>(round_up(divide_up(loads, blocks), WARP), 128, stretch_max);
    combine_layout layout = {stretch, 13};
    size_t room = job->device.shared_bytes_per_block - WARP * sizeof(int); // beside scout.cuh's static memory
    while (1u << layout.slot_bits >= 4 * stretch || layout.bytes() > room)
        layout.slot_bits--;
    layout.shape = {uint32_t(std::min<uint64_t>(divide_up(loads, layout.stretch), 2 * blocks)),
                    std::min(layout.stretch, BLOCK_MAX), layout.bytes()};
    return layout;
}

template <unsigned SOURCES>
int combine_launch(const count_job *job, const combine_layout &layout)
{
    return with_source<SOURCES>(job, [&]<class Source>(Source source) {
        return zero_and_overlap(combine_count<Source>, job, layout.shape, source, layout, ranged_totals(job));
    });
}
