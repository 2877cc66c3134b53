/* One case of a stored run, with its rows gathered over the processes. */
#pragma once

#include "harness/base/statistics.h"
#include "harness/workload/axis.h"
#include "noise.h"
#include "outcome.h"

struct trial_row {
    double process;
    double time_ns; /* 0 if the row has no time */
};

struct metric {
    const char *name;
    double sum, least, most;
    size_t count;
};

/* Its text belongs to its run. */
struct record {
    const char *folder; /* of its run */
    const char *name, *suite, *sweep, *strategy, *family;
    const char *code_hash; /* "" in the earliest runs */
    enum exactness exactness;
    struct workload workload; /* that it is ranked in; a probe has the defaults */
    double events;            /* that it counted, which may be fewer */

    enum case_status status; /* the worst of any process */
    const char *note;        /* from that process */
    struct trial_row *rows;
    size_t row_count, timed_count;
    double time_ns, fastest_ns, slowest_ns; /* the median, least and most over the processes */
    struct moments log_times;
    struct moments confirming; /* the log times of only those processes that were added to confirm a verdict */
    struct noise noise;
    double events_lost, clock_mhz; /* means */
    double scratch_bytes, shared_bytes;
    struct metric *metrics;
    size_t metric_count;
};

struct measurement;

/* These keep the text that they are given. */
void record_add_row(struct record *record, const struct measurement *row);
void record_add_metric(struct record *record, const char *name, double value);

/* Sets what follows from the rows so far. */
void record_summarise(struct record *record, double confirming_from_process);
void record_free(struct record *record);

/* NULL if the case has no such metric. */
const struct metric *record_metric(const struct record *record, const char *name);

static inline bool record_is_counting(const struct record *record)
{
    return text_equal(record->suite, "counting");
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
