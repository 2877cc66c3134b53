#include "recommendation_answer.h"

static bool is_csv(const struct answer *answer)
{
    return answer->question->format == FORMAT_CSV;
}

static bool is_left_out(const struct answer *answer, const struct record *record)
{
    return record->status != CASE_OK && answer_candidate(answer, record);
}

static void start(const struct answer *answer, struct sheet *sheet)
{
    struct label timing = axis_words(&answer->device.first->workload, AXIS_TIMING);
    sheet_start(sheet, is_csv(answer) ? ">rank|strategy|>time_ns|>wall_time_ns|>scratch_bytes|>shared_bytes"
                                      : text_f("rank|strategy|>%s time|>wall time|>scratch|>shared", timing.text).text);
    for (int i = 0; i < 2 && answer->question->yardsticks[i]; i++)
        sheet_add_heading(sheet, text_f("over%c%s", is_csv(answer) ? '_' : ' ', answer->question->yardsticks[i]).text,
                          true);
    sheet_add_heading(sheet, "source", false);
    static const char *const only_in_csv[] = {"recommended", "key_type", "note", NULL};
    for (const char *const *heading = only_in_csv; is_csv(answer) && *heading; heading++)
        sheet_add_heading(sheet, *heading, false);
}

/* People get units, and programs plain numbers. NAN leaves the cell empty. */
static void add_figure(const struct answer *answer, struct sheet *sheet, double value, struct label (*in_words)(double))
{
    sheet_add(sheet, "%s", isnan(value) ? "" : is_csv(answer) ? text_f("%.12g", value).text : in_words(value).text);
}

static struct label gain_text(double gain)
{
    return text_f("%sx", text_figure(gain).text);
}

static void add_row(const struct answer *answer, struct sheet *sheet, const struct record *r, const char *rank)
{
    const struct record *wall = ranking_find(&answer->wall, r->strategy);
    bool ranked = *rank, shared_known = ranked && !answer->on_cpu && !text_equal(r->family, "peer");
    sheet_add(sheet, "%s", rank);
    sheet_add(sheet, "%s", r->strategy);
    add_figure(answer, sheet, ranked ? r->time_ns : NAN, text_duration);
    add_figure(answer, sheet, ranked && wall ? wall->time_ns : NAN, text_duration);
    add_figure(answer, sheet, ranked ? r->scratch_bytes : NAN, text_bytes);
    add_figure(answer, sheet, shared_known ? r->shared_bytes : NAN, text_bytes);
    for (int i = 0; i < 2 && answer->question->yardsticks[i]; i++)
        add_figure(answer, sheet, ranked && answer->yardsticks[i] ? answer->yardsticks[i]->time_ns / r->time_ns : NAN,
                   gain_text);
    sheet_add(sheet, "%s", answer_source(answer, r).text);
    if (is_csv(answer)) {
        sheet_add(sheet, "%s", r == answer->choice ? "true" : "false");
        sheet_add(sheet, "%s", axis_text(answer->workload, AXIS_KEY_TYPE).text);
        sheet_add(sheet, "%s", ranked ? "" : r->note);
    }
}

/* A line for each reason, since most strategies take only u32 keys. */
static void print_left_out(const struct answer *answer)
{
    const struct record *first = answer->device.first, *end = answer->device.end;
    for (const struct record *r = first; r < end; r++) {
        char names[1024] = "";
        const struct record *last = NULL;
        for (const struct record *other = first; other < end && is_left_out(answer, r); other++)
            if (is_left_out(answer, other) && text_equal(other->note, r->note)) {
                TEXT_JOIN(names, ", ", "%s", other->strategy);
                last = other;
            }
        if (last == r)
            print_paragraph(stdout, answer->question->format, "Left out: %s: %s.", names, r->note);
    }
}

void recommendation_print_table(const struct answer *answer)
{
    enum format format = answer->question->format;
    struct sheet sheet;
    start(answer, &sheet);
    for (size_t first = 0, end = 0; first < answer->choices.count; first = end) {
        end = ranking_tie_end(&answer->choices, first);
        for (size_t i = first; i < end; i++)
            add_row(answer, &sheet, answer->choices.ranked[i],
                    text_f("%zu%s", first + 1, end - first > 1 && !is_csv(answer) ? "=" : "").text);
    }
    for (const struct record *r = answer->device.first; is_csv(answer) && r < answer->device.end; r++)
        if (is_left_out(answer, r))
            add_row(answer, &sheet, r, "");
    fputs(format == FORMAT_TEXT ? "\n" : "", stdout);
    sheet_finish(&sheet, stdout, format);
    fputs(format == FORMAT_TEXT ? "\n" : "", stdout);
    if (is_csv(answer))
        return;
    print_paragraph(stdout, format,
                    "= marks a tie. Wall time adds the host's launching and waiting. Shared memory is for each block.");
    print_left_out(answer);
}
