// Many keys on many counters: a cache if few of them are used, narrow fields where wide enough ones fit, and otherwise
// partition. In between, fields of 3 or 4 bits beat partition only if no keys are very frequent, whose carries
// would queue. The host lays out the routes that the sizes allow, and sample.cuh chooses among them.
#pragma once

#include "../routes/cached.cuh"
#include "packed.cuh"
#include "partition.cuh"
#include "sample.cuh"

namespace countbench
{

// A longer stretch repays a larger sample.
inline cached_layout cached_lay_out(const count_job *job)
{
    uint32_t blocks = std::max(job->device.sm_count, blocks_that_cannot_wrap(job)), slots = 16384;
    while (tagged_counts<2>::bytes(slots) > job->device.shared_bytes_per_block)
        slots /= 2;
    uint32_t strips = divide_up(job->events / STRIP_KEYS, blocks), draws = strips < 256 ? 1 : strips < 1024 ? 2 : 3;
    return {draws, 0, slots, {blocks, BLOCK_MAX, tagged_counts<2>::bytes(slots)}};
}

struct sampled_layout {
    bool packs, partitions, fits;
    cached_layout cached;
    packed_layout packed;
    partition_layout partition;
    route *chosen;
    size_t zeroed_bytes;
    count_plan shape;
};

inline sampled_layout sampled_lay_out(const count_job *job)
{
    sampled_layout layout = {};
    layout.cached = cached_lay_out(job);
    // Each bit less doubles a frequent key's carries. Where only scattered keys are packed, fewer copies do.
    packed_layout fields = packed_lay_out(job, 1, nullptr);
    bool any_keys = fields.windows == 1 && fields.format.bits >= 5;
    uint32_t carry_copies = fields.windows > 1 ? 1 : fields.format.bits == 5 ? 4 * CARRY_COPIES : CARRY_COPIES;
    layout.packed = packed_lay_out(job, carry_copies, job->scratch);
    // Packing saves and sums all of shared memory, which takes as long as sorting two keys for each word.
    layout.fits = layout.packs = !packed_obstacle(job, layout.packed) && layout.packed.windows <= 2 &&
                                 keys_an_sm(job) >= 2 * layout.packed.windows * layout.packed.window_words;
    layout.partitions = !layout.packs || !any_keys;
    scratch_carver carver = {job->scratch};
    if (layout.packs) {
        layout.zeroed_bytes = layout.packed.zeroed_bytes, layout.shape = layout.packed.shape;
        carver.bytes = layout.shape.scratch_bytes;
    }
    if (layout.partitions) {
        // The parts that start at zero lie together. The rest is shared, since only one of the two will use it.
        void *scratch = reinterpret_cast<void *>(uintptr_t(job->scratch) + layout.zeroed_bytes);
        layout.partition = partition_lay_out(job, scratch), layout.shape = layout.partition.shape;
        layout.fits = !partition_obstacle(job, layout.partition);
        layout.packed.words = layout.partition.segments;
        carver.bytes =
            std::max(carver.bytes + layout.partition.zeroed_bytes, layout.zeroed_bytes + layout.shape.scratch_bytes);
        layout.zeroed_bytes += layout.partition.zeroed_bytes;
    }
    carver.take(layout.chosen, 1);
    layout.shape.scratch_bytes = carver.bytes;
    return layout;
}

// Beyond reading it, sorting a key takes as long as a seventh of a global atomic, and packing it a sixteenth. Either
// takes as long to start as some thousands for each SM. On totals far larger than L2, an atomic takes five times as
// long.
inline choices sampled_choices(const count_job *job, const sampled_layout &layout)
{
    choices among = {layout.packs, layout.partitions, job->counters, next_sample_seed(), layout.cached.slots};
    among.cold_atomic = 5 - std::min<uint64_t>(2 * job->device.l2_bytes / totals_bytes(job), 4);
    while (job->counters >> among.region_bits > 8192)
        among.region_bits++;
    uint64_t to_start = uint64_t(job->device.sm_count) * (layout.partitions ? 4096 : 8192);
    among.atomics_most = BLOCK_MAX / (layout.partitions ? 7 : 16) + BLOCK_MAX * to_start / job->events;
    // Measured on mixes of uniform keys with 1 to 100,000 frequent ones, and with zipf.
    among.equal_most = layout.packed.windows > 1 ? 1e-4f : layout.packed.format.bits == 3 ? 2.5e-3f : 8e-3f;
    return among;
}

template <class Source>
requires(quads_a_load<Source> == 1) int count_by(const count_job *job, sampled_layout layout, Source source)
{
    choices among = sampled_choices(job, layout);
    layout.cached.seed = among.seed;
    RETURN_IF_ERROR(launch_kernel(zero_and_sample<Source>, job, {std::max(job->device.sm_count, 2u), BLOCK_MAX}, source,
                                  among, layout.chosen, zeroing(job, layout.zeroed_bytes)));
    // Behind a long zeroing, a kernel that does nothing takes no time; otherwise it takes least at the end.
    bool cache_first = totals_bytes(job) > job->device.l2_bytes / 2;
    if (cache_first)
        RETURN_IF_ERROR(add_by(job, layout.cached, source, layout.chosen));
    if (layout.partitions)
        RETURN_IF_ERROR(add_by(job, layout.partition, source, layout.chosen));
    if (layout.packs)
        RETURN_IF_ERROR(add_by(job, layout.packed, source, layout.chosen));
    return cache_first ? cudaSuccess : add_by(job, layout.cached, source, layout.chosen);
}

} // namespace countbench
