/* A stored run. reader.c loads it, and index.c finds its cases. */
#pragma once

#include "environment.h"
#include "record.h"

struct run {
    char *folder;
    struct environment environment;
    struct record *records; /* by sweep, workload and strategy, whatever the order of the rows */
    size_t count;
    char *incomplete;     /* why, or NULL */
    size_t *index, slots; /* a hash table by name, of positions + 1 */
};

/* The caller frees the run whatever this returns. */
enum status run_load(const char *folder, struct run *run);
void run_free(struct run *run);

struct record *run_find(const struct run *run, const char *name);

static inline const char *run_setting(const struct run *run, const char *key)
{
    return environment_get(&run->environment, key);
}

static inline bool run_is_on_cpu(const struct run *run)
{
    return text_equal(run_setting(run, "device"), "cpu");
}
