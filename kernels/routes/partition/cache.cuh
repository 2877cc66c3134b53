// The key cache of partition's first pass: keys that repeat are counted there, and need no sorting.
//
// A key from each thread shows how much of a tile the cache holds, and how much of it repeats. From that the block
// decides whether to pass the cache by for the next round, use it, or fill it anew. A wrong decision leaves keys to the
// sort, which takes any stream at about the same speed; the global atomics of filling anew are rationed.
#pragma once

#include "layout.cuh"

namespace countbench
{

class partition_cache
{
  public:
    __device__ explicit partition_cache(const partition_layout &layout) : layout(layout) {}

    __device__ bool in_use() const { return use != PASS_BY; }

    // Before each strip, and for the whole block after a tally. `left` is whether the warp has keys. Returns the
    // thread's vote.
    __device__ uint32_t prepare(const strip_keys &keys, bool left, const auto &totals)
    {
        if (use == FILL)
            fill(keys, left, totals);
        // A key that repeats only within its strip is gone by the next round, so a warp looks before it writes.
        uint32_t sample = sample_of(keys), vote = 0;
        bool votes = left && totals.holds(sample);
        if (votes)
            vote = (peek(probe(sample)) == sample) * REPEATS + (threadIdx.x && cache().holds(sample));
        __syncwarp();
        if (votes)
            atomicExch(probe(sample), sample);
        __syncwarp();
        return vote;
    }

    // As tagged_counts::take_four, for a strip. Returns whether the warp may have keys left.
    template <class Other>
    __device__ bool take(strip_keys &keys, Other other) const
    {
        uint32_t all = KEY_MISS;
#pragma unroll
        for (uint32_t i = 0; i < LANE_KEYS; i += 4) {
            cache().take_four(keys + i, other);
            all &= keys[i] & keys[i + 1] & keys[i + 2] & keys[i + 3];
        }
        return __any_sync(ALL_LANES, all != KEY_MISS);
    }

    // Passes a barrier, and decides on the next round. The barrier also takes a few bits of news from each warp to all.
    __device__ uint32_t tally(uint32_t vote, uint32_t news)
    {
        __shared__ uint32_t of_warp[2][WARP]; // in turn, as this may be a round's only barrier
        uint32_t told = tell_block(of_warp[turn ^= 1], warp_sum(vote) + news * NEWS), votes = warp_sum(told % NEWS);
        uint32_t held = votes % REPEATS, repeated = votes / REPEATS, worth = layout.cache_worth;
        debt -= min(uint32_t(debt), layout.flush_ration);
        use = !debt && repeated >= max(worth, held + blockDim.x / 8) ? FILL : held >= worth ? USE : PASS_BY;
        return warp_or(told / NEWS);
    }

    // After a barrier: moves the counts to the totals. Returns about how many sectors this thread added to.
    __device__ uint32_t flush(const auto &totals) const
    {
        uint32_t sectors = 0;
        cache().drain([&](uint32_t key, uint32_t count) {
            sectors += !repeats_neighbour(key / 8) && count;
            totals.add(key, count);
        });
        return sectors;
    }

  private:
    static constexpr uint32_t REPEATS = 1 << 10, NEWS = 1 << 21; // the fields of a vote; the lowest is for a key held
    const partition_layout &layout;
    enum { PASS_BY, USE, FILL };
    uint32_t use : 2 = PASS_BY, turn : 1 = 0; // in one register, as there are none to spare
    uint32_t debt : 29 = 0;                   // sectors flushed beyond the ration

    __device__ tagged_counts<1> cache() const
    {
        return {held_shared_at(0), 1u << layout.slot_bits, block_salt()};
    }

    // Where a sampled key is remembered, until another takes its place.
    __device__ uint32_t *probe(uint32_t key) const
    {
        return held_shared_at(layout.probe_at) + (key * GOLDEN >> (33 - layout.slot_bits));
    }

    __device__ void fill(const strip_keys &keys, bool left, const auto &totals)
    {
        debt = block_sum(flush(totals));
#pragma unroll
        for (uint32_t i = 0; i < LANE_QUADS; i++) {
            uint32_t key = one_of(quad_of(keys, i), (threadIdx.x + i) * GOLDEN >> 30);
            cache().claim(left && totals.holds(key) ? key : KEY_MISS);
        }
        __syncthreads();
        use = USE;
    }
};

} // namespace countbench
