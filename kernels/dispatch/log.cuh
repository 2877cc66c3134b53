// The log of countbench/key_log.cuh: its place in a job's scratch, and counting it after the kernel that filled it.
#pragma once

#include "../countbench/key_log.cuh"
#include "sampled.cuh"

namespace countbench
{

struct log_layout {
    key_log log;
    count_job counting; // of a full log
    size_t scratch_bytes;
};

// The job has the totals, the scratch and the stream. A log that no route can count has no capacity.
inline log_layout log_lay_out(const count_job *job, uint64_t keys)
{
    log_layout layout = {{}, *job};
    layout.log.capacity = std::min<uint64_t>(keys, log_writer::CAPACITY_MAX) / log_writer::CHUNK * log_writer::CHUNK;
    scratch_carver carver = {job->scratch};
    carver.take(layout.log.reserved, 1);
    carver.take(layout.log.keys, layout.log.capacity);
    count_job &counting = layout.counting;
    counting.keys = layout.log.keys, counting.events = layout.log.capacity, counting.accumulate = true;
    counting.generator = nullptr, counting.simulated = false;
    counting.threads = counting.block = counting.route = 0;
    counting.scratch = reinterpret_cast<void *>(uintptr_t(job->scratch) + carver.bytes);
    sampled_layout routes = counting.events ? sampled_lay_out(&counting) : sampled_layout{};
    layout.scratch_bytes = carver.bytes + routes.shape.scratch_bytes;
    return routes.fits ? layout : log_layout{};
}

// Room for so many events, and for the padding that resident warps leave.
inline log_layout log_for_events(const count_job *job)
{
    return log_lay_out(job, job->events + job->device.sm_count * job->device.threads_per_sm / WARP * log_writer::CHUNK);
}

// The largest that fits. Counting takes tens of microseconds to start, in which global atomics take a million keys.
inline log_layout log_within(const count_job *job, size_t scratch_bytes)
{
    for (uint64_t keys = scratch_bytes / sizeof(uint32_t); keys >= 1 << 20; keys -= keys / 64)
        if (log_layout layout = log_lay_out(job, keys); layout.log.capacity && layout.scratch_bytes <= scratch_bytes)
            return layout;
    return {};
}

// Before the kernel.
inline cudaError_t log_start(const log_layout &layout)
{
    return cudaMemsetAsync(layout.log.reserved, 0, sizeof *layout.log.reserved, stream_of(&layout.counting));
}

// After it: adds the log's keys to the totals.
inline int log_count(const log_layout &layout)
{
    logged_source source = {memory_source(layout.log.keys, layout.log.capacity), layout.log.reserved};
    return count_by(&layout.counting, sampled_lay_out(&layout.counting), source);
}

} // namespace countbench
