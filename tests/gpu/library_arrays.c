/* libcountbench's calls around a count (conversion, extents, edges and densities), on every GPU there is. */
#include "library_test.h"

#include <math.h>

/* In managed memory, which the test reads and writes directly. */
static struct countbench_array array_new(uint32_t type, size_t size)
{
    struct countbench_array array = {NULL, size, type};
    snprintf(described, sizeof described, "an array of %zu elements of type %u", size, type);
    REQUIRE(!cudaMallocManaged(&array.data, size * bytes_of[type], cudaMemAttachGlobal));
    return array;
}

static bool finishes(enum countbench_status status)
{
    return status == COUNTBENCH_OK && !cudaDeviceSynchronize();
}

static void conversion_wraps_integers_and_rounds_floats(void)
{
    struct countbench_array from = array_new(COUNTBENCH_I64, FEW), bytes = array_new(COUNTBENCH_U8, FEW);
    const int64_t step = -16777219; /* which no float holds */
    for (int64_t i = 0; i < FEW; i++)
        ((int64_t *)from.data)[i] = i * step;
    REQUIRE(finishes(countbench_convert(from, bytes, 0, NULL)));
    REQUIRE(finishes(countbench_convert(from, bytes, COUNTBENCH_ACCUMULATE, NULL)));
    struct countbench_array in_place = {from.data, FEW, COUNTBENCH_F64}, floats = array_new(COUNTBENCH_F32, FEW);
    REQUIRE(finishes(countbench_convert(from, in_place, 0, NULL)));
    REQUIRE(finishes(countbench_convert(in_place, floats, 0, NULL)));
    for (int64_t i = 0; i < FEW; i++) {
        REQUIRE(((uint8_t *)bytes.data)[i] == (uint8_t)(2 * i * step));
        REQUIRE(((float *)floats.data)[i] == (float)(i * step));
    }
    REQUIRE(!cudaFree(from.data) && !cudaFree(bytes.data) && !cudaFree(floats.data));
}

/* Of every other element. Those between are further out. */
static void the_parts_hold_the_extent(uint32_t type, uint32_t part_count)
{
    struct countbench_array room = array_new(COUNTBENCH_F64, 2 * (size_t)part_count);
    struct countbench_array values = array_new(type, 2 * (size_t)FEW);
    struct countbench_extent *parts = room.data, whole = {INFINITY, -INFINITY};
    for (int64_t i = 0; i < FEW; i++) {
        store(values.data, 2 * (size_t)i, type, (i + 1) * 1234 % FEW - 77); /* FEW is prime, and the least is last */
        store(values.data, 2 * (size_t)i + 1, type, i % 2 ? MANY : -MANY);
    }
    values.size = FEW;
    REQUIRE(finishes(countbench_find_extents(values, 2, parts, part_count, 0, NULL)));
    for (const struct countbench_extent *part = parts; part < parts + part_count; part++) {
        whole.least = part->least < whole.least ? part->least : whole.least;
        whole.greatest = part->greatest > whole.greatest ? part->greatest : whole.greatest;
    }
    REQUIRE(whole.least == -77 && whole.greatest == FEW - 78);
    if (type == COUNTBENCH_F32) {
        ((float *)values.data)[FEW - 1] = NAN;
        REQUIRE(finishes(countbench_find_extents(values, 2, parts, 1, 0, NULL)));
        REQUIRE(isnan(parts->least) && isnan(parts->greatest));
    }
    REQUIRE(!cudaFree(values.data) && !cudaFree(parts));
}

static void edges_may_repeat_but_not_fall(void)
{
    struct countbench_array verdict = array_new(COUNTBENCH_U32, 1), edges = array_new(COUNTBENCH_F64, FEW);
    const double last_edges[] = {INFINITY, 0, -1, NAN};
    for (size_t i = 0; i < FEW; i++)
        store(edges.data, i, edges.type, ((int64_t)i - FEW) / 3);
    for (size_t i = 0; i < LENGTH(last_edges); i++) {
        ((double *)edges.data)[FEW - 1] = last_edges[i];
        *(uint32_t *)verdict.data = GUARD;
        REQUIRE(finishes(countbench_check_edges(edges, verdict.data, 0, NULL)));
        REQUIRE(*(uint32_t *)verdict.data == (last_edges[i] >= 0));
    }
    edges.size = 1, *(double *)edges.data = NAN, *(uint32_t *)verdict.data = GUARD;
    REQUIRE(finishes(countbench_check_edges(edges, verdict.data, 0, NULL)) && *(uint32_t *)verdict.data == 0);
    REQUIRE(!cudaFree(edges.data) && !cudaFree(verdict.data));
}

/* In place, on 3 rows of bins x 2 cells. Edge i is i squared, so bin i is 2i + 1 wide. */
static void densities_are_shares_over_volumes(size_t bins)
{
    struct countbench_array edges[] = {array_new(COUNTBENCH_I64, bins + 1), array_new(COUNTBENCH_F32, 3)};
    struct countbench_array scratch = array_new(COUNTBENCH_F64, COUNTBENCH_DENSITY_SCRATCH);
    struct countbench_array totals = array_new(COUNTBENCH_U64, 3 * bins * 2);
    double sums[3] = {0}, *densities = totals.data;
    for (size_t d = 0; d < LENGTH(edges); d++)
        for (size_t i = 0; i < edges[d].size; i++)
            store(edges[d].data, i, edges[d].type, (int64_t)(i * i));
    for (size_t i = 0; i < totals.size; i++) {
        ((uint64_t *)totals.data)[i] = i;
        sums[i / 2 / bins] += (double)i;
    }
    REQUIRE(finishes(countbench_density(totals, edges, 2, densities, scratch.data, 0, NULL)));
    for (size_t i = 0; i < totals.size; i++) {
        size_t volume = (i / 2 % bins * 2 + 1) * (i % 2 * 2 + 1);
        double expected = (double)i / (double)volume / sums[i / 2 / bins];
        REQUIRE(fabs(densities[i] - expected) <= 1e-15 * expected);
    }
    REQUIRE(!cudaFree(edges[0].data) && !cudaFree(edges[1].data) && !cudaFree(scratch.data) && !cudaFree(densities));
}

int main(void)
{
    int devices;
    REQUIRE(!cudaGetDeviceCount(&devices) && devices > 0);
    for (int device = 0; device < devices; device++) {
        REQUIRE(!cudaSetDevice(device));
        conversion_wraps_integers_and_rounds_floats();
        the_parts_hold_the_extent(COUNTBENCH_F32, 3);
        the_parts_hold_the_extent(COUNTBENCH_I64, 1000);
        edges_may_repeat_but_not_fall();
        densities_are_shares_over_volumes(5);
        densities_are_shares_over_volumes(FEW);
    }
    printf("library_arrays: all is right on %d GPU%s\n", devices, devices == 1 ? "" : "s");
    return 0;
}
