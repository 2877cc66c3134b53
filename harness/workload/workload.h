/* What a strategy is given to count, and how it is timed. axis.h has a row for each field. */
#pragma once

#include "harness/keys/key_array.h"
#include "kernels/strategy.h"

#define EVENTS_MAX ((uint64_t)1 << 36)

enum source { SOURCE_MEMORY, SOURCE_GENERATED, SOURCE_SIMULATED };

/* How the edges of bins lie. All but even ones are given to the strategy, and the last two are only for `verify`. */
enum spacing { SPACING_EVEN, SPACING_UNEVEN, SPACING_LOGARITHMIC, SPACING_UNBOUNDED /* and some are equal */ };

/* How the values of several dimensions lie. Mixed ones, for `verify`, each have a type, bins and stride of their own.
 */
enum layout { LAYOUT_SEPARATE, LAYOUT_INTERLEAVED, LAYOUT_MIXED };

enum timing {
    TIMING_DEVICE,    /* the device's own time */
    TIMING_WALL,      /* the host's time to launch and synchronise */
    TIMING_ROUNDTRIP, /* the same, with copying the keys in and the totals out */
    TIMING_GRAPH,     /* the device's time for one of many counts that follow each other, with a warm cache */
    TIMING_QUEUED,    /* the host's time for one of many that it queues without waiting, as a host-bound job */
    TIMINGS
};

static inline bool timing_is_by_host(enum timing timing)
{
    return timing != TIMING_DEVICE && timing != TIMING_GRAPH;
}

/* These are about short counts, whose inputs stay in the cache. */
static inline bool timing_repeats_count(enum timing timing)
{
    return timing == TIMING_GRAPH || timing == TIMING_QUEUED;
}

enum code { CODE_DEFAULT, CODE_JIT /* the copies of the strategies that the driver compiles */ };

/* The events. Equal streams have equal totals, whatever their source. */
struct stream {
    enum distribution distribution;
    uint32_t counters;
    double hit_rate;
    uint64_t events;
    const struct key_array *file; /* for DISTRIBUTION_FILE: repeated or cut to `events`. A stored run has none. */
};

struct workload {
    struct stream stream;
    enum source source;
    enum counter_type counter_type;
    enum key_type key_type;
    struct bin_range range;       /* the axes' default, unless the keys fall into bins */
    enum weight_type weight_type; /* the weights are the file's, if it has any, and otherwise generated */
    bool accumulate;
    uint64_t keys_hash;                                /* of the stream's file, or 0 */
    uint32_t threads, block;                           /* 0: the strategy's own */
    uint32_t key_offset, weight_offset, totals_offset; /* elements past a 16-byte boundary at which each starts */
    enum timing timing;
    enum code code;
    enum spacing spacing;
    bool integer_bins;         /* integers fall into even bins, as floats do */
    uint32_t rows, dimensions; /* 0 is 1. The stream's events are those of all rows, and its counters a row's cells. */
    enum layout layout;
    uint32_t row_gap; /* events that would fit between one row and the next */
    enum rank_order rank_order;
    uint32_t shared_limit, route; /* as in struct count_job */
};

bool stream_equal(const struct stream *a, const struct stream *b);
struct key_generator stream_generator(const struct stream *stream);

/* A stream of narrow integers is spread over the counters that their type can name. */
struct key_generator workload_generator(const struct workload *workload);
uint32_t key_type_counters_max(enum key_type type);

static inline uint32_t workload_rows(const struct workload *workload)
{
    return workload->rows ? workload->rows : 1;
}

static inline uint32_t workload_dimensions(const struct workload *workload)
{
    return workload->dimensions ? workload->dimensions : 1;
}

/* Those of all the rows. */
static inline uint64_t workload_totals(const struct workload *workload)
{
    return (uint64_t)workload_rows(workload) * workload->stream.counters;
}

/* Whether the keys fall into bins, rather than name their counters. */
bool workload_has_bins(const struct workload *workload);

/* Whether a generated stream can have misses: no value of the type may be left for them. */
bool workload_can_miss(const struct workload *workload);

/* Takes the keys in the workload's type if the file has them so. The file's type, bins, dimensions and weights
 * then hold. */
void workload_use_file(struct workload *workload, const struct key_array *file);

/* The type that weights are summed in, or without weights the workload's own. */
enum counter_type workload_sum_type(const struct workload *workload);

/* The GPU's strategies for this kind of workload. */
const struct strategy *const *workload_registry(const struct workload *workload);

/* The job without its arrays or its generator. */
struct count_job workload_job(const struct workload *workload, const struct device_limits *limits);

/* Whether the workload cannot be computed in registers: as generated keys, or if that is its source, simulated. */
bool workload_needs_memory(const struct workload *workload);

/* Why no strategy could run this workload on a device with this much memory, or NULL. */
const char *workload_obstacle(const struct workload *workload, uint64_t memory_bytes);
