// A slot in shared memory for each counter of a window of them.
#pragma once

#include "weight_registers.cuh"
#include "weight_table.cuh"
#include "zeroing.cuh"

namespace countbench
{

// For the whole block: adds what the reader has in the window to the totals.
template <class Reader, class Total>
__device__ __forceinline__ void sum_window(Reader &reader, key_range window, limb_shape shape, limb_fit fit,
                                           Total *totals)
{
    weight_table<typename Reader::weight> table({window.size, shape.limbs, shape.copies}, fit);
    auto total_at = [&](uint32_t slot) { return totals + window.first + slot; };
    table.clear();
    __syncthreads();
    await_earlier_kernel();
    // With four copies of the limbs, even a warp that holds one key keeps up with memory.
    sum_hot_key(reader, window, shape.copies < 4 || table.of_doubles(), totals, [&](const auto &quad) {
        const uint32_t *keys = quad.keys, first = window.first;
        table.add({keys[0] - first, keys[1] - first, keys[2] - first, keys[3] - first}, quad.weights, total_at);
    });
    table.merge(total_at);
}

} // namespace countbench
