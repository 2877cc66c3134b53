/* A topic's workloads stand in groups: as rows of dots under headings, or as panels of curves side by side. */
#include "topics.h"

#include "charts.h"
#include "harness/analysis/along.h"
#include "harness/base/memory.h"

#include <stdlib.h>

enum { PANELS_MAX = 4, PANEL_POINTS_MAX = 24 };

struct arrangement {
    const struct topic *topic;
    const struct topic_rows *rows;
    unsigned inner; /* the axes that differ within a group */
    bool panels;
    double *positions; /* of each workload */
};

static bool starts_group(const struct arrangement *plot, size_t i)
{
    return !i || !along_same_line(plot->rows->rankings[i].first, plot->rows->rankings[i - 1].first, plot->inner);
}

static bool suits_panels(const struct arrangement *plot)
{
    size_t groups = 0;
    for (size_t i = 0; i < plot->rows->count; i++)
        groups += starts_group(plot, i);
    return plot->topic->measure == AS_RATE && !(plot->rows->constant & AXIS_BIT(plot->topic->inner)) &&
           groups <= PANELS_MAX && plot->rows->count <= PANEL_POINTS_MAX;
}

/* Labels the workloads and their groups, and fills in their positions. */
static void place(struct series_chart *chart, const struct arrangement *plot)
{
    const struct topic_rows *rows = plot->rows;
    double position = 0;
    for (size_t i = 0; i < rows->count; i++) {
        const struct record *first = rows->rankings[i].first;
        struct label heading = topic_describe(first, ~rows->constant & ~plot->inner);
        if (starts_group(plot, i) && (*heading.text || plot->panels))
            series_heading(chart, ++position, *heading.text ? heading.text : " ");
        plot->positions[i] = ++position;
        struct label label =
            plot->panels ? axis_words(&first->workload, plot->topic->inner) : topic_describe(first, plot->inner);
        series_label(chart, position, *label.text ? label.text : "plain");
    }
}

static void add_point(struct series_chart *chart, const struct arrangement *plot, size_t i, const struct record *r)
{
    enum measure measure = plot->topic->measure;
    double position = plot->positions[i], scale = r->events;
    if (measure == AS_SHARE)
        scale *= 100 / record_rate(plot->rows->rankings[i].ceiling);
    if (measure == AS_TIME)
        series_point(chart, position, r->time_ns / 1000, r->fastest_ns / 1000, r->slowest_ns / 1000);
    else
        series_point(chart, position, scale / r->time_ns, scale / r->slowest_ns, scale / r->fastest_ns);
}

static void add_strategy(struct series_chart *chart, const struct arrangement *plot, const struct record *member)
{
    struct look look = palette_look(member->strategy);
    bool drawn = false, broken = false;
    if (look.role && look.role == plot->topic->role)
        series_add(chart, text_f("%s (%s)", member->strategy, look.words.text).text, look.style, STROKE_BAND);
    else
        chart_add_strategy(chart, member, record_is_ceiling(member) ? " (no counting)" : "");
    for (size_t i = 0; i < plot->rows->count; i++) {
        const struct record *r = ranking_find(&plot->rows->rankings[i], member->strategy);
        broken |= !r || starts_group(plot, i);
        if (!r)
            continue;
        if (drawn && broken && plot->panels)
            series_break(chart);
        add_point(chart, plot, i, r);
        drawn = true, broken = false;
    }
}

static void add_if_new(struct series_chart *chart, const struct arrangement *plot, const struct ranking *row,
                       const struct record *member)
{
    const struct ranking *earlier = plot->rows->rankings;
    while (!ranking_find(earlier, member->strategy))
        earlier++;
    if (earlier == row)
        add_strategy(chart, plot, member);
}

static void add_strategies(struct series_chart *chart, const struct arrangement *plot)
{
    const struct topic_rows *rows = plot->rows;
    for (const struct ranking *row = rows->rankings; row < rows->rankings + rows->count; row++) {
        if (row->ceiling && plot->topic->measure == AS_RATE)
            add_if_new(chart, plot, row, row->ceiling);
        for (size_t i = 0; i < row->count; i++)
            add_if_new(chart, plot, row, row->ranked[i]);
    }
}

static enum status draw(const struct topic *topic, const struct run *run, const struct topic_rows *rows,
                        struct page *page, const char *name)
{
    static const char *const units[] = {
        [AS_SHARE] = "% of the ceiling", [AS_TIME] = "microseconds", [AS_RATE] = "G events/s"};
    struct series_chart chart;
    struct arrangement plot = {topic, rows,
                               rows->constant & AXIS_BIT(topic->inner) ? ~rows->constant : AXIS_BIT(topic->inner)};
    TRY(series_start(&chart, page, name));
    plot.panels = suits_panels(&plot);
    plot.positions = memory_zeroed(rows->count, sizeof *plot.positions);
    place(&chart, &plot);
    add_strategies(&chart, &plot);
    free(plot.positions);
    struct label caption = topic_describe(rows->rankings->first, rows->constant);
    TEXT_JOIN(caption.text, "; ", "%s", chart_device_caption(run).text);
    return series_draw(&chart, page,
                       (struct series_axes){.title = topic->title,
                                            .caption = caption.text,
                                            .values = units[topic->measure],
                                            .positions = plot.panels ? axis_table[topic->inner].title : NULL,
                                            .mark = topic->measure == AS_SHARE ? "100" : NULL,
                                            .log_values = topic->logarithmic});
}

static enum status draw_all(const struct topic *topic, const struct run *run, const struct topic_rows *all,
                            struct page *page, struct picture *chief)
{
    struct topic_rows rows = topic_picture_rows(topic, all, 0);
    TRY(draw(topic, run, &rows, page, topic->sweep));
    *chief = page->last;
    if (rows.count == all->count)
        return STATUS_OK;
    page_fold_aside(page, "Other workloads");
    for (size_t first = rows.count, number = 2; first < all->count; first += rows.count, number++) {
        rows = topic_picture_rows(topic, all, first);
        TRY(draw(topic, run, &rows, page, text_f("%s %zu", topic->sweep, number).text));
    }
    page_fold_end(page);
    return STATUS_OK;
}

static enum status write_topic(const struct topic *topic, const struct run *run, struct page *page, bool folded,
                               struct picture *chief)
{
    struct topic_rows rows = topic_rows(topic, run);
    if (!rows.rankings)
        return STATUS_OK;
    struct label sentence = topic_sentence(topic, run, true);
    page_box(page, "");
    page_section(page, topic->heading, folded);
    print_paragraph(page->out, FORMAT_HTML, "%s%s%s", sentence.text, *sentence.text ? ". " : "", topic->how_to_read);
    enum status status = draw_all(topic, run, &rows, page, chief);
    if (folded)
        page_fold_end(page);
    page_box_end(page);
    free(rows.rankings);
    return status;
}

enum status topics_write(const struct run *run, struct page *page, struct picture *in_kernel)
{
    struct picture other;
    const struct topic *topic = topics;
    page_box(page, "beside");
    for (; !topic->minor; topic++)
        TRY(write_topic(topic, run, page, false, topic == topics ? in_kernel : &other));
    page_box_end(page);
    for (; topic->sweep; topic++)
        TRY(write_topic(topic, run, page, *page->first.file.text, &other));
    return STATUS_OK;
}
