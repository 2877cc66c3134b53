// Exact sums in shared memory, from the only add that it has: the 32-bit integer one.
//
// A sum is a long integer of 32-bit limbs. An atomic returns what the limb held, so the thread knows the carry and adds
// it to the next. An integer weight needs two limbs. A float is an integer of 24 bits times a power of two: it is added
// to the two limbs that it falls across, however many there are, and LIMBS_MAX of them hold any sum of floats.
//
// Where fewer fit, each block centres them on a sample of its weights. A weight outside them, a NaN, an infinity and a
// carry out of the last limb go to the total itself, so no weight is ever cut short.
#pragma once

#include "pairs.cuh"

constexpr uint32_t LIMBS_MIN = 2, LIMBS_MAX = 10;

// A float sum's limbs start in mid-range, or a sum that hovers about zero would keep borrowing through all of them.
constexpr uint32_t LIMB_ZERO = 0x80808080;

// Lanes with different copies never meet in a bank. A spare slot after every 32 spreads keys that are multiples of 32.
struct table_shape {
    uint32_t slots, limbs, copies; // copies is a power of two

    __host__ __device__ uint32_t word_of(uint32_t slot) const { return (slot + slot / WARP) * copies; }
    __host__ __device__ uint32_t limb_words() const { return (word_of(slots) + WARP - 1) / WARP * WARP; }
    size_t bytes() const { return size_t(limbs) * limb_words() * sizeof(uint32_t); }
};

// Adds `value` to the `count` limbs from `limb` on, and returns what they carry out.
__device__ __forceinline__ int64_t add_to_limbs(uint32_t *limb, uint32_t stride, uint32_t count, int64_t value)
{
#pragma unroll 1
    for (; value && count; count--, limb += stride)
        value = (value + atomicAdd(limb, uint32_t(value))) >> 32;
    return value;
}

// For the exponents of normal doubles.
__device__ __forceinline__ double power_of_two(int exponent)
{
    return __hiloint2double((1023 + exponent) << 20, 0);
}

// The value itself. The compiler cannot see that, so it keeps it in a register and does not work it out for each event.
__device__ __forceinline__ uint32_t kept(uint32_t value)
{
    return __shfl_sync(ALL_LANES, value, threadIdx.x);
}

// The start of dynamic shared memory. There must be a barrier before the first add.
struct shared_limbs {
    table_shape shape;
    uint32_t stride, own_copy; // words from limb to limb; an address in shared memory

    __device__ shared_limbs(table_shape shape, uint32_t zero)
        : shape(shape), stride(shape.limb_words()),
          own_copy(kept(__cvta_generic_to_shared(shared_words() + (threadIdx.x & (shape.copies - 1)))))
    {
        for (uint32_t i = threadIdx.x; i < shape.limbs * stride / 4; i += blockDim.x)
            shared_at<uint4>(0)[i] = {zero, zero, zero, zero};
    }
    __device__ uint32_t *end() const { return shared_words() + shape.limbs * stride; }
    __device__ uint32_t *own_limb(uint32_t slot, uint32_t limb) const
    {
        return static_cast<uint32_t *>(__cvta_shared_to_generic(own_copy + 4 * (limb * stride + shape.word_of(slot))));
    }
};

// The whole block constructs it, for the weights that it will read.
template <class Total>
struct limb_table;

template <>
struct limb_table<u64> : shared_limbs {
    template <class Source>
    __device__ limb_table(table_shape shape, const Source &, team) : shared_limbs(shape, 0)
    {
        __syncthreads();
    }
    __device__ void add(uint32_t slot, uint32_t weight, u64 *, uint32_t) const
    {
        uint32_t *low = own_limb(slot, 0);
        if (atomicAdd(low, weight) + weight < weight)
            atomicAdd(low + stride, 1);
    }
    __device__ u64 own_sum(uint32_t slot) const { return u64(*own_limb(slot, 1)) << 32 | *own_limb(slot, 0); }
};

template <>
struct limb_table<double> : shared_limbs {
    // The last place of a float with the biased exponent e is worth 2^(e - UNIT_EXPONENT).
    static constexpr uint32_t UNIT_EXPONENT = 150, FINITE_EXPONENTS = 254;
    uint32_t lowest = 1; // the first biased exponent that it takes
    uint32_t start, span,
        rescale; // that, how many it takes, and a change of exponent, shifted to where `add` uses them

    template <class Source>
    __device__ limb_table(table_shape shape, const Source &source, team readers) : shared_limbs(shape, LIMB_ZERO)
    {
        uint32_t count = min(32 * (shape.limbs - 1), FINITE_EXPONENTS), half = count / 2;
        if (count < FINITE_EXPONENTS)
            lowest = min(max(typical_exponent(source, readers), half + 1) - half, FINITE_EXPONENTS + 1 - count);
        else
            __syncthreads();
        start = kept(lowest << 24), span = kept(count << 24), rescale = kept((UNIT_EXPONENT - lowest) << 23);
    }

    // The mean over a sample, less its zeros, infinities and NaNs.
    template <class Source>
    static __device__ uint32_t typical_exponent(const Source &source, team readers)
    {
        uint64_t q = sampled_quad(readers, threadIdx.x / 8);
        uint32_t size = q < source.whole ? source.weights[source.head + 4 * q + threadIdx.x % 4] & INT32_MAX : 0;
        bool telling = size && size >> 23 <= FINITE_EXPONENTS;
        uint32_t sum = block_sum(telling ? size >> 23 : 0), count = __syncthreads_count(telling);
        return count ? sum / count : 127;
    }

    __device__ void add(uint32_t slot, uint32_t weight, double *totals, uint32_t key) const
    {
        // The exponent above the lowest, in the top byte. Lowering it makes the float a whole number of the limb's
        // units, under 2^55.
        uint32_t above = (weight << 1) - start, limb = above >> 29;
        int64_t value = __float2ll_rz(__uint_as_float(weight + rescale - limb * (32 << 23)));
        if (above >= span) {
            int32_t size = weight & INT32_MAX;
            if (size == 0)
                return;
            if (size >> 23 || lowest > 1) {
                atomicAdd(&totals[key], weight_as<double>(weight));
                return;
            }
            limb = 0; // a denormal
            value = weight >> 31 ? -size : size;
        }
        uint32_t *low = own_limb(slot, limb);
        value = (value + atomicAdd(low, uint32_t(value))) >> 32;
        value = (value + atomicAdd(low + stride, uint32_t(value))) >> 32;
        if (value && (value = add_to_limbs(low + 2 * stride, stride, shape.limbs - limb - 2, value)))
            atomicAdd(&totals[key], value * unit(shape.limbs));
    }

    __device__ double unit(uint32_t limb) const { return power_of_two(int(lowest + 32 * limb) - int(UNIT_EXPONENT)); }

    // From the top, so that limbs cancel while the sum is still exact. A limb becomes a double as the low word of 2^52,
    // which is faster than converting it.
    __device__ double own_sum(uint32_t slot) const
    {
        double units = 0;
        for (uint32_t limb = shape.limbs; limb--;)
            units = units * 0x1p32 + (__hiloint2double(0x43300000, *own_limb(slot, limb)) - (0x1p52 + LIMB_ZERO));
        return units * unit(0);
    }
};

// Waits for the block, then adds each slot's sum to totals[key_of(slot)]. A thread takes one copy of a slot.
template <class Total, class KeyOf>
__device__ __forceinline__ void merge_table(const limb_table<Total> &table, Total *totals, KeyOf key_of)
{
    uint32_t copies = table.shape.copies;
    __syncthreads();
    for (uint32_t i = threadIdx.x; i / WARP * WARP < table.shape.slots * copies; i += blockDim.x) {
        uint32_t slot = i >> (__ffs(copies) - 1);
        Total sum = slot < table.shape.slots ? table.own_sum(slot) : 0;
        for (uint32_t distance = 1; distance < copies; distance *= 2)
            sum += __shfl_xor_sync(ALL_LANES, sum, distance);
        if (sum != 0 && i == slot * copies)
            atomicAdd(&totals[key_of(slot)], sum);
    }
}

// One block an SM, since each has a table to clear and merge.
inline uint32_t table_blocks(const count_job *job)
{
    return std::clamp<uint64_t>(divide_up(job->events, 4 * BLOCK_MAX), 1, job->device.sm_count);
}

// Room goes to limbs first and then to copies, but no more of it than a block's events repay clearing and merging.
inline table_shape table_of_slots(const count_job *job, uint32_t slots, uint32_t limbs_min = LIMBS_MIN)
{
    size_t room = std::min<size_t>(16 * 1024 + job->events / table_blocks(job), shared_budget(job));
    table_shape shape = {slots, job->weight_type == WEIGHTS_F32 ? LIMBS_MAX : LIMBS_MIN, 1};
    while (shape.limbs > limbs_min && shape.bytes() > room)
        shape.limbs--;
    while (shape.copies < WARP && 2 * shape.bytes() <= room)
        shape.copies *= 2;
    return shape;
}

inline void plan_table(const count_job *job, count_plan *plan, size_t shared_bytes)
{
    *plan = {table_blocks(job), BLOCK_MAX, shared_bytes};
    if (job->threads || job->block)
        plan_shape(job, plan);
}
