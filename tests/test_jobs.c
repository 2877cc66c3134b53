/* Simulated events, rows, dimensions and ranks: their references, their checks, and the commands that take them. */
#include "support/support.h"

#include "harness/device/device.h"
#include "harness/workload/dimensions.h"
#include "harness/workload/reference.h"

static struct reference_set count(struct workload workload)
{
    struct bench_case c = {.workload = workload};
    struct reference_set set;
    assert_int_equal(references_make(&set, &(struct case_list){&c, 1}, UINT64_MAX), STATUS_OK);
    assert_non_null(c.reference);
    return set;
}

TEST(a_miss_stays_out_of_the_rows_beside_it)
{
    struct key_array file = {.typed_keys = (int8_t[]){0, 1, 2, -1, 1, 1}, .count = 6, .type = KEY_I8};
    struct workload w = {.stream = {.counters = 2, .hit_rate = 1, .events = 6}, .rows = 2};
    workload_use_file(&w, &file);
    struct reference_set set = count(w);
    assert_memory_equal(set.references->totals, ((uint64_t[]){1, 1, 0, 2}), 4 * sizeof(uint64_t));
    references_free(&set);
}

TEST(simulated_weights_are_summed_by_the_keys_of_a_walk)
{
    struct workload w = {.stream = {DISTRIBUTION_WALK, 49, 0.9, 5000},
                         .source = SOURCE_SIMULATED,
                         .counter_type = COUNTER_F64,
                         .weight_type = WEIGHTS_F32};
    struct key_generator generator = workload_generator(&w);
    double sums[49] = {0};
    for (uint64_t i = 0; i < w.stream.events; i++)
        if (stream_key(&generator, i) != KEY_MISS)
            sums[stream_key(&generator, i)] += simulated_weight(i) / 256.0;
    struct reference_set set = count(w);
    assert_memory_equal(set.references->sums, sums, sizeof sums);
    assert_in_range(set.references->hits, 2500, 4400); /* some walk off the grid */
    references_free(&set);
}

TEST(the_arrays_of_the_dimensions_lie_apart_and_are_aligned_for_their_types)
{
    uint64_t random = 7;
    for (int round = 0; round < 2000; round++) {
        struct workload w = {.stream.counters = 1 + (uint32_t)(random_next(&random) % 100000),
                             .key_type = (enum key_type)(round % KEY_TYPES),
                             .key_offset = round % 5,
                             .rows = 1 + round % 7,
                             .dimensions = 1 + random_next(&random) % DIMENSIONS_MAX,
                             .layout = random_next(&random) % 2 ? LAYOUT_MIXED : LAYOUT_SEPARATE,
                             .row_gap = round % 3};
        w.stream.events = w.rows * (1 + random_next(&random) % 1000);
        size_t offsets[DIMENSIONS_MAX];
        uint64_t bytes = dimensions_bytes(&w, offsets), end = 0, cells = 1;
        for (uint32_t which = 0; which < w.dimensions; which++) {
            struct dimension of = dimension_of(&w, which);
            uint64_t last = (w.rows - 1) * of.row_stride + (w.stream.events / w.rows - 1) * of.stride;
            assert_true(offsets[which] >= end && offsets[which] % key_bytes(of.type) == 0);
            end = offsets[which] + (last + 1) * key_bytes(of.type);
            cells *= of.counters;
        }
        assert_true(end <= bytes);
        assert_int_equal(cells, w.stream.counters);
    }
}

static bool ranks_pass(enum rank_order order, uint32_t *ranks)
{
    struct count_job job = {.keys = (uint32_t[]){1, 0, 7, 1, 1}, .events = 5, .counters = 2};
    struct expectation expected = {(uint64_t[]){1, 3}, .counts = 1, (uint64_t[]){0, 1}, (uint32_t[]){1, 0, 3, 4}};
    struct difference difference;
    job.rank_order = order;
    job.ranks = ranks;
    assert_int_equal(device_cpu.compare_ranks(&job, &expected, &difference), STATUS_OK);
    return !difference.wrong_counters;
}

/* The check's own array starts as an earlier, right sample left it. */
TEST(of_all_ranks_only_the_permutations_pass_and_only_one_as_stable)
{
    const uint32_t choices[] = {0, 1, 2, 3, UINT32_MAX};
    int any = 0, stable = 0;
    for (int number = 0; number < 5 * 5 * 5 * 5 * 5; number++) {
        uint32_t ranks[5];
        for (int i = 0, rest = number; i < 5; i++, rest /= 5)
            ranks[i] = choices[rest % 5];
        any += ranks_pass(RANKS_ANY, ranks);
        stable += ranks_pass(RANKS_STABLE, ranks);
    }
    assert_int_equal(any, 3 * 2);
    assert_int_equal(stable, 1);
    assert_true(ranks_pass(RANKS_STABLE, (uint32_t[]){0, 0, UINT32_MAX, 1, 2}));
    assert_true(ranks_pass(RANKS_ANY, (uint32_t[]){2, 0, UINT32_MAX, 0, 1}));
}

#define FAULTY_VERIFY "countbench-faulty verify --device cpu --quick "

TEST(verify_catches_wrong_rows_and_ranks)
{
    assert_has(shell(1, FAULTY_VERIFY "--kind rows --strategy ignores_gaps"), " of row 6 is ");
    assert_has(shell(1, FAULTY_VERIFY "--ranks stable --strategy ranks_backwards"), "repeated or out of order");
    assert_has(shell(0, FAULTY_VERIFY "--ranks any --strategy ranks_backwards"), " 0 failed, 0 skipped");
    assert_has(shell(1, FAULTY_VERIFY "--ranks any --strategy ranks_past_end"), "wrote outside its ranks");
    assert_has(shell(2, FAULTY_VERIFY "--kind row"), "the valid values are plain, types");
    assert_has(shell(2, FAULTY_VERIFY "--kind rows --ranks any"), "is in no case");
}

#define RUN "countbench run --device cpu --processes 1 --strategy cpu_private --counters 36 --distribution hot "

TEST(every_kind_of_job_is_measured_named_and_repeated_as_a_baseline)
{
    const char *const jobs[][2] = {
        {"--source simulated --sweep counters --weights f32 --shared-bytes 8KiB",
         "simulated/hot/k36/n4096/f64/f32-weights/shared8192"},
        {"--key-type u8 --range 0,256", "memory/hot/k36/n4096/u32/u8-keys/to256/binned"},
        {"--key-type f64 --range -1e300,1e300 --edges uneven --weights i64",
         "memory/hot/k36/n4096/u64/f64-keys/from-1e+300/to1e+300/i64-weights/uneven"},
        {"--rows 64 --weights f64 --timing roundtrip", "memory/hot/k36/n4096/f64/f64-weights/rows64/roundtrip"},
        {"--dimensions 2 --layout interleaved --key-type bf16 --hit-rate 0.5 --timing roundtrip",
         "memory/hot/k36/n4096/u32/bf16-keys/dimensions2/interleaved/hit0.5/roundtrip"},
        {"--ranks stable --accumulate --timing graph", "memory/hot/k36/n4096/u32/accumulate/stable-ranks/graph"},
    };
    for (size_t i = 0; i < LENGTH(jobs); i++) {
        struct run run;
        shell(0, "rm -rf old new && " RUN "--events 4096 %s --out old", jobs[i][0]);
        shell(0, "countbench run --baseline old/*/* --processes 1 --out new" ANY_VERDICT);
        load_only_run("new", &run);
        const struct record *record = run_find(&run, text_f("cpu_private/%s", jobs[i][1]).text);
        assert_non_null(record);
        assert_int_equal(record->status, CASE_OK);
        assert_int_equal(first_record(&run, "ceiling")->status, CASE_OK);
        run_free(&run);
    }
}

TEST(a_job_that_cannot_be_counted_is_refused_with_its_reason)
{
    assert_has(shell(2, RUN "--rows 7 --events 100"), "rows of equal length");
    assert_has(shell(2, RUN "--dimensions 5"), "from 1 to 4");
    assert_has(shell(3, RUN "--ranks any --weights u32 --out a"), "ranks are for integer keys");
    assert_has(shell(3, RUN "--source simulated --sweep counters --key-type u8 --out b"), "can be simulated");
    assert_has(shell(3, RUN "--rows 2^30 --out c"), "in all the rows together");
    assert_has(shell(3, RUN "--key-type u8 --range 0,256 --hit-rate 0.5 --out d"), "none can be a miss");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_miss_stays_out_of_the_rows_beside_it),
        cmocka_unit_test(simulated_weights_are_summed_by_the_keys_of_a_walk),
        cmocka_unit_test(the_arrays_of_the_dimensions_lie_apart_and_are_aligned_for_their_types),
        cmocka_unit_test(of_all_ranks_only_the_permutations_pass_and_only_one_as_stable),
        cmocka_unit_test(verify_catches_wrong_rows_and_ranks),
        cmocka_unit_test(every_kind_of_job_is_measured_named_and_repeated_as_a_baseline),
        cmocka_unit_test(a_job_that_cannot_be_counted_is_refused_with_its_reason),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
