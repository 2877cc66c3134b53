/* A recorded workload as a point on the axes that plots and crossovers run along. */
#pragma once

#include "harness/results/run.h"

enum plot_axis { ALONG_COUNTERS, ALONG_THREADS, ALONG_HIT_RATE, ALONG_EVENTS, ALONG_BLOCK, ALONG_NOTHING };

const char *axis_name(enum plot_axis axis);
double axis_value(const struct record *record, enum plot_axis axis);

/* The first axis on which the cases of this record's sweep differ. */
enum plot_axis axis_of_sweep(const struct run *run, const struct record *record);

/* The workload in words, leaving out one axis: "zipf, 60000 counters, 2^28 events from memory". */
struct label axis_describe_rest(const struct record *record, enum plot_axis omitted);
