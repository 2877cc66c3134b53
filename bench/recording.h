/* Measures cases in fresh processes into a run's folder. */
#pragma once

#include "harness/analysis/statistics.h"
#include "harness/measure/reference.h"
#include "harness/measure/supervisor.h"
#include "harness/results/writer.h"
#include "options.h"
#include "progress.h"

struct recording {
    struct target target;
    struct key_array file; /* of --keys */
    struct case_list list;
    struct reference_set references;
    struct measure_settings settings;
    struct run_writer writer;
    struct progress progress;
    struct moments *log_times; /* of each case, over the processes */
    unsigned processes;        /* so far */
    enum case_status worst;
};

struct measure_settings recording_settings(const struct options *options, enum purpose purpose);

/* Loads the key file and finds the device. The caller then fills in the list, and in any case frees the recording. */
enum status recording_prepare(struct recording *recording, const struct options *options);

/* Makes the folder under `parent`, and the right answers for the list. */
enum status recording_start(struct recording *recording, const struct options *options, const char *parent);

/* Measures the list, or a part of it, in this many more processes. */
enum status recording_measure(struct recording *recording, const struct case_list *cases, unsigned processes);

/* Gives more processes to the exact cases whose time is still uncertain, for about this long at most. */
enum status recording_settle(struct recording *recording, double budget_ns);

/* Traces or profiles the counting cases in one more process, which adds only metrics. If CUPTI refuses, this says why,
 * notes it in the environment, and succeeds. */
enum status recording_inspect(struct recording *recording, enum purpose purpose);

enum status recording_complete(struct recording *recording);
void recording_free(struct recording *recording);
