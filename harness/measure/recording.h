/* Measures cases in fresh processes into a run's folder. */
#pragma once

#include "harness/results/noise.h"
#include "harness/results/writer.h"
#include "harness/workload/reference.h"
#include "progress.h"
#include "supervisor.h"

struct recording {
    /* The caller fills these in, and in any case frees the recording. */
    struct target target;
    char **arguments;     /* of the command */
    const char *key_path; /* or NULL */
    struct key_array file;
    struct measure_settings settings;
    struct case_list list;

    struct reference_set references;
    struct run_writer writer;
    struct progress progress;
    struct moments *log_times; /* of each case, over the processes */
    struct noise *noise;
    bool *gates;
    unsigned processes; /* so far */
    enum case_status worst;
};

/* Makes the folder under `parent`, and the right answers for the list. */
enum status recording_start(struct recording *recording, const char *parent);

/* Measures the list, or a part of it, in this many more processes. */
enum status recording_measure(struct recording *recording, const struct case_list *cases, unsigned processes);

enum status recording_complete(struct recording *recording);
void recording_free(struct recording *recording);
