/* Key files, `keys` and `advise`. */
#include "support/support.h"

#include "harness/base/files.h"
#include "harness/keys/key_file.h"

#include <unistd.h>

/* The keys as "1 2 3 ", or the failure. */
static struct label load(const char *path, const char *column)
{
    struct key_array array;
    struct label seen = {""};
    if (key_file_load(&(struct key_request){path, KEYS_BY_EXTENSION, .column = column}, &array) != STATUS_OK)
        seen = text_f("%s", failure_text());
    else
        for (uint64_t i = 0; i < array.count && i < 20; i++)
            TEXT_APPEND(seen.text, "%u ", array.keys[i]);
    free(array.keys);
    return seen;
}

static struct label load_text(const char *text, const char *column)
{
    write_text("k.csv", text);
    return load("k.csv", column);
}

static void write_npy(const char *type, const char *shape, const void *data, size_t bytes)
{
    char file[512] = "\x93NUMPY\x01";
    int length = sprintf(file + 10, "{'descr': '%s', 'fortran_order': False, 'shape': (%s), }\n", type, shape);
    file[8] = (char)length;
    memcpy(file + 10 + length, data, bytes);
    write_file("k.npy", file, 10 + (size_t)length + bytes);
}

TEST(text_as_people_save_it)
{
    static const char *const forms[][2] = {
        {"7\n0\n1200\n"},
        {"\357\273\277key\r\n7\r\n\r\n0\r\n1200"},
        {"# made by, hand\n 7 # seven\n\"0\"\n+1200\n"},
        {"user id\n7\n0\n1200\n"},
        {"user id\n7\n0\n1200\n", "user id"},
        {"7.000000000000000000e+00\n0.0\n1.2e3\n"},
        {"7,\n0,\n1200,\n"},
        {"name,key\n\"a, b\",7\nitem #3,0\nc,1200\n", "key"},
        {"name;key\na;7,0\nb;0\n;\nc;1200\n", "2"},
        {"KEY,b\n7,1\n0,1\n1200,1\n", "key"},
        {"KEY,key\n1,7\n1,0\n1,1200\n", "key"},
        {"a\t7\nb\t0\nc\t1200\n", "2"},
        {"  x   key\n1.5   7\n 2 0\n3  1200 \n", "key"},
        {"\"a\" \"key\"\n\"1\" 5 7\n\"2\" 5 0\n\"3\" 5 1200\n", "3"},
        {"key user name\n7 a\n0 b\n1200 c\n", "key"},
        {"a,key,note\n1,7\n1,0\n1,1200\n", "key"},
        {"key,a\n7,1,\n0,1,\n1200,1,\n", "key"},
        {"Export\n\n,key\n0,7\n1,0\n2,1200\n", "key"},
    };
    for (size_t i = 0; i < LENGTH(forms); i++)
        assert_string_equal(load_text(forms[i][0], forms[i][1]).text, "7 0 1200 ");
}

TEST(bad_text_is_refused_with_its_line)
{
    static const char *const faults[][3] = {
        {"1\n-2\n", NULL, "k.csv:2: the key -2 is negative"},
        {"-2\n1\n", NULL, "k.csv:1: the key -2"},
        {"1\n2.5\n", NULL, "k.csv:2: '2.5' is fractional"},
        {"1\n1.000\n", NULL, "thousands separator"},
        {"1\n\nabc\n", NULL, "k.csv:3: 'abc' is not an integer"},
        {"NaN\n1\n", NULL, "k.csv:1: 'NaN'"},
        {"1\n#N/A\n2\n", NULL, "k.csv:2: '#N/A'"},
        {"1\n0x10\n", NULL, "not an integer"},
        {"a,b\n1,2\n", NULL, "k.csv:1: there are 2 columns (a | b); choose one with --column"},
        {"1\n2 3\n", NULL, "k.csv:2: there are 2 columns"},
        {"a,b\n1,2\n", "c", "no column is named 'c'; the first row is: a, b"},
        {"a,b\n1,2\n", "3", "there is no column 3"},
        {"a,b\n1,2\n", "0", "counts from 1"},
        {"a,a\n1,2\n", "a", "two columns are named"},
        {"a,b\n1,2\n3,\n", "b", "k.csv:3: the key is missing"},
        {"a,b\n1,2\n3\n", "a", "k.csv:3: the row has 1 fields"},
        {"\"a\" \"b\"\n\"1\" 5 7\n", "a", "k.csv:2: the row has 3 fields and the header 2"},
        {"a,b\n0,5,7\n", "b", "--column NUMBER"},
        {"user id\n0 5\n", "user id", "k.csv:2: the row has 2 fields and the header 1"},
        {"user id key age\n1 5 30\n", "key", "k.csv:2: the row has 3 fields and the header 4"},
        {"a,1\nb,2,3\n", "3", "k.csv:1: there is no column 3"},
        {"67108863\n67108864\n", NULL, "k.csv:2: the key 67108864 is past the limit"},
        {"99999999999999999999999\n", NULL, "renumber"},
        {"", NULL, "empty"},
        {"key\n# none\n", NULL, "empty"},
    };
    for (size_t i = 0; i < LENGTH(faults); i++)
        assert_has(load_text(faults[i][0], faults[i][1]).text, faults[i][2]);
}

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
        write_npy(text_f("%c%c%zu", big_endian ? '>' : '<', round & 8 ? 'i' : 'u', width).text,
                  round & 16 ? "6," : "1, 2, 3", data, 6 * width);
        assert_string_equal(load("k.npy", NULL).text, expected.text);
    }
}

TEST(bad_binary_is_refused_with_its_offset)
{
    write_npy("<i2", "2,", (int16_t[]){1, -5}, 4);
    assert_has(load("k.npy", NULL).text, "offset 70: the key -5 is negative");
    write_npy("<i8", "1,", (int64_t[]){INT64_MIN}, 8);
    assert_has(load("k.npy", NULL).text, "-9223372036854775808");
    write_npy("<u2", "3,", (int16_t[]){1, 5}, 4);
    assert_has(load("k.npy", NULL).text, "truncated");
    write_npy("<u2", "1,", (int16_t[]){1, 5}, 4);
    assert_has(load("k.npy", NULL).text, "promises 2 bytes of keys and 4 follow");
    write_npy("<f4", "1,", (float[]){1}, 4);
    assert_has(load("k.npy", NULL).text, "astype");
    write_file("k.u32", (uint32_t[]){1, 2}, 7);
    assert_has(load("k.u32", NULL).text, "offset 4: the length, 7 bytes, is not a multiple of 4");
    assert_has(shell(2, "cp k.u32 k.bin; countbench keys k.bin"), "--key-format: u8, u16, u32, npy, text");
}

TEST(a_mutated_file_loads_in_range_or_is_refused_by_name)
{
    uint64_t random = 10;
    write_npy("<u2", "2, 3", (uint16_t[]){1, 2, 3, 4, 5, 6}, 12);
    size_t npy_bytes;
    char *npy = read_file("k.npy", &npy_bytes);
    for (int round = 0; round < 4000; round++) {
        char bytes[256] = "# c\nx,key\n\"a\",1\nb,22\r\nc,3e2\n";
        size_t count = round % 2 ? npy_bytes : strlen(bytes);
        const char *path = round % 2 ? "f.npy" : "f.csv";
        memcpy(bytes, npy, round % 2 ? npy_bytes : 0);
        mutate(bytes, &count, &random);
        write_file(path, bytes, count);
        struct key_array array;
        if (key_file_load(&(struct key_request){path, KEYS_BY_EXTENSION, .column = round % 2 ? NULL : "key"}, &array) ==
            STATUS_OK)
            assert_in_range(array.counters, 1, COUNTERS_MAX);
        else
            assert_has(failure_text(), path);
        free(array.keys);
    }
    free(npy);
}

TEST(keys_describes_standard_input)
{
    assert_string_equal(shell(0, "printf '9\\n4\\n9\\n4\\n0' | countbench keys -"),
                        "key,value\nevents,5\ncounters,10\ndistinct,3\ntop_key,4\ntop_count,2\n");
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

TEST(advise_ranks_exact_strategies_at_the_users_size_and_leaves_nothing_behind)
{
    const char *output =
        shell(0, "mkdir tmp; seq 777 | TMPDIR=tmp countbench advise --device cpu --keys - --processes 2; rmdir tmp");
    assert_has(output, "778 counters, 777 events");
    assert_has(output, "kernels/cpu/cpu_private.c");
    assert_lacks(output, "racy");
    output =
        shell(0, "countbench advise --device cpu --counters 9 --events 1e3 --max-scratch 0 --in-kernel --processes 1");
    assert_has(output, "Use cpu_atomic: copy kernels/cpu/cpu_atomic.c");
    assert_has(output, "Left out: cpu_private");
    assert_has(shell(2, "countbench advise --device cpu --counters 1,2"), "one workload");
    assert_has(shell(2, "countbench advise"), "--counters K");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_as_people_save_it),
        cmocka_unit_test(bad_text_is_refused_with_its_line),
        cmocka_unit_test(npy_of_every_integer_type_and_byte_order_reads_back),
        cmocka_unit_test(bad_binary_is_refused_with_its_offset),
        cmocka_unit_test(a_mutated_file_loads_in_range_or_is_refused_by_name),
        cmocka_unit_test(keys_describes_standard_input),
        cmocka_unit_test(real_files_give_numpys_answers),
        cmocka_unit_test(advise_ranks_exact_strategies_at_the_users_size_and_leaves_nothing_behind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
