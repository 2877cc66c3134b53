// The fastest weighted count that we know; routes.cuh has the kernels. The host chooses by size and the card's limits:
//   too few events to repay a table in shared memory     global atomics, less those of a hot key and of runs
//   the counters fit in a table, or in a few windows     fixed point in shared memory
//   otherwise                                            the same for the frequent keys, before global atomics
// None needs scratch. Integer sums are exact. A float sum is rounded to double at most once an event, in any order.
#include "routes.cuh"

struct weighted_route {
    count_plan shape;
    bool direct;
    block_layout layout;
};

static weighted_route directly(const count_job *job)
{
    weighted_route route = {{}, true};
    plan_shape(job, &route.shape, 128);
    return route;
}

static weighted_route by_block(const count_job *job, block_layout layout)
{
    count_plan shape = layout.cached ? table_grid(job, 0, job->device.sm_count) : table_grid(job, layout.table.slots);
    shape.blocks = std::max(shape.blocks / layout.windows, 1u) * layout.windows;
    shape.shared_bytes = layout.cached ? sampled_slots::bytes_with(layout.table) : layout.table.bytes();
    if (job->weight_type == WEIGHTS_F32 && layout.table.limbs < LIMBS_SPANNING) {
        layout.spanning = sampled_slots::shape_for(job, LIMBS_SPANNING);
        shape.shared_bytes = std::max(shape.shared_bytes, sampled_slots::bytes_with(layout.spanning));
    }
    layout.alone = shape.blocks == 1 && !job->accumulate;
    return {shape, false, layout};
}

static weighted_route in_windows(const count_job *job, uint32_t windows)
{
    return by_block(job, {windows, table_of_slots(job, divide_up(job->counters, windows)), false});
}

static weighted_route behind_cache(const count_job *job, uint32_t passes)
{
    uint32_t limbs = LIMBS_MIN + (job->weight_type == WEIGHTS_F32);
    return by_block(job, {1, sampled_slots::shape_for(job, limbs), true, passes});
}

// Passes pay if the totals crowd L2 and the events come back to them.
static uint32_t passes_if_scattered(const count_job *job)
{
    constexpr uint32_t PASSES_MAX = 16;
    uint64_t kept_bytes = job->device.l2_bytes / 5 * 2, bytes = totals_bytes(job);
    bool pay = bytes > job->device.l2_bytes / 2 && bytes <= PASSES_MAX * kept_bytes && job->events >= job->counters;
    return pay ? divide_up(bytes, kept_bytes) : 1;
}

static weighted_route choose(const count_job *job)
{
    constexpr uint32_t WINDOWS_MAX = 4;
    uint32_t window_max = shared_room(job) / (LIMBS_MIN * sizeof(uint32_t)) / (WARP + 1) * WARP - WARP;
    uint32_t windows = divide_up(job->counters, window_max);
    if (windows <= WINDOWS_MAX && job->events >= 2048 + 16 * job->counters * windows)
        return in_windows(job, windows);
    return job->events <= 1 << 17 ? directly(job) : behind_cache(job, passes_if_scattered(job));
}

static const char *plan_route(const count_job *job, count_plan *plan)
{
    *plan = choose(job).shape;
    return unless_shape_given(job);
}

static int launch_route(const count_job *job, const weighted_route &route)
{
    return with_pairs_and_totals<true>(job, [&]<class Source, class Total>(Source source, Total *totals) {
        if (route.direct)
            return zero_and_overlap(sum_directly<Source, Total>, job, route.shape, source, job->counters, totals);
        auto *kernel = sum_by_block<Source, Total>;
        if (route.layout.alone)
            return launch_kernel(kernel, job, route.shape, source, job->counters, totals, route.layout);
        return zero_and_overlap(kernel, job, route.shape, source, job->counters, totals, route.layout);
    });
}

static int launch(const count_job *job, const count_plan *)
{
    return launch_route(job, choose(job));
}

static const char *const routes[] = {nullptr};

extern "C" const strategy strategy_weighted_auto = {
    .name = "auto",
    .family = "auto",
    .summary = "fixed point in shared memory, with the hot key in registers and the rest in global memory",
    .exactness = EXACT,
    .in_kernel = false,
    .address_sensitive = false,
    .plan = checked<plan_route, &strategy_weighted_auto>,
    .launch = launch,
    .short_streams = nullptr,
    .takes = TAKES_ANY_PAIRS,
    .routes = routes,
};
