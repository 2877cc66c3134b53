#include "fingerprint.h"

constexpr uint32_t BLOCKS = 1024, BLOCK = 256;

template <class Term>
static __device__ void add_terms(uint32_t count, uint64_t *sum, Term term)
{
    unsigned long long own = 0;
    for (uint32_t i = blockIdx.x * BLOCK + threadIdx.x; i < count; i += BLOCKS * BLOCK)
        own += term(i);
    for (int distance = 16; distance; distance /= 2)
        own += __shfl_xor_sync(~0u, own, distance);
    if (threadIdx.x % 32 == 0)
        atomicAdd(reinterpret_cast<unsigned long long *>(sum), own);
}

static __global__ void store_mixture(const __grid_constant__ mixture stream, void *keys, uint64_t *sum)
{
    add_terms(stream.events, sum, [&](uint32_t i) { return fingerprint_mark(mixture_store(&stream, keys, i)); });
}

static __global__ void mark_totals(const __grid_constant__ mixture stream, const void *totals, uint64_t *sum)
{
    add_terms(stream.counters, sum, [&](uint32_t key) { return fingerprint_of_total(&stream, totals, key); });
}

static int store_keys(const mixture *stream, void *keys, uint64_t *sum)
{
    store_mixture<<<BLOCKS, BLOCK>>>(*stream, keys, sum);
    return cudaGetLastError();
}

static int read_totals(const mixture *stream, const void *totals, uint64_t *sum)
{
    mark_totals<<<BLOCKS, BLOCK>>>(*stream, totals, sum);
    return cudaGetLastError();
}

extern "C" const fingerprinter fingerprinter_cuda = {store_keys, read_totals};
