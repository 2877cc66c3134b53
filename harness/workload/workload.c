#include "workload.h"

#include "dimensions.h"
#include "kernels/registry.h"

#include <sys/param.h>

bool stream_equal(const struct stream *a, const struct stream *b)
{
    return a->distribution == b->distribution && a->counters == b->counters && a->hit_rate == b->hit_rate &&
           a->events == b->events && a->file == b->file;
}

struct key_generator stream_generator(const struct stream *stream)
{
    return generator_make(stream->distribution, stream->counters, stream->events, stream->hit_rate);
}

uint32_t key_type_counters_max(enum key_type type)
{
    return key_kind(type) == KIND_FLOAT ? UINT32_MAX : (uint32_t)MIN(values_greatest_integer(type), UINT32_MAX - 1) + 1;
}

bool workload_has_bins(const struct workload *workload)
{
    return key_kind(workload->key_type) == KIND_FLOAT || workload->integer_bins || workload->spacing != SPACING_EVEN;
}

struct key_generator workload_generator(const struct workload *workload)
{
    struct stream nameable = workload->stream;
    if (!workload_has_bins(workload) && workload_dimensions(workload) == 1)
        nameable.counters = MIN(nameable.counters, key_type_counters_max(workload->key_type));
    return stream_generator(&nameable);
}

bool workload_can_miss(const struct workload *workload)
{
    bool can = true;
    for (uint32_t which = 0; can && which < workload_dimensions(workload); which++) {
        struct dimension of = dimension_of(workload, which);
        uint64_t miss;
        if (!binned(&of))
            can = key_kind(of.type) == KIND_SIGNED || of.counters < key_type_counters_max(of.type);
        else if (key_kind(of.type) != KIND_FLOAT) {
            of = dimension_with_edges(workload, which);
            can = binned_outside(&of, true, &miss) || binned_outside(&of, false, &miss);
            dimension_free_edges(&of);
        }
    }
    return can;
}

void workload_use_file(struct workload *workload, const struct key_array *file)
{
    file = key_array_as(file, workload->key_type);
    workload->stream.distribution = DISTRIBUTION_FILE;
    workload->stream.file = file;
    workload->keys_hash = file->hash;
    workload->key_type = file->type;
    workload->integer_bins = key_kind(file->type) != KIND_FLOAT && file->range.binning == BINS_EVEN;
    if (file->range.binning != BINS_GIVEN || workload->spacing == SPACING_EVEN)
        workload->spacing = file->range.binning == BINS_GIVEN ? SPACING_UNEVEN : SPACING_EVEN;
    if (key_array_has_bins(file))
        workload->range = file->range;
    workload->dimensions = key_array_dimensions(file);
    workload->layout = workload->dimensions > 1 ? LAYOUT_INTERLEAVED : LAYOUT_SEPARATE;
    if (file->weights)
        workload->weight_type = file->weight_type;
    workload->counter_type = workload_sum_type(workload);
}

enum counter_type workload_sum_type(const struct workload *workload)
{
    return sum_type(workload->weight_type, workload->counter_type);
}

const struct strategy *const *workload_registry(const struct workload *w)
{
    return w->rank_order    ? registry_ranks
           : w->rows > 1    ? registry_rows
           : w->weight_type ? registry_weighted
                            : registry_gpu;
}

struct count_job workload_job(const struct workload *w, const struct device_limits *limits)
{
    struct count_job job = {.events = w->stream.events,
                            .counters = w->stream.counters,
                            .counter_type = w->counter_type,
                            .threads = w->threads,
                            .block = w->block,
                            .device = *limits,
                            .accumulate = w->accumulate,
                            .weight_type = w->weight_type,
                            .rows = w->rows > 1 ? w->rows : 0,
                            .weight_row_gap = w->rows > 1 && w->row_gap && w->weight_type ? w->row_gap + 1 : 0,
                            .rank_order = w->rank_order,
                            .simulated = w->source == SOURCE_SIMULATED,
                            .shared_limit = w->shared_limit,
                            .route = w->route,
                            .host_bound = w->timing == TIMING_QUEUED};
    job.dimension_count = workload_dimensions(w) > 1 || w->row_gap ? workload_dimensions(w) : 0;
    for (uint32_t which = 0; which < job.dimension_count; which++)
        job.dimensions[which] = dimension_of(w, which);
    if (!job.dimension_count) {
        job.key_type = w->key_type;
        job.range = dimension_of(w, 0).range;
    }
    return job;
}

bool workload_needs_memory(const struct workload *w)
{
    bool simulated = w->source == SOURCE_SIMULATED;
    bool computed =
        w->stream.distribution <= DISTRIBUTION_SORTED || (simulated && w->stream.distribution == DISTRIBUTION_WALK);
    return !computed || w->key_type != KEY_U32 || w->weight_type > (simulated ? WEIGHTS_F32 : WEIGHTS_NONE) ||
           workload_has_bins(w) || w->rows > 1 || w->dimensions > 1 || w->rank_order;
}

static const char *file_obstacle(const struct workload *w)
{
    const struct key_array *file = w->stream.file;
    for (uint32_t which = 0; file->range.binning == BINS_GIVEN && which < workload_dimensions(w); which++)
        if (dimension_of(w, which).counters != key_array_dimension(file, file->counters, which).counters)
            return "the edge file gives another number of bins; leave out --counters";
    return NULL;
}

static const char *generated_obstacle(const struct workload *w)
{
    const struct stream *stream = &w->stream;
    bool may_stray = stream->distribution > DISTRIBUTION_SORTED && (workload_has_bins(w) || w->dimensions > 1);
    bool has_misses = stream->hit_rate < 1 || stream->distribution == DISTRIBUTION_SORTED_MISSES ||
                      stream->distribution == DISTRIBUTION_WALK || may_stray;
    for (uint32_t which = 0; w->dimensions > 1 && which < w->dimensions; which++) {
        struct dimension of = dimension_of(w, which);
        if (!binned(&of) && of.counters > key_type_counters_max(of.type))
            return "a dimension has more counters than keys of this type can name; use fewer, or a wider type";
    }
    return has_misses && !workload_can_miss(w)
               ? "every key of this type names a counter, so none can be a miss; use fewer counters or a narrower range"
               : NULL;
}

const char *workload_obstacle(const struct workload *workload, uint64_t memory_bytes)
{
    const struct stream *stream = &workload->stream;
    if (workload->source == SOURCE_GENERATED && workload_needs_memory(workload))
        return "only plain u32 keys without weights, in the first four distributions, can be generated in registers";
    if (workload->source == SOURCE_SIMULATED && workload_needs_memory(workload))
        return "only plain u32 keys, in the first four distributions or a walk, and u32 or f32 weights can be "
               "simulated";
    if (workload->counter_type == COUNTER_U32 && stream->events / workload_rows(workload) > UINT32_MAX)
        return "a u32 total could wrap at 2^32 events; use --counter-type u64";
    if (workload->rank_order && stream->events > UINT32_MAX)
        return "ranks are checked only for fewer than 2^32 events";
    struct count_job job = workload_job(workload, &(struct device_limits){0});
    const char *obstacle = job_obstacle(&job);
    if (obstacle)
        return obstacle;
    if (workload->source == SOURCE_MEMORY &&
        dimensions_bytes(workload, NULL) + stream->events * weight_bytes(workload->weight_type) > memory_bytes)
        return "the keys do not fit in memory";
    if (totals_bytes(&job) + workload_totals(workload) * sizeof(uint64_t) > memory_bytes)
        return "the totals and the right answer do not fit in memory";
    return stream->file ? file_obstacle(workload) : generated_obstacle(workload);
}
