// Narrow counters in shared memory that spill their carries; shared_packed.cuh has the code and the proof.
//
// Wins from where 32-bit counters stop fitting to about twenty times that. Bound by reading the keys while one window
// holds all the counters. Slow on sorted keys, where a warp's lanes all wait for the same word.
#include "shared_packed.cuh"

#include "hot_key.cuh"

template <class Source>
__global__ void __launch_bounds__(BLOCK_MAX)
    shared_packed(Source source, const __grid_constant__ packed_layout layout, ranged_totals totals)
{
    hot_key hot(source);
    packed_count(source, layout, [&](uint32_t key) { return hot.takes(key); });
    hot.add_to(totals, blockIdx.x % layout.windows * layout.window_words * layout.fields,
               layout.window_words * layout.fields);
    add_loose_keys(source, totals);
}

static const char *plan_packed(const count_job *job, count_plan *plan)
{
    packed_layout layout = packed_lay_out(job, tile_stream(job, BLOCK_MAX), nullptr);
    *plan = layout.count;
    plan->scratch_bytes = layout.scratch_bytes;
    return packed_obstacle(job, layout);
}

static int launch(const count_job *job, const count_plan *plan)
{
    packed_layout layout = packed_lay_out(job, tile_stream(job, BLOCK_MAX), job->scratch);
    RETURN_IF_ERROR(zero_totals(job));
    RETURN_IF_ERROR(cudaMemsetAsync(job->scratch, 0, layout.zeroed_bytes, stream_of(job)));
    return with_job_types(job, [&]<class Source>(Source source, auto *) {
        RETURN_IF_ERROR(launch_kernel(shared_packed<Source>, job, *plan, source, layout, ranged_totals(job)));
        return launch_kernel(packed_sum, job, layout.sum, layout, ranged_totals(job));
    });
}

extern "C" const strategy strategy_shared_packed = {
    .name = "shared_packed",
    .family = "shared",
    .summary = "counters of 16 down to 3 bits in shared memory that spill their carries",
    .exactness = EXACT,
    .in_kernel = false,
    .address_sensitive = false,
    .plan = checked<plan_packed>,
    .launch = launch,
};
