#include "commands.h"

#include "harness/base/memory.h"
#include "harness/report/history_report.h"

#include <stdlib.h>

static void print_all(const struct timeline *timelines, size_t count, enum format format)
{
    if (format != FORMAT_CSV) {
        for (size_t i = 0; i < count; i++)
            history_print(&timelines[i], stdout, format);
        return;
    }
    struct sheet sheet;
    history_start_csv(&sheet);
    for (size_t i = 0; i < count; i++)
        history_add_csv(&timelines[i], &sheet);
    sheet_finish(&sheet, stdout, FORMAT_CSV);
}

static enum status draw_all(const struct timeline *timelines, size_t count, const char *folder)
{
    struct page page;
    enum status status = STATUS_OK;
    TRY(page_start(&page, folder, "Counting along driver versions"));
    for (size_t i = 0; i < count && status == STATUS_OK; i++)
        status = history_draw(&timelines[i], &page);
    TRY(page_finish(&page, status));
    fprintf(stderr, "Open %s\n", path_join(folder, "index.html").text);
    return STATUS_OK;
}

enum status command_history(const struct options *options)
{
    struct collection runs = {0};
    struct timeline *timelines = NULL;
    size_t count = 0;
    enum status status = collection_add(&runs, options->operands[0]);
    for (size_t i = 0; status == STATUS_OK && i < runs.count; i++) {
        const char *gpu = run_setting(&runs.runs[i], "gpu");
        size_t known = 0;
        while (known < count && !text_equal(timelines[known].gpu, gpu))
            known++;
        if (runs.runs[i].incomplete)
            print_paragraph(stderr, FORMAT_TEXT, "Left out as incomplete: %s", runs.runs[i].incomplete);
        else if (known == count)
            timeline_make(APPEND(timelines, count), &runs, gpu, options->threshold_percent);
    }
    if (status == STATUS_OK && !count)
        status = FAIL(STATUS_UNJUDGED, "there is no complete run in %s", options->operands[0]);
    if (status == STATUS_OK) {
        print_all(timelines, count, options->format);
        if (draw_all(timelines, count, options->out ? options->out : "plots/history") != STATUS_OK)
            fprintf(stderr, "countbench: no chart: %s\n", failure_text());
    }
    while (count)
        timeline_free(&timelines[--count]);
    free(timelines);
    collection_free(&runs);
    return status;
}
