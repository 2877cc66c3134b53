// Exact sums in shared memory, from the only add that it has: the 32-bit integer one.
//
// A sum is a long integer of 32-bit limbs. An atomic returns what the limb held, so the thread knows the carry and adds
// it to the next. An integer weight needs two limbs. A float is an integer of 24 bits times a power of two, and a
// double one of 53: it is added to the two or three limbs that it falls across, however many there are.
//
// Few limbs span only some exponents. A weight outside them, a NaN, an infinity and a carry out of the last limb are
// spilled, which is to say handed back to the caller, so no weight is ever cut short.
#pragma once

#include "shared.cuh"

namespace countbench
{

// How a weight of 32 or 64 bits lies in limbs. Integer sums are modulo 2^64.
template <class Weight, bool FLOATING = (Weight(1) / 2 != 0)>
struct limb_format {
    using sum = u64;
    static constexpr bool FLOATS = false;
    static constexpr u32 LIMBS_MIN = 2, LIMBS_MAX = 2, ZERO = 0;
};

// Exponents are biased, as they are stored.
template <class Weight>
struct limb_format<Weight, true> {
    using sum = double;
    static constexpr bool FLOATS = true, WIDE = sizeof(Weight) == sizeof(double);
    static constexpr u32 LIMBS_MIN = WIDE ? 3 : 2, LIMBS_MAX = WIDE ? 63 : 9;

    // The limbs start in mid-range, or a sum that hovers about zero would keep borrowing through all of them.
    static constexpr u32 ZERO = 0x80808080;

    // A weight with the exponent e is a whole multiple of 2^(e - UNIT_EXPONENT).
    static constexpr u32 UNIT_EXPONENT = WIDE ? 1075 : 150, FINITE_EXPONENTS = WIDE ? 2047 : 255;

    // Limbs can span every float, but only the doubles for which each limb's unit is a normal double.
    static constexpr u32 FIRST_EXPONENT = WIDE ? 53 : 0, END_EXPONENT = WIDE ? 2005 : 255;

    __device__ static u32 exponent(Weight weight)
    {
        return WIDE ? u32(__double2hiint(weight)) << 1 >> 21 : __float_as_uint(weight) << 1 >> 24;
    }

    // Some bits that are 0 only if the weight is.
    __device__ static u32 unless_zero(Weight weight)
    {
        return WIDE ? u32(__double2hiint(weight)) << 1 | __double2loint(weight) : __float_as_uint(weight) << 1;
    }

    // How many exponents so many limbs take.
    __device__ static u32 span(u32 limbs) { return min(32 * (limbs - LIMBS_MIN + 1), END_EXPONENT - FIRST_EXPONENT); }

    // The first of those, if they are to be centred on `middle`.
    __device__ static u32 lowest_around(u32 middle, u32 limbs)
    {
        return min(max(middle, FIRST_EXPONENT + span(limbs) / 2) - span(limbs) / 2, END_EXPONENT - span(limbs));
    }
};

template <class Weight>
using sum_of = typename limb_format<Weight>::sum;

// Lanes with different copies of a slot never meet in a bank. `copies` is a power of two that divides 32 and the size
// of the block. `limbs` is from LIMBS_MIN to LIMBS_MAX.
struct limb_shape {
    u32 slots, limbs, copies;

    __host__ __device__ constexpr u32 limb_words() const { return (slots + WARP - 1) / WARP * WARP * copies; }
    __host__ __device__ constexpr u64 bytes() const { return u64(limbs) * limb_words() * sizeof(u32); }

    // For the whole block: calls visit(slot, sum) once for every slot. own_sum(slot) is that of the thread's own copy.
    template <class OwnSum, class Visit>
    __device__ void join_copies(OwnSum own_sum, Visit visit) const
    {
        u32 lanes = ALL_LANES >> (WARP - min(block_size() - thread_rank() / WARP * WARP, WARP));
        for (u32 i = thread_rank(); i - lane_rank() < slots * copies; i += block_size()) {
            u32 slot = i >> (__ffs(copies) - 1);
            auto sum = slot < slots ? own_sum(slot) : 0;
            for (u32 distance = 1; distance < copies; distance *= 2)
                sum += __shfl_xor_sync(lanes, sum, distance);
            if (slot < slots && i == slot * copies)
                visit(slot, sum);
        }
    }
};

// Adds `value` to the `count` limbs from `limb` on, in any memory, and returns what they carry out.
__device__ __forceinline__ long long add_to_limbs(u32 *limb, u32 stride, u32 count, long long value)
{
#pragma unroll 1
    for (; value && count; count--, limb += stride)
        value = (value + atomicAdd(limb, u32(value))) >> 32;
    return value;
}

// The 53 bits and the sign of a normal double.
__device__ __forceinline__ long long mantissa_of(double value)
{
    return __double2ll_rz(__hiloint2double((__double2hiint(value) & 0x800FFFFF) | 1075 << 20, __double2loint(value)));
}

// Once the low word of mantissa << shift has been added to a limb that held so much: what is left for those above it.
// The shift is under 32.
__device__ __forceinline__ long long left_above_limb(long long mantissa, u32 shift, u32 held)
{
    return (mantissa >> (32 - shift)) + (held > ~(u32(mantissa) << shift));
}

template <class Weight>
class limb_table
{
  public:
    using format = limb_format<Weight>;
    using sum = sum_of<Weight>;
    const limb_shape shape;

    // `storage` is shape.bytes() of shared memory, aligned to 16. For floats, `lowest` is from format::lowest_around.
    __device__ limb_table(void *storage, limb_shape shape, u32 lowest = 0)
        : shape(shape), words(static_cast<u32 *>(storage)), stride(shape.limb_words()),
          own_copy(kept(shared_address(words + (thread_rank() & (shape.copies - 1))))),
          idle(kept(shared_address(words + lane_rank())))
    {
        if constexpr (format::FLOATS)
            this->lowest = kept(lowest), span = kept(format::span(shape.limbs));
    }

    // For the whole block, before a barrier.
    __device__ void clear(u32 zero = format::ZERO) const
    {
        for (u32 i = thread_rank(); i < shape.limbs * stride / 4; i += block_size())
            reinterpret_cast<uint4 *>(words)[i] = {zero, zero, zero, zero};
    }

    // Adds each weight to its slot, unless that is past the last. What the limbs cannot hold goes to spill(i, double),
    // exactly. Several at once are faster, as their atomics overlap.
    template <int N, class Spill>
    __device__ void add(const u32 (&slots)[N], const Weight (&weights)[N], Spill spill) const
    {
        if constexpr (!format::FLOATS)
            add_integers(slots, weights);
        else if constexpr (format::WIDE && N % 2 == 0) { // more than two doubles would take too many registers
#pragma unroll
            for (int first = 0; first < N; first += 2)
                add_floats<2>(slots + first, weights + first, [&](int i, double amount) { spill(first + i, amount); });
        } else
            add_floats<N>(slots, weights, spill);
    }

    // The same for one weight, with spill(double).
    template <class Spill>
    __device__ void add(u32 slot, Weight weight, Spill spill) const
    {
        const u32 slots[] = {slot};
        const Weight weights[] = {weight};
        add(slots, weights, [&](int, double amount) { spill(amount); });
    }

    // After a barrier: the sum in this thread's copy of a slot. A float sum is rounded here.
    __device__ sum own_sum(u32 slot) const
    {
        if constexpr (format::FLOATS) {
            // From the top, so that limbs cancel while the sum is still exact. A limb becomes a double as the low word
            // of 2^52, which is faster than converting it.
            double total = 0;
            for (u32 limb = shape.limbs; limb--;)
                total += (__hiloint2double(0x43300000, *own_limb(slot, limb)) - (0x1p52 + format::ZERO)) * unit(limb);
            return total;
        } else
            return u64(*own_limb(slot, 1)) << 32 | *own_limb(slot, 0);
    }

    // For the whole block, after a barrier: calls visit(slot, sum) once for every slot.
    template <class Visit>
    __device__ void for_each(Visit visit) const
    {
        shape.join_copies([&](u32 slot) { return own_sum(slot); }, visit);
    }

    // The same without rounding: a slot's float sum comes in parts, one for each limb.
    template <class Visit>
    __device__ void for_each_part(Visit visit) const
    {
        for (u32 limb = 0; limb < shape.limbs; limb++)
            shape.join_copies([&](u32 slot) { return (double(*own_limb(slot, limb)) - format::ZERO) * unit(limb); },
                              visit);
    }

  private:
    u32 *words;
    u32 stride;               // words from limb to limb
    u32 own_copy;             // an address in shared memory
    u32 idle;                 // another, in this lane's bank, to add 0 to: without branches, a thread's atomics overlap
    u32 lowest = 0, span = 0; // the exponents that it takes

    // The value itself. The compiler cannot see that, so it keeps it in a register and does not work it out anew.
    __device__ static u32 kept(u32 value)
    {
        return __shfl_sync(__activemask(), value, lane_rank());
    }

    __device__ u32 own_address(u32 slot, u32 limb) const
    {
        return own_copy + 4 * (limb * stride + spread_over_banks(slot) * shape.copies);
    }
    __device__ u32 *own_limb(u32 slot, u32 limb) const
    {
        return shared_pointer(own_address(slot, limb));
    }

    __device__ u32 *limb_or_idle(bool wanted, u32 slot, u32 limb) const
    {
        u32 own = own_address(slot, limb); // first, or there would be a branch around it
        return shared_pointer(wanted ? own : idle);
    }

    __device__ double unit(u32 limb) const
    {
        return __hiloint2double(int(1023 - format::UNIT_EXPONENT + lowest + 32 * limb) << 20, 0);
    }

    template <int N>
    __device__ void add_integers(const u32 (&slots)[N], const Weight (&weights)[N]) const
    {
        u32 held[N];
#pragma unroll
        for (int i = 0; i < N; i++) {
            bool wanted = slots[i] < shape.slots;
            held[i] = atomicAdd(limb_or_idle(wanted, slots[i], 0), wanted ? u32(weights[i]) : 0);
        }
#pragma unroll
        for (int i = 0; i < N; i++)
            if (u32 high = (u64(weights[i]) + held[i]) >> 32; slots[i] < shape.slots && high)
                atomicAdd(own_limb(slots[i], 1), high);
    }

    template <int N, class Spill>
    __device__ void add_floats(const u32 *slots, const Weight *weights, Spill spill) const
    {
        long long left[N];
        u32 *limbs[N], unfinished = 0;
#pragma unroll
        for (int i = 0; i < N; i++) {
            u32 place = format::exponent(weights[i]) - lowest, limb = place / 32;
            bool wanted = slots[i] < shape.slots && place < span;
            limbs[i] = limb_or_idle(wanted, slots[i], limb);
            if constexpr (format::WIDE) {
                left[i] = wanted ? mantissa_of(weights[i]) : 0;
                left[i] = left_above_limb(left[i], place % 32, atomicAdd(limbs[i], u32(left[i]) << place % 32));
            } else {
                // In the limb's units. Both products are exact, and the result is under 2^55.
                float units = weights[i] * __uint_as_float((254 - lowest - 32 * limb) << 23) * 0x1p23f;
                left[i] = __float2ll_rz(wanted ? units : 0);
                left[i] = (left[i] + atomicAdd(limbs[i], u32(left[i]))) >> 32;
            }
            if (slots[i] < shape.slots && !wanted)
                unfinished |= format::unless_zero(weights[i]);
        }
#pragma unroll
        for (u32 above = 1; above < format::LIMBS_MIN; above++)
#pragma unroll
            for (int i = 0; i < N; i++)
                left[i] = (left[i] + atomicAdd(limbs[i] + above * stride, u32(left[i]))) >> 32;
#pragma unroll
        for (int i = 0; i < N; i++)
            unfinished |= u32(left[i]);
        if (unfinished)
#pragma unroll
            for (int i = 0; i < N; i++)
                if (double amount = slots[i] < shape.slots ? finish(slots[i], weights[i], int(left[i])) : 0)
                    spill(i, amount);
    }

    // The rare cases: a weight that the limbs do not span, and a carry past a weight's own. Returns what to spill.
    __device__ double finish(u32 slot, Weight weight, int carry) const
    {
        u32 place = format::exponent(weight) - lowest, limb = place / 32 + format::LIMBS_MIN;
        if (place >= span)
            return weight;
        return int(add_to_limbs(own_limb(slot, limb), stride, shape.limbs - limb, carry)) * unit(shape.limbs);
    }
};

} // namespace countbench
