// What sample.cuh tells the kernels that follow it.
#pragma once

#include <stdint.h>

enum class way : uint32_t { FIELDS, SORT, CACHE };

// A kernel that is launched on its own has no `chosen`.
__device__ __forceinline__ bool passed_over(const way *chosen, way mine)
{
    return chosen && *chosen != mine;
}
