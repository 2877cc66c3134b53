/* The ways in which workloads differ, a row each. Options, sweeps, case names, the CSV, baselines, plots and causes all
 * loop over this table; docs/contributing.md says how to add a row. */
#pragma once

#include "workload.h"

/* In the order of a case's name, and of the columns that results/columns.c does not place. */
enum axis {
    AXIS_SOURCE,
    AXIS_DISTRIBUTION,
    AXIS_COUNTERS,
    AXIS_EVENTS,
    AXIS_COUNTER_TYPE,
    AXIS_KEY_TYPE,
    AXIS_RANGE_LOW,
    AXIS_RANGE_HIGH,
    AXIS_FLOAT_EDGES,
    AXIS_WEIGHTS,
    AXIS_ACCUMULATE,
    AXIS_KEYS_HASH,
    AXIS_EDGES,
    AXIS_INTEGER_BINS,
    AXIS_EDGE_TYPE,
    AXIS_ROWS,
    AXIS_DIMENSIONS,
    AXIS_LAYOUT,
    AXIS_RANKS,
    AXIS_SHARED_LIMIT,
    AXIS_HIT_RATE,
    AXIS_THREADS,
    AXIS_BLOCK,
    AXIS_KEY_OFFSET,
    AXIS_WEIGHT_OFFSET,
    AXIS_TOTALS_OFFSET,
    AXIS_ROW_GAP,
    AXIS_ROUTE,
    AXIS_TIMING,
    AXIS_CODE,
    AXES,
    AXIS_NONE = AXES
};

/* The option of a bool takes no argument. */
enum field_type { FIELD_U32 /* or an enum */, FIELD_U64, FIELD_DOUBLE, FIELD_BOOL, FIELD_HASH };

enum caption_place { CAPTION_UNLESS_DEFAULT, CAPTION_ALWAYS, CAPTION_FIRST };

struct axis_row {
    size_t offset; /* of its field in struct workload */
    enum field_type type;
    const char *column;      /* NULL if no run varies it */
    const char *flag, *help; /* NULL if it has no option of its own */

    const char *const *names; /* of an enum's values, ending with NULL */
    double otherwise;         /* the default, which a missing column also has */
    double least, most, step; /* what the option takes. An enum's `most`, if set, is the last name that it offers. */
    const char *valid;        /* those numbers, in words */
    bool every_digit;         /* names and columns give it exactly, not to nine digits */

    /* Formats for a value: in a case's name, in a caption, and after "the slower cases are all". A caption that ends in
     * "(s)" counts something. */
    const char *tag, *caption, *cause;
    const char *const *captions; /* one for each name, where the name alone would not be understood */
    bool always_named;           /* no new axis is: its default adds nothing to a name, so that old runs still join */
    enum caption_place place;
    bool of_probes; /* primitives and hazards have it too */

    /* For an axis that plots run along: its label, how to read such a plot, and the sweep that is named after it. */
    const char *title, *how_to_read, *sweep;
};

extern const struct axis_row axis_table[AXES];
