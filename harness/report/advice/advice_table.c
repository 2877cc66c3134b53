#include "advice_parts.h"

static bool is_csv(const struct advice *advice)
{
    return advice->question->format == FORMAT_CSV;
}

/* The CSV always has the same columns. */
static bool shows_yardstick(const struct advice *advice, int i)
{
    return advice->question->yardsticks[i] && (advice->yardsticks[i] || is_csv(advice));
}

static void start(const struct advice *advice, struct sheet *sheet)
{
    struct label timing = axis_words(&advice->device.first->workload, AXIS_TIMING);
    sheet_start(sheet, is_csv(advice) ? ">rank|strategy|>time_ns|>wall_time_ns|>scratch_bytes|>shared_bytes"
                                      : text_f("rank|strategy|>%s time|>wall time|>scratch|>shared", timing.text).text);
    for (int i = 0; i < 2; i++)
        if (shows_yardstick(advice, i))
            sheet_add_heading(
                sheet, text_f("over%c%s", is_csv(advice) ? '_' : ' ', advice->question->yardsticks[i]).text, true);
    sheet_add_heading(sheet, "source", false);
    static const char *const only_in_csv[] = {"recommended", "key_type", "note", NULL};
    for (const char *const *heading = only_in_csv; is_csv(advice) && *heading; heading++)
        sheet_add_heading(sheet, *heading, false);
}

/* People get units, and programs plain numbers. NAN leaves the cell empty. */
static void add_figure(const struct advice *advice, struct sheet *sheet, double value, struct label (*in_words)(double))
{
    sheet_add(sheet, "%s", isnan(value) ? "" : is_csv(advice) ? text_f("%.12g", value).text : in_words(value).text);
}

static struct label gain_text(double gain)
{
    return text_f("%sx", text_figure(gain).text);
}

static void add_row(const struct advice *advice, struct sheet *sheet, const struct record *r, const char *rank)
{
    const struct record *wall = r == advice->stored ? advice->stored_wall : ranking_find(&advice->wall, r->strategy);
    bool stored = r == advice->stored, timed = *rank || (stored && record_timed(r));
    bool shared_known = timed && !stored && !advice->on_cpu && !text_equal(r->family, "peer");
    sheet_add(sheet, "%s", rank);
    sheet_add(sheet, "%s", r->strategy);
    add_figure(advice, sheet, timed ? r->time_ns : NAN, text_duration);
    add_figure(advice, sheet, timed && wall ? wall->time_ns : NAN, text_duration);
    add_figure(advice, sheet, timed ? r->scratch_bytes : NAN, text_bytes);
    add_figure(advice, sheet, shared_known ? r->shared_bytes : NAN, text_bytes);
    for (int i = 0; i < 2; i++)
        if (shows_yardstick(advice, i))
            add_figure(advice, sheet,
                       timed && advice->yardsticks[i] ? advice->yardsticks[i]->time_ns / r->time_ns : NAN, gain_text);
    sheet_add(sheet, "%s", stored ? "" : advice_source(advice, r).text);
    if (is_csv(advice)) {
        sheet_add(sheet, "%s", r == advice->choice ? "true" : "false");
        sheet_add(sheet, "%s", axis_text(advice->workload, AXIS_KEY_TYPE).text);
        sheet_add(sheet, "%s", !timed ? r->note : stored ? "counts stored keys" : "");
    }
}

/* A line for each reason, since most strategies take only u32 keys. */
static void print_left_out(const struct advice *advice)
{
    const struct record *first = advice->device.first, *end = advice->device.end;
    for (const struct record *r = first; r < end; r++) {
        char names[1024] = "";
        const struct record *last = NULL;
        for (const struct record *other = first; other < end && advice_left_out(advice, r); other++)
            if (advice_left_out(advice, other) && text_equal(other->note, r->note)) {
                TEXT_JOIN(names, ", ", "%s", other->strategy);
                last = other;
            }
        if (last == r)
            print_paragraph(stdout, advice->question->format, "Left out: %s: %s.", names, r->note);
    }
}

void advice_print_table(const struct advice *advice)
{
    enum format format = advice->question->format;
    struct sheet sheet;
    bool ties = false;
    start(advice, &sheet);
    for (size_t first = 0, end = 0; first < advice->choices.count; first = end) {
        end = ranking_tie_end(&advice->choices, first);
        ties |= end - first > 1;
        for (size_t i = first; i < end; i++)
            add_row(advice, &sheet, advice->choices.ranked[i],
                    text_f("%zu%s", first + 1, end - first > 1 && !is_csv(advice) ? "=" : "").text);
    }
    if (advice->stored && (record_timed(advice->stored) || is_csv(advice)))
        add_row(advice, &sheet, advice->stored, "");
    for (const struct record *r = advice->device.first; is_csv(advice) && r < advice->device.end; r++)
        if (advice_left_out(advice, r))
            add_row(advice, &sheet, r, "");
    bool shown = sheet_rows(&sheet);
    const char *gap = shown && format == FORMAT_TEXT ? "\n" : "";
    fputs(gap, stdout);
    sheet_finish(&sheet, stdout, format);
    fputs(gap, stdout);
    if (is_csv(advice))
        return;
    if (shown)
        print_paragraph(stdout, format,
                        "%sWall time adds the host's launching and waiting. Shared memory is for each block.",
                        ties ? "= marks a tie. " : "");
    print_left_out(advice);
}
