#include "edge_cases.h"

#include "harness/base/memory.h"
#include "harness/base/random.h"

#include <stdlib.h>

typedef uint32_t pattern_fn(uint64_t index, uint64_t events, uint32_t counters);

struct edge {
    const char *name;
    enum edge_size size;
    uint32_t counters[12]; /* ends at 0 */
    uint64_t events;       /* or EACH_KEY_ONCE */
    enum distribution distribution;
    pattern_fn *pattern; /* instead of the distribution */
    double miss_rate;
    uint32_t key_offset, threads, block;
};

#define EACH_KEY_ONCE UINT64_MAX

static uint32_t ascending(uint64_t index, uint64_t events, uint32_t counters)
{
    (void)events;
    return (uint32_t)(index % counters);
}

/* Beside K and 0xFFFFFFFF: keys that are valid once cut to 16 bits, scaled to a byte offset, or read as signed. */
static uint32_t with_invalid_keys(uint64_t index, uint64_t events, uint32_t counters)
{
    uint64_t random = random_mix(events, index);
    uint32_t valid = (uint32_t)(random >> 32) % counters;
    uint32_t keys[] = {valid,           valid, counters - 1, counters, KEY_MISS, valid + (1u << 30), valid + (1u << 31),
                       counters + valid};
    return keys[random % LENGTH(keys)];
}

static const struct edge edges[] = {
    {"no events", EDGE_SMALL, {1, 256, 60000, 300000}, .events = 0},
    {"one event", EDGE_SMALL, {1, 256, 60000, 300000}, .events = 1},
    {"odd length", EDGE_SMALL, {1, 7}, .events = 3},
    {"odd length", EDGE_SMALL, {1, 2, 31, 33, 1001, 300001}, 40003, .distribution = DISTRIBUTION_ZIPF},
    {"odd length with misses", EDGE_SMALL, {1, 1001}, 4099, DISTRIBUTION_HOT, .miss_rate = 0.5},
    {"unaligned keys", EDGE_SMALL, {1, 100}, 2, .key_offset = 1},
    {"unaligned keys", EDGE_SMALL, {1, 100, 70000}, 33333, .key_offset = 1},
    {"unaligned keys", EDGE_SMALL, {100}, 4096, .key_offset = 2},
    {"unaligned keys", EDGE_SMALL, {100}, 4099, .key_offset = 3},
    {"keys K and 0xFFFFFFFF", EDGE_SMALL, {1, 5, 256, 4096, 60000, 65536, 262144}, 20001, .pattern = with_invalid_keys},
    {"each key once", EDGE_SMALL, {256, 257, 12288, 12289, 58112, 58113, 65536}, EACH_KEY_ONCE, .pattern = ascending},
    {"one warp", EDGE_SMALL, {1, 300}, 5001, .threads = 32},
    {"odd launch shape", EDGE_SMALL, {1, 300}, 5001, .threads = 700, .block = 96},
    {"past a float's range", EDGE_LARGE, {1}, .events = (1 << 24) + 1},
    {"more counters than events", EDGE_LARGE, {14234160, COUNTERS_MAX}, .events = 822702},
    {"past 2^32", EDGE_HUGE, {1}, .events = (1ull << 32) + 5},
};

static const struct key_array *make_array(struct edge_set *set, pattern_fn *pattern, const struct stream *stream)
{
    struct key_array *array = *APPEND(set->arrays, set->array_count) = memory_zeroed(1, sizeof *array);
    array->count = stream->events;
    array->keys = memory_zeroed(array->count, sizeof *array->keys);
    for (uint64_t i = 0; i < array->count; i++)
        array->keys[i] = pattern(i, array->count, stream->counters);
    key_array_seal(array);
    return array;
}

static void add_edge(struct edge_set *set, const struct edge *edge, uint32_t counters)
{
    struct workload w = {
        .stream = {edge->pattern ? DISTRIBUTION_FILE : edge->distribution, counters, 1 - edge->miss_rate,
                   edge->events == EACH_KEY_ONCE ? counters : edge->events, NULL},
        .threads = edge->threads,
        .block = edge->block,
        .key_offset = edge->key_offset,
    };
    if (edge->pattern)
        w.stream.file = make_array(set, edge->pattern, &w.stream);
    enum source last_source = edge->pattern || edge->key_offset ? SOURCE_MEMORY : SOURCE_GENERATED;
    for (w.source = SOURCE_MEMORY; w.source <= last_source; w.source++)
        for (w.counter_type = edge->size == EDGE_HUGE ? COUNTER_U64 : COUNTER_U32; w.counter_type <= COUNTER_U64;
             w.counter_type++)
            *APPEND(set->edges, set->count) = (struct edge_case){text_f("%s", edge->name), w};
}

void edge_set_make(struct edge_set *set, enum edge_size largest)
{
    *set = (struct edge_set){0};
    for (const struct edge *edge = edges; edge < edges + LENGTH(edges); edge++)
        for (const uint32_t *counters = edge->counters; *counters && edge->size <= largest; counters++)
            add_edge(set, edge, *counters);
}

void edge_set_free(struct edge_set *set)
{
    for (size_t i = 0; i < set->array_count; i++) {
        free(set->arrays[i]->keys);
        free(set->arrays[i]);
    }
    free(set->arrays);
    free(set->edges);
}
