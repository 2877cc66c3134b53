/* What is measured, and what comes of it. */
#pragma once

#include "harness/base/text.h"
#include "harness/device/metrics.h"
#include "harness/keys/key_array.h"
#include "kernels/probe.h"

#define EVENTS_MAX ((uint64_t)1 << 36)

/* Ends the note of a hazard that did not go wrong, in brackets. The report looks for it there. */
#define NOT_OBSERVED "not observed, not guaranteed"

enum source { SOURCE_MEMORY, SOURCE_GENERATED };

enum timing {
    TIMING_DEVICE,    /* the device's own time */
    TIMING_WALL,      /* the host's time to launch and synchronise */
    TIMING_ROUNDTRIP, /* the same, with copying the keys in and the totals out */
};

/* From best to worst. */
enum case_status { CASE_OK, CASE_LOSSY, CASE_SKIPPED, CASE_FAILED, CASE_MISCOUNT };

/* The names on the command line and in the results, each list ending with NULL. */
extern const char *const source_names[], *const distribution_names[], *const counter_type_names[];
extern const char *const timing_names[], *const exactness_names[], *const case_status_names[];

/* The events. Equal streams have equal totals, whatever their source. */
struct stream {
    enum distribution distribution;
    uint32_t counters;
    double hit_rate;
    uint64_t events;
    const struct key_array *file; /* for DISTRIBUTION_FILE: repeated or cut to `events` */
};

struct workload {
    struct stream stream;
    enum source source;
    enum counter_type counter_type;
    uint32_t threads, block; /* 0: the strategy's own */
    enum timing timing;
    bool jit;            /* its strategies are the copies that the driver compiles */
    uint32_t key_offset; /* keys past a 16-byte boundary at which the stream starts */
};

struct bench_case {
    const struct strategy *strategy;
    const struct probe *probe; /* for a primitive or a hazard, of whose workload only the events mean anything */
    const char *suite;         /* of the probe */
    struct workload workload;
    uint64_t workload_events; /* what the sweep asks; a slow baseline may take fewer */
    struct label sweep;
    const struct reference *reference;
    size_t position; /* in the run's list, of which a pass may measure a part */
};

struct case_list {
    struct bench_case *cases;
    size_t count;
};

/* One case in one process. */
struct outcome {
    enum case_status status;
    double time_ns;
    double resolution_ns; /* the device's, for this kind of timing */
    double spread;        /* the samples' standard deviation over their mean */
    uint32_t samples;
    uint64_t events_lost;
    struct count_plan plan;
    double clock_mhz;
    char note[256];
    struct metrics metrics;
};

bool stream_equal(const struct stream *a, const struct stream *b);
struct key_generator stream_generator(const struct stream *stream);

/* Names built from what was asked for, never from what a strategy chose. */
struct label case_name(const struct bench_case *c);
struct label case_workload_name(const struct bench_case *c);

const char *case_suite(const struct bench_case *c);

/* Whether the time of such a case can decide a verdict. */
bool time_gates(enum exactness exactness, const char *suite);

bool case_is_ceiling(const struct bench_case *c);

/* Why no strategy could run this workload on a device with this much memory, or NULL. */
const char *workload_obstacle(const struct workload *workload, uint64_t memory_bytes);
