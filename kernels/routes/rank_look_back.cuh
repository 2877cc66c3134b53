// Stable ranks in one reading of the keys: a scan with decoupled look-back (Merrill and Garland) for every counter.
//
// A block counts its tile and keeps the keys in shared memory, in 16 bits. It publishes its counts, and adds up those
// of the tiles before it until it meets one that has published a running sum. Tiles are handed out by a ticket, so a
// block waits only for blocks that are running. Exact because each word says for itself what it holds.
//
// With few keys, a block is sooner done if it recounts all those before its tile. That takes one launch and no scratch.
#pragma once

#include "rank_stretches.cuh"

namespace countbench
{

struct look_back_layout {
    count_plan shape; // for the first piece
    uint32_t stretch;
    bool recounts; // if there are several blocks, it cannot accumulate
};

// The scratch: a ticket, and then a row of counts for each tile.
struct tile_counts {
    static constexpr uint32_t OWN = 1 << 30, RUNNING = 1u << 31; // with neither, a word is still to come
    uint4 *scratch;
    uint32_t quads; // in a row

    static constexpr uint32_t TICKET_QUADS = 8; // a cache line

    static size_t bytes(uint32_t tiles, uint32_t counters)
    {
        return (TICKET_QUADS + tiles * divide_up(counters, 4)) * sizeof(uint4);
    }
    __device__ uint32_t take_ticket() const { return atomicAdd(&scratch->x, 1); }

    __device__ void publish(uint32_t tile, uint32_t quad, uint4 counts, uint32_t kind) const
    {
        asm volatile("st.relaxed.gpu.global.v4.u32 [%0], {%1, %2, %3, %4};" ::"l"(address(tile, quad)),
                     "r"(counts.x | kind), "r"(counts.y | kind), "r"(counts.z | kind), "r"(counts.w | kind)
                     : "memory");
    }

    // The sum over the tiles before this one, which is not the first. One at a time, the walk could not keep up with
    // the tiles that arrive.
    __device__ uint4 sum_before(uint32_t tile, uint32_t quad) const
    {
        constexpr int IN_FLIGHT = 4;
        uint4 sum = {};
        for (int next = tile - 1;;) {
            uint4 seen[IN_FLIGHT];
#pragma unroll
            for (int i = 0; i < IN_FLIGHT; i++)
                seen[i] = read(max(next - i, 0), quad);
#pragma unroll
            for (uint4 counts : seen) {
                if (!kind_of(counts)) {
                    while (!kind_of(read(next, quad)))
                        ;
                    break;
                }
                sum = add_quads(sum, counts), next--;
                if (kind_of(counts) == RUNNING)
                    return {sum.x % OWN, sum.y % OWN, sum.z % OWN, sum.w % OWN};
            }
        }
    }

  private:
    __device__ uint4 *address(uint32_t tile, uint32_t quad) const
    {
        return scratch + (TICKET_QUADS + tile * quads + quad);
    }
    __device__ uint4 read(uint32_t tile, uint32_t quad) const
    {
        uint4 counts;
        asm volatile("ld.relaxed.gpu.global.v4.u32 {%0, %1, %2, %3}, [%4];"
                     : "=r"(counts.x), "=r"(counts.y), "=r"(counts.z), "=r"(counts.w)
                     : "l"(address(tile, quad))
                     : "memory");
        return counts;
    }
    // 0 also while the four words disagree, as they need not change together.
    static __device__ uint32_t kind_of(uint4 counts)
    {
        return counts.x & counts.y & counts.z & counts.w & (OWN | RUNNING);
    }
};

// In shared memory: the tile's number, a table for the tiles before, each warp's table, each warp's keys, and the
// totals from before.
inline size_t look_back_shared_bytes(uint32_t counters, uint32_t warps, uint32_t stretch, bool accumulate)
{
    return sizeof(uint4) + (1 + warps) * rank_table_words(counters) * sizeof(uint32_t) +
           warps * stretch * sizeof(uint16_t) + (accumulate ? counters * sizeof(u64) : 0);
}

// For the whole block: turns the warps' counts into their first ranks. The last tile stores the totals.
template <bool RECOUNTS>
__device__ __forceinline__ void scan_tile(const rank_arrays &arrays, tile_counts published, uint32_t tile,
                                          uint4 *tables, const u64 *earlier)
{
    uint32_t pitch = rank_table_words(arrays.counters) / 4, end = (1 + blockDim.x / WARP) * pitch;
#pragma unroll 1
    for (uint32_t quad = threadIdx.x; quad < published.quads; quad += blockDim.x) {
        uint4 own = {}, sum = {};
        if constexpr (RECOUNTS) {
            sum = tables[quad];
        } else {
#pragma unroll 4
            for (uint32_t i = pitch + quad; i < end; i += pitch)
                own = add_quads(own, tables[i]);
            if (tile) {
                published.publish(tile, quad, own, published.OWN);
                sum = published.sum_before(tile, quad);
            }
            published.publish(tile, quad, add_quads(sum, own), published.RUNNING);
        }
#pragma unroll 4
        for (uint32_t i = pitch + quad; i < end; i += pitch) {
            uint4 counts = tables[i];
            tables[i] = sum;
            sum = add_quads(sum, counts);
        }
        if (tile == gridDim.x - 1)
#pragma unroll 1
            for (uint32_t slot = 4 * quad; slot < min(4 * quad + 4, arrays.counters); slot++)
                arrays.totals.set(key_of_slot(arrays, slot),
                                  (arrays.accumulate ? earlier[slot] : 0) + one_of(sum, slot));
    }
}

template <bool RECOUNTS>
__global__ void __launch_bounds__(BLOCK_MAX)
    rank_looking_back(rank_arrays arrays, tile_counts published, uint32_t stretch)
{
    constexpr uint32_t KEYS = 8;
    assume_one_dimension();
    uint32_t lane = lane_rank(), warp = warp_rank(), warps = blockDim.x / WARP, tile = blockIdx.x;
    uint32_t words = rank_table_words(arrays.counters), *ticket = shared_words(), *tables = ticket + 4;
    uint32_t *table = tables + (1 + warp) * words;
    uint16_t *all_kept = reinterpret_cast<uint16_t *>(tables + (1 + warps) * words);
    uint16_t *kept = all_kept + warp * stretch + lane;
    u64 *earlier = reinterpret_cast<u64 *>(all_kept + warps * stretch);

    zero_rank_table(table, arrays.counters);
    // The last tile overwrites the totals only after every tile has published, and so has read them.
    if (arrays.accumulate)
#pragma unroll 1
        for (uint32_t slot = threadIdx.x; slot < arrays.counters; slot += blockDim.x)
            earlier[slot] = arrays.totals.get(key_of_slot(arrays, slot));
    uint32_t slots[STRETCH_LOADS];
    if constexpr (RECOUNTS) {
        zero_shared(tables, words);
#pragma unroll 1
        for (uint32_t unit = warp * STRETCH_UNIT; unit < tile * warps * stretch; unit += warps * STRETCH_UNIT)
            count_unit(arrays, unit + lane, slots, tables);
    } else {
        await_earlier_kernel();
        if (threadIdx.x == 0)
            *ticket = published.take_ticket();
        __syncthreads();
        tile = *ticket;
    }

    uint32_t first = (tile * warps + warp) * stretch + lane;
#pragma unroll 1
    for (uint32_t offset = 0; offset < stretch; offset += STRETCH_UNIT) {
        count_unit(arrays, first + offset, slots, table);
#pragma unroll
        for (uint32_t i = 0; i < STRETCH_LOADS; i++)
            kept[offset + i * WARP] = slots[i];
    }
    __syncthreads();
    scan_tile<RECOUNTS>(arrays, published, tile, reinterpret_cast<uint4 *>(tables), earlier);
    __syncthreads();
#pragma unroll 1
    for (uint32_t offset = 0; offset < stretch; offset += KEYS * WARP) {
        uint32_t few[KEYS];
#pragma unroll
        for (uint32_t i = 0; i < KEYS; i++)
            few[i] = kept[offset + i * WARP];
        rank_and_store(arrays, first + offset, few, table, earlier);
    }
}

inline int rank_by(const count_job *job, const look_back_layout &layout)
{
    return in_pieces(job, STABLE_PIECE, [&](const count_job *piece) {
        rank_arrays arrays(piece);
        tile_counts published = {static_cast<uint4 *>(job->scratch), uint32_t(divide_up(arrays.counters, 4))};
        count_plan shape = tile_shape(piece, layout.shape.block, layout.stretch / WARP, layout.shape.shared_bytes);
        if (layout.recounts) {
            RETURN_IF_ERROR(zero_unnamed_totals(piece));
            return launch_kernel(rank_looking_back<true>, piece, shape, arrays, published, layout.stretch);
        }
        RETURN_IF_ERROR(launch_zeroing(piece, tile_counts::bytes(shape.blocks, arrays.counters)));
        return launch_overlapping(rank_looking_back<false>, piece, shape, arrays, published, layout.stretch);
    });
}

} // namespace countbench
