#include "columns.h"

#include "harness/base/memory.h"

#include <math.h>
#include <pthread.h>

const char *const exactness_names[] = {"exact", "unguaranteed", "racy", NULL};
const char *const case_status_names[] = {"ok", "lossy", "skipped", "failed", "miscount", NULL};

struct column {
    const char *name;
    enum { TEXT, CHOICE, NUMBER, AXIS } kind;
    enum row_part part;
    size_t offset;
    const char *const *choices;
    int decimals;
    enum axis axis;
    bool required, only_if_timed;
    bool dispensable; /* it only refines a verdict, so a spoilt one is passed over */
};

/* clang-format off */
#define FIELD(field) offsetof(struct measurement, field)
#define AXIS_COLUMN(which) {NULL, AXIS, PART_CASE, .axis = (which)}
#define FIGURE(name, part, field, places) {name, NUMBER, part, FIELD(field), .decimals = (places), .only_if_timed = true}

/* Scripts may go by position, so a new column goes at the end. The axes that are not placed here follow. */
static const struct column placed[] = {
    {"case", TEXT, PART_PROCESS, FIELD(name), .required = true},
    {"suite", TEXT, PART_CASE, .offset = FIELD(suite)},
    {"sweep", TEXT, PART_CASE, .offset = FIELD(sweep)},
    {"workload", TEXT, PART_CASE, .offset = FIELD(workload_name)},
    {"strategy", TEXT, PART_CASE, FIELD(strategy), .required = true},
    {"family", TEXT, PART_CASE, .offset = FIELD(family)},
    {"exactness", CHOICE, PART_CASE, FIELD(exactness), exactness_names, .required = true},
    AXIS_COLUMN(AXIS_SOURCE),
    AXIS_COLUMN(AXIS_DISTRIBUTION),
    AXIS_COLUMN(AXIS_COUNTERS),
    AXIS_COLUMN(AXIS_COUNTER_TYPE),
    AXIS_COLUMN(AXIS_HIT_RATE),
    {"events", NUMBER, PART_CASE, .offset = FIELD(events)},
    AXIS_COLUMN(AXIS_EVENTS),
    AXIS_COLUMN(AXIS_THREADS),
    AXIS_COLUMN(AXIS_BLOCK),
    AXIS_COLUMN(AXIS_TIMING),
    AXIS_COLUMN(AXIS_CODE),
    {"process", NUMBER, PART_PROCESS, FIELD(process), .required = true},
    {"status", CHOICE, PART_PROCESS, FIELD(status), case_status_names, .required = true},
    {"time_ns", NUMBER, PART_TIME, FIELD(time_ns), .decimals = 1, .required = true, .only_if_timed = true},
    FIGURE("events_per_s", 0, events_per_s, 0),
    {"samples", NUMBER, PART_TIME, FIELD(samples), .only_if_timed = true, .dispensable = true},
    {"spread", NUMBER, PART_TIME, FIELD(spread), .decimals = 5, .only_if_timed = true, .dispensable = true},
    FIGURE("events_lost", PART_TIME, events_lost, 0),
    FIGURE("scratch_bytes", PART_TIME, scratch_bytes, 0),
    FIGURE("shared_bytes", PART_TIME, shared_bytes, 0),
    FIGURE("launched_threads", 0, launched_threads, 0),
    FIGURE("launched_block", 0, launched_block, 0),
    FIGURE("sm_clock_mhz", PART_TIME, clock_mhz, 0),
    FIGURE("resolution_ns", PART_TIME, resolution_ns, 0),
    {"note", TEXT, PART_PROCESS, .offset = FIELD(note)},
    {"code_hash", TEXT, PART_CASE, .offset = FIELD(code_hash)},
};
/* clang-format on */

static struct column columns[LENGTH(placed) + AXES];
static size_t column_count;
_Static_assert(LENGTH(columns) <= TABLE_COLUMNS_MAX, "a table holds every column");

static void gather_columns(void)
{
    unsigned placed_axes = 0;
    for (const struct column *column = placed; column < placed + LENGTH(placed); column++) {
        columns[column_count++] = *column;
        placed_axes |= column->kind == AXIS ? AXIS_BIT(column->axis) : 0;
    }
    for (enum axis axis = 0; axis < AXES; axis++)
        if (axis_table[axis].column && !(placed_axes & AXIS_BIT(axis)))
            columns[column_count++] = (struct column)AXIS_COLUMN(axis);
}

/* A file starts with its header, whether written or read, so this comes before any row. */
static void list_header(struct table_column header[TABLE_COLUMNS_MAX + 1])
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, gather_columns);
    for (const struct column *c = columns; c < columns + column_count; c++)
        *header++ = (struct table_column){c->kind == AXIS ? axis_table[c->axis].column : c->name, c->required};
    header->name = NULL;
}

void columns_write_header(FILE *out)
{
    struct table_column header[TABLE_COLUMNS_MAX + 1];
    list_header(header);
    for (const struct table_column *column = header; column->name; column++)
        csv_write_text(out, column->name, column[1].name ? ',' : '\n');
}

/* A hash gets 0x in front, or a spreadsheet would take some for numbers. */
static struct label axis_field(const struct measurement *row, enum axis axis)
{
    bool is_hash = axis_table[axis].type == FIELD_HASH;
    bool has_it = text_equal(row->suite, "counting") || axis_table[axis].of_probes;
    if (!has_it || (is_hash && !axis_get(&row->workload, axis)))
        return text_f("%s", "");
    return text_f("%s%s", is_hash ? "0x" : "", axis_text(&row->workload, axis).text);
}

void columns_write_row(FILE *out, const struct measurement *row)
{
    for (const struct column *column = columns; column < columns + column_count; column++) {
        const void *field = (const char *)row + column->offset;
        char after = column + 1 < columns + column_count ? ',' : '\n';
        if (column->kind == TEXT)
            csv_write_text(out, *(const char *const *)field, after);
        else if (column->kind == CHOICE)
            csv_write_text(out, column->choices[*(const unsigned *)field], after);
        else if (column->kind == AXIS)
            fprintf(out, "%s%c", axis_field(row, column->axis).text, after);
        else if ((column->only_if_timed && row->status > CASE_LOSSY) || isnan(*(const double *)field))
            putc(after, out);
        else
            fprintf(out, "%.*f%c", column->decimals, *(const double *)field, after);
    }
}

enum status columns_read_file(const char *path, enum status (*on_row)(struct table *table, void *context),
                              void *context)
{
    struct table_column header[TABLE_COLUMNS_MAX + 1];
    list_header(header);
    return table_read(path, header, on_row, context);
}

static enum status read_axis(const struct table *table, int position, struct workload *workload)
{
    enum axis axis = columns[position].axis;
    const struct axis_row *row = &axis_table[axis];
    const char *text = table_text(table, position), *rest;
    unsigned name = 0;
    double value = 0;
    if (row->type == FIELD_HASH) {
        /* R reads 0x... as a number and saves it rounded. The case's name has every digit. */
        bool readable =
            ((rest = axis_scan(workload, axis, text)) && !*rest) || table_number(table, position, &value) == STATUS_OK;
        return readable ? STATUS_OK
                        : CSV_FAIL(&table->csv, "%s is '%s', which is not hexadecimal", row->column,
                                   text_cut(text, 40).text);
    }
    TRY(row->names ? table_choice(table, position, row->names, &name)
                   : table_number_from(table, position, fmin(row->least, 0), &value));
    if (value > row->most)
        return CSV_FAIL(&table->csv, "%s is '%s'; the valid values are %s", row->column, text_cut(text, 40).text,
                        row->valid);
    axis_set(workload, axis, row->names ? name : value);
    return STATUS_OK;
}

enum status columns_read(const struct table *table, enum row_part part, struct measurement *row)
{
    for (int i = 0; i < (int)column_count; i++) {
        const struct column *column = &columns[i];
        void *field = (char *)row + column->offset;
        if (column->part != part || (!column->required && !*table_text(table, i)))
            continue;
        if (column->kind == TEXT)
            *(const char **)field = table_text(table, i);
        else if (column->dispensable)
            table_number(table, i, field);
        else
            TRY(column->kind == CHOICE   ? table_choice(table, i, column->choices, field)
                : column->kind == NUMBER ? table_number(table, i, field)
                                         : read_axis(table, i, &row->workload));
    }
    return STATUS_OK;
}
