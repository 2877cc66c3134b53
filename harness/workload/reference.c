#include "reference.h"

#include "harness/base/memory.h"
#include "harness/base/parallel.h"
#include "kernels/streams.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/param.h>

/* A stream on few counters is cut into stretches that threads count apart; a larger one is one thread's job. */
enum { STRETCH_EVENTS = 1 << 26, STRETCH_COUNTERS_MAX = 1 << 16, LOOK_AHEAD = 32 };

struct stretch {
    struct reference *reference;
    uint64_t first, end;
};

struct queue {
    struct stretch *stretches;
    size_t count;
    pthread_mutex_t merging;
};

static void count_stretch(const struct stretch *stretch, pthread_mutex_t *merging)
{
    struct reference *reference = stretch->reference;
    const struct stream stream = reference->stream;
    const struct key_generator generator = stream_generator(&stream);
    bool apart = stream.counters <= STRETCH_COUNTERS_MAX;
    uint64_t *totals = apart ? memory_zeroed(stream.counters, sizeof *totals) : reference->totals;
    uint64_t hits = 0, in_file = stream.file ? stretch->first % stream.file->count : 0;
    uint32_t checksum = 0;

    for (uint64_t i = stretch->first; i < stretch->end; i++) {
        uint32_t key = stream.file ? stream.file->keys[in_file++] : stream_key(&generator, i);
        if (stream.file && in_file == stream.file->count)
            in_file = 0;
        if (stream.file && in_file + LOOK_AHEAD < stream.file->count) /* a large file's keys mostly miss the caches */
            __builtin_prefetch(&totals[MIN(stream.file->keys[in_file + LOOK_AHEAD], stream.counters - 1)]);
        checksum += key + 1;
        if (key < stream.counters) {
            totals[key]++;
            hits++;
        }
    }

    pthread_mutex_lock(merging);
    reference->hits += hits;
    reference->checksum += checksum;
    for (uint32_t key = 0; apart && key < stream.counters; key++)
        reference->totals[key] += totals[key];
    pthread_mutex_unlock(merging);
    if (apart)
        free(totals);
}

static void count_queued(void *context, size_t index)
{
    struct queue *queue = context;
    count_stretch(&queue->stretches[index], &queue->merging);
}

static void count_all(struct reference_set *set)
{
    struct queue queue = {.merging = PTHREAD_MUTEX_INITIALIZER};
    for (size_t i = set->count; i--;) { /* sweeps ascend, and the longest jobs should start first */
        struct reference *reference = &set->references[i];
        uint64_t events = reference->stream.events;
        uint64_t step = reference->stream.counters <= STRETCH_COUNTERS_MAX ? STRETCH_EVENTS : events;
        for (uint64_t first = 0; first < events; first += step)
            *APPEND(queue.stretches, queue.count) = (struct stretch){reference, first, MIN(first + step, events)};
    }
    parallel_for(queue.count, count_queued, &queue);
    free(queue.stretches);
}

enum status references_make(struct reference_set *set, struct case_list *list, uint64_t memory_bytes)
{
    *set = (struct reference_set){memory_zeroed(list->count, sizeof *set->references), 0};
    for (struct bench_case *c = list->cases; c < list->cases + list->count; c++) {
        if (c->probe || workload_obstacle(&c->workload, memory_bytes))
            continue;
        struct reference *reference = set->references, *end = set->references + set->count;
        while (reference < end && !stream_equal(&reference->stream, &c->workload.stream))
            reference++;
        if (reference == end) {
            set->count++;
            reference->stream = c->workload.stream;
            reference->totals = calloc(reference->stream.counters, sizeof *reference->totals);
            if (!reference->totals)
                return FAIL(STATUS_MACHINE, "the host has no memory for the right answers; measure fewer workloads");
        }
        c->reference = reference;
    }
    count_all(set);
    return STATUS_OK;
}

void references_free(struct reference_set *set)
{
    for (size_t i = 0; i < set->count; i++)
        free(set->references[i].totals);
    free(set->references);
}
