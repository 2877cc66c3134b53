/* Writes a run's folder. Whenever the program stops, the files hold whole rows and say whether the run is complete. */
#pragma once

#include "environment.h"
#include "harness/base/files.h"
#include "harness/workload/case.h"
#include "outcome.h"

struct run_writer {
    struct path folder;
    struct environment environment;
    char **code_hashes; /* by a case's position, or NULL */
    size_t rows;
};

/* Makes `parent`/<gpu>/<run>/ for the environment that the caller has filled in. */
enum status writer_start(struct run_writer *writer, const char *parent);
enum status writer_add(struct run_writer *writer, const struct bench_case *c, unsigned process,
                       const struct outcome *outcome);
enum status writer_add_metrics(struct run_writer *writer, const struct bench_case *c, unsigned process,
                               const struct metrics *metrics);
/* Adds a setting to the stored environment at once. */
enum status writer_set(struct run_writer *writer, const char *key, const char *value);
enum status writer_complete(struct run_writer *writer);
