#include "history_data.h"

#include "fields.h"
#include "junit.h"
#include "verdict_words.h"

#include <math.h>

/* A row of the CSV. One with no case is about a whole era, or the whole history. */
struct row {
    const char *gpu, *driver, *name, *verdict;
    double percent;
    const char *uuid, *changed, *pass, *note;
};

#define STEP_FIELDS(row)                                                                                               \
    TEXT_FIELD("case", (row).name), TEXT_FIELD("verdict", (row).verdict),                                              \
        NUMBER_FIELD("change_percent", "%.4f", (row).percent), TEXT_FIELD("changed", (row).changed),                   \
        TEXT_FIELD("slower_pass", (row).pass), TEXT_FIELD("note", (row).note)

static void write_row(FILE *out, void (*write)(FILE *, const struct field *, char), struct row row)
{
    write(out,
          FIELDS(TEXT_FIELD("gpu", row.gpu), TEXT_FIELD("driver_version", row.driver), STEP_FIELDS(row),
                 TEXT_FIELD("gpu_uuid", row.uuid)),
          '\n');
}

static void write_step(FILE *out, struct row row, const struct step *step, const size_t *json_position)
{
    struct label changed = differences_text(step->causes), pass = causes_slower_pass(&step->change);
    row.name = change_record(&step->change)->name;
    row.verdict = verdict_names[step->change.verdict];
    row.percent = step->change.timed ? change_percent(&step->change) : NAN;
    row.changed = changed.text;
    row.pass = pass.text;
    row.note = change_note(&step->change);
    if (json_position) {
        json_start_item(out, *json_position, FIELDS(STEP_FIELDS(row)));
        putc('}', out);
    } else {
        write_row(out, fields_write_row, row);
    }
}

static void write_csv_stage(FILE *out, const char *gpu, const struct stage *stage)
{
    struct label changed = differences_text(stage->differences);
    struct row row = {gpu, era_setting(stage->era, "driver_version"), .percent = NAN,
                      era_setting(stage->era, "gpu_uuid"), changed.text};
    for (size_t i = 0; i < stage->step_count; i++)
        write_step(out, row, &stage->steps[i], NULL);
    if (stage->in_doubt) {
        struct row doubt = row;
        doubt.verdict = "cannot judge";
        doubt.note = stage->reason;
        write_row(out, fields_write_row, doubt);
    }
    if (stage->overall.verdict != VERDICT_SAME) {
        row.verdict = verdict_names[stage->overall.verdict];
        row.percent = stage->overall.percent;
        row.note = "overall";
        write_row(out, fields_write_row, row);
    }
}

void history_write_csv(const struct history *history, FILE *out)
{
    write_row(out, fields_write_header, (struct row){0});
    for (const struct timeline *t = history->timelines; t < history->timelines + history->count; t++)
        for (size_t i = 0; i < t->eras.count; i++)
            write_csv_stage(out, t->gpu, &t->stages[i]);
}

static void write_json_stage(FILE *out, const struct timeline *timeline, size_t index)
{
    const struct stage *stage = &timeline->stages[index];
    json_start_item(out, index,
                    FIELDS(TEXT_FIELD("driver_version", era_setting(stage->era, "driver_version")),
                           TEXT_FIELD("gpu_uuid", era_setting(stage->era, "gpu_uuid")),
                           NUMBER_FIELD("runs", "%.0f", stage->era->runs),
                           TEXT_FIELD("changed", differences_text(stage->differences).text),
                           TEXT_FIELD("verdict", status_word(stage->status)), TEXT_FIELD("reason", stage->reason),
                           NUMBER_FIELD("cases_judged", "%.0f", stage->judged),
                           NUMBER_FIELD("percent_against_first", "%.4f", timeline_percent(timeline, index, NULL))));
    json_start_array(out, "steps");
    for (size_t i = 0; i < stage->step_count; i++)
        write_step(out, (struct row){0}, &stage->steps[i], &i);
    fputs("]}", out);
}

void history_write_json(const struct history *history, FILE *out)
{
    putc('{', out);
    fields_write_members(out,
                         FIELDS(TEXT_FIELD("verdict", status_word(history->status)),
                                NUMBER_FIELD("status", "%.0f", history->status), TEXT_FIELD("reason", history->reason),
                                NUMBER_FIELD("threshold_percent", "%g", history->threshold_percent)));
    json_start_array(out, "models");
    for (size_t i = 0; i < history->count; i++) {
        json_start_item(out, i, FIELDS(TEXT_FIELD("gpu", history->timelines[i].gpu)));
        json_start_array(out, "eras");
        for (size_t era = 0; era < history->timelines[i].eras.count; era++)
            write_json_stage(out, &history->timelines[i], era);
        fputs("]}", out);
    }
    fputs("]}\n", out);
}

/* A fault in an earlier era may have been mended since, so it is shown as skipped, with its reason. */
void history_write_junit(const struct history *history, FILE *out)
{
    struct junit_suite suite;
    junit_start(out);
    junit_start_suite(&suite, out);
    junit_add(&suite, "history", "verdict", junit_result_of(history->status), history->reason);
    for (const struct timeline *t = history->timelines; t < history->timelines + history->count; t++)
        for (size_t i = 0; i < t->eras.count; i++) {
            const struct stage *stage = &t->stages[i];
            struct label name = text_f("%zu: driver %s on %s", i + 1, era_setting(stage->era, "driver_version"),
                                       era_setting(stage->era, "gpu_uuid"));
            junit_add(&suite, t->gpu, name.text,
                      stage->era->latest || !stage->status ? junit_result_of(stage->status) : JUNIT_SKIPPED,
                      stage->reason);
        }
    junit_finish_suite(&suite, "history");
    junit_finish(out);
}
