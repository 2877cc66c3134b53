// The loop that hands (key, weight) pairs to a kernel, and where samples of them are taken.
#pragma once

#include "weight_source.cuh"

namespace countbench
{

// A stretch of the quads for each block, so that where keys drift along the stream, a block meets few of them.
__host__ __device__ inline uint64_t stretch_quads(uint64_t quads, uint32_t blocks)
{
    return (quads / WARP / blocks + 1) * WARP;
}

__device__ __forceinline__ team own_stretch(uint64_t quads)
{
    uint64_t stretch = stretch_quads(quads, gridDim.x);
    return {threadIdx.x, blockDim.x, blockIdx.x * stretch, (blockIdx.x + 1) * stretch};
}

// One of the team's quads, or if it has none, one past the stream's. Each block has draws of its own.
__device__ __forceinline__ uint64_t sampled_quad(team readers, uint64_t quads, uint32_t draw)
{
    uint64_t places = min(readers.end, quads) - min(readers.first, quads);
    return readers.first + sample_place(places, 0, 1, (blockIdx.x << 16) + draw);
}

// A weight for each thread of the block, or 0.
template <class Source>
__device__ __forceinline__ auto sampled_weight(const Source &source, team readers)
{
    uint64_t q = sampled_quad(readers, source.quads, threadIdx.x / 4);
    return q < source.quads ? *source.weight_at(source.head + 4 * q + threadIdx.x % 4) : 0;
}

// One block an SM needs two of the smallest quads on their way to keep memory busy, and only plain ones leave the
// registers for that.
template <class Source>
constexpr int QUADS_A_TURN = Source::KIND == key_kinds::WORDS && !Source::WIDE_WEIGHTS ? 2 : 1;

// One reading of a thread's share of the stream. From construction on, the next AHEAD quads are always on their way.
// The share does not depend on AHEAD, since the blocks of one team may read in different ways.
template <class Source, int AHEAD = QUADS_A_TURN<Source>>
class pair_reader
{
    static_assert(AHEAD == 1 || AHEAD == QUADS_A_TURN<Source>);

  public:
    using weight = typename Source::weight;

    __device__ pair_reader(const Source &source, team readers = whole_grid())
        : source(source), q(readers.first + readers.rank), end(min(source.quads, readers.end)),
          step(QUADS_A_TURN<Source> * readers.size), has_loose(source.loose && !readers.first && readers.rank < WARP)
    {
        // A warp's loads are neighbours, so that a run of keys stays with it, unless that would leave other warps idle.
        bool plenty = readers.first + step <= end;
        gap = plenty ? WARP : readers.size;
        q += plenty ? (QUADS_A_TURN<Source> - 1) * (readers.rank / WARP * WARP) : 0;
        load();
    }

    // Calls visit(decode(loaded_quad)). All lanes of a warp make the same number of calls, so visit may use warp-wide
    // intrinsics.
    template <class Decode, class Visit>
    __device__ __forceinline__ void for_each(Decode decode, Visit visit)
    {
        for (bool more = true; more;) {
            auto first = decode(next[0]), last = first;
            if constexpr (AHEAD == 2)
                last = decode(next[1]);
            if constexpr (AHEAD == QUADS_A_TURN<Source>)
                q += step;
            else
                q += gap, gap = step - gap;
            load();
            more = __any_sync(ALL_LANES, q < end);
            if (!more && has_loose)
                next[0] = source.load_loose(lane_rank()), has_loose = false, more = true;
            visit(first);
            if constexpr (AHEAD == 2)
                visit(last);
        }
    }

    template <class Visit>
    __device__ __forceinline__ void for_each_quad(Visit visit)
    {
        for_each([&](const loaded_quad &loaded) { return source.decode(loaded); }, visit);
    }

  private:
    const Source &source;
    uint64_t q, end;
    uint32_t step, gap;
    bool has_loose;
    loaded_quad next[AHEAD];

    __device__ __forceinline__ void load()
    {
#pragma unroll
        for (uint32_t i = 0; i < AHEAD; i++)
            next[i] = q + i * gap < end ? source.load(q + i * gap) : loaded_quad{};
    }
};

} // namespace countbench
