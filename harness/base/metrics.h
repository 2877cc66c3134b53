/* Figures that only some cases have; each becomes a row of metrics.csv. */
#pragma once

enum { METRICS_MAX = 20 };

struct metrics {
    int count;
    struct {
        char name[64];
        double value;
    } items[METRICS_MAX];
};

/* Beyond METRICS_MAX, a metric is left out. */
void metrics_add(struct metrics *metrics, const char *name, double value);
