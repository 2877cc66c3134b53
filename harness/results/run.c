#include "run.h"

#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "table.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

/* The columns that are read; those before SUITE are required. */
/* clang-format off */
enum {
    CASE, PROCESS, STATUS, TIME_NS, STRATEGY, EXACTNESS,
    SUITE, SWEEP, WORKLOAD, FAMILY, SOURCE, DISTRIBUTION, COUNTER_TYPE, TIMING, CODE,
    COUNTERS, HIT_RATE, EVENTS, WORKLOAD_EVENTS, THREADS, BLOCK,
    EVENTS_LOST, SM_CLOCK_MHZ, SCRATCH_BYTES, SHARED_BYTES, RESOLUTION_NS, NOTE,
};
static const char *const columns[] = {
    "case", "process", "status", "time_ns", "strategy", "exactness",
    "suite", "sweep", "workload", "family", "source", "distribution", "counter_type", "timing", "code",
    "counters", "hit_rate", "events", "workload_events", "threads", "block",
    "events_lost", "sm_clock_mhz", "scratch_bytes", "shared_bytes", "resolution_ns", "note", NULL};
/* clang-format on */

enum { PROCESSES_MAX = 10000 };

/* The name's slot, or the empty one where it belongs. Not hsearch: glibc hashes only the start of a name, which many
 * cases share. */
static size_t *index_slot(const struct run *run, const char *name)
{
    size_t slot = 0;
    for (const char *c = name; *c; c++)
        slot = slot * 33 + (unsigned char)*c;
    for (slot %= run->slots; run->index[slot] && !text_equal(run->records[run->index[slot] - 1].name, name);)
        slot = (slot + 1) % run->slots;
    return &run->index[slot];
}

static void index_record(struct run *run, size_t position)
{
    *index_slot(run, run->records[position].name) = position + 1;
}

/* Leaves room for the records to double. */
static void rebuild_index(struct run *run)
{
    free(run->index);
    run->slots = 4 * run->count + 1;
    run->index = memory_zeroed(run->slots, sizeof *run->index);
    for (size_t i = 0; i < run->count; i++)
        index_record(run, i);
}

struct record *run_find(const struct run *run, const char *name)
{
    size_t found = run->count ? *index_slot(run, name) : 0;
    return found ? &run->records[found - 1] : NULL;
}

static char *copy_text(const struct table *table, int column, const char *otherwise)
{
    const char *text = table_text(table, column);
    char *copy = memory_checked(strdup(*text ? text : otherwise));
    text_make_printable(copy);
    return copy;
}

static enum status add_record(struct run *run, const struct table *table)
{
    struct record *r = APPEND(run->records, run->count);
    r->name = copy_text(table, CASE, "");
    r->strategy = copy_text(table, STRATEGY, "");
    r->suite = copy_text(table, SUITE, "counting");
    r->sweep = copy_text(table, SWEEP, "");
    r->workload = copy_text(table, WORKLOAD, r->name);
    r->family = copy_text(table, FAMILY, "");
    r->source = copy_text(table, SOURCE, "");
    r->distribution = copy_text(table, DISTRIBUTION, "");
    r->counter_type = copy_text(table, COUNTER_TYPE, "");
    r->timing = copy_text(table, TIMING, "device");
    r->code = copy_text(table, CODE, "default");
    if ((run->count & (run->count - 1)) == 0)
        rebuild_index(run);
    else
        index_record(run, run->count - 1);
    if (!*r->name || !text_equal(r->name, table_text(table, CASE)))
        return CSV_FAIL(&table->csv, "the case's name is empty or has a control character");

    r->hit_rate = 1;
    TRY(table_number(table, COUNTERS, &r->counters));
    TRY(table_number(table, HIT_RATE, &r->hit_rate));
    TRY(table_number(table, EVENTS, &r->events));
    r->workload_events = r->events;
    TRY(table_number(table, WORKLOAD_EVENTS, &r->workload_events));
    TRY(table_number(table, THREADS, &r->threads));
    TRY(table_number(table, BLOCK, &r->block));
    int exactness;
    TRY(table_choice(table, EXACTNESS, exactness_names, &exactness));
    r->exactness = (enum exactness)exactness;
    return STATUS_OK;
}

static enum status add_time(struct record *record, struct trial_row *row, const struct table *table)
{
    double lost = 0, clock_mhz = 0;
    TRY(table_number(table, TIME_NS, &row->time_ns));
    if (row->time_ns < 1e-3)
        return CSV_FAIL(&table->csv, "time_ns is empty or 0 in a row that was measured");
    TRY(table_number(table, EVENTS_LOST, &lost));
    TRY(table_number(table, SM_CLOCK_MHZ, &clock_mhz));
    TRY(table_number(table, SCRATCH_BYTES, &record->scratch_bytes));
    TRY(table_number(table, SHARED_BYTES, &record->shared_bytes));
    TRY(table_number(table, RESOLUTION_NS, &record->resolution_ns));
    moments_add(&record->log_times, log(row->time_ns));
    record->timed_count++;
    record->events_lost += (lost - record->events_lost) / (double)record->timed_count;
    record->clock_mhz += (clock_mhz - record->clock_mhz) / (double)record->timed_count;
    return STATUS_OK;
}

static enum status on_measurement(struct table *table, void *context)
{
    struct run *run = context;
    struct record *record = run_find(run, table_text(table, CASE));
    if (!record) {
        TRY(add_record(run, table));
        record = &run->records[run->count - 1];
    }
    int status;
    TRY(table_choice(table, STATUS, case_status_names, &status));
    if (!record->note || status > (int)record->status) {
        free(record->note);
        record->note = copy_text(table, NOTE, "");
        record->status = (enum case_status)status;
    }
    struct trial_row *row = APPEND(record->rows, record->row_count);
    TRY(table_number(table, PROCESS, &row->process));
    if (record->row_count > PROCESSES_MAX)
        return CSV_FAIL(&table->csv, "%s has more than %d rows", record->name, PROCESSES_MAX);
    for (const struct trial_row *earlier = record->rows; earlier < row; earlier++)
        if (earlier->process == row->process) /* it would pass for an independent measurement */
            return CSV_FAIL(&table->csv, "a second row for process %g of %s", row->process, record->name);
    return status <= CASE_LOSSY ? add_time(record, row, table) : STATUS_OK;
}

const struct metric *record_metric(const struct record *record, const char *name)
{
    for (size_t i = 0; i < record->metric_count; i++)
        if (text_equal(record->metrics[i].name, name))
            return &record->metrics[i];
    return NULL;
}

static enum status on_metric(struct table *table, void *context)
{
    struct record *record = run_find(context, table_text(table, 0));
    double value = NAN;
    TRY(table_number(table, 2, &value));
    if (!record || isnan(value))
        return STATUS_OK;
    char *name = copy_text(table, 1, "");
    struct metric *metric = (struct metric *)record_metric(record, name);
    if (metric)
        free(name);
    else
        *(metric = APPEND(record->metrics, record->metric_count)) = (struct metric){name, 0, value, value, 0};
    metric->sum += value;
    metric->least = fmin(metric->least, value);
    metric->most = fmax(metric->most, value);
    metric->count++;
    return STATUS_OK;
}

static enum status on_setting(struct table *table, void *context)
{
    struct run *run = context;
    const char *key = table_text(table, 0), *value = table_text(table, 1), *earlier = run_setting(run, key);
    if (*earlier && !text_equal(earlier, value))
        return CSV_FAIL(&table->csv, "%s is given twice, with different values", key);
    if (text_equal(key, "format_version")) {
        double version = 0;
        TRY(table_number(table, 1, &version));
        if (version != FORMAT_VERSION)
            return CSV_FAIL(&table->csv, "format_version is '%s' and this countbench reads %d%s", value, FORMAT_VERSION,
                            version > FORMAT_VERSION ? "; use a newer countbench" : "");
    }
    environment_set(&run->environment, key, value);
    return STATUS_OK;
}

static int compare_records(const void *left, const void *right)
{
    const struct record *a = left, *b = right;
    int order = strcmp(a->suite, b->suite);
    order = order ? order : strcmp(a->sweep, b->sweep);
    order = order ? order : -strcmp(a->source, b->source); /* memory first */
    order = order ? order
                  : text_index(distribution_names, a->distribution) - text_index(distribution_names, b->distribution);
    order = order ? order : (a->counters > b->counters) - (a->counters < b->counters);
    order = order ? order : (a->hit_rate > b->hit_rate) - (a->hit_rate < b->hit_rate);
    order = order ? order : strverscmp(a->workload, b->workload);
    return order ? order : strverscmp(a->name, b->name);
}

static void summarise(struct record *record)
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

enum status run_load(const char *folder, struct run *run)
{
    *run = (struct run){.folder = text_new("%s", folder)};
    struct path environment = path_join(folder, ENVIRONMENT_FILE), measurements = path_join(folder, MEASUREMENTS_FILE);
    struct path metrics = path_join(folder, METRICS_FILE);
    TRY(table_read(environment.text, (const char *const[]){"key", "value", NULL}, 2, on_setting, run));
    for (const char *const *key = (const char *const[]){"format_version", "gpu", NULL}; *key; key++)
        if (!*run_setting(run, *key))
            return FAIL(STATUS_USAGE, "%s:%zu: the file ends without a row for %s; is it truncated?", environment.text,
                        run->environment.count + 1, *key);
    TRY(table_read(measurements.text, columns, SUITE, on_measurement, run));
    if (access(metrics.text, F_OK) == 0)
        TRY(table_read(metrics.text, (const char *const[]){"case", "metric", "value", NULL}, 3, on_metric, run));

    size_t rows = 0;
    for (size_t i = 0; i < run->count; i++) {
        summarise(&run->records[i]);
        rows += run->records[i].row_count;
    }
    if (run->count)
        qsort(run->records, run->count, sizeof *run->records, compare_records);
    rebuild_index(run);

    if (strcasecmp(run_setting(run, "complete"), "true") != 0)
        run->incomplete = text_new("%s does not say complete,true", environment.text);
    else if ((double)rows < strtod(run_setting(run, "rows"), NULL))
        run->incomplete = text_new("%s:%zu: the file ends after %zu of the %s rows that were written; is it truncated?",
                                   measurements.text, rows + 1, rows, run_setting(run, "rows"));
    return STATUS_OK;
}

void run_free(struct run *run)
{
    for (size_t i = 0; i < run->count; i++) {
        struct record *r = &run->records[i];
        for (size_t m = 0; m < r->metric_count; m++)
            free(r->metrics[m].name);
        void *owned[] = {r->name,         r->suite,        r->sweep,  r->workload, r->strategy, r->family, r->source,
                         r->distribution, r->counter_type, r->timing, r->code,     r->note,     r->rows,   r->metrics};
        for (size_t m = 0; m < LENGTH(owned); m++)
            free(owned[m]);
    }
    free(run->index);
    environment_free(&run->environment);
    free(run->records);
    free(run->folder);
    free(run->incomplete);
    *run = (struct run){0};
}
