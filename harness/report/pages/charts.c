#include "charts.h"

#include "harness/analysis/along.h"
#include "harness/base/memory.h"
#include "harness/report/formats/palette.h"

#include <math.h>
#include <stdlib.h>

enum { CURVES_MAX = 12, FIRST_PICTURE_CURVES_MAX = 6 };

/* The cases of one sweep that differ only in strategy and on one axis, in order along it. */
struct slice {
    const struct record **records;
    size_t count;
    enum axis axis;    /* AXIS_NONE for a single workload */
    struct label rest; /* what they share, in words */
};

/* Which of a slice's strategies a picture shows, and how. */
struct view {
    const char *name, *title;
    bool (*shows)(const struct record *record);
    bool losses, linear, glossed;
};

/* A strategy of a slice. */
struct curve {
    const struct record *first;
    struct moments log_rates;
};

struct label chart_device_caption(const struct run *run)
{
    if (run_is_on_cpu(run))
        return text_f("%s (no GPU)", run_setting(run, "gpu"));
    return text_f("%s, driver %s", run_setting(run, "gpu"), run_setting(run, "driver_version"));
}

static struct label legend_name(const struct record *r)
{
    return text_f("%s%s", r->strategy,
                  r->exactness == RACY           ? " (racy)"
                  : r->exactness == UNGUARANTEED ? " (unsafe)"
                                                 : "");
}

void chart_add_strategy(struct series_chart *chart, const struct record *record, const char *gloss)
{
    series_add(chart, text_f("%s%s", legend_name(record).text, gloss).text, palette_style(record->strategy),
               record->exactness != EXACT           ? STROKE_DASHED
               : text_equal(record->family, "auto") ? STROKE_BAND
                                                    : STROKE_SOLID);
}

static bool is_plottable(const struct record *r)
{
    return record_is_counting(r) && record_timed(r) && r->events;
}

static bool is_inexact(const struct record *r)
{
    return r->exactness != EXACT;
}

static bool is_textbook(const struct record *r)
{
    return palette_look(r->strategy).role >= ROLE_TEXTBOOK;
}

/* A crowded picture is split in two, with the yardsticks in both. */
static bool is_of_first_half(const struct record *r)
{
    return !text_listed("global,slots,private,racy", r->family);
}

static bool is_of_second_half(const struct record *r)
{
    return !is_of_first_half(r) || text_listed("ceiling,auto", r->family);
}

static int compare_curves(const void *left, const void *right)
{
    const struct curve *a = left, *b = right;
    int order = is_inexact(a->first) - is_inexact(b->first);
    order = order ? order : record_is_ceiling(b->first) - record_is_ceiling(a->first);
    return order ? order : (a->log_rates.mean < b->log_rates.mean) - (a->log_rates.mean > b->log_rates.mean);
}

/* The exact strategies come first, and of them the fastest, which is thus drawn on top. The caller frees them. */
static struct curve *list_curves(const struct slice *slice, bool (*shows)(const struct record *), size_t *count)
{
    struct curve *curves = memory_zeroed(slice->count, sizeof *curves);
    *count = 0;
    for (const struct record **r = slice->records; r < slice->records + slice->count; r++) {
        size_t i = 0;
        if (!shows(*r))
            continue;
        while (i < *count && !text_equal(curves[i].first->strategy, (*r)->strategy))
            i++;
        if (i == *count)
            curves[(*count)++].first = *r;
        moments_add(&curves[i].log_rates, log(record_rate(*r)));
    }
    qsort(curves, *count, sizeof *curves, compare_curves);
    return curves;
}

static size_t count_curves(const struct slice *slice, bool (*shows)(const struct record *))
{
    size_t count;
    free(list_curves(slice, shows, &count));
    return count;
}

static void add_point(struct series_chart *chart, double position, const struct record *r, bool losses)
{
    double lost = r->events_lost ? 100 * r->events_lost / (r->events * r->workload.stream.hit_rate) : 0;
    if (losses)
        series_point(chart, position, lost, lost, lost);
    else
        series_point(chart, position, record_rate(r), r->events / r->slowest_ns, r->events / r->fastest_ns);
}

static enum status draw_curves(struct page *page, const struct run *run, const struct slice *slice, struct view view)
{
    struct series_chart chart;
    const struct record **end = slice->records + slice->count;
    size_t count;
    TRY(series_start(&chart, page, view.name));
    struct curve *curves = list_curves(slice, view.shows, &count);
    for (const struct curve *curve = curves; curve < curves + count; curve++) {
        struct label gloss = palette_look(curve->first->strategy).words;
        bool glossed = view.glossed && is_textbook(curve->first) && *gloss.text;
        chart_add_strategy(&chart, curve->first, glossed ? text_f(" (%s)", gloss.text).text : "");
        for (const struct record **r = slice->records; r < end; r++)
            if (text_equal((*r)->strategy, curve->first->strategy) && view.shows(*r))
                add_point(&chart, axis_get(&(*r)->workload, slice->axis), *r, view.losses);
    }
    free(curves);
    for (const struct record **r = slice->records; r < end; r++)
        if (r == slice->records || !along_same_line(*r, r[-1], 0))
            series_label(&chart, axis_get(&(*r)->workload, slice->axis), axis_words(&(*r)->workload, slice->axis).text);
    return series_draw(
        &chart, page,
        (struct series_axes){.title = view.title,
                             .caption = text_f("%s; %s", slice->rest.text, chart_device_caption(run).text).text,
                             .positions = slice->axis == AXIS_COUNTERS ? "counters (fewer mean more contention)"
                                                                       : axis_table[slice->axis].title,
                             .values = view.losses ? "% of events lost" : "G events/s",
                             .log_positions = true,
                             .log_values = !view.losses && !view.linear});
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

/* The caller frees the slice's records. */
static struct slice take_slice(const struct run *run, const struct record *member, enum axis axis)
{
    struct slice slice = {.axis = AXIS_NONE};
    for (const struct record *r = run->records; r < run->records + run->count; r++)
        if (is_plottable(r) && along_same_line(r, member, AXIS_BIT(axis))) {
            *APPEND(slice.records, slice.count) = r;
            slice.axis = along_same_line(r, member, 0) ? slice.axis : axis;
        }
    slice.rest = workload_caption(&member->workload, AXIS_BIT(slice.axis));
    return slice;
}

enum status chart_contention(struct page *page, const struct run *run, const struct grid *grid)
{
    struct slice slice = take_slice(run, grid->cells->ranked[0], AXIS_COUNTERS);
    bool crowded =
        count_curves(&slice, is_plottable) > FIRST_PICTURE_CURVES_MAX && count_curves(&slice, is_textbook) > 2;
    struct view view = {.name = "contention",
                        .title = "Ways to count, across contention",
                        .shows = crowded ? is_textbook : is_plottable,
                        .glossed = true};
    enum status status = slice.axis == AXIS_NONE
                             ? chart_rate_bars(page, run, view.name, slice.rest.text, slice.records, slice.count)
                             : draw_curves(page, run, &slice, view);
    free(slice.records);
    return status;
}

static enum status draw_slice(struct page *page, const struct run *run, const struct slice *slice, const char *sweep)
{
    struct label name = text_f("%s %s", sweep, slice->rest.text);
    if (slice->axis == AXIS_NONE)
        return chart_rate_bars(page, run, name.text, slice->rest.text, slice->records, slice->count);
    struct label title = text_f("Throughput against %s", axis_table[slice->axis].title);
    if (count_curves(slice, is_plottable) <= CURVES_MAX || !count_curves(slice, is_of_first_half) ||
        !count_curves(slice, is_of_second_half))
        return draw_curves(page, run, slice,
                           (struct view){.name = name.text, .title = title.text, .shows = is_plottable});
    TRY(draw_curves(page, run, slice,
                    (struct view){.name = name.text,
                                  .title = text_f("%s: shared memory, and peers", title.text).text,
                                  .shows = is_of_first_half,
                                  .linear = true}));
    return draw_curves(page, run, slice,
                       (struct view){.name = text_f("global %s", name.text).text,
                                     .title = text_f("%s: global or private copies", title.text).text,
                                     .shows = is_of_second_half});
}

static enum status draw_losses(struct page *page, const struct run *run, const struct slice *slice, const char *sweep)
{
    if (slice->axis == AXIS_NONE || !count_curves(slice, is_inexact))
        return STATUS_OK;
    return draw_curves(page, run, slice,
                       (struct view){.name = text_f("lost %s %s", sweep, slice->rest.text).text,
                                     .title = text_f("Events lost against %s", axis_table[slice->axis].title).text,
                                     .shows = is_inexact,
                                     .losses = true});
}

enum status chart_sweep(struct page *page, const struct run *run, const char *sweep, bool losses)
{
    bool *drawn = memory_zeroed(run->count, sizeof *drawn);
    enum status status = STATUS_OK;
    for (size_t i = 0; i < run->count && status == STATUS_OK; i++) {
        const struct record *r = &run->records[i];
        if (drawn[i] || !is_plottable(r) || !text_equal(r->sweep, sweep))
            continue;
        struct slice slice = take_slice(run, r, along_sweep(run, r));
        for (size_t member = 0; member < slice.count; member++)
            drawn[slice.records[member] - run->records] = true;
        status = (losses ? draw_losses : draw_slice)(page, run, &slice, sweep);
        free(slice.records);
    }
    free(drawn);
    return status;
}
