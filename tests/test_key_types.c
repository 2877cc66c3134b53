/* Typed keys, weights and running totals: what is generated, the reference, and the checks. */
#include "support/support.h"

#include "fixtures_numpy.h"
#include "harness/device/device.h"
#include "harness/verify/edge_cases.h"
#include "harness/workload/dimensions.h"
#include "harness/workload/reference.h"
#include "kernels/cpu/events.h"

enum { EVENTS = 20000 };

static struct reference_set count(struct workload workload)
{
    struct bench_case c = {.workload = workload};
    struct reference_set set;
    assert_int_equal(references_make(&set, &(struct case_list){&c, 1}, UINT64_MAX), STATUS_OK);
    assert_non_null(c.reference);
    return set;
}

static struct reference_set count_file(const struct key_array *file, uint32_t counters, uint64_t events)
{
    struct workload workload = {.stream = {.counters = counters, .hit_rate = 1, .events = events},
                                .counter_type = COUNTER_U64};
    workload_use_file(&workload, file);
    return count(workload);
}

TEST(floats_fall_where_numpy_puts_them)
{
    for (const struct numpy_histogram *h = numpy_histograms; h < numpy_histograms + LENGTH(numpy_histograms); h++) {
        uint32_t hash = 0;
        const struct dimension of = {.type = KEY_F32, .counters = h->bins, .range = h->range};
        for (uint32_t edge = 0; edge <= h->bins; edge++)
            hash = hash * 31 + (uint32_t)values_nearest(KEY_F32, binned_edge(&of, edge));
        assert_int_equal(hash, h->edge_hash);
        for (size_t i = 0; i < LENGTH(h->probes); i++) {
            float key = h->probes[i].key;
            int bin = h->probes[i].bin;
            struct key_array file = {.typed_keys = &key, .count = 1, .type = KEY_F32, .range = h->range};
            struct reference_set set = count_file(&file, h->bins, 1);
            assert_int_equal(bin < 0 ? !set.references->hits : set.references->totals[bin], 1);
            struct cpu_events events = cpu_events_of(&(struct count_job){
                .typed_keys = &key, .events = 1, .counters = h->bins, .key_type = KEY_F32, .range = h->range});
            assert_int_equal(cpu_key(&events, 0), (uint32_t)bin);
            references_free(&set);
        }
    }
}

TEST(integers_are_checked_before_they_are_narrowed)
{
    int64_t keys[] = {1, (1ll << 32) + 1, -1, INT64_MIN + 1, 1 - (1ll << 32), 3, 2};
    struct reference_set set = count_file(&(struct key_array){.typed_keys = keys, .count = 7, .type = KEY_I64}, 3, 7);
    assert_memory_equal(set.references->totals, ((uint64_t[]){0, 1, 1}), 3 * sizeof(uint64_t));
    references_free(&set);
}

static struct workload random_values(int round, uint64_t *random)
{
    struct workload w = workload_default();
    w.stream = (struct stream){(enum distribution)(round % DISTRIBUTION_FILE),
                               1 + (uint32_t)(random_next(random) % (round % 5 ? 250 : 20000)),
                               random_next(random) % 2 ? 0.7 : 1, EVENTS, NULL};
    w.key_type = (enum key_type)(random_next(random) % KEY_TYPES);
    w.spacing = (enum spacing)(random_next(random) % 2 ? SPACING_EVEN : random_next(random) % (SPACING_UNBOUNDED + 1));
    w.integer_bins = key_kind(w.key_type) != KIND_FLOAT && w.spacing == SPACING_EVEN && random_next(random) % 2;
    w.range = (struct bin_range){-0.3f, 0.7f + (float)round, random_next(random) % 2};
    w.dimensions = round % 3 ? 1 : 2 + random_next(random) % 3;
    w.layout = w.dimensions > 1 ? LAYOUT_INTERLEAVED : LAYOUT_SEPARATE;
    return w;
}

/* The reference of a generated stream never looks at the stored values, so they are counted here as a file. */
TEST(generated_values_of_every_type_have_the_totals_of_their_reference)
{
    uint64_t random = 5, counted = 0, moved = 0;
    void *values = memory_zeroed((size_t)EVENTS * DIMENSIONS_MAX, sizeof(int64_t));
    for (int round = 0; round < 400; round++) {
        struct workload w = random_values(round, &random);
        if (workload_obstacle(&w, UINT64_MAX))
            continue;
        struct count_job job = workload_job(&w, &(struct device_limits){0});
        struct key_array file = {.typed_keys = values, EVENTS, .type = w.key_type, .dimensions = w.dimensions};
        job.dimension_count = w.dimensions;
        for (uint32_t which = 0; which < w.dimensions; which++) {
            job.dimensions[which] = dimension_with_edges(&w, which);
            job.dimensions[which].values = (char *)values + which * key_bytes(w.key_type);
            file.ranges[which] = job.dimensions[which].range;
        }
        assert_int_equal(device_cpu.generate(BUFFER_KEYS, &job, workload_generator(&w)), STATUS_OK);
        file.counters = job.counters;
        struct reference_set stream = count(w), stored = count_file(&file, job.counters, EVENTS);
        assert_memory_equal(stream.references->totals, stored.references->totals, job.counters * sizeof(uint64_t));
        counted++;
        moved += stream.references->decoder.landings != NULL;
        for (uint32_t which = 0; which < w.dimensions; which++)
            dimension_free_edges(&job.dimensions[which]);
        references_free(&stream);
        references_free(&stored);
    }
    assert_true(counted > 300 && moved > 50 && counted - moved > 50);
    free(values);
}

TEST(every_16_bit_value_reads_back_and_has_its_neighbours)
{
    const enum key_type types[] = {KEY_F16, KEY_BF16, KEY_I16, KEY_U16};
    for (const enum key_type *type = types; type < types + LENGTH(types); type++)
        for (uint64_t bits = 0; bits <= UINT16_MAX; bits++) {
            double number = values_number(*type, bits), above = values_number(*type, values_beside(*type, bits, true));
            if (isnan(number))
                continue;
            assert_int_equal(values_nearest(*type, number), bits);
            if (above == number || isinf(above) || isinf(number))
                continue;
            assert_true(above > number);
            assert_true(values_number(*type, values_from(*type, nextafter(number, INFINITY), true)) == above);
            assert_int_equal(values_nearest(*type, (number + above) / 2) % 2, 0);
        }
    assert_true(values_number(KEY_F16, 0x7BFF) == 65504 && values_number(KEY_F16, 1) == 0x1p-24);
    assert_true(values_number(KEY_BF16, 0xC049) == -3.140625 && isnan(values_number(KEY_BF16, 0x7F81)));
    assert_int_equal(values_nearest(KEY_F16, 65520), 0x7C00);
    assert_int_equal(values_nearest(KEY_I64, 1e30), INT64_MAX);
    assert_int_equal(values_nearest(KEY_I8, -1e30), 0x80);
}

TEST(a_file_and_its_weights_repeat_together)
{
    struct key_array file = {.keys = (uint32_t[]){1, 9, 1, 0},
                             .count = 4,
                             .weight_type = WEIGHTS_U32,
                             .weights = (uint32_t[]){UINT32_MAX, 7, 2, 5}};
    struct reference_set set = count_file(&file, 2, 9);
    assert_memory_equal(set.references->sums, ((uint64_t[]){10, 3ull * UINT32_MAX + 4}), 2 * sizeof(uint64_t));
    references_free(&set);

    file.weight_type = WEIGHTS_F32;
    file.weights = (float[]){-1.5f, NAN, 0.25f, 5};
    set = count_file(&file, 2, 9);
    assert_memory_equal(set.references->sums, ((double[]){10, -4}), 2 * sizeof(double));
    assert_memory_equal(set.references->magnitudes, ((double[]){10, 5}), 2 * sizeof(double));
    assert_memory_equal(set.references->totals, ((uint64_t[]){2, 5}), 2 * sizeof(uint64_t));
    references_free(&set);
}

TEST(generated_float_weights_have_both_signs_and_exact_sums)
{
    int negative = 0;
    for (uint64_t i = 0; i < EVENTS; i++) {
        double units = contents_f32_weight(i) * 4096.0;
        assert_true(units == floor(units) && units != 0 && fabs(units) * EVENTS_MAX < 0x1p53);
        negative += units < 0;
    }
    assert_near(negative, EVENTS / 2.0, 400);
}

static bool accepts(double total, double sum, double magnitude)
{
    struct count_job job = {.counters = 1, .counter_type = COUNTER_F64, .totals = &total};
    struct expectation expected = {&sum, &(uint64_t){6}, magnitude ? &magnitude : NULL, 1};
    struct difference difference;
    assert_int_equal(device_cpu.compare(&job, &expected, &difference), STATUS_OK);
    return !difference.wrong_counters;
}

TEST(float_sums_are_held_to_the_documented_bound)
{
    assert_true(accepts(1 + 32 * 0x1p-52, 1, 4));
    assert_false(accepts(1 + 33 * 0x1p-52, 1, 4));
    assert_false(accepts(1 + 0x1p-52, 1, 0)); /* generated weights leave no room */
    assert_false(accepts(NAN, 1, 4));
    assert_true(accepts(NAN, NAN, NAN));
    assert_true(accepts(-INFINITY, -INFINITY, INFINITY));
    assert_false(accepts(1, INFINITY, INFINITY));
    assert_false(accepts(INFINITY, NAN, INFINITY));
}

TEST(overwriting_or_losing_a_carry_is_a_miscount_when_accumulating)
{
    uint64_t totals[3], sums[] = {3, 3, 3};
    struct count_job job = {.counters = 3, .counter_type = COUNTER_U64, .totals = totals, .accumulate = true};
    struct difference difference;
    assert_int_equal(device_cpu.generate(BUFFER_TOTALS, &job, (struct key_generator){0}), STATUS_OK);
    totals[0] = 3;
    totals[1] = (totals[1] & ~(uint64_t)UINT32_MAX) | (uint32_t)(totals[1] + 3);
    totals[2] += 3;
    assert_int_equal(device_cpu.compare(&job, &(struct expectation){sums, .counts = 1}, &difference), STATUS_OK);
    assert_int_equal(difference.wrong_counters, 2);
    assert_int_equal(difference.wrong_key, 1);
}

TEST(the_checksum_is_the_ceilings_contract)
{
    int64_t wide[] = {(5ll << 32) + 7, -1};
    uint8_t narrow[] = {255, 1};
    uint32_t weights[] = {10, 20}, sum;
    device_cpu.checksum(&(struct count_job){.typed_keys = wide, .events = 2, .key_type = KEY_I64}, &sum);
    assert_int_equal(sum, 5 + 7 + 1 - 2 + 1);
    device_cpu.checksum(
        &(struct count_job){
            .typed_keys = narrow, .events = 2, .key_type = KEY_U8, .weight_type = WEIGHTS_U32, .weights = weights},
        &sum);
    assert_int_equal(sum, 256 + 2 + 11 + 21);

    int8_t rows_with_gaps[] = {-1, 99, 2, 99};
    device_cpu.checksum(&(struct count_job){.events = 2,
                                            .weight_type = WEIGHTS_I64,
                                            .weights = wide,
                                            .dimension_count = 2,
                                            .dimensions = {{rows_with_gaps, 1, 2, KEY_I8}, {narrow, 1, 1, KEY_U8}},
                                            .rows = 2},
                        &sum);
    assert_int_equal(sum, 256 + 3 + 256 + 2 + 5 + 7 + 1 - 2 + 1);
}

TEST(edge_cases_can_all_run_and_follow_the_limits)
{
    struct edge_set set;
    uint32_t offsets[KEY_TYPES] = {0};
    bool past_shared = false;
    edge_set_make(&set, EDGE_LARGE, &(struct device_limits){.sm_count = 2, .shared_bytes_per_block = 64 << 10});
    for (const struct edge_case *edge = set.edges; edge < set.edges + set.count; edge++) {
        assert_null(workload_obstacle(&edge->workload, UINT64_MAX));
        offsets[edge->workload.key_type] |= 1u << edge->workload.key_offset;
        past_shared |= edge->workload.stream.counters == 16385;
    }
    assert_true(past_shared);
    for (enum key_type type = 0; (int)type < KEY_TYPES; type++)
        assert_int_equal(offsets[type], (1u << 16 / key_bytes(type)) - 1);
    edge_set_free(&set);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(floats_fall_where_numpy_puts_them),
        cmocka_unit_test(integers_are_checked_before_they_are_narrowed),
        cmocka_unit_test(generated_values_of_every_type_have_the_totals_of_their_reference),
        cmocka_unit_test(every_16_bit_value_reads_back_and_has_its_neighbours),
        cmocka_unit_test(a_file_and_its_weights_repeat_together),
        cmocka_unit_test(generated_float_weights_have_both_signs_and_exact_sums),
        cmocka_unit_test(float_sums_are_held_to_the_documented_bound),
        cmocka_unit_test(overwriting_or_losing_a_carry_is_a_miscount_when_accumulating),
        cmocka_unit_test(the_checksum_is_the_ceilings_contract),
        cmocka_unit_test(edge_cases_can_all_run_and_follow_the_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
