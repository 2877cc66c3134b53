// Each block adds into exact fixed-point sums in shared memory, with native 32-bit atomics; see limb_table.cuh.
//
// Wins over shared_atomic because nothing is retried, and needs no bound on the weights. Bound by reading the pairs,
// until lanes meet on a hot key with too few copies to part them. Integer sums are exact. A block's float sum is exact
// until it is rounded to double and added to the total, in any order.
#include "limb_table.cuh"

template <class Source, class Total>
__global__ void __launch_bounds__(TABLE_BLOCK, 1)
    sum_in_fixed_point(Source source, uint32_t counters, Total *totals, table_shape shape)
{
    pair_reader reader(source);
    limb_table<Total> table(shape, fit_limbs<Total>(shape.limbs, source, whole_grid()));
    reader.for_each_quad([&](const pair_quad &quad) { add_in_range(table, quad, {0, counters}, totals); });
    merge_table(table, totals, [](uint32_t slot) { return slot; });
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
