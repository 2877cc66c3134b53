#include "junit.h"

#include "fields.h"
#include "harness/base/memory.h"

#include <stdlib.h>
#include <string.h>

static void put_xml(FILE *out, char c)
{
    if (strchr("<>&\"", c))
        fprintf(out, "&#%d;", c);
    else
        putc(c < ' ' ? ' ' : c, out);
}

static void write_attribute(FILE *out, const char *name, const char *value)
{
    fprintf(out, " %s=\"", name);
    utf8_write(out, value, put_xml);
    putc('"', out);
}

enum junit_result junit_result_of(enum status status)
{
    return status == STATUS_OK ? JUNIT_PASSED : status == STATUS_WRONG ? JUNIT_FAILURE : JUNIT_ERROR;
}

void junit_start(FILE *out)
{
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"countbench\">\n", out);
}

void junit_start_suite(struct junit_suite *suite, FILE *out)
{
    *suite = (struct junit_suite){.out = out};
    suite->tests = memory_checked(open_memstream(&suite->text, &suite->length));
}

void junit_add(struct junit_suite *suite, const char *group, const char *name, enum junit_result result,
               const char *message)
{
    static const char *const elements[] = {
        [JUNIT_FAILURE] = "failure", [JUNIT_ERROR] = "error", [JUNIT_SKIPPED] = "skipped"};
    suite->counts[result]++;
    fputs("  <testcase", suite->tests);
    write_attribute(suite->tests, "classname", group);
    write_attribute(suite->tests, "name", name);
    if (result == JUNIT_PASSED) {
        fputs("/>\n", suite->tests);
        return;
    }
    fprintf(suite->tests, "><%s", elements[result]);
    write_attribute(suite->tests, "message", message);
    /* Jenkins shows the attribute, and GitLab the text. */
    putc('>', suite->tests);
    utf8_write(suite->tests, message, put_xml);
    fprintf(suite->tests, "</%s></testcase>\n", elements[result]);
}

void junit_finish_suite(struct junit_suite *suite, const char *name)
{
    const size_t *counts = suite->counts;
    fclose(suite->tests);
    fputs("<testsuite", suite->out);
    write_attribute(suite->out, "name", name);
    fprintf(suite->out, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\">\n%s</testsuite>\n",
            counts[JUNIT_PASSED] + counts[JUNIT_FAILURE] + counts[JUNIT_ERROR] + counts[JUNIT_SKIPPED],
            counts[JUNIT_FAILURE], counts[JUNIT_ERROR], counts[JUNIT_SKIPPED], suite->text);
    free(suite->text);
}

void junit_finish(FILE *out)
{
    fputs("</testsuites>\n", out);
}
