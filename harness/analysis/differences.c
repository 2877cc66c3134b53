#include "differences.h"

#include "harness/base/memory.h"

#include <stdlib.h>

/* Rows of environment.csv that are no settings: they describe the run, the card or the driver. */
static const char not_settings[] =
    "format_version,complete,started,command,rows,processes," CONFIRMING_KEY ",key_file,key_file_events,"
    "activity_records,hardware_counters,gpu,gpu_uuid,host,driver_version,kernel_driver_version,driver_cuda_version";
static const char build_keys[] = "kernel_hash,kernel_flags,toolkit_version";

/* A spreadsheet may have saved 13.0 as 13. A run that lacks a row cannot differ in it. */
static bool differ(const char *a, const char *b)
{
    char *a_end, *b_end;
    return *a && *b && !text_equal(a, b) && (strtod(a, &a_end) != strtod(b, &b_end) || *a_end || *b_end);
}

static bool differ_in(const struct run *before, const struct run *after, const char *key)
{
    return differ(run_setting(before, key), run_setting(after, key));
}

bool differences_in_code(const struct run *before, const struct record *then, const struct run *after,
                         const struct record *now)
{
    if (*then->code_hash && *now->code_hash)
        return !text_equal(then->code_hash, now->code_hash);
    return differ_in(before, after, "kernel_hash") || differ_in(before, after, "kernel_flags") ||
           differ_in(before, after, "toolkit_version");
}

struct sentence differences_in_settings(const struct run *before, const struct run *after, bool build_too)
{
    struct sentence changes = {""};
    for (size_t i = 0; i < after->environment.count; i++) {
        const struct setting *now = &after->environment.settings[i];
        if (!text_listed(not_settings, now->key) && (build_too || !text_listed(build_keys, now->key)) &&
            differ_in(before, after, now->key))
            TEXT_JOIN(changes.text, "; ", "%s %s -> %s", now->key, run_setting(before, now->key), now->value);
    }
    return changes;
}

unsigned differences_between(const struct run *before, const struct run *after)
{
    bool code = false;
    for (size_t i = 0; i < after->count && !code; i++) {
        const struct record *then = run_find(before, after->records[i].name);
        code = then && differences_in_code(before, then, after, &after->records[i]);
    }
    bool driver = differ_in(before, after, "driver_version") || differ_in(before, after, "kernel_driver_version");
    return (driver ? OTHER_DRIVER : 0) | (differ_in(before, after, "gpu_uuid") ? OTHER_CARD : 0) |
           (code ? OTHER_CODE : 0) | (*differences_in_settings(before, after, false).text ? OTHER_SETTINGS : 0);
}

struct label differences_text(unsigned differences)
{
    static const char *const names[] = {"driver", "card", "code", "settings"};
    struct label text = {""};
    for (unsigned i = 0; i < LENGTH(names); i++)
        if (differences >> i & 1)
            TEXT_JOIN(text.text, differences >> i > 1 ? ", " : " and ", "%s", names[i]);
    return text;
}
