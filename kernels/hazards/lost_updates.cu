// A plain ++ is a load, an add and a store. Threads that load before any has stored all store the same value.
#include "hazard.cuh"

__global__ void threads_increment(uint32_t *count)
{
    count[0]++;
}

// The usual repair is the same race: a smaller id can pass the test first and store last.
__global__ void threads_store_if_larger(uint32_t *count)
{
    uint32_t id = whole_grid().rank + 1;
    if (id > count[0])
        count[0] = id;
}

__global__ void threads_atomic_add(uint32_t *count)
{
    atomicAdd(count, 1);
}

__global__ void threads_atomic_max(uint32_t *count)
{
    atomicMax(count, whole_grid().rank + 1);
}

// A barrier orders the threads of one block around the ++, not within it, and other blocks not at all.
__global__ void launch_syncthreads(uint32_t *count)
{
    __syncthreads();
    count[0]++;
    __syncthreads();
}

__global__ void launch_thread_0(uint32_t *count)
{
    if (whole_grid().rank == 0)
        count[0]++;
}

// clang-format off
static constexpr probe probes[] = {
    make_hazard<threads_increment, 2, 1024, 2048>("thread_count", "threads_increment", RACY, "2 x 1024 threads do count[0]++"),
    make_hazard<threads_store_if_larger, 2, 1024, 2048>("thread_count", "threads_store_if_larger", RACY, "each stores its id, from 1, if that is larger"),
    make_hazard<threads_atomic_add, 2, 1024, 2048>("thread_count", "threads_atomic_add", EXACT, "atomicAdd(count, 1)"),
    make_hazard<threads_atomic_max, 2, 1024, 2048>("thread_count", "threads_atomic_max", EXACT, "atomicMax(count, id)"),
    make_hazard<launch_syncthreads, 10, 512, 5120>("per_launch", "launch_syncthreads", RACY, "10 x 512 threads do count[0]++ between __syncthreads()"),
    make_hazard<threads_atomic_add, 10, 512, 5120>("per_launch", "launch_atomic_add", EXACT, "to add 1 a thread: atomicAdd"),
    make_hazard<launch_thread_0, 10, 512, 1>("per_launch", "launch_thread_0", EXACT, "to add 1 a launch: only thread 0 writes"),
};
// clang-format on

extern "C" const probe_set probes_lost_updates = {"hazards", probes, std::size(probes)};
