// Narrow counters in shared memory that spill their carries; routes/packed.cuh has the code.
//
// Wins from where 32-bit counters stop fitting to about twenty times that. Bound by reading the keys while one window
// holds all the counters. Slow where a warp's lanes wait for one word and its table cannot take them, as on runs of a
// few hundred, and on frequent keys in fields of 3 or 4 bits, which carry all the time.
#include "dispatch/packed.cuh"

using namespace countbench;

static const char *plan_packed(const count_job *job, count_plan *plan)
{
    packed_layout layout = packed_lay_out(job, CARRY_COPIES, nullptr);
    *plan = layout.shape;
    return packed_obstacle(job, layout);
}

static int launch(const count_job *job, const count_plan *)
{
    packed_layout layout = packed_lay_out(job, CARRY_COPIES, job->scratch);
    return with_u32_source(job, [&](auto source) { return count_by(job, layout, source); });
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
