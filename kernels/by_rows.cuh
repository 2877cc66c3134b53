// Many keys on many counters: a cache if few of them are used, narrow counters where wide enough ones fit, and
// otherwise partition. In between, fields of 3 or 4 bits beat partition only if the keys are scattered, so that few
// fields fill up. The host lays out the ways that the sizes allow, and sample.cuh chooses among them.
#pragma once

#include "partition.cuh"
#include "sampled_cache.cuh"
#include "shared_packed.cuh"
#include "typed_source.cuh"

struct rows_layout {
    bool packs, partitions, fits;
    packed_layout packed;
    partition_layout partition;
    way *chosen;
    size_t zeroed_bytes, scratch_bytes;
};

inline rows_layout rows_lay_out(const count_job *job, void *scratch)
{
    rows_layout layout = {};
    // Each bit less doubles a frequent key's carries. Those of scattered keys do not queue.
    packed_layout fields = packed_lay_out(job, 1, nullptr);
    bool any_keys = fields.windows == 1 && fields.bits >= 5;
    layout.packed = packed_lay_out(job, !any_keys ? 1 : fields.bits == 5 ? 4 * CARRY_COPIES : CARRY_COPIES, scratch);
    // Packing saves and sums all of shared memory, which takes as long as sorting two keys for each word.
    layout.packs = !packed_obstacle(job, layout.packed) && layout.packed.windows <= 2 &&
                   job->events / job->device.sm_count >= 2 * layout.packed.windows * layout.packed.window_words;
    layout.partitions = !layout.packs || !any_keys;
    if (layout.packs)
        layout.zeroed_bytes = layout.packed.zeroed_bytes, layout.scratch_bytes = layout.packed.scratch_bytes;
    layout.fits = layout.packs;
    if (layout.partitions) {
        // The parts that start at zero lie together. The rest is shared, since only one of the two will use it.
        layout.partition = partition_lay_out(job, reinterpret_cast<void *>(uintptr_t(scratch) + layout.zeroed_bytes));
        layout.fits = !partition_obstacle(job, layout.partition);
        layout.packed.words = layout.partition.segments;
        layout.scratch_bytes = std::max(layout.scratch_bytes + layout.partition.zeroed_bytes,
                                        layout.zeroed_bytes + layout.partition.scratch_bytes);
        layout.zeroed_bytes += layout.partition.zeroed_bytes;
    }
    scratch_carver carver = {scratch, layout.scratch_bytes};
    carver.take(layout.chosen, 1);
    layout.scratch_bytes = carver.bytes;
    return layout;
}

// Beyond reading it, sorting a key takes as long as a seventh of a global atomic, and packing it a sixteenth. Either
// takes as long to start as some thousands for each SM. On totals far larger than L2, an atomic takes five times as
// long.
inline choices rows_choices(const count_job *job, const rows_layout &layout)
{
    choices among = {layout.packs, layout.partitions, job->counters, sampled_cache_slots(job)};
    among.cold_atomic = 5 - std::min<uint64_t>(2 * job->device.l2_bytes / totals_bytes(job), 4);
    while (job->counters >> among.region_bits > 8192)
        among.region_bits++;
    uint64_t to_start = uint64_t(job->device.sm_count) * (layout.partitions ? 4096 : 8192);
    among.atomics_most = BLOCK_MAX / (layout.partitions ? 7 : 16) + BLOCK_MAX * to_start / job->events;
    return among;
}

inline count_plan rows_plan(const rows_layout &layout)
{
    count_plan plan = layout.partitions ? layout.partition.split : layout.packed.count;
    plan.scratch_bytes = layout.scratch_bytes;
    return plan;
}

template <unsigned SOURCES>
int rows_launch(const count_job *job, const rows_layout &layout)
{
    return with_source<SOURCES & ~STORED_NARROW>(job, [&]<class Source>(Source source) -> int {
        RETURN_IF_ERROR(launch_kernel(zero_and_sample<Source>, job, {std::max(job->device.sm_count, 2u), BLOCK_MAX},
                                      source, rows_choices(job, layout), layout.chosen,
                                      zeroing(job, layout.zeroed_bytes)));
        // Behind a long zeroing, a kernel that does nothing takes no time; otherwise it takes least at the end.
        bool cache_first = totals_bytes(job) > job->device.l2_bytes / 2;
        if (cache_first)
            RETURN_IF_ERROR(sampled_cache_launch(job, source, layout.chosen));
        if (layout.partitions)
            RETURN_IF_ERROR(partition_launch(job, layout.partition, source, layout.chosen));
        if (layout.packs)
            RETURN_IF_ERROR(packed_launch(job, layout.packed, source, layout.chosen));
        return cache_first ? cudaSuccess : sampled_cache_launch(job, source, layout.chosen);
    });
}
