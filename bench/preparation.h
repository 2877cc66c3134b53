/* From the command line to a recording that lacks only its cases. */
#pragma once

#include "harness/measure/recording.h"
#include "harness/results/run.h"
#include "options.h"

struct measure_settings prepare_settings(const struct options *options, enum purpose purpose);

/* Refuses a list of values for an axis. */
enum status prepare_check_one_workload(const struct options *options);

/* Loads options->keys as the axes and --range ask. The caller calls key_array_free whatever this returns. */
enum status prepare_keys(const struct options *options, struct key_array *file);

/* Asks for the key file in the types, rows, dimensions, counters and bins that a stored run measured. */
void prepare_keys_like(const struct run *run, struct key_request *request);

/* Loads the key file and finds the device. The caller frees the recording whatever this returns. */
enum status prepare_recording(struct recording *recording, const struct options *options);

/* Once the cases are chosen: says on standard error what loading did to the keys, and how many are misses. */
void prepare_report_keys(const struct recording *recording);
