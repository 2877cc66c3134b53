// Many keys on many counters. A sample of each tile says whether its keys are scattered. Those tiles go to narrow
// counters, where these fit: the fastest way for them, but lanes with one key queue there. All others go to partition.
#pragma once

#include "partition.cuh"
#include "shared_packed.cuh"
#include "typed_source.cuh"
#include "zeroing.cuh"

// Each lane looks at one place in the tile. `crowd` lanes on one cache line of counters are too many.
template <class Source>
__device__ bool is_scattered(const Source &source, uint32_t tile, uint32_t tile_quads, uint32_t crowd,
                             uint32_t counters)
{
    uint32_t lane = threadIdx.x % WARP, random = generator_random(tile * WARP + lane), share = tile_quads / WARP;
    uint64_t q = uint64_t(tile) * tile_quads + lane * share + (generator_scale(random, share) & ~3u);
    uint4 quad = padded_quad(source, q);
    uint32_t pick = random >> 8 & 3, key = pick == 0 ? quad.x : pick == 1 ? quad.y : pick == 2 ? quad.z : quad.w;
    bool in_run = key < counters && key == padded_quad(source, q + 3).w;
    uint32_t alike = __popc(__match_any_sync(ALL_LANES, key < counters ? key / 32 : ~lane));
    return !__any_sync(ALL_LANES, alike >= crowd) && __popc(__ballot_sync(ALL_LANES, alike > 1 || in_run)) < 2 * crowd;
}

// Samples the tiles, and meanwhile zeroes the totals and the start of the scratch.
template <class Source>
__global__ void tiles_prepare(Source source, tiling stream, uint32_t crowd, ranged_totals totals, size_t total_words,
                              void *scratch, size_t scratch_words)
{
    zero_words(totals.totals, total_words);
    zero_words(scratch, scratch_words);
    for (uint32_t tile = whole_grid().rank / WARP; stream.scattered && tile < stream.tiles;
         tile += whole_grid().size / WARP) {
        bool scattered = is_scattered(source, tile, stream.tile_quads, crowd, totals.size);
        if (threadIdx.x % WARP == 0)
            const_cast<uint8_t *>(stream.scattered)[tile] = scattered;
    }
}

template <class Source>
__global__ void __launch_bounds__(BLOCK_MAX) tiles_packed(Source source, const __grid_constant__ packed_layout layout)
{
    packed_count(source, layout, [](uint32_t) { return false; });
}

struct tiles_layout {
    partition_layout partition;
    packed_layout packed;
    bool packs;
    uint32_t crowd;
    size_t zeroed_at, zeroed_bytes, scratch_bytes;
};

inline bool knob_packs = true;

inline tiles_layout tiles_lay_out(const count_job *job, void *scratch)
{
    tiles_layout layout = {partition_lay_out(job, nullptr)};
    tiling stream = layout.partition.stream;
    layout.packed = packed_lay_out(job, stream, nullptr);
    // Packing saves and sums every word of shared memory, which pays once an SM has a key for every word.
    layout.packs = knob_packs && !packed_obstacle(job, layout.packed) && layout.packed.windows <= 2;
    layout.crowd = layout.packed.bits > 4 ? 9 : 5;
    // What must start at zero lies together: the start of packing's scratch is moved behind its words.
    auto at = [&](size_t offset) { return reinterpret_cast<uint8_t *>(uintptr_t(scratch) + offset); };
    size_t packed_zeroed = 0;
    if (layout.packs) {
        stream.scattered = at(0);
        size_t flags = round_up(stream.tiles, 256);
        packed_zeroed = layout.packed.zeroed_bytes;
        layout.zeroed_at = flags + layout.packed.scratch_bytes - packed_zeroed;
        layout.packed = packed_lay_out(job, stream, at(layout.zeroed_at));
        layout.packed.words = reinterpret_cast<uint32_t *>(at(flags));
    }
    layout.partition = partition_lay_out(job, at(layout.zeroed_at + packed_zeroed));
    layout.partition.stream = stream;
    layout.zeroed_bytes = packed_zeroed + layout.partition.zeroed_bytes;
    layout.scratch_bytes = layout.zeroed_at + packed_zeroed + layout.partition.scratch_bytes;
    return layout;
}

template <unsigned SOURCES>
int tiles_launch(const count_job *job, const tiles_layout &layout)
{
    size_t total_bytes = job->accumulate ? 0 : totals_bytes(job);
    const tiling &stream = layout.partition.stream;
    count_plan prepare = zeroing_shape(job, total_bytes + layout.zeroed_bytes);
    if (layout.packs)
        prepare.blocks = std::max<uint64_t>(prepare.blocks, divide_up(stream.tiles, prepare.block / WARP));
    return with_source<SOURCES & ~STORED_NARROW>(job, [&]<class Source>(Source source) -> int {
        RETURN_IF_ERROR(launch_kernel(tiles_prepare<Source>, job, prepare, source, stream, layout.crowd,
                                      ranged_totals(job), total_bytes / sizeof(uint32_t),
                                      static_cast<char *>(job->scratch) + layout.zeroed_at,
                                      layout.zeroed_bytes / sizeof(uint32_t)));
        if (layout.packs) {
            RETURN_IF_ERROR(launch_kernel(tiles_packed<Source>, job, layout.packed.count, source, layout.packed));
            RETURN_IF_ERROR(launch_kernel(packed_sum, job, layout.packed.sum, layout.packed, ranged_totals(job)));
        }
        return partition_launch(job, layout.partition, source);
    });
}
