#include "charts.h"

#include "harness/analysis/along.h"
#include "harness/analysis/ranking.h"
#include "harness/base/memory.h"
#include "palette.h"

#include <math.h>
#include <stdlib.h>

/* The cases of one sweep that differ only in strategy and on one axis. */
struct slice {
    const struct record **records;
    size_t count;
    enum axis axis;
    struct label rest; /* what they share, in words */
};

struct label chart_device_caption(const struct run *run)
{
    if (run_is_on_cpu(run))
        return text_f("%s (no GPU)", run_setting(run, "gpu"));
    return text_f("%s, driver %s", run_setting(run, "gpu"), run_setting(run, "driver_version"));
}

static int compare_for_lines(const void *left, const void *right, void *axis)
{
    const struct record *a = *(const struct record *const *)left, *b = *(const struct record *const *)right;
    double x = axis_get(&a->workload, *(enum axis *)axis), y = axis_get(&b->workload, *(enum axis *)axis);
    int order = record_is_ceiling(b) - record_is_ceiling(a);
    order = order ? order : strcmp(a->family, b->family);
    order = order ? order : strcmp(a->strategy, b->strategy);
    return order ? order : (x > y) - (x < y);
}

static struct label legend_name(const struct record *r)
{
    return text_f("%s%s", r->strategy,
                  r->exactness == RACY           ? " (racy)"
                  : r->exactness == UNGUARANTEED ? " (unsafe)"
                                                 : "");
}

/* Crowded plots are split: the strategies that count in global memory on one side, the yardsticks on both. */
static int panel_of(const struct record *r)
{
    return text_listed("ceiling,peer", r->family) ? 0 : text_listed("global,slots,racy", r->family) ? 1 : 2;
}

static double lost_percent(const struct record *r)
{
    return r->events_lost ? 100 * r->events_lost / (r->events * r->workload.stream.hit_rate) : 0;
}

static enum status draw_lines(struct page *page, const struct run *run, const struct slice *slice, bool losses)
{
    struct figure figure;
    struct words names = {""}, styles = {""}, ticks = {""};
    const char *strategy = NULL, *sweep = slice->records[0]->sweep;
    TRY(figure_start(&figure, page->folder.text,
                     text_f("%s%s %s", losses ? "lost " : "", sweep, slice->rest.text).text));
    for (size_t i = 0; i < slice->count; i++) {
        const struct record *r = slice->records[i];
        double x = axis_get(&r->workload, slice->axis);
        if (losses && r->exactness == EXACT)
            continue;
        if (!strategy || !text_equal(strategy, r->strategy)) {
            fputs(strategy ? "\n\n" : "", figure.data);
            strategy = r->strategy;
            words_add(&names, legend_name(r).text);
            TEXT_APPEND(styles.text, "%d %d %d ", palette_style(strategy), r->exactness != EXACT, panel_of(r));
        }
        if (losses)
            fprintf(figure.data, "%.12g %g %g %g\n", x, lost_percent(r), lost_percent(r), lost_percent(r));
        else
            fprintf(figure.data, "%.12g %g %g %g\n", x, record_rate(r), r->events / r->slowest_ns,
                    r->events / r->fastest_ns);
        struct label tick = text_f(" %.11e %s ", x, text_count(x).text);
        if (!strstr(ticks.text, tick.text))
            TEXT_APPEND(ticks.text, "%s", tick.text);
    }
    struct label title = text_f("%s against %s: %s", losses ? "Events lost" : "Throughput",
                                axis_table[slice->axis].title, slice->rest.text);
    return page_figure(page, &figure, "lines",
                       (const char *const[]){title.text, chart_device_caption(run).text, axis_table[slice->axis].title,
                                             losses ? "% of events lost" : "G events/s", losses ? "x" : "xy",
                                             names.text, styles.text, ticks.text, NULL});
}

enum status chart_rate_bars(struct page *page, const struct run *run, const char *name, const char *title,
                            const struct record **records, size_t count)
{
    struct figure figure;
    struct words names = {""}, values = {""};
    bool counting = record_is_counting(records[0]);
    TRY(figure_start(&figure, page->folder.text, name));
    ranking_sort(records, count);
    for (size_t i = 0; i < count; i++) {
        const struct record *r = records[i];
        words_add(&names, legend_name(r).text);
        words_add(&values, text_figure(record_rate(r)).text);
        fprintf(figure.data, "%g %g %g %d\n", record_rate(r), r->events / r->slowest_ns, r->events / r->fastest_ns,
                counting ? palette_style(r->strategy) : -1);
    }
    return page_figure(page, &figure, "bars",
                       (const char *const[]){title, chart_device_caption(run).text,
                                             counting ? "G events/s" : "G operations/s", names.text, values.text,
                                             NULL});
}

static bool is_plottable(const struct record *r)
{
    return record_is_counting(r) && record_timed(r) && r->events;
}

/* Takes the slice that holds run->records[first], and marks its members as taken. */
static void take_slice(const struct run *run, size_t first, bool *taken, struct slice *slice)
{
    const struct record *leader = &run->records[first];
    bool spread_out = false;
    slice->count = 0;
    slice->axis = along_sweep(run, leader);
    for (size_t i = first; i < run->count && text_equal(run->records[i].sweep, leader->sweep); i++) {
        const struct record *r = &run->records[i];
        if (is_plottable(r) && along_same_line(r, leader, AXIS_BIT(slice->axis))) {
            taken[i] = true;
            slice->records[slice->count++] = r;
            spread_out |= !along_same_line(r, leader, 0);
        }
    }
    if (!spread_out)
        slice->axis = AXIS_NONE;
    slice->rest = workload_caption(&leader->workload, AXIS_BIT(slice->axis));
    if (spread_out)
        qsort_r(slice->records, slice->count, sizeof(const struct record *), compare_for_lines, &slice->axis);
}

static bool shows_losses(const struct slice *slice)
{
    for (size_t i = 0; i < slice->count; i++)
        if (slice->records[i]->exactness == RACY)
            return slice->axis != AXIS_NONE && text_listed("counters,threads", slice->records[i]->sweep);
    return false;
}

static void introduce(struct page *page, const struct slice *slice, bool losses)
{
    page_heading(page, 3, text_f("%s: %s", losses ? "Events lost" : "Sweep", slice->records[0]->sweep).text);
    print_paragraph(page->out, FORMAT_HTML, "%s",
                    losses ? "The share of the events missing from the totals. A line at 0 was lucky, not safe."
                    : slice->axis == AXIS_NONE ? "One workload; the longest bar among the exact strategies wins."
                                               : axis_table[slice->axis].how_to_read);
}

static enum status draw_slices(struct page *page, const struct run *run, bool losses)
{
    bool *taken = memory_zeroed(run->count, sizeof *taken);
    struct slice slice = {.records = memory_zeroed(run->count, sizeof(const struct record *))};
    const char *introduced = NULL;
    enum status status = STATUS_OK;
    for (size_t i = 0; i < run->count && status == STATUS_OK; i++) {
        const char *sweep = run->records[i].sweep;
        if (taken[i] || !is_plottable(&run->records[i]))
            continue;
        take_slice(run, i, taken, &slice);
        if (losses && !shows_losses(&slice))
            continue;
        if (!introduced || !text_equal(introduced, sweep))
            introduce(page, &slice, losses);
        introduced = sweep;
        status = slice.axis != AXIS_NONE ? draw_lines(page, run, &slice, losses)
                                         : chart_rate_bars(page, run, text_f("%s %s", sweep, slice.rest.text).text,
                                                           slice.rest.text, slice.records, slice.count);
    }
    free(slice.records);
    free(taken);
    return status;
}

enum status chart_sweeps(struct page *page, const struct run *run)
{
    TRY(draw_slices(page, run, false));
    return draw_slices(page, run, true);
}
