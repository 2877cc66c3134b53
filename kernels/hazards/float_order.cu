// Atomics land in another order on every launch, and each float add rounds, so the same input gives different sums.
// Doubles only move the difference to later digits. Integer adds give one sum in any order.
#include "hazard.cuh"

constexpr uint32_t LAUNCHES = 16, BLOCKS = 256, BLOCK = 256;

// Of either sign, from 2^-20 to 2^20.
__device__ float weight_of(uint32_t event)
{
    return __uint_as_float((generator_random(event) & 0x807FFFFF) | (107 + event % 40) << 23);
}

template <class Sum>
__global__ void add_in_any_order(Sum *sum)
{
    float weight = weight_of(whole_grid().rank);
    if constexpr (std::is_integral_v<Sum>)
        atomicAdd(sum, Sum(__float2ll_rn(weight * 0x1p20f)));
    else
        atomicAdd(sum, Sum(weight));
}

template <class Sum>
static int launch_again_and_again(void *memory)
{
    for (uint32_t launch = 0; launch < LAUNCHES; launch++)
        add_in_any_order<<<BLOCKS, BLOCK>>>(static_cast<Sum *>(memory) + launch);
    return cudaGetLastError();
}

template <class Sum>
static void count_different_sums(const void *memory, finding *found)
{
    const Sum *sums = static_cast<const Sum *>(memory);
    found->expected = 1;
    for (const Sum *sum = sums; sum < sums + LAUNCHES; sum++)
        found->observed += std::find(sums, sum, *sum) == sum;
}

template <class Sum>
constexpr probe make_probe(const char *name, exactness exact, const char *summary)
{
    return {{name, "float_order", summary, exact}, LAUNCHES * BLOCKS * BLOCK, LAUNCHES * sizeof(Sum), 0,
            launch_again_and_again<Sum>,           count_different_sums<Sum>};
}

static constexpr probe probes[] = {
    make_probe<float>("float_sums", UNGUARANTEED, "different sums in 16 launches: atomicAdd on a float"),
    make_probe<double>("double_sums", UNGUARANTEED, "different sums in 16 launches: atomicAdd on a double"),
    make_probe<u64>("fixed_point_sums", EXACT, "different sums in 16 launches: 64-bit fixed point"),
};

extern "C" const probe_set probes_float_order = {"hazards", probes, std::size(probes)};
