// Writing out the edges of even bins.
#pragma once

#include "events.h"
#include "reading.cuh"

namespace countbench
{

// For the whole grid.
__device__ __forceinline__ void write_even_edges(const edge_outputs &outputs)
{
#pragma unroll 1
    for (uint32_t which = 0; which < outputs.count; which++) {
        const auto &[memory, edges] = outputs.of[which];
#pragma unroll 1
        for (uint32_t i = whole_grid().rank; i <= edges.bins; i += whole_grid().size) {
            double edge = even_edge(&edges, i);
            if (edges.type == EDGES_F16)
                asm("cvt.rn.f16.f64 %0, %1;" : "=h"(static_cast<uint16_t *>(memory)[i]) : "d"(edge));
            else if (edges.type == EDGES_F32)
                static_cast<float *>(memory)[i] = float(edge);
            else
                static_cast<double *>(memory)[i] = edge;
        }
    }
}

} // namespace countbench
