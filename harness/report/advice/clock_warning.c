#include "clock_warning.h"

#include "harness/base/memory.h"
#include "harness/base/statistics.h"

#include <stdlib.h>

struct label clock_warning(const struct run *run)
{
    double *clocks = NULL;
    size_t count = 0;
    for (const struct record *r = run->records; r < run->records + run->count; r++)
        if (r->clock_mhz > 0)
            *APPEND(clocks, count) = r->clock_mhz;
    if (!count)
        return (struct label){0};
    statistics_sort(clocks, count);
    /* A healthy card dips for a few cases. */
    double low = clocks[count / 20], high = clocks[count - 1 - count / 20];
    free(clocks);
    if (low >= 0.8 * high)
        return (struct label){0};
    return text_f("The SM clock moved between %.0f and %.0f MHz, so times, shares and winners may mislead. "
                  "nvidia-smi -q -d PERFORMANCE,POWER shows what holds the card back.",
                  low, high);
}
