/* Files of values in bins: their precision, ranges and edges, wide weights, rows and dimensions. */
#include "key_files.h"

#include "fixtures_key_files.h"
#include "harness/keys/key_cells.h"
#include "harness/keys/key_range.h"

#include <sys/resource.h>

/* Writes numbers between spaces as a raw file, and returns its name. */
static struct label write_raw(enum key_type type, const char *numbers)
{
    void *values = memory_zeroed(strlen(numbers), key_bytes(type));
    size_t count = 0;
    for (char *end; *numbers; numbers = end + 1)
        element_set(type, values, count++, strtold(numbers, &end));
    struct label path = text_f("k.%s", element_name(type));
    write_file(path.text, values, count * key_bytes(type));
    free(values);
    return path;
}

TEST(every_value_falls_where_numpy_puts_it)
{
    for (const struct numpy_file *f = numpy_files; f < numpy_files + LENGTH(numpy_files); f++) {
        struct label path = write_raw(f->type, f->values), bins = {""};
        struct key_request request = REQUEST(path.text, .counters = f->counters, .dimensions = f->dimensions);
        if (f->range)
            assert_int_equal(key_spans_parse(f->range, 1, request.ranges), STATUS_OK);
        if (f->edges)
            write_text(request.edge_path = "e.txt", f->edges);
        struct key_array array;
        assert_int_equal(key_file_load(&request, &array), STATUS_OK);
        assert_int_equal(array.type, f->type);
        struct key_cells cells = key_cells_of(&array, array.counters);
        for (uint64_t event = 0; event < array.count; event++)
            TEXT_APPEND(bins.text, "%d ", (int)key_cell(&cells, event));
        assert_string_equal(bins.text, f->bins);
        key_cells_free(&cells);
        key_array_free(&array);
    }
}

TEST(unix_times_keep_their_seconds)
{
    enum { HOUR = 3600 };
    double times[HOUR];
    for (int i = 0; i < HOUR; i++)
        times[i] = 1700000000 + i;
    write_file("t.f64", times, sizeof times);
    assert_has(shell(0, "countbench keys t.f64 --counters 24"), "top_count,150\n");
    assert_has(shell(0, "countbench keys t.f64 --counters 24 --key-type f32"), "top_count,256\n");
    assert_has(shell(0, "seq 1700000000 1700003599 | countbench keys - --counters 24 --range 1700000000,1700003600"),
               "distinct,24\ntop_key,0\ntop_count,150\nmisses,0\n");
    assert_has(shell(0, "seq -f %%.1f 1700000000.5 1700003599.5 | countbench keys - --counters 24"), "top_count,150\n");
}

TEST(text_in_bins_takes_the_type_that_holds_it)
{
    static const struct {
        const char *text, *keys;
        enum key_type type;
    } files[] = {
        {"-9223372036854775808\n9223372036854775807\n", "-9223372036854775808 9223372036854775807 ", KEY_I64},
        {"7\n18446744073709551615\n", "7 18446744073709551615 ", KEY_U64},
        {"-7\n18446744073709551615\n", "-7 1.8446744073709552e+19 ", KEY_F64},
        {"18446744073709551615\n-7\n", "1.8446744073709552e+19 -7 ", KEY_F64},
        {"7\n18446744073709551616\n", "7 1.8446744073709552e+19 ", KEY_F64},
        {"-7\n0.1\nNA\n", "-7 0.1 nan ", KEY_F64},
    };
    for (size_t i = 0; i < LENGTH(files); i++) {
        struct key_array array;
        write_text("k.txt", files[i].text);
        assert_string_equal(load(REQUEST("k.txt", .range.high = 1)), files[i].keys);
        assert_int_equal(load_quietly(REQUEST("k.txt", .range.high = 1), &array), STATUS_OK);
        assert_int_equal(array.type, files[i].type);
        key_array_free(&array);
    }
    assert_has(shell(0, "echo 9007199254740993 1 0.5 | countbench keys - --range 0,1"),
               "1 of 3 keys are rounded to f64");
    assert_has(shell(2, "echo 1 2 300 | countbench keys - --range 0,9 --key-type u8"), "u8 cannot hold the key 300");
    assert_has(shell(2, "countbench keys k.txt --range 0,inf"), "only --edge-file takes -inf and inf");
}

TEST(text_with_a_fraction_and_counters_is_floats)
{
    write_text("k.csv", "name,mass\na,1.5\nb,\nc,1.5\nd,NA\n");
    const char *output = shell(0, "countbench keys k.csv --column mass --counters 4");
    assert_has(output,
               "events,4\ncounters,4\ndistinct,1\ntop_key,2\ntop_count,2\nmisses,2\nrange_low,1\nrange_high,2\n");
    assert_has(output, "The key 1.5 is not whole, so the keys are floats, in bins over their own range");
    static const char *const columns[][2] = {
        {"3\n-1\n5000000000\n0.1\n", "3 -1 5e+09 0.1 "},
        {"3\n-1\n5000000000\n2.0\nNA\n", "3 4294967295 4294967295 2 4294967295 "},
        {"1.250\n12.375\n", "1.25 12.375 "},
        {"7\n1.250\n0.5\n", "7 1.25 0.5 "},
        {"7\n1.250\n", "k.csv:2: '1.250' may be a fraction or have a thousands separator"},
        {"1.000\n2.000\n", "k.csv:1: '1.000' may be a fraction"},
    };
    for (size_t i = 0; i < LENGTH(columns); i++) {
        write_text("k.csv", columns[i][0]);
        assert_has(load(REQUEST("k.csv", .counters = 4)), columns[i][1]);
    }
    write_text("k.csv", "a,7\nb,1.250\n");
    assert_string_equal(load(REQUEST("k.csv", .column = "2", .counters = 4)), "7 1.25 ");
}

TEST(narrow_types_are_converted_only_if_they_must_be)
{
    static const struct {
        enum key_type file, held;
        uint32_t counters;
    } ids[] = {{KEY_I8, KEY_U8, 128},     {KEY_I8, KEY_I8, 129},  {KEY_I16, KEY_U16, 32768},
               {KEY_I16, KEY_I16, 32769}, {KEY_U64, KEY_I64, 19}, {KEY_BF16, KEY_BF16, 2}};
    for (size_t i = 0; i < LENGTH(ids); i++) {
        struct key_array array;
        struct label path = write_raw(ids[i].file, "1 2 ");
        assert_int_equal(load_quietly(REQUEST(path.text, .counters = ids[i].counters, .own_type = true), &array),
                         STATUS_OK);
        assert_int_equal(array.type, ids[i].held);
        assert_lacks(array.type_notes, "converted");
        key_array_free(&array);
    }
    const char *output = shell(0, "countbench keys %s --counters 4096", write_raw(KEY_F16, "1 1.5 2 ").text);
    assert_has(output, "distinct,3\n");
    assert_has(output, "The edges are f32");
}

TEST(bad_edges_are_refused_with_their_place)
{
    static const char *const faults[][2] = {
        {"0\n2\n1.5\n", "e.txt:3: the edge 1.5 is below the one before it, 2; sort"},
        {"9007199254740993\n9007199254740992\n", "e.txt:2: the edge 9007199254740992 is below"},
        {"nan\n1\n2\n", "e.txt:1: the edge is NaN"},
        {"0\nNA\n2\n", "e.txt:2: the edge is missing"},
        {"10\n\"1,000\"\n", "e.txt:2: '1,000' may be a fraction or have a thousands separator"},
        {"0,1\n1,2\n", "put each edge on a line of its own"},
        {"edge\n5\n", "e.txt: there is only one edge"},
        {"", "two at least are needed"},
    };
    write_text("k.txt", "key\n1\n");
    for (size_t i = 0; i < LENGTH(faults); i++) {
        write_text("e.txt", faults[i][0]);
        assert_has(load(REQUEST("k.txt", .edge_path = "e.txt")), faults[i][1]);
    }
    write_npy("e.npy", "<f4", "3,", (float[]){0, 2, 1}, 12);
    assert_has(load(REQUEST("k.txt", .edge_path = "e.npy")), "e.npy: offset 76: the edge 1 is below");
    write_text("e.txt", "-inf\n1\ninf\n");
    assert_has(shell(0, "countbench keys k.txt --edge-file e.txt --header yes"),
               "counters,2\ndistinct,1\ntop_key,1\ntop_count,1\nmisses,0\nrange_low,-inf\nrange_high,inf\n");
    assert_has(shell(2, "countbench keys k.txt --edge-file e.txt --counters 3"), "3 edges of e.txt make 2 bins, not 3");
    assert_has(shell(2, "countbench keys k.txt --edge-file e.txt --range 0,1"), "leave out --range");
    assert_has(shell(2, "countbench run --device cpu --keys k.txt --edges uneven"), "uneven with --edge-file");
    assert_has(shell(2, "countbench run --device cpu --edge-file e.txt"), "name it with --keys");
}

TEST(weights_widen_as_far_as_they_need)
{
    static const struct {
        const char *text, *sum;
        enum weight_type type;
    } files[] = {
        {"1\n4294967295\n", "4294967296", WEIGHTS_U32},
        {"1\n9007199254740992\n", "9007199254740993", WEIGHTS_I64},
        {"4294967295\n-4294967300\n", "-5", WEIGHTS_I64},
        {"-1\n16777217.5\n", "16777216.5", WEIGHTS_F64},
        {"0\n18446744073709551615\n", "1.84467440737096e+19", WEIGHTS_F64},
    };
    write_text("k.txt", "0\n1\n");
    for (size_t i = 0; i < LENGTH(files); i++) {
        struct key_array array;
        write_text("w.txt", files[i].text);
        assert_int_equal(load_quietly(REQUEST("k.txt", .weight_path = "w.txt"), &array), STATUS_OK);
        assert_int_equal(array.weight_type, files[i].type);
        assert_has(shell(0, "countbench keys k.txt --weight-file w.txt"), text_f("weight_sum,%s\n", files[i].sum).text);
        key_array_free(&array);
    }
    assert_string_equal(load(REQUEST("k.txt", .weight_path = write_raw(KEY_F64, "0.1 1e300 ").text)),
                        "0*0.1 1*1e+300 ");
    assert_has(shell(2, "echo -e '1\\n-1' | countbench keys k.txt --weight-file - --weights u32"),
               "give --weights i64");
    assert_has(shell(0, "yes 9000000000000000000 | head -2 >w.txt || true; countbench keys k.txt --weight-file w.txt"),
               "could wrap");
}

/* The names are those in runs that were stored when every float was rounded to f32. */
TEST(a_stored_run_of_f32_keys_finds_its_keys_again)
{
    write_text("k.txt", "0.1\n0.7\nnan\n1700000001\n");
    write_text("w.txt", "0.1\n-2\n3\n1e-3\n");
    static const char *const runs[][3] = {
        {"--keys k.txt", "", "/u32/f32-keys/from0.10000000149011612/to1.7e+09/float-edges/keys-ec1f5efafbae635f"},
        {"--keys k.txt --weight-file w.txt", "--range 0,1 --weights f32",
         "/f64/f32-keys/f32-weights/keys-d9022d6e84a4d3c5"},
    };
    for (size_t i = 0; i < LENGTH(runs); i++)
        assert_has(measure_twice(runs[i][0], text_f("--key-type f32 %s", runs[i][1]).text), runs[i][2]);
}

TEST(a_baseline_in_bins_rows_or_dimensions_needs_only_its_files)
{
    static const char *const runs[][3] = {
        {"--keys k.i8", "--range -5,5 --counters 3", "/i8-keys/from-5/to5/"},
        {"--keys k.i8 --edge-file e.txt", "", "/k2/"},
        {"--keys k.i8 --edge-file e.txt", "--dimensions 2 --rows 2", "/k4/"},
        {"--keys k.u8 --weight-file e.txt", "--dimensions 2", "/k12/"},
    };
    write_raw(KEY_I8, "-1 5 3 -128 ");
    write_raw(KEY_U8, "5 0 2 1 0 0 ");
    write_text("e.txt", "-inf\n0\n4\n");
    for (size_t i = 0; i < LENGTH(runs); i++)
        assert_has(measure_twice(runs[i][0], runs[i][1]), runs[i][2]);
}

TEST(a_few_keys_on_many_counters_take_little_memory)
{
    struct rusage usage;
    assert_has(shell(0, "(seq 0 500000 1000000000; echo 1073741823; echo 500000) | countbench keys -"),
               "events,2003\ncounters,1073741824\ndistinct,2002\ntop_key,500000\ntop_count,2\nmisses,0\n");
    assert_has(shell(0, "echo 0.5 0.25 0.5 | countbench keys - --range 0,1 --counters 2^30"), "top_key,536870912\n");
    getrusage(RUSAGE_CHILDREN, &usage);
    assert_in_range(usage.ru_maxrss, 1, 512 << 10);
}

TEST(rows_are_counted_apart)
{
    assert_string_equal(
        shell(0, "echo 0 1 -1 1 2 2 | countbench keys - --counters 3 --rows 2"),
        "key,value\nevents,6\ncounters,3\ndistinct,4\ntop_key,2\ntop_count,2\nmisses,1\nrows,2\ntop_row,1\n");
    assert_has(shell(2, "seq 11 | countbench keys - --rows 4"), "11 events leave a remainder of 3 in 4 equal rows");
    assert_has(shell(2, "seq 4 | countbench keys - --rows 4 --counters 2^29"), "4 rows of 536870912 counters are past");
    write_npy("k.npy", "|u1", "F2, 3", "\1\4\2\5\3\6", 6);
    write_npy("w.npy", "|u1", "2, 3", "\1\2\3\4\5\6", 6);
    assert_string_equal(load(REQUEST("k.npy", .rows = 2, .weight_path = "w.npy")), "1*1u 2*2u 3*3u 4*4u 5*5u 6*6u ");
    assert_string_equal(load(REQUEST("w.npy", .rows = 2, .weight_path = "k.npy")), "1*1u 2*2u 3*3u 4*4u 5*5u 6*6u ");
}

TEST(an_event_has_a_value_in_each_dimension)
{
    static const char *const tables[][2] = {{"1 4\n2 5\n3 6\n"},
                                            {"x,y\n1,4\n2,5\n3,6\n"},
                                            {"1\n4\n2\n5\n3\n6\n"},
                                            {"1,4,2,5,3,6\n"},
                                            {"y,n,x\n4,a,1\n5,b,2\n6,c,3\n", "x, y"},
                                            {"4;a;1\n5;b;2\n6;c;3\n", "3,1"}};
    for (size_t i = 0; i < LENGTH(tables); i++) {
        write_text("k.csv", tables[i][0]);
        assert_string_equal(load(REQUEST("k.csv", .dimensions = 2, .column = tables[i][1])), "1,4 2,5 3,6 ");
    }
    assert_has(load(REQUEST("k.csv", .dimensions = 2)), "choose one for each of the 2 dimensions");
    assert_has(load(REQUEST("k.csv", .dimensions = 2, .column = "1")), "a column for each of the 2 dimensions");
    write_npy("k.npy", "|u1", "F3, 2", "\1\2\3\4\5\6", 6);
    assert_string_equal(load(REQUEST("k.npy", .dimensions = 2)), "1,4 2,5 3,6 ");
    assert_has(load(REQUEST("k.npy", .dimensions = 3)), "last axis has 2 values");
    assert_has(shell(0, "countbench keys k.npy --dimensions 2"), "dimensions,2\nshape,4 x 7\n");
    assert_has(shell(2, "countbench keys k.npy --dimensions 2 --counters 19"), "give --counters 361");
    assert_has(shell(0, "seq 6 | countbench keys - --dimensions 3"), "each event takes 3 lines");
    assert_has(shell(2, "seq 7 | countbench keys - --dimensions 3"), "7 values leave a remainder of 1 in events of 3");

    write_text("k.csv", "label,guess,w\n1,2,5\n255,0,7\n1,NA,\n1,2,-1\n");
    assert_has(shell(0, "countbench keys k.csv --column label,guess --weight-column w --dimensions 2 --counters 361"),
               "events,4\ncounters,361\ndistinct,1\ntop_key,21\ntop_count,2\nmisses,2\nweight_sum,4\n");
    assert_has(shell(0, "echo 0.5 10 1.5 30 | countbench keys - --dimensions 2 --counters 4"),
               "top_count,1\nmisses,0\nrange_low_1,0.5\nrange_high_1,1.5\nrange_low_2,10\nrange_high_2,30\n");
    assert_has(shell(0, "echo 0.5 10 1.5 30 | countbench keys - --dimensions 2 --counters 4 --range 0,2,0,20"),
               "top_key,1\ntop_count,1\nmisses,1\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_value_falls_where_numpy_puts_it),
        cmocka_unit_test(unix_times_keep_their_seconds),
        cmocka_unit_test(text_in_bins_takes_the_type_that_holds_it),
        cmocka_unit_test(text_with_a_fraction_and_counters_is_floats),
        cmocka_unit_test(narrow_types_are_converted_only_if_they_must_be),
        cmocka_unit_test(bad_edges_are_refused_with_their_place),
        cmocka_unit_test(weights_widen_as_far_as_they_need),
        cmocka_unit_test(a_stored_run_of_f32_keys_finds_its_keys_again),
        cmocka_unit_test(a_baseline_in_bins_rows_or_dimensions_needs_only_its_files),
        cmocka_unit_test(a_few_keys_on_many_counters_take_little_memory),
        cmocka_unit_test(rows_are_counted_apart),
        cmocka_unit_test(an_event_has_a_value_in_each_dimension),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
