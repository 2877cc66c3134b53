// May a thread treat (%smid, %warpid, %laneid) as its own? The PTX ISA does not say so. Each warp marks its slot as
// taken, lingers, and looks again. Lanes differ in %laneid, so two threads share a slot only if two warps do.
#include "../families/special_registers.cuh"
#include "hazard.cuh"

constexpr uint32_t BLOCKS = 8192, BLOCK = 128, WARPS = BLOCKS * BLOCK / WARP, SLOTS = 1 << 15, LINGER_CYCLES = 10000;

struct state {
    uint32_t largest_smid, largest_warpid, nsmid, nwarpid, met_another, moved;
    uint32_t live[SLOTS], counts[SLOTS];
};

__global__ void watch_slots(state *s)
{
    if (threadIdx.x % WARP)
        return;
    uint32_t slot = warp_slot();
    atomicMax(&s->largest_smid, read_smid());
    atomicMax(&s->largest_warpid, read_warpid());
    atomicMax(&s->nsmid, read_nsmid());
    atomicMax(&s->nwarpid, read_nwarpid());
    atomicAdd(&s->counts[slot % SLOTS], 1);

    uint32_t others = atomicAdd(&s->live[slot % SLOTS], 1);
    for (long long started = clock64(); clock64() - started < LINGER_CYCLES;) {
    }
    if (warp_slot() != slot)
        atomicAdd(&s->moved, 1);
    // Using the result keeps the warp in its slot until the mark is gone.
    if (atomicSub(&s->live[slot % SLOTS], 1) != 1 || others)
        atomicAdd(&s->met_another, 1);
}

static void read_shared(const void *memory, finding *found)
{
    auto *s = static_cast<const state *>(memory);
    *found = {0,
              double(s->met_another),
              0,
              {{"largest_smid", double(s->largest_smid)},
               {"nsmid", double(s->nsmid)},
               {"largest_warpid", double(s->largest_warpid)},
               {"nwarpid", double(s->nwarpid)}}};
}

static void read_moved(const void *memory, finding *found)
{
    *found = {0, double(static_cast<const state *>(memory)->moved)};
}

static void read_counts(const void *memory, finding *found)
{
    found->expected = WARPS;
    for (uint32_t count : static_cast<const state *>(memory)->counts)
        found->observed += count;
}

constexpr probe question(const char *name, exactness exact, void (*read)(const void *, finding *), const char *summary)
{
    return {{name, "hardware_slots", summary, exact},           WARPS, sizeof(state), 0,
            launch_on_count<watch_slots, state, BLOCKS, BLOCK>, read};
}

static constexpr probe probes[] = {
    question("slot_shared", UNGUARANTEED, read_shared, "warps that met another live warp in their slot"),
    question("slot_changed", UNGUARANTEED, read_moved, "warps whose slot changed while they ran"),
    question("slot_atomic_add", EXACT, read_counts, "update a slot with atomics, whoever shares it"),
};

extern "C" const probe_set probes_hardware_slots = {"hazards", probes, std::size(probes)};
