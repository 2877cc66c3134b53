#include "record.h"

#include "columns.h"
#include "harness/base/memory.h"

#include <math.h>
#include <stdlib.h>

static char *printable_copy(const char *text)
{
    char *copy = memory_checked(strdup(text));
    text_make_printable(copy);
    return copy;
}

void record_start(struct record *record, const struct measurement *first_row)
{
    *record = (struct record){
        .name = printable_copy(first_row->name),
        .suite = printable_copy(first_row->suite),
        .sweep = printable_copy(first_row->sweep),
        .strategy = printable_copy(first_row->strategy),
        .family = printable_copy(first_row->family),
        .exactness = first_row->exactness,
        .workload = first_row->workload,
        .events = first_row->events,
    };
}

void record_add_row(struct record *record, const struct measurement *row)
{
    if (!record->note || row->status > record->status) {
        free(record->note);
        record->note = printable_copy(row->note);
        record->status = row->status;
    }
    *APPEND(record->rows, record->row_count) = (struct trial_row){row->process, row->time_ns};
    if (!row->time_ns)
        return;
    moments_add(&record->log_times, log(row->time_ns));
    record->timed_count++;
    record->events_lost += (row->events_lost - record->events_lost) / (double)record->timed_count;
    record->clock_mhz += (row->clock_mhz - record->clock_mhz) / (double)record->timed_count;
    record->scratch_bytes = row->scratch_bytes;
    record->shared_bytes = row->shared_bytes;
    record->resolution_ns = row->resolution_ns;
}

const struct metric *record_metric(const struct record *record, const char *name)
{
    for (size_t i = 0; i < record->metric_count; i++)
        if (text_equal(record->metrics[i].name, name))
            return &record->metrics[i];
    return NULL;
}

void record_add_metric(struct record *record, const char *name, double value)
{
    char *copy = printable_copy(name);
    struct metric *metric = (struct metric *)record_metric(record, copy);
    if (metric)
        free(copy);
    else
        *(metric = APPEND(record->metrics, record->metric_count)) = (struct metric){copy, 0, value, value, 0};
    metric->sum += value;
    metric->least = fmin(metric->least, value);
    metric->most = fmax(metric->most, value);
    metric->count++;
}

void record_summarise(struct record *record)
{
    if (!record->timed_count)
        return;
    double *times_ns = memory_zeroed(record->timed_count, sizeof *times_ns);
    size_t count = 0;
    for (size_t i = 0; i < record->row_count; i++)
        if (record->rows[i].time_ns)
            times_ns[count++] = record->rows[i].time_ns;
    record->time_ns = statistics_median(times_ns, count);
    record->fastest_ns = times_ns[0];
    record->slowest_ns = times_ns[count - 1];
    free(times_ns);
}

void record_free(struct record *r)
{
    for (size_t i = 0; i < r->metric_count; i++)
        free(r->metrics[i].name);
    void *owned[] = {r->name, r->suite, r->sweep, r->strategy, r->family, r->note, r->rows, r->metrics};
    for (size_t i = 0; i < LENGTH(owned); i++)
        free(owned[i]);
}
