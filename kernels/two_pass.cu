// No atomics at all: every thread has private counters, each block writes its totals to a helper array, and a second
// kernel sums the blocks.
//
// One counter lives in a register, and the first pass is bound by reading the keys; on small inputs the second launch
// costs more than the atomics it avoids. More counters live in shared memory while 128 threads' copies fit, and after
// that in global memory, with as many threads as PRIVATE_BUDGET_BYTES allows. Exact because no word has two writers.
#include "block.cuh"

constexpr size_t PRIVATE_BUDGET_BYTES = size_t(1) << 30;
constexpr uint32_t SHARED_THREADS_MIN = 128;

template <class Source>
__global__ void __launch_bounds__(BLOCK_MAX) two_pass_one(Source source, uint32_t *of_block)
{
    uint32_t count = 0;
    for_each_key<4>(source, [&](uint32_t key) { count += key == 0; });
    count = block_sum(count);
    if (threadIdx.x == 0)
        of_block[blockIdx.x] = count;
}

// A block's counters are a matrix with a column for each thread, so that no two lanes meet in a shared-memory bank.
template <bool IN_SHARED, class Source>
__global__ void __launch_bounds__(BLOCK_MAX) two_pass_many(Source source, uint32_t counters, uint32_t *of_block)
{
    uint32_t *after_helper = of_block + size_t(gridDim.x) * counters;
    uint32_t *matrix = IN_SHARED ? shared_words() : after_helper + size_t(blockIdx.x) * blockDim.x * counters;
    for (uint32_t row = 0; row < counters; row++)
        matrix[row * blockDim.x + threadIdx.x] = 0;
    for_each_key<4>(source, [&](uint32_t key) {
        if (key < counters)
            matrix[key * blockDim.x + threadIdx.x]++;
    });
    __syncthreads();
    for (uint32_t row = threadIdx.x; row < counters; row += blockDim.x) {
        uint32_t sum = 0;
#pragma unroll 8
        for (uint32_t column = 0; column < blockDim.x; column++)
            sum += matrix[row * blockDim.x + (column ^ threadIdx.x % WARP)];
        of_block[size_t(row) * gridDim.x + blockIdx.x] = sum;
    }
}

// One block for each counter.
template <class Counter>
__global__ void two_pass_sum(const uint32_t *of_block, uint32_t blocks, Counter *totals)
{
    Counter sum = 0;
    for (uint32_t i = threadIdx.x; i < blocks; i += blockDim.x)
        sum += of_block[size_t(blockIdx.x) * blocks + i];
    sum = block_sum(sum);
    if (threadIdx.x == 0)
        totals[blockIdx.x] = sum;
}

static const char *plan_passes(const count_job *job, count_plan *plan)
{
    size_t copy_bytes = job->counters * sizeof(uint32_t), private_bytes = 0;
    uint32_t fit_shared = std::min<size_t>(job->device.shared_bytes_per_block / copy_bytes / WARP * WARP, BLOCK_MAX);
    if (job->counters == 1) {
        plan_shape(job, plan);
    } else if (fit_shared >= std::max(job->block, SHARED_THREADS_MIN)) {
        plan->shared_bytes = fit_shared * copy_bytes;
        plan_shape(job, plan, fit_shared);
    } else {
        plan_shape(job, plan, WARP);
        size_t affordable = PRIVATE_BUDGET_BYTES / copy_bytes / plan->block;
        if (affordable < (job->threads ? plan->blocks : job->device.sm_count))
            return "private counters for enough threads exceed the budget of 1 GiB";
        plan->blocks = std::min<size_t>(plan->blocks, affordable);
        private_bytes = copy_bytes * plan->blocks * plan->block;
    }
    plan->scratch_bytes = copy_bytes * plan->blocks + private_bytes;
    return unless_block_wraps(job, plan->blocks);
}

static int launch(const count_job *job, const count_plan *plan)
{
    auto *of_block = static_cast<uint32_t *>(job->scratch);
    return with_any_events(job, [&](auto source, auto *totals) {
        using Source = decltype(source);
        auto many = plan->shared_bytes ? two_pass_many<true, Source> : two_pass_many<false, Source>;
        RETURN_IF_ERROR(job->counters == 1 ? launch_kernel(two_pass_one<Source>, job, *plan, source, of_block)
                                           : launch_kernel(many, job, *plan, source, job->counters, of_block));
        return launch_kernel(two_pass_sum<std::remove_pointer_t<decltype(totals)>>, job, {job->counters, 256}, of_block,
                             plan->blocks, totals);
    });
}

extern "C" const strategy strategy_two_pass = {
    .name = "two_pass",
    .family = "private",
    .summary = "private counters for each thread and a second kernel to sum them; no atomics",
    .exactness = EXACT,
    .in_kernel = true,
    .address_sensitive = false,
    .plan = checked<plan_passes, &strategy_two_pass>,
    .launch = launch,
    .short_streams = nullptr,
    .takes = TAKES_SIMULATED,
};
