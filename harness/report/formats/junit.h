/* JUnit XML, which CI systems show as a list of tests. */
#pragma once

#include "harness/base/status.h"

#include <stdio.h>

enum junit_result { JUNIT_PASSED, JUNIT_FAILURE, JUNIT_ERROR, JUNIT_SKIPPED, JUNIT_RESULTS };

/* Its tests are held back until it ends, since its counts come first. */
struct junit_suite {
    FILE *out, *tests;
    char *text;
    size_t length, counts[JUNIT_RESULTS];
};

/* A failure for a regression, and an error for what cannot be judged. */
enum junit_result junit_result_of(enum status status);

void junit_start(FILE *out);
void junit_start_suite(struct junit_suite *suite, FILE *out);
void junit_add(struct junit_suite *suite, const char *group, const char *name, enum junit_result result,
               const char *message);
void junit_finish_suite(struct junit_suite *suite, const char *name);
void junit_finish(FILE *out);
