/* A stored run. reader.c loads it, run.c gathers its rows, and index.c finds its cases. */
#pragma once

#include "environment.h"
#include "record.h"

struct run {
    char *folder;
    struct environment environment;
    struct record *records; /* by sweep, workload and strategy, whatever the order of the rows */
    size_t count;
    size_t left_out;      /* cases that run_keep dropped */
    char *incomplete;     /* why, or NULL */
    char *not_repeated;   /* a case of an earlier run that this one replaced, which may hide a finding; or NULL */
    void *texts;          /* a search tree of the text that records share */
    size_t *index, slots; /* a hash table by name, of positions + 1 */
};

/* The caller frees the run whatever this returns. */
enum status run_load(const char *folder, struct run *run);
void run_free(struct run *run);

/* The run's own printable copy. */
const char *run_text(struct run *run, const char *text);

/* Appends the case of which this is the first row, without the row. */
struct record *run_add_case(struct run *run, const struct measurement *first_row);

/* Sets what follows from the rows so far. */
void run_summarise(struct run *run);

/* Drops the cases that are not wanted. */
void run_keep(struct run *run, bool (*wanted)(const struct record *record, const void *context), const void *context);

struct record *run_find(const struct run *run, const char *name);

static inline const char *run_setting(const struct run *run, const char *key)
{
    return environment_get(&run->environment, key);
}

static inline bool run_is_on_cpu(const struct run *run)
{
    return text_equal(run_setting(run, "device"), "cpu");
}
