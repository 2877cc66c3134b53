#include "key_cells.h"

#include "harness/device/binned_values.h"

#include <stdlib.h>

struct key_cells key_cells_of(const struct key_array *array, uint32_t cells)
{
    struct key_cells all = {.dimensions = key_array_dimensions(array)};
    for (uint32_t i = 0; i < all.dimensions; i++) {
        struct dimension of = key_array_dimension(array, cells, i);
        struct cell_side *side = &all.sides[i];
        *side = (struct cell_side){of, binning_of(&of.range, of.type), .edge_type = binned_edge_type(&of)};
        if (side->binning != BINS_EVEN)
            continue;
        side->low = binned_edge(&of, 0);
        side->high = binned_edge(&of, of.counters);
        side->edges = of.counters < array->count ? calloc(of.counters, sizeof *side->edges) : NULL;
        for (uint32_t edge = 0; side->edges && edge < of.counters; edge++)
            side->edges[edge] = binned_edge(&of, edge);
    }
    return all;
}

void key_cells_free(const struct key_cells *cells)
{
    for (uint32_t i = 0; i < cells->dimensions; i++)
        free(cells->sides[i].edges);
}

static double lower_edge(const struct cell_side *side, uint32_t bin)
{
    return side->edges ? side->edges[bin] : binned_edge(&side->of, bin);
}

static bool is_past_exact_ends(const struct dimension *of, uint64_t i)
{
    uint64_t bits = (uint64_t)element_integer(of->type, of->values, i);
    return bits - of->range.first > of->range.last - of->range.first; /* modulo 2^64, for signed keys too */
}

/* The edges decide; the division only says where to start looking. */
static uint32_t even_bin(const struct cell_side *side, uint64_t i)
{
    double value = element_real(side->of.type, side->of.values, i);
    if (!(value >= side->low && value <= side->high) || (side->of.range.exact_ends && is_past_exact_ends(&side->of, i)))
        return KEY_MISS;
    uint32_t last = side->of.counters - 1;
    double guess = (value - side->low) / (side->high - side->low) * side->of.counters;
    uint32_t bin = guess < last ? (uint32_t)guess : last;
    while (value < lower_edge(side, bin))
        bin--;
    while (bin < last && value >= lower_edge(side, bin + 1))
        bin++;
    return bin;
}

static long double compared(enum key_type type, const void *values, uint64_t i, bool exactly)
{
    return exactly ? element_get(type, values, i) : element_real(type, values, i);
}

/* The last bin whose lower edge the value reaches. */
static uint32_t given_bin(const struct cell_side *side, uint64_t i)
{
    const struct dimension *of = &side->of;
    bool exactly = key_kind(of->type) != KIND_FLOAT && key_kind(side->edge_type) != KIND_FLOAT;
    long double value = compared(of->type, of->values, i, exactly);
    uint32_t low = 0, high = of->counters;
    if (!(value >= compared(side->edge_type, of->range.edges, low, exactly) &&
          value <= compared(side->edge_type, of->range.edges, high, exactly)))
        return KEY_MISS;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        *(value >= compared(side->edge_type, of->range.edges, middle, exactly) ? &low : &high) = middle;
    }
    return low;
}

uint32_t key_cell(const struct key_cells *cells, uint64_t event)
{
    uint32_t cell = 0;
    for (const struct cell_side *side = cells->sides; side < cells->sides + cells->dimensions; side++) {
        uint64_t i = event * side->of.stride;
        uint64_t index = side->binning == BINS_BY_TYPE ? (uint64_t)element_integer(side->of.type, side->of.values, i)
                         : side->binning == BINS_EVEN  ? even_bin(side, i)
                                                       : given_bin(side, i);
        if (index >= side->of.counters)
            return KEY_MISS;
        cell = cell * side->of.counters + (uint32_t)index;
    }
    return cell;
}
