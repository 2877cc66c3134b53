// Sums that stay in registers for as long as their key keeps coming.
#pragma once

#include "weight_route.cuh"

namespace countbench
{

// The key that most lanes of a warp hold, if there is one: a hot key, or the current one of a sorted stream. Lanes that
// met in an atomic would take turns. A bad choice costs speed and nothing else.
template <class Total>
struct hot_sum {
    uint32_t key = NO_KEY, turn = 0;
    Total sum = 0;

    // The whole warp calls it with a key each. One lane's key challenges, and needs a clear lead to be worth a flush.
    __device__ void elect(uint32_t mine, key_range range, Total *totals)
    {
        uint32_t challenger = __shfl_sync(ALL_LANES, mine, turn += 7);
        int lead = __popc(__ballot_sync(ALL_LANES, mine == challenger)) -
                   __popc(__ballot_sync(ALL_LANES, mine == key && range.holds(mine)));
        if (lead > 8 && range.holds(challenger)) {
            flush(totals);
            key = challenger;
        }
    }
    template <class Weight>
    __device__ void take(pair_quad<Weight> &quad)
    {
#pragma unroll
        for (int i = 0; i < 4; i++) {
            sum += Total(quad.keys[i] == key ? quad.weights[i] : 0);
            quad.keys[i] = quad.keys[i] == key ? NO_KEY : quad.keys[i];
        }
    }
    __device__ void flush(Total *totals)
    {
        if (key == NO_KEY)
            return;
        sum = warp_sum(sum);
        if (threadIdx.x % WARP == 0 && sum != 0)
            atomicAdd(&totals[key], sum);
        sum = 0;
    }
};

// With `elect`, a hot key in the range goes to the totals; rest(pair_quad) gets the rest, with misses in its place.
template <class Reader, class Total, class Rest>
__device__ __forceinline__ void sum_hot_key(Reader &reader, key_range range, bool elect, Total *totals, Rest rest)
{
    hot_sum<Total> hot;
    reader.for_each_quad([&](pair_quad<typename Reader::weight> quad) {
        if (elect)
            hot.elect(quad.keys[0], range, totals);
        if (hot.key != NO_KEY)
            hot.take(quad);
        if ((quad.keys[0] & quad.keys[1] & quad.keys[2] & quad.keys[3]) != NO_KEY)
            rest(quad);
    });
    hot.flush(totals);
}

// A thread's last key, so that a run of equal ones makes one global atomic.
template <class Total>
struct run_sum {
    uint32_t key = NO_KEY;
    Total sum = 0;

    __device__ void add(uint32_t next, Total weight, Total *totals)
    {
        if (next != key)
            flush(totals);
        key = next;
        sum += weight;
    }
    __device__ void flush(Total *totals)
    {
        if (sum != 0)
            atomicAdd(&totals[key], sum);
        sum = 0;
    }
};

} // namespace countbench
