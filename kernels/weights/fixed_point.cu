// Each block adds into exact fixed-point sums in shared memory, with native 32-bit atomics;
// countbench/fixed_point.cuh has the table.
//
// Wins over shared_atomic because nothing is retried, and needs no bound on the weights. Bound by reading the pairs,
// until lanes meet on a hot key with too few copies to part them. Integer sums are exact. A block's float sum is exact
// until it is rounded to double and added to the total, in any order.
#include "../dispatch/weight_tables.cuh"
#include "pairs.cuh"

using namespace countbench;

template <class Source, class Total>
__global__ void __launch_bounds__(TABLE_BLOCK, 1)
    sum_in_fixed_point(const __grid_constant__ Source source, uint32_t, Total *totals, limb_shape shape)
{
    assume_one_dimension();
    pair_reader reader(source);
    limb_table<typename Source::weight> table(shared_words(), shape,
                                              fit_limbs(shape.limbs, source, whole_grid()).lowest);
    table.clear();
    __syncthreads();
    reader.for_each_quad([&](const auto &quad) {
        table.add(quad.keys, quad.weights, [&](int i, Total spilled) { atomicAdd(&totals[quad.keys[i]], spilled); });
    });
    __syncthreads();
    table.for_each([&](uint32_t key, Total sum) {
        if (sum != 0)
            atomicAdd(&totals[key], sum);
    });
}

static const char *plan_fixed_point(const count_job *job, count_plan *plan)
{
    return plan_table(job, plan, job->counters, table_of_slots(job, job->counters).bytes());
}

static int launch(const count_job *job, const count_plan *plan)
{
    return zero_and_sum(job, plan, INSTANCE_OF(sum_in_fixed_point), table_of_slots(job, job->counters));
}

extern "C" const strategy strategy_weighted_fixed_point = {
    .name = "fixed_point",
    .family = "shared",
    .summary = "exact long integers in shared memory, from 32-bit atomics and their carries",
    .exactness = EXACT,
    .in_kernel = false,
    .address_sensitive = false,
    .plan = checked<plan_fixed_point, &strategy_weighted_fixed_point>,
    .launch = launch,
    .short_streams = nullptr,
    .takes = TAKES_ANY_PAIRS,
};
