#include "contest.h"

#include "harness/report/advice/speedup.h"
#include "harness/report/formats/palette.h"

#define FEW_COUNTERS "256,4096,60000,2^20,2^21,2^24"
#define FEW_DISTRIBUTIONS "uniform,zipf"

static struct label title_of(const char *strategy)
{
    struct look look = palette_look(strategy);
    return look.role == ROLE_PEER ? look.words : text_f("%s", strategy);
}

struct contest contest_make(const struct ranking *workloads, size_t count, const char *own, const char *families)
{
    struct contest contest = {workloads, count, own};
    for (const struct ranking *w = workloads; w < workloads + count; w++)
        for (const struct record *r = w->first; r < w->end; r++) {
            size_t i = 0;
            while (i < contest.rival_count && !text_equal(contest.rivals[i], r->strategy))
                i++;
            if (i == contest.rival_count && i < RIVALS_MAX && r->status == CASE_OK && r->exactness == EXACT &&
                !record_is_ceiling(r) && !text_equal(r->strategy, own) &&
                (!families || text_listed(families, r->family)))
                contest.rivals[contest.rival_count++] = r->strategy;
        }
    return contest;
}

static void add_rate(struct sheet *sheet, const struct record *record)
{
    sheet_add(sheet, "%s", record ? speedup_figure(record_rate(record)).text : "-");
}

static void add_row(struct sheet *sheet, const struct contest *contest, const struct ranking *w)
{
    const struct record *own = ranking_find(w, contest->own);
    struct label note = {""};
    sheet_add(sheet, "%s", axis_words(&own->workload, AXIS_COUNTERS).text);
    sheet_add(sheet, "%s", axis_words(&own->workload, AXIS_DISTRIBUTION).text);
    add_rate(sheet, w->ceiling);
    add_rate(sheet, own);
    for (size_t i = 0; i < contest->rival_count; i++) {
        struct speedup lead = {0};
        speedup_add(&lead, own, ranking_find(w, contest->rivals[i]));
        add_rate(sheet, ranking_find(w, contest->rivals[i]));
        if (lead.level || lead.behind)
            TEXT_JOIN(note.text, ", ", "%s %s", title_of(contest->rivals[i]).text, lead.level ? "ties" : "wins");
    }
    sheet_add(sheet, "%s", note.text);
}

void contest_add_headings(const struct contest *contest, struct sheet *sheet)
{
    sheet_add_heading(sheet, "ceiling", true);
    sheet_add_heading(sheet, "countbench", true);
    for (size_t i = 0; i < contest->rival_count; i++)
        sheet_add_heading(sheet, title_of(contest->rivals[i]).text, true);
}

void contest_print_table(const struct contest *contest, bool whole, FILE *out, enum format format)
{
    struct sheet sheet;
    sheet_start(&sheet, ">counters|keys");
    contest_add_headings(contest, &sheet);
    sheet_add_heading(&sheet, "note", false);
    for (const struct ranking *w = contest->workloads; w < contest->workloads + contest->count; w++)
        if (whole || (text_listed(FEW_COUNTERS, axis_words(&w->first->workload, AXIS_COUNTERS).text) &&
                      text_listed(FEW_DISTRIBUTIONS, axis_words(&w->first->workload, AXIS_DISTRIBUTION).text)))
            add_row(&sheet, contest, w);
    sheet_finish(&sheet, out, format);
}

void contest_print_leads(const struct contest *contest, FILE *out, enum format format)
{
    struct sheet sheet;
    sheet_start(&sheet, "rival|>workloads that both ran|>our mean speed-up");
    sheet_add_heading(&sheet, text_f("ties, within %d%%", LEVEL_PERCENT).text, true);
    sheet_add_heading(&sheet, "the rival wins", false);
    for (size_t i = 0; i < contest->rival_count; i++) {
        struct speedup leads = {0};
        for (const struct ranking *w = contest->workloads; w < contest->workloads + contest->count; w++)
            speedup_add(&leads, ranking_find(w, contest->own), ranking_find(w, contest->rivals[i]));
        sheet_add(&sheet, "%s", title_of(contest->rivals[i]).text);
        sheet_add(&sheet, "%.0f", leads.log_ratios.count);
        sheet_add(&sheet, "%.2fx", speedup_mean(&leads));
        sheet_add(&sheet, "%zu", leads.level);
        if (leads.behind)
            sheet_add(&sheet, "on %zu, by up to %.2fx", leads.behind, 1 / leads.least);
        else
            sheet_add(&sheet, "never");
    }
    sheet_finish(&sheet, out, format);
}
