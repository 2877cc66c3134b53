// Atomics land in another order on every launch, so the slots that they hand out differ although the totals never do.
// So does whatever follows from the slots: the order of a queue, or which tokens a full expert drops. Numbering the
// events in their order gives the same ranks every time.
#include "../countbench/ranks_in_order.cuh"
#include "hazard.cuh"

constexpr uint32_t LAUNCHES = 16, BLOCKS = 64, BLOCK = 256, EVENTS = BLOCKS * BLOCK, COUNTERS = 64;

struct ranked {
    uint32_t totals[COUNTERS + 1], ranks[EVENTS];
};

static __device__ uint32_t key_of(uint32_t event)
{
    return generator_random(event) % COUNTERS;
}

static __global__ void rank_by_atomics(ranked *out)
{
    uint32_t event = whole_grid().rank;
    out->ranks[event] = atomicAdd(&out->totals[key_of(event)], 1);
}

// One warp, for brevity. ranks/count_and_scan.cu gives each warp a stretch.
static __global__ void rank_by_order(ranked *out)
{
    for (uint32_t event = threadIdx.x; event < EVENTS; event += WARP) {
        uint32_t keys[] = {key_of(event)}, ranks[1];
        countbench::rank_in_order(keys, ranks, out->totals, COUNTERS);
        out->ranks[event] = ranks[0];
    }
}

template <auto KERNEL, uint32_t GRID, uint32_t THREADS>
static int launch_again_and_again(void *memory)
{
    for (uint32_t launch = 0; launch < LAUNCHES; launch++)
        KERNEL<<<GRID, THREADS>>>(static_cast<ranked *>(memory) + launch);
    return cudaGetLastError();
}

static void count_different_ranks(const void *memory, finding *found)
{
    const ranked *results = static_cast<const ranked *>(memory);
    found->expected = 1;
    for (const ranked *result = results; result < results + LAUNCHES; result++)
        found->observed += std::none_of(results, result, [&](const ranked &earlier) {
            return std::equal(earlier.ranks, earlier.ranks + EVENTS, result->ranks);
        });
}

static constexpr probe make_probe(const char *name, exactness exact, const char *summary, int (*launch)(void *))
{
    return {{name, "rank_order", summary, exact},
            LAUNCHES * EVENTS,
            LAUNCHES * sizeof(ranked),
            0,
            launch,
            count_different_ranks};
}

static constexpr probe probes[] = {
    make_probe("atomic_ranks", UNGUARANTEED, "different sets of ranks in 16 launches: what atomicAdd returns",
               launch_again_and_again<rank_by_atomics, BLOCKS, BLOCK>),
    make_probe("stable_ranks", EXACT, "different sets of ranks in 16 launches: numbered in the order of the input",
               launch_again_and_again<rank_by_order, 1, WARP>),
};

extern "C" const probe_set probes_rank_order = {"hazards", probes, std::size(probes)};
