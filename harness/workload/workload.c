#include "workload.h"

bool stream_equal(const struct stream *a, const struct stream *b)
{
    return a->distribution == b->distribution && a->counters == b->counters && a->hit_rate == b->hit_rate &&
           a->events == b->events && a->file == b->file;
}

struct key_generator stream_generator(const struct stream *stream)
{
    return generator_make(stream->distribution, stream->counters, stream->events, stream->hit_rate);
}

void workload_use_file(struct workload *workload, const struct key_array *file)
{
    workload->stream.distribution = DISTRIBUTION_FILE;
    workload->stream.file = file;
    workload->keys_hash = file->hash;
}

const char *workload_obstacle(const struct workload *workload, uint64_t memory_bytes)
{
    if (workload->source == SOURCE_GENERATED && workload->stream.distribution > DISTRIBUTION_SORTED)
        return "this distribution is only read from memory";
    if (workload->counter_type == COUNTER_U32 && workload->stream.events > UINT32_MAX)
        return "a u32 total could wrap at 2^32 events; use --counter-type u64";
    if (workload->source == SOURCE_MEMORY && workload->stream.events * sizeof(uint32_t) > memory_bytes)
        return "the keys do not fit in memory";
    return NULL;
}
