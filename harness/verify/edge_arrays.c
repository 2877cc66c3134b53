#include "edge_arrays.h"

#include "harness/base/memory.h"
#include "harness/base/parallel.h"
#include "harness/base/random.h"
#include "harness/workload/dimensions.h"
#include "kernels/input/streams.h"

#include <stdlib.h>
#include <sys/param.h>

struct edge_array {
    struct key_array *array;
    struct edge edge;
    struct key_generator generator;
    uint32_t variant;
    bool wanted;
};

/* Each dimension goes through its edges at a pace of its own. */
static void fill_with_edges(const struct key_array *array)
{
    for (uint32_t which = 0; which < key_array_dimensions(array); which++) {
        struct dimension of = key_array_dimension(array, array->counters, which);
        for (uint64_t i = 0; i < array->count; i++)
            values_store(of.values, key_bytes(of.type), i * of.stride, pattern_bin_edges(&of, i + which * (i / 7)));
    }
}

static void fill_array(void *arrays, size_t index)
{
    const struct edge_array *order = (const struct edge_array *)arrays + index;
    const struct edge *edge = &order->edge;
    struct key_array *array = order->array;
    if (!order->wanted)
        return;
    if (edge->events == EACH_EDGE_PROBED) {
        fill_with_edges(array);
        return;
    }
    struct pattern_place at = {0, array->count, array->counters, order->variant,
                               array->weights ? element_of_weights(array->weight_type) : KEY_U32};
    for (; at.index < at.length; at.index++) {
        array->keys[at.index] = edge->pattern ? edge->pattern(at) : stream_key(&order->generator, at.index);
        if (array->weights)
            values_store(array->weights, key_bytes(at.weights), at.index,
                         edge->weight_pattern(at, array->keys[at.index]));
    }
}

void edge_set_add_array(struct edge_set *set, const struct edge *edge, struct workload *w, uint32_t variant)
{
    struct key_array *array = memory_zeroed(1, sizeof *array);
    uint64_t count = edge->period ? edge->period : w->stream.events;
    w->stream.events = MAX(w->stream.events, edge->repeated_to);
    *array = (struct key_array){
        .typed_keys = memory_zeroed(count * w->dimensions, key_bytes(w->key_type)),
        .count = count,
        .hash = random_mix(w->stream.counters, variant),
        .counters = w->stream.counters,
        .type = w->key_type,
        .dimensions = w->dimensions,
        .weight_type = edge->weight_pattern ? w->weight_type : WEIGHTS_NONE,
        .weights = edge->weight_pattern ? memory_zeroed(count, weight_bytes(w->weight_type)) : NULL,
    };
    array->range = dimension_with_edges(w, 0).range;
    for (uint32_t which = 1; which < w->dimensions; which++)
        array->ranges[which] = array->range;
    *APPEND(set->arrays, set->array_count) = (struct edge_array){array, *edge, workload_generator(w), variant};
    workload_use_file(w, array);
}

void edge_set_fill(struct edge_set *set, const struct case_list *list)
{
    for (struct edge_array *order = set->arrays; order < set->arrays + set->array_count; order++)
        for (size_t i = 0; i < list->count && !order->wanted; i++)
            order->wanted = list->cases[i].workload.stream.file == order->array;
    parallel_for(set->array_count, fill_array, set->arrays);
}

void edge_set_free(struct edge_set *set)
{
    for (size_t i = 0; i < set->array_count; i++) {
        key_array_free(set->arrays[i].array);
        free(set->arrays[i].array);
    }
    free(set->arrays);
    free(set->edges);
}
