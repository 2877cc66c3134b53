// How long a layout for rows takes, in ns beyond the launch. The figures are fitted to the times of random shapes and
// tilings on an H100, and then moved so that a choice is seldom slower than global atomics. Only their ratios matter.
#pragma once

#include "costs.cuh"
#include "row_layouts.cuh"

#include <cmath>

namespace countbench
{

class row_costs
{
  public:
    explicit row_costs(const row_layouts &layouts)
        : of(layouts), job(layouts.job), sms(job->device.sm_count), total_bytes(counter_bytes(job->counter_type)),
          writing_ns(totals_bytes(job) / DRAM_BYTES_A_NS)
    {
        // A gap between values comes with them, up to the 64 bytes that DRAM gives at once. It may hold the other
        // dimensions, which saves reading it from DRAM again, but not from L2.
        float bytes = weight_bytes(job->weight_type);
        for (uint32_t d = 0, dimensions = job_dimension_count(job); d < dimensions; d++) {
            dimension values = job_dimension(job, d);
            float step = std::max<uint64_t>(of.across ? values.row_stride : values.stride, 1);
            float fetched = std::min(step * key_bytes(values.type), 64.f);
            fetched_bytes += fetched, bytes += fetched / std::min<float>(step, dimensions);
            binning bins = binning_of(&values.range, values.type);
            singly_ns += holds_ids(job) ? 0.12f : bins == BINS_BY_TYPE ? 0.13f : bins == BINS_EVEN ? 0.24f : 0.55f;
        }
        bytes *= job->events;
        input_ns = bytes > job->device.l2_bytes / 2 ? bytes / DRAM_BYTES_A_NS : 0;
        float vector_ns = of.reading == row_reading::FLOATS  ? 0.16f
                          : of.reading == row_reading::LONGS ? 0.094f
                                                             : 0.041f;
        event_ns = (of.reading == row_reading::SINGLY ? singly_ns : vector_ns) + 0.12f * (of.limbs - 1);
    }

    // An SM's work, the steps that its blocks take in turn, and DRAM overlap in part.
    float dense_ns(const row_layout &layout) const
    {
        const row_tiling &tiling = layout.tiling;
        float block = layout.shape.block, slots = layout.table.slots, events = float(tiling.group) * tiling.part;
        float shares = tiling.group * divide_up(tiling.part, of.batch), blocks = divide_up(layout.shape.blocks, sms);
        float fetching_ns = 0.78f * stray_lines(tiling) + 0.0071f * fetched_bytes;
        float slot_ns = 0.027f + 0.084f * (of.limbs - 1) + (layout.overwrites ? 0.013f * total_bytes : 0);
        bool stores = layout.overwrites && !job->weight_type;
        float adding_ns = stores ? 0 : std::min(0.037f * total_bytes * slots, ATOMIC_NS * events / tiling.windows);
        float work_ns = shares * of.batch * event_ns + events * fetching_ns + slots * slot_ns + adding_ns +
                        0.74f * of.limbs * block;
        float steps_ns =
            550 * of.limbs + ceilf(shares / block) * (400 + 410 * event_ns * of.batch) + 81 * of.limbs * slots / block;
        float waves = ceilf(blocks / std::min<float>(of.resident(layout), floorf(1280 / block)));
        // Rows of a few events have little to combine. A table repays them only where it spares the zeroing, for ids.
        if (of.reading == row_reading::SINGLY && of.length <= (job->accumulate ? 8 : holds_ids(job) ? 0 : 4))
            work_ns *= 2;
        return zeroing_ns(layout) + std::min(missing_l2_ns(layout), 0.49f * writing_ns) +
               std::hypot(blocks * work_ns, waves * steps_ns, dram_ns(layout) + 0.1f * (tiling.windows - 1) * input_ns);
    }

    // The keys are taken to be scattered, with an allowance for what a cache would save if they were not.
    float sparse_ns(const row_layout &layout) const
    {
        const row_tiling &tiling = layout.tiling;
        bool cached = layout.route == row_route::CACHED;
        float block = layout.shape.block, blocks = divide_up(layout.shape.blocks, sms),
              group = std::min(tiling.group, of.rows);
        float share_ns = row_batch(layout.route, job->weight_type) * singly_ns, row_bytes = job->counters * total_bytes;
        float thread_ns = 1.3f + 0.62f * (of.limbs - 1) + 0.72f * share_ns + (cached ? 0.77f * of.limbs : 0);
        float stray_ns = 0.19f * stray_lines(tiling) * group * of.length / tiling.parts;
        float atomics_ns = float(job->events) / tiling.tiles() * (row_bytes > 64 ? ATOMIC_NS : 0.7f);
        // Atomics on one line take turns. A cache spares most, and a warp those of a hot key, if its lanes are in one
        // row.
        float on_a_line = std::min<float>(128 / row_bytes, of.rows);
        on_a_line = cached ? 0.071f * on_a_line : std::max(on_a_line, of.across ? 0.09f : 0);
        float busy_ns = blocks * std::hypot(block * thread_ns + stray_ns, atomics_ns);
        float start_ns = 420 * share_ns + (cached ? 680 * of.limbs : 0) +
                         (layout.overwrites ? 0.61f * group * tiling.window * total_bytes / block : 0);
        float time_ns = start_ns + zeroing_ns(layout) + missing_l2_ns(layout) +
                        std::hypot(busy_ns, 0.98f * of.length * on_a_line, dram_ns(layout));
        return time_ns * (!cached && of.length >= 256 ? 1.1f : 1) * (layout.overwrites ? 1.1f : 1);
    }

    // With scratch, the strategies for one row sort many counters' keys into buckets.
    float in_turn_ns(bool has_scratch) const
    {
        bool fit = job->counters <= of.slots_of_one_in(1);
        float each_ns = fit            ? 0.52f * event_ns
                        : !has_scratch ? 1.1f * ATOMIC_NS + event_ns
                                       : (job->weight_type ? 1.5f : 0.68f) + 1.6f * event_ns;
        float row_ns = !fit ? 16000 : job->weight_type ? 9000 : 6600;
        float time_ns = of.rows * row_ns + std::max(each_ns * job->events / sms, input_ns) + writing_ns;
        return of.across ? std::min(of.rows, 8u) * time_ns : time_ns;
    }

  private:
    static constexpr float ATOMIC_NS = 1.3f; // of an SM's time, as are those of a key, an event, a slot and a thread
    const row_layouts &of;
    const count_job *job;
    uint32_t sms;
    float total_bytes, writing_ns, event_ns, input_ns;
    float singly_ns = 0, fetched_bytes = 0; // to read an event without vectors; what that takes from L2

    // The lines that an event has to itself, where the rows lie side by side and a tile has few of them.
    float stray_lines(const row_tiling &tiling) const
    {
        if (!of.across)
            return 0;
        dimension first = job_dimension(job, 0);
        float side_by_side = std::min({tiling.group, of.rows, WARP});
        return job_dimension_count(job) * std::min(1 / side_by_side, first.stride * key_bytes(first.type) / 128.f);
    }

    // A busy host takes longer to queue it than the device to start it.
    float zeroing_ns(const row_layout &layout) const
    {
        return layout.overwrites || job->accumulate ? 0 : (job->host_bound ? 4000 : 900) + writing_ns;
    }

    float dram_ns(const row_layout &layout) const { return input_ns + (layout.overwrites ? writing_ns : 0); }

    // Rows that come in turn fetch each line of their totals once, if one row's fit in L2.
    float missing_l2_ns(const row_layout &layout) const
    {
        float each_ns = 1.8f * job->events / sms, kept = job->device.l2_bytes / 2;
        if (layout.overwrites || totals_bytes(job) <= kept)
            return 0;
        return of.across || job->counters * total_bytes > kept ? each_ns : std::min(each_ns, 0.78f * writing_ns);
    }
};

} // namespace countbench
