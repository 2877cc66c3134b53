// How long a layout for rows takes, in ns beyond the launch. The figures are fitted to the times of random shapes and
// tilings on an H100, and are mostly within a fifth of them; only their ratios matter.
#pragma once

#include "row_layouts.cuh"

#include <cmath>

namespace countbench
{

class row_costs
{
  public:
    explicit row_costs(const row_layouts &layouts)
        : of(layouts), job(layouts.job), sms(job->device.sm_count), total_bytes(counter_bytes(job->counter_type)),
          writing_ns(totals_bytes(job) / DRAM_BYTES_A_NS),
          event_ns(reading_ns(job, of.reading) + 0.16f * (of.limbs - 1))
    {
        float bytes = weight_bytes(job->weight_type);
        for (uint32_t d = 0; d < job_dimension_count(job); d++)
            bytes += key_bytes(job_dimension(job, d).type);
        bytes *= job->events;
        input_ns = bytes > job->device.l2_bytes / 2 ? bytes / DRAM_BYTES_A_NS : 0;
    }

    // An SM's work, the steps that its blocks take in turn, and DRAM overlap in part.
    float dense_ns(const row_layout &layout) const
    {
        const row_tiling &tiling = layout.tiling;
        float block = layout.shape.block, slots = layout.table.slots, events = float(tiling.group) * tiling.part;
        float shares = tiling.group * divide_up(tiling.part, of.batch), blocks = divide_up(layout.shape.blocks, sms);
        float stray_ns = of.across ? 0.1f * key_bytes(job_dimension(job, 0).type) / std::min(tiling.group, 8u) : 0;
        float slot_ns = 0.01f + 0.11f * (of.limbs - 1) + (layout.overwrites ? 0.016f * total_bytes : 0);
        bool stores = layout.overwrites && !job->weight_type;
        float adding_ns = stores ? 0 : std::min(0.043f * total_bytes * slots, ATOMIC_NS * events / tiling.windows);
        float work_ns =
            shares * of.batch * event_ns + events * stray_ns + slots * slot_ns + adding_ns + 0.5f * of.limbs * block;
        float steps_ns =
            290 * of.limbs + ceilf(shares / block) * (190 + 440 * event_ns * of.batch) + 42 * of.limbs * slots / block;
        float waves = ceilf(blocks / std::min<float>(of.resident(layout), floorf(1280 / block)));
        return zeroing_ns(layout) + std::min(missing_l2_ns(layout), 0.8f * writing_ns) +
               std::hypot(blocks * work_ns, waves * steps_ns, dram_ns(layout));
    }

    // The keys are taken to be scattered, with an allowance for what a cache would save if they were not.
    float sparse_ns(const row_layout &layout, bool cached) const
    {
        const row_tiling &tiling = layout.tiling;
        float block = layout.shape.block, blocks = divide_up(layout.shape.blocks, sms),
              group = std::min(tiling.group, of.rows);
        float read_ns = reading_ns(job, row_reading::SINGLY), row_bytes = job->counters * total_bytes;
        float thread_ns = cached ? 0.65f + 0.8f * (of.limbs - 1) + 7.6f * read_ns : 0.5f + 3.2f * read_ns;
        float stray_ns = of.across && tiling.group < 8 ? 0.47f * group * of.length / tiling.parts : 0;
        float atomics_ns = float(job->events) / tiling.tiles() * (row_bytes > 64 ? ATOMIC_NS : 0.55f);
        // Atomics on one line take turns. A cache spares most, and a warp those of a hot key, if its lanes are in one
        // row.
        float on_a_line = std::min<float>(128 / row_bytes, of.rows);
        on_a_line = cached ? on_a_line / 4 : std::max(on_a_line, of.across ? 1 / 8.f : 1 / 32.f);
        float busy_ns = blocks * std::hypot(block * thread_ns + stray_ns, atomics_ns);
        float start_ns = 2000 * read_ns + (cached ? 350 * of.limbs : 0) +
                         (layout.overwrites ? 1.8f * group * tiling.window * total_bytes / block : 0);
        float time_ns = start_ns + zeroing_ns(layout) + missing_l2_ns(layout) +
                        std::hypot(busy_ns, 0.86f * of.length * on_a_line, dram_ns(layout));
        return !cached && of.length >= 256 ? 1.05f * time_ns : time_ns;
    }

    // With scratch, the strategies for one row sort many counters' keys into buckets.
    float in_turn_ns(bool has_scratch) const
    {
        bool fit = job->counters <= of.slots_of_one_in(1);
        float each_ns = fit                ? 0.6f * event_ns
                        : !has_scratch     ? 1.1f * ATOMIC_NS
                        : job->weight_type ? 1.1f
                                           : 0.4f + event_ns;
        float row_ns = !fit ? 22000 : job->weight_type ? 10000 : 6000;
        float time_ns = of.rows * row_ns + std::max(each_ns * job->events / sms, input_ns) + writing_ns;
        return of.across ? std::min(of.rows, 8u) * time_ns : time_ns;
    }

  private:
    static constexpr float DRAM_BYTES_A_NS = 3100;
    static constexpr float ATOMIC_NS = 1.3f; // of an SM's time, as are those of a key, an event, a slot and a thread
    const row_layouts &of;
    const count_job *job;
    uint32_t sms;
    float total_bytes, writing_ns, event_ns, input_ns;

    static float reading_ns(const count_job *job, row_reading reading)
    {
        switch (reading) {
        case row_reading::BYTES:
        case row_reading::SHORTS:
            return 0.051f;
        case row_reading::WORDS:
            return 0.066f;
        case row_reading::LONGS:
        case row_reading::FLOATS:
            return 0.12f;
        case row_reading::SINGLY:
            break;
        }
        return holds_ids(job) ? 0.14f : 0.29f * job_dimension_count(job);
    }

    float zeroing_ns(const row_layout &layout) const
    {
        return layout.overwrites || job->accumulate ? 0 : 700 + writing_ns;
    }

    float dram_ns(const row_layout &layout) const { return input_ns + (layout.overwrites ? writing_ns : 0); }

    // Rows that come in turn fetch each line of their totals once, if one row's fit in L2.
    float missing_l2_ns(const row_layout &layout) const
    {
        float each_ns = 3.f * job->events / sms, kept = job->device.l2_bytes / 2;
        if (layout.overwrites || totals_bytes(job) <= kept)
            return 0;
        return of.across || job->counters * total_bytes > kept ? each_ns : std::min(each_ns, 1.2f * writing_ns);
    }
};

} // namespace countbench
