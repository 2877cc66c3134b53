/* Keys in text: lists and tables as people and their programs write them. */
#include "key_files.h"

static const char *load_text(const char *text, const char *column)
{
    write_text("k.csv", text);
    return load(REQUEST("k.csv", .column = column));
}

static void assert_keys(const char *text, const char *column, const char *expected)
{
    const char *seen = load_text(text, column);
    if (!text_equal(seen, expected))
        fail_msg("this gave '%s', not '%s':\n%s", seen, expected, text);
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
        {",0\n0,7\n1,0\n2,1200\n", "2"},
        {",0\n0,7\n1,0\n2,1200\n", "0"},
        {"id,2024\n1,7\n2,0\n3,1200\n", "2024"},
        {"2023,2024\n1,7\n2,0\n3,1200\n", "2024"},
        {"Report\nid,2024\n1,7\n2,0\n3,1200\n", "2024"},
        {"#id,a\n7,1\n0,2\n1200,3\n", "#id"},
        {"7 0 1200\n"},
        {"7,0,1200"},
    };
    for (size_t i = 0; i < LENGTH(forms); i++)
        assert_keys(forms[i][0], forms[i][1], "7 0 1200 ");
    assert_keys("mask\nTrue\nFALSE\n", NULL, "1 0 ");
}

TEST(a_hash_in_a_table_is_data)
{
    static const char *const forms[][2] = {
        {"tag,key\n#rust,1\ncuda,2\n#gpu,3\nc,4\n", "key"},
        {"# made by, hand\n#today\ntag,key\n#rust,1\ncuda,2\n# gpu,3\n#,4\n# the end\n", "key"},
        {"#rust,1\ncuda,2\n#gpu,3\nc,4\n", "2"},
        {"#f00;1\n#0f0;2\n#00f;3\n#000;4\n", "2"},
        {"tag\tkey\n#rust\t1\nC# 9\t2\n#gpu\t3\nitem # 5\t4\n", "key"},
        {"tag key\n#rust 1\nC# 2\n#gpu 3\n# two more words\nc 4\n", "key"},
        {"key,tag,n\n1,#a,5\n2,# b,5\n3,6 # c,5\n4,#N/A,5\n", "key"},
        {"#,key\n1,1\n2,2\n3,3\n4,4\n", "key"},
        {"id,# of visits\n9,1\n9,2\n9,3\n9,4\n", "# of visits"},
    };
    for (size_t i = 0; i < LENGTH(forms); i++)
        assert_keys(forms[i][0], forms[i][1], "1 2 3 4 ");
    assert_has(shell(0, "printf 'a,b\\n1,2\\n#3,4\\n' | countbench keys - --column b"), ":3: rows that start with #");
}

TEST(comments_stay_comments)
{
    static const char *const forms[][2] = {
        {"#!/bin/sh\n#####\n#I/O trace\n#Important! read\n#9\n1\n2\n"},
        {"1 # one, two\n# three\n#four\n#five, six\n#---\n#\n2 #seven\n"},
        {"key\n#first\n1\n#Second\n2\n"},
        {"tag,key\n# one, two\na,1\nb,2\n", "key"},
        {"5,1 # first, of all\n5,2\n", "2"},
        {"#9,9\n5,1\n5,2 # last, of all\n", "2"},
        {"# a,key\n5,1\n# a,key\n5,2\n", "key"},
        {"# a key\n5 1\n# a key\n5 2\n", "2"},
        {"a,key # the ids\n5,1\n#remark\n5,2\n", "key"},
    };
    for (size_t i = 0; i < LENGTH(forms); i++)
        assert_keys(forms[i][0], forms[i][1], "1 2 ");
}

TEST(what_stands_for_a_bad_key_is_an_error_on_any_line)
{
    static const char *const values[] = {"#N/A",     "#DIV/0!", "#NAME?",  "#SPILL!", "#NV",
                                         "#¡VALOR!", "#ЗНАЧ!",  "Err:502", "\"\"",    "NA",
                                         "<NA>",     "nan",     "NULL",    "\\N",     "−1"};
    static const char *const places[][4] = {
        {"", "\n1\n2\n", NULL, "k.csv:1: "},          {"key\n", "\n2\n", "key", "k.csv:2: "},
        {"1\r\n2\r\n", "", NULL, "k.csv:3: "},        {"key,a\n1,x\n", ",y\n", "key", "k.csv:3: "},
        {"a;key\nx;", "\ny;1\n", "key", "k.csv:2: "}, {"a key\nx 1\ny ", "\n", "key", "k.csv:3: "},
        {"", ",5\n1,6\n", "1", "k.csv:1: "},
    };
    for (size_t v = 0; v < LENGTH(values); v++)
        for (size_t p = 0; p < LENGTH(places); p++)
            assert_has(load_text(text_f("%s%s%s", places[p][0], values[v], places[p][1]).text, places[p][2]),
                       places[p][3]);
}

TEST(bad_text_is_refused_with_its_line)
{
    static const char *const faults[][3] = {
        {"1\n-2\n", NULL, "k.csv:2: the key -2 is negative"},
        {"-2\n1\n", NULL, "k.csv:1: the key -2"},
        {"1\n2.5\n", NULL, "k.csv:2: '2.5' is fractional"},
        {"1\n1.000\n", NULL, "thousands separator"},
        {"1\n\nabc\n", NULL, "k.csv:3: 'abc' is not an integer"},
        {"NaN\n1\n", NULL, "k.csv:1: the key is missing ('NaN')"},
        {"1\n#N/A\n2\n", NULL, "k.csv:2: the key is missing ('#N/A')"},
        {"1\n0x10\n", NULL, "not an integer"},
        {"a,b\n1,2\n", NULL, "k.csv:1: there are 2 columns (a | b); choose one with --column"},
        {"1\n2 3\n", NULL, "k.csv:2: there are 2 columns"},
        {"a,b\n1,2\n", "c", "no column is named 'c'; the first row is: a, b"},
        {"a,b\n1,2\n", "a,b", "with --dimensions a column for each"},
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
        {"1073741823\n1073741824\n", NULL, "k.csv:2: the key 1073741824 is past the limit"},
        {"99999999999999999999999\n", NULL, "renumber"},
        {"", NULL, "empty"},
        {"key\n# none\n", NULL, "empty"},
        {"1\n-1\n", NULL, "--counters"},
        {"1\n2.5\n", NULL, "--counters K or --range"},
        {"1\n#2\n3\n", NULL, "k.csv:2: '#2'"},
        {"1\n#####\n3\n", NULL, "k.csv:2: '#####'"},
        {"a,b\n1,2\n#x,3,4\n", "b", "k.csv:3: the row has 3 fields"},
        {"1 2 3\n4 5 6\n", NULL, "k.csv:1: there are 3 columns"},
        {"1,2.5,3\n4,5,6\n", NULL, "k.csv:1: there are 3 columns"},
        {"#a,#N/A\nb,2\n", "2", "k.csv:1: the key is missing ('#N/A')"},
        {"#a,\"\"\nb,2\n", "2", "k.csv:1: the key is missing"},
        {"[5\n6\n", NULL, "k.csv:1: '[5'"},
        {"# key\n1 2\n", "key", "no column is named 'key'"},
        {"1,5\n", NULL, "2 columns"},
        {"%%MatrixMarket matrix coordinate real general\n3 3 1\n1 2 5\n", "1", "scipy.io.mmread"},
    };
    for (size_t i = 0; i < LENGTH(faults); i++)
        assert_has(load_text(faults[i][0], faults[i][1]), faults[i][2]);
    write_file("k.csv", "a,b\n#x\0,1\ny,2\n", 14);
    assert_has(load(REQUEST("k.csv", .column = "b")), "k.csv:2: there is a NUL");
}

TEST(header_settles_the_first_row)
{
    write_text("k.csv", "0\n5\n6\n");
    assert_string_equal(load(REQUEST("k.csv", .header = HEADER_YES)), "5 6 ");
    assert_string_equal(load(REQUEST("k.csv", .header = HEADER_YES, .column = "0")), "5 6 ");
    assert_string_equal(load(REQUEST("k.csv", .header = HEADER_NO)), "0 5 6 ");
    assert_has(shell(0, "countbench keys k.csv"), "k.csv:1: counting the first row, '0', though pandas");
    assert_lacks(shell(0, "countbench keys k.csv --header no"), "pandas");
    assert_lacks(shell(0, "cp k.csv k.txt; countbench keys k.txt"), "pandas");
    write_text("k.csv", "id,3\n9,5\n");
    assert_has(load(REQUEST("k.csv", .column = "3")), "add --header yes");
    assert_string_equal(load(REQUEST("k.csv", .header = HEADER_YES, .column = "3")), "5 ");
    assert_has(shell(0, "countbench keys k.csv --column 2"), "may be a header");
    assert_has(load(REQUEST("k.csv", .header = HEADER_NO, .column = "1")), "k.csv:1: 'id' is not an integer");
    assert_has(load(REQUEST("k.csv", .header = HEADER_NO, .column = "id")), "takes a number");
    assert_has(shell(2, "countbench keys k.csv --column id --column 2"), "given twice");
}

TEST(a_decimal_mark_is_proven_by_its_column_or_refused)
{
    static const char *const columns[][2] = {
        {"a,x\n0,1.125\n0,-2e3\n0,nan\n0,-inf\n", "1.125 -2000 nan -inf "},
        {"a;x\n0;1,125\n0;2,5\n", "1.125 2.5 "},
        {"a;x\n0;1.125\n0;2.5\n", "1.125 2.5 "},
        {"a;x\n0;7\n0;1,125\n", "k.csv:3: '1,125' may be a fraction"},
        {"a;x\n0;1.125\n0;2,5\n", "k.csv:2: '1.125' may be a fraction"},
        {"a,x\n0,1e39\n", "k.csv:2: the key 1e+39 is past"},
    };
    for (size_t i = 0; i < LENGTH(columns); i++) {
        write_text("k.csv", columns[i][0]);
        assert_has(load(REQUEST("k.csv", .column = "x", .types = 1u << KEY_F32)), columns[i][1]);
    }
}

#define PICK(array, random) (array)[random_next(random) % LENGTH(array)]

/* Some tables are longer than the reader's buffer, so that every kind of line gets cut by its end. */
TEST(a_random_table_gives_back_its_keys_and_weights)
{
    static const char *const tags[] = {"#rust", "cuda", "C#", "#1", "\"#a, b; c\"", "\"x\"\"y\"", "#N/A", "é"};
    static const char *const ends[] = {"\n", "\r\n", "\r"}, *const above[] = {"", "\xEF\xBB\xBF", "# a, b; c\n#d\n"};
    static const char *const spellings[][2] = {{"", ""}, {"+", ""}, {"\"", "\""}, {"", ".0"}, {"", "e0"}, {" ", " "}};
    static const char separators[] = {',', ';', '\t', ' '};
    uint64_t random = 21;
    for (int round = 0; round < 200; round++) {
        const char *end = PICK(ends, &random);
        char separator = separators[round % 4];
        uint64_t rows = round < 8 ? 12000 : 1 + random_next(&random) % 30, seed = random_next(&random);
        FILE *file = memory_checked(fopen("k.csv", "w"));
        fprintf(file, "%stag%ckey%cweight%s", PICK(above, &random), separator, separator, end);
        for (uint64_t row = 0; row < rows; row++) {
            const char *const *spelling = PICK(spellings, &random);
            const char *tag = separator == ' ' ? tags[row % 4] : PICK(tags, &random);
            fprintf(file, "%s%c%s%u%s%c%u%s", tag, separator, spelling[0], (unsigned)(random_mix(seed, row) % 5000),
                    spelling[1], separator, (unsigned)row, end);
            if (random_next(&random) % 8 == 0)
                fprintf(file, "%s%s", row % 2 ? "" : "# a remark of five words", end);
        }
        fclose(file);
        struct key_array array;
        if (load_quietly(REQUEST("k.csv", .column = "key", .weight_column = "weight"), &array) != STATUS_OK)
            fail_msg("round %d: %s", round, failure_text());
        assert_int_equal(array.count, rows);
        for (uint64_t row = 0; row < rows; row++) {
            assert_int_equal(array.keys[row], random_mix(seed, row) % 5000);
            assert_int_equal(((const uint32_t *)array.weights)[row], row);
        }
        key_array_free(&array);
    }
}

TEST(any_float_survives_nine_digits)
{
    enum { COUNT = 2000 };
    float values[COUNT];
    uint64_t random = 22;
    FILE *file = memory_checked(fopen("k.txt", "w"));
    for (int i = 0; i < COUNT; i++) {
        values[i] = ldexpf((float)(int32_t)random_next(&random), (int)(random_next(&random) % 260) - 170);
        fprintf(file, i % 2 ? "%.9g\n" : "%.18e\n", values[i]);
    }
    fclose(file);
    struct key_array array;
    assert_int_equal(load_quietly(REQUEST("k.txt", .range.high = 1, .types = 1u << KEY_F32), &array), STATUS_OK);
    assert_int_equal(array.count, COUNT);
    assert_memory_equal(array.typed_keys, values, sizeof values);
    key_array_free(&array);
}

TEST(a_missing_key_is_a_miss_where_there_are_misses)
{
    static const char *const spellings[] = {"", "\"\"", "NA", "n/a", "#N/A", "<NA>", "NaN", "NULL", "\\N", "None"};
    static const char *const places[][3] = {
        {"name,key\na,1\nb,", "\nc,2\n", "key"},
        {"key;name\n1;a\n", ";b\n2;c", "key"},
        {"a\t1\r\nb\t", "\r\nc\t2\r\n", "2"},
        {"#a,1\nb,", "\nc,2\n", "2"},
    };
    for (size_t s = 0; s < LENGTH(spellings); s++)
        for (size_t p = 0; p < LENGTH(places); p++) {
            const char *column = places[p][2];
            write_text("k.csv", text_f("%s%s%s", places[p][0], spellings[s], places[p][1]).text);
            assert_string_equal(load(REQUEST("k.csv", .column = column, .range.high = 4)), "1 nan 2 ");
            assert_string_equal(load(REQUEST("k.csv", .column = column, .counters = 4)), "1 4294967295 2 ");
            assert_has(load(REQUEST("k.csv", .column = column)), "give --counters K or --range");
        }
    write_text("k.csv", "name,mass\na,1.5\nb,\nc,1.5\nd,NA\n");
    const char *output = shell(0, "countbench keys k.csv --column mass --range 0,2 --counters 4");
    assert_has(output, "events,4\ncounters,4\ndistinct,1\ntop_key,3\ntop_count,2\nmisses,2\n");
    assert_has(output, "2 of 4 keys are missing");
    for (const char *const *command = (const char *const[]){"run", "advise", NULL}; *command; command++)
        assert_has(shell(0,
                         "countbench %s --device cpu --processes 1 --events 99 --keys k.csv --column mass --range 0,2",
                         *command),
                   "2 of 4 keys are missing");

    write_text("k.csv", "key,w\n1,5\nNA,NA\nNA,7\n");
    assert_has(shell(0, "countbench keys k.csv --column key --weight-column w --counters 2"),
               "misses,2\nweight_sum,5\n");
    assert_has(shell(2, "countbench keys k.csv --column key --counters 256 --key-type u8"), "no value left for a miss");
    assert_has(shell(2, "printf '1\\n#DIV/0!\\n' | countbench keys - --counters 2"), "'#DIV/0!' is not an integer");
    write_npy("k.npy", "<f8", "2,", (double[]){3, NAN}, 16);
    assert_string_equal(load(REQUEST("k.npy", .types = 1u << KEY_I32, .counters = 4)), "3 -1 ");
    assert_has(load(REQUEST("k.npy", .types = 1u << KEY_I32)), "give --counters K");
}

TEST(a_decimal_comma_is_never_taken_for_a_separator)
{
    static const char *const doubtful[] = {"1,5\n2,25\n", "mass\n1,5\n2,25\n", "1,50\r\n2,25",
                                           "1,0\n2,25\n", "1,5E-03\n2,25\n",   "1,5 3,5\n2,25 4,5\n"};
    static const char *const columns[] = {"a,b\n1,5\n2,25\n",    "1,5\n2,20\n",     "1,5\n2,x\n",  "1, 5\n2, 25\n",
                                          "\"1\",\"5\"\n2,25\n", "1,5,0\n2,25,0\n", "1,0.5\n2,1\n"};
    for (size_t i = 0; i < LENGTH(doubtful); i++)
        assert_has(load_text(doubtful[i], "1"), "may be one number or two columns");
    for (size_t i = 0; i < LENGTH(columns); i++)
        assert_keys(columns[i], "1", "1 2 ");
    assert_has(load_text(doubtful[1], "mass"), "sep=;");
    assert_has(load_text(doubtful[0], NULL), "sep=;");
    assert_keys(doubtful[0], "2", "5 25 ");
    assert_has(shell(0, "countbench keys k.csv --column 1 --key-format csv"), "events,2\ncounters,3\n");
    assert_has(shell(2, "seq 2 | countbench keys - --weight-file k.csv --weight-column 1"), "--weight-format csv");
    write_text("k.csv", "sep=;\n1,5\n2,25\n");
    assert_string_equal(load(REQUEST("k.csv", .column = "1", .range.high = 4)), "1.5 2.25 ");
}

TEST(a_last_row_of_totals_gets_a_note)
{
    assert_has(shell(0, "printf 'a,1\\nb,2\\nTotal,3\\n' | countbench keys - --column 2"), ":3: counting the last row");
    assert_lacks(shell(0, "printf 'a,1\\ntotal,2\\nc,3\\n' | countbench keys - --column 2"), "last row");
}

TEST(a_stray_quote_swallows_no_row)
{
    static const char *const faults[][2] = {
        {"a\t1\n\"b\t2\nc\t3\nd\"\t4\n", "k.csv:2: a quote makes one field of the rows up to line 4"},
        {"a\t1\t\"\nb\t2\t\"\nc\t3\tx\n", "k.csv:1: a quote makes one field of the rows up to line 2"},
        {"a,1\n\"b,2\n5\" pipe,3\n", "k.csv:2: a quote makes one field of the rows up to line 3"},
        {"a;1\n\"b;2\n\"c\";3\n", "k.csv:2: a quote makes one field"},
        {"a\t1\n\"b\t2\n", "k.csv:2: a quote is never closed; unless the file is truncated, remove the quote"},
    };
    for (size_t i = 0; i < LENGTH(faults); i++)
        assert_has(load_text(faults[i][0], "2"), faults[i][1]);
    assert_keys("5\" 3\t1\nb 4\t2\n", "2", "1 2 ");
    assert_keys("\"two\nlines\"\t1\n\"a\ttab\"\t2\n", "2", "1 2 ");
    assert_keys("a,1\n\"one, two\nthree, four\" ,2\n", "2", "1 2 ");
}

TEST(a_first_line_with_the_number_of_rows_gets_its_remedy)
{
    static const char *const tables[][2] = {{"3\n7,1\n0,1\n0,1\n", "1"},
                                            {"3\na 7\nb 0\nc 0\n", "2"},
                                            {"3;\na;7\nb;0\nc;0\n", "2"},
                                            {"2000000000\n7\n0\n0\n"}};
    for (size_t i = 0; i < LENGTH(tables); i++) {
        assert_has(load_text(tables[i][0], tables[i][1]), "If line 1 holds only the number of rows, add --header yes");
        assert_has(shell(0, "countbench keys k.csv --header yes --key-format csv %s%s", tables[i][1] ? "--column " : "",
                         tables[i][1] ? tables[i][1] : ""),
                   "events,3\ncounters,8\n");
    }
    assert_has(shell(0, "(echo 500; seq 500) | countbench keys -"), "may be the number of rows");
    assert_lacks(shell(0, "(echo 499; seq 500) | countbench keys -"), "may be the number of rows");
    assert_lacks(load_text("2\n-1\n", NULL), "--header");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_as_people_save_it),
        cmocka_unit_test(a_hash_in_a_table_is_data),
        cmocka_unit_test(comments_stay_comments),
        cmocka_unit_test(what_stands_for_a_bad_key_is_an_error_on_any_line),
        cmocka_unit_test(bad_text_is_refused_with_its_line),
        cmocka_unit_test(header_settles_the_first_row),
        cmocka_unit_test(a_decimal_mark_is_proven_by_its_column_or_refused),
        cmocka_unit_test(a_random_table_gives_back_its_keys_and_weights),
        cmocka_unit_test(any_float_survives_nine_digits),
        cmocka_unit_test(a_missing_key_is_a_miss_where_there_are_misses),
        cmocka_unit_test(a_decimal_comma_is_never_taken_for_a_separator),
        cmocka_unit_test(a_last_row_of_totals_gets_a_note),
        cmocka_unit_test(a_stray_quote_swallows_no_row),
        cmocka_unit_test(a_first_line_with_the_number_of_rows_gets_its_remedy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
