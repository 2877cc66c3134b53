// A float has 24 bits of precision, so 2^24 + 1 rounds back to 2^24 and the counter stops, atomics or not.
#include "hazard.cuh"

template <class Count>
__global__ void count_past_2_24(Count *count)
{
    atomicAdd(count, Count(1));
}

constexpr uint32_t BLOCK = 1024, BLOCKS = 17000, EVENTS = BLOCKS * BLOCK;

static constexpr probe probes[] = {
    make_hazard<count_past_2_24<float>, BLOCKS, BLOCK, EVENTS, float>("float_counter", "float_add", UNGUARANTEED,
                                                                      "atomicAdd of 1.0f, more than 2^24 times"),
    make_hazard<count_past_2_24<uint32_t>, BLOCKS, BLOCK, EVENTS>("float_counter", "integer_add", EXACT,
                                                                  "count in an integer"),
};

extern "C" const probe_set probes_float_counter = {"hazards", probes, std::size(probes)};
