// One block's window of spread.cuh: counting into it, and adding it to the totals.
#pragma once

#include "banks.cuh"
#include "zeroing.cuh"

// Where a window keeps counter `index`.
struct spread_places {
    static __device__ uint32_t of(uint32_t index) { return spread_over_banks(index); }
    static __device__ uint32_t *word(uint32_t *counts, uint32_t index)
    {
        return spread_word(shared_address(counts), index);
    }
};

// In a cluster, a block's shared addresses are too large for spread_word.
struct cluster_places : spread_places {
    static __device__ uint32_t *word(uint32_t *counts, uint32_t index) { return counts + of(index); }
};

// For generated keys. They have no stride, and no wait for DRAM in which spreading them would be free.
struct plain_places {
    static __device__ uint32_t of(uint32_t index) { return index; }
    static __device__ uint32_t *word(uint32_t *counts, uint32_t index) { return counts + index; }
};

// A block whose keys were few or close together has mostly empty rows of counts, so a warp first looks at four at once.
template <class Places>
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
            found[row] = i < size ? counts[Places::of(i)] : 0;
#pragma unroll
        for (uint32_t row = 0; row < 4; row++)
            if (found[row])
                totals.add(totals.first + start + row * WARP + lane, found[row]);
    }
}

// For a whole block, with its shared memory at zero. read(visit) calls visit(uint4) on its share of the keys.
template <class Places, class Read>
__device__ __forceinline__ void spread_window(Read read, uint32_t windows, uint32_t size, const ranged_totals &totals)
{
    uint32_t first = blockIdx.x % windows * size, *counts = shared_words();
    // Keys outside the window go to the spare row after it.
    auto word_of = [&](uint32_t key) { return Places::word(counts, min(key - first, size)); };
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
    read(count_four);
    __syncthreads();
    await_earlier_kernel();
    if (size > 4 * blockDim.x)
        return merge_rows<Places>(counts, size, totals.part(first, size));
#pragma unroll 4
    for (uint32_t i = threadIdx.x; i < size; i += blockDim.x)
        if (uint32_t count = counts[Places::of(i)])
            totals.add(first + i, count);
}
