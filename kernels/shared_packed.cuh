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

#include "banks.cuh"
#include "warp_window.cuh"
#include "way.cuh"
#include "zeroing.cuh"

// A frequent key carries often, and atomics on one address queue, so the carries have several copies.
constexpr uint32_t CARRY_COPIES = 4, FIELDS_MAX = 10, PACKED_WINDOWS_MAX = 4;
constexpr uint32_t SUM_BLOCK = 256, SUM_PARTS = 4, SUM_WORDS = SUM_BLOCK / SUM_PARTS;

// Shared memory starts with a window for each warp, for the keys on which lanes would queue.
constexpr uint32_t PACKED_WARP_WINDOW = 128, WORDS_AT = warp_window::bytes(PACKED_WARP_WINDOW, BLOCK_MAX);

struct packed_layout {
    uint32_t fields, bits;                        // in a word; in a field
    uint32_t full, top_bits;                      // a full field; the top bit of every field
    float per_field, field_bits, minus_word_bits; // factors for scale_small; 1 / fields is rounded up
    uint32_t windows, window_words;               // as in shared_windows, for when even 3 bits are too many
    uint32_t window_size;                         // in counters
    uint32_t teams;                               // each has a copy of all the words, a block for each window
    uint32_t carry_copies;
    // The scratch. The first two start at zero.
    uint32_t *saved;   // [windows]: the blocks that have saved their words
    uint32_t *carries; // [carry_copies][windows][window_size + 32]: the last row is spare
    uint32_t *words;   // [windows][teams][window_words], the blocks' shared memory as they left it
    size_t zeroed_bytes, scratch_bytes;
    count_plan count, sum;
};

// One block's window. Its words start at zero, and a spare row follows them.
class packed_window
{
  public:
    const uint32_t first; // of its counters

    __device__ explicit packed_window(const packed_layout &layout)
        : first(blockIdx.x % layout.windows * layout.window_size), layout(layout),
          carries(layout.carries + blockIdx.x % (layout.carry_copies * layout.windows) * (layout.window_size + WARP))
    {
        asm("" : "+l"(carries)); // keeps the pointer in registers; the compiler would work it out again at each carry
        __builtin_assume(__isGlobal(carries));
    }

    // For whole warps.
    __device__ void add(uint4 quad) const
    {
        // A branch would cost more than sending other keys to a spare word, of which each lane has its own. Their shift
        // comes out too large, so as a rule they add 0.
        uint32_t keys[] = {quad.x, quad.y, quad.z, quad.w}, carried[4];
#pragma unroll
        for (int i = 0; i < 4; i++) {
            uint32_t word = min(scale_small(keys[i], layout.per_field, minus_first_word), spare);
            uint32_t shift =
                scale_small(word, layout.minus_word_bits, scale_small(keys[i], layout.field_bits, minus_first_bit));
            uint32_t one = __funnelshift_lc(0, 1, shift),
                     held = atomicAdd(spread_word(shared_address(words()), word), one);
            carried[i] = held & ~(held + one) & layout.top_bits; // a field's top bit falls only when it carries
        }
        // A carry runs on through every full field above its own. The loop is the whole warp's: lanes that looped alone
        // would not join up again, and the warp would run at a fraction of its speed from then on.
#pragma unroll 1
        for (uint32_t step = 0 - first; __any_sync(ALL_LANES, carried[0] | carried[1] | carried[2] | carried[3]);
             step++)
#pragma unroll
            for (int i = 0; i < 4; i++)
                if (carried[i]) {
                    atomicAdd(&carries[min(keys[i] + step, layout.window_size)], 1);
                    carried[i] &= carried[i] - 1;
                }
    }

    // For the whole block, once it has finished counting. Leaves the words at zero.
    __device__ void save() const
    {
        __shared__ uint32_t turn;
        uint32_t window = blockIdx.x % layout.windows;
        if (threadIdx.x == 0)
            turn = atomicAdd(&layout.saved[window], 1);
        __syncthreads();
        auto *saved =
            reinterpret_cast<uint4 *>(layout.words + size_t(window * layout.teams + turn) * layout.window_words);
        for (uint32_t i = threadIdx.x; i < layout.window_words / 4; i += BLOCK_MAX)
            saved[i] = reinterpret_cast<uint4 *>(words())[i], reinterpret_cast<uint4 *>(words())[i] = {};
    }

  private:
    const packed_layout &layout;
    uint32_t *carries, spare = layout.window_words + threadIdx.x % WARP;
    uint32_t minus_first_word = minus_small(blockIdx.x % layout.windows * layout.window_words);
    uint32_t minus_first_bit = minus_small(first * layout.bits);

    __device__ uint32_t *words() const
    {
        return shared_at<uint32_t>(WORDS_AT);
    }
};

// One team's rows. It finds the counts in shared memory at zero, and leaves them so.
template <class Source>
__device__ __forceinline__ void packed_count(const Source &source, const packed_layout &layout, uint32_t team,
                                             const ranged_totals &all_totals)
{
    uint32_t warp = warp_rank();
    uint64_t row = team * (BLOCK_MAX / WARP) + warp;
    row_keys keys = {};
    row_loader(source, row).load(keys);
    __syncthreads(); // without it, binning floats spills registers

    packed_window packed(layout);
    warp_window window(0, PACKED_WARP_WINDOW, warp);
    ranged_totals totals = all_totals.part(packed.first, layout.window_size);
    bool packed_any = false;
    while (row_loader(source, row).exists) {
        row_loader next(source, row += layout.teams * (BLOCK_MAX / WARP));
        if (uint32_t unused; !window.leaves_some(keys, row, totals, unused)) {
            next.load(keys);
            continue;
        }
        packed_any = true;
#pragma unroll
        for (uint32_t i = 0; i < LANE_QUADS; i++) {
            packed.add(quad_of(keys, i));
            next.load(keys, i);
        }
    }
    window.flush(totals);
    if (__syncthreads_or(packed_any))
        packed.save();
    __syncthreads();
}

template <class Source>
__global__ void __launch_bounds__(BLOCK_MAX)
    shared_packed(const __grid_constant__ Source source, const __grid_constant__ packed_layout layout,
                  const __grid_constant__ ranged_totals totals, const way *chosen)
{
    let_next_kernel_start();
    zeroed_shared_words(WORDS_AT / sizeof(uint32_t) + layout.window_words + WARP);
    await_earlier_kernel();
    if (passed_over(chosen, way::FIELDS))
        return;
    add_rowless_keys(source, totals);
    for (uint32_t block = blockIdx.x; block < layout.teams * layout.windows; block += gridDim.x)
        packed_count(for_rereading(source), layout, block / layout.windows, totals);
}

#if __CUDA_ARCH__ == 750 // whose SMs hold only 1024 threads
constexpr uint32_t SUM_BLOCKS_AN_SM = 4;
#else
constexpr uint32_t SUM_BLOCKS_AN_SM = 6;
#endif

// A block sums SUM_WORDS words. Each pair of warps takes a part of the saved copies, and they meet in shared memory.
static __global__ void __launch_bounds__(SUM_BLOCK, SUM_BLOCKS_AN_SM)
    packed_sum(const __grid_constant__ packed_layout layout, ranged_totals totals)
{
    constexpr uint32_t BATCH = 9; // a field of 3 bits, with as many to spare, holds the sum of so many
    let_next_kernel_start();
    __shared__ uint32_t sums[SUM_WORDS * FIELDS_MAX];
    for (uint32_t i = threadIdx.x; i < SUM_WORDS * FIELDS_MAX; i += SUM_BLOCK)
        sums[i] = 0;
    __syncthreads();
    uint32_t first_word = blockIdx.x * SUM_WORDS, window = first_word / layout.window_words;
    await_earlier_kernel();
    uint32_t copies = layout.saved[window];
    if (!copies)
        return;

    uint32_t even_fields = 0, fields[FIELDS_MAX] = {};
    for (uint32_t f = 0; f < layout.fields; f += 2)
        even_fields |= layout.full << f * layout.bits;
    const uint32_t *word = layout.words + size_t(window) * layout.teams * layout.window_words +
                           spread_over_banks(first_word % layout.window_words + threadIdx.x % SUM_WORDS);
    for (uint32_t first = threadIdx.x / SUM_WORDS; first < copies; first += BATCH * SUM_PARTS) {
        u64 halves[2] = {};
#pragma unroll
        for (uint32_t i = 0, copy = first; i < BATCH; i++, copy += SUM_PARTS) {
            uint32_t packed = copy < copies ? __ldcs(&word[copy * layout.window_words]) : 0;
            halves[0] += packed & even_fields;
            halves[1] += packed >> layout.bits & even_fields;
        }
#pragma unroll
        for (uint32_t f = 0; f < FIELDS_MAX; f++)
            fields[f] += halves[f % 2] & (layout.full << layout.bits | layout.full), halves[f % 2] >>= 2 * layout.bits;
    }
#pragma unroll
    for (uint32_t f = 0; f < FIELDS_MAX; f++)
        if (f < layout.fields)
            atomicAdd(&sums[threadIdx.x % SUM_WORDS * layout.fields + f], fields[f]);
    __syncthreads();

    for (uint32_t i = threadIdx.x; i < SUM_WORDS * layout.fields; i += SUM_BLOCK) {
        uint32_t key = first_word * layout.fields + i;
        u64 sum = sums[i];
#pragma unroll 4
        for (uint32_t copy = 0; copy < layout.carry_copies; copy++) {
            const uint32_t *carries = layout.carries + (copy * layout.windows + window) * (layout.window_size + WARP) +
                                      key - window * layout.window_size;
            sum += (u64(carries[0]) << layout.bits) - (i % layout.fields ? carries[-1] : 0);
        }
        if (sum)
            totals.add(key, sum);
    }
}

// The fewest windows, and in those the widest fields.
inline packed_layout packed_lay_out(const count_job *job, uint32_t carry_copies, void *scratch)
{
    uint32_t words_max =
        (job->device.shared_bytes_per_block - WORDS_AT - 1024) / sizeof(uint32_t) / SUM_WORDS * SUM_WORDS;
    packed_layout layout = {};
    layout.carry_copies = carry_copies;
    layout.windows = divide_up(job->counters, words_max * FIELDS_MAX);
    layout.bits = 32 / std::max<uint64_t>(divide_up(job->counters, words_max * layout.windows), 2);
    layout.fields = 32 / layout.bits;
    layout.full = (1u << layout.bits) - 1;
    for (uint32_t field = 1; field <= layout.fields; field++)
        layout.top_bits |= 1u << (field * layout.bits - 1);
    layout.per_field = nextafterf(1.0f / layout.fields, 1);
    layout.field_bits = layout.bits;
    layout.minus_word_bits = -layout.field_bits * layout.fields;
    layout.window_words = round_up(divide_up(job->counters, layout.fields * layout.windows), SUM_WORDS);
    layout.window_size = layout.window_words * layout.fields;
    // So many teams, in waves, that on uniform keys the fields are at most half full, and seldom carry.
    uint32_t wave = std::max(job->device.sm_count / layout.windows, 1u);
    uint64_t waves = divide_up(job->events, uint64_t(job->counters) * wave * (layout.full / 2 - 1));
    layout.teams =
        std::clamp<uint64_t>(job->events / (BLOCK_MAX * LANE_KEYS), 1, wave * std::clamp<uint64_t>(waves, 1, 8));
    layout.count = {std::min(layout.teams, wave) * layout.windows, BLOCK_MAX,
                    WORDS_AT + (layout.window_words + WARP) * sizeof(uint32_t)};
    layout.sum = {layout.windows * layout.window_words / SUM_WORDS, SUM_BLOCK};

    scratch_carver carver = {scratch};
    carver.take(layout.saved, layout.windows);
    carver.take(layout.carries, size_t(carry_copies) * layout.windows * (layout.window_size + WARP));
    layout.zeroed_bytes = carver.bytes;
    carver.take(layout.words, size_t(layout.teams) * layout.windows * layout.window_words);
    layout.scratch_bytes = carver.bytes;
    return layout;
}

inline const char *packed_obstacle(const count_job *job, const packed_layout &layout)
{
    if (layout.windows > PACKED_WINDOWS_MAX)
        return "3-bit counters need more than 4 windows of shared memory";
    if (job->events / std::min(layout.count.blocks / layout.windows, layout.carry_copies) >> (layout.bits - 1) >
        UINT32_MAX)
        return "a 32-bit count of carries could wrap";
    if (job->events / layout.teams / WARP > INT32_MAX)
        return "a warp's 32-bit count could wrap";
    return unless_shape_given(job);
}

// Adds to the totals, after a kernel of ours that has zeroed the first layout.zeroed_bytes of the scratch.
template <class Source>
static int packed_launch(const count_job *job, const packed_layout &layout, Source source, const way *chosen = nullptr)
{
    RETURN_IF_ERROR(
        launch_overlapping(shared_packed<Source>, job, layout.count, source, layout, ranged_totals(job), chosen));
    return launch_overlapping(packed_sum, job, layout.sum, layout, ranged_totals(job));
}
