/* The CSV writer and reader. */
#include "support/support.h"

#include "harness/base/csv.h"

/* The records as "a|b;c|d;", or the failure. */
static struct label parse(const char *text, bool informal)
{
    struct label seen = {""};
    struct csv_reader reader;
    FILE *file = memory_checked(fmemopen((void *)text, strlen(text), "r"));
    enum status status = csv_open(&reader, file, "f", informal);
    while (status == STATUS_OK && (status = csv_next(&reader)) == STATUS_OK && reader.count)
        for (size_t i = 0; i < reader.count; i++)
            TEXT_APPEND(seen.text, "%s%c", reader.fields[i], i + 1 < reader.count ? '|' : ';');
    csv_close(&reader);
    fclose(file);
    return status == STATUS_OK ? seen : text_f("%s", failure_text());
}

TEST(one_table_in_many_dresses)
{
    const char *forms[] = {"a,b\n1,2\n", "\357\273\277a,b\r\n1,2", "a,b\r1,2\r",        "\"a\",\"b\"\n\n,\n\"1\", 2 \n",
                           "a;b\n1;2\n", "a\tb\n1\t2\n",           "sep=;\na;b\n1;2\n", "a,b\t\n1,2\t\n"};
    for (size_t i = 0; i < LENGTH(forms); i++)
        assert_string_equal(parse(forms[i], false).text, "a|b;1|2;");
    assert_string_equal(parse("# x, y\n a  b \n1 2 # z\n", true).text, "a|b;1|2;");
}

TEST(errors_give_the_line)
{
    assert_has(parse("a,b\r\n\"x\ny\",2\r\n\"open,3", false).text, "f:4: a quote is never closed");
    assert_has(parse("\xFF\xFE"
                     "a",
                     false)
                   .text,
               "UTF-16");
}

TEST(any_text_survives_writing_and_is_never_a_formula)
{
    static const char alphabet[] = "ab1 ,;\t\"'\n=+-@#\xC3";
    uint64_t random = 4;
    for (int round = 0; round < 500; round++) {
        char fields[3][12] = {"first"}, *text;
        size_t length;
        FILE *out = memory_checked(open_memstream(&text, &length));
        for (int f = 0; f < 3; f++) {
            for (uint64_t i = 0, count = f ? random_next(&random) % 12 : 0; i < count; i++)
                fields[f][i] = alphabet[random_next(&random) % (sizeof alphabet - 1)];
            csv_write_text(out, fields[f], f < 2 ? ',' : '\n');
        }
        fclose(out);

        struct csv_reader reader;
        FILE *in = memory_checked(fmemopen(text, length, "r"));
        assert_int_equal(csv_open(&reader, in, "f", false), STATUS_OK);
        assert_int_equal(csv_next(&reader), STATUS_OK);
        assert_int_equal(reader.count, 3);
        for (int f = 0; f < 3; f++) {
            assert_string_equal(csv_unguard(reader.fields[f]), fields[f]);
            assert_true(!reader.fields[f][0] || !strchr("=+-@\t", reader.fields[f][0]));
        }
        csv_close(&reader);
        fclose(in);
        free(text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_table_in_many_dresses),
        cmocka_unit_test(errors_give_the_line),
        cmocka_unit_test(any_text_survives_writing_and_is_never_a_formula),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
