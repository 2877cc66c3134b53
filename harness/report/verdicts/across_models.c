#include "across_models.h"

#include "harness/analysis/verdict.h"
#include "harness/base/memory.h"
#include "harness/report/formats/fields.h"

#include <math.h>
#include <stdlib.h>

enum { EXTREMES_SHOWN = 10 };

struct family {
    const char *name;
    struct moments log_ratios;
    double least, most;
};

struct ratio {
    const struct record *before, *after;
    double log_ratio;
};

struct ratios {
    const struct run *before, *after;
    struct ratio *cases; /* the timed ones, the highest ratio first */
    struct family all, *families;
    size_t count, family_count, miscounts;
};

static int compare_ratios(const void *left, const void *right)
{
    const struct ratio *a = left, *b = right;
    if (a->log_ratio != b->log_ratio)
        return a->log_ratio < b->log_ratio ? 1 : -1;
    return strcmp(a->after->name, b->after->name);
}

static void add_ratio(struct family *family, double log_ratio)
{
    family->least = family->log_ratios.count ? fmin(family->least, log_ratio) : log_ratio;
    family->most = family->log_ratios.count ? fmax(family->most, log_ratio) : log_ratio;
    moments_add(&family->log_ratios, log_ratio);
}

static void gather(struct ratios *ratios)
{
    for (size_t i = 0; i < ratios->before->count; i++)
        ratios->miscounts += ratios->before->records[i].status == CASE_MISCOUNT;
    for (size_t i = 0; i < ratios->after->count; i++) {
        const struct record *now = &ratios->after->records[i], *then = run_find(ratios->before, now->name);
        ratios->miscounts += now->status == CASE_MISCOUNT;
        if (!record_gates(now) || now->status != CASE_OK || !then || then->status != CASE_OK)
            continue;
        double log_ratio = now->log_times.mean - then->log_times.mean;
        *APPEND(ratios->cases, ratios->count) = (struct ratio){then, now, log_ratio};
        size_t known = 0;
        while (known < ratios->family_count && !text_equal(ratios->families[known].name, now->family))
            known++;
        if (known == ratios->family_count)
            APPEND(ratios->families, ratios->family_count)->name = now->family;
        add_ratio(&ratios->families[known], log_ratio);
        add_ratio(&ratios->all, log_ratio);
    }
    if (ratios->count)
        qsort(ratios->cases, ratios->count, sizeof *ratios->cases, compare_ratios);
}

static void write_data(const struct ratios *ratios, FILE *out, enum format format)
{
    const char *old_gpu = run_setting(ratios->before, "gpu"), *new_gpu = run_setting(ratios->after, "gpu");
    if (format == FORMAT_JSON) {
        putc('{', out);
        fields_write_members(out, FIELDS(TEXT_FIELD("old_gpu", old_gpu), TEXT_FIELD("new_gpu", new_gpu),
                                         NUMBER_FIELD("time_ratio", "%.6g", exp(ratios->all.log_ratios.mean)),
                                         NUMBER_FIELD("miscounts", "%.0f", ratios->miscounts)));
        json_start_array(out, "cases");
    }
    for (size_t i = 0; i < ratios->count; i++) {
        const struct ratio *c = &ratios->cases[i];
        const struct field *fields = FIELDS(TEXT_FIELD("case", c->after->name), TEXT_FIELD("family", c->after->family),
                                            NUMBER_FIELD("old_time_ns", "%.1f", exp(c->before->log_times.mean)),
                                            NUMBER_FIELD("new_time_ns", "%.1f", exp(c->after->log_times.mean)),
                                            NUMBER_FIELD("time_ratio", "%.6g", exp(c->log_ratio)));
        if (format == FORMAT_JSON) {
            json_start_item(out, i, fields);
            putc('}', out);
            continue;
        }
        if (i == 0)
            fields_write_header(out, fields, '\n');
        fields_write_row(out, fields, '\n');
    }
    fputs(format == FORMAT_JSON ? "]}\n" : "", out);
}

static void add_family_row(struct sheet *sheet, const struct family *family)
{
    sheet_add(sheet, "%s", family->name);
    sheet_add(sheet, "%.0f", family->log_ratios.count);
    sheet_add(sheet, "%.3f", exp(family->log_ratios.mean));
    sheet_add(sheet, "%.3f", exp(family->least));
    sheet_add(sheet, "%.3f", exp(family->most));
}

static void print_tables(const struct ratios *ratios, FILE *out, enum format format)
{
    print_paragraph(out, format, "Time on the %s (new) over time on the %s (old). A ratio below 1 is faster.",
                    run_setting(ratios->after, "gpu"), run_setting(ratios->before, "gpu"));
    struct sheet sheet;
    sheet_start(&sheet, "family|>cases|>geometric mean|>lowest|>highest");
    add_family_row(&sheet, &ratios->all);
    for (size_t i = 0; i < ratios->family_count; i++)
        add_family_row(&sheet, &ratios->families[i]);
    sheet_finish(&sheet, out, format);
    fputs(format == FORMAT_TEXT ? "\n" : "", out);

    sheet_start(&sheet, ">ratio|>old|>new|case");
    for (size_t i = 0; i < ratios->count; i++) {
        const struct ratio *c = &ratios->cases[i];
        if (i >= EXTREMES_SHOWN && i + EXTREMES_SHOWN < ratios->count)
            continue;
        sheet_add(&sheet, "%.3f", exp(c->log_ratio));
        sheet_add(&sheet, "%s", text_duration(exp(c->before->log_times.mean)).text);
        sheet_add(&sheet, "%s", text_duration(exp(c->after->log_times.mean)).text);
        sheet_add(&sheet, "%s", c->after->name);
    }
    size_t hidden = ratios->count - sheet_rows(&sheet);
    sheet_finish(&sheet, out, format);
    if (hidden)
        print_paragraph(out, format, "... and %zu between these; --format csv has every case.", hidden);
}

enum status across_models_print(const struct run *before, const struct run *after, FILE *out, enum format format)
{
    struct ratios ratios = {before, after, .all.name = "all"};
    gather(&ratios);
    if (ratios.miscounts)
        fprintf(stderr, "Left out: %zu cases that miscounted.\n", ratios.miscounts);
    if (!ratios.count)
        return FAIL(STATUS_UNJUDGED, "no exact case has a time in both runs");
    if (format == FORMAT_CSV || format == FORMAT_JSON)
        write_data(&ratios, out, format);
    else
        print_tables(&ratios, out, format);
    free(ratios.cases);
    free(ratios.families);
    return STATUS_OK;
}
