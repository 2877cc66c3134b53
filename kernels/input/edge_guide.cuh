// A block's table for finding bins between given edges in one to three comparisons, where bisection takes ten.
//
// A cheap function that never falls as a value rises maps it to a cell, and the table says how many inner edges lie in
// lower cells. Only those in the value's own cell are left to compare it with. The function is roughly the logarithm of
// the distance from the edge nearest zero, which gives linear, logarithmic and quantile edges cells of their own. Edges
// that it does not part take more steps, up to those of a bisection.
//
// Exact because values and edges go through the same function. Edges out of order give some bin or a miss.
#pragma once

#include "../countbench/shared.cuh"
#include "dimension_decoder.cuh"

namespace countbench
{

class alignas(16) edge_guide
{
  public:
    static constexpr u32 BINS_MAX = UINT16_MAX;

    // The guide itself, the upper edges, the table, and the cell of each edge.
    static u32 bytes(const dimension_decoder &of, u32 cells)
    {
        u32 value_bytes = of.method == decoding_method::GIVEN_FLOATS ? 4 : 8;
        return round_up(sizeof(edge_guide) + of.counters * (value_bytes + 2) + 2 * cells, 16);
    }

    // For the whole block, at the start of `bytes` of shared memory. There are at most 65,536 cells.
    __device__ __forceinline__ void build(const dimension_decoder &of, u32 cells)
    {
        if (of.method == decoding_method::GIVEN_FLOATS)
            build<float>(of, cells);
        else if (of.method == decoding_method::GIVEN_DOUBLES)
            build<double>(of, cells);
        else
            build<int64_t>(of, cells);
    }

    template <class Value>
    __device__ __forceinline__ void build(const dimension_decoder &of, u32 cells)
    {
        u32 inner = of.counters - 1;
        Value *edges = reinterpret_cast<Value *>(this + 1);
        uint16_t *table = reinterpret_cast<uint16_t *>(edges + inner + 1), *edge_cells = table + cells;
#pragma unroll 1
        for (u32 i = thread_rank(); i <= inner; i += block_size())
            edges[i] = of.given_edge<Value>(i + 1);
        Value bottom = of.given_edge<Value>(0);
        __syncthreads();
        if (thread_rank() == 0) {
            edges_at = shared_address(edges), table_at = shared_address(table), longest = min(inner, 1);
            memcpy(&first, &bottom, sizeof(Value)), memcpy(&last, &edges[inner], sizeof(Value));
            fit(edges, max(inner, 1) - 1, cells);
        }
        __syncthreads();
#pragma unroll 1
        for (u32 i = thread_rank(); i < inner; i += block_size())
            edge_cells[i] = cell_of(edges[i]);
        __syncthreads();
#pragma unroll 1
        for (u32 i = thread_rank(); i < inner; i += block_size())
            if (u32 run = i + 1 - count_below(edge_cells, i, edge_cells[i]); run > 1)
                atomicMax(&longest, run);
        __syncthreads();
        // Every search takes as many steps. One that starts early stays within the edges, and finds the same.
#pragma unroll 1
        for (u32 cell = thread_rank(); cell < cells; cell += block_size())
            table[cell] = min(count_below(edge_cells, inner, uint16_t(cell)), inner - longest);
        __syncthreads();
    }

    template <class Value, int N>
    __device__ __forceinline__ void search(const Value (&x)[N], u32 (&found)[N]) const
    {
        FOR_BATCH(k) found[k] = *shared_pointer<uint16_t>(table_at + 2 * cell_of(x[k]));
#pragma unroll 1
        for (u32 left = longest + 1; left > 1; left -= left / 2) {
            const Value *middle = shared_pointer<Value>(edges_at) + (left / 2 - 1);
            FOR_BATCH(k) if (x[k] >= middle[found[k]]) found[k] += left / 2;
        }
        FOR_BATCH(k) found[k] = x[k] >= value_of<Value>(first) && x[k] <= value_of<Value>(last) ? found[k] : KEY_MISS;
    }

  private:
    u64 origin, first, last; // as bits
    float linear;            // up to this distance from the origin, the cells are equally wide
    float lowest, highest;   // distances that have cells of their own
    u32 least, scale;        // from a logarithm to a cell
    u32 longest;             // the most edges in a cell
    u32 edges_at, table_at;

    template <class Value>
    using real = std::conditional_t<sizeof(Value) == 4, float, double>;

    template <class Value>
    __device__ float distance(Value x) const
    {
        return real<Value>(x) - value_of<real<Value>>(origin);
    }

    __device__ u32 logarithm(float distance) const
    {
        u32 size = __float_as_uint(fabsf(distance) + linear) - __float_as_uint(linear);
        return distance < 0 ? 0 - size : size;
    }

    template <class Value>
    __device__ u32 cell_of(Value x) const
    {
        return __umulhi(logarithm(fminf(fmaxf(distance(x), lowest), highest)) - least, scale);
    }

    // It goes by the inner edges, 0 to `top`, as the outer ones are often infinite, or meant to be.
    template <class Value>
    __device__ void fit(const Value *edges, u32 top, u32 cells)
    {
        constexpr float FAR = 0x1p126f;
        u32 middle = count_below(edges, top, Value(0)), few = min(top / 16 + 1, 16);
        real<Value> nearest = edges[middle];
        nearest = isfinite(nearest) ? nearest : 0;
        memcpy(&origin, &nearest, sizeof nearest);
        auto distance_to = [&](u32 i) { return fminf(fmaxf(distance(edges[i]), -FAR), FAR); };
        linear = fmaxf(fabsf(distance_to(min(middle + few, top))), fabsf(distance_to(middle - min(few, middle))));
        lowest = distance_to(0), highest = fmaxf(distance_to(top), lowest);
        least = logarithm(lowest);
        scale = __float2uint_rz(0x1p32f * (cells - 1) / fmaxf(logarithm(highest) - least, 1));
    }

    // Of `count` elements in order.
    template <class Element>
    static __device__ u32 count_below(const Element *sorted, u32 count, Element bound)
    {
        u32 below = 0;
#pragma unroll 1
        for (u32 left = count + 1; left > 1; left -= left / 2)
            below += sorted[below + left / 2 - 1] < bound ? left / 2 : 0;
        return below;
    }
};

} // namespace countbench
