#include "support.h"

#include "harness/results/collection.h"

#include <math.h>
#include <sys/wait.h>

const char *shell(int status, const char *format, ...)
{
    static char output[1 << 20];
    char command[8192];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(command, sizeof command, format, arguments);
    va_end(arguments);
    char *quoted = text_for_shell(command), *merged = text_new("exec bash -e -o pipefail -c %s 2>&1", quoted);
    FILE *pipe = popen(merged, "r");
    free(merged);
    free(quoted);
    assert_non_null(pipe);
    output[fread(output, 1, sizeof output - 1, pipe)] = '\0';
    int ended = pclose(pipe), actual = WIFEXITED(ended) ? WEXITSTATUS(ended) : 128 + WTERMSIG(ended);
    if (actual != status)
        fail_msg("`%s` exited with %d, not %d:\n%s", command, actual, status, output);
    return output;
}

void assert_has(const char *text, const char *part)
{
    if (!strstr(text, part))
        fail_msg("'%s' is not in:\n%s", part, text);
}

void assert_lacks(const char *text, const char *part)
{
    if (strstr(text, part))
        fail_msg("'%s' is in:\n%s", part, text);
}

void assert_near(double value, double expected, double tolerance)
{
    if (!(fabs(value - expected) <= tolerance))
        fail_msg("%.15g is not within %g of %.15g", value, tolerance, expected);
}

void write_file(const char *path, const void *bytes, size_t count)
{
    FILE *file = memory_checked(fopen(path, "w"));
    assert_int_equal(fwrite(bytes, 1, count, file), count);
    assert_int_equal(fclose(file), 0);
}

void write_text(const char *path, const char *text)
{
    write_file(path, text, strlen(text));
}

char *read_file(const char *path, size_t *count)
{
    FILE *file = memory_checked(fopen(path, "r"));
    fseek(file, 0, SEEK_END);
    *count = (size_t)ftell(file);
    rewind(file);
    char *bytes = memory_zeroed(*count + 1, 1);
    assert_int_equal(fread(bytes, 1, *count, file), *count);
    fclose(file);
    return bytes;
}

void load_only_run(const char *folder, struct run *run)
{
    struct collection runs = {0};
    if (collection_add(&runs, folder) != STATUS_OK)
        fail_msg("%s", failure_text());
    assert_int_equal(runs.count, 1);
    *run = runs.runs[0];
    free(runs.runs);
}

const struct record *first_record(const struct run *run, const char *strategy)
{
    for (size_t i = 0; i < run->count; i++)
        if (text_equal(run->records[i].strategy, strategy))
            return &run->records[i];
    fail_msg("the run has no case of %s", strategy);
    abort();
}

void mutate(char *bytes, size_t *count, uint64_t *random)
{
    static const char telling[] = "\",;\t\r\n #-.e09\xFF()<'";
    for (uint64_t edits = 1 + random_next(random) % 8; edits-- && *count;) {
        size_t at = random_next(random) % *count;
        uint64_t kind = random_next(random) % 16, pick = random_next(random);
        char byte = (char)(pick & 1 ? (char)(pick >> 8) : telling[(pick >> 8) % sizeof telling]);
        if (kind == 0)
            *count = at;
        else if (kind < 5)
            memmove(bytes + at, bytes + at + 1, --*count - at);
        else if (kind < 10)
            memmove(bytes + at + 1, bytes + at, (*count)++ - at);
        if (kind >= 5)
            bytes[at] = byte;
    }
}
