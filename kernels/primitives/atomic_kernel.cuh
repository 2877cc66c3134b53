// One kernel that repeats one atomic operation, for any memory, type, operation and pattern of addresses.
#pragma once

#include "../block.cuh"
#include "../probe.h"
#include "values.cuh"

#include <iterator>

#include <cooperative_groups.h>
#include <cuda/atomic>

enum space { GLOBAL, SHARED, CLUSTER }; // CLUSTER: the shared memory of the other block in a pair

enum pattern {
    OWN_WORD,     // a word for each thread
    ONE_WORD,     // one for the grid, or in shared memory for the block, at an address that the compiler cannot predict
    KNOWN_WORD,   // the same, at an address that it can see is uniform
    SPACED_WORDS, // 32 words, each used by every 32nd warp
    BLOCK_WORDS,  // a word for each block, so that no count outgrows a half
    SCATTERED     // each of `scattered` words in turn, in a scrambled order
};

enum result { UNUSED, USED, CHAINED }; // CHAINED: one thread, whose next address depends on the result

enum operation { ADD_ONE, ADD_VALUE, MAX, EXCH, CAS_LOOP, ADD_BLOCK, ADD_SYSTEM, REF_RELAXED, REF_DEFAULT };

enum compiler {
    BY_NVCC,
    BY_DRIVER
}; // gives the copies in ../jit.cu names of their own, or the linker would merge them

struct experiment {
    space memory;
    operation op;
    uint32_t rounds;
    pattern words = OWN_WORD;
    result use = UNUSED;
    uint32_t spacing_bytes = 0;
    uint32_t grid = 1024;
    uint32_t scattered = 0;

    __host__ __device__ constexpr uint32_t block() const { return use == CHAINED ? 1 : 256; }
    __host__ __device__ constexpr uint32_t blocks() const { return use != CHAINED ? grid : memory == CLUSTER ? 2 : 1; }
    __host__ __device__ constexpr uint64_t operations() const
    {
        return use == CHAINED ? rounds : uint64_t(rounds) * block() * blocks();
    }
};

constexpr size_t CYCLES_BYTES = 256; // in front of the counters

// After n rounds a word that one thread used holds n, whichever the operation. `one` is 1, unknown to the compiler.
template <operation OP, class Value>
__device__ __forceinline__ Value apply(Value *word, uint32_t round, uint32_t one)
{
    if constexpr (OP == ADD_ONE)
        return add_one(word);
    else if constexpr (OP == ADD_VALUE)
        return atomicAdd(word, Value(one));
    else if constexpr (OP == MAX)
        return atomicMax(word, Value(round + 1));
    else if constexpr (OP == EXCH)
        return atomicExch(word, Value(round + 1));
    else if constexpr (OP == ADD_BLOCK)
        return atomicAdd_block(word, Value(1));
    else if constexpr (OP == ADD_SYSTEM)
        return atomicAdd_system(word, Value(1));
    else if constexpr (OP == REF_RELAXED)
        return cuda::atomic_ref<Value, cuda::thread_scope_device>(*word).fetch_add(1, cuda::memory_order_relaxed);
    else if constexpr (OP == REF_DEFAULT)
        return cuda::atomic_ref<Value>(*word).fetch_add(1);
    else {
        Value guess, seen = *static_cast<volatile Value *>(word);
        do {
            guess = seen;
            seen = atomicCAS(word, guess, guess + 1);
        } while (seen != guess);
        return seen;
    }
}

// A permutation of the numbers below `count`, which is a power of two.
__device__ __forceinline__ uint32_t scrambled(uint32_t number, uint32_t count)
{
    return number * 0x9E3779B1u & (count - 1);
}

template <class Value>
__device__ __forceinline__ uint32_t low_bits_of(Value value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

template <class Value, space MEMORY, operation OP, pattern WORDS, result USE, compiler>
__global__ void primitive(long long *cycles, Value *counters, uint32_t rounds, uint32_t spacing, uint32_t zero,
                          uint32_t scattered)
{
    __shared__ Value local[256];
    uint32_t rank = whole_grid().rank, seen = 0;
    Value *word = counters;
    auto wait_for_all = [] {
#if __CUDA_ARCH__ >= 900
        if constexpr (MEMORY == CLUSTER)
            cooperative_groups::this_cluster().sync();
#endif
        __syncthreads();
    };
    if constexpr (MEMORY != GLOBAL) {
        local[threadIdx.x] = Value();
        wait_for_all();
        word = local;
    }
#if __CUDA_ARCH__ >= 900
    if constexpr (MEMORY == CLUSTER)
        word = cooperative_groups::this_cluster().map_shared_rank(word, ~blockIdx.x & 1);
#endif
    word += WORDS == OWN_WORD       ? (MEMORY == GLOBAL ? rank : threadIdx.x)
            : WORDS == SPACED_WORDS ? rank / WARP % 32 * spacing + (rank & zero)
            : WORDS == BLOCK_WORDS  ? blockIdx.x * spacing + (rank & zero)
            : WORDS == ONE_WORD     ? rank & zero
                                    : 0;

    if (USE != CHAINED || rank == 0) {
        long long started = clock64();
#pragma unroll 4
        for (uint32_t round = 0; round < rounds; round++) {
            uint32_t threads = gridDim.x * blockDim.x;
            uint32_t offset = WORDS == SCATTERED ? scrambled(round * threads + rank, scattered) * spacing
                              : USE == CHAINED   ? seen & zero
                                                 : 0;
            Value before = apply<OP>(word + offset, round, zero + 1);
            if constexpr (USE != UNUSED)
                seen ^= low_bits_of(before);
        }
        if (USE == CHAINED || (seen & zero))
            *cycles = clock64() - started + (seen & zero);
    }
    if constexpr (MEMORY != GLOBAL) {
        wait_for_all();
        counters[rank] = local[threadIdx.x];
    }
}

// The words that an experiment counts in, and how many values apart they lie.
template <experiment E>
constexpr size_t counter_words = E.words == SPACED_WORDS                    ? 32
                                 : E.words == BLOCK_WORDS                   ? E.blocks()
                                 : E.words == SCATTERED                     ? E.scattered
                                 : E.memory == GLOBAL &&E.words != OWN_WORD ? 1
                                                                            : E.blocks() * E.block();
template <class Value, experiment E>
constexpr uint32_t counter_spacing = E.spacing_bytes ? E.spacing_bytes / sizeof(Value) : 1;

template <class Value, experiment E, compiler BY>
int launch_primitive(void *memory)
{
    cudaLaunchAttribute pairs = {cudaLaunchAttributeClusterDimension};
    pairs.val.clusterDim = {2, 1, 1};
    cudaLaunchConfig_t configuration = {E.blocks(), E.block(), 0, nullptr, &pairs, E.memory == CLUSTER};
    return cudaLaunchKernelEx(&configuration, primitive<Value, E.memory, E.op, E.words, E.use, BY>,
                              static_cast<long long *>(memory),
                              reinterpret_cast<Value *>(static_cast<char *>(memory) + CYCLES_BYTES), E.rounds,
                              counter_spacing<Value, E>, 0u, E.scattered);
}

template <class Value, experiment E>
void read_primitive(const void *memory, finding *found)
{
    auto *counters = reinterpret_cast<const Value *>(static_cast<const char *>(memory) + CYCLES_BYTES);
    found->expected = E.operations();
    found->chain_cycles = *static_cast<const long long *>(memory);
    for (size_t i = 0; i < counter_words<E>; i++)
        found->observed += count_in(counters[i * counter_spacing<Value, E>]);
}

template <class Value, experiment E, compiler BY = BY_NVCC>
constexpr probe make_primitive(const char *group, const char *name, const char *summary)
{
    bool address_sensitive = E.memory == GLOBAL && E.words != ONE_WORD && E.words != KNOWN_WORD;
    return {{name, group, summary, EXACT, false, address_sensitive},
            E.operations(),
            CYCLES_BYTES + counter_words<E> * counter_spacing<Value, E> * sizeof(Value),
            E.memory == CLUSTER || is_float_vector<Value> ? 90u : 0u,
            launch_primitive<Value, E, BY>,
            read_primitive<Value, E>,
            is_float_vector<Value> && !HAS_VECTOR_ATOMICS ? "needs CUDA 12.1 or newer" : nullptr};
}
