// Narrow counters in shared memory that spill their carries; shared_packed.cuh has the code and the proof.
//
// Wins from where 32-bit counters stop fitting to about twenty times that. Bound by reading the keys while one window
// holds all the counters. Slow where a warp's lanes wait for one word and its window cannot take them, as on runs of a
// few hundred, and on frequent keys in fields of 3 or 4 bits, which carry all the time.
#include "shared_packed.cuh"

static const char *plan_packed(const count_job *job, count_plan *plan)
{
    packed_layout layout = packed_lay_out(job, CARRY_COPIES, nullptr);
    *plan = layout.count;
    plan->scratch_bytes = layout.scratch_bytes;
    return packed_obstacle(job, layout);
}

static int launch(const count_job *job, const count_plan *)
{
    packed_layout layout = packed_lay_out(job, CARRY_COPIES, job->scratch);
    RETURN_IF_ERROR(launch_zeroing(job, layout.zeroed_bytes));
    return with_job_types(job, [&](auto source, auto *) { return packed_launch(job, layout, source); });
}

extern "C" const strategy strategy_shared_packed = {
    .name = "shared_packed",
    .family = "shared",
    .summary = "counters of 16 down to 3 bits in shared memory that spill their carries",
    .exactness = EXACT,
    .in_kernel = false,
    .address_sensitive = false,
    .plan = checked<plan_packed, &strategy_shared_packed>,
    .launch = launch,
};
