#include "record.h"

#include "columns.h"
#include "harness/base/memory.h"

#include <math.h>
#include <stdlib.h>

void record_add_row(struct record *record, const struct measurement *row)
{
    if (!record->note || row->status > record->status) {
        record->note = row->note;
        record->status = row->status;
    }
    *APPEND(record->rows, record->row_count) = (struct trial_row){row->process, row->time_ns};
    if (!row->time_ns)
        return;
    moments_add(&record->log_times, log(row->time_ns));
    noise_add(&record->noise, row->spread, row->samples, row->resolution_ns);
    record->timed_count++;
    record->events_lost += (row->events_lost - record->events_lost) / (double)record->timed_count;
    record->clock_mhz += (row->clock_mhz - record->clock_mhz) / (double)record->timed_count;
    record->scratch_bytes = row->scratch_bytes;
    record->shared_bytes = row->shared_bytes;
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
    struct metric *metric = (struct metric *)record_metric(record, name);
    if (!metric)
        *(metric = APPEND(record->metrics, record->metric_count)) = (struct metric){name, 0, value, value, 0};
    metric->sum += value;
    metric->least = fmin(metric->least, value);
    metric->most = fmax(metric->most, value);
    metric->count++;
}

void record_summarise(struct record *record, double confirming_from_process)
{
    if (!record->timed_count)
        return;
    double *times_ns = memory_zeroed(record->timed_count, sizeof *times_ns);
    size_t count = 0;
    record->confirming = (struct moments){0};
    for (const struct trial_row *row = record->rows; row < record->rows + record->row_count; row++) {
        if (row->time_ns)
            times_ns[count++] = row->time_ns;
        if (row->time_ns && confirming_from_process && row->process >= confirming_from_process)
            moments_add(&record->confirming, log(row->time_ns));
    }
    record->time_ns = statistics_median(times_ns, count);
    record->fastest_ns = times_ns[0];
    record->slowest_ns = times_ns[count - 1];
    free(times_ns);
}

void record_free(struct record *record)
{
    free(record->rows);
    free(record->metrics);
}
