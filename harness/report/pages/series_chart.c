#include "series_chart.h"

enum status series_start(struct series_chart *chart, const struct page *page, const char *name)
{
    *chart->names.text = *chart->styles.text = *chart->ticks.text = '\0';
    return figure_start(&chart->figure, page->folder.text, name);
}

void series_add(struct series_chart *chart, const char *name, int style, enum stroke stroke)
{
    fputs(*chart->names.text ? "\n\n" : "", chart->figure.data);
    words_add(&chart->names, name);
    TEXT_APPEND(chart->styles.text, "%d %d ", style, stroke);
}

void series_point(struct series_chart *chart, double position, double value, double lowest, double highest)
{
    fprintf(chart->figure.data, "%.12g %g %g %g\n", position, value, lowest, highest);
}

void series_break(struct series_chart *chart)
{
    putc('\n', chart->figure.data);
}

void series_label(struct series_chart *chart, double position, const char *text)
{
    TEXT_APPEND(chart->ticks.text, "%.11e ", position);
    words_add(&chart->ticks, text);
}

void series_heading(struct series_chart *chart, double row, const char *text)
{
    series_label(chart, -row, text);
}

enum status series_draw(struct series_chart *chart, struct page *page, struct series_axes axes)
{
    struct label logarithmic = text_f("log:%s%s", axes.log_positions ? "x" : "", axes.log_values ? "y" : "");
    const char *across = axes.positions ? axes.positions : axes.mark ? axes.mark : "none";
    return page_figure(page, &chart->figure, axes.positions ? "curves" : "dots",
                       (const char *const[]){axes.title, axes.caption, across, axes.values, logarithmic.text,
                                             chart->names.text, chart->styles.text, chart->ticks.text, NULL});
}
