// What the two block_counter strategies share: their launch, and the shared memory that the counter is given.
#pragma once

#include "../block.cuh"
#include "../countbench/counter.cuh"

// A block on each SM, unless the job asks for a shape. With no limit, the counter gets what fit_to_launch would give
// it, which cannot be called here, as a plan must not need the device.
inline uint32_t plan_counter(const count_job *job, count_plan *plan)
{
    const device_limits &device = job->device;
    plan_shape(job, plan);
    if (!job->threads)
        plan->blocks = std::min(plan->blocks, device.sm_count * (BLOCK_MAX / plan->block));
    if (job->shared_limit)
        return std::min(job->shared_limit, device.shared_bytes_per_block);
    return countbench::bytes_to_spare(device.shared_bytes_per_sm, divide_up(plan->blocks, device.sm_count),
                                      std::min(device.threads_per_sm / plan->block, 16u), plan->block, 1024);
}
