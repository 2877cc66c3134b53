// Narrow counts: fields of 16 down to 3 bits, packed into words of shared memory, so that up to ten times as many fit.
//
// Why no count is lost when a field fills up: a word is one 32-bit integer, and atomicAdd returns what it held, so the
// thread whose add carries out of a field knows it, and no other thread sees that carry. A carry out of field k took
// 2^bits from field k and, unless k is the last in its word, gave 1 to field k + 1:
//
//     total[k] = field[k] + 2^bits * carries[k] - carries[k - 1]
//
// Nothing is ever reset or subtracted in shared memory, so there is no moment at which a late thread could do harm, and
// the identity holds under any schedule.
#pragma once

#include "shared.cuh"

namespace countbench
{

constexpr u32 FIELDS_MAX = 10;

struct field_format {
    u32 fields, bits;                             // in a word; in a field
    u32 full, top_bits;                           // a full field; the top bit of every field
    float per_field, field_bits, minus_word_bits; // factors for scale_small

    // The widest fields of which a word has at least so many, from 2 to FIELDS_MAX.
    __host__ __device__ static field_format with_at_least(u32 wanted)
    {
        u32 bits = 32 / wanted, fields = 32 / bits, top_bits = 0;
        for (u32 field = 1; field <= fields; field++)
            top_bits |= 1u << (field * bits - 1);
        float rounded_up = (1 + 0x1p-23) / fields; // in double, which -use_fast_math leaves exact
        return {fields, bits, (1u << bits) - 1, top_bits, rounded_up, float(bits), -float(bits * fields)};
    }
};

// Holds the keys from `first_word * format.fields` on; `first_bit` is that key times bits. Key times bits must stay
// below 2^23.
template <placing PLACING>
struct field_table {
    u32 *words; // the caller's, at zero, in whole lines of 32
    const field_format &format;
    u32 first_word = 0, first_bit = 0;

    __device__ u32 word_of(u32 key) const { return scale_small(key, format.per_field, minus_small(first_word)); }

    // Adds up to a full field. Returns the top bits of the fields that carried: this key's, and the full ones above it.
    // With a word that is not the key's, the shift comes out too large, so as a rule it adds 0.
    __device__ u32 add(u32 word, u32 key, u32 amount) const
    {
        u32 step = __funnelshift_lc(0, amount, shift_of(word, key));
        u32 held = atomicAdd(word_at<PLACING>(words, word), step);
        return ((held & step) | ((held | step) & ~(held + step))) & format.top_bits;
    }

    // The same for 1, where a field's top bit falls only when it carries.
    __device__ u32 add(u32 word, u32 key) const
    {
        u32 step = __funnelshift_lc(0, 1, shift_of(word, key)), held = atomicAdd(word_at<PLACING>(words, word), step);
        return held & ~(held + step) & format.top_bits;
    }

    __device__ u32 count_of(u32 key) const
    {
        return *word_at<PLACING>(words, word_of(key)) >> shift_of(word_of(key), key) & format.full;
    }

  private:
    __device__ u32 shift_of(u32 word, u32 key) const
    {
        return scale_small(word, format.minus_word_bits, scale_small(key, format.field_bits, minus_small(first_bit)));
    }
};

} // namespace countbench
