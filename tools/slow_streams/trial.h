/* Times a strategy on a mixture as the benchmark would, but all in this process. */
#pragma once

#include "fingerprint.h"
#include "harness/measure/workspace.h"

struct trial_bench {
    struct workspace space;
    const struct fingerprinter *fingerprinter;
    uint64_t *sum; /* on the device */
};

enum status trial_open(struct trial_bench *bench, const struct target *target);
void trial_close(struct trial_bench *bench);

/* Checks the totals of every launch, unless the strategy is a ceiling. */
enum status trial_time(struct trial_bench *bench, const struct strategy *strategy, const struct mixture *mixture,
                       double *time_ns);

/* Writes the keys of the last trial as raw u32. */
enum status trial_save_keys(const struct trial_bench *bench, size_t all_bytes, const char *path);
