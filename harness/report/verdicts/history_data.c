#include "history_data.h"

#include "harness/report/formats/fields.h"
#include "harness/report/formats/junit.h"
#include "opening.h"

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

static void write_step(FILE *out, struct row row, const struct era *era, const struct judged_case *step,
                       const size_t *json_position)
{
    struct label changed = differences_text(era_causes(era, step)), pass = causes_slower_pass(step);
    row.name = case_record(step)->name;
    row.verdict = verdict_names[step->verdict];
    row.percent = step->timed ? step->change.percent : NAN;
    row.changed = changed.text;
    row.pass = pass.text;
    row.note = case_note(step);
    if (json_position) {
        json_start_item(out, *json_position, FIELDS(STEP_FIELDS(row)));
        putc('}', out);
    } else {
        write_row(out, fields_write_row, row);
    }
}

static void write_csv_era(FILE *out, const char *gpu, const struct era *era)
{
    const struct pairing *p = era->steps.pairings;
    struct label changed = differences_text(era->differences);
    struct row row = {gpu, era_setting(era, "driver_version"), .percent = NAN, era_setting(era, "gpu_uuid"),
                      changed.text};
    for (const struct judged_case *c = p->cases; c < p->cases + p->count; c++)
        if (case_is_step(c))
            write_step(out, row, era, c, NULL);
    if (p->findings >> FOUND_NO_NEW_RUN || p->status == STATUS_UNJUDGED) {
        struct sentence reason = pairing_reason(p);
        struct row doubt = row;
        doubt.verdict = "cannot judge";
        doubt.note = reason.text;
        write_row(out, fields_write_row, doubt);
    }
    if (change_is_slower(&p->overall.change) || change_is_faster(&p->overall.change)) {
        row.verdict = verdict_names[verdict_of(&p->overall.change)];
        row.percent = p->overall.change.percent;
        row.note = "overall";
        write_row(out, fields_write_row, row);
    }
}

void history_write_csv(const struct history *history, FILE *out)
{
    write_row(out, fields_write_header, (struct row){0});
    for (const struct timeline *t = history->timelines; t < history->timelines + history->count; t++)
        for (size_t i = 0; i < t->era_count; i++)
            write_csv_era(out, t->gpu, &t->eras[i]);
}

static void write_json_era(FILE *out, const struct timeline *timeline, size_t index)
{
    const struct era *era = &timeline->eras[index];
    const struct pairing *p = era->steps.pairings;
    json_start_item(out, index,
                    FIELDS(TEXT_FIELD("driver_version", era_setting(era, "driver_version")),
                           TEXT_FIELD("gpu_uuid", era_setting(era, "gpu_uuid")),
                           NUMBER_FIELD("runs", "%.0f", era->runs),
                           TEXT_FIELD("changed", differences_text(era->differences).text),
                           TEXT_FIELD("verdict", status_word(p->status)), TEXT_FIELD("reason", pairing_reason(p).text),
                           NUMBER_FIELD("cases_judged", "%.0f", pairing_judged(p)),
                           NUMBER_FIELD("percent_against_first", "%.4f", era_percent(era, NULL))));
    json_start_array(out, "steps");
    for (size_t i = 0, listed = 0; i < p->count; listed += case_is_step(&p->cases[i++]))
        if (case_is_step(&p->cases[i]))
            write_step(out, (struct row){0}, era, &p->cases[i], &listed);
    fputs("]}", out);
}

void history_write_json(const struct history *history, FILE *out)
{
    putc('{', out);
    fields_write_members(out, FIELDS(TEXT_FIELD("verdict", status_word(history->check.status)),
                                     NUMBER_FIELD("status", "%.0f", history->check.status),
                                     TEXT_FIELD("reason", comparison_reason(&history->check).text),
                                     NUMBER_FIELD("threshold_percent", "%g", history->check.threshold_percent)));
    json_start_array(out, "models");
    for (size_t i = 0; i < history->count; i++) {
        json_start_item(out, i, FIELDS(TEXT_FIELD("gpu", history->timelines[i].gpu)));
        json_start_array(out, "eras");
        for (size_t era = 0; era < history->timelines[i].era_count; era++)
            write_json_era(out, &history->timelines[i], era);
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
    struct sentence message = comparison_reason(&history->check);
    TEXT_APPEND(message.text, ". %s", pairing_next_step(&history->check, history->check.ranked[0]).text);
    junit_add(&suite, "history", "verdict", junit_result_of(history->check.status), message.text);
    for (const struct timeline *t = history->timelines; t < history->timelines + history->count; t++)
        for (size_t i = 0; i < t->era_count; i++) {
            const struct era *era = &t->eras[i];
            const struct pairing *p = era->steps.pairings;
            struct label name =
                text_f("%zu: driver %s on %s", i + 1, era_setting(era, "driver_version"), era_setting(era, "gpu_uuid"));
            junit_add(&suite, t->gpu, name.text,
                      p->status == STATUS_OK ||
                              (p->status == history->check.status &&
                               runs_agree(&era->run, &t->eras[t->era_count - 1].run, "driver_version"))
                          ? junit_result_of(p->status)
                          : JUNIT_SKIPPED,
                      pairing_reason(p).text);
        }
    junit_finish_suite(&suite, "history");
    junit_finish(out);
}
