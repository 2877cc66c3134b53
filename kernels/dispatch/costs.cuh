// What the thresholds of this folder go by. Their times are an H100's, in ns beyond the launch; only ratios matter.
#pragma once

#include "../launch.cuh"

namespace countbench
{

constexpr float DRAM_BYTES_A_NS = 3100;

inline uint64_t keys_an_sm(const count_job *job)
{
    return job->events / job->device.sm_count;
}

inline uint32_t shared_words_max(const count_job *job)
{
    return job->device.shared_bytes_per_block / sizeof(uint32_t);
}

// A block counts in 32 bits.
inline uint32_t blocks_that_cannot_wrap(const count_job *job)
{
    return 1 + (job->events >> 31);
}

inline bool narrow_keys(const count_job *job)
{
    return key_bytes(job->key_type) < sizeof(uint32_t) && !takes_decoding(job);
}

// The counters that a key of the job's type can name.
inline uint32_t named_counters(const count_job *job)
{
    return narrow_keys(job) ? std::min(job->counters, 1u << 8 * key_bytes(job->key_type)) : job->counters;
}

// Whether the keys are a memory_source.
inline bool reads_words(const count_job *job)
{
    return !job->generator && (job->key_type == KEY_U32 || job->key_type == KEY_I32) && !takes_decoding(job);
}

// Whether a kernel that is not waiting for DRAM takes about twice as long over these keys.
inline bool slow_to_decode(const count_job *job)
{
    return !job->generator && !reads_words(job) && !narrow_keys(job);
}

// For scattered keys. Totals that L2 cannot hold make each a trip to DRAM.
inline float global_atomics_ns(const count_job *job)
{
    float overflow = float(totals_bytes(job)) / job->device.l2_bytes;
    return (overflow < 0.5f ? 1.35f : overflow < 2 ? 4.5f : 8) * keys_an_sm(job) - 300;
}

// With fewer keys an SM, global atomics are done before a partition has started.
constexpr uint32_t PARTITION_KEYS_MIN = 14000;

// A thread's launches get the same seeds in every run of a program. With one seed for all, a stream could be built that
// misleads every sample.
inline uint32_t next_sample_seed()
{
    static thread_local uint32_t launches;
    return generator_random(launches++);
}

} // namespace countbench
