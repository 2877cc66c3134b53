#include "key_layout.h"

#include "kernels/job.h"
#include "key_range.h"
#include "key_types.h"

#include <inttypes.h>
#include <sys/param.h>

enum { DEFAULT_BINS = 256, DEFAULT_BINS_A_SIDE = 10 /* as in numpy.histogramdd */ };

enum status key_layout_events(const struct value_store *keys)
{
    uint32_t dimensions = key_request_dimensions(keys->request);
    uint64_t events = keys->count / dimensions, rows = MAX(keys->request->rows, 1);
    const struct array_shape *shape = &keys->shape;
    if (dimensions > 1 && shape->axes > 1 && shape->lengths[shape->axes - 1] != dimensions)
        return FAIL(STATUS_USAGE,
                    "the array's last axis has %" PRIu64 " values, and --dimensions %u needs an event's values there; "
                    "save it in the shape (N, %u), as numpy.stack(columns, axis=-1) does",
                    shape->lengths[shape->axes - 1], dimensions, dimensions);
    if (keys->count % dimensions)
        return FAIL(STATUS_USAGE,
                    "%" PRIu64 " values leave a remainder of %" PRIu64 " in events of %u; check --dimensions, or "
                    "complete the last event",
                    keys->count, keys->count % dimensions, dimensions);
    if (events % rows)
        return FAIL(STATUS_USAGE,
                    "%" PRIu64 " events leave a remainder of %" PRIu64 " in %" PRIu64 " equal rows; check --rows, or "
                    "pad the rows with misses",
                    events, events % rows, rows);
    keys->array->count = events;
    keys->array->rows = keys->request->rows;
    keys->array->dimensions = keys->request->dimensions;
    return STATUS_OK;
}

static double cells_of(const struct key_array *array)
{
    double cells = 1;
    for (uint32_t i = 0; i < key_array_dimensions(array); i++)
        cells *= array->shape[i];
    return cells;
}

/* Gives each dimension its largest key plus 1, and says whether that is what was asked for. */
static bool take_shape_of_keys(const struct value_store *keys, struct key_array *array)
{
    uint32_t dimensions = key_array_dimensions(array), asked = keys->request->counters;
    if (asked && (dimensions == 1 || keys->saw_miss))
        return false;
    for (uint32_t which = 0; which < dimensions; which++) {
        uint64_t largest = 0;
        for (uint64_t i = which; i < array->count * dimensions; i += dimensions)
            largest = MAX(largest, (uint64_t)key_array_integer(array, i));
        array->shape[which] = (uint32_t)MIN(largest, COUNTERS_MAX) + 1;
    }
    return !asked || cells_of(array) == asked;
}

static enum status choose_shape(const struct value_store *keys, struct key_array *array, uint64_t edges)
{
    const struct key_request *request = keys->request;
    uint32_t dimensions = key_array_dimensions(array);
    uint32_t bins = edges ? (uint32_t)edges - 1 : dimensions > 1 ? DEFAULT_BINS_A_SIDE : DEFAULT_BINS;
    bool own = !request->nonzero && !key_type_is_binned(request, array->type) && take_shape_of_keys(keys, array);
    if (!own && request->counters && !edges) {
        key_array_even_shape(request->counters, dimensions, array->shape);
        if (request->counters > 1 && *array->shape == 1)
            return FAIL(
                STATUS_USAGE,
                "--counters is all the cells, and %u would be %s; for %u in each dimension, give --counters %.0f",
                request->counters, key_array_shape_text(array).text, request->counters,
                pow(request->counters, dimensions));
    } else if (!own) {
        for (uint32_t i = 0; i < dimensions; i++)
            array->shape[i] = request->nonzero ? 1 : bins;
    }

    double cells = cells_of(array);
    if (cells * (double)MAX(request->rows, 1) > COUNTERS_MAX)
        return FAIL(STATUS_USAGE, "%s%s counters are past the limit of 2^30 in all; %s",
                    request->rows > 1 ? text_f("%" PRIu64 " rows of ", request->rows).text : "",
                    key_array_shape_text(array).text,
                    edges ? "give fewer edges" : "give fewer --counters, or renumber the keys from 0");
    array->counters = (uint32_t)cells;
    if (edges && request->counters && request->counters != array->counters)
        return FAIL(STATUS_USAGE, "the %" PRIu64 " edges of %s make %s bins, not %u; leave out --counters", edges,
                    request->edge_path, key_array_shape_text(array).text, request->counters);
    return STATUS_OK;
}

static struct bin_range even_bins(const struct key_request *request, const struct key_array *array, uint32_t which,
                                  enum edge_type edge_type)
{
    if (!key_request_has_range(request))
        return key_range_of(array, which, edge_type);
    const struct key_span *own = &request->ranges[which];
    struct bin_range range = key_range_over(own->low < own->high ? *own : request->range, array->type);
    range.edge_type = edge_type;
    return range;
}

/* NumPy's edges have the type of the values, but histogramdd makes those of a given range in f64. */
static enum edge_type numpy_edge_type(const struct key_request *request, enum key_type type)
{
    if (request->dimensions > 1 && key_request_has_range(request))
        return edge_type_of(&(struct bin_range){0}, type) == EDGES_F64 ? EDGES_OWN : EDGES_F64;
    return type == KEY_F16 ? EDGES_F16 : EDGES_OWN;
}

static const char *remedy_for_bins(const struct key_array *array)
{
    return key_kind(array->type) != KIND_FLOAT ? "; integer edges in an --edge-file are exact"
           : array->type != KEY_F64            ? "; --key-type f64 has finer edges"
                                               : "";
}

static enum status choose_even_bins(const struct key_request *request, struct key_array *array, uint32_t which,
                                    bool *past_f16)
{
    struct bin_range *range = &array->ranges[which];
    uint32_t bins = array->shape[which];
    *range = even_bins(request, array, which, numpy_edge_type(request, array->type));
    if (range->edge_type == EDGES_F16 && bins_obstacle(range, array->type, bins)) {
        *range = even_bins(request, array, which, EDGES_OWN);
        *past_f16 = true;
    }
    const char *obstacle = bins_obstacle(range, array->type, bins);
    if (obstacle)
        return FAIL(STATUS_USAGE, "%u bins from %s to %s: %s (--counters, --range)%s", bins,
                    text_shortest(range->low).text, text_shortest(range->high).text, obstacle, remedy_for_bins(array));
    return STATUS_OK;
}

static void note_bins(const struct value_store *keys, bool past_f16)
{
    struct key_array *array = keys->array;
    if (past_f16)
        TEXT_JOIN(array->value_notes, " ", "The edges are f32, since f16 cannot tell these bins apart.");
    if (key_array_has_bins(array) && !keys->request->edge_path && !keys->request->counters)
        TEXT_JOIN(array->value_notes, " ", "The keys fall into %s bins unless --counters says otherwise.",
                  key_array_shape_text(array).text);
    else if (array->dimensions > 1)
        TEXT_JOIN(array->value_notes, " ", "The %u counters are %s.", array->counters,
                  key_array_shape_text(array).text);
}

enum status key_layout_counters(const struct value_store *keys, uint64_t edges)
{
    const struct key_request *request = keys->request;
    struct key_array *first = keys->array;
    bool past_f16 = false;
    struct key_array *array = first;
    do {
        array->count = first->count;
        array->rows = first->rows;
        array->dimensions = first->dimensions;
        array->weight_type = first->weight_type;
        array->weights = first->weights;
        TRY(choose_shape(keys, array, edges));
        for (uint32_t i = 0; i < key_array_dimensions(array); i++)
            if (edges)
                array->ranges[i] = first->range;
            else if (key_type_is_binned(request, array->type))
                TRY(choose_even_bins(request, array, i, &past_f16));
        key_array_seal(array);
    } while ((array = array->next));
    note_bins(keys, past_f16);
    return STATUS_OK;
}
