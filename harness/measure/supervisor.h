/* Runs cases in a worker process, and replaces the worker when a case crashes or hangs. */
#pragma once

#include "counting.h"

struct supervision {
    const struct target *target;
    struct measure_settings settings;
    /* Called in this process as each case ends. A failure stops the pass. */
    enum status (*on_outcome)(void *context, const struct bench_case *c, const struct outcome *outcome);
    void *context;
};

/* Measures every case once, in a new shuffled order. The cases must have their references. */
enum status supervise_pass(const struct supervision *supervision, const struct case_list *list);

/* The exit status for a set of outcomes, given the worst of them. */
enum status supervise_exit_status(enum case_status worst);
