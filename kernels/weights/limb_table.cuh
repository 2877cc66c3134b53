// Exact sums in shared memory, from the only add that it has: the 32-bit integer one.
//
// A sum is a long integer of 32-bit limbs. An atomic returns what the limb held, so the thread knows the carry and adds
// it to the next. An integer weight needs two limbs. A float is an integer of 24 bits times a power of two: it is added
// to the two limbs that it falls across, however many there are, and LIMBS_SPANNING of them span every float.
//
// Where fewer fit, each block centres them on a sample of its weights. A weight outside them, a NaN, an infinity and a
// carry out of the last limb go to the total itself, so no weight is ever cut short.
#pragma once

#include "pairs.cuh"

constexpr uint32_t LIMBS_MIN = 2, LIMBS_SPANNING = 9;

// A float with the biased exponent e is a whole multiple of 2^(e - UNIT_EXPONENT).
constexpr uint32_t UNIT_EXPONENT = 150, FINITE_EXPONENTS = 255;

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

// A finite float in the units of a limb that starts at a biased exponent, which is at most 31 below the float's own.
// Both products are exact, and the result is under 2^55.
__device__ __forceinline__ float in_units(uint32_t weight, uint32_t exponent)
{
    return __uint_as_float(weight) * __uint_as_float((254 - exponent) << 23) * 0x1p23f;
}

// The value itself. The compiler cannot see that, so it keeps it in a register and does not work it out for each event.
__device__ __forceinline__ uint32_t kept(uint32_t value)
{
    return __shfl_sync(ALL_LANES, value, threadIdx.x);
}

// The start of dynamic shared memory.
struct shared_limbs {
    table_shape shape;
    uint32_t stride;   // words from limb to limb
    uint32_t own_copy; // an address in shared memory
    uint32_t idle;     // another, in this lane's bank, to add 0 to: without branches, a thread's atomics overlap

    __device__ shared_limbs(table_shape shape, uint32_t zero)
        : shape(shape), stride(shape.limb_words()),
          own_copy(kept(__cvta_generic_to_shared(shared_words() + (threadIdx.x & (shape.copies - 1))))),
          idle(kept(__cvta_generic_to_shared(shared_words() + threadIdx.x % WARP)))
    {
        for (uint32_t i = threadIdx.x; i < shape.limbs * stride / 4; i += blockDim.x)
            shared_at<uint4>(0)[i] = {zero, zero, zero, zero};
        __syncthreads();
    }
    __device__ uint32_t *end() const { return shared_words() + shape.limbs * stride; }
    __device__ uint32_t own_address(uint32_t slot, uint32_t limb) const
    {
        return own_copy + 4 * (limb * stride + shape.word_of(slot));
    }
    __device__ uint32_t *own_limb(uint32_t slot, uint32_t limb) const
    {
        return shared_pointer(own_address(slot, limb));
    }
};

__device__ __forceinline__ uint32_t exponents_spanned(uint32_t limbs)
{
    return min(32 * (limbs - 1), FINITE_EXPONENTS);
}

struct limb_fit {
    uint32_t lowest = 0; // the first biased exponent that the limbs take
    bool poor = false;   // so many weights lie outside them that a frequent key's total would be contended
};

// The whole block centres the limbs on the mean exponent of a sample, less its zeros, infinities and NaNs.
template <class Total, class Source>
__device__ __forceinline__ limb_fit fit_limbs(uint32_t limbs, const Source &source, team readers)
{
    if (std::is_integral_v<Total> || limbs >= LIMBS_SPANNING)
        return {};
    uint64_t q = sampled_quad(readers, source.quads, threadIdx.x / 4);
    uint32_t size = q < source.quads ? source.weights[source.head + 4 * q + threadIdx.x % 4] & INT32_MAX : 0;
    uint32_t exponent = size >> 23, span = exponents_spanned(limbs);
    bool telling = size && exponent < FINITE_EXPONENTS;
    uint32_t sum = block_sum(telling ? exponent : 0), count = __syncthreads_count(telling);
    uint32_t mean = count ? sum / count : 127;
    uint32_t lowest = min(max(mean, span / 2) - span / 2, FINITE_EXPONENTS - span);
    return {lowest, uint32_t(__syncthreads_count(telling && exponent - lowest >= span)) > blockDim.x / 64};
}

// The whole block constructs it. `add` takes the events of a quad whose slots are below `limit`.
template <class Total>
struct limb_table;

template <>
struct limb_table<u64> : shared_limbs {
    __device__ limb_table(table_shape shape, limb_fit) : shared_limbs(shape, 0) {}
    __device__ void add(const pair_quad &quad, const uint32_t (&slots)[4], uint32_t limit, u64 *) const
    {
        uint32_t held[4];
#pragma unroll
        for (int i = 0; i < 4; i++) {
            bool wanted = slots[i] < limit;
            held[i] = atomicAdd(shared_pointer(wanted ? own_address(slots[i], 0) : idle), wanted ? quad.weights[i] : 0);
        }
#pragma unroll
        for (int i = 0; i < 4; i++)
            if (slots[i] < limit && held[i] > ~quad.weights[i])
                atomicAdd(own_limb(slots[i], 1), 1);
    }
    __device__ u64 own_sum(uint32_t slot) const
    {
        return u64(*own_limb(slot, 1)) << 32 | *own_limb(slot, 0);
    }
};

template <>
struct limb_table<double> : shared_limbs {
    uint32_t lowest, span; // the biased exponents that it takes

    __device__ limb_table(table_shape shape, limb_fit fit)
        : shared_limbs(shape, LIMB_ZERO), lowest(kept(fit.lowest)), span(kept(exponents_spanned(shape.limbs)))
    {
    }

    __device__ uint32_t place_of(uint32_t weight) const { return (weight << 1 >> 24) - lowest; }

    __device__ void add(const pair_quad &quad, const uint32_t (&slots)[4], uint32_t limit, double *totals) const
    {
        int64_t values[4];
        uint32_t *limbs[4], unfinished = 0;
#pragma unroll
        for (int i = 0; i < 4; i++) {
            uint32_t weight = quad.weights[i], place = place_of(weight), limb = place / 32;
            bool wanted = slots[i] < limit && place < span;
            values[i] = __float2ll_rz(wanted ? in_units(weight, lowest + 32 * limb) : 0);
            limbs[i] = shared_pointer(wanted ? own_address(slots[i], limb) : idle);
            values[i] = (values[i] + atomicAdd(limbs[i], uint32_t(values[i]))) >> 32;
            if (slots[i] < limit && !wanted)
                unfinished |= weight << 1;
        }
#pragma unroll
        for (int i = 0; i < 4; i++) {
            values[i] = (values[i] + atomicAdd(limbs[i] + stride, uint32_t(values[i]))) >> 32;
            unfinished |= values[i];
        }
        if (unfinished)
#pragma unroll
            for (int i = 0; i < 4; i++)
                if (slots[i] < limit)
                    finish(slots[i], quad.weights[i], int32_t(values[i]), &totals[quad.keys[i]]);
    }

    // The rare cases: a weight that the limbs do not span, and a carry past a weight's own two.
    __device__ void finish(uint32_t slot, uint32_t weight, int64_t carry, double *total) const
    {
        uint32_t place = place_of(weight), limb = place / 32 + 2;
        if (place >= span && weight << 1)
            atomicAdd(total, weight_as<double>(weight));
        else if ((carry = add_to_limbs(own_limb(slot, limb), stride, shape.limbs - limb, carry)))
            atomicAdd(total, carry * unit(shape.limbs));
    }

    __device__ double unit(uint32_t limb) const
    {
        return power_of_two(int(lowest + 32 * limb) - int(UNIT_EXPONENT));
    }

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

// For a table with a slot for each key of the range.
template <class Total>
__device__ __forceinline__ void add_in_range(const limb_table<Total> &table, const pair_quad &quad, key_range range,
                                             Total *totals)
{
    uint32_t slots[4];
#pragma unroll
    for (int i = 0; i < 4; i++)
        slots[i] = quad.keys[i] - range.first;
    table.add(quad, slots, range.size, totals);
}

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

// Short of the most threads, so that each has registers for two loads ahead and four adds under way.
constexpr uint32_t TABLE_BLOCK = 896;

// One block an SM, since each has a table to clear and merge. With few events the blocks are smaller, but for a thread
// a slot, until there would be more than `blocks` of them.
inline count_plan table_grid(const count_job *job, uint32_t slots, uint32_t blocks = 32)
{
    uint64_t threads = std::max<uint64_t>(job->events / blocks / 4, slots);
    uint32_t block = std::clamp<uint64_t>(round_up(threads, 256), 256, TABLE_BLOCK);
    return {uint32_t(std::clamp<uint64_t>(divide_up(job->events, 4 * block), 1, job->device.sm_count)), block};
}

constexpr uint32_t COPIES_MAX = 8;

// Room goes to limbs first and then to copies, but no more of it than a block's events repay clearing and merging.
inline table_shape table_of_slots(const count_job *job, uint32_t slots, uint32_t limbs_min = LIMBS_MIN)
{
    size_t room = std::min<size_t>(16 * 1024 + job->events / job->device.sm_count, shared_budget(job));
    table_shape shape = {slots, std::max(job->weight_type == WEIGHTS_F32 ? LIMBS_SPANNING : LIMBS_MIN, limbs_min), 1};
    while (shape.limbs > limbs_min && shape.bytes() > room)
        shape.limbs--;
    while (shape.copies < COPIES_MAX && 2 * shape.bytes() <= room / 2)
        shape.copies *= 2;
    return shape;
}

// For a strategy that also takes the launch shape that a job asks for.
inline const char *plan_table(const count_job *job, count_plan *plan, uint32_t slots, size_t shared_bytes)
{
    *plan = table_grid(job, slots);
    plan->shared_bytes = shared_bytes;
    if (job->threads || job->block)
        plan_shape(job, plan, TABLE_BLOCK);
    if (plan->block > TABLE_BLOCK)
        return "has too few registers for so large a block";
    return shared_bytes > shared_room(job) ? "the totals do not fit in shared memory" : nullptr;
}
