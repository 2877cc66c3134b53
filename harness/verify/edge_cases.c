#include "edge_cases.h"

#include "edge_arrays.h"
#include "harness/base/memory.h"
#include "harness/base/random.h"

#include <stdlib.h>
#include <sys/param.h>

enum { ALIGNMENT = 16 };

struct maker {
    struct edge_set *set;
    const struct device_limits *limits;
    bool every_pair;
    const struct strategy *only; /* for the cases that are being added */
};

static bool is_auto(const struct strategy *strategy)
{
    return text_equal(strategy->family, "auto");
}

/* Only `auto` promises to plan without the device, which this process must not open. */
static bool may_fit(const struct maker *maker, const struct workload *w)
{
    struct key_generator generator = workload_generator(w);
    struct count_job job = workload_job(w, maker->limits);
    job.generator = w->source == SOURCE_MEMORY ? NULL : &generator;
    return !is_auto(maker->only) || !maker->only->plan(&job, &(struct count_plan){0});
}

static void add_case(struct maker *maker, const struct edge *edge, struct workload w)
{
    const char *const *routes = edge->every_route && maker->only ? maker->only->routes : NULL;
    if (!routes)
        *APPEND(maker->set->edges, maker->set->count) = (struct edge_case){text_f("%s", edge->name), w, maker->only};
    for (w.route = 1; routes && routes[w.route - 1]; w.route++)
        if (may_fit(maker, &w))
            *APPEND(maker->set->edges, maker->set->count) =
                (struct edge_case){text_f("%s, by %s", edge->name, routes[w.route - 1]), w, maker->only};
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
    if (edge->key_types || edge->weight_types || edge->along || shaped || !text_equal(edge_kind(&w), "plain")) {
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
    w.stream.hit_rate = edge->miss_rate && workload_can_miss(&w) ? 1 - edge->miss_rate : 1;
    w.accumulate = edge->accumulate;
    w.timing = edge->timing;
    w.totals_offset = edge->totals_offset;
    w.threads = edge->threads;
    w.block = edge->block;
    for (uint32_t variant = 0; variant < MAX(edge->variants, 1); variant++) {
        struct workload varied = w;
        if (edge->pattern || edge->weight_pattern || edge->events == EACH_EDGE_PROBED)
            edge_set_add_array(maker->set, edge, &varied, variant);
        add_offsets(maker, edge, varied);
    }
}

static void add_turns(struct maker *maker, const struct edge *edge, struct workload w)
{
    w.counter_type = either_counter_type(maker, w); /* before the scan, since the turns move with it */
    struct plan_turns turns = plan_turns_find(maker->only, workload_job(&w, maker->limits), edge->along);
    for (size_t i = 0; i < turns.count; i++) {
        if (edge->along == ALONG_COUNTERS)
            w.stream.counters = (uint32_t)turns.sizes[i];
        else
            w.stream.events = turns.sizes[i] * w.rows;
        add_variants(maker, edge, w);
    }
    free(turns.sizes);
}

static void add_sizes(struct maker *maker, const struct edge *edge, struct workload w)
{
    maker->only = NULL;
    if (!edge->for_router && !edge->along && !edge->every_route) {
        add_variants(maker, edge, w);
        return;
    }
    for (const struct strategy *const *strategy = workload_registry(&w); *strategy; strategy++) {
        maker->only = *strategy;
        bool aimed_at = edge->every_route ? (*strategy)->routes != NULL : is_auto(*strategy);
        if (aimed_at && maker->limits->compute_capability)
            (edge->along ? add_turns : add_variants)(maker, edge, w);
    }
}

static void set_bins_and_length(const struct edge *edge, struct workload *w)
{
    if (edge->range.low < edge->range.high) {
        w->range = edge->range;
        w->integer_bins = key_kind(w->key_type) != KIND_FLOAT && w->spacing == SPACING_EVEN;
    }
    uint64_t probes = pattern_bin_edges_length(w->stream.counters);
    w->stream.events = w->rows * (edge->events == EACH_KEY_ONCE      ? w->stream.counters
                                  : edge->events == EACH_EDGE_PROBED ? probes
                                                                     : edge->events);
}

/* The values of an axis in a set, where none stands for the first; and in a list, where none stands for the default. */
static struct axis_values in_set(uint32_t set)
{
    struct axis_values values = {set == 0, {0}};
    for (; set; set &= set - 1)
        values.values[values.count++] = __builtin_ctz(set);
    return values;
}

static struct axis_values in_list(const uint32_t *list, uint32_t otherwise)
{
    struct axis_values values = {*list == 0, {otherwise}};
    for (; *list; list++)
        values.values[values.count++] = *list;
    return values;
}

static void add_row(struct maker *maker, const struct edge *edge)
{
    const struct {
        enum axis axis;
        struct axis_values values;
    } varied[] = {
        {AXIS_SHARED_LIMIT, in_list(edge->shared_limits, 0)},
        {AXIS_RANKS, in_set(edge->rank_orders)},
        {AXIS_LAYOUT, in_set(edge->layouts)},
        {AXIS_EDGES, in_set(edge->spacings)},
        {AXIS_WEIGHTS, in_set(edge->weight_types)},
        {AXIS_KEY_TYPE, in_set(edge->key_types)},
        {AXIS_DISTRIBUTION, in_set(edge->distributions)},
        {AXIS_ROWS, in_list(edge->rows, 1)},
        {AXIS_COUNTERS, in_list(edge->counters, 1)},
    };
    for (size_t point = 0;; point++) {
        struct workload w = workload_default();
        size_t rest = point;
        for (size_t i = 0; i < LENGTH(varied); rest /= varied[i++].values.count)
            axis_set(&w, varied[i].axis, varied[i].values.values[rest % varied[i].values.count]);
        if (rest)
            return;
        w.source = edge->simulated ? SOURCE_SIMULATED : SOURCE_MEMORY;
        w.dimensions = MAX(edge->dimensions, 1);
        w.row_gap = edge->row_gap;
        set_bins_and_length(edge, &w);
        add_sizes(maker, edge, w);
    }
}

void edge_set_make(struct edge_set *set, enum edge_size largest, const struct device_limits *limits)
{
    *set = (struct edge_set){0};
    struct maker maker = {set, limits, .every_pair = largest != EDGE_SMALL};
    struct edge_table table = edge_table_make(limits);
    for (const struct edge *edge = table.rows; edge < table.rows + table.count; edge++)
        if (edge->size <= largest)
            add_row(&maker, edge);
    free(table.rows);
}

const char *const edge_kind_names[] = {"plain",      "types", "bins",  "weights", "simulated",
                                       "dimensions", "rows",  "ranks", NULL};

const char *edge_kind(const struct workload *w)
{
    const bool fits[] = {true,
                         w->key_type != KEY_U32,
                         workload_has_bins(w),
                         w->weight_type,
                         w->source == SOURCE_SIMULATED,
                         w->dimensions > 1,
                         w->rows > 1,
                         w->rank_order};
    size_t kind = LENGTH(fits) - 1;
    while (!fits[kind])
        kind--;
    return edge_kind_names[kind];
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
