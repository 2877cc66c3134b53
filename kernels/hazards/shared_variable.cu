// A __shared__ variable is shared by a block's threads, so ++ races on it too; and it starts with whatever the last
// kernel on that SM left there.
#include "hazard.cuh"

template <bool ZEROED, bool ATOMIC>
__global__ void count_in_shared(uint32_t *total)
{
    extern __shared__ uint32_t count[];
    if (ZEROED && threadIdx.x == 0)
        count[0] = 0;
    __syncthreads();
    if (ATOMIC)
        atomicAdd(count, 1);
    else
        count[0]++;
    __syncthreads();
    if (threadIdx.x == 0)
        *total = count[0];
}

// The kernel first runs correctly on every SM, as it might have earlier in a real program.
template <bool ZEROED, bool ATOMIC>
static int launch(void *memory)
{
    auto *totals = static_cast<uint32_t *>(memory);
    count_in_shared<true, true><<<1024, 1024, sizeof(uint32_t)>>>(totals + 1);
    count_in_shared<ZEROED, ATOMIC><<<1, 1024, sizeof(uint32_t)>>>(totals);
    return cudaGetLastError();
}

template <bool ZEROED, bool ATOMIC>
constexpr probe variant(const char *name, exactness exact, const char *summary)
{
    return {{name, "shared_variable", summary, exact},
            1024,
            2 * sizeof(uint32_t),
            0,
            launch<ZEROED, ATOMIC>,
            read_count<uint32_t, 1024>};
}

static constexpr probe probes[] = {
    variant<true, false>("shared_increment", RACY, "1024 threads do ++ on a __shared__ variable"),
    variant<false, true>("shared_not_zeroed", UNGUARANTEED, "atomicAdd on a __shared__ variable that was never zeroed"),
    variant<true, true>("shared_zeroed_atomic", EXACT, "zero it, __syncthreads(), then atomicAdd"),
};

extern "C" const probe_set probes_shared_variable = {"hazards", probes, std::size(probes)};
