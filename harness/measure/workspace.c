#include "workspace.h"

#include "harness/base/random.h"
#include "harness/workload/reference.h"

#include <sys/param.h>

enum { GUARD_BYTES = 4096, ALIGNMENT = 256, POISON = 0xA5 };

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
    *space = (struct workspace){.device = target->device, .random = seed};
    TRY(space->device->open(target->index, jit, &space->limits));
    /* Shifts all later allocations, so that no process inherits one allocator's luck. */
    arena_reserve(space->device, &space->shift, random_next(&space->random) % (4 * space->device->placement_bytes));
    return STATUS_OK;
}

void workspace_close(struct workspace *space)
{
    struct arena *arenas[] = {&space->shift, &space->keys, &space->expected, &space->totals, &space->scratch, NULL};
    for (struct arena **arena = arenas; *arena; arena++) {
        space->device->release((*arena)->start);
        **arena = (struct arena){0};
    }
    space->in_keys = space->in_expected = NULL;
}

static bool reserve_all(struct workspace *space, const struct workload *w, size_t scratch_bytes)
{
    size_t guards = 2 * (size_t)GUARD_BYTES, margin = guards + space->device->placement_bytes;
    size_t keys = w->source == SOURCE_MEMORY ? w->stream.events + w->key_offset : 0;
    size_t counters = w->stream.counters;
    if (keys * sizeof(uint32_t) + guards > space->keys.bytes)
        space->in_keys = NULL;
    return arena_reserve(space->device, &space->keys, keys * sizeof(uint32_t) + guards) &&
           arena_reserve(space->device, &space->expected, counters * sizeof(uint64_t)) &&
           arena_reserve(space->device, &space->totals, counters * counter_bytes(w->counter_type) + margin) &&
           arena_reserve(space->device, &space->scratch, scratch_bytes + margin);
}

bool workspace_reserve(struct workspace *space, const struct workload *workload, size_t scratch_bytes)
{
    if (reserve_all(space, workload, scratch_bytes))
        return true;
    workspace_close(space); /* what earlier cases left behind must not decide whether this one fits */
    return reserve_all(space, workload, scratch_bytes);
}

static enum status load_keys(struct workspace *space, const struct stream *stream, uint32_t *keys)
{
    const struct device *device = space->device;
    /* The guards hold the valid key 0, so that reading past either end shows as a miscount. */
    TRY(device->fill(space->keys.start, 0, (size_t)((char *)keys - space->keys.start)));
    TRY(device->fill(keys + stream->events, 0, GUARD_BYTES));
    if (!stream->file) {
        struct key_generator generator = stream_generator(stream);
        return device->generate(keys, &generator, stream->events);
    }
    uint64_t loaded = MIN(stream->file->count, stream->events);
    TRY(device->copy(keys, stream->file->keys, loaded * sizeof *keys));
    for (; loaded < stream->events; loaded *= 2)
        TRY(device->copy(keys + loaded, keys, MIN(loaded, stream->events - loaded) * sizeof *keys));
    return STATUS_OK;
}

enum status workspace_load(struct workspace *space, const struct bench_case *c, struct count_job *job)
{
    const struct workload *w = &c->workload;
    if (space->in_expected != c->reference)
        TRY(space->device->copy(space->expected.start, c->reference->totals, w->stream.counters * sizeof(uint64_t)));
    space->in_expected = c->reference;
    if (w->source != SOURCE_MEMORY)
        return STATUS_OK;
    uint32_t *keys = (uint32_t *)(space->keys.start + GUARD_BYTES) + w->key_offset;
    if (space->in_keys != c->reference || space->key_offset != w->key_offset)
        TRY(load_keys(space, &w->stream, keys));
    space->in_keys = c->reference;
    space->key_offset = w->key_offset;
    job->keys = keys;
    return STATUS_OK;
}

static enum status place(struct workspace *space, const struct arena *arena, size_t bytes, void **buffer)
{
    char *guard = arena->start + random_next(&space->random) % space->device->placement_bytes / ALIGNMENT * ALIGNMENT;
    *buffer = guard + GUARD_BYTES;
    return space->device->fill(guard, POISON, bytes + 2 * (size_t)GUARD_BYTES);
}

enum status workspace_place(struct workspace *space, struct count_job *job, size_t scratch_bytes)
{
    TRY(place(space, &space->totals, totals_bytes(job), &job->totals));
    return place(space, &space->scratch, scratch_bytes, &job->scratch);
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
    bool totals_intact, scratch_intact;
    TRY(check_guards(space->device, job->totals, totals_bytes(job), &totals_intact));
    TRY(check_guards(space->device, job->scratch, scratch_bytes, &scratch_intact));
    *damaged = !totals_intact ? "totals" : !scratch_intact ? "scratch" : NULL;
    return STATUS_OK;
}
