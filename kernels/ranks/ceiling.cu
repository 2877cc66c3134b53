// Reads every key and writes it as its rank: a copy, the speed that no strategy can pass.
//
// It leaves the totals alone, and proves that it saw every key as ../ceiling.cu does.
#include "../routes/rank_arrays.cuh"

using namespace countbench;

constexpr int BLOCK = 256, KEYS = 8; // a thread

static __global__ void __launch_bounds__(BLOCK) rank_ceiling(rank_arrays arrays, uint32_t *checksums)
{
    assume_one_dimension();
    u64 first = first_of_thread<KEYS>();
    uint32_t words[KEYS], sum = 0;
    with_key_width(arrays.key_size, [&]<class Key>(Key) {
        decltype(Key() + 0u) stored[KEYS];
        arrays.load_as<Key>(first, stored);
        for (int i = 0; i < KEYS; i++)
            words[i] = uint32_t(stored[i]) + uint32_t(u64(stored[i]) >> 32);
    });
    arrays.store(first, words);
    for (int i = 0; i < KEYS; i++)
        sum += first + i * WARP < arrays.events ? words[i] + 1 : 0;
    sum = block_sum(sum);
    if (threadIdx.x == 0)
        checksums[blockIdx.x] = sum;
}

static const char *plan_copy(const count_job *job, count_plan *plan)
{
    *plan = tile_shape(job, BLOCK, KEYS);
    plan->scratch_bytes = plan->blocks * sizeof(uint32_t);
    return unless_too_many_to_rank(job);
}

static int launch(const count_job *job, const count_plan *plan)
{
    return launch_kernel(rank_ceiling, job, *plan, rank_arrays(job), static_cast<uint32_t *>(job->scratch));
}

extern "C" const strategy strategy_ranks_ceiling = {
    .name = "ceiling",
    .family = "ceiling",
    .summary = "copies the keys to the ranks and counts nothing",
    .exactness = EXACT,
    .in_kernel = false,
    .address_sensitive = false,
    .plan = checked<plan_copy, &strategy_ranks_ceiling>,
    .launch = launch,
    .short_streams = nullptr,
    .takes = TAKES_EVERY_RANKED_JOB,
};
