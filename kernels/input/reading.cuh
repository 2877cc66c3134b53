// The loops that hand a source's keys to a kernel.
#pragma once

#include "sources.cuh"

namespace countbench
{

// Reading is in two steps, so that several loads can be in flight before the first is decoded.
template <class Source>
__device__ __forceinline__ auto start_load(const Source &source, uint64_t q)
{
    if constexpr (decoding<Source>)
        return source.load(q);
    else
        return source.quad(q);
}

template <class Source, class Loaded>
__device__ __forceinline__ uint4 finish_load(const Source &source, const Loaded &loaded, uint32_t part = 0)
{
    if constexpr (decoding<Source>)
        return source.decode(loaded, part);
    else
        return loaded;
}

template <class Source>
__device__ __forceinline__ uint4 read_quad(const Source &source, uint64_t q)
{
    return finish_load(source, start_load(source, q));
}

// The key that the low two bits of `which` name.
__device__ __forceinline__ uint32_t one_of(uint4 quad, uint32_t which)
{
    return which & 2 ? (which & 1 ? quad.w : quad.z) : which & 1 ? quad.y : quad.x;
}

// The loose keys count as two more loads, padded with misses.
constexpr uint32_t LOOSE_QUADS = 2;

// Quad q for any q: past the end it is all misses.
template <class Source>
__device__ __forceinline__ uint4 padded_quad(const Source &source, uint64_t q, uint32_t part = 0)
{
    if (q < source.quads)
        return finish_load(source, start_load(source, q), part);
    if (q >= source.quads + LOOSE_QUADS)
        return {KEY_MISS, KEY_MISS, KEY_MISS, KEY_MISS};
    uint32_t i = 4 * ((q - source.quads) * quads_a_load<Source> + part);
    return {source.loose_key(i), source.loose_key(i + 1), source.loose_key(i + 2), source.loose_key(i + 3)};
}

// The threads that share one reading of the stream, or of some of its quads. Everything is in whole warps.
struct team {
    uint32_t rank, size;
    uint64_t first = 0, end = UINT64_MAX;
};

__device__ __forceinline__ team whole_grid()
{
    return {block_rank() * block_size() + thread_rank(), gridDim.x * gridDim.y * gridDim.z * block_size()};
}

// Where each of `windows` neighbouring blocks reads the same keys, for a range of counters of its own.
__device__ __forceinline__ team window_team(uint32_t windows)
{
    return {blockIdx.x / windows * blockDim.x + threadIdx.x, gridDim.x / windows * blockDim.x};
}

// Calls visit(uint4) on this thread's share of the stream, with IN_FLIGHT loads issued before the first is used.
// All lanes of a warp make the same number of calls, so visit may use warp-wide intrinsics.
template <int IN_FLIGHT = 2, class Source, class Visit>
__device__ __forceinline__ void for_each_quad(const Source &source, Visit visit, team readers = whole_grid())
{
    uint64_t q = readers.first + readers.rank, stride = readers.size;
    for (; (q | (WARP - 1)) + (IN_FLIGHT - 1) * stride < min(source.quads, readers.end); q += IN_FLIGHT * stride) {
        decltype(start_load(source, q)) loads[IN_FLIGHT];
#pragma unroll
        for (int i = 0; i < IN_FLIGHT; i++)
            loads[i] = start_load(source, q + i * stride);
#pragma unroll
        for (int i = 0; i < IN_FLIGHT; i++)
#pragma unroll
            for (uint32_t part = 0; part < quads_a_load<Source>; part++)
                visit(finish_load(source, loads[i], part));
    }
    for (; q - readers.rank % WARP < min(source.quads + LOOSE_QUADS, readers.end); q += stride)
#pragma unroll
        for (uint32_t part = 0; part < quads_a_load<Source>; part++)
            visit(padded_quad(source, q, part));
}

// The same, a key at a time. Misses are passed on too.
template <int IN_FLIGHT = 2, class Source, class Visit>
__device__ __forceinline__ void for_each_key(const Source &source, Visit visit, team readers = whole_grid())
{
    auto visit_four = [&](uint4 quad) {
        visit(quad.x);
        visit(quad.y);
        visit(quad.z);
        visit(quad.w);
    };
    for_each_quad<IN_FLIGHT>(source, visit_four, readers);
}

// For so few keys that the time is that of one thread's instructions, with no loose ends to deal with: calls visit(key)
// for keys `first`, `first` + 32 and so on, once all are being loaded. Past the end they are misses.
template <int KEYS, class Source, class Visit>
__device__ __forceinline__ void for_single_keys(const Source &source, uint32_t first, uint32_t events, Visit visit)
{
    int left = events - first;
    if constexpr (std::is_same_v<Source, generated_source>) {
#pragma unroll
        for (int i = 0; i < KEYS * int(WARP); i += WARP)
            visit(i < left ? generator_key(&source.generator, first + i) : KEY_MISS);
    } else {
        auto *from = source.keys + first;
        asm("" : "+l"(from));         // or the compiler works out each address from the start
        using Key = decltype(+*from); // an int for narrower keys, so that there is room for a miss
        const Key miss = std::is_floating_point_v<Key> ? Key(__int_as_float(-1)) : Key(-1);
        Key loaded[KEYS];
#pragma unroll
        for (int i = 0; i < KEYS; i++)
            loaded[i] = i * int(WARP) < left ? __ldg(from + i * WARP) : miss;
#pragma unroll
        for (Key key : loaded)
            visit(source.decoder(key));
    }
}

// Every sample of the keys is taken here: of `places`, a random one in the given part. Different draws differ.
__device__ __forceinline__ uint64_t sample_place(uint64_t places, uint32_t part, uint32_t parts, uint32_t draw)
{
    return (part * places + __umul64hi(u64(generator_random(draw * parts + part)) << 32, places)) / parts;
}

} // namespace countbench
