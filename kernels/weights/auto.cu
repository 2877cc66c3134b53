// The fastest weighted count that we know. The host chooses a route of routes.cuh by size, against the card's limits:
//   too few events to repay a table in shared memory        sum_directly
//   the counters fit in a table, or in a few windows        sum_in_window
//   otherwise                                               sum_behind_cache
// None needs scratch. Integer sums are exact. A float sum is rounded to double at most once an event, in any order.
#include "routes.cuh"

enum weighted_route { DIRECTLY, IN_WINDOWS, BEHIND_CACHE };

struct weighted_choice {
    weighted_route route;
    count_plan shape;
    route_layout layout;
};

static weighted_choice directly(const count_job *job)
{
    weighted_choice choice = {DIRECTLY};
    plan_shape(job, &choice.shape, 128);
    return choice;
}

static weighted_choice in_windows(const count_job *job, uint32_t windows)
{
    uint32_t size = divide_up(job->counters, windows), teams = std::max(table_blocks(job) / windows, 1u);
    table_shape table = table_of_slots(job, size);
    // With eight copies, lanes that hold one key meet too seldom to be worth looking for.
    return {IN_WINDOWS,
            {teams * windows, BLOCK_MAX, table.bytes()},
            {table, windows, size, table.copies < 8, teams * windows == 1 && !job->accumulate}};
}

static weighted_choice behind_cache(const count_job *job, uint32_t passes)
{
    table_shape table = sampled_slots::shape_for(job, job->weight_type == WEIGHTS_F32 ? 3 : LIMBS_MIN);
    return {BEHIND_CACHE,
            {table_blocks(job), BLOCK_MAX, sampled_slots::bytes_with(table)},
            {table, passes, uint32_t(divide_up(job->counters, passes))}};
}

static weighted_choice choose(const count_job *job)
{
    constexpr uint32_t WINDOWS_MAX = 3, PASSES_MAX = 10;
    uint32_t window_max = shared_room(job) / (LIMBS_MIN * sizeof(uint32_t)) / (WARP + 1) * WARP - WARP;
    uint32_t windows = divide_up(job->counters, window_max);
    uint32_t passes = divide_up(totals_bytes(job), job->device.l2_bytes / 2);
    if (job->counters <= 1024 || (windows <= WINDOWS_MAX && job->events >= 32 * job->counters * windows))
        return in_windows(job, windows);
    if (job->events <= 1 << 17)
        return directly(job);
    return behind_cache(job, passes <= PASSES_MAX && job->events >= job->counters ? passes : 1);
}

static const char *plan_route(const count_job *job, count_plan *plan)
{
    *plan = choose(job).shape;
    return unless_shape_given(job);
}

static int launch_choice(const count_job *job, const weighted_choice &choice)
{
    return with_pairs_and_totals(job, [&]<class Source, class Total>(Source source, Total *totals) {
        auto *kernel = choice.route == DIRECTLY     ? sum_directly<Source, Total>
                       : choice.route == IN_WINDOWS ? sum_in_window<Source, Total>
                                                    : sum_behind_cache<Source, Total>;
        if (choice.layout.alone)
            return launch_kernel(kernel, job, choice.shape, source, job->counters, totals, choice.layout);
        return zero_and_overlap(kernel, job, choice.shape, source, job->counters, totals, choice.layout);
    });
}

static int launch(const count_job *job, const count_plan *)
{
    return launch_choice(job, choose(job));
}

extern "C" const strategy strategy_weighted_auto = {
    .name = "auto",
    .family = "auto",
    .summary = "fixed point in shared memory, with the hot key in registers and the rest in global memory",
    .exactness = EXACT,
    .in_kernel = false,
    .address_sensitive = false,
    .plan = checked<plan_route>,
    .launch = launch,
    .short_streams = nullptr,
    .takes = TAKES_ANY_PAIRS,
};
