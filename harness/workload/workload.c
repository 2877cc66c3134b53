#include "workload.h"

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
    return type == KEY_U8 ? 1 << 8 : type == KEY_U16 ? 1 << 16 : UINT32_MAX;
}

struct key_generator workload_generator(const struct workload *workload)
{
    struct stream nameable = workload->stream;
    nameable.counters = MIN(nameable.counters, key_type_counters_max(workload->key_type));
    return stream_generator(&nameable);
}

void workload_use_file(struct workload *workload, const struct key_array *file)
{
    file = key_array_as(file, workload->key_type);
    workload->stream.distribution = DISTRIBUTION_FILE;
    workload->stream.file = file;
    workload->keys_hash = file->hash;
    workload->key_type = file->type;
    if (file->type == KEY_F32)
        workload->range = file->range;
    if (file->weights)
        workload->weight_type = file->weight_type;
    workload->counter_type = workload_sum_type(workload);
}

enum counter_type workload_sum_type(const struct workload *workload)
{
    return sum_type(workload->weight_type, workload->counter_type);
}

struct count_job workload_job(const struct workload *w, const struct device_limits *limits)
{
    return (struct count_job){.events = w->stream.events,
                              .counters = w->stream.counters,
                              .counter_type = w->counter_type,
                              .threads = w->threads,
                              .block = w->block,
                              .device = *limits,
                              .key_type = w->key_type,
                              .range = w->range,
                              .accumulate = w->accumulate,
                              .weight_type = w->weight_type,
                              .route = w->route};
}

bool workload_needs_memory(const struct workload *workload)
{
    return workload->stream.distribution > DISTRIBUTION_SORTED || workload->key_type != KEY_U32 ||
           workload->weight_type != WEIGHTS_NONE;
}

const char *workload_obstacle(const struct workload *workload, uint64_t memory_bytes)
{
    const struct stream *stream = &workload->stream;
    size_t event_bytes = key_bytes(workload->key_type) + weight_bytes(workload->weight_type);
    bool has_misses = stream->hit_rate < 1 || stream->distribution == DISTRIBUTION_SORTED_MISSES;
    if (workload->source == SOURCE_GENERATED && workload_needs_memory(workload))
        return "only u32 keys without weights, in the first four distributions, can be generated in registers";
    if (workload->counter_type != workload_sum_type(workload) ||
        (workload->counter_type == COUNTER_F64 && !workload->weight_type))
        return "u32 weights are summed in u64 totals, and f32 weights, but nothing else, in f64 totals";
    if (workload->counter_type == COUNTER_U32 && stream->events > UINT32_MAX)
        return "a u32 total could wrap at 2^32 events; use --counter-type u64";
    if (workload->source == SOURCE_MEMORY && stream->events * event_bytes > memory_bytes)
        return "the keys do not fit in memory";
    if (has_misses && stream->counters >= key_type_counters_max(workload->key_type))
        return "every key of this type names a counter, so none can be a miss; use fewer counters";
    return bins_obstacle(&workload->range, workload->key_type, stream->counters);
}
