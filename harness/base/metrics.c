#include "metrics.h"

#include "text.h"

void metrics_add(struct metrics *metrics, const char *name, double value)
{
    if (metrics->count == METRICS_MAX)
        return;
    TEXT_SET(metrics->items[metrics->count].name, "%s", name);
    metrics->items[metrics->count++].value = value;
}
