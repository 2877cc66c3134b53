/* A chart of named series: as curves along an axis, or as dots in rows. */
#pragma once

#include "page.h"

enum stroke { STROKE_SOLID, STROKE_DASHED, STROKE_BAND /* wide and pale, beneath the others */ };

struct series_chart {
    struct figure figure;
    struct words names, styles, ticks;
};

enum status series_start(struct series_chart *chart, const struct page *page, const char *name);

/* Starts a series, which must get a point. `style` is from palette_style. */
void series_add(struct series_chart *chart, const char *name, int style, enum stroke stroke);
void series_point(struct series_chart *chart, double position, double value, double lowest, double highest);

/* Between two points that no line is to join. */
void series_break(struct series_chart *chart);

/* Labels a position; they go in order. Dots need a label or a heading for each row, from row 1 on. So do curves that
 * stand in panels, of which each starts with a heading. */
void series_label(struct series_chart *chart, double position, const char *text);
void series_heading(struct series_chart *chart, double row, const char *text);

struct series_axes {
    const char *title, *caption, *values;
    const char *positions; /* what curves run along; NULL draws dots */
    const char *mark;      /* dots: a value to mark with a line, or NULL */
    bool log_positions, log_values;
};

enum status series_draw(struct series_chart *chart, struct page *page, struct series_axes axes);
