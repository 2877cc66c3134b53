// The harness's own kernels. None of them is timed, and none shares counting code with a strategy.
#include "cuda_internal.h"
#include "kernels/streams.h"

constexpr uint32_t BLOCKS = 1024, BLOCK = 256;
constexpr uint64_t GATE_TIMEOUT_NS = 5'000'000'000, CLOCK_WINDOW_NS = 100'000;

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

static __global__ void harness_generate(uint32_t *keys, key_generator generator, uint64_t events)
{
    for (uint64_t i = first_index(); i < events; i += BLOCKS * BLOCK)
        keys[i] = stream_key(&generator, i);
}

static __global__ void harness_compare(count_job job, const uint64_t *expected, difference *found)
{
    unsigned long long sum = 0, wrong = 0, wrong_key = 0;
    for (uint64_t key = first_index(); key < job.counters; key += gridDim.x * BLOCK) {
        uint64_t total = job.counter_type == COUNTER_U64 ? static_cast<const uint64_t *>(job.totals)[key]
                                                         : static_cast<const uint32_t *>(job.totals)[key];
        sum += total;
        if (total != expected[key]) {
            wrong++;
            wrong_key = key;
        }
    }
    for (int distance = 16; distance; distance /= 2)
        sum += __shfl_xor_sync(~0u, sum, distance);
    if (threadIdx.x % 32 == 0)
        atomicAdd(&found->sum, sum);
    if (wrong) {
        atomicAdd(&found->wrong_counters, wrong);
        atomicMax(&found->wrong_key, wrong_key);
    }
}

// The store never happens, but it keeps the loads alive.
static __global__ void harness_read(uint4 *zeroes, size_t count)
{
    uint32_t any = 0;
#pragma unroll 4
    for (uint64_t i = first_index(); i < count; i += BLOCKS * BLOCK) {
        uint4 words = zeroes[i];
        any |= words.x | words.y | words.z | words.w;
    }
    if (any)
        zeroes->x = 0;
}

static __global__ void harness_gate(cuda_mailbox *mailbox)
{
    for (uint64_t start = now_ns(); !mailbox->gate_open;)
        if (now_ns() - start > GATE_TIMEOUT_NS) {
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

cudaError_t cuda_queue_generate(uint32_t *keys, const key_generator *generator, uint64_t events)
{
    harness_generate<<<BLOCKS, BLOCK>>>(keys, *generator, events);
    return cudaGetLastError();
}

cudaError_t cuda_queue_compare(const count_job *job, const uint64_t *expected, difference *found)
{
    harness_compare<<<min(job->counters / BLOCK + 1, BLOCKS), BLOCK>>>(*job, expected, found);
    return cudaGetLastError();
}

cudaError_t cuda_queue_read(void *zeroes, size_t bytes)
{
    harness_read<<<BLOCKS, BLOCK>>>(static_cast<uint4 *>(zeroes), bytes / sizeof(uint4));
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
