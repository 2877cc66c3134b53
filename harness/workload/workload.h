/* What a strategy is given to count, and how it is timed. axis.h has a row for each field. */
#pragma once

#include "harness/keys/key_array.h"
#include "kernels/strategy.h"

#define EVENTS_MAX ((uint64_t)1 << 36)

enum source { SOURCE_MEMORY, SOURCE_GENERATED };

enum timing {
    TIMING_DEVICE,    /* the device's own time */
    TIMING_WALL,      /* the host's time to launch and synchronise */
    TIMING_ROUNDTRIP, /* the same, with copying the keys in and the totals out */
    TIMING_GRAPH,     /* the device's time for one of many counts that follow each other, with a warm cache */
    TIMINGS
};

enum code { CODE_DEFAULT, CODE_JIT /* the copies of the strategies that the driver compiles */ };

/* The events. Equal streams have equal totals, whatever their source. */
struct stream {
    enum distribution distribution;
    uint32_t counters;
    double hit_rate;
    uint64_t events;
    const struct key_array *file; /* for DISTRIBUTION_FILE: repeated or cut to `events`. A stored run has none. */
};

struct workload {
    struct stream stream;
    enum source source;
    enum counter_type counter_type;
    enum key_type key_type;
    struct bin_range range;       /* the axes' default, unless the keys are floats */
    enum weight_type weight_type; /* the weights are the file's, if it has any, and otherwise generated */
    bool accumulate;
    uint64_t keys_hash;                                /* of the stream's file, or 0 */
    uint32_t threads, block;                           /* 0: the strategy's own */
    uint32_t key_offset, weight_offset, totals_offset; /* elements past a 16-byte boundary at which each starts */
    enum timing timing;
    enum code code;
    uint32_t route; /* as in struct count_job */
};

bool stream_equal(const struct stream *a, const struct stream *b);
struct key_generator stream_generator(const struct stream *stream);

/* A u8 or u16 stream is spread over the counters that its type can name. */
struct key_generator workload_generator(const struct workload *workload);
uint32_t key_type_counters_max(enum key_type type);

/* Takes the keys in the workload's type if the file has them so. The file's type, range and weights then hold. */
void workload_use_file(struct workload *workload, const struct key_array *file);

/* The type that weights are summed in, or without weights the workload's own. */
enum counter_type workload_sum_type(const struct workload *workload);

/* The job without its arrays or its generator. */
struct count_job workload_job(const struct workload *workload, const struct device_limits *limits);

/* Whether the keys cannot be computed in registers. */
bool workload_needs_memory(const struct workload *workload);

/* Why no strategy could run this workload on a device with this much memory, or NULL. */
const char *workload_obstacle(const struct workload *workload, uint64_t memory_bytes);
