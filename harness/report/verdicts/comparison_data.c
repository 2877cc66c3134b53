#include "comparison_data.h"

#include "harness/report/formats/fields.h"
#include "harness/report/formats/junit.h"
#include "opening.h"

#include <math.h>

/* The fields of a case, with the text that they point to. */
struct case_fields {
    struct field verdict[11], details[4];
    struct label pass, changed;
};

static unsigned pairing_differences(const struct pairing *pairing)
{
    return pairing->before && pairing->after ? differences_between(pairing->before, pairing->after) : 0;
}

static void describe_case(struct case_fields *fields, const struct pairing *pairing, unsigned differences,
                          const struct judged_case *c)
{
    bool bounded = c->timed && change_has_interval(&c->change);
    bool between_runs = c->timed && pairing->before;
    *fields = (struct case_fields){
        {TEXT_FIELD("case", case_record(c) ? case_record(c)->name : NULL),
         TEXT_FIELD("verdict", verdict_names[c->verdict]), TRUTH_FIELD("gates", c->gates),
         NUMBER_FIELD("change_percent", "%.4f", c->timed ? c->change.percent : NAN),
         NUMBER_FIELD("low_percent", "%.4f", bounded ? c->change.low : NAN),
         NUMBER_FIELD("high_percent", "%.4f", bounded ? c->change.high : NAN),
         NUMBER_FIELD("p_corrected", "%.4g",
                      bounded && between_runs ? fmin(1, c->change.p * (double)pairing->count) : NAN),
         NUMBER_FIELD("threshold_percent", "%.4g", c->timed ? c->change.threshold : NAN),
         NUMBER_FIELD("old_time_ns", "%.1f", case_old_ns(c)), NUMBER_FIELD("new_time_ns", "%.1f", case_new_ns(c))},
        {TEXT_FIELD("changed", fields->changed.text), TEXT_FIELD("slower_pass", fields->pass.text),
         TEXT_FIELD("note", case_note(c))},
        causes_slower_pass(c),
        differences_text(between_runs ? causes_of_case(pairing->before, pairing->after, differences, c) : 0)};
}

static const char *setting(const struct run *run, const char *key)
{
    return run ? run_setting(run, key) : NULL;
}

#define GPU_FIELDS(pairing)                                                                                            \
    TEXT_FIELD("old_driver", setting((pairing)->before, "driver_version")),                                            \
        TEXT_FIELD("new_driver", setting((pairing)->after, "driver_version")),                                         \
        TEXT_FIELD("old_gpu_uuid", setting((pairing)->before, "gpu_uuid")),                                            \
        TEXT_FIELD("new_gpu_uuid", setting((pairing)->after, "gpu_uuid")),                                             \
        TEXT_FIELD("host", setting(pairing_run(pairing), "host"))

static double overall_percent(const struct pairing *pairing)
{
    return pairing->overall.cases ? pairing->overall.change.percent : NAN;
}

static void write_csv_row(FILE *out, void (*write)(FILE *, const struct field *, char), const struct pairing *pairing,
                          const struct case_fields *fields)
{
    write(out, fields->verdict, ',');
    write(out, FIELDS(GPU_FIELDS(pairing), TEXT_FIELD("gpu_verdict", status_word(pairing->status))), ',');
    write(out, fields->details, ',');
    write(out, FIELDS(NUMBER_FIELD("overall_percent", "%.4f", overall_percent(pairing))), '\n');
}

void comparison_write_csv(const struct comparison *comparison, FILE *out)
{
    const struct judged_case lost = {.verdict = VERDICT_MISSING, .gates = true}; /* a missing GPU gets a row too */
    for (const struct pairing *p = comparison->pairings; p < comparison->pairings + comparison->count; p++) {
        unsigned differences = pairing_differences(p);
        for (size_t i = 0; i < p->count || i == 0; i++) {
            struct case_fields fields;
            describe_case(&fields, p, differences, p->count ? &p->cases[i] : &lost);
            if (p == comparison->pairings && i == 0)
                write_csv_row(out, fields_write_header, p, &fields);
            write_csv_row(out, fields_write_row, p, &fields);
        }
    }
}

static bool is_listed(const struct comparison *comparison, const struct judged_case *c)
{
    return comparison->count == 1 || (c->verdict != VERDICT_SAME && c->verdict != VERDICT_SKIPPED);
}

static void write_json_gpu(FILE *out, const struct comparison *comparison, size_t rank)
{
    const struct pairing *p = comparison->ranked[rank];
    unsigned differences = pairing_differences(p);
    json_start_item(
        out, rank,
        FIELDS(TEXT_FIELD("verdict", status_word(p->status)), NUMBER_FIELD("status", "%.0f", p->status),
               TEXT_FIELD("reason", pairing_reason(p).text), TEXT_FIELD("gpu", setting(pairing_run(p), "gpu")),
               GPU_FIELDS(p), TEXT_FIELD("old_run", p->before ? p->before->folder : NULL),
               TEXT_FIELD("new_run", p->after ? p->after->folder : NULL),
               NUMBER_FIELD("overall_percent", "%.4f", overall_percent(p)),
               NUMBER_FIELD("overall_limit_percent", "%.4f", p->overall.cases ? p->overall.change.limit : NAN),
               TEXT_FIELD("changed", differences_text(differences).text),
               TEXT_FIELD("likely_cause", causes_suspects(p).text)));
    struct field counts[VERDICTS + 1] = {0};
    for (enum verdict verdict = 0; verdict < VERDICTS; verdict++)
        counts[verdict] = NUMBER_FIELD(verdict_names[verdict], "%.0f", p->tally[verdict]);
    fputs(", \"counts\": {", out);
    fields_write_members(out, counts);
    putc('}', out);
    json_start_array(out, "slow_groups");
    for (size_t i = 0; i < p->slow_group_count; i++) {
        const struct group *group = &p->slow_groups[i];
        json_start_item(out, i,
                        FIELDS(TEXT_FIELD("kind", group->kind == GROUP_FAMILY ? "family" : "strategy"),
                               TEXT_FIELD("name", group->name), NUMBER_FIELD("cases", "%.0f", group->cases),
                               NUMBER_FIELD("change_percent", "%.4f", group->change.percent),
                               NUMBER_FIELD("limit_percent", "%.4f", group->change.limit)));
        putc('}', out);
    }
    putc(']', out);
    json_start_array(out, "cases");
    for (size_t i = 0, listed = 0; i < p->count; i++) {
        if (!is_listed(comparison, &p->cases[i]))
            continue;
        struct case_fields fields;
        describe_case(&fields, p, differences, &p->cases[i]);
        json_start_item(out, listed++, fields.verdict);
        fputs(", ", out);
        fields_write_members(out, fields.details);
        putc('}', out);
    }
    fputs("]}", out);
}

void comparison_write_json(const struct comparison *comparison, FILE *out)
{
    putc('{', out);
    fields_write_members(out, FIELDS(TEXT_FIELD("verdict", status_word(comparison->status)),
                                     NUMBER_FIELD("status", "%.0f", comparison->status),
                                     NUMBER_FIELD("threshold_percent", "%g", comparison->threshold_percent)));
    json_start_array(out, "gpus");
    for (size_t rank = 0; rank < comparison->count; rank++)
        write_json_gpu(out, comparison, rank);
    fputs("]}\n", out);
}

static enum junit_result result_of_case(const struct judged_case *c)
{
    if (c->verdict <= VERDICT_SLOWER)
        return JUNIT_FAILURE;
    if (c->verdict < VERDICT_UNDECIDED || case_is_suspect(c))
        return JUNIT_ERROR;
    return c->timed ? JUNIT_PASSED : JUNIT_SKIPPED;
}

void comparison_write_junit(const struct comparison *comparison, FILE *out)
{
    junit_start(out);
    for (size_t rank = 0; rank < comparison->count; rank++) {
        const struct pairing *p = comparison->ranked[rank];
        struct label gpu = gpu_name(p);
        struct sentence message = pairing_verdict(p), cause = causes_suspects(p);
        if (*cause.text)
            TEXT_APPEND(message.text, ". Likely cause: %s", cause.text);
        TEXT_APPEND(message.text, ". %s", pairing_next_step(comparison, p).text);
        struct junit_suite suite;
        junit_start_suite(&suite, out);
        junit_add(&suite, gpu.text, "verdict", junit_result_of(p->status), message.text);
        for (size_t i = 0; i < p->count; i++) {
            const struct judged_case *c = &p->cases[i];
            if (!c->gates || !is_listed(comparison, c))
                continue;
            TEXT_SET(message.text, "%s: %s", verdict_names[c->verdict], case_and_times(c).text);
            junit_add(&suite, gpu.text, case_record(c)->name, result_of_case(c), message.text);
        }
        junit_finish_suite(&suite, text_f("%s, %s", run_setting(pairing_run(p), "gpu"), gpu.text).text);
    }
    junit_finish(out);
}
