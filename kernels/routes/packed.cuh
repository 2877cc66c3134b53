// Narrow fields (countbench/field_table.cuh) for up to ten times as many counters as shared memory has words. A block
// records its carries in the scratch, and at the end its words; a second kernel sums both into the totals.
#pragma once

#include "../countbench/field_table.cuh"
#include "../input/logged.cuh"
#include "route.cuh"
#include "warp_table.cuh"
#include "zeroing.cuh"

namespace countbench
{

constexpr uint32_t SUM_BLOCK = 256, SUM_PARTS = 4, SUM_WORDS = SUM_BLOCK / SUM_PARTS;

// Shared memory starts with a table for each warp, for the keys on which lanes would queue.
constexpr uint32_t PACKED_WARP_TABLE = 128, WORDS_AT = warp_table::bytes(PACKED_WARP_TABLE, BLOCK_MAX);

struct packed_layout {
    field_format format;
    uint32_t windows, window_words; // as in shared_windows, for when even 3 bits are too many
    uint32_t window_size;           // in counters
    uint32_t teams;                 // each has a copy of all the words, a block for each window
    uint32_t carry_copies;          // a frequent key carries often, and atomics on one address queue
    // The scratch. The first two start at zero.
    uint32_t *saved;   // [windows]: the blocks that have saved their words
    uint32_t *carries; // [carry_copies][windows][window_size + 32]: the last 32 are spare
    uint32_t *words;   // [windows][teams][window_words], the blocks' shared memory as they left it
    size_t zeroed_bytes;
    count_plan shape, sum_shape;
};

// One block's window. Its words start at zero, and 32 spare ones follow them.
class packed_window
{
  public:
    const uint32_t first; // of its counters

    __device__ explicit packed_window(const packed_layout &layout)
        : first(blockIdx.x % layout.windows * layout.window_size), layout(layout),
          carries(layout.carries + blockIdx.x % (layout.carry_copies * layout.windows) * (layout.window_size + WARP)),
          table{shared_at<uint32_t>(WORDS_AT), layout.format, blockIdx.x % layout.windows * layout.window_words,
                first * layout.format.bits}
    {
        asm("" : "+l"(carries)); // keeps the pointer in registers; the compiler would work it out again at each carry
        __builtin_assume(__isGlobal(carries));
    }

    // For whole warps.
    __device__ void add(uint4 quad) const
    {
        // A branch would cost more than sending other keys to a spare word, of which each lane has its own.
        uint32_t keys[] = {quad.x, quad.y, quad.z, quad.w}, carried[4];
#pragma unroll
        for (int i = 0; i < 4; i++)
            carried[i] = table.add(min(table.word_of(keys[i]), spare), keys[i]);
            // A carry runs on through every full field above its own. The loop is the whole warp's: lanes that looped
            // alone would not join up again, and the warp would run at a fraction of its speed from then on.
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
            saved[i] = reinterpret_cast<uint4 *>(table.words)[i], reinterpret_cast<uint4 *>(table.words)[i] = {};
    }

  private:
    const packed_layout &layout;
    uint32_t *carries, spare = layout.window_words + lane_rank();
    field_table<placing::SPREAD_OUTSIDE_CLUSTERS> table;
};

// One team's strips. It finds the counts in shared memory at zero, and leaves them so.
template <class Source>
__device__ __forceinline__ void packed_count(const Source &source, const packed_layout &layout, uint32_t team,
                                             const total_range &all_totals)
{
    uint32_t warp = warp_rank();
    uint64_t strip = team * (BLOCK_MAX / WARP) + warp;
    strip_keys keys = {};
    strip_loader(source, strip).load(keys);
    __syncthreads(); // without it, binning floats spills registers

    packed_window packed(layout);
    warp_table table(shared_at<char>(0), PACKED_WARP_TABLE, warp);
    total_range totals = all_totals.part(packed.first, layout.window_size);
    bool packed_any = false;
    while (strip_loader(source, strip).exists) {
        strip_loader next(source, strip += layout.teams * (BLOCK_MAX / WARP));
        if (uint32_t unused; !table.leaves_some(keys, strip, totals, unused)) {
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
    table.flush(totals);
    if (__syncthreads_or(packed_any))
        packed.save();
    __syncthreads();
}

template <class Source>
__global__ void __launch_bounds__(BLOCK_MAX)
    shared_packed(const __grid_constant__ Source given, const __grid_constant__ packed_layout layout,
                  const __grid_constant__ total_range totals, const route *chosen)
{
    assume_one_dimension();
    const auto &source = as_written(given);
    let_next_kernel_start();
    zeroed_shared_words(WORDS_AT / sizeof(uint32_t) + layout.window_words + WARP);
    await_earlier_kernel();
    if (passed_over(chosen, route::PACKED))
        return;
    add_keys_after_strips(source, totals);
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
    packed_sum(const __grid_constant__ packed_layout layout, total_range totals)
{
    assume_one_dimension();
    constexpr uint32_t BATCH = 9; // a field of 3 bits, with as many to spare, holds the sum of so many
    const field_format &format = layout.format;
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
    for (uint32_t f = 0; f < format.fields; f += 2)
        even_fields |= format.full << f * format.bits;
    const uint32_t *word = layout.words + size_t(window) * layout.teams * layout.window_words +
                           spread_over_banks(first_word % layout.window_words + threadIdx.x % SUM_WORDS);
    for (uint32_t first = threadIdx.x / SUM_WORDS; first < copies; first += BATCH * SUM_PARTS) {
        u64 halves[2] = {};
#pragma unroll
        for (uint32_t i = 0, copy = first; i < BATCH; i++, copy += SUM_PARTS) {
            uint32_t packed = copy < copies ? __ldcs(&word[copy * layout.window_words]) : 0;
            halves[0] += packed & even_fields;
            halves[1] += packed >> format.bits & even_fields;
        }
#pragma unroll
        for (uint32_t f = 0; f < FIELDS_MAX; f++)
            fields[f] += halves[f % 2] & (format.full << format.bits | format.full), halves[f % 2] >>= 2 * format.bits;
    }
#pragma unroll
    for (uint32_t f = 0; f < FIELDS_MAX; f++)
        if (f < format.fields)
            atomicAdd(&sums[threadIdx.x % SUM_WORDS * format.fields + f], fields[f]);
    __syncthreads();

    for (uint32_t i = threadIdx.x; i < SUM_WORDS * format.fields; i += SUM_BLOCK) {
        uint32_t key = first_word * format.fields + i;
        u64 sum = sums[i];
#pragma unroll 4
        for (uint32_t copy = 0; copy < layout.carry_copies; copy++) {
            const uint32_t *carries = layout.carries + (copy * layout.windows + window) * (layout.window_size + WARP) +
                                      key - window * layout.window_size;
            sum += (u64(carries[0]) << format.bits) - (i % format.fields ? carries[-1] : 0);
        }
        if (sum)
            totals.add(key, sum);
    }
}

// Adds to the totals, after a kernel of ours that has zeroed the first layout.zeroed_bytes of the scratch.
template <class Source>
static int add_by(const count_job *job, const packed_layout &layout, Source source, const route *chosen = nullptr)
{
    RETURN_IF_ERROR(
        launch_overlapping(shared_packed<Source>, job, layout.shape, source, layout, total_range(job), chosen));
    return launch_overlapping(packed_sum, job, layout.sum_shape, layout, total_range(job));
}

} // namespace countbench
