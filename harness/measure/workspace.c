#include "workspace.h"

#include "harness/base/memory.h"
#include "harness/base/random.h"
#include "harness/workload/dimensions.h"
#include "harness/workload/reference.h"

#include <stdlib.h>
#include <sys/param.h>

enum { GUARD_BYTES = 4096, ALIGNMENT = 256, POISON = 0xA5, GUARD_WEIGHT = 0x3F, ZONED_BYTES_MAX = 32 << 10 };

static bool arena_reserve(const struct device *device, struct arena *arena, size_t bytes)
{
    if (bytes > arena->bytes) {
        device->release(arena->start);
        arena->start = device->allocate(bytes);
        arena->bytes = arena->start ? bytes : 0;
    }
    return bytes <= arena->bytes;
}

enum status workspace_open(struct workspace *space, const struct target *target, bool jit, uint64_t seed)
{
    *space = (struct workspace){
        .device = target->device,
        .memory_bytes = target->facts.memory_bytes,
        .has_watchdog = text_equal(device_fact_value(&target->facts, "watchdog"), "on"),
        .random = seed,
    };
    TRY(space->device->open(target->index, jit, &space->limits));
    if (target->like)
        space->limits = card_limits_within(target->like, space->limits);
    /* Shifts all later allocations, so that no process inherits one allocator's luck. */
    arena_reserve(space->device, &space->shift, random_next(&space->random) % (4 * space->device->placement_bytes));
    return STATUS_OK;
}

void workspace_close(struct workspace *space)
{
    struct arena *arenas[] = {&space->shift,   &space->keys,     &space->edges,
                              &space->weights, &space->expected, &space->totals,
                              &space->ranks,   &space->scratch,  NULL};
    for (struct arena **arena = arenas; *arena; arena++) {
        space->device->release((*arena)->start);
        **arena = (struct arena){0};
    }
    space->in_input = space->in_expected = NULL;
}

/* The bytes of each arena. */
struct needs {
    size_t keys, edges, weights, expected, totals, ranks, scratch;
};

static size_t input_bytes(const struct workload *w, enum buffer buffer)
{
    if (w->source != SOURCE_MEMORY)
        return 0;
    if (buffer == BUFFER_KEYS)
        return dimensions_bytes(w, NULL);
    struct count_job job = workload_job(w, &(struct device_limits){0});
    return (w->weight_offset + job.events + job.rows * job.weight_row_gap) * weight_bytes(w->weight_type);
}

/* Room for a dimension's edges, if they are given, of any type. */
static size_t edge_room(const struct workload *w, uint32_t which)
{
    struct dimension of = dimension_of(w, which);
    return of.range.binning == BINS_GIVEN ? ((size_t)of.counters + 1) * sizeof(uint64_t) : 0;
}

static struct needs needs_of(const struct workspace *space, const struct workload *w, size_t scratch_bytes)
{
    size_t guards = 2 * (size_t)GUARD_BYTES, margin = guards + space->device->placement_bytes;
    size_t ranks = w->rank_order ? w->stream.events : 0, total_bytes = counter_bytes(w->counter_type), edges = 0;
    size_t answers = reference_may_round(w) ? 3 : w->rank_order ? 2 : 1; /* see struct expectation */
    for (uint32_t which = 0; which < workload_dimensions(w); which++)
        edges += edge_room(w, which);
    return (struct needs){
        .keys = input_bytes(w, BUFFER_KEYS) + guards,
        .edges = edges,
        .weights = w->weight_type ? input_bytes(w, BUFFER_WEIGHTS) + guards : 0,
        .expected = answers * workload_totals(w) * sizeof(uint64_t) + ranks * sizeof(uint32_t),
        .totals = workload_totals(w) * total_bytes + margin,
        .ranks = w->rank_order ? (ranks + w->totals_offset) * total_bytes + guards : 0,
        .scratch = scratch_bytes + margin,
    };
}

static bool reserve_all(struct workspace *space, const struct needs *needs)
{
    if (needs->keys > space->keys.bytes || needs->edges > space->edges.bytes || needs->weights > space->weights.bytes)
        space->in_input = NULL;
    if (needs->expected > space->expected.bytes)
        space->in_expected = NULL;
    return arena_reserve(space->device, &space->keys, needs->keys) &&
           arena_reserve(space->device, &space->edges, needs->edges) &&
           arena_reserve(space->device, &space->weights, needs->weights) &&
           arena_reserve(space->device, &space->expected, needs->expected) &&
           arena_reserve(space->device, &space->totals, needs->totals) &&
           arena_reserve(space->device, &space->ranks, needs->ranks) &&
           arena_reserve(space->device, &space->scratch, needs->scratch);
}

/* A job's share of the whole memory decides, so that every run on a card skips the same cases. The rest is for the
 * driver and a desktop. What is free matters only where others hold more than that. */
struct label workspace_reserve(struct workspace *space, const struct workload *workload, size_t scratch_bytes)
{
    struct needs needs = needs_of(space, workload, scratch_bytes);
    uint64_t bytes =
        needs.keys + needs.edges + needs.weights + needs.expected + needs.totals + needs.ranks + needs.scratch;
    uint64_t allowed = space->memory_bytes - MIN(space->memory_bytes / 4, 1536ull << 20);
    if (bytes > allowed)
        return text_f("needs %s of memory; a case may take %s of this device's %s", text_bytes((double)bytes).text,
                      text_bytes((double)allowed).text, text_bytes((double)space->memory_bytes).text);
    if (reserve_all(space, &needs))
        return (struct label){""};
    workspace_close(space); /* what earlier cases left behind must not decide whether this one fits */
    return text_f("%s", reserve_all(space, &needs) ? "" : NOTE_NO_FREE_MEMORY);
}

struct arena workspace_input(const struct workspace *space, const struct workload *workload, enum buffer buffer)
{
    size_t bytes = input_bytes(workload, buffer);
    char *start = buffer == BUFFER_KEYS ? space->keys.start : space->weights.start;
    return (struct arena){bytes ? start + GUARD_BYTES : NULL, bytes};
}

/* Guards and gaps hold key 0 and a weight that is not 0, so that reading them shows as a miscount. */
static enum status load_buffer(struct workspace *space, enum buffer buffer, const struct workload *w,
                               const struct count_job *job)
{
    const struct device *device = space->device;
    const struct key_array *file = w->stream.file;
    bool keys = buffer == BUFFER_KEYS;
    char *arena = keys ? space->keys.start : space->weights.start, *end = arena + GUARD_BYTES + input_bytes(w, buffer);
    char *start = (char *)(keys ? job_dimension(job, 0).values : job->weights);
    const void *from_file = !file ? NULL : keys ? file->typed_keys : file->weights;
    TRY(device->fill(arena, keys ? 0 : GUARD_WEIGHT, (size_t)((job->dimension_count ? end : start) - arena)));
    TRY(device->fill(end, keys ? 0 : GUARD_WEIGHT, GUARD_BYTES));
    if (!from_file)
        return device->generate(buffer, job, workload_generator(w));
    size_t element = keys ? key_bytes(w->key_type) * workload_dimensions(w) : weight_bytes(w->weight_type),
           bytes = (size_t)(end - start);
    size_t loaded = MIN(file->count * element, bytes);
    TRY(device->copy(start, from_file, loaded));
    for (; loaded < bytes; loaded *= 2)
        TRY(device->copy(start + loaded, start, MIN(loaded, bytes - loaded)));
    return STATUS_OK;
}

static enum status load_edges(struct workspace *space, const struct workload *w, const struct count_job *job)
{
    enum status status = STATUS_OK;
    for (uint32_t which = 0; status == STATUS_OK && which < workload_dimensions(w); which++) {
        struct dimension of = dimension_with_edges(w, which);
        if (of.range.edges)
            status = space->device->copy((void *)job_dimension(job, which).range.edges, of.range.edges,
                                         ((size_t)of.counters + 1) * key_bytes(binned_edge_type(&of)));
        dimension_free_edges(&of);
    }
    return status;
}

/* What ranks are checked with follows the totals. */
static enum status load_order(struct workspace *space, const struct reference *reference)
{
    size_t counters = reference_totals(reference);
    uint64_t *before = memory_zeroed(counters, sizeof *before), *loaded = (uint64_t *)space->expected.start + counters;
    for (size_t key = 1; key < counters; key++)
        before[key] = before[key - 1] + reference->totals[key - 1];
    space->expectation.before = loaded;
    space->expectation.order = (uint32_t *)(loaded + counters);
    enum status status = space->device->copy(loaded, before, counters * sizeof *before);
    free(before);
    return status;
}

static enum status load_answer(struct workspace *space, const struct reference *reference)
{
    char *start = space->expected.start;
    size_t bytes = reference_totals(reference) * sizeof(uint64_t);
    space->expectation = (struct expectation){.sums = start};
    TRY(space->device->copy(start, reference->sums ? reference->sums : reference->totals, bytes));
    if (!reference->magnitudes)
        return STATUS_OK;
    space->expectation.events = (const uint64_t *)(start + bytes);
    space->expectation.magnitudes = (const double *)(start + 2 * bytes);
    TRY(space->device->copy(start + bytes, reference->totals, bytes));
    return space->device->copy(start + 2 * bytes, reference->magnitudes, bytes);
}

static void point_at_input(const struct workspace *space, const struct workload *w, struct count_job *job)
{
    size_t offsets[DIMENSIONS_MAX], edge_offset = 0;
    dimensions_bytes(w, offsets);
    for (uint32_t which = 0; which < workload_dimensions(w); edge_offset += edge_room(w, which++)) {
        struct dimension *of = job->dimension_count ? &job->dimensions[which] : NULL;
        *(of ? &of->values : &job->typed_keys) = space->keys.start + GUARD_BYTES + offsets[which];
        (of ? &of->range : &job->range)->edges = edge_room(w, which) ? space->edges.start + edge_offset : NULL;
    }
    job->weights =
        w->weight_type ? space->weights.start + GUARD_BYTES + w->weight_offset * weight_bytes(w->weight_type) : NULL;
}

enum status workspace_load(struct workspace *space, const struct bench_case *c, struct count_job *job)
{
    const struct workload *w = &c->workload;
    if (space->in_expected != c->reference)
        TRY(load_answer(space, c->reference));
    space->in_expected = c->reference;
    if (w->rank_order && !space->expectation.before)
        TRY(load_order(space, c->reference));
    space->totals_offset = w->totals_offset;
    if (w->source != SOURCE_MEMORY)
        return STATUS_OK;
    point_at_input(space, w, job);
    if (space->in_input == c->reference && workload_order(&space->input, w, AXES_OF_ONE_INPUT) == 0)
        return STATUS_OK;
    space->in_input = c->reference;
    space->input = *w;
    TRY(load_edges(space, w, job));
    TRY(load_buffer(space, BUFFER_KEYS, w, job));
    return w->weight_type ? load_buffer(space, BUFFER_WEIGHTS, w, job) : STATUS_OK;
}

enum status workspace_warm(struct workspace *space, const struct workload *workload)
{
    struct needs needs = needs_of(space, workload, 0);
    TRY(space->device->warm_cache(space->keys.start, needs.keys));
    return space->device->warm_cache(space->weights.start, needs.weights);
}

static enum status place(struct workspace *space, char *start, size_t span, size_t bytes, void **buffer)
{
    char *guard = start + random_next(&space->random) % span / ALIGNMENT * ALIGNMENT;
    *buffer = guard + GUARD_BYTES;
    return space->device->fill(guard, POISON, bytes + 2 * (size_t)GUARD_BYTES);
}

static enum status place_totals(struct workspace *space, struct count_job *job, size_t first, size_t span)
{
    size_t offset = space->totals_offset * counter_bytes(job->counter_type);
    TRY(place(space, space->totals.start + first + offset, span, totals_bytes(job), &job->totals));
    return job->accumulate ? space->device->generate(BUFFER_TOTALS, job, (struct key_generator){0}) : STATUS_OK;
}

enum status workspace_place(struct workspace *space, struct count_job *job, size_t scratch_bytes)
{
    TRY(place(space, space->scratch.start, space->device->placement_bytes, scratch_bytes, &job->scratch));
    if (job->rank_order)
        TRY(place(space, space->ranks.start + space->totals_offset * counter_bytes(job->counter_type), 1,
                  job->events * counter_bytes(job->counter_type), &job->ranks));
    return place_totals(space, job, 0, space->device->placement_bytes);
}

enum status workspace_place_in_zone(struct workspace *space, struct count_job *job, uint32_t zone)
{
    size_t zone_bytes = space->device->placement_bytes / WORKSPACE_ZONES;
    return place_totals(space, job, zone * zone_bytes, zone_bytes / 2);
}

bool workspace_has_zones(const struct workspace *space, const struct count_job *job)
{
    size_t half_zone = space->device->placement_bytes / WORKSPACE_ZONES / 2;
    return totals_bytes(job) <= ZONED_BYTES_MAX && totals_bytes(job) + 3 * (size_t)GUARD_BYTES <= half_zone;
}

static enum status check_guards(const struct device *device, const char *buffer, size_t bytes, bool *intact)
{
    unsigned char guards[2 * GUARD_BYTES];
    TRY(device->copy(guards, buffer - GUARD_BYTES, GUARD_BYTES));
    TRY(device->copy(guards + GUARD_BYTES, buffer + bytes, GUARD_BYTES));
    *intact = guards[0] == POISON && memcmp(guards, guards + 1, sizeof guards - 1) == 0;
    return STATUS_OK;
}

enum status workspace_check_guards(struct workspace *space, const struct count_job *job, size_t scratch_bytes,
                                   const char **damaged)
{
    bool totals_intact, scratch_intact, ranks_intact = true;
    TRY(check_guards(space->device, job->totals, totals_bytes(job), &totals_intact));
    TRY(check_guards(space->device, job->scratch, scratch_bytes, &scratch_intact));
    if (job->rank_order)
        TRY(check_guards(space->device, job->ranks, job->events * counter_bytes(job->counter_type), &ranks_intact));
    *damaged = !totals_intact ? "totals" : !scratch_intact ? "scratch" : !ranks_intact ? "ranks" : NULL;
    return STATUS_OK;
}
