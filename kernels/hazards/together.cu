// Counters that must move together. One instruction in which each lane adds to its own counter is 32 separate atomics:
// another warp's may come between them, and the lanes then read different old values.
//
// Expected is the number of updates; observed is how many of them saw all the counters equal.
#include "hazard.cuh"

#include <cuda/semaphore>
#include <new>

#define TOOLKIT_HAS_WIDE_CAS (CUDART_VERSION >= 12040)

constexpr uint32_t WARPS = 32, ROUNDS = 64, UPDATES = WARPS * ROUNDS;

struct alignas(16) triple {
    uint32_t a, b, c, unused;
};

struct state {
    alignas(128) uint32_t counters[WARP * WARP];
    alignas(128) triple three;
    alignas(128) u64 packed;
    alignas(128) cuda::binary_semaphore<cuda::thread_scope_device> lock;
    alignas(128) uint32_t consistent;
};

template <uint32_t LANES, uint32_t SPACING>
__global__ void together_by_lanes(state *s)
{
    constexpr uint32_t MASK = ALL_LANES >> (WARP - LANES);
    uint32_t consistent = 0;
    for (uint32_t round = 0; round < ROUNDS && threadIdx.x < LANES; round++) {
        __syncwarp(MASK);
        uint32_t before = atomicAdd(&s->counters[threadIdx.x * SPACING], 1);
        consistent += __match_any_sync(MASK, before) == MASK;
    }
    if (threadIdx.x == 0)
        atomicAdd(&s->consistent, consistent);
}

enum fix { LOCK, PACKED, WIDE_CAS };
constexpr uint32_t FIELD_BITS = 21, FIELD = (1u << FIELD_BITS) - 1;

__host__ __device__ triple unpack(u64 word)
{
    return {uint32_t(word & FIELD), uint32_t(word >> FIELD_BITS & FIELD), uint32_t(word >> 2 * FIELD_BITS)};
}

// Adds 1 to each of three counters, and returns what they held.
template <fix FIX>
__device__ triple update_three(state *s)
{
    triple before = {};
    if constexpr (FIX == LOCK) {
        s->lock.acquire();
        before = s->three;
        s->three = {before.a + 1, before.b + 1, before.c + 1};
        s->lock.release();
    } else if constexpr (FIX == PACKED) {
        before = unpack(atomicAdd(&s->packed, 1 | u64(1) << FIELD_BITS | u64(1) << 2 * FIELD_BITS));
    } else {
#if __CUDA_ARCH__ >= 900 && TOOLKIT_HAS_WIDE_CAS
        for (triple guess = {1}; guess.a != before.a || guess.b != before.b || guess.c != before.c;) {
            guess = before;
            before = atomicCAS(&s->three, guess, triple{guess.a + 1, guess.b + 1, guess.c + 1});
        }
#endif
    }
    return before;
}

template <fix FIX>
__global__ void together_as_one(state *s)
{
    uint32_t consistent = 0;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        triple before = update_three<FIX>(s);
        consistent += before.a == before.b && before.b == before.c;
    }
    atomicAdd(&s->consistent, consistent);
}

__global__ void make_lock(state *s)
{
    new (&s->lock) cuda::binary_semaphore<cuda::thread_scope_device>(1);
}

template <fix FIX>
static int launch_fix(void *memory)
{
    if (FIX == LOCK)
        make_lock<<<1, 1>>>(static_cast<state *>(memory));
    return launch_on_count<together_as_one<FIX>, state, WARPS, 1>(memory);
}

static void read_consistent(const void *memory, finding *found)
{
    found->expected = UPDATES;
    found->observed = static_cast<const state *>(memory)->consistent;
}

// A lost update would leave the counters equal but short.
template <fix FIX>
static void read_fix(const void *memory, finding *found)
{
    auto *s = static_cast<const state *>(memory);
    triple last = FIX == PACKED ? unpack(s->packed) : s->three;
    found->expected = UPDATES;
    found->observed = std::min({s->consistent, last.a, last.b, last.c});
}

template <uint32_t LANES, uint32_t SPACING>
constexpr probe by_lanes(const char *name, const char *summary)
{
    return {{name, "together", summary, UNGUARANTEED},
            UPDATES,
            sizeof(state),
            0,
            launch_on_count<together_by_lanes<LANES, SPACING>, state, WARPS, WARP>,
            read_consistent};
}

template <fix FIX>
constexpr probe as_one(const char *name, const char *summary)
{
    const char *unavailable = FIX == WIDE_CAS && !TOOLKIT_HAS_WIDE_CAS ? "needs CUDA 12.4 or newer" : nullptr;
    return {{name, "together", summary, EXACT},
            UPDATES,
            sizeof(state),
            FIX == WIDE_CAS ? 90u : 0u,
            launch_fix<FIX>,
            read_fix<FIX>,
            unavailable};
}

static constexpr probe probes[] = {
    by_lanes<8, 1>("lanes_one_sector", "updates in which 8 lanes saw equal counters, in one 32-byte sector"),
    by_lanes<32, 1>("lanes_one_line", "updates in which 32 lanes saw equal counters, in one 128-byte line"),
    by_lanes<32, 32>("lanes_many_lines", "updates in which 32 lanes saw equal counters, a line apart"),
    as_one<LOCK>("three_locked", "three counters under a cuda::binary_semaphore"),
    as_one<PACKED>("three_packed", "three 21-bit fields in one 64-bit atomicAdd"),
    as_one<WIDE_CAS>("three_cas_128", "three counters in a 128-bit atomicCAS loop"),
};

extern "C" const probe_set probes_together = {"hazards", probes, std::size(probes)};
