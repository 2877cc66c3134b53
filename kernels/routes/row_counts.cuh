// The kernels that count rows, with a block for each tile.
//
// Exact because an event is in one tile, a tile has fewer than 2^32, and every update is atomic, but for those of
// totals that only one block has.
#pragma once

#include "../countbench/tag_table.cuh"
#include "row_tables.cuh"
#include "zeroing.cuh"

namespace countbench
{

// ROW(enum, the name by which a test can force it)
#define ROW_ROUTE_TABLE(ROW)                                                                                           \
    ROW(WHOLE_ROWS, "whole_rows")                                                                                      \
    ROW(PARTS, "parts")                                                                                                \
    ROW(CACHED, "cached")                                                                                              \
    ROW(BATCHED, "batched")                                                                                            \
    ROW(DIRECT, "direct")                                                                                              \
    ROW(ROW_BY_ROW, "row_by_row")

enum class row_route : uint32_t { NONE, ROW_ROUTE_TABLE(TYPE_ENUM) };

constexpr bool is_dense(row_route route)
{
    return route == row_route::WHOLE_ROWS || route == row_route::PARTS;
}

// The events in a share, for a reader that takes them singly.
constexpr int row_batch(row_route route, bool weighted)
{
    return route == row_route::DIRECT ? 1 : is_dense(route) && !weighted ? 8 : 4;
}

struct row_layout {
    row_route route;
    row_tiling tiling;
    limb_shape table; // of counts, only the slots
    bool overwrites;  // each block has its totals to itself and sets them, so nothing needs zeroing first
    count_plan shape;
};

// For the whole block, before a barrier. After that, it may add to the tile's totals.
__device__ __forceinline__ void prepare_totals(const row_layout &layout, const row_tile &tile, const row_totals &totals)
{
    uint32_t words = totals.wide ? 2 : 1;
    if (layout.overwrites)
        zero_words(static_cast<uint32_t *>(totals.totals) + size_t(tile.totals.first) * words, tile.totals.size * words,
                   {threadIdx.x, blockDim.x});
    await_earlier_kernel();
}

// A slot for each of the tile's totals. Bound by DRAM, unless several windows make it read the keys again from L2.
template <class Reader, class Weight>
__global__ void __launch_bounds__(BLOCK_MAX)
    dense_rows_count(const __grid_constant__ Reader reader, const __grid_constant__ row_weights weights,
                     const __grid_constant__ row_layout layout, const __grid_constant__ row_totals totals)
{
    assume_one_dimension();
    row_tile tile(layout.tiling);
    row_table<Weight> table(shared_words(), {tile.totals.size, layout.table.limbs, layout.table.copies}, weights, tile);
    if constexpr (weighted<Weight>)
        prepare_totals(layout, tile, totals);
    __syncthreads();
    auto add_to_total = [&](uint32_t slot, auto amount) { totals.add(tile.totals.first + slot, amount); };
    tile.for_each_share<Reader::BATCH>([&](const row_share &share) {
        u64 bits[Reader::BATCH];
        weights.load<Weight>(bits, tile, share);
        reader.read(tile, share, [&]<int N>(const uint32_t(&keys)[N]) {
            uint32_t slots[N];
            FOR_BATCH(k) slots[k] = tile.slot(share, keys[k]);
            table.add(slots, bits, [&](int k, double amount) { add_to_total(slots[k], amount); });
        });
    });
    __syncthreads();
    if constexpr (!weighted<Weight>) {
        if (layout.overwrites)
            return totals.wide ? table.store(static_cast<u64 *>(totals.totals) + tile.totals.first)
                               : table.store(static_cast<uint32_t *>(totals.totals) + tile.totals.first);
        await_earlier_kernel();
    }
    table.for_each(add_to_total);
}

// For rows that use few of their counters. A thread has one share, whose first key claims a slot; the frequent keys
// mostly get one. Bound by the global atomics of the others.
template <class Reader, class Weight>
__global__ void __launch_bounds__(BLOCK_MAX)
    cached_rows_count(const __grid_constant__ Reader reader, const __grid_constant__ row_weights weights,
                      const __grid_constant__ row_layout layout, const __grid_constant__ row_totals totals)
{
    constexpr int N = Reader::BATCH;
    assume_one_dimension();
    row_tile tile(layout.tiling);
    row_share share = tile.share<N>(threadIdx.x);
    u64 bits[N];
    uint32_t keys[N], slots[N], tags[N];
    weights.load<Weight>(bits, tile, share);
    tag_table<2> cache(shared_words(), layout.table.slots, block_salt());
    cache.clear();
    row_table<Weight> table(shared_words() + layout.table.slots, layout.table, weights, tile);
    __syncthreads();
    reader.read(tile, share, [&](const uint32_t(&in_row)[N]) { FOR_BATCH(k) keys[k] = tile.total(share, in_row[k]); });
    cache.claim(keys[0]);
    prepare_totals(layout, tile, totals);
    __syncthreads();
    cache.find(keys, slots, tags);
    FOR_BATCH(k)
    {
        slots[k] = tags[k] == keys[k] ? slots[k] / sizeof(uint32_t) : layout.table.slots;
        totals.add(tags[k] == keys[k] ? KEY_MISS : keys[k], weights.amount<Weight>(bits[k]));
    }
    table.add(slots, bits, [&](int k, double amount) { totals.add(keys[k], amount); });
    __syncthreads();
    table.for_each([&](uint32_t slot, auto sum) { totals.add(cache.key_at(slot * sizeof(uint32_t)), sum); });
}

// The same with no cache. With one event for each thread, it suits jobs that are over in microseconds.
template <class Reader, class Weight>
__global__ void __launch_bounds__(BLOCK_MAX)
    direct_rows_count(const __grid_constant__ Reader reader, const __grid_constant__ row_weights weights,
                      const __grid_constant__ row_layout layout, const __grid_constant__ row_totals totals)
{
    constexpr int N = Reader::BATCH;
    assume_one_dimension();
    row_tile tile(layout.tiling);
    row_share share = tile.share<N>(threadIdx.x);
    u64 bits[N];
    uint32_t keys[N];
    decltype(weights.amount<Weight>(0)) amounts[N];
    weights.load<Weight>(bits, tile, share);
    reader.read(tile, share, [&](const uint32_t(&in_row)[N]) { FOR_BATCH(k) keys[k] = tile.total(share, in_row[k]); });
    FOR_BATCH(k) amounts[k] = weights.amount<Weight>(bits[k]);
    gather_hot_key(keys, amounts, KEY_MISS, 4);
    prepare_totals(layout, tile, totals);
    if (layout.overwrites)
        __syncthreads();
    FOR_BATCH(k) totals.add(keys[k], amounts[k]);
}

template <class Kernel, class Reader>
int launch_rows(Kernel *kernel, const count_job *job, const row_layout &layout, const Reader &reader)
{
    if (layout.overwrites)
        return launch_kernel(kernel, job, layout.shape, reader, row_weights(job), layout, row_totals(job));
    return zero_and_overlap(kernel, job, layout.shape, reader, row_weights(job), layout, row_totals(job));
}

// With id_rows or decoded_rows.
template <template <int> class Rows, class Weight>
int count_tiles(const count_job *job, const row_layout &layout)
{
    using dense = Rows<row_batch(row_route::PARTS, weighted<Weight>)>;
    using batched = Rows<row_batch(row_route::BATCHED, weighted<Weight>)>;
    switch (layout.route) {
    case row_route::WHOLE_ROWS:
    case row_route::PARTS:
        return launch_rows(dense_rows_count<dense, Weight>, job, layout, dense(job));
    case row_route::CACHED:
        return launch_rows(cached_rows_count<batched, Weight>, job, layout, batched(job));
    case row_route::BATCHED:
        return launch_rows(direct_rows_count<batched, Weight>, job, layout, batched(job));
    case row_route::DIRECT:
        return launch_rows(direct_rows_count<Rows<1>, Weight>, job, layout, Rows<1>(job));
    case row_route::ROW_BY_ROW:
    case row_route::NONE:
        break;
    }
    return cudaErrorInvalidValue;
}

// As a route of the weighted `auto` for one row.
template <class Source>
int sum_by(const count_job *job, const row_layout &layout, const Source &)
{
    return count_tiles<decoded_rows, sum_of<typename Source::weight>>(job, layout);
}

} // namespace countbench
