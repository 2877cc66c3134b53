#include "key_summary.h"

#include "key_cells.h"

#include <stdlib.h>

/* Past this, most counters would stay empty, and the keys that hit are sorted instead. */
enum { COUNTERS_AN_EVENT_MAX = 4 };

/* The keys must come in rising order. */
static void add_total(struct key_summary *summary, uint64_t key, uint64_t total)
{
    summary->distinct += total > 0;
    summary->hits += total;
    if (total > summary->top_count) {
        summary->top_key = key;
        summary->top_count = total;
    }
}

struct key_summary key_summarise(const uint64_t *totals, uint32_t counters)
{
    struct key_summary summary = {0};
    for (uint32_t key = 0; key < counters; key++)
        add_total(&summary, key, totals[key]);
    return summary;
}

static int compare_keys(const void *left, const void *right)
{
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

static struct key_summary summarise_hits(uint32_t *keys, uint64_t count)
{
    struct key_summary summary = {0};
    qsort(keys, count, sizeof *keys, compare_keys);
    for (uint64_t first = 0, i = 1; i <= count; i++)
        if (i == count || keys[i] != keys[first]) {
            add_total(&summary, keys[first], i - first);
            first = i;
        }
    return summary;
}

enum status key_summarise_array(const struct key_array *array, uint64_t rows, struct key_summary *summary)
{
    uint32_t counters = (uint32_t)rows * array->counters;
    bool dense = counters / COUNTERS_AN_EVENT_MAX <= array->count;
    uint64_t *totals = dense ? calloc(counters, sizeof *totals) : NULL;
    uint32_t *keys = dense ? NULL : calloc(array->count, sizeof *keys);
    if (!totals && !keys)
        return FAIL(STATUS_MACHINE, "there is no memory to count the keys");
    const struct key_cells cells = key_cells_of(array, array->counters);
    uint64_t hits = 0, event = 0;
    long double weight_sum = 0;
    for (uint32_t row_start = 0; row_start < counters; row_start += array->counters)
        for (uint64_t end = event + array->count / rows; event < end; event++) {
            uint32_t cell = key_cell(&cells, event);
            if (cell == KEY_MISS)
                continue;
            if (totals)
                totals[row_start + cell]++;
            else
                keys[hits++] = row_start + cell;
            if (array->weights)
                weight_sum += key_array_weight(array, event);
        }
    *summary = totals ? key_summarise(totals, counters) : summarise_hits(keys, hits);
    summary->weight_sum = weight_sum;
    key_cells_free(&cells);
    free(totals);
    free(keys);
    return STATUS_OK;
}
