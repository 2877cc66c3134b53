#include "run.h"

#include "columns.h"
#include "harness/base/memory.h"
#include "index.h"

#include <search.h>
#include <stdlib.h>

static int compare_texts(const void *a, const void *b)
{
    return strcmp(a, b);
}

const char *run_text(struct run *run, const char *text)
{
    if (!*text)
        return "";
    char **known = tfind(text, &run->texts, compare_texts);
    if (known)
        return *known;
    char *copy = memory_checked(strdup(text));
    text_make_printable(copy);
    known = memory_checked(tsearch(copy, &run->texts, compare_texts));
    if (*known != copy)
        free(copy);
    return *known;
}

struct record *run_add_case(struct run *run, const struct measurement *first_row)
{
    struct record *record = APPEND(run->records, run->count);
    *record = (struct record){
        .folder = run->folder,
        .name = run_text(run, first_row->name),
        .suite = run_text(run, first_row->suite),
        .sweep = run_text(run, first_row->sweep),
        .strategy = run_text(run, first_row->strategy),
        .family = run_text(run, first_row->family),
        .code_hash = run_text(run, first_row->code_hash),
        .exactness = first_row->exactness,
        .workload = first_row->workload,
        .events = first_row->events,
    };
    index_add_last(run);
    return record;
}

void run_summarise(struct run *run)
{
    struct noise_survey survey = {0};
    double confirming_from_process = strtod(run_setting(run, CONFIRMING_KEY), NULL);
    for (struct record *r = run->records; r < run->records + run->count; r++) {
        record_summarise(r, confirming_from_process);
        noise_survey_add(&survey, &r->log_times);
    }
    double typical_variance = noise_survey_finish(&survey);
    for (struct record *r = run->records; r < run->records + run->count; r++)
        noise_expect(&r->noise, &r->log_times, typical_variance);
}

void run_keep(struct run *run, bool (*wanted)(const struct record *record, const void *context), const void *context)
{
    size_t kept = 0;
    for (struct record *r = run->records; r < run->records + run->count; r++)
        if (wanted(r, context))
            run->records[kept++] = *r;
        else
            record_free(r);
    run->left_out += run->count - kept;
    run->count = kept;
    index_rebuild(run);
}

void run_free(struct run *run)
{
    for (size_t i = 0; i < run->count; i++)
        record_free(&run->records[i]);
    tdestroy(run->texts, free);
    free(run->index);
    environment_free(&run->environment);
    free(run->records);
    free(run->folder);
    free(run->incomplete);
    free(run->not_repeated);
    *run = (struct run){0};
}
