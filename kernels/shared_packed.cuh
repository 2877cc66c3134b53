// Narrow counters: 16, 8 or 4 bits each, packed into shared-memory words, so that up to eight times as many fit.
//
// Why no count is lost when a field fills up: a word is one 32-bit integer, and atomicAdd returns what it held, so the
// thread whose add carries out of a field knows it, and no other thread sees that carry. It records the carry in global
// memory. A carry out of field k took 2^BITS from field k and, unless k is the last in its word, gave 1 to field k + 1:
//
//     total[k] = field[k] + 2^BITS * carries[k] - carries[k - 1]
//
// Nothing is ever reset or subtracted in shared memory, so there is no moment at which a late thread could do harm, and
// the identity holds under any schedule.
#pragma once

#include "hot_key.cuh"
#include "window.cuh"

// A frequent key carries often, and atomics on one address queue, so the carries have several copies.
constexpr uint32_t CARRY_COPIES = 4, PACKED_WINDOWS_MAX = 4;

struct packed_layout {
    uint32_t counters, bits;
    uint32_t windows, window_words; // as in shared_windows, for when even 4 bits are too many
    uint32_t teams;                 // blocks for each window
    uint32_t *carries;              // [CARRY_COPIES][counters], zeroed
    uint32_t *words;                // [teams][windows][window_words], the blocks' shared memory as they left it

    __host__ __device__ uint32_t all_words() const { return windows * window_words; }
    size_t carries_bytes() const { return round_up(CARRY_COPIES * counters * sizeof(uint32_t), 256); }
};

template <uint32_t BITS, class Source, class Counter>
__device__ __forceinline__ void packed_count(const Source &source, const packed_layout &layout, Counter *totals)
{
    constexpr uint32_t FIELDS = 32 / BITS, FULL = (1u << BITS) - 1;
    uint32_t first = blockIdx.x % layout.windows * layout.window_words * FIELDS;
    uint32_t size = min(layout.window_words * FIELDS, layout.counters - first);
    uint32_t *carries = layout.carries + blockIdx.x / layout.windows % CARRY_COPIES * layout.counters + first;
    asm("" : "+l"(carries)); // keeps the pointer in registers; the compiler would work it out again at each carry
    __builtin_assume(__isGlobal(carries));
    hot_key hot(source);
    uint32_t *words = zeroed_shared_words(layout.window_words + WARP);
    // A branch would cost more than adding 0 to a spare word, of which each lane has its own.
    uint32_t spare = (layout.window_words + threadIdx.x % WARP) * FIELDS;

    auto count_four = [&](uint4 quad) {
        uint32_t keys[] = {quad.x, quad.y, quad.z, quad.w}, before[4];
#pragma unroll
        for (int i = 0; i < 4; i++) {
            bool counts = !hot.takes(keys[i]) && keys[i] - first < size;
            keys[i] = counts ? keys[i] - first : spare;
            uint32_t shift = keys[i] * BITS; // a funnel shift takes it modulo 32
            before[i] =
                __funnelshift_r(atomicAdd(&words[keys[i] / FIELDS], __funnelshift_l(0, counts, shift)), 0, shift);
        }
        // Whether any of the four adds found all the bits of `fields` set.
        auto any_full = [&](uint32_t fields) {
            return !(~before[0] & fields) || !(~before[1] & fields) || !(~before[2] & fields) || !(~before[3] & fields);
        };
        // A carry runs on through every full field above its own. The loop is the whole warp's: lanes that looped alone
        // would not join up again, and the warp would run at a fraction of its speed from then on.
#pragma unroll 1
        for (uint32_t step = 0, fields = FULL; step < FIELDS && __any_sync(ALL_LANES, any_full(fields)); step++) {
#pragma unroll
            for (int i = 0; i < 4; i++)
                if (!(~before[i] & fields) && keys[i] + step < size)
                    atomicAdd(&carries[keys[i] + step], 1);
            fields = fields << BITS | FULL;
        }
    };
    for_each_quad<4>(for_rereading(source), count_four, window_team(layout.windows));

    hot.add_to(totals, first, size);
    __syncthreads();
    auto *saved = reinterpret_cast<uint4 *>(layout.words + size_t(blockIdx.x) * layout.window_words);
    for (uint32_t i = threadIdx.x; i < layout.window_words / 4; i += blockDim.x)
        saved[i] = reinterpret_cast<uint4 *>(words)[i];
}

// CARRY_COPIES lanes share each word: each sums a part of the blocks, and one copy of the carries.
template <uint32_t BITS, class Counter>
__device__ __forceinline__ void packed_sum(const packed_layout &layout, Counter *totals)
{
    constexpr uint32_t FIELDS = 32 / BITS, FULL = (1u << BITS) - 1, WORDS_A_WARP = WARP / CARRY_COPIES;
    uint32_t part = threadIdx.x % WARP / WORDS_A_WARP;
    uint32_t word = whole_grid().rank / WARP * WORDS_A_WARP + threadIdx.x % WORDS_A_WARP;
    uint32_t fields[FIELDS] = {}, carries[FIELDS];
#pragma unroll
    for (uint32_t f = 0, key = word * FIELDS; f < FIELDS; f++, key++)
        carries[f] = key < layout.counters ? layout.carries[part * layout.counters + key] : 0;
#pragma unroll 16
    for (uint32_t team = part; team < layout.teams; team += CARRY_COPIES) {
        uint32_t packed = layout.words[size_t(team) * layout.all_words() + word];
#pragma unroll
        for (uint32_t f = 0; f < FIELDS; f++)
            fields[f] += packed >> f * BITS & FULL;
    }
#pragma unroll
    for (uint32_t f = 0, key = word * FIELDS; f < FIELDS; f++, key++) {
        Counter sum = fields[f] + (Counter(carries[f]) << BITS) - (f ? carries[f ? f - 1 : 0] : 0);
        for (uint32_t distance = WORDS_A_WARP; distance < WARP; distance *= 2)
            sum += __shfl_xor_sync(ALL_LANES, sum, distance);
        if (part == f % CARRY_COPIES && key < layout.counters)
            atomicAdd(&totals[key], sum);
    }
}

// The widest fields that fit. Some shared memory is left to L1, which holds the loads that are in flight.
inline packed_layout packed_lay_out(const count_job *job, void *scratch)
{
    constexpr uint32_t WORDS_A_BLOCK = 256 / CARRY_COPIES; // of the sum
    uint32_t words_max = job->device.shared_bytes_per_block / 8 * 7 / sizeof(uint32_t) / WORDS_A_BLOCK * WORDS_A_BLOCK;
    packed_layout layout = {job->counters, 16};
    while (layout.bits > 4 && divide_up(job->counters, 32 / layout.bits) > words_max)
        layout.bits /= 2;
    uint32_t words = divide_up(job->counters, 32 / layout.bits);
    layout.windows = divide_up(words, words_max);
    layout.window_words = round_up(divide_up(words, layout.windows), WORDS_A_BLOCK);
    layout.teams =
        std::clamp<uint64_t>(job->events / (16 * BLOCK_MAX), 1, std::max(job->device.sm_count / layout.windows, 1u));
    layout.carries = static_cast<uint32_t *>(scratch);
    layout.words = reinterpret_cast<uint32_t *>(uintptr_t(scratch) + layout.carries_bytes());
    return layout;
}

inline const char *plan_packed(const count_job *job, count_plan *plan)
{
    packed_layout layout = packed_lay_out(job, nullptr);
    if (layout.windows > PACKED_WINDOWS_MAX)
        return "4-bit counters need more than 4 windows of shared memory";
    if (job->events / layout.teams * divide_up(layout.teams, CARRY_COPIES) >> (layout.bits - 1) > UINT32_MAX)
        return "a 32-bit count of carries could wrap";
    *plan = {layout.teams * layout.windows, BLOCK_MAX, (layout.window_words + WARP) * sizeof(uint32_t)};
    plan->scratch_bytes = layout.carries_bytes() + size_t(plan->blocks) * layout.window_words * sizeof(uint32_t);
    return unless_shape_given(job);
}

inline count_plan packed_sum_shape(const packed_layout &layout)
{
    return {layout.all_words() * CARRY_COPIES / 256, 256};
}

// Calls body(bits), whose argument is a compile-time constant.
template <class Body>
int with_field_bits(const packed_layout &layout, Body body)
{
    return layout.bits == 16  ? body(std::integral_constant<uint32_t, 16>())
           : layout.bits == 8 ? body(std::integral_constant<uint32_t, 8>())
                              : body(std::integral_constant<uint32_t, 4>());
}
