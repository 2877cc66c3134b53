// For the hazards whose whole story is one launch and one number.
#pragma once

#include "../launch.cuh"
#include "../probe.h"

#include <iterator>

template <auto KERNEL, class Count, uint32_t BLOCKS, uint32_t BLOCK>
int launch_on_count(void *memory)
{
    KERNEL<<<BLOCKS, BLOCK>>>(static_cast<Count *>(memory));
    return cudaGetLastError();
}

template <class Count, uint32_t EXPECTED>
void read_count(const void *memory, finding *found)
{
    found->expected = EXPECTED;
    found->observed = *static_cast<const Count *>(memory);
}

// KERNEL<<<BLOCKS, BLOCK>>>(count) should leave EXPECTED in *count.
template <auto KERNEL, uint32_t BLOCKS, uint32_t BLOCK, uint32_t EXPECTED, class Count = uint32_t>
constexpr probe make_hazard(const char *group, const char *name, exactness exact, const char *summary)
{
    return {
        {name, group, summary, exact}, BLOCKS * BLOCK, sizeof(Count), 0, launch_on_count<KERNEL, Count, BLOCKS, BLOCK>,
        read_count<Count, EXPECTED>};
}
