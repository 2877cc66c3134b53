/* The public calls around a count: their checks. */
#include "internal.h"

enum { PARTS_MAX = 65535 };

static enum countbench_status read_array(struct countbench_array given, struct elements *read)
{
    *read = (struct elements){given.data, given.size};
    return library_read_type(given.type, "an array's type", &read->type);
}

static void use(struct used_arrays *arrays, const char *name, struct elements of, bool written)
{
    library_use(arrays, name, of.data, (double)of.size, key_bytes(of.type), written);
}

/* Each element is then read by the thread that writes it. */
static bool is_in_place(struct elements from, struct elements to)
{
    return from.data == to.data && key_bytes(from.type) == key_bytes(to.type);
}

static enum countbench_status check(const struct used_arrays *arrays, uint32_t flags, void *stream)
{
    if (flags & ~(uint32_t)COUNTBENCH_ON_DEVICE)
        return library_refuse("`flags` has a bit that this call does not take");
    RETURN_UNLESS_OK(library_check_layout(arrays));
    return library_check_reach(arrays, flags, stream);
}

enum countbench_status countbench_convert(struct countbench_array from, struct countbench_array to, uint32_t flags,
                                          void *stream)
{
    struct elements source, target;
    struct used_arrays arrays = {0};
    RETURN_UNLESS_OK(read_array(from, &source));
    RETURN_UNLESS_OK(read_array(to, &target));
    if (from.size != to.size)
        return library_refuse("the arrays must have the same size");
    if (key_kind(source.type) == KIND_FLOAT && key_kind(target.type) != KIND_FLOAT)
        return library_refuse("integers can be converted only from integers");
    use(&arrays, "new elements", target, true);
    if (!is_in_place(source, target))
        use(&arrays, "elements to convert", source, false);
    RETURN_UNLESS_OK(check(&arrays, flags & ~(uint32_t)COUNTBENCH_ACCUMULATE, stream));
    bool add = flags & COUNTBENCH_ACCUMULATE, to_bool = to.type == COUNTBENCH_BOOL;
    return library_cuda_result("convert", library_convert(source, target, add, to_bool, stream));
}

enum countbench_status countbench_find_extents(struct countbench_array values, uint64_t stride,
                                               struct countbench_extent *parts, uint32_t part_count, uint32_t flags,
                                               void *stream)
{
    struct elements read;
    struct used_arrays arrays = {0};
    RETURN_UNLESS_OK(read_array(values, &read));
    if (!values.size || part_count < 1 || part_count > PARTS_MAX)
        return library_refuse("an extent needs at least one value, and 1 to 65535 parts");
    stride = stride ? stride : 1;
    library_use(&arrays, "parts", parts, 2.0 * part_count, sizeof(double), true);
    library_use(&arrays, "values", read.data, (double)(read.size - 1) * (double)stride + 1, key_bytes(read.type),
                false);
    RETURN_UNLESS_OK(check(&arrays, flags, stream));
    return library_cuda_result("find the extents", library_find_extents(read, stride, parts, part_count, stream));
}

enum countbench_status countbench_check_edges(struct countbench_array edges, uint32_t *in_order, uint32_t flags,
                                              void *stream)
{
    struct elements read;
    struct used_arrays arrays = {0};
    RETURN_UNLESS_OK(read_array(edges, &read));
    library_use(&arrays, "verdicts", in_order, 1, sizeof *in_order, true);
    use(&arrays, "edges", read, false);
    RETURN_UNLESS_OK(check(&arrays, flags, stream));
    return library_cuda_result("check the edges", library_check_edges(read, in_order, stream));
}

static enum countbench_status read_cell_edges(const struct countbench_array *edges, uint32_t dimensions,
                                              struct cell_edges *read)
{
    if (!edges || dimensions < 1 || dimensions > DIMENSIONS_MAX)
        return library_refuse("densities need the edges of 1 to 4 dimensions");
    *read = (struct cell_edges){.dimensions = dimensions, .cells = 1};
    for (uint32_t i = 0; i < dimensions; i++) {
        RETURN_UNLESS_OK(read_array(edges[i], &read->of[i]));
        if (edges[i].size < 2 || edges[i].size - 1 > COUNTERS_MAX / read->cells)
            return library_refuse("the edges must make from 1 to 2^30 cells");
        read->cells *= edges[i].size - 1;
    }
    return COUNTBENCH_OK;
}

enum countbench_status countbench_density(struct countbench_array totals, const struct countbench_array *edges,
                                          uint32_t dimensions, double *densities, double *scratch, uint32_t flags,
                                          void *stream)
{
    struct elements source, target = {densities, totals.size, KEY_F64};
    struct cell_edges cells = {.cells = 1};
    struct used_arrays arrays = {0};
    RETURN_UNLESS_OK(read_array(totals, &source));
    RETURN_UNLESS_OK(read_cell_edges(edges, dimensions, &cells));
    if (totals.size % cells.cells || totals.size > COUNTERS_MAX)
        return library_refuse("the totals must be whole rows of the cells that the edges make, and at most 2^30");
    use(&arrays, "densities", target, true);
    if (cells.cells > COUNTBENCH_DENSITY_SCRATCH)
        library_use(&arrays, "scratch", scratch, COUNTBENCH_DENSITY_SCRATCH, sizeof *scratch, true);
    if (!is_in_place(source, target))
        use(&arrays, "totals", source, false);
    for (uint32_t i = 0; i < dimensions; i++)
        use(&arrays, "edges", cells.of[i], false);
    RETURN_UNLESS_OK(check(&arrays, flags, stream));
    return library_cuda_result("find the densities", library_density(source, &cells, densities, scratch, stream));
}
