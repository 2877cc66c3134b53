/* The edges of uneven bins. They keep every digit: integers are i64 or u64, and floats f32 or f64. */
#include "value_store.h"

#include "kernels/job.h"

static void begin(struct value_store *store)
{
    store->held = !encoding_is_float(store->source) ? KEY_I64 : store->source.type == KEY_F64 ? KEY_F64 : KEY_F32;
    store->takes_fractions = true;
}

static enum status check_edge(const struct value_store *store, struct value value)
{
    if (value_is_nan(value))
        return FAIL(STATUS_USAGE, "the edge is NaN; remove it, or write -inf or inf for a bin without an end");
    if (store->count > COUNTERS_MAX)
        return FAIL(STATUS_USAGE, "these edges make more than 2^30 bins, which is the limit");
    if (!store->count)
        return STATUS_OK;
    const void *edges = store->array->range.edges;
    bool floats = key_kind(store->held) == KIND_FLOAT;
    if ((floats ? (double)value_exact(value) : value_exact(value)) < element_get(store->held, edges, store->count - 1))
        return FAIL(STATUS_USAGE, "the edge %s is below the one before it, %s; sort the edges from the lowest up",
                    value_text(value).text, element_text(store->held, edges, store->count - 1).text);
    return STATUS_OK;
}

static enum status add_to(struct value_store *store, void **edges, struct value value)
{
    if (store->count == store->capacity) {
        store->capacity = value_store_larger_capacity(store);
        TRY(value_store_resize(store, edges, store->held));
    }
    TRY(value_store_widen(store, edges, &store->held, value_store_wider_type(store, store->held, value)));
    TRY(value_store_put(store, *edges, store->held, value));
    store->count++;
    return STATUS_OK;
}

static enum status add(struct value_store *store, struct value value)
{
    TRY(check_edge(store, value));
    void *edges = (void *)store->array->range.edges;
    enum status status = add_to(store, &edges, value);
    store->array->range.edges = edges;
    return status;
}

struct value_store edge_store(const struct key_request *request, struct key_array *array)
{
    return (struct value_store){STORE_EDGES, begin, add, request, .array = array};
}

enum status edge_store_finish(const struct value_store *store)
{
    static const enum edge_type types[KEY_TYPES] = {
        [KEY_F32] = EDGES_F32, [KEY_F64] = EDGES_F64, [KEY_I64] = EDGES_I64, [KEY_U64] = EDGES_U64};
    struct bin_range *range = &store->array->range;
    if (store->count < 2)
        return FAIL(STATUS_USAGE, "there is only one edge, and a bin needs two; list the edges of K bins as K + 1 "
                                  "numbers, or for even bins give --counters K and --range LOW,HIGH");
    *range =
        (struct bin_range){.high = 1, .binning = BINS_GIVEN, .edge_type = types[store->held], .edges = range->edges};
    if (store->rounded)
        TEXT_JOIN(store->array->value_notes, " ",
                  "Some edges are rounded to %s, since not all are integers of one type.", element_name(store->held));
    return STATUS_OK;
}
