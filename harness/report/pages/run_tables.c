#include "run_tables.h"

#include "harness/analysis/along.h"
#include "harness/analysis/ranking.h"
#include "harness/base/memory.h"
#include "harness/report/advice/speedup.h"

#include <stdlib.h>

void winners_sheet(const struct run *run, struct sheet *sheet)
{
    sheet_start(sheet, "workload|winner|>G events/s|>of ceiling|tied with");
    for (struct ranking ranking = {0}; ranking_next(run, &ranking);) {
        if (!ranking.count)
            continue;
        const struct record *winner = ranking.ranked[0];
        sheet_add(sheet, "%s", workload_caption(&winner->workload, 0).text);
        sheet_add(sheet, "%s", winner->strategy);
        sheet_add(sheet, "%s", text_figure(record_rate(winner)).text);
        sheet_add(sheet, "%s", speedup_share(winner, ranking.ceiling).text);
        struct label tied = {""};
        for (size_t i = 1; i < ranking.tied && i < 3; i++)
            TEXT_JOIN(tied.text, ", ", "%s", ranking.ranked[i]->strategy);
        if (ranking.tied > 3)
            TEXT_APPEND(tied.text, " +%zu", ranking.tied - 3);
        sheet_add(sheet, "%s", tied.text);
    }
}

struct lead {
    const struct record *first; /* on its line */
    enum axis axis;
    const char *leader;
    char story[1024];
    int points;
};

static bool is_tied_first(const struct ranking *ranking, const char *strategy)
{
    for (size_t i = 0; i < ranking->tied; i++)
        if (text_equal(ranking->ranked[i]->strategy, strategy))
            return true;
    return false;
}

/* A leader keeps its place for as long as it is tied for first, so that noise makes no crossovers. */
static void follow(struct lead *lead, const struct ranking *ranking)
{
    if (lead->points++ && is_tied_first(ranking, lead->leader))
        return;
    lead->leader = ranking_simplest(ranking)->strategy;
    TEXT_JOIN(lead->story, "; ", "%s from %s", lead->leader, axis_words(&ranking->first->workload, lead->axis).text);
}

void crossovers_sheet(const struct run *run, struct sheet *sheet)
{
    struct lead *leads = NULL;
    size_t count = 0;
    for (struct ranking ranking = {0}; ranking_next(run, &ranking);) {
        enum axis axis = along_sweep(run, ranking.first);
        if (!ranking.count || axis == AXIS_NONE)
            continue;
        size_t i = 0;
        while (i < count && !along_same_line(leads[i].first, ranking.first, AXIS_BIT(axis)))
            i++;
        if (i == count)
            *APPEND(leads, count) = (struct lead){.first = ranking.first, .axis = axis};
        follow(&leads[i], &ranking);
    }
    sheet_start(sheet, "along|fastest");
    for (size_t i = 0; i < count; i++)
        if (leads[i].points > 1) {
            sheet_add(sheet, "%s (%s)", axis_table[leads[i].axis].title,
                      workload_caption(&leads[i].first->workload, AXIS_BIT(leads[i].axis)).text);
            sheet_add(sheet, "%s", leads[i].story);
        }
    free(leads);
}

size_t count_cases(const struct run *run, enum case_status status)
{
    size_t count = 0;
    for (size_t i = 0; i < run->count; i++)
        count += run->records[i].status == status;
    return count;
}

void trouble_sheet(const struct run *run, enum case_status mildest, enum case_status worst, size_t rows_max,
                   struct sheet *sheet)
{
    sheet_start(sheet, "status|case|reason");
    for (int status = worst; status >= (int)mildest; status--)
        for (const struct record *record = run->records; record < run->records + run->count; record++)
            if ((int)record->status == status && sheet_rows(sheet) < rows_max) {
                sheet_add(sheet, "%s", case_status_names[status]);
                sheet_add(sheet, "%s", record->name);
                sheet_add(sheet, "%s", record->note);
            }
}
