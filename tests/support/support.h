/* For the test programs. They start in an empty folder, with countbench on the PATH and $ROOT and $BUILD set. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdlib.h>

#include "harness/base/memory.h"
#include "harness/base/random.h"
#include "harness/results/run.h"

#define TEST(name) static void name(__attribute__((unused)) void **state)

/* Runs a bash command, which must exit with `status`. It stops at the first part that fails, also in a pipe, so that no
 * crash or sanitizer's report is lost. Returns its standard output and error together, valid until the next call. */
__attribute__((format(printf, 2, 3))) const char *shell(int status, const char *format, ...);

/* Follows a command whose verdict depends on this machine's noise. Any status that is no verdict still fails. */
#define ANY_VERDICT " || { status=$?; [[ $status == [13] ]] || exit $status; }"

void assert_has(const char *text, const char *part);
void assert_lacks(const char *text, const char *part);
void assert_near(double value, double expected, double tolerance);

void write_file(const char *path, const void *bytes, size_t count);
void write_text(const char *path, const char *text);

/* The contents, followed by a zero byte; the caller frees them. */
char *read_file(const char *path, size_t *count);

/* Loads the only run beneath a folder. */
void load_only_run(const char *folder, struct run *run);

/* A strategy's first case in a run. */
const struct record *first_record(const struct run *run, const char *strategy);

/* Overwrites, inserts, deletes or cuts off bytes at a few places. There must be room for 8 more. */
void mutate(char *bytes, size_t *count, uint64_t *random);
