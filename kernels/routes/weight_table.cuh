// A block's sums in shared memory: in fixed point, fitted to a sample of its weights, or if none fits them, as doubles.
#pragma once

#include "weight_route.cuh"

namespace countbench
{

// Short of the most threads, so that each has registers for two loads ahead and four adds under way.
constexpr uint32_t TABLE_BLOCK = 896;

struct limb_fit {
    uint32_t lowest = 0; // the first exponent that the limbs take
    bool poor = false;   // so many weights would be spilled that a frequent key's total would be contended
};

template <class Weight>
__device__ __forceinline__ bool spans_all(uint32_t limbs)
{
    return !limb_format<Weight>::FLOATS || (sizeof(Weight) == sizeof(float) && limbs == limb_format<Weight>::LIMBS_MAX);
}

// The whole block, with a weight each, centres the limbs on their mean exponent, less zeros, infinities and NaNs.
template <class Weight>
__device__ __forceinline__ limb_fit fit_limbs(uint32_t limbs, Weight sampled)
{
    using format = limb_format<Weight>;
    if constexpr (format::FLOATS)
        if (!spans_all<Weight>(limbs)) {
            uint32_t exponent = format::exponent(sampled);
            bool telling = sampled != 0 && exponent < format::FINITE_EXPONENTS;
            uint32_t sum = block_sum(telling ? exponent : 0), count = __syncthreads_count(telling);
            uint32_t lowest = format::lowest_around(count ? sum / count : format::exponent(1), limbs);
            uint32_t outside = __syncthreads_count(telling && exponent - lowest >= format::span(limbs));
            return {lowest, outside > block_size() / 64};
        }
    return {};
}

// The same from the pairs that the block will read, which are only sampled if need be.
template <class Source>
__device__ __forceinline__ limb_fit fit_limbs(uint32_t limbs, const Source &source, team readers)
{
    using Weight = typename Source::weight;
    return spans_all<Weight>(limbs) ? limb_fit{} : fit_limbs(limbs, sampled_weight(source, readers));
}

// Shared memory has no add for doubles, and a compare-and-swap starts again whenever another warp got there first. Here
// a thread takes the sum out and puts a larger one back. If that displaces another thread's, it goes on with that.
__device__ __forceinline__ void add_by_exchange(u64 *sum, double amount)
{
    while (amount != 0) {
        amount += __longlong_as_double(atomicExch(sum, 0));
        amount = __longlong_as_double(atomicExch(sum, __double_as_longlong(amount)));
    }
}

// At the start of dynamic shared memory. Doubles take any weight, but slow down where lanes meet on a key.
template <class Weight>
class weight_table
{
  public:
    __device__ weight_table(limb_shape shape, limb_fit fit) : limbs(shared_words(), shape, fit.lowest), poor(fit.poor)
    {
    }

    __device__ bool of_doubles() const { return limb_format<Weight>::FLOATS && poor; }
    __device__ const limb_shape &shape() const { return limbs.shape; }

    // For the whole block, before a barrier.
    __device__ void clear() const { limbs.clear(of_doubles() ? 0 : limb_format<Weight>::ZERO); }

    // Takes the events whose slots are in the table. total_at(slot) is the total that a slot is for.
    template <class TotalAt>
    __device__ void add(const uint32_t (&slots)[4], const Weight (&weights)[4], TotalAt total_at) const
    {
        if (!of_doubles())
            return limbs.add(slots, weights,
                             [&](int i, sum_of<Weight> spilled) { atomicAdd(total_at(slots[i]), spilled); });
#pragma unroll
        for (int i = 0; i < 4; i++)
            if (slots[i] < shape().slots)
                add_by_exchange(own_double(slots[i]), weights[i]);
    }

    // Waits for the block, then adds each slot's sum to its total.
    template <class TotalAt>
    __device__ void merge(TotalAt total_at) const
    {
        __syncthreads();
        shape().join_copies(
            [&](uint32_t slot) -> sum_of<Weight> {
                if (of_doubles())
                    return __longlong_as_double(*own_double(slot));
                return limbs.own_sum(slot);
            },
            [&](uint32_t slot, sum_of<Weight> sum) {
                if (sum != 0)
                    atomicAdd(total_at(slot), sum);
            });
    }

  private:
    limb_table<Weight> limbs;
    bool poor;

    __device__ u64 *own_double(uint32_t slot) const
    {
        return shared_at<u64>(0) + spread_over_banks(slot) * shape().copies + (thread_rank() & (shape().copies - 1));
    }
};

} // namespace countbench
