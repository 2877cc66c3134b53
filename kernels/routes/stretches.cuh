// For too few keys to pay for zeroing and merging a copy of the counters. A block takes its keys a stretch at a time.
// If they keep to a narrow range, one reading counts them in a modulo table. Otherwise a sample of them has claimed the
// slots of a cache, and in a second reading what has no slot goes to the totals.
//
// It needs no scratch. Bound by the global atomics of the keys that do not repeat within a stretch.
#pragma once

#include "../countbench/tag_table.cuh"
#include "modulo_table.cuh"
#include "zeroing.cuh"

namespace countbench
{

struct stretches_layout {
    uint32_t stretch; // in loads
    uint32_t slots;   // of the cache; the modulo table has twice as many counts
    count_plan shape;

    __host__ __device__ uint32_t bytes() const
    {
        return tagged_counts<1>::bytes(slots) + modulo_table::bytes(2 * slots);
    }
};

// For a whole block, with its shared memory at zero.
template <class Source>
__device__ __forceinline__ void count_stretch(const Source &source, uint64_t first, const stretches_layout &layout,
                                              const total_range &totals)
{
    tagged_counts<1> cache(shared_words(), layout.slots, block_salt());
    modulo_table narrow(shared_at<uint32_t>(cache.bytes(layout.slots)), 2 * layout.slots, totals);
    team block = {threadIdx.x, blockDim.x, first, first + layout.stretch};
    uint32_t turn = 0;
    auto look = [&](uint4 quad) {
        cache.claim(one_of(quad, (threadIdx.x + turn++) * GOLDEN >> 30));
        narrow.count(quad);
    };
    for_each_quad(for_streaming(source), look, block);
    bool counted = narrow.holds_all();
    await_earlier_kernel();
    if (counted)
        return narrow.flush();
    auto count = [&](uint4 quad) {
        uint32_t keys[] = {quad.x, quad.y, quad.z, quad.w};
        cache.take_four(keys);
        for (uint32_t key : keys)
            totals.add(key, 1);
    };
    for_each_quad(for_streaming(source), count, block);
    __syncthreads();
    cache.drain(totals);
}

template <class Source>
__global__ void __launch_bounds__(BLOCK_MAX) stretches_count(Source source, stretches_layout layout, total_range totals)
{
    assume_one_dimension();
    for (uint64_t first = uint64_t(blockIdx.x) * layout.stretch; first < source.quads + LOOSE_QUADS;
         first += uint64_t(gridDim.x) * layout.stretch) {
        zeroed_shared_words(layout.bytes() / sizeof(uint32_t));
        count_stretch(source, first, layout, totals);
        __syncthreads();
    }
}

template <class Source>
int count_by(const count_job *job, const stretches_layout &layout, Source source)
{
    return zero_and_overlap(stretches_count<Source>, job, layout.shape, source, layout, total_range(job));
}

} // namespace countbench
