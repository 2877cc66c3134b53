/* Whether the commas of a table may be decimal commas: 1,5 is one number, or two columns. */
#pragma once

#include "harness/base/csv.h"

/* What the rows so far say. It starts as zeroes. */
struct comma_evidence {
    bool separate; /* they are surely separators */
    bool padded;   /* some digits after a comma end in a 0 that only a fixed number of decimals would keep */
    bool uneven;   /* there is no such number */
    size_t decimals;
};

/* Whether this row could be numbers with decimal commas. */
bool key_commas_could_be_decimal(const struct csv_reader *csv);

void key_commas_weigh(struct comma_evidence *evidence, const struct csv_reader *csv);

#define KEY_COMMAS_REMEDY "If the comma is a decimal comma, put the line sep=; above the table"
