// Narrow counters in shared memory that spill their carries; shared_packed.cuh has the code and the proof.
//
// Wins from where 32-bit counters stop fitting to about eight times that. Bound by reading the keys while one window
// holds all the counters. Slow on sorted keys, where a warp's lanes all wait for the same word.
#include "shared_packed.cuh"

template <uint32_t BITS, class Source, class Counter>
__global__ void __launch_bounds__(BLOCK_MAX) shared_packed(Source source, packed_layout layout, Counter *totals)
{
    packed_count<BITS>(source, layout, totals);
}

template <uint32_t BITS, class Counter>
__global__ void shared_packed_sum(packed_layout layout, Counter *totals)
{
    packed_sum<BITS>(layout, totals);
}

static int launch(const count_job *job, const count_plan *plan)
{
    packed_layout layout = packed_lay_out(job, job->scratch);
    RETURN_IF_ERROR(zero_totals(job));
    RETURN_IF_ERROR(cudaMemsetAsync(layout.carries, 0, layout.carries_bytes(), stream_of(job)));
    return with_job_types(job, [&]<class Source, class Counter>(Source source, Counter *totals) {
        return with_field_bits(layout, [&](auto bits) {
            RETURN_IF_ERROR(launch_kernel(shared_packed<bits, Source, Counter>, job, *plan, source, layout, totals));
            return launch_kernel(shared_packed_sum<bits, Counter>, job, packed_sum_shape(layout), layout, totals);
        });
    });
}

extern "C" const strategy strategy_shared_packed = {
    .name = "shared_packed",
    .family = "shared",
    .summary = "16-, 8- or 4-bit counters in shared memory that spill their carries",
    .exactness = EXACT,
    .in_kernel = false,
    .address_sensitive = false,
    .plan = plan_packed,
    .launch = launch,
};
