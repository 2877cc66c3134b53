#include "case.h"

#include <inttypes.h>

const char *const source_names[] = {"memory", "generated", NULL};
const char *const distribution_names[] = {"uniform", "zipf", "hot", "sorted", "file", NULL};
const char *const counter_type_names[] = {"u32", "u64", NULL};
const char *const timing_names[] = {"device", "wall", "roundtrip", NULL};
const char *const exactness_names[] = {"exact", "unguaranteed", "racy", NULL};
const char *const case_status_names[] = {"ok", "lossy", "skipped", "failed", "miscount", NULL};

bool stream_equal(const struct stream *a, const struct stream *b)
{
    return a->distribution == b->distribution && a->counters == b->counters && a->hit_rate == b->hit_rate &&
           a->events == b->events && a->file == b->file;
}

struct key_generator stream_generator(const struct stream *stream)
{
    return generator_make(stream->distribution, stream->counters, stream->events, stream->hit_rate);
}

static struct label workload_name(const struct workload *w, uint64_t events)
{
    struct label name =
        text_f("%s/%s/k%u/n%" PRIu64 "/%s", source_names[w->source], distribution_names[w->stream.distribution],
               w->stream.counters, events, counter_type_names[w->counter_type]);
    if (w->stream.file)
        TEXT_APPEND(name.text, "/keys-%016" PRIx64, w->stream.file->hash);
    if (w->stream.hit_rate != 1)
        TEXT_APPEND(name.text, "/hit%.9g", w->stream.hit_rate);
    if (w->threads)
        TEXT_APPEND(name.text, "/threads%u", w->threads);
    if (w->block)
        TEXT_APPEND(name.text, "/block%u", w->block);
    if (w->key_offset)
        TEXT_APPEND(name.text, "/offset%u", w->key_offset);
    if (w->timing != TIMING_DEVICE)
        TEXT_APPEND(name.text, "/%s", timing_names[w->timing]);
    if (w->jit)
        TEXT_APPEND(name.text, "/jit");
    return name;
}

struct label case_name(const struct bench_case *c)
{
    if (c->probe)
        return text_f("%s/%s", c->suite, c->strategy->name);
    return text_f("%s/%s", c->strategy->name, workload_name(&c->workload, c->workload.stream.events).text);
}

struct label case_workload_name(const struct bench_case *c)
{
    return workload_name(&c->workload, c->workload_events);
}

const char *case_suite(const struct bench_case *c)
{
    return c->probe ? c->suite : "counting";
}

/* A hazard is a demonstration of a few microseconds: its result counts, its time does not. */
bool time_gates(enum exactness exactness, const char *suite)
{
    return exactness == EXACT && !text_equal(suite, "hazards");
}

bool case_is_ceiling(const struct bench_case *c)
{
    return text_equal(c->strategy->family, "ceiling");
}

const char *workload_obstacle(const struct workload *workload, uint64_t memory_bytes)
{
    if (workload->counter_type == COUNTER_U32 && workload->stream.events > UINT32_MAX)
        return "a u32 total could wrap at 2^32 events; use --counter-type u64";
    if (workload->source == SOURCE_MEMORY && workload->stream.events * sizeof(uint32_t) > memory_bytes)
        return "the keys do not fit in memory";
    return NULL;
}
