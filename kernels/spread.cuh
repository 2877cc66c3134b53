// shared_atomic and shared_windows, made proof against the streams that slow them: keys that crowd one bank, and on
// sm_75, which has no ATOMS.POPC.INC, lanes that hold the same key.
//
// Exact because every update is atomic, each key is in exactly one window, and a block sees fewer than 2^32 keys.
#pragma once

#include "banks.cuh"
#include "typed_source.cuh"
#include "window.cuh"
#include "zeroing.cuh"

// A block whose keys were few or close together has mostly empty rows of counts, so a warp first looks at four at once.
__device__ __forceinline__ void merge_rows(const uint32_t *counts, uint32_t size, const ranged_totals &totals)
{
    uint32_t lane = threadIdx.x % WARP;
    for (uint32_t start = 4 * (threadIdx.x - lane); start < size; start += 4 * blockDim.x) {
        uint4 four = start + 4 * lane < size ? reinterpret_cast<const uint4 *>(counts + start)[lane] : uint4{};
        if (!__any_sync(ALL_LANES, four.x | four.y | four.z | four.w))
            continue;
        uint32_t found[4];
#pragma unroll
        for (uint32_t row = 0, i = start + lane; row < 4; row++, i += WARP)
            found[row] = i < size ? counts[spread_over_banks(i)] : 0;
#pragma unroll
        for (uint32_t row = 0; row < 4; row++)
            if (found[row])
                totals.add(totals.first + start + row * WARP + lane, found[row]);
    }
}

template <class Source>
__global__ void __launch_bounds__(BLOCK_MAX)
    spread_count(Source source, uint32_t windows, uint32_t size, ranged_totals totals)
{
    let_next_kernel_start();
    uint32_t first = blockIdx.x % windows * size, *counts = zeroed_shared_words(size);
    // Keys outside the window go to the spare row after it.
    auto word_of = [&](uint32_t key) { return spread_word(shared_address(counts), min(key - first, size)); };
    auto count_four = [&](uint4 quad) {
        uint32_t keys[] = {quad.x, quad.y, quad.z, quad.w};
#if __CUDA_ARCH__ >= 800
        for (uint32_t key : keys)
            atomicAdd(word_of(key), 1);
#else
        uint32_t common = __shfl_sync(ALL_LANES, quad.x, 0), alike = 0;
        for (uint32_t key : keys) {
            alike += __popc(__ballot_sync(ALL_LANES, key == common));
            if (key != common && key - first < size)
                atomicAdd(word_of(key), 1);
        }
        if (threadIdx.x % WARP == 0)
            atomicAdd(word_of(common), alike);
#endif
    };
    constexpr int IN_FLIGHT = wide_loads<Source> ? 2 : 4;
    for_each_quad<IN_FLIGHT>(for_rereading(source), count_four, window_team(windows));
    __syncthreads();
    await_earlier_kernel();
    if (size > 4 * blockDim.x)
        return merge_rows(counts, size, totals.part(first, size));
#pragma unroll 4
    for (uint32_t i = threadIdx.x; i < size; i += blockDim.x)
        if (uint32_t count = counts[spread_over_banks(i)])
            totals.add(first + i, count);
}

// A copy of the counters for each lane, in the lane's own bank: no two lanes ever meet. Bytes arrive too fast for less.
template <class Source>
__global__ void __launch_bounds__(BLOCK_MAX) spread_lanes(Source source, ranged_totals totals)
{
    uint32_t lane = threadIdx.x % WARP, *counts = zeroed_shared_words(totals.size * WARP) + lane;
    for_each_key<4>(source, [&](uint32_t key) { atomicAdd(&counts[min(key, totals.size) * WARP], 1); });
    __syncthreads();
    await_earlier_kernel();
    for (uint32_t row = threadIdx.x; row < totals.size; row += blockDim.x) {
        uint32_t count = 0;
#pragma unroll 8
        for (uint32_t column = 0; column < WARP; column++)
            count += shared_words()[row * WARP + (column ^ lane)];
        if (count)
            totals.add(row, count);
    }
}

// The counters that a key of the job's type can name.
inline uint32_t named_counters(const count_job *job)
{
    size_t bytes = key_bytes(job->key_type);
    return bytes < sizeof(uint32_t) ? std::min(job->counters, 1u << 8 * bytes) : job->counters;
}

struct spread_layout {
    uint32_t windows_min, windows, size;
    bool by_lane;
    float time_ns; // beyond the launch, about
    count_plan shape;
};

// Each window is another reading of the keys, but leaves every SM fewer counters to zero and merge. So few keys get
// more windows than it takes to hold the counters. The times are an H100's, and the route depends only on their ratios.
inline void spread_choose_windows(const count_job *job, spread_layout &layout)
{
    uint32_t counters = named_counters(job), words = job->device.shared_bytes_per_block / sizeof(uint32_t);
    bool in_l2 = job->events * key_bytes(job->key_type) <= job->device.l2_bytes * 3ull / 4;
    float key_ns = (in_l2 ? 0.042f : 0.055f) * (slow_to_decode(job->key_type) ? 2 : 1);
    float reading_ns = key_ns * divide_up(job->events + 1, job->device.sm_count);
    float merging_ns = (job->counter_type == COUNTER_U64 ? 0.33f : 0.22f) * counters;
    uint32_t best = sqrtf(merging_ns / reading_ns) + 0.6f;
    layout.windows_min = divide_up(counters, words / WARP * WARP - WARP);
    layout.windows = std::max(layout.windows_min, std::min({best, counters / 1024, job->device.sm_count / 6}));
    layout.size = round_up(divide_up(counters, layout.windows), WARP);
    layout.time_ns = reading_ns * layout.windows + merging_ns / layout.windows;
}

inline spread_layout spread_lay_out(const count_job *job)
{
    spread_layout layout = {};
    spread_choose_windows(job, layout);
    uint32_t counters = named_counters(job), words = job->device.shared_bytes_per_block / sizeof(uint32_t);
    uint64_t an_sm = job->events / job->device.sm_count;
    layout.by_lane = (job->key_type == KEY_U8 || job->device.compute_capability < 80) &&
                     (counters + 1) * WARP <= words && an_sm >= 4 * WARP * counters;
    layout.shape.shared_bytes = (layout.by_lane ? (counters + 1) * WARP : layout.size + WARP) * sizeof(uint32_t);
    plan_shape(job, &layout.shape);
    // A second block on an SM is one more copy to merge, and binning floats takes the registers of both.
    if (an_sm < 16 * (2048 + counters / layout.windows_min) || job->key_type == KEY_F32)
        layout.shape.blocks = job->device.sm_count, layout.shape.block = BLOCK_MAX;
    uint64_t teams = std::min<uint64_t>(layout.shape.blocks / layout.windows, job->events / (4 * BLOCK_MAX));
    layout.shape.blocks = layout.windows * std::max<uint64_t>(teams, 1 + (job->events >> 31));
    return layout;
}

template <unsigned SOURCES>
int spread_launch(const count_job *job, const spread_layout &layout)
{
    ranged_totals totals(job, 0, named_counters(job));
    return with_source<SOURCES>(job, [&]<class Source>(Source source) {
        if (layout.by_lane)
            return zero_and_overlap(spread_lanes<Source>, job, layout.shape, source, totals);
        return zero_and_overlap(spread_count<Source>, job, layout.shape, source, layout.windows, layout.size, totals);
    });
}
