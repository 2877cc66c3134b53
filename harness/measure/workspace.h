/* A worker's device memory: the keys and weights, the right answer, and guarded room for what a strategy writes. */
#pragma once

#include "harness/device/select.h"
#include "harness/workload/case.h"

struct arena {
    char *start;
    size_t bytes;
};

struct workspace {
    const struct device *device;
    struct device_limits limits;
    uint64_t memory_bytes; /* all of it, free or not */
    bool has_watchdog;
    uint64_t random;
    struct arena shift, keys, edges, weights, expected, totals, ranks, scratch;
    const struct reference *in_input, *in_expected; /* what the arenas hold now */
    struct workload input;                          /* and in which form */
    struct expectation expectation;                 /* points into `expected` */
    uint32_t totals_offset;
};

enum status workspace_open(struct workspace *space, const struct target *target, bool jit, uint64_t seed);
void workspace_close(struct workspace *space);

/* The one reason to skip a case that depends on who else uses the device. */
#define NOTE_NO_FREE_MEMORY "the device has too little free memory"

/* Makes room for a job. Returns "", or why there is none. */
struct label workspace_reserve(struct workspace *space, const struct workload *workload, size_t scratch_bytes);

/* Cases with one reference that differ only on these have the same bytes to count. */
#define AXES_OF_ONE_INPUT                                                                                              \
    (AXIS_BIT(AXIS_COUNTER_TYPE) | AXIS_BIT(AXIS_ACCUMULATE) | AXIS_BIT(AXIS_RANKS) | AXIS_BIT(AXIS_SHARED_LIMIT) |    \
     AXIS_BIT(AXIS_THREADS) | AXIS_BIT(AXIS_BLOCK) | AXIS_BIT(AXIS_TOTALS_OFFSET) | AXIS_BIT(AXIS_ROUTE) |             \
     AXIS_BIT(AXIS_TIMING) | AXIS_BIT(AXIS_CODE))

/* Brings in the case's input and answer, and points the job at its keys, edges and weights. */
enum status workspace_load(struct workspace *space, const struct bench_case *c, struct count_job *job);

/* The memory that the loaded keys, or weights, lie in. */
struct arena workspace_input(const struct workspace *space, const struct workload *workload, enum buffer buffer);

/* Leaves the input in the cache, as the kernel that made it would. Running a strategy is not enough: what its streaming
 * loads bring in is the first to go, so they may never displace what was there before. */
enum status workspace_warm(struct workspace *space, const struct workload *workload);

/* Points job->totals and job->scratch at new random places, and poisons them and the guard bytes around them, and
 * any ranks. An accumulating job then gets its starting totals. */
enum status workspace_place(struct workspace *space, struct count_job *job, size_t scratch_bytes);

/* Likewise for the totals alone, in one of WORKSPACE_ZONES parts of their room. Those of different zones never overlap,
 * provided that workspace_has_zones. */
enum { WORKSPACE_ZONES = 32 };
enum status workspace_place_in_zone(struct workspace *space, struct count_job *job, uint32_t zone);

/* Whether the totals are so small that a copy for every zone would stay in the cache. */
bool workspace_has_zones(const struct workspace *space, const struct count_job *job);

/* Sets *damaged to the name of a buffer whose guard bytes were written, or NULL. */
enum status workspace_check_guards(struct workspace *space, const struct count_job *job, size_t scratch_bytes,
                                   const char **damaged);
