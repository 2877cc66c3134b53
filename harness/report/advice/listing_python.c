#include "listing.h"

#include "harness/workload/dimensions.h"

struct call {
    char text[1024];
};

/* Python holds an integer end against integer keys exactly, and a float one as a float. */
static struct label range_end(const struct dimension *of, double end, const uint64_t *exact)
{
    struct label text = text_shortest(end);
    if (of->range.exact_ends && element_real(of->type, exact, 0) == end)
        return element_text(of->type, exact, 0);
    if (fabs(end) >= 0x1p53 && !strpbrk(text.text, ".e"))
        TEXT_APPEND(text.text, ".0");
    return text;
}

/* As in NumPy, edges are worked out in the dtype of the range. */
static struct label range_text(const struct dimension *of)
{
    size_t bits = 8 * key_bytes(binned_edge_type(of));
    struct label ends = text_f("%s, %s", range_end(of, of->range.low, &of->range.first).text,
                               range_end(of, of->range.high, &of->range.last).text);
    return of->range.float_edges && bits < 64 ? text_f("numpy.float%zu([%s])", bits, ends.text)
                                              : text_f("(%s)", ends.text);
}

static struct label bins_text(const struct workload *w)
{
    const struct dimension of = dimension_of(w, 0);
    if (of.range.binning == BINS_GIVEN)
        return text_f("bins=edges");
    /* No range gives f16 values edges that are worked out in f64 and rounded to f32. */
    if (of.type == KEY_F16 && binned_edge_type(&of) == KEY_F32 && !of.range.float_edges)
        return text_f("bins=numpy.linspace(%s, %s, %u, dtype=numpy.float32)", text_shortest(of.range.low).text,
                      text_shortest(of.range.high).text, of.counters + 1);
    return text_f("bins=%u, range=%s", of.counters, range_text(&of).text);
}

/* ".ravel()", or what cuts an array into the rows. */
static struct label as_rows(const struct workload *w)
{
    return w->rows > 1 ? text_f(".reshape(%u, -1)", w->rows) : text_f(".ravel()");
}

/* The values of all the dimensions as a tuple. `row` follows each. */
static struct call columns(const struct workload *w, const char *row)
{
    struct call tuple = {""};
    for (uint32_t which = 0; which < workload_dimensions(w); which++)
        if (w->layout == LAYOUT_INTERLEAVED)
            TEXT_JOIN(tuple.text, ", ", "points%s[..., %u]", row, which);
        else
            TEXT_JOIN(tuple.text, ", ", "%s%s%s", listing_values_name(w, which), as_rows(w).text, row);
    return tuple;
}

static struct label shape_text(const struct workload *w)
{
    struct label shape = {""};
    for (uint32_t which = 0; which < workload_dimensions(w); which++)
        TEXT_JOIN(shape.text, ", ", "%u", dimension_of(w, which).counters);
    return workload_dimensions(w) > 1 ? text_f("(%s)", shape.text) : shape;
}

static void add_weights(struct call *call, const struct workload *w, const char *row)
{
    if (w->weight_type)
        TEXT_APPEND(call->text, ", weights=weights%s%s", as_rows(w).text, row);
}

static struct call call_of_one_function(const struct workload *w)
{
    struct call call;
    struct label keys = text_f("keys%s", as_rows(w).text);
    if (w->rank_order)
        TEXT_SET(call.text, "ranks, totals = countbench.rank(keys, length=%u, stable=%s", w->stream.counters,
                 w->rank_order == RANKS_STABLE ? "True" : "False");
    else if (workload_has_bins(w))
        TEXT_SET(call.text, "totals, edges = countbench.histogram(%s, %s", keys.text, bins_text(w).text);
    else if (workload_dimensions(w) > 1)
        TEXT_SET(call.text, "totals = countbench.bincount((%s), length=%s", columns(w, "").text, shape_text(w).text);
    else
        TEXT_SET(call.text, "totals = countbench.bincount(%s, length=%s", keys.text, shape_text(w).text);
    add_weights(&call, w, "");
    TEXT_APPEND(call.text, "%s%s)", w->rows > 1 ? ", axis=1" : "", w->accumulate ? ", out=totals" : "");
    return call;
}

/* It has no `axis`, so each row takes a call. */
static struct call call_of_histogramdd(const struct workload *w)
{
    const char *row = w->rows > 1 ? "[row]" : "";
    struct call call, each = {""};
    bool given = w->spacing != SPACING_EVEN;
    for (uint32_t which = 0; which < workload_dimensions(w); which++) {
        const struct dimension of = dimension_of(w, which);
        TEXT_JOIN(each.text, ", ", "%s", (given ? listing_edges_name(w, which) : range_text(&of)).text);
    }
    TEXT_SET(call.text, "totals%scountbench.histogramdd(", *row ? " = [" : ", _ = ");
    if (w->layout == LAYOUT_INTERLEAVED)
        TEXT_APPEND(call.text, "points%s", row);
    else
        TEXT_APPEND(call.text, "(%s)", columns(w, row).text);
    if (given)
        TEXT_APPEND(call.text, ", bins=[%s]", each.text);
    else
        TEXT_APPEND(call.text, ", bins=%s, range=[%s]", shape_text(w).text, each.text);
    add_weights(&call, w, row);
    if (w->accumulate)
        TEXT_APPEND(call.text, ", out=totals%s", row);
    TEXT_APPEND(call.text, ")%s", *row ? text_f("[0] for row in range(%u)]", w->rows).text : "");
    return call;
}

void listing_of_python(const struct listing *listing, const struct workload *w)
{
    bool in_cells = workload_has_bins(w) && workload_dimensions(w) > 1;
    struct call call = in_cells ? call_of_histogramdd(w) : call_of_one_function(w);
    listing_start(listing, "python");
    listing_add(listing, "import countbench%s  # for PyTorch and CuPy arrays on the GPU",
                strstr(call.text, "numpy.") ? ", numpy" : "");
    if (w->layout == LAYOUT_INTERLEAVED)
        listing_add(listing, "points = keys.reshape(%s-1, %u)", w->rows > 1 ? text_f("%u, ", w->rows).text : "",
                    workload_dimensions(w));
    listing_add(listing, "%s", call.text);
    listing_end(listing);
}
