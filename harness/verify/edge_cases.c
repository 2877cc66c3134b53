#include "edge_cases.h"

#include "edge_table.h"
#include "harness/base/memory.h"
#include "harness/base/parallel.h"
#include "harness/base/random.h"
#include "kernels/input/streams.h"
#include "kernels/registry.h"

#include <stdlib.h>
#include <sys/param.h>

enum { ALIGNMENT = 16 };

/* An array that is still to be filled. */
struct order {
    struct key_array *array;
    const struct edge *edge;
    struct workload workload;
    uint32_t variant;
};

struct maker {
    struct edge_set *set;
    const struct device_limits *limits;
    bool every_pair;
    const struct strategy *only; /* for the cases that are being added */
    struct order *orders;
};

static void fill_array(void *orders, size_t index)
{
    const struct order *order = (const struct order *)orders + index;
    const struct edge *edge = order->edge;
    const struct key_generator generator = workload_generator(&order->workload);
    struct key_array *array = order->array;
    struct pattern_place at = {0, array->count, order->workload.stream.counters, order->variant, array->range};
    for (; at.index < at.length; at.index++) {
        array->keys[at.index] = edge->pattern ? edge->pattern(at) : stream_key(&generator, at.index);
        if (array->weights)
            ((uint32_t *)array->weights)[at.index] = edge->weight_pattern(at, array->keys[at.index]);
    }
}

static void use_patterns(struct maker *maker, const struct edge *edge, struct workload *w, uint32_t variant)
{
    struct edge_set *set = maker->set;
    struct key_array *array = memory_zeroed(1, sizeof *array);
    uint64_t count = edge->period ? edge->period : w->stream.events;
    *array = (struct key_array){
        .keys = memory_zeroed(count, sizeof *array->keys),
        .count = count,
        .hash = random_mix(w->stream.counters, variant),
        .type = w->key_type,
        .range = w->range,
        .weight_type = edge->weight_pattern ? w->weight_type : WEIGHTS_NONE,
        .weights = edge->weight_pattern ? memory_zeroed(count, sizeof(uint32_t)) : NULL,
    };
    size_t ordered = set->array_count;
    *APPEND(maker->orders, ordered) = (struct order){array, edge, *w, variant};
    *APPEND(set->arrays, set->array_count) = array;
    workload_use_file(w, array);
}

static void add_case(struct maker *maker, const struct edge *edge, struct workload w)
{
    if (!edge->every_route)
        *APPEND(maker->set->edges, maker->set->count) = (struct edge_case){text_f("%s", edge->name), w, maker->only};
    for (w.route = 1; edge->every_route && maker->only->routes && maker->only->routes[w.route - 1]; w.route++) {
        struct key_generator generator = workload_generator(&w);
        struct count_job job = workload_job(&w, maker->limits);
        job.generator = w.source == SOURCE_MEMORY ? NULL : &generator;
        if (!maker->only->plan(&job, &(struct count_plan){0}))
            *APPEND(maker->set->edges, maker->set->count) =
                (struct edge_case){text_f("%s, by %s", edge->name, maker->only->routes[w.route - 1]), w, maker->only};
    }
}

static enum counter_type either_counter_type(const struct maker *maker, struct workload w)
{
    bool wide = w.stream.events > UINT32_MAX || random_mix(0, maker->set->count) % 2;
    w.counter_type = wide ? COUNTER_U64 : COUNTER_U32;
    return workload_sum_type(&w);
}

static void add_counter_types(struct maker *maker, const struct edge *edge, struct workload w)
{
    bool shaped = edge->distributions > 2 * ON_SORTED;
    if (edge->key_types || edge->weight_types || edge->along || shaped) {
        if (!edge->along)
            w.counter_type = either_counter_type(maker, w);
        add_case(maker, edge, w);
        return;
    }
    enum source last = w.stream.file || w.key_offset ? SOURCE_MEMORY : SOURCE_GENERATED;
    for (w.source = edge->generated_only ? SOURCE_GENERATED : SOURCE_MEMORY; w.source <= last; w.source++)
        for (w.counter_type = w.stream.events > UINT32_MAX ? COUNTER_U64 : COUNTER_U32; w.counter_type <= COUNTER_U64;
             w.counter_type++)
            if (maker->every_pair || (w.source == SOURCE_GENERATED) == (w.counter_type == COUNTER_U64))
                add_case(maker, edge, w);
}

static void add_offsets(struct maker *maker, const struct edge *edge, struct workload w)
{
    uint32_t key_offsets = edge->every_offset ? ALIGNMENT / key_bytes(w.key_type) : 1;
    uint32_t weight_offsets = edge->every_offset && w.weight_type ? ALIGNMENT / weight_bytes(w.weight_type) : 1;
    for (w.key_offset = edge->key_offset; w.key_offset < edge->key_offset + key_offsets; w.key_offset++)
        for (w.weight_offset = 0; w.weight_offset < weight_offsets; w.weight_offset++)
            add_counter_types(maker, edge, w);
}

/* `w` has its sizes, distribution and types. */
static void add_variants(struct maker *maker, const struct edge *edge, struct workload w)
{
    w.stream.hit_rate = w.stream.counters < key_type_counters_max(w.key_type) ? 1 - edge->miss_rate : 1;
    if (edge->range.low < edge->range.high)
        w.range = edge->range;
    w.accumulate = edge->accumulate;
    w.timing = edge->in_graph ? TIMING_GRAPH : TIMING_DEVICE;
    w.totals_offset = edge->totals_offset;
    w.threads = edge->threads;
    w.block = edge->block;
    for (uint32_t variant = 0; variant < MAX(edge->variants, 1); variant++) {
        struct workload varied = w;
        if (edge->pattern || edge->weight_pattern)
            use_patterns(maker, edge, &varied, variant);
        add_offsets(maker, edge, varied);
    }
}

static const struct strategy *router_for(const struct device_limits *limits, const struct workload *w)
{
    const struct strategy *const *strategy = w->weight_type ? registry_weighted : registry_gpu;
    while (*strategy && !(*strategy)->routes)
        strategy++;
    return limits->compute_capability ? *strategy : NULL;
}

static void add_turns(struct maker *maker, const struct edge *edge, struct workload w)
{
    w.counter_type = either_counter_type(maker, w); /* before the scan, since the turns move with it */
    struct plan_turns turns = plan_turns_find(maker->only, workload_job(&w, maker->limits), edge->along);
    for (size_t i = 0; i < turns.count; i++) {
        if (edge->along == ALONG_COUNTERS)
            w.stream.counters = (uint32_t)turns.sizes[i];
        else
            w.stream.events = turns.sizes[i];
        add_variants(maker, edge, w);
    }
    free(turns.sizes);
}

static void add_sizes(struct maker *maker, const struct edge *edge, struct workload w)
{
    bool aimed = edge->for_router || edge->along || edge->every_route;
    maker->only = aimed ? router_for(maker->limits, &w) : NULL;
    if (maker->only || !aimed)
        (edge->along ? add_turns : add_variants)(maker, edge, w);
}

/* An empty set stands for the first value alone. */
static bool is_in(uint32_t set, unsigned value)
{
    return (set ? set : 1) >> value & 1;
}

static void add_row(struct maker *maker, const struct edge *edge, uint32_t counters)
{
    struct workload w = workload_default();
    w.stream.counters = counters;
    w.stream.events = edge->events == EACH_KEY_ONCE      ? counters
                      : edge->events == EACH_EDGE_PROBED ? pattern_bin_edges_length(counters)
                                                         : edge->events;
    for (w.stream.distribution = 0; w.stream.distribution < DISTRIBUTION_FILE; w.stream.distribution++)
        for (w.key_type = KEY_U32; (int)w.key_type < KEY_TYPES; w.key_type++)
            for (w.weight_type = WEIGHTS_NONE; (int)w.weight_type < WEIGHT_TYPES; w.weight_type++)
                if (is_in(edge->distributions, w.stream.distribution) && is_in(edge->key_types, w.key_type) &&
                    is_in(edge->weight_types, w.weight_type))
                    add_sizes(maker, edge, w);
}

static void make(struct edge_set *set, enum edge_size largest, const struct device_limits *limits, bool filled)
{
    *set = (struct edge_set){0};
    struct maker maker = {set, limits, .every_pair = largest != EDGE_SMALL};
    struct edge_table table = edge_table_make(limits);
    for (const struct edge *edge = table.rows; edge < table.rows + table.count; edge++)
        for (const uint32_t *counters = edge->counters; *counters && edge->size <= largest; counters++)
            add_row(&maker, edge, *counters);
    if (filled)
        parallel_for(set->array_count, fill_array, maker.orders);
    free(maker.orders);
    free(table.rows);
}

void edge_set_make(struct edge_set *set, enum edge_size largest, const struct device_limits *limits)
{
    make(set, largest, limits, true);
}

void edge_set_outline(struct edge_set *set, enum edge_size largest, const struct device_limits *limits)
{
    make(set, largest, limits, false);
}

void edge_set_free(struct edge_set *set)
{
    for (size_t i = 0; i < set->array_count; i++) {
        key_array_free(set->arrays[i]);
        free(set->arrays[i]);
    }
    free(set->arrays);
    free(set->edges);
}

bool edge_case_suits(const struct edge_case *edge, const struct strategy *strategy)
{
    const struct workload *w = &edge->workload;
    struct count_job asked = workload_job(w, &(struct device_limits){0});
    /* Billions of contended global atomics take seconds, and one counter is enough to show that they do not wrap. */
    bool too_slow = w->stream.events > UINT32_MAX && w->stream.counters > 1 && strategy->address_sensitive;
    bool needs_aligned_totals = !(strategy->takes & TAKES_KEY_TYPES);
    if (edge->only && edge->only != strategy)
        return false;
    return !strategy_refusal(strategy, &asked) && !too_slow && !(w->totals_offset && needs_aligned_totals);
}
