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
    enum weight_type weight_type;
    uint64_t keys_hash;      /* of the stream's file, or 0 */
    uint32_t threads, block; /* 0: the strategy's own */
    uint32_t key_offset;     /* keys past a 16-byte boundary at which the stream starts */
    enum timing timing;
    enum code code;
};

bool stream_equal(const struct stream *a, const struct stream *b);
struct key_generator stream_generator(const struct stream *stream);

void workload_use_file(struct workload *workload, const struct key_array *file);

/* Why no strategy could run this workload on a device with this much memory, or NULL. */
const char *workload_obstacle(const struct workload *workload, uint64_t memory_bytes);
