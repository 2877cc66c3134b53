/* A stored run, with each case's rows gathered over its processes. */
#pragma once

#include "environment.h"
#include "harness/analysis/statistics.h"
#include "harness/base/status.h"
#include "harness/measure/case.h"

struct trial_row {
    double process;
    double time_ns; /* 0 if the row has no time */
};

struct metric {
    char *name;
    double sum, least, most;
    size_t count;
};

struct record {
    char *name, *suite, *sweep, *workload, *strategy, *family, *source, *distribution, *counter_type, *timing, *code;
    double counters, hit_rate, events, workload_events, threads, block;
    enum exactness exactness;

    enum case_status status; /* the worst of any process */
    char *note;              /* from that process */
    struct trial_row *rows;
    size_t row_count, timed_count;
    double time_ns, fastest_ns, slowest_ns; /* the median, least and most over the processes */
    struct moments log_times;
    double events_lost, clock_mhz; /* means */
    double scratch_bytes, shared_bytes, resolution_ns;
    struct metric *metrics;
    size_t metric_count;
};

struct run {
    char *folder;
    struct environment environment;
    struct record *records; /* by sweep, workload and strategy, whatever the order of the rows */
    size_t count;
    char *incomplete;     /* why, or NULL */
    size_t *index, slots; /* a hash table by name, of positions + 1 */
};

/* The caller frees the run whatever this returns. */
enum status run_load(const char *folder, struct run *run);
void run_free(struct run *run);

struct record *run_find(const struct run *run, const char *name);

static inline const char *run_setting(const struct run *run, const char *key)
{
    return environment_get(&run->environment, key);
}

static inline bool run_is_on_cpu(const struct run *run)
{
    return text_equal(run_setting(run, "device"), "cpu");
}

/* Whether the case has a time that can be shown. */
static inline bool record_timed(const struct record *record)
{
    return record->timed_count && record->status <= CASE_LOSSY;
}

static inline bool record_is_ceiling(const struct record *record)
{
    return text_equal(record->family, "ceiling");
}

/* In events a nanosecond, which is G events/s. */
static inline double record_rate(const struct record *record)
{
    return record->events / record->time_ns;
}

/* NULL if the case has no such metric. */
const struct metric *record_metric(const struct record *record, const char *name);
