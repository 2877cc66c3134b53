// The harness's own kernels. None of them is timed, and none shares counting code with a strategy.
#include "cuda_internal.h"

constexpr uint32_t BLOCKS = 1024, BLOCK = 256;
constexpr uint64_t SLICE = 1 << 26; // elements for one launch, which a display's watchdog leaves alone on any card
constexpr uint64_t CLOCK_WINDOW_NS = 100'000;

static __device__ uint64_t first_index()
{
    return blockIdx.x * BLOCK + threadIdx.x;
}

static __device__ uint64_t now_ns()
{
    uint64_t ns;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(ns));
    return ns;
}

static __global__ void harness_generate(const __grid_constant__ count_job job, const filling filled, uint64_t first)
{
    for (uint64_t i = first + first_index(); i < min(first + SLICE, filled.length); i += BLOCKS * BLOCK)
        contents_store(&job, &filled, i);
}

// Every lane of the warp must call it.
template <class Sum>
static __device__ void add_from_warp(Sum *total, Sum sum)
{
    for (int distance = 16; distance; distance /= 2)
        sum += __shfl_xor_sync(~0u, sum, distance);
    if (threadIdx.x % 32 == 0)
        atomicAdd(total, sum);
}

static __device__ void add_wrong(difference *found, const difference &own)
{
    if (own.wrong_counters) {
        atomicAdd(&found->wrong_counters, own.wrong_counters);
        atomicMax(&found->wrong_key, own.wrong_key);
    }
}

static __global__ void harness_compare(count_job job, expectation expected, difference *found)
{
    difference own = {};
    for (uint64_t key = first_index(); key < job_rows(&job) * job.counters; key += gridDim.x * BLOCK)
        checking_compare(&job, &expected, key, &own);
    add_from_warp(&found->sum, own.sum);
    add_wrong(found, own);
}

static __global__ void harness_compare_ranks(count_job job, expectation expected, rank_step step, uint64_t first,
                                             difference *found)
{
    difference own = {};
    for (uint64_t i = first + first_index(); i < min(first + SLICE, job.events); i += BLOCKS * BLOCK)
        checking_compare_rank(&job, &expected, step, i, &own);
    add_wrong(found, own);
}

static __global__ void harness_checksum(const __grid_constant__ count_job job, key_generator generator, uint64_t first,
                                        uint32_t *sum)
{
    add_from_warp(
        sum, checking_sum(&job, &generator, first + first_index(), min(first + SLICE, job.events), BLOCKS * BLOCK));
}

// The store hardly happens and changes nothing, but it keeps the loads alive.
static __global__ void harness_read(const uint4 *memory, size_t count, uint32_t *zero)
{
    uint32_t any = 0;
#pragma unroll 4
    for (uint64_t i = first_index(); i < count; i += BLOCKS * BLOCK) {
        uint4 words = memory[i];
        any |= words.x | words.y | words.z | words.w;
    }
    if (any == 0x5EED5EED)
        *zero = 0;
}

static __global__ void harness_gate(cuda_mailbox *mailbox)
{
    for (uint64_t start = now_ns(), timeout_ns = mailbox->gate_timeout_ns; !mailbox->gate_open;)
        if (now_ns() - start > timeout_ns) {
            mailbox->gate_timed_out = 1;
            return;
        }
}

// The timer ticks coarsely on some cards, so the window starts and ends on a tick.
static __global__ void harness_clock(cuda_mailbox *mailbox)
{
    uint64_t before = now_ns(), start, end;
    while ((start = now_ns()) == before) {
    }
    long long first_cycle = clock64();
    while ((end = now_ns()) < start + CLOCK_WINDOW_NS) {
    }
    mailbox->clock_mhz = 1e3 * (clock64() - first_cycle) / (end - start);
}

cudaError_t cuda_queue_generate(buffer filled, const count_job *job, const key_generator *generator)
{
    for (uint32_t which = 0; which < contents_arrays(filled, job); which++) {
        const filling array = contents_filling(filled, job, generator, which);
        for (uint64_t first = 0; first < array.length; first += SLICE)
            harness_generate<<<BLOCKS, BLOCK>>>(*job, array, first);
    }
    return cudaGetLastError();
}

cudaError_t cuda_queue_compare(const count_job *job, const expectation *expected, difference *found)
{
    uint32_t totals = uint32_t(job_rows(job)) * job->counters;
    harness_compare<<<min(totals / BLOCK + 1, BLOCKS), BLOCK>>>(*job, *expected, found);
    return cudaGetLastError();
}

cudaError_t cuda_queue_compare_ranks(const count_job *job, const expectation *expected, difference *found)
{
    for (int step = RANKS_WRITE; step <= RANKS_READ; step++)
        for (uint64_t first = 0; first < job->events; first += SLICE)
            harness_compare_ranks<<<BLOCKS, BLOCK>>>(*job, *expected, rank_step(step), first, found);
    return cudaGetLastError();
}

cudaError_t cuda_queue_checksum(const count_job *job, uint32_t *sum)
{
    for (uint64_t first = 0; first < job->events; first += SLICE)
        harness_checksum<<<BLOCKS, BLOCK>>>(*job, job->generator ? *job->generator : key_generator{}, first, sum);
    return cudaGetLastError();
}

cudaError_t cuda_queue_read(const void *memory, size_t bytes, uint32_t *zero)
{
    harness_read<<<BLOCKS, BLOCK>>>(static_cast<const uint4 *>(memory), bytes / sizeof(uint4), zero);
    return cudaGetLastError();
}

cudaError_t cuda_queue_gate(cuda_mailbox *mailbox)
{
    harness_gate<<<1, 1>>>(mailbox);
    return cudaGetLastError();
}

cudaError_t cuda_queue_clock(cuda_mailbox *mailbox)
{
    harness_clock<<<1, 1>>>(mailbox);
    return cudaGetLastError();
}
