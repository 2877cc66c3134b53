#include "topics.h"

#include "charts.h"
#include "harness/analysis/along.h"
#include "harness/base/memory.h"
#include "harness/report/advice/speedup.h"

#include <stdlib.h>

const struct topic topics[] = {
    {"key_types", "Key types", "Keys as they are held, with no conversion",
     "Each type has its own ceiling: the time to read its bytes.", AXIS_DISTRIBUTION},
    {"small", "Small batches", "One small count in a graph",
     "Launching and zeroing are most of the cost here. Left is faster.", AXIS_EVENTS, .times = true,
     .logarithmic = true},
    {"streams", "Streams", "Shapes of real data",
     "Streams that defeat a strategy tuned on plain distributions. A dot far to the left is a cliff.",
     AXIS_DISTRIBUTION},
    {"weights", "Weights", "Weighted counts: atomics against reductions", "The ceiling reads the keys and the weights.",
     AXIS_DISTRIBUTION, .logarithmic = true},
    {0},
};

/* A topic's workloads, in the order of the picture. */
struct rows {
    struct ranking *rankings;
    size_t count;
    unsigned constant; /* the axes on which they all agree */
};

bool topic_covers(const char *sweep)
{
    for (const struct topic *topic = topics; topic->sweep; topic++)
        if (text_equal(topic->sweep, sweep))
            return true;
    return false;
}

/* These axes of the workload, in words. The type of a weighted total goes without saying. */
static struct label describe(const struct record *record, unsigned axes)
{
    return workload_caption(&record->workload,
                            ~axes | (record->workload.weight_type ? AXIS_BIT(AXIS_COUNTER_TYPE) : 0));
}

static int compare_rows(const void *left, const void *right, void *topic)
{
    const struct workload *a = &((const struct ranking *)left)->first->workload;
    const struct workload *b = &((const struct ranking *)right)->first->workload;
    unsigned inner = AXIS_BIT(((const struct topic *)topic)->rows);
    int order = workload_order(a, b, inner | AXIS_BIT(AXIS_COUNTERS) | AXIS_BIT(AXIS_EVENTS));
    order = order ? order : workload_order(a, b, inner);
    return order ? order : workload_order(a, b, 0);
}

/* The caller frees the rankings. */
static struct rows list_rows(const struct topic *topic, const struct run *run)
{
    struct rows rows = {.constant = ~0u};
    for (struct ranking ranking = {0}; ranking_next(run, &ranking);) {
        if (!text_equal(ranking.first->sweep, topic->sweep) || !ranking.count || !(topic->times || ranking.ceiling))
            continue;
        *APPEND(rows.rankings, rows.count) = ranking;
        for (enum axis axis = 0; axis < AXES; axis++)
            if (axis_get(&ranking.first->workload, axis) != axis_get(&rows.rankings->first->workload, axis))
                rows.constant &= ~AXIS_BIT(axis);
    }
    if (rows.rankings)
        qsort_r(rows.rankings, rows.count, sizeof *rows.rankings, compare_rows, (void *)topic);
    return rows;
}

struct label topic_sentence(const struct topic *topic, const struct run *run, bool names_least)
{
    struct rows rows = list_rows(topic, run);
    struct speedup speedup = {0};
    struct label sentence = {""};
    const char *rival = "";
    for (const struct ranking *row = rows.rankings; row < rows.rankings + rows.count; row++) {
        const struct record *other = topic->times ? plain_atomic(row) : row->ceiling;
        speedup_add(&speedup, row->automatic, other);
        rival = other ? other->strategy : rival;
    }
    free(rows.rankings);
    if (!speedup.worst)
        return sentence;
    if (!topic->times)
        TEXT_SET(sentence.text, "%s reaches %s%% of the ceiling", speedup.worst->strategy,
                 speedup_range(&speedup, 100).text);
    else
        TEXT_SET(sentence.text, "%s is %s times as fast as %s", speedup.worst->strategy,
                 speedup_range(&speedup, 1).text, rival);
    if (names_least && speedup.log_ratios.count > 1)
        TEXT_APPEND(sentence.text, " (least: %s)", describe(speedup.worst, ~rows.constant).text);
    return sentence;
}

/* Labels the rows, with a heading over each group, and fills in their positions. */
static void lay_out(struct series_chart *chart, const struct topic *topic, const struct rows *rows, double *positions)
{
    unsigned inner = rows->constant & AXIS_BIT(topic->rows) ? ~rows->constant : AXIS_BIT(topic->rows);
    double position = 0;
    for (size_t i = 0; i < rows->count; i++) {
        const struct record *first = rows->rankings[i].first;
        struct label heading = describe(first, ~rows->constant & ~inner);
        if (*heading.text && (!i || !along_same_line(first, rows->rankings[i - 1].first, inner)))
            series_heading(chart, ++position, heading.text);
        positions[i] = ++position;
        struct label label = describe(first, inner);
        series_label(chart, position, *label.text ? label.text : "plain");
    }
}

static void add_strategy(struct series_chart *chart, const struct topic *topic, const struct rows *rows,
                         const double *positions, const struct record *member)
{
    chart_add_strategy(chart, member, "");
    for (size_t i = 0; i < rows->count; i++) {
        const struct record *r = ranking_find(&rows->rankings[i], member->strategy);
        if (r && topic->times) {
            series_point(chart, positions[i], r->time_ns / 1000, r->fastest_ns / 1000, r->slowest_ns / 1000);
        } else if (r) {
            double scale = 100 * r->events / record_rate(rows->rankings[i].ceiling);
            series_point(chart, positions[i], scale / r->time_ns, scale / r->slowest_ns, scale / r->fastest_ns);
        }
    }
}

static void add_strategies(struct series_chart *chart, const struct topic *topic, const struct rows *rows,
                           const double *positions)
{
    for (const struct ranking *row = rows->rankings; row < rows->rankings + rows->count; row++)
        for (size_t i = 0; i < row->count; i++) {
            const struct ranking *earlier = rows->rankings;
            while (!ranking_find(earlier, row->ranked[i]->strategy))
                earlier++;
            if (earlier == row)
                add_strategy(chart, topic, rows, positions, row->ranked[i]);
        }
}

static enum status draw(const struct topic *topic, const struct run *run, const struct rows *rows, struct page *page)
{
    struct series_chart chart;
    TRY(series_start(&chart, page, topic->sweep));
    double *positions = memory_zeroed(rows->count, sizeof *positions);
    lay_out(&chart, topic, rows, positions);
    add_strategies(&chart, topic, rows, positions);
    free(positions);
    struct label caption =
        text_f("%s; %s", describe(rows->rankings->first, rows->constant).text, chart_device_caption(run).text);
    return series_draw(&chart, page,
                       (struct series_axes){.title = topic->title,
                                            .caption = caption.text,
                                            .values = topic->times ? "microseconds" : "% of the ceiling",
                                            .mark = topic->times ? NULL : "100",
                                            .log_values = topic->logarithmic});
}

enum status topic_write(const struct topic *topic, const struct run *run, struct page *page)
{
    struct rows rows = list_rows(topic, run);
    if (!rows.rankings)
        return STATUS_OK;
    struct label sentence = topic_sentence(topic, run, true);
    page_box(page, "");
    page_heading(page, 2, topic->heading);
    print_paragraph(page->out, FORMAT_HTML, "%s%s%s", sentence.text, *sentence.text ? ". " : "", topic->how_to_read);
    enum status status = draw(topic, run, &rows, page);
    page_box_end(page);
    free(rows.rankings);
    return status;
}
