/* Binary key files, key types, misses, weights, and the `keys` command. */
#include "key_files.h"

#include "harness/base/files.h"

TEST(npy_of_every_integer_type_and_byte_order_reads_back)
{
    uint64_t random = 9;
    for (int round = 0; round < 64; round++) {
        size_t width = (size_t)1 << round % 4;
        bool big_endian = round & 4;
        unsigned char data[6 * 8] = {0};
        struct label expected = {""};
        for (size_t i = 0; i < 6; i++) {
            uint64_t key = random_next(&random) % (width < 4 ? 1u << (8 * width - 1) : COUNTERS_MAX);
            for (size_t byte = 0; byte < width; byte++)
                data[i * width + (big_endian ? width - 1 - byte : byte)] = (unsigned char)(key >> 8 * byte);
            TEXT_APPEND(expected.text, "%u ", (unsigned)key);
        }
        write_npy("k.npy", text_f("%c%c%zu", big_endian ? '>' : '<', round & 8 ? 'i' : 'u', width).text,
                  round & 16 ? "6," : "1, 2, 3", data, 6 * width);
        assert_string_equal(load(REQUEST("k.npy")), expected.text);
    }
}

TEST(bad_binary_is_refused_with_its_offset)
{
    write_npy("k.npy", "<i2", "2,", (int16_t[]){1, -5}, 4);
    assert_has(load(REQUEST("k.npy")), "offset 70: the key -5 is negative");
    write_npy("k.npy", "<i8", "1,", (int64_t[]){INT64_MIN}, 8);
    assert_has(load(REQUEST("k.npy")), "-9223372036854775808");
    write_npy("k.npy", "<u2", "3,", (int16_t[]){1, 5}, 4);
    assert_has(load(REQUEST("k.npy")), "truncated");
    write_npy("k.npy", "<u2", "1,", (int16_t[]){1, 5}, 4);
    assert_has(load(REQUEST("k.npy")), "promises 2 bytes of keys and 4 follow");
    write_npy("k.npy", "<U1", "1,", "a\0\0", 4);
    assert_has(load(REQUEST("k.npy")), "numpy.unique");
    write_file("k.u32", (uint32_t[]){1, 2}, 7);
    assert_has(load(REQUEST("k.u32")), "offset 4: the length, 7 bytes, is not a multiple of 4");
    assert_has(shell(2, "cp k.u32 k.bin; countbench keys k.bin"), "--key-format: u8, u16, u32, u64, i8");
}

TEST(raw_files_are_read_by_their_extension)
{
    write_file("k.i32", (int32_t[]){3, -1, INT32_MIN}, 12);
    assert_string_equal(load(REQUEST("k.i32", .counters = 4, .own_type = true)), "3 -1 -2147483648 ");
    write_file("k.I64", (int64_t[]){3, 0x100000001, -1}, 24);
    assert_string_equal(load(REQUEST("k.I64", .counters = 4, .own_type = true)), "3 4294967297 -1 ");
    assert_string_equal(load(REQUEST("k.I64", .counters = 4)), "3 4294967295 4294967295 ");
    write_file("k.f32", (float[]){0.5f, -2, NAN}, 12);
    assert_string_equal(load(REQUEST("k.f32")), "0.5 -2 nan ");
    write_file("k.f64", (double[]){0.1, 1e300}, 16);
    assert_string_equal(load(REQUEST("k.f64", .range.high = 1)), "0.1 1e+300 ");
    assert_string_equal(load(REQUEST("k.f64", .range.high = 1, .types = 1u << KEY_F32)), "0.10000000149011612 inf ");
    assert_has(load(REQUEST("k.f64", .types = 1u << KEY_F32)), "offset 8: the key 1e+300 is past");
    write_file("k.f16", (uint16_t[]){0x3E00, 0xFBFF}, 4);
    assert_string_equal(load(REQUEST("k.f16")), "1.5 -65504 ");
    write_file("k.bf16", (uint16_t[]){0x3FC0, 0xC780}, 4);
    assert_string_equal(load(REQUEST("k.bf16")), "1.5 -65536 ");
}

TEST(floats_fall_into_numpys_bins_and_are_never_cast)
{
    write_npy("k.npy", "<f2", "4,", (uint16_t[]){0x3C00, 0xC100, 0x0001, 0x7C00}, 8);
    assert_string_equal(load(REQUEST("k.npy")), "1 -2.5 5.9604644775390625e-08 inf ");
    write_npy("k.npy", ">f4", "1,", "\x3F\xC0\0", 4);
    assert_string_equal(load(REQUEST("k.npy")), "1.5 ");
    write_npy("k.npy", "<f8", "6,", (double[]){0, 0.1, 0.75, 1, 2, NAN}, 48);
    assert_has(shell(0, "countbench keys k.npy --counters 4 --range 0,1 2>said"),
               "events,6\ncounters,4\ndistinct,2\ntop_key,0\ntop_count,2\nmisses,2\nrange_low,0\nrange_high,1\n");
    assert_lacks(shell(0, "cat said"), "rounded");
    assert_has(shell(0, "countbench keys k.npy --key-type f32"), "1 of 6 keys are rounded to f32");
    assert_has(shell(0, "countbench keys k.npy"), "misses,1\nrange_low,0\nrange_high,2\n");
    const char *refusal = shell(2, "countbench keys k.npy --key-type u32");
    assert_has(refusal, "'0.1' is fractional; to count floats in even bins, give --key-type f64");
    assert_lacks(refusal, "astype");
    assert_has(shell(2, "countbench keys k.npy --range 1,0"), "the lower first");
    assert_has(shell(2, "countbench keys k.npy --range 0,1 --key-type u8"), "'0.1' is fractional");
}

TEST(padding_and_ignore_labels_are_misses)
{
    assert_string_equal(shell(0, "printf '%%s\\n' 0 3 3 -1 | countbench keys - --counters 4"),
                        "key,value\nevents,4\ncounters,4\ndistinct,2\ntop_key,3\ntop_count,2\nmisses,1\n");
    assert_string_equal(shell(0, "echo 0 1 1 255 | countbench keys - --counters 19"),
                        "key,value\nevents,4\ncounters,19\ndistinct,2\ntop_key,1\ntop_count,2\nmisses,1\n");
    assert_has(shell(0, "echo -1 -1 9 | countbench keys - --counters 4"),
               "distinct,0\ntop_key,0\ntop_count,0\nmisses,3");
    assert_has(shell(2, "echo 0 3 3 -1 | countbench keys -"), "--counters K");
    assert_has(shell(2, "echo 0 3 -1 | countbench keys - --counters 256 --key-type u8"), "no value left for a miss");
}

/* The least value of a signed type, and the largest of an unsigned one, are among the keys. */
TEST(no_key_changes_its_counter_with_its_type)
{
    static const uint32_t counters[] = {1, 19, 128, 129, 255, 256, 257, 32768, 32769, 65536, COUNTERS_MAX};
    uint64_t random = 23, loaded = 0;
    for (int round = 0; round < 3000; round++) {
        unsigned bytes = 1u << round % 4, unused = 64 - 8 * bytes, type = random_next(&random) % KEY_TYPES;
        bool is_signed = round & 4;
        uint32_t limit = counters[random_next(&random) % LENGTH(counters)];
        uint64_t keys[] = {random_next(&random) % limit, limit - 1, limit, 0x100000001, UINT64_MAX,
                           1ull << (63 - unused)};
        unsigned char data[sizeof keys];
        for (size_t i = 0; i < LENGTH(keys); i++) {
            memcpy(data + i * bytes, &keys[i], bytes);
            keys[i] = is_signed ? (uint64_t)((int64_t)(keys[i] << unused) >> unused) : keys[i] << unused >> unused;
        }
        write_npy("k.npy", text_f("<%c%u", is_signed ? 'i' : 'u', bytes).text, "6,", data, LENGTH(keys) * bytes);
        struct key_array array;
        struct key_request request = REQUEST("k.npy", .counters = limit,
                                             .types = key_kind(type) == KIND_FLOAT ? 0 : 1u << type, .own_type = true);
        if (key_file_load(&request, &array) == STATUS_OK) {
            loaded++;
            for (size_t i = 0; i < LENGTH(keys); i++) {
                uint64_t key = (uint64_t)key_array_integer(&array, i);
                assert_true(keys[i] < limit ? key == keys[i] : key >= limit);
            }
        } else {
            assert_true(key_kind(type) != KIND_FLOAT && limit > values_greatest_integer(type));
            assert_has(failure_text(), "wider --key-type");
        }
        key_array_free(&array);
    }
    assert_true(loaded > 2000);
}

TEST(weights_take_the_type_that_holds_them)
{
    write_text("k.csv", "key,n,mass\n1,4294967295,2\n0,7,-0.5\n");
    assert_string_equal(load(REQUEST("k.csv", .column = "key", .weight_column = "n")), "1*4294967295u 0*7u ");
    assert_string_equal(load(REQUEST("k.csv", .column = "1", .weight_column = "mass")), "1*2 0*-0.5 ");
    assert_has(load(REQUEST("k.csv", .column = "key", .weight_column = "mass", .weight_type = WEIGHTS_U32)),
               "k.csv:3: the weight -0.5 is not a whole number");
    assert_has(shell(0, "countbench keys k.csv --column key --weight-column n"), "weight_sum,4294967302\n");
    assert_has(shell(0, "countbench keys k.csv --column key --weight-column n --weights f32"),
               "1 of 2 weights are rounded");
    assert_has(shell(0, "countbench keys k.csv --column key --weight-column mass --counters 1"), "weight_sum,-0.5\n");

    write_file("k.u8", "\5\6", 2);
    write_npy("w.npy", "<f8", "2,", (double[]){0.25, 3}, 16);
    assert_string_equal(load(REQUEST("k.u8", .weight_path = "w.npy")), "5*0.25 6*3 ");
    assert_string_equal(load(REQUEST("k.u8", .weight_path = "k.csv", .weight_column = "mass")), "5*2 6*-0.5 ");
    assert_has(shell(0, "countbench keys k.u8 --weight-file /dev/stdin --weight-format npy <w.npy"), "weight_sum,3.25");
}

TEST(weights_that_do_not_pair_with_the_keys_are_refused)
{
    write_npy("k.npy", "|u1", "2, 2", "\1\2\3\4", 4);
    write_npy("w.npy", "|u1", "F2, 2", "\1\3\2\4", 4);
    assert_has(load(REQUEST("k.npy", .weight_path = "w.npy")), "w.npy is stored in Fortran order");
    assert_string_equal(load(REQUEST("w.npy")), "1 3 2 4 ");
    write_text("w.txt", "1\n2\n3\n");
    assert_has(load(REQUEST("k.npy", .weight_path = "w.txt")), "w.txt has 3 weights and k.npy has 4 keys");
    write_text("k.csv", "key,w\n1,2\n3,\n");
    assert_has(load(REQUEST("k.csv", .column = "key", .weight_column = "w")), "k.csv:3: the weight is missing");
    assert_has(load(REQUEST("k.csv", .weight_column = "w")), "both --column and --weight-column");
    assert_has(shell(2, "countbench run --device cpu --weight-file w.txt"), "name it with --keys");
    assert_has(shell(2, "countbench run --device cpu --keys w.txt --weight-file k.npy --weights u32,f32"), "either");
}

TEST(other_formats_get_their_conversion)
{
    static const char *const files[][2] = {{"a.mtx", "mmread"},           {"a.csv.gz", "gunzip -k -- a.csv.gz"},
                                           {"a.npz", "numpy.load"},       {"a.PGM", "PIL.Image"},
                                           {"a.parquet", "read_parquet"}, {"it's $(a).pt", ")' 'it'\\''s $(a).pt'"}};
    for (size_t i = 0; i < LENGTH(files); i++)
        assert_has(load(REQUEST(files[i][0])), files[i][1]);
    assert_has(shell(2, "seq 9 | gzip | countbench keys -"), "gunzip -k -- FILE.gz");
    assert_has(shell(0, "printf abc >a.gz; countbench keys a.gz --key-format u8"), "events,3");
}

TEST(a_mutated_file_loads_in_range_or_is_refused_by_name)
{
    static const char *const tables[] = {"# c\nx,key\n\"a\",1\n#b,22 # d\r\nc,3e2\n", "#x key\n1 2\n# 3\n4 5 #6\n"};
    uint64_t random = 10;
    size_t npy_bytes;
    write_npy("k.npy", "<u2", "2, 3", (uint16_t[]){1, 2, 3, 4, 5, 6}, 12);
    char *npy = read_file("k.npy", &npy_bytes);
    for (int round = 0; round < 4000; round++) {
        char bytes[256];
        const char *table = round % 2 ? NULL : tables[round / 2 % 2], *path = table ? "f.csv" : "f.npy";
        size_t count = table ? strlen(table) : npy_bytes;
        memcpy(bytes, table ? table : npy, count + 1);
        mutate(bytes, &count, &random);
        write_file(path, bytes, count);
        struct key_array array;
        if (load_quietly(REQUEST(path, .column = table ? "key" : NULL, .own_type = round & 4), &array) == STATUS_OK)
            assert_in_range(array.counters, 1, COUNTERS_MAX);
        else
            assert_has(failure_text(), path);
        key_array_free(&array);
    }
    free(npy);
}

TEST(keys_describes_standard_input)
{
    assert_string_equal(shell(0, "printf '9\\n4\\n9\\n4\\n0' | countbench keys -"),
                        "key,value\nevents,5\ncounters,10\ndistinct,3\ntop_key,4\ntop_count,2\nmisses,0\n");
    assert_has(shell(0, "printf '0\\n-4\\n4000000000\\n' | countbench keys - --nonzero"),
               "counters,1\ndistinct,1\ntop_key,0\ntop_count,2");
}

TEST(real_files_give_numpys_answers)
{
    if (access(path_join(getenv("ROOT"), "../shared/keys").text, R_OK) != 0)
        skip();
    assert_has(shell(0, "countbench keys $ROOT/../shared/keys/alice29.txt --key-format u8"),
               "events,152089\ncounters,123\ndistinct,74\ntop_key,32\ntop_count,28900");
    assert_has(shell(0, "countbench keys $ROOT/../shared/keys/camera.npy"),
               "events,262144\ncounters,256\ndistinct,256\ntop_key,27\ntop_count,4957");
}

TEST(a_run_is_u32_unless_told_and_its_baseline_needs_only_the_files)
{
    static const char *const runs[][4] = {
        {"--keys k.i64", "--counters 4", "/u32/keys-", "converted to u32 beforehand"},
        {"--keys k.i64", "--counters 2,4 --key-type u8,i64", "/i64-keys/", "--counters 2: 3 of the file's 4 keys"},
        {"--keys k.f32", "--counters 8", "/f32-keys/", "--counters 8: 1 of"},
        {"--keys k.f32", "--range -0.1,0.7", "/f32-keys/", "256 bins"},
        {"--keys k.f64", "--counters 8", "/f64-keys/", "--counters 8: 1 of"},
        {"--keys k.i64 --weight-file w.txt", "--counters 4 --weights f32", "/f32-weights/", "taken as f32"},
    };
    write_file("k.i64", (int64_t[]){0, 3, 3, -1}, 32);
    write_file("k.f32", (float[]){0.1f, 0.7f, NAN}, 12);
    write_file("k.f64", (double[]){0.1, 0.7, NAN}, 24);
    write_text("w.txt", "1\n2\n3\n4\n");
    for (size_t i = 0; i < LENGTH(runs); i++) {
        const char *output = measure_twice(runs[i][0], runs[i][1]);
        assert_has(output, runs[i][2]);
        assert_has(output, runs[i][3]);
    }
}

TEST(another_format_under_a_raw_name_is_refused)
{
    for (enum key_format format = 0; format <= KEYS_TSV; format++) {
        struct label path = text_f("saved.%s", key_format_names[format]);
        write_npy(path.text, "<u2", "2,", (uint16_t[]){1, 2}, 4);
        assert_has(load(REQUEST(path.text, .counters = 4)), format == KEYS_NPY ? "1 2 " : "give --key-format npy");
    }
    assert_has(shell(2, "countbench keys - --key-format u16 <saved.npy"), "this is a .npy file");
    assert_has(shell(2, "countbench keys saved.npy --weight-file saved.u16"), "give --weight-format npy");
    assert_has(shell(0, "countbench keys saved.u16 --key-format npy"), "events,2\n");
    assert_has(shell(0, "countbench keys saved.u8 --key-format u8"), "events,72\n");
    write_file("k.u16", "PK\3\4\0", 6);
    assert_has(load(REQUEST("k.u16")), "a zip archive");
    assert_has(shell(0, "countbench keys k.u16 --key-format u16"), "events,3\n");
    write_file("k.u16", "\x1F\x8B", 2);
    assert_string_equal(load(REQUEST("k.u16")), "35615 ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(npy_of_every_integer_type_and_byte_order_reads_back),
        cmocka_unit_test(bad_binary_is_refused_with_its_offset),
        cmocka_unit_test(raw_files_are_read_by_their_extension),
        cmocka_unit_test(floats_fall_into_numpys_bins_and_are_never_cast),
        cmocka_unit_test(padding_and_ignore_labels_are_misses),
        cmocka_unit_test(no_key_changes_its_counter_with_its_type),
        cmocka_unit_test(weights_take_the_type_that_holds_them),
        cmocka_unit_test(weights_that_do_not_pair_with_the_keys_are_refused),
        cmocka_unit_test(other_formats_get_their_conversion),
        cmocka_unit_test(a_mutated_file_loads_in_range_or_is_refused_by_name),
        cmocka_unit_test(keys_describes_standard_input),
        cmocka_unit_test(real_files_give_numpys_answers),
        cmocka_unit_test(a_run_is_u32_unless_told_and_its_baseline_needs_only_the_files),
        cmocka_unit_test(another_format_under_a_raw_name_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
