/* A table for each of a topic's pictures: a row for each workload, and a column for each strategy. */
#include "topics.h"

#include "contest.h"

#include <stdlib.h>

static void add_figure(struct sheet *sheet, const struct record *record, bool in_time)
{
    sheet_add(sheet, "%s", !record ? "-" : speedup_figure(in_time ? record->time_ns / 1000 : record_rate(record)).text);
}

static void add_row(struct sheet *sheet, const struct topic *topic, const struct contest *contest,
                    const struct ranking *row, bool in_time)
{
    const struct record *own = topic_subject(topic, row), *yardstick = topic_yardstick(topic, row);
    add_figure(sheet, row->ceiling, in_time);
    add_figure(sheet, own, in_time);
    for (size_t i = 0; i < contest->rival_count; i++)
        add_figure(sheet, ranking_find(row, contest->rivals[i]), in_time);
    if (!own || !yardstick)
        sheet_add(sheet, "-");
    else if (topic->versus_atomics)
        sheet_add(sheet, "%.2f", record_rate(own) / record_rate(yardstick));
    else
        sheet_add(sheet, "%s", speedup_share(own, yardstick).text);
}

/* "The mean gain is 14 times: 5.1 on uniform keys, 38 on hot keys." The rows of a distribution follow each other. */
static void print_mean_gains(const struct topic *topic, const struct topic_rows *rows, FILE *out)
{
    struct speedup all = {0}, alike = {0};
    struct label each = {""};
    for (const struct ranking *row = rows->rankings, *end = row + rows->count; row < end; row++) {
        const struct workload *workload = &row->first->workload;
        speedup_add(&all, topic_subject(topic, row), topic_yardstick(topic, row));
        speedup_add(&alike, topic_subject(topic, row), topic_yardstick(topic, row));
        if (row + 1 < end && row[1].first->workload.stream.distribution == workload->stream.distribution)
            continue;
        if (alike.worst)
            TEXT_JOIN(each.text, ", ", "%.1f on %s keys", speedup_mean(&alike),
                      axis_words(workload, AXIS_DISTRIBUTION).text);
        alike = (struct speedup){0};
    }
    if (all.worst)
        print_paragraph(out, FORMAT_MARKDOWN, "The mean gain over the faster kind of global atomics is %.1f times: %s.",
                        speedup_mean(&all), each.text);
}

static void print_table(const struct topic *topic, const struct topic_rows *rows, FILE *out)
{
    const struct record *first = rows->rankings->first, *own = topic_subject(topic, rows->rankings);
    bool in_time = rows->constant & AXIS_BIT(AXIS_TIMING) && timing_repeats_count(first->workload.timing);
    struct contest contest = contest_make(rows->rankings, rows->count, own ? own->strategy : "", NULL);
    struct sheet sheet;
    struct label shared = topic_describe(first, rows->constant);
    print_paragraph(out, FORMAT_MARKDOWN, "In %s%s%s:", in_time ? "microseconds" : "G events/s",
                    *shared.text ? ", for " : "", shared.text);
    sheet_start(&sheet, "workload");
    contest_add_headings(&contest, &sheet);
    sheet_add_heading(&sheet, topic->versus_atomics ? "gain" : "share", true);
    for (const struct ranking *row = rows->rankings; row < rows->rankings + rows->count; row++) {
        sheet_add(&sheet, "%s", topic_describe(row->first, ~rows->constant).text);
        add_row(&sheet, topic, &contest, row, in_time);
    }
    sheet_finish(&sheet, out, FORMAT_MARKDOWN);
    if (topic->versus_atomics && !(rows->constant & AXIS_BIT(AXIS_DISTRIBUTION)))
        print_mean_gains(topic, rows, out);
}

void topic_print_tables(const struct topic *topic, const struct run *run, FILE *out)
{
    struct topic_rows all = topic_rows(topic, run), rows;
    if (all.count) {
        fprintf(out, "### %s\n\n", topic->heading);
        print_paragraph(out, FORMAT_MARKDOWN, "%s", topic->how_to_read);
        if (!topic->minor)
            fprintf(out, "![%s](%s.svg)\n\n", topic->title, topic->sweep);
    }
    for (size_t first = 0; first < all.count; first += rows.count) {
        rows = topic_picture_rows(topic, &all, first);
        print_table(topic, &rows, out);
    }
    free(all.rankings);
}
