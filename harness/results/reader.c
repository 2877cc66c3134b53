/* Parses a run's three files. */
#include "run.h"

#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "index.h"
#include "recovery.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PROCESSES_MAX = 10000 };

static const struct table_column setting_columns[] = {{"key", true}, {"value", true}, {0}};
static const struct table_column metric_columns[] = {{"case", true}, {"metric", true}, {"value", true}, {0}};

static enum status add_record(struct run *run, const struct table *table, struct measurement *row)
{
    row->suite = "counting";
    row->sweep = row->workload_name = row->family = row->code_hash = "";
    row->workload = workload_default();
    TRY(columns_read(table, PART_CASE, row));
    if (text_equal(row->suite, "counting"))
        recover_from_names(row);
    const struct record *record = run_add_case(run, row);
    if (!*record->name || !text_equal(record->name, row->name))
        return CSV_FAIL(&table->csv, "the case's name is empty or has a control character");
    return STATUS_OK;
}

static enum status on_measurement(struct table *table, void *context)
{
    struct run *run = context;
    struct measurement row = {.note = ""};
    TRY(columns_read(table, PART_PROCESS, &row));
    struct record *record = run_find(run, row.name);
    if (!record) {
        TRY(add_record(run, table, &row));
        record = &run->records[run->count - 1];
    }
    if (record->row_count == PROCESSES_MAX)
        return CSV_FAIL(&table->csv, "%s has more than %d rows", record->name, PROCESSES_MAX);
    for (size_t i = 0; i < record->row_count; i++)
        if (record->rows[i].process == row.process) /* it would pass for an independent measurement */
            return CSV_FAIL(&table->csv, "a second row for process %g of %s", row.process, record->name);
    if (row.status <= CASE_LOSSY) {
        TRY(columns_read(table, PART_TIME, &row));
        if (row.time_ns < 1e-3)
            return CSV_FAIL(&table->csv, "time_ns is empty or 0 in a row that was measured");
    }
    row.note = run_text(run, row.note);
    record_add_row(record, &row);
    return STATUS_OK;
}

static enum status on_metric(struct table *table, void *context)
{
    struct record *record = run_find(context, table_text(table, 0));
    double value = NAN;
    TRY(table_number(table, 2, &value));
    if (record && !isnan(value))
        record_add_metric(record, run_text(context, table_text(table, 1)), value);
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

static bool is_empty(const char *path)
{
    struct stat about;
    return stat(path, &about) == 0 && S_ISREG(about.st_mode) && about.st_size == 0;
}

enum status run_load(const char *folder, struct run *run)
{
    *run = (struct run){.folder = text_new("%s", folder)};
    struct path environment = path_join(folder, ENVIRONMENT_FILE), measurements = path_join(folder, MEASUREMENTS_FILE);
    struct path metrics = path_join(folder, METRICS_FILE);
    TRY(table_read(environment.text, setting_columns, on_setting, run));
    for (const char *const *key = (const char *const[]){"format_version", "gpu", NULL}; *key; key++)
        if (!*run_setting(run, *key))
            return FAIL(STATUS_USAGE, "%s:%zu: the file ends without a row for %s; is it truncated?", environment.text,
                        run->environment.count + 1, *key);
    /* A run that began on a full disk has files with nothing in them, or lacks them. */
    bool ended = strcasecmp(run_setting(run, "complete"), "true") == 0;
    bool no_rows = is_empty(measurements.text) || (!ended && access(measurements.text, F_OK) != 0);
    if (!no_rows)
        TRY(columns_read_file(measurements.text, on_measurement, run));
    if (access(metrics.text, F_OK) == 0 && !is_empty(metrics.text))
        TRY(table_read(metrics.text, metric_columns, on_metric, run));
    index_sort(run);
    run_summarise(run);

    size_t rows = 0;
    for (size_t i = 0; i < run->count; i++)
        rows += run->records[i].row_count;
    if (no_rows)
        run->incomplete = text_new("nothing was written to %s; was the disk full?", measurements.text);
    else if (!ended)
        run->incomplete = text_new("%s does not say complete,true", environment.text);
    else if ((double)rows < strtod(run_setting(run, "rows"), NULL))
        run->incomplete = text_new("%s:%zu: the file ends after %zu of the %s rows that were written; is it truncated?",
                                   measurements.text, rows + 1, rows, run_setting(run, "rows"));
    return STATUS_OK;
}
