// The device header's append, block_ranker and rank_in_order, in blocks of odd shapes and under divergence.
#include "kernels/countbench/ranks.cuh"
#include "kernels/countbench/ranks_in_order.cuh"

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <vector>

using namespace countbench;

constexpr u32 KEYS = 3, TURNS = 2, EACH = KEYS * TURNS; // events of a thread
constexpr u32 BLOCKS = 6, EVENTS_MAX = BLOCKS * BLOCK_MAX * EACH, COUNTERS_MAX = 300;

// A third are one hot key, and some are misses.
__host__ __device__ u32 key_of(u32 event, u32 counters)
{
    u32 random = (event * GOLDEN ^ event * event) * GOLDEN >> 8;
    return random % 3 == 0 ? counters / 2 : random % 11 == 0 ? NO_KEY : random / 33 % (counters + 1);
}

__device__ u32 first_event()
{
    return (block_rank() * block_size() + thread_rank()) * EACH;
}

// The lanes reach the two appends in different turns of a loop whose length differs too.
template <class Total>
__global__ void append_diverging(Total *totals, u32 counters, Total *ranks)
{
    u32 event = first_event(), end = event + EACH;
    for (u32 random = event; event < end;) {
        random = random * GOLDEN + 1;
        u32 key = key_of(event, counters);
        if (key >= counters)
            ranks[event++] = ~Total(0);
        else if (random >> 30 == 0)
            ranks[event++] = append(&totals[key]);
        else if (random >> 30 == 1)
            __nanosleep(1), ranks[event++] = append(totals + key);
    }
}

template <class Total>
__global__ void rank_in_blocks(Total *totals, u32 counters, Total *ranks, u32 storage_bytes)
{
    extern __shared__ u64 storage[];
    block_ranker ranker(totals, counters, storage, storage_bytes);
    u32 first = first_event(), keys[KEYS];
    Total found[KEYS];
    for (u32 i = 0; i < KEYS; i++)
        keys[i] = key_of(first + i, counters);
    ranker.rank(keys, found);
    for (u32 i = 0; i < EACH; i++)
        ranks[first + i] = i < KEYS ? found[i] : ranker.rank(key_of(first + i, counters));
}

template <class Total>
__global__ void rank_in_one_warp(Total *totals, u32 counters, Total *ranks, u32 events)
{
    for (u32 first = lane_rank(); first < events; first += KEYS * WARP) {
        u32 keys[KEYS];
        Total found[KEYS];
        for (u32 i = 0; i < KEYS; i++)
            keys[i] = key_of(first + i * WARP, counters);
        rank_in_order(keys, found, totals, counters);
        for (u32 i = 0; i < KEYS; i++)
            ranks[first + i * WARP] = found[i];
    }
}

static void require(cudaError_t error)
{
    if (error) {
        printf("ranks: %s\n", cudaGetErrorString(error));
        exit(1);
    }
}

// Whether launch(totals, ranks) numbers each key's events from its total on, and adds them to that.
template <class Total, class Launch>
static bool ranks_right(u32 events, u32 counters, bool in_order, Launch launch)
{
    const Total start = sizeof(Total) == sizeof(u64) ? UINT32_MAX - 1 : 7;
    std::vector<Total> found(counters + 1 + events, start);
    static Total *memory;
    if (!memory)
        require(cudaMalloc(&memory, (COUNTERS_MAX + 1 + EVENTS_MAX) * sizeof(Total)));
    require(cudaMemcpy(memory, found.data(), found.size() * sizeof(Total), cudaMemcpyHostToDevice));
    launch(memory, memory + counters + 1);
    require(cudaGetLastError());
    require(cudaMemcpy(found.data(), memory, found.size() * sizeof(Total), cudaMemcpyDeviceToHost));

    std::vector<std::vector<Total>> of_key(counters + 1);
    for (u32 event = 0; event < events; event++)
        of_key[std::min(key_of(event, counters), counters)].push_back(found[counters + 1 + event]);
    for (u32 key = 0; key < counters; key++) {
        std::vector<Total> right(of_key[key].size());
        std::iota(right.begin(), right.end(), start);
        if (!in_order)
            std::sort(of_key[key].begin(), of_key[key].end());
        if (of_key[key] != right || found[key] != start + right.size())
            return false;
    }
    return of_key[counters] == std::vector<Total>(of_key[counters].size(), ~Total(0));
}

static u32 passed, failed;

template <class Total>
static void test_all(u32 counters)
{
    auto test = [&](const char *name, dim3 block, u32 events, bool in_order, auto launch) {
        bool right = ranks_right<Total>(events, counters, in_order, launch);
        if (!right)
            printf("%s is wrong on %u totals of %zu bytes, in blocks of %u x %u x %u\n", name, counters, sizeof(Total),
                   block.x, block.y, block.z);
        (right ? passed : failed)++;
    };
    const dim3 grid(1, 2, BLOCKS / 2);
    for (dim3 block : {dim3(BLOCK_MAX), dim3(16, 16), dim3(7, 5, 3), dim3(33), dim3(1, 2), dim3(1)}) {
        u32 events = BLOCKS * block.x * block.y * block.z * EACH;
        test("append", block, events, false,
             [&](Total *totals, Total *ranks) { append_diverging<<<grid, block>>>(totals, counters, ranks); });
        for (u64 bytes : {block_ranker<Total>::bytes(counters), u64(1001), u64(block_ranker<Total>::hashed_bytes(1))})
            test("block_ranker", block, events, false, [&](Total *totals, Total *ranks) {
                rank_in_blocks<<<grid, block, bytes>>>(totals, counters, ranks, bytes);
            });
    }
    for (dim3 block : {dim3(WARP), dim3(4, 2, 4)})
        if constexpr (sizeof(Total) == sizeof(u32))
            test("rank_in_order", block, 50 * KEYS * WARP, true, [&](Total *totals, Total *ranks) {
                rank_in_one_warp<<<1, block>>>(totals, counters, ranks, 50 * KEYS * WARP);
            });
}

int main()
{
    for (u32 counters : {1u, 32u, 33u, COUNTERS_MAX}) {
        test_all<uint32_t>(counters);
        test_all<uint64_t>(counters);
    }
    printf("ranks: %u passed, %u failed\n", passed, failed);
    return failed != 0;
}
