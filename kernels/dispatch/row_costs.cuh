// How long a layout for rows takes, in ns beyond the launch. The figures are fitted to the times of random shapes and
// tilings on an H200, and are mostly within a fifth of them; only their ratios matter.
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
          event_ns(reading_ns(job, of.reading) + 0.15f * (of.limbs - 1))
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
        float stray_ns = of.across ? 0.26f / std::min(tiling.group, 8u) + (job->weight_type ? 0.07f : 0) : 0;
        float slot_ns = 0.046f + 0.1f * (of.limbs - 1) + (layout.overwrites ? 0.009f * total_bytes : 0);
        bool stores = layout.overwrites && !job->weight_type;
        float adding_ns = stores ? 0 : std::min(0.026f * total_bytes * slots, ATOMIC_NS * events / tiling.windows);
        float work_ns = shares * of.batch * event_ns + events * stray_ns + slots * slot_ns + adding_ns +
                        THREAD_NS * of.limbs * block;
        float steps_ns =
            200 * of.limbs + ceilf(shares / block) * (45 + 600 * event_ns * of.batch) + 48 * of.limbs * slots / block;
        float waves = ceilf(blocks / std::min<float>(of.resident(layout), floorf(1280 / block)));
        return zeroing_ns(layout) + std::hypot(blocks * work_ns, waves * steps_ns, dram_ns(layout));
    }

    // The keys are taken to be scattered, with an allowance for what a cache would save if they were not.
    float sparse_ns(const row_layout &layout, bool cached) const
    {
        float threads = float(layout.shape.blocks) * layout.shape.block / sms;
        float work_ns = threads * (cached ? 1.3f + 0.8f * of.limbs : 0.3f + event_ns), events = job->events;
        float atomics_ns = events / sms * (job->counters * total_bytes > 64 ? ATOMIC_NS : 0.9f);
        // Atomics on one line take turns. A tile has only one for each key of its cache, or each warp for a hot key.
        float on_a_line = of.length * (cached ? std::min(32.f / job->counters, 1.f) / 4
                                              : std::clamp(32.f / job->counters, 1 / 32.f, 1.f));
        float time_ns = zeroing_ns(layout) + (layout.overwrites ? 0 : missing_l2_ns()) +
                        std::hypot(std::max(work_ns, atomics_ns), 0.7f * on_a_line, dram_ns(layout));
        return cached ? time_ns + 400 + 200 * of.limbs : time_ns * (of.length >= 256 ? 1.05f : 1);
    }

    // With scratch, the strategies for one row sort many counters' keys into buckets.
    float in_turn_ns(bool has_scratch) const
    {
        bool fit = job->counters <= of.slots_of_one_in(1);
        float key_ns = fit ? 0.6f * event_ns : has_scratch && !job->weight_type ? 0.4f + event_ns : 1.1f * ATOMIC_NS;
        float time_ns = of.rows * (!fit               ? 17000.f
                                   : job->weight_type ? 10000.f
                                                      : 6000.f) +
                        std::max(key_ns * job->events / sms, input_ns) + writing_ns;
        return of.across ? std::min(of.rows, 8u) * time_ns : time_ns;
    }

  private:
    static constexpr float DRAM_BYTES_A_NS = 3600;              // between an H100's and an H200's
    static constexpr float ATOMIC_NS = 1.4f, THREAD_NS = 0.75f; // of an SM's time, as are those of an event
    const row_layouts &of;
    const count_job *job;
    uint32_t sms;
    float total_bytes, writing_ns, event_ns, input_ns;

    static float reading_ns(const count_job *job, row_reading reading)
    {
        switch (reading) {
        case row_reading::BYTES:
        case row_reading::SHORTS:
            return 0.045f;
        case row_reading::WORDS:
            return 0.063f;
        case row_reading::LONGS:
        case row_reading::FLOATS:
            return 0.12f;
        case row_reading::SINGLY:
            break;
        }
        return holds_ids(job) ? 0.17f : 0.28f * job_dimension_count(job);
    }

    float zeroing_ns(const row_layout &layout) const
    {
        return layout.overwrites || job->accumulate ? 0 : 800 + writing_ns;
    }

    float dram_ns(const row_layout &layout) const { return input_ns + (layout.overwrites ? writing_ns : 0); }

    // Rows that come in turn fetch each line of their totals once, if one row's fit in L2.
    float missing_l2_ns() const
    {
        float each_ns = 4.f * job->events / sms, kept = job->device.l2_bytes / 2;
        if (totals_bytes(job) <= kept)
            return 0;
        return of.across || job->counters * total_bytes > kept ? each_ns : std::min(each_ns, 1.3f * writing_ns);
    }
};

} // namespace countbench
