/* A row of measurements.csv. One table, in columns.c, writes it and reads it. */
#pragma once

#include "harness/workload/axis.h"
#include "outcome.h"
#include "table.h"

struct measurement {
    /* The same in every row of a case. */
    const char *name, *suite, *sweep, *workload_name, *strategy, *family, *code_hash;
    enum exactness exactness;
    struct workload workload; /* that it is ranked in */
    double events;            /* that it counted */

    double process;
    enum case_status status;
    const char *note;

    /* Only a case that passed its check, or is known to be lossy, has these. NAN is written as an empty field. */
    double time_ns, events_per_s, samples, spread, events_lost, scratch_bytes, shared_bytes;
    double launched_threads, launched_block, clock_mhz, resolution_ns;
};

/* The parts of a row that are read. A figure that only people use is in none, so no spreadsheet can spoil it. */
enum row_part { PART_CASE = 1, PART_PROCESS, PART_TIME };

void columns_write_header(FILE *out);
void columns_write_row(FILE *out, const struct measurement *row);

/* Calls on_row for each row of the file, and for that columns_read. */
enum status columns_read_file(const char *path, enum status (*on_row)(struct table *table, void *context),
                              void *context);

/* Fills in one part. An absent or empty column leaves its field alone; text lasts until the next row. */
enum status columns_read(const struct table *table, enum row_part part, struct measurement *row);
