#include "dimensions.h"

#include "harness/base/memory.h"
#include "harness/base/random.h"

#include <stdlib.h>
#include <sys/param.h>

enum { ARRAY_ALIGNMENT = 256 };

/* The workload as this dimension has it. In a mixed layout only the first has the workload's own type and bins. */
static struct workload seen_by(struct workload w, uint32_t which)
{
    static const struct workload kinds[] = {
        {.key_type = KEY_I64},
        {.key_type = KEY_F32, .range = {-0.3, 0.7}},
        {.key_type = KEY_I16, .range = {-30000, 30000.5}, .integer_bins = true},
        {.key_type = KEY_F64, .range = {-5, 1e6}, .spacing = SPACING_UNEVEN},
        {.key_type = KEY_U32},
        {.key_type = KEY_F16, .range = {-2, 2}},
        {.key_type = KEY_I32},
    };
    if (w.layout == LAYOUT_MIXED && which) {
        const struct workload *kind = &kinds[(w.key_type + which) % LENGTH(kinds)];
        w.key_type = kind->key_type;
        w.range = kind->range;
        w.spacing = kind->spacing;
        w.integer_bins = kind->integer_bins;
    }
    return w;
}

struct dimension dimension_of(const struct workload *workload, uint32_t which)
{
    const struct workload w = seen_by(*workload, which);
    uint64_t stride = w.layout == LAYOUT_INTERLEAVED ? workload_dimensions(&w)
                      : w.layout == LAYOUT_MIXED     ? 1 + which % 3
                                                     : 1;
    uint32_t shape[DIMENSIONS_MAX] = {0};
    key_array_even_shape(MAX(w.stream.counters, 1), workload_dimensions(&w), shape);
    struct dimension of = {.stride = stride,
                           .row_stride = (w.stream.events / workload_rows(&w) + w.row_gap) * stride,
                           .type = w.key_type,
                           .counters = shape[which],
                           .range = w.range};
    of.range.binning = w.spacing != SPACING_EVEN ? BINS_GIVEN : w.integer_bins ? BINS_EVEN : BINS_BY_TYPE;
    if (w.stream.file) {
        struct dimension own = key_array_dimension(w.stream.file, w.stream.counters, which);
        of.counters = own.counters;
        of.range = own.range;
    }
    of.range.edges = NULL;
    return of;
}

/* Uneven bins widen along the range, as quantiles of skewed data do, and no formula gives their edges. */
static double generated_edge(const struct dimension *of, enum spacing spacing, uint32_t edge)
{
    bool is_end = edge == 0 || edge == of->counters;
    if (spacing == SPACING_UNBOUNDED && is_end)
        return edge ? INFINITY : -INFINITY;
    if (is_end)
        return edge ? of->range.high : of->range.low;
    if (spacing == SPACING_UNBOUNDED)
        edge -= edge % 7 < 3 && edge > 2 ? edge % 7 : 0;
    double along = (edge + (double)(random_mix(0, edge) % 900) / 1000 - 0.45) / of->counters;
    double share = spacing == SPACING_LOGARITHMIC ? pow(1e-12, 1 - (double)edge / of->counters) : along * along;
    return fmin(of->range.low + 2 * share * (of->range.high / 2 - of->range.low / 2), of->range.high);
}

struct dimension dimension_with_edges(const struct workload *workload, uint32_t which)
{
    struct dimension of = dimension_of(workload, which);
    const struct key_array *file = workload->stream.file;
    enum spacing spacing = seen_by(*workload, which).spacing;
    enum key_type type = binned_edge_type(&of);
    if (of.range.binning != BINS_GIVEN)
        return of;
    void *edges = memory_zeroed((size_t)of.counters + 1, key_bytes(type));
    if (file)
        memcpy(edges, file->ranges[which].edges, ((size_t)of.counters + 1) * key_bytes(type));
    else
        for (uint32_t edge = 0; edge <= of.counters; edge++)
            values_store(edges, key_bytes(type), edge, values_nearest(type, generated_edge(&of, spacing, edge)));
    of.range.edges = edges;
    return of;
}

void dimension_free_edges(struct dimension *dimension)
{
    free((void *)dimension->range.edges);
    dimension->range.edges = NULL;
}

/* Separate arrays lie a guard apart. If the first is not aligned, each is off by another amount. */
uint64_t dimensions_bytes(const struct workload *w, size_t offsets[DIMENSIONS_MAX])
{
    uint64_t end = 0;
    for (uint32_t which = 0; which < workload_dimensions(w); which++) {
        struct dimension of = dimension_of(w, which);
        uint64_t element = key_bytes(of.type), start = (w->key_offset + which) * element;
        if (w->layout != LAYOUT_INTERLEAVED && which)
            start = (end / ARRAY_ALIGNMENT + 2) * ARRAY_ALIGNMENT + (w->key_offset ? start : 0);
        if (w->layout != LAYOUT_INTERLEAVED || !which)
            end = start + workload_rows(w) * of.row_stride * element;
        if (offsets)
            offsets[which] = start;
    }
    return end;
}
