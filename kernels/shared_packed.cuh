// Narrow counters: 16 down to 3 bits each, packed into shared-memory words, so that up to ten times as many fit.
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

#include "tile.cuh"

// A frequent key carries often, and atomics on one address queue, so the carries have several copies.
constexpr uint32_t CARRY_COPIES = 4, FIELDS_MAX = 10, PACKED_WINDOWS_MAX = 4, SUM_BLOCK = 256;

struct packed_layout {
    tiling stream;
    uint32_t fields, bits, per_field; // in a word; 2^32 / fields, rounded up
    uint32_t windows, window_words;   // as in shared_windows, for when even 3 bits are too many
    uint32_t teams;                   // blocks for each window
    // The scratch. The first two start at zero.
    uint32_t *carries; // [CARRY_COPIES][all_words * fields]
    uint32_t *saved;   // [teams]: whether the team had any tile, and so has words
    uint32_t *words;   // [teams][windows][window_words], the blocks' shared memory as they left it
    size_t zeroed_bytes, scratch_bytes;
    count_plan count, sum;

    __host__ __device__ uint32_t all_words() const { return windows * window_words; }
};

// atomicAdd in shared memory, or 0, without the branch that an `if` would cost.
__device__ __forceinline__ uint32_t add_if(bool wanted, uint32_t *word, uint32_t amount)
{
    uint32_t before = 0;
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %3, 0; @p atom.shared.add.u32 %0, [%1], %2; }"
                 : "+r"(before)
                 : "r"(uint32_t(__cvta_generic_to_shared(word))), "r"(amount), "r"(uint32_t(wanted))
                 : "memory");
    return before;
}

// `keys` count from the start of the window.
__device__ __forceinline__ void packed_add_four(const uint32_t *keys, uint32_t size, const packed_layout &layout,
                                                uint32_t *carries)
{
    const uint32_t full = (1u << layout.bits) - 1, word_bits = layout.fields * layout.bits;
    uint32_t shifts[4], unset[4];
#pragma unroll
    for (int i = 0; i < 4; i++) {
        uint32_t word = __umulhi(keys[i], layout.per_field);
        shifts[i] = keys[i] * layout.bits - word * word_bits;
        unset[i] = ~add_if(keys[i] < size, shared_words() + spread_over_banks(word), __funnelshift_l(0, 1, shifts[i]));
    }
    auto carried = [&](int i) { return !(unset[i] & __funnelshift_l(0, 1, shifts[i]) * full); };
    if (carried(0) | carried(1) | carried(2) | carried(3))
#pragma unroll
        for (int i = 0; i < 4; i++)
            if (carried(i)) { // and on through every full field above its own
                uint32_t key = keys[i], shift = shifts[i];
#pragma unroll 1
                do
                    atomicAdd(&carries[key++], 1);
                while ((shift += layout.bits) < word_bits && !(unset[i] >> shift & full));
            }
    __syncwarp(); // lanes that stayed apart would run at a fraction of their speed from then on
}

// Counts the scattered tiles. `Taker` may count a key itself, as hot_key does.
template <class Source, class Taker>
__device__ __forceinline__ void packed_count(const Source &source, const packed_layout &layout, Taker takes)
{
    constexpr uint32_t QUADS = 4; // in flight
    const tiling &stream = layout.stream;
    uint32_t team = blockIdx.x / layout.windows, size = layout.window_words * layout.fields,
             first = blockIdx.x % layout.windows * size;
    uint32_t *carries = layout.carries + team % CARRY_COPIES * layout.windows * size + first;
    tile_walk walk(team, layout.teams);
    uint32_t tile = walk.next(stream, layout.teams, true);
    if (tile == stream.tiles)
        return;
    uint32_t *words = zeroed_shared_words(layout.window_words);
    for (uint32_t next; tile < stream.tiles; tile = next) {
        next = walk.next(stream, layout.teams, true);
        for (uint32_t q = threadIdx.x / WARP * WARP * QUADS; q < stream.tile_quads; q += BLOCK_MAX * QUADS) {
            uint32_t keys[4 * QUADS], ahead = q + BLOCK_MAX * QUADS;
            load_keys<QUADS>(for_rereading(source), uint64_t(tile) * stream.tile_quads + q, keys);
            if (stream.prefetch && !first)
                prefetch_quads(source,
                               uint64_t(ahead < stream.tile_quads ? tile : next) * stream.tile_quads +
                                   (ahead & (stream.tile_quads - 1)),
                               WARP * QUADS);
#pragma unroll
            for (uint32_t &key : keys)
                key = takes(key) ? KEY_MISS : key - first;
#pragma unroll
            for (uint32_t i = 0; i < QUADS; i++)
                packed_add_four(keys + 4 * i, size, layout, carries);
        }
    }
    __syncthreads();
    auto *saved = reinterpret_cast<uint4 *>(layout.words + size_t(blockIdx.x) * layout.window_words);
    for (uint32_t i = threadIdx.x; i < layout.window_words / 4; i += BLOCK_MAX)
        saved[i] = reinterpret_cast<uint4 *>(words)[i];
    if (threadIdx.x == 0)
        layout.saved[team] = true;
}

// A block sums 64 words. Each pair of warps takes a part of the teams, and they meet in shared memory.
static __global__ void packed_sum(const __grid_constant__ packed_layout layout, ranged_totals totals)
{
    constexpr uint32_t WORDS = SUM_BLOCK / CARRY_COPIES, BATCH = 8; // fields of 3 bits with as many spare hold 8 sums
    __shared__ uint32_t sums[WORDS * FIELDS_MAX];
    bool any = false;
    for (uint32_t team = threadIdx.x; team < layout.teams; team += SUM_BLOCK)
        any |= layout.saved[team];
    for (uint32_t i = threadIdx.x; i < WORDS * FIELDS_MAX; i += SUM_BLOCK)
        sums[i] = 0;
    if (!__syncthreads_or(any))
        return;

    uint32_t full = (1u << layout.bits) - 1, even_fields = 0, fields[FIELDS_MAX] = {};
    for (uint32_t f = 0; f < layout.fields; f += 2)
        even_fields |= full << f * layout.bits;
    uint32_t first_word = blockIdx.x * WORDS, in_window = first_word % layout.window_words;
    const uint32_t *word = layout.words + first_word - in_window + spread_over_banks(in_window + threadIdx.x % WORDS);
#pragma unroll 2
    for (uint32_t first = threadIdx.x / WORDS; first < layout.teams; first += BATCH * CARRY_COPIES) {
        u64 halves[2] = {};
#pragma unroll
        for (uint32_t i = 0, team = first; i < BATCH; i++, team += CARRY_COPIES) {
            uint32_t packed =
                team < layout.teams && __ldg(&layout.saved[team]) ? __ldg(&word[size_t(team) * layout.all_words()]) : 0;
            halves[0] += packed & even_fields;
            halves[1] += packed >> layout.bits & even_fields;
        }
#pragma unroll
        for (uint32_t f = 0; f < FIELDS_MAX; f++)
            if (f < layout.fields)
                fields[f] += halves[f % 2] >> f / 2 * 2 * layout.bits & ((u64(1) << 2 * layout.bits) - 1);
    }
#pragma unroll
    for (uint32_t f = 0; f < FIELDS_MAX; f++)
        if (f < layout.fields)
            atomicAdd(&sums[threadIdx.x % WORDS * layout.fields + f], fields[f]);
    __syncthreads();

    for (uint32_t i = threadIdx.x; i < WORDS * layout.fields; i += SUM_BLOCK) {
        uint32_t key = first_word * layout.fields + i;
        u64 sum = sums[i];
#pragma unroll
        for (uint32_t copy = 0; copy < CARRY_COPIES; copy++) {
            const uint32_t *carries = layout.carries + copy * layout.all_words() * layout.fields + key;
            sum += (u64(carries[0]) << layout.bits) - (i % layout.fields ? carries[-1] : 0);
        }
        if (sum)
            totals.add(key, sum);
    }
}

inline uint32_t knob_sixteenths = 15;

// The fewest windows, and in those the widest fields. Some shared memory is left to L1, for the loads in flight.
inline packed_layout packed_lay_out(const count_job *job, tiling stream, void *scratch)
{
    constexpr uint32_t WORDS = SUM_BLOCK / CARRY_COPIES;
    uint32_t words_max = job->device.shared_bytes_per_block / 16 * knob_sixteenths / sizeof(uint32_t) / WORDS * WORDS;
    packed_layout layout = {stream};
    layout.windows = divide_up(job->counters, words_max * FIELDS_MAX);
    layout.bits = 32 / std::max<uint64_t>(divide_up(job->counters, words_max * layout.windows), 2);
    layout.fields = 32 / layout.bits;
    layout.per_field = UINT32_MAX / layout.fields + 1;
    layout.window_words = round_up(divide_up(job->counters, layout.fields * layout.windows), WORDS);
    layout.teams = std::clamp(job->device.sm_count / layout.windows, 1u, stream.tiles);
    layout.count = {layout.teams * layout.windows, BLOCK_MAX, layout.window_words * sizeof(uint32_t)};
    layout.sum = {layout.all_words() / WORDS, SUM_BLOCK};

    size_t carries = size_t(CARRY_COPIES) * layout.all_words() * layout.fields, saved = round_up(layout.teams, 64);
    layout.carries = static_cast<uint32_t *>(scratch);
    layout.saved = reinterpret_cast<uint32_t *>(uintptr_t(scratch) + carries * sizeof(uint32_t));
    layout.zeroed_bytes = (carries + saved) * sizeof(uint32_t);
    layout.words = reinterpret_cast<uint32_t *>(uintptr_t(scratch) + layout.zeroed_bytes);
    layout.scratch_bytes = layout.zeroed_bytes + size_t(layout.teams) * layout.all_words() * sizeof(uint32_t);
    return layout;
}

inline const char *packed_obstacle(const count_job *job, const packed_layout &layout)
{
    if (layout.windows > PACKED_WINDOWS_MAX)
        return "3-bit counters need more than 4 windows of shared memory";
    if (job->events / layout.teams * divide_up(layout.teams, CARRY_COPIES) >> (layout.bits - 1) > UINT32_MAX)
        return "a 32-bit count of carries could wrap";
    return unless_shape_given(job);
}
