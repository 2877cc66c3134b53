#include "reference.h"

#include "harness/base/memory.h"
#include "harness/base/parallel.h"
#include "harness/device/contents.h"
#include "key_batch.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>

/* A stream is cut into stretches that threads count apart, each long enough to be worth merging. */
enum { STRETCH_EVENTS = 1 << 24, STRETCH_EVENTS_A_COUNTER = 64 };
enum { CACHED_COUNTERS = 1 << 16, HUGE_PAGE_BYTES = 2 << 20 };

/* The arrays that a reference has no use for are NULL. */
struct tally {
    uint64_t *totals;
    uint64_t *whole_sums; /* of u32 weights, or of generated floats in their units */
    long double *float_sums;
    double *magnitudes;
};

struct stretch {
    struct reference *reference;
    struct tally *whole;
    uint64_t first, end;
};

struct queue {
    struct stretch *stretches;
    size_t count;
    pthread_mutex_t merging;
};

static bool has_own_weights(const struct reference *reference)
{
    return reference->stream.file && reference->stream.file->weights;
}

/* After so many events the stream repeats, so only these are looked at. */
static uint64_t period_of(const struct reference *reference)
{
    const struct stream *stream = &reference->stream;
    bool repeats = stream->file && (!reference->weight_type || has_own_weights(reference));
    return repeats ? MIN(stream->file->count, stream->events) : stream->events;
}

/* The edges decide; the division only says where to start looking. */
static uint32_t bin_of(float key, struct bin_range range, uint32_t bins)
{
    if (!(key >= (float)range.low && key <= (float)range.high))
        return KEY_MISS;
    double guess = (key - range.low) / (range.high - range.low) * bins;
    uint32_t bin = (uint32_t)MIN(MAX(guess, 0), bins - 1);
    while (key < contents_edge(range, bins, bin))
        bin--;
    while (bin + 1 < bins && key >= contents_edge(range, bins, bin + 1))
        bin++;
    return bin;
}

static uint32_t file_counter(const struct key_array *file, uint32_t counters, uint64_t index)
{
    index = index < file->count ? index : index % file->count;
    if (file->type == KEY_F32)
        return bin_of(((const float *)file->typed_keys)[index], file->range, counters);
    int64_t key = key_array_integer(file, index);
    return key >= 0 && key < counters ? (uint32_t)key : KEY_MISS;
}

static void add_own_weight(const struct key_array *file, const struct tally *tally, uint32_t key, uint64_t index,
                           uint64_t times)
{
    if (tally->whole_sums) {
        tally->whole_sums[key] += times * ((const uint32_t *)file->weights)[index];
        return;
    }
    long double weight = (long double)times * ((const float *)file->weights)[index];
    tally->float_sums[key] += weight;
    tally->magnitudes[key] += fabs((double)weight);
}

static uint64_t generated_weight(enum weight_type type, uint64_t index)
{
    return type == WEIGHTS_U32 ? contents_u32_weight(index) : (uint64_t)contents_f32_weight_units(index);
}

/* Returns the hits. A batch's counters are asked for first, so that they are on the way from memory together. */
static uint64_t count_stretch(const struct stretch *stretch, struct tally tally)
{
    const struct reference reference = *stretch->reference;
    const struct stream stream = reference.stream;
    uint64_t hits = 0, copies = stream.events / period_of(&reference), rest = stream.events % period_of(&reference);
    bool own_weights = reference.weight_type && has_own_weights(&reference);
    for (uint64_t first = stretch->first; first < stretch->end; first += KEY_BATCH) {
        uint32_t keys[KEY_BATCH], count = (uint32_t)MIN(KEY_BATCH, stretch->end - first);
        if (!stream.file)
            key_batch_generate(reference.generator, first, keys);
        for (uint32_t i = 0; stream.file && i < count; i++)
            keys[i] = file_counter(stream.file, stream.counters, first + i);
        for (uint32_t i = 0; stream.counters > CACHED_COUNTERS && i < count; i++) {
            __builtin_prefetch(&tally.totals[MIN(keys[i], stream.counters - 1)], 1, 2);
            if (tally.whole_sums)
                __builtin_prefetch(&tally.whole_sums[MIN(keys[i], stream.counters - 1)], 1, 2);
        }
        for (uint32_t i = 0; i < count; i++) {
            if (keys[i] >= stream.counters)
                continue;
            uint64_t times = copies + (first + i < rest);
            tally.totals[keys[i]] += times;
            hits += times;
            if (own_weights)
                add_own_weight(stream.file, &tally, keys[i], first + i, times);
            else if (tally.whole_sums)
                tally.whole_sums[keys[i]] += generated_weight(reference.weight_type, first + i);
        }
    }
    return hits;
}

/* Huge pages halve the time of scattered counting, and that of forking each worker. */
static void *counters_make(size_t counters, size_t size)
{
    char *array = calloc(counters, size);
    size_t before_page = -(uintptr_t)array % HUGE_PAGE_BYTES;
    if (array && counters * size > before_page + HUGE_PAGE_BYTES)
        madvise(array + before_page, counters * size - before_page, MADV_HUGEPAGE);
    return array;
}

/* False if the host has too little memory. */
static bool tally_make(struct tally *tally, const struct reference *reference)
{
    size_t counters = reference->stream.counters;
    *tally = (struct tally){counters_make(counters, sizeof *tally->totals), NULL, NULL, NULL};
    if (!tally->totals || !reference->weight_type)
        return tally->totals;
    if (reference->weight_type == WEIGHTS_U32 || !has_own_weights(reference))
        return (tally->whole_sums = counters_make(counters, sizeof *tally->whole_sums));
    return (tally->float_sums = counters_make(counters, sizeof *tally->float_sums)) &&
           (tally->magnitudes = counters_make(counters, sizeof *tally->magnitudes));
}

static void tally_free(struct tally *tally)
{
    free(tally->totals);
    free(tally->whole_sums);
    free(tally->float_sums);
    free(tally->magnitudes);
}

static void tally_merge(const struct tally *whole, const struct tally *part, uint32_t counters)
{
    for (uint32_t key = 0; key < counters; key++) {
        if (!part->totals[key])
            continue;
        whole->totals[key] += part->totals[key];
        if (part->whole_sums)
            whole->whole_sums[key] += part->whole_sums[key];
        if (part->float_sums)
            whole->float_sums[key] += part->float_sums[key];
        if (part->magnitudes)
            whole->magnitudes[key] += part->magnitudes[key];
    }
}

static void count_queued(void *context, size_t index)
{
    struct queue *queue = context;
    const struct stretch *stretch = &queue->stretches[index];
    struct reference *reference = stretch->reference;
    if (stretch->end - stretch->first == period_of(reference)) {
        reference->hits = count_stretch(stretch, *stretch->whole);
        return;
    }
    struct tally part;
    bool apart = tally_make(&part, reference);
    uint64_t hits = apart ? count_stretch(stretch, part) : 0;
    pthread_mutex_lock(&queue->merging);
    if (apart)
        tally_merge(stretch->whole, &part, reference->stream.counters);
    reference->hits += apart ? hits : count_stretch(stretch, *stretch->whole);
    pthread_mutex_unlock(&queue->merging);
    tally_free(&part);
}

static int compare_lengths(const void *left, const void *right)
{
    const struct stretch *a = left, *b = right;
    return (a->end - a->first < b->end - b->first) - (a->end - a->first > b->end - b->first);
}

static void count_all(struct reference_set *set, struct tally *tallies)
{
    struct queue queue = {.merging = PTHREAD_MUTEX_INITIALIZER};
    for (size_t i = 0; i < set->count; i++) {
        struct reference *reference = &set->references[i];
        uint64_t step = MAX(STRETCH_EVENTS, (uint64_t)STRETCH_EVENTS_A_COUNTER * reference->generator.counters);
        for (uint64_t first = 0, end = period_of(reference); first < end; first += step)
            *APPEND(queue.stretches, queue.count) =
                (struct stretch){reference, &tallies[i], first, MIN(first + step, end)};
    }
    if (queue.count)
        qsort(queue.stretches, queue.count, sizeof *queue.stretches, compare_lengths); /* the longest start first */
    parallel_for(queue.count, count_queued, &queue);
    free(queue.stretches);
}

/* Hands the tally's arrays to the reference. Float sums are rounded once, to double. */
static void take_tally(struct reference *reference, const struct tally *tally)
{
    reference->totals = tally->totals;
    reference->sums = tally->whole_sums;
    reference->magnitudes = tally->magnitudes;
    if (reference->weight_type != WEIGHTS_F32)
        return;
    double *sums = reference->sums = memory_checked(counters_make(reference->stream.counters, sizeof *sums));
    for (uint32_t key = 0; key < reference->stream.counters; key++)
        sums[key] = tally->float_sums ? (double)tally->float_sums[key]
                                      : (double)(int64_t)tally->whole_sums[key] * F32_WEIGHT_UNIT;
    free(tally->float_sums);
    free(tally->whole_sums);
}

static bool same_totals(const struct reference *a, const struct reference *b)
{
    return stream_equal(&a->stream, &b->stream) && a->generator.counters == b->generator.counters &&
           a->weight_type == b->weight_type;
}

enum status references_make(struct reference_set *set, struct case_list *list, uint64_t memory_bytes)
{
    *set = (struct reference_set){memory_zeroed(list->count, sizeof *set->references), 0};
    struct tally *tallies = memory_zeroed(list->count, sizeof *tallies);
    bool fit = true;
    for (struct bench_case *c = list->cases; fit && c < list->cases + list->count; c++) {
        const struct workload *w = &c->workload;
        if (c->probe || workload_obstacle(w, memory_bytes))
            continue;
        struct reference *reference = set->references, *end = set->references + set->count;
        *end = (struct reference){w->stream, workload_generator(w), .weight_type = w->weight_type};
        while (reference < end && !same_totals(reference, end))
            reference++;
        if (reference == end)
            fit = tally_make(&tallies[set->count++], reference);
        c->reference = reference;
    }
    if (fit)
        count_all(set, tallies);
    for (size_t i = 0; i < set->count; i++)
        fit ? take_tally(&set->references[i], &tallies[i]) : tally_free(&tallies[i]);
    free(tallies);
    return fit ? STATUS_OK
               : FAIL(STATUS_MACHINE, "the host has no memory for the right answers; measure fewer workloads");
}

void references_free(struct reference_set *set)
{
    for (size_t i = 0; i < set->count; i++) {
        free(set->references[i].totals);
        free(set->references[i].sums);
        free(set->references[i].magnitudes);
    }
    free(set->references);
}
