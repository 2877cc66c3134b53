#include "reference.h"

#include "harness/base/memory.h"
#include "harness/base/parallel.h"
#include "harness/device/contents.h"
#include "key_batch.h"
#include "tally.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/param.h>

/* A stream is cut into stretches that threads count apart, each long enough to be worth merging. */
enum { STRETCH_EVENTS = 1 << 24, STRETCH_EVENTS_A_COUNTER = 64 };
enum { BINNING_COST = 128 }; /* of a stored value, in generated keys; so its stretches are shorter */
enum { CACHED_COUNTERS = 1 << 16 };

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
    bool repeats = stream->file && reference->rows == 1 && (!reference->weight_type || has_own_weights(reference));
    return repeats ? MIN(stream->file->count, stream->events) : stream->events;
}

static bool may_round(enum weight_type type, const struct key_array *file)
{
    return type == WEIGHTS_F64 || (type == WEIGHTS_F32 && file && file->weights);
}

bool reference_may_round(const struct workload *workload)
{
    return may_round(workload->weight_type, workload->stream.file);
}

static void add_float(const struct tally *tally, uint64_t total, double weight, uint64_t times)
{
    tally->float_sums[total] += (long double)times * weight;
    tally->magnitudes[total] += (double)times * fabs(weight);
}

static void add_weight(const struct reference *reference, const struct tally *tally, uint64_t total, uint64_t index,
                       uint64_t times)
{
    const void *own = has_own_weights(reference) ? reference->stream.file->weights : NULL;
    if (own && index >= reference->stream.file->count)
        index %= reference->stream.file->count;
    if (reference->simulated_weights) {
        tally->whole_sums[total] += simulated_weight(index);
        return;
    }
    switch (reference->weight_type) {
    case WEIGHTS_U32:
        tally->whole_sums[total] += times * (own ? ((const uint32_t *)own)[index] : contents_u32_weight(index));
        break;
    case WEIGHTS_I64:
        tally->whole_sums[total] += times * (own ? ((const uint64_t *)own)[index] : contents_i64_weight(index));
        break;
    case WEIGHTS_F32:
        if (own)
            add_float(tally, total, ((const float *)own)[index], times);
        else
            tally->whole_sums[total] += (uint64_t)contents_f32_weight_units(index);
        break;
    case WEIGHTS_F64:
        add_float(tally, total, own ? ((const double *)own)[index] : contents_f64_weight(index), times);
        break;
    case WEIGHTS_NONE:
        break;
    }
}

/* The places of a batch's events among the totals of all the rows, or KEY_MISS. */
static void find_totals(const struct reference *reference, uint64_t first, uint32_t count, uint32_t keys[KEY_BATCH])
{
    if (!reference->stream.file)
        key_batch_generate(reference->generator, first, keys);
    decoder_apply(&reference->decoder, first, count, keys);
    if (reference->rows == 1)
        return;
    uint64_t length = reference->stream.events / reference->rows, row = first / length, column = first % length;
    for (uint32_t i = 0; i < count; i++) {
        keys[i] += keys[i] == KEY_MISS ? 0 : (uint32_t)row * reference->stream.counters;
        if (++column == length)
            row++, column = 0;
    }
}

/* Returns the hits. A batch's counters are asked for first, so that they are on the way from memory together. */
static uint64_t count_stretch(const struct stretch *stretch, struct tally tally)
{
    const struct reference reference = *stretch->reference;
    const struct stream stream = reference.stream;
    uint64_t hits = 0, copies = stream.events / period_of(&reference), rest = stream.events % period_of(&reference);
    uint32_t last = (uint32_t)reference_totals(&reference) - 1;
    for (uint64_t first = stretch->first; first < stretch->end; first += KEY_BATCH) {
        uint32_t keys[KEY_BATCH], count = (uint32_t)MIN(KEY_BATCH, stretch->end - first);
        find_totals(&reference, first, count, keys);
        for (uint32_t i = 0; stream.counters > CACHED_COUNTERS && i < count; i++) {
            __builtin_prefetch(&tally.totals[MIN(keys[i], last)], 1, 2);
            if (tally.whole_sums)
                __builtin_prefetch(&tally.whole_sums[MIN(keys[i], last)], 1, 2);
        }
        for (uint32_t i = 0; i < count; i++) {
            if (keys[i] == KEY_MISS)
                continue;
            uint64_t times = copies + (first + i < rest);
            tally.totals[keys[i]] += times;
            hits += times;
            if (reference.weight_type)
                add_weight(&reference, &tally, keys[i], first + i, times);
        }
    }
    return hits;
}

static bool start_tally(struct tally *tally, const struct reference *reference)
{
    enum tally_sums sums = may_round(reference->weight_type, reference->stream.file) ? SUMS_FLOAT : SUMS_WHOLE;
    return tally_make(tally, reference_totals(reference), reference->weight_type ? sums : SUMS_NONE);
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
    bool apart = start_tally(&part, reference);
    uint64_t hits = apart ? count_stretch(stretch, part) : 0;
    pthread_mutex_lock(&queue->merging);
    if (apart)
        tally_merge(stretch->whole, &part, reference_totals(reference));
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
        const struct key_array *file = reference->stream.file;
        uint64_t reached = (uint64_t)reference->rows * reference->generator.counters;
        uint64_t step = MAX(STRETCH_EVENTS, STRETCH_EVENTS_A_COUNTER * reached);
        step /= file && key_array_has_bins(file) ? BINNING_COST : 1;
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
    if (sum_type(reference->weight_type, COUNTER_U64) != COUNTER_F64)
        return;
    double *sums = reference->sums = memory_checked(tally_array(reference_totals(reference), sizeof *sums));
    double unit = reference->simulated_weights ? SIMULATED_WEIGHT_UNIT : F32_WEIGHT_UNIT;
    for (size_t key = 0; key < reference_totals(reference); key++)
        sums[key] = tally->float_sums ? (double)tally->float_sums[key] : (double)(int64_t)tally->whole_sums[key] * unit;
    free(tally->float_sums);
    free(tally->whole_sums);
}

static bool same_totals(const struct reference *a, const struct reference *b)
{
    return stream_equal(&a->stream, &b->stream) && a->generator.counters == b->generator.counters &&
           a->weight_type == b->weight_type && a->rows == b->rows && a->simulated_weights == b->simulated_weights &&
           decoder_equal(&a->decoder, &b->decoder);
}

static bool follows_its_like(const struct case_list *list, const struct bench_case *c)
{
    return c > list->cases && !c->probe && !c[-1].probe && stream_equal(&c[-1].workload.stream, &c->workload.stream) &&
           workload_order(&c[-1].workload, &c->workload, AXIS_BIT(AXIS_ROUTE)) == 0;
}

/* What each case would need counted, before those with the same totals are merged. Its `rows` stay 0 if nothing. */
struct drafts {
    const struct case_list *list;
    uint64_t memory_bytes;
    struct reference *references;
};

static void draft_reference(void *context, size_t index)
{
    const struct drafts *drafts = context;
    const struct bench_case *c = &drafts->list->cases[index];
    const struct workload *w = &c->workload;
    if (!c->probe && !follows_its_like(drafts->list, c) && !workload_obstacle(w, drafts->memory_bytes))
        drafts->references[index] = (struct reference){w->stream,
                                                       workload_generator(w),
                                                       w->weight_type,
                                                       workload_rows(w),
                                                       w->weight_type && w->source == SOURCE_SIMULATED,
                                                       decoder_make(w)};
}

enum status references_make(struct reference_set *set, struct case_list *list, uint64_t memory_bytes)
{
    *set = (struct reference_set){memory_zeroed(list->count, sizeof *set->references), 0};
    struct tally *tallies = memory_zeroed(list->count, sizeof *tallies);
    parallel_for(list->count, draft_reference, &(struct drafts){list, memory_bytes, set->references});
    bool fit = true;
    for (struct bench_case *c = list->cases; c < list->cases + list->count; c++) {
        struct reference draft = set->references[c - list->cases], *reference = set->references;
        c->reference = follows_its_like(list, c) ? c[-1].reference : NULL;
        if (!draft.rows)
            continue;
        while (reference < set->references + set->count && !same_totals(reference, &draft))
            reference++;
        c->reference = reference;
        if (reference < set->references + set->count) {
            decoder_free(&draft.decoder);
            continue;
        }
        *reference = draft;
        fit &= start_tally(&tallies[set->count++], reference);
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
        decoder_free(&set->references[i].decoder);
        free(set->references[i].totals);
        free(set->references[i].sums);
        free(set->references[i].magnitudes);
    }
    free(set->references);
}
