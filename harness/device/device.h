/* What measuring needs from a GPU or a CPU. Only child processes call these functions. */
#pragma once

#include "checking.h"
#include "harness/base/metrics.h"
#include "harness/base/status.h"

/* Under a display's watchdog, which resets the card after 2 s or more, no kernel is let run for longer than this. */
#define WATCHDOG_SAFE_NS 0.5e9

/* What the run records about the device. */
struct device_facts {
    uint64_t memory_bytes;
    int count;
    struct {
        char key[32], value[128];
    } facts[32];
};

/* A job that a graph or a profiler may launch as often as it needs. */
struct inspected_job {
    enum status (*launch)(void *context, void *stream);
    void *context;
    uint64_t events;
};

struct device {
    const char *kind;       /* "gpu" or "cpu" */
    size_t placement_bytes; /* the span over which buffers are moved between samples */
    /* How far a time of a few microseconds moves from one process to the next, whatever is measured: for the device's
     * own time, for wall time, for a round trip, in a graph and in a queue. No change below this is judged. */
    double resolution_ns[5];
    enum status (*describe)(int index, struct device_facts *facts);
    /* With `jit`, the driver compiles every kernel from PTX. */
    enum status (*open)(int index, bool jit, struct device_limits *limits);
    void *(*allocate)(size_t bytes); /* NULL if it does not fit */
    void (*release)(void *memory);
    enum status (*fill)(void *memory, int byte, size_t bytes);
    enum status (*copy)(void *to, const void *from, size_t bytes); /* either side may be the host; waits */
    /* Fills one of the job's buffers as contents.h says. Only the keys need the generator. */
    enum status (*generate)(enum buffer buffer, const struct count_job *job, struct key_generator generator);
    enum status (*compare)(const struct count_job *job, const struct expectation *expected,
                           struct difference *difference);
    enum status (*compare_ranks)(const struct count_job *job, const struct expectation *expected,
                                 struct difference *difference);
    enum status (*checksum)(const struct count_job *job, uint32_t *sum); /* what a ceiling must find */
    enum status (*evict_cache)(void);
    enum status (*warm_cache)(const void *memory, size_t bytes); /* aligned as by `allocate` */
    enum status (*wait)(void);
    /* The device's time between the two calls, without the host's time in queueing the work. */
    enum status (*start_timer)(void);
    enum status (*stop_timer)(double *time_ns);
    /* Launches the job so many times back to back; on a GPU, as one graph. With `time_ns` that is only the warm-up, and
     * as many launches again are timed. */
    enum status (*replay)(const struct inspected_job *job, uint32_t launches, double *time_ns);
    enum status (*observe_clock)(double *mhz);
    const char *(*error_text)(int launch_result);
    /* A job's launches with their times, and its hardware counters. Only for a GPU. */
    enum status (*trace)(const struct inspected_job *job, struct metrics *metrics);
    enum status (*profile)(const struct inspected_job *job, struct metrics *metrics);
};

extern const struct device device_cpu, device_cuda;

__attribute__((format(printf, 3, 4))) void device_fact(struct device_facts *facts, const char *key, const char *format,
                                                       ...);
/* "" if there is none. */
const char *device_fact_value(const struct device_facts *facts, const char *key);
