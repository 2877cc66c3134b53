/* What measuring needs from a GPU or a CPU. Only child processes call these functions. */
#pragma once

#include "harness/base/metrics.h"
#include "harness/base/status.h"
#include "kernels/strategy.h"

/* How a set of totals differs from the reference. */
struct difference {
    unsigned long long wrong_counters;
    unsigned long long wrong_key; /* one of them, the highest */
    unsigned long long sum;       /* of the totals */
};

/* What the run records about the device. */
struct device_facts {
    uint64_t memory_bytes;
    int count;
    struct {
        char key[32], value[128];
    } facts[32];
};

/* A job that a profiler may launch as often as it needs. */
struct inspected_job {
    enum status (*launch)(void *context, void *stream);
    void *context;
    uint64_t events;
};

struct device {
    const char *kind;       /* "gpu" or "cpu" */
    size_t placement_bytes; /* the span over which buffers are moved between samples */
    /* How far a time of a few microseconds moves from one process to the next, whatever is measured: for the device's
     * own time, for wall time, and for a round trip. No change below this is judged. */
    double resolution_ns[3];
    enum status (*describe)(int index, struct device_facts *facts);
    /* With `jit`, the driver compiles every kernel from PTX. */
    enum status (*open)(int index, bool jit, struct device_limits *limits);
    void *(*allocate)(size_t bytes); /* NULL if it does not fit */
    void (*release)(void *memory);
    enum status (*fill)(void *memory, int byte, size_t bytes);
    enum status (*copy)(void *to, const void *from, size_t bytes); /* either side may be the host; waits */
    enum status (*generate)(uint32_t *keys, const struct key_generator *generator, uint64_t events);
    enum status (*compare)(const struct count_job *job, const uint64_t *expected, struct difference *difference);
    enum status (*evict_cache)(void);
    enum status (*wait)(void);
    /* The device's time between the two calls, without the host's time in queueing the work. */
    enum status (*start_timer)(void);
    enum status (*stop_timer)(double *time_ns);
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
