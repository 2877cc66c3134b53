#include "edge_cases.h"

#include "edge_patterns.h"
#include "harness/base/memory.h"

#include <stdlib.h>

struct edge {
    const char *name;
    enum edge_size size;
    uint32_t counters[12]; /* ends at 0 */
    uint64_t events;       /* or EACH_KEY_ONCE */
    enum distribution distribution;
    pattern_fn *pattern; /* instead of the distribution */
    uint32_t variants;   /* of the pattern, if more than one */
    uint32_t period;     /* after which the pattern repeats, if it does */
    double miss_rate;
    uint32_t key_offset, threads, block;
};

#define EACH_KEY_ONCE UINT64_MAX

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
    {"keys K and 0xFFFFFFFF",
     EDGE_SMALL,
     {1, 5, 256, 4096, 60000, 65536, 262144},
     20001,
     .pattern = pattern_invalid_keys},
    {"each key once",
     EDGE_SMALL,
     {256, 257, 12288, 12289, 58112, 58113, 65536},
     EACH_KEY_ONCE,
     .pattern = pattern_ascending},
    {"one warp", EDGE_SMALL, {1, 300}, 5001, .threads = 32},
    {"odd launch shape", EDGE_SMALL, {1, 300}, 5001, .threads = 700, .block = 96},
    {"carries", EDGE_SMALL, {120001, 300003}, 50000, .pattern = pattern_whole_word},
    {"ragged runs", EDGE_SMALL, {300001}, 50001, .pattern = pattern_ragged_runs, .key_offset = 1},
    /* The least that takes `auto` through packing and partitioning on 132 SMs, and gives a block a second tile. */
    {"more tiles than SMs", EDGE_SMALL, {700005, 1 << 20}, 4400003, DISTRIBUTION_ZIPF, .key_offset = 1},
    {"past a float's range", EDGE_LARGE, {1}, .events = (1 << 24) + 1},
    {"more counters than events", EDGE_LARGE, {14234160, COUNTERS_MAX}, .events = 822702},
    {"past 2^32", EDGE_HUGE, {1}, .events = (1ull << 32) + 5},
    /* These are long enough to fill 16-bit fields in every block, and to send `auto` down each of its routes. */
    {"hot field",
     EDGE_HUGE,
     {100000, 120000, 262144},
     1 << 25,
     .pattern = pattern_one_field,
     .variants = 8,
     .period = 99991},
    {"carries",
     EDGE_HUGE,
     {60001, 100001, 120001, 300003, 700005, 1 << 22},
     1 << 27,
     .pattern = pattern_whole_word,
     .period = 99991},
    {"changing half-way", EDGE_HUGE, {262144, 3000000}, 5000001, .pattern = pattern_changing, .variants = 9},
    {"strided",
     EDGE_HUGE,
     {60000, 262144, 1 << 22},
     6000002,
     .pattern = pattern_strided,
     .variants = 6,
     .period = 99991},
    {"ragged runs", EDGE_HUGE, {60000, 3000000}, 6000003, .pattern = pattern_ragged_runs, .key_offset = 3},
    {"keys K and 0xFFFFFFFF",
     EDGE_HUGE,
     {58113, 700005, 1 << 20, COUNTERS_MAX - 1},
     6000001,
     .pattern = pattern_invalid_keys,
     .key_offset = 1},
};

static const struct key_array *make_array(struct edge_set *set, const struct edge *edge, const struct stream *stream,
                                          uint32_t variant)
{
    struct key_array *array = *APPEND(set->arrays, set->array_count) = memory_zeroed(1, sizeof *array);
    array->count = edge->period ? edge->period : stream->events;
    array->keys = memory_zeroed(array->count, sizeof *array->keys);
    for (uint64_t i = 0; i < array->count; i++)
        array->keys[i] = edge->pattern((struct pattern_place){i, array->count, stream->counters, variant});
    key_array_seal(array);
    return array;
}

static void add_edge(struct edge_set *set, const struct edge *edge, uint32_t counters, uint32_t variant,
                     bool every_pair)
{
    struct workload w = {
        .stream = {edge->distribution, counters, 1 - edge->miss_rate,
                   edge->events == EACH_KEY_ONCE ? counters : edge->events, NULL},
        .threads = edge->threads,
        .block = edge->block,
        .key_offset = edge->key_offset,
    };
    if (edge->pattern)
        workload_use_file(&w, make_array(set, edge, &w.stream, variant));
    enum source last_source = edge->pattern || edge->key_offset ? SOURCE_MEMORY : SOURCE_GENERATED;
    for (w.source = SOURCE_MEMORY; w.source <= last_source; w.source++)
        for (w.counter_type = w.stream.events > UINT32_MAX ? COUNTER_U64 : COUNTER_U32; w.counter_type <= COUNTER_U64;
             w.counter_type++)
            if (every_pair || (w.source == SOURCE_GENERATED) == (w.counter_type == COUNTER_U64))
                *APPEND(set->edges, set->count) = (struct edge_case){text_f("%s", edge->name), w};
}

void edge_set_make(struct edge_set *set, enum edge_size largest)
{
    *set = (struct edge_set){0};
    for (const struct edge *edge = edges; edge < edges + LENGTH(edges); edge++)
        for (const uint32_t *counters = edge->counters; *counters && edge->size <= largest; counters++)
            for (uint32_t variant = 0; variant == 0 || variant < edge->variants; variant++)
                add_edge(set, edge, *counters, variant, largest != EDGE_SMALL);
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
