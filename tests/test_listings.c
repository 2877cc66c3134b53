/* The code that `advise` ends with. */
#include "harness/report/advice/listing.h"
#include "key_files.h"

/* clang-format off */
static const struct {
    const char *options;
    unsigned totals;
    const char *c, *python; /* the C has single spaces in place of its line breaks */
} jobs[] = {
    {"--counters 9 --key-type i64", 9,
     "{ .size = sizeof job, .keys = keys, .events = events, .totals = totals, .counters = 9, .key_type = COUNTBENCH_I64, .total_type = COUNTBENCH_U32, .stream = stream};",
     "totals = countbench.bincount(keys.ravel(), length=9)\n"},
    {"--counters 9 --weights i64 --accumulate", 9,
     "COUNTBENCH_U64, .weight_type = COUNTBENCH_I64, .flags = COUNTBENCH_ACCUMULATE,",
     "length=9, weights=weights.ravel(), out=totals)"},
    {"--counters 9 --timing queued", 9, ".flags = COUNTBENCH_HOST_BOUND,", "length=9)"},
    {"--counters 9 --key-type f64 --range -1,2.5", 9,
     "COUNTBENCH_F64, .total_type = COUNTBENCH_U32, .low = -1, .high = 2.5, .stream = stream};",
     "totals, edges = countbench.histogram(keys.ravel(), bins=9, range=(-1, 2.5))"},
    {"--counters 4 --key-type u8 --range 0,256", 4, ".low = 0, .high = 256,", "bins=4, range=(0, 256))"},
    {"--counters 9 --key-type f16", 9, ".high = 1, .stream = stream};", "bins=numpy.linspace(0, 1, 10, dtype=numpy.float32))"},
    {"--counters 9 --keys k.f32", 9, "COUNTBENCH_FLOAT_EDGES, .low = 0.5, .high = 3,", "range=numpy.float32([0.5, 3]))"},
    {"--counters 9 --keys k.f16", 9,
     "COUNTBENCH_FLOAT_EDGES, .low = 1, .high = 2, .stream = stream, .edge_type = COUNTBENCH_F16};", "range=numpy.float16([1, 2]))"},
    {"--keys k.f32 --edge-file edges.txt", 2,
     ".stream = stream, .edges = edges, .edge_type = COUNTBENCH_F64};", "histogram(keys.ravel(), bins=edges)"},
    {"--counters 2 --keys k.i64 --range -5,9007199254740993", 2,
     "{.values = keys, .type = COUNTBENCH_I64, .flags = COUNTBENCH_EXACT_ENDS, .counters = 2, .low = -5, .high = 9007199254740992, .first = -5ull, .last = 9007199254740993ull}",
     "range=(-5, 9007199254740993))"},
    {"--counters 2 --keys k.i64 --range 0,9007199254740994.0", 2, ".high = 9007199254740994,", "range=(0, 9007199254740994.0))"},
    {"--counters 9 --rows 3 --weights f64", 27, ".weight_type = COUNTBENCH_F64, .stream = stream, .rows = 3};",
     "bincount(keys.reshape(3, -1), length=9, weights=weights.reshape(3, -1), axis=1)"},
    {"--counters 9 --rows 3 --key-type bf16", 27, ".rows = 3};", "histogram(keys.reshape(3, -1), bins=9, range=(0, 1), axis=1)"},
    {"--counters 6 --dimensions 2 --key-type u8", 6,
     "{ {.values = x, .type = COUNTBENCH_U8, .counters = 2}, {.values = y, .type = COUNTBENCH_U8, .counters = 3}}};",
     "bincount((x.ravel(), y.ravel()), length=(2, 3))"},
    {"--keys k.i64 --dimensions 2 --rows 2", 30,
     ".counters = 3, .stride = 2}, {.values = (const char *)keys + 8, .type = COUNTBENCH_I64, .counters = 5, .stride = 2}",
     "points = keys.reshape(2, -1, 2)\ntotals = countbench.bincount((points[..., 0], points[..., 1]), length=(3, 5), axis=1)"},
    {"--counters 6 --keys k.f32 --dimensions 2 --range 0,1,-5,5", 6,
     ".counters = 3, .stride = 2, .low = -5, .high = 5, .edge_type = COUNTBENCH_F64}",
     "totals, _ = countbench.histogramdd(points, bins=(2, 3), range=[(0, 1), (-5, 5)])"},
    {"--counters 6 --dimensions 2 --key-type f32 --edges uneven --rows 2 --accumulate", 12,
     ".counters = 3, .edges = edges_2, .edge_type = COUNTBENCH_F32}",
     "y.reshape(2, -1)[row]), bins=[edges_1, edges_2], out=totals[row])[0] for row in range(2)]"},
    {"--counters 9 --ranks any", 9, ".rank_order = COUNTBENCH_RANKS_ANY, .ranks = ranks};",
     "ranks, totals = countbench.rank(keys, length=9, stable=False)"},
    {"--counters 9 --ranks stable --accumulate", 9, "COUNTBENCH_RANKS_STABLE", "stable=True, out=totals)"},
};
/* clang-format on */

#define FENCED(language) "sed -n '/^```" language "$/,/^```$/{/```/!p}' answer"

TEST(the_librarys_lines_describe_the_job_and_are_accepted)
{
    write_file("k.f32", (float[]){0.5f, 3}, 8);
    write_file("k.f16", (uint16_t[]){0x3C00, 0x4000}, 4);
    write_file("k.i64", (int64_t[]){0, 4, 2, 1}, 32);
    write_text("edges.txt", "-inf\n0.1\n7\n");
    shell(0, "cc -c -I$ROOT $ROOT/lib/job.c -DCOUNTBENCH_VERSION='\"0\"'");
    for (size_t i = 0; i < LENGTH(jobs); i++) {
        shell(0,
              "countbench advise --device cpu --processes 1 --strategy cpu_private --events 12 --format markdown %s "
              ">answer",
              jobs[i].options);
        assert_has(shell(0, FENCED("c") " | tee lines.c | tr -s '\\n ' ' '"), jobs[i].c);
        assert_has(shell(0, FENCED("python") " | tee lines.py"), jobs[i].python);
        assert_string_equal(shell(0, "cc -Wall -Wno-unused-variable -Werror -I. -I$ROOT -I$ROOT/lib "
                                     "$ROOT/tests/listings/call.c job.o -lm && ./a.out"),
                            text_f("accepted: %u totals\n", jobs[i].totals).text);
        shell(0, "python3 $ROOT/tests/listings/call.py $ROOT/python/countbench lines.py");
        shell(0, "{ echo 'void call_%zu() {'; cat lines.c; echo '}'; } >>all.cpp", i);
    }
    write_text("first.h", "#include <countbench.h>\n#include <stdio.h>\nint cudaMalloc(void **, size_t);\n"
                          "void *keys, *x, *y, *edges, *edges_1, *edges_2, *weights, *totals, *ranks, *stream;\n"
                          "uint64_t events;\n");
    shell(0, "c++ -std=c++20 -Wall -Werror -fsyntax-only -I$ROOT/lib -include first.h all.cpp");
}

TEST(a_kernels_lines_compile_against_the_device_header)
{
    static const struct {
        struct workload workload;
        struct header_use use;
        const char *expected;
    } kernels[] = {
        {{.accumulate = true}, {0}, "{\n    countbench::counter_ref<uint32_t> ref(totals, 60000);\n"},
        {{.counter_type = COUNTER_U64}, {true, 128 << 10}, "opt_in_shared_memory(make_events)"},
        {{.rows = 1}, {true, 8192, 1 << 20}, "logged_ref<uint32_t> ref(totals, 60000, 8192, log);"},
        {{.counter_type = COUNTER_U64}, {.log_bytes = 99}, "job.scratch_bytes = 99;"},
        {{.counter_type = COUNTER_U64, .weight_type = WEIGHTS_I64}, {0}, "sum_ref<uint64_t>"},
        {{.counter_type = COUNTER_F64, .weight_type = WEIGHTS_F32}, {true, 8192}, "counter.add(key, 0.5);"},
        {{.rank_order = RANKS_ANY}, {0}, "append(&totals[key])"},
        {{.rank_order = RANKS_ANY, .counter_type = COUNTER_U64}, {.ranks_by_tile = true}, "block_ranker<uint64_t>"},
    };
    for (size_t i = 0; i < LENGTH(kernels); i++) {
        struct workload workload = kernels[i].workload;
        struct listing listing = {fopen("answer", "w"), FORMAT_MARKDOWN};
        workload.stream.counters = 60000;
        listing_of_kernel(&listing, &workload, kernels[i].use);
        fclose(listing.out);
        assert_has(shell(0, FENCED("cuda") " | tee lines.cu"), kernels[i].expected);
        shell(0, "{ grep ^#include lines.cu; echo 'namespace n%zu {'; grep -v ^#include lines.cu; echo '}'; } >>all.cu",
              i);
    }
    const char *nvcc = getenv("NVCC");
    if (!nvcc || !*nvcc)
        skip();
    shell(0, "$NVCC -std=c++17 -arch=sm_75 -Werror all-warnings -I$ROOT/kernels -I$ROOT/lib -c all.cu");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_librarys_lines_describe_the_job_and_are_accepted),
        cmocka_unit_test(a_kernels_lines_compile_against_the_device_header),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
