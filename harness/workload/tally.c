#include "tally.h"

#include <stdlib.h>
#include <sys/mman.h>

enum { HUGE_PAGE_BYTES = 2 << 20 };

/* Huge pages halve the time of scattered counting, and that of forking each worker. */
void *tally_array(size_t counters, size_t size)
{
    char *array = calloc(counters, size);
    size_t before_page = -(uintptr_t)array % HUGE_PAGE_BYTES;
    if (array && counters * size > before_page + HUGE_PAGE_BYTES)
        madvise(array + before_page, counters * size - before_page, MADV_HUGEPAGE);
    return array;
}

bool tally_make(struct tally *tally, size_t counters, enum tally_sums sums)
{
    *tally = (struct tally){tally_array(counters, sizeof *tally->totals), NULL, NULL, NULL};
    if (!tally->totals || sums == SUMS_NONE)
        return tally->totals;
    if (sums == SUMS_WHOLE)
        return (tally->whole_sums = tally_array(counters, sizeof *tally->whole_sums));
    return (tally->float_sums = tally_array(counters, sizeof *tally->float_sums)) &&
           (tally->magnitudes = tally_array(counters, sizeof *tally->magnitudes));
}

void tally_free(struct tally *tally)
{
    free(tally->totals);
    free(tally->whole_sums);
    free(tally->float_sums);
    free(tally->magnitudes);
}

void tally_merge(const struct tally *whole, const struct tally *part, size_t counters)
{
    for (size_t key = 0; key < counters; key++) {
        if (!part->totals[key])
            continue;
        whole->totals[key] += part->totals[key];
        if (part->whole_sums)
            whole->whole_sums[key] += part->whole_sums[key];
        if (part->float_sums)
            whole->float_sums[key] += part->float_sums[key];
        if (part->magnitudes)
            whole->magnitudes[key] += part->magnitudes[key];
    }
}
