/* The command line. */
#pragma once

#include "harness/analysis/filter.h"
#include "harness/keys/key_file.h"
#include "harness/report/formats/sheet.h"
#include "harness/workload/axis.h"

#include <stdio.h>

enum command_bit {
    FOR_LIST = 1 << 0,
    FOR_RUN = 1 << 1,
    FOR_VERIFY = 1 << 2,
    FOR_PLOT = 1 << 3,
    FOR_COMPARE = 1 << 4,
    FOR_HISTORY = 1 << 5,
    FOR_FLEET = 1 << 6,
    FOR_KEYS = 1 << 7,
    FOR_ADVISE = 1 << 8,
};

/* The values of an option that may be given several times. */
struct repeated {
    const char *values[16];
    size_t count;
};

struct options {
    bool help, quick, full, jit, profile, across_models, check, in_kernel;
    const char *axes[AXES]; /* valid lists, or NULL */
    const char *cases, *strategies, *sweeps, *suites, *out, *baseline, *draw_changes, *history, *expected_driver;
    double threshold_percent;
    enum format format;
    int device;
    double processes; /* 0: not given */
    double scratch_bytes_max, timeout_s;
    struct key_request keys;
    const char *range;
    const char *like, *kinds;
    struct repeated plugins;

    char **arguments; /* from the command's name on */
    char **operands;
    int operand_count;
};

/* argv[0] is the command's name. */
enum status options_parse(enum command_bit command, int argc, char **argv, struct options *options);
void options_print_help(enum command_bit command, FILE *out);

/* The options that choose cases, for picking them from stored runs. */
static inline struct filter options_filter(const struct options *options)
{
    return (struct filter){options->cases, options->strategies, options->sweeps, options->suites, options->axes};
}

/* Checks that each item of an option's list is one of `valid`, which ends with NULL. A NULL list passes. */
enum status options_check_list(const char *flag, const char *list, const char *const *valid);
