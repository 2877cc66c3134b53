#include "borrowing.h"

#include "harness/base/memory.h"

#include <math.h>
#include <stdlib.h>

/* One disturbed run must not make a case look noisy on every card. */
#define LENT_VARIANCE_MAX (0.03 * 0.03)

struct borrower {
    const char *gpu;
    struct change *change;
};

static int compare_borrowers(const void *left, const void *right)
{
    const struct borrower *a = left, *b = right;
    int order = strcmp(a->change->after->name, b->change->after->name);
    return order ? order : strcmp(a->gpu, b->gpu);
}

static void share(const struct borrower *first, const struct borrower *end)
{
    double squares = 0, freedom = 0;
    for (const struct borrower *b = first; b < end; b++)
        for (int side = 0; side < 2; side++) {
            const struct moments *times = &(side ? b->change->after : b->change->before)->log_times;
            squares += fmin(moments_variance(times), LENT_VARIANCE_MAX) * (times->count - 1);
            freedom += times->count - 1;
        }
    for (const struct borrower *b = first; b < end; b++)
        if (squares > freedom * b->change->expected_variance)
            change_expect(b->change, squares / freedom);
}

void borrow_from_other_gpus(struct comparison *comparison)
{
    struct borrower *all = memory_zeroed(comparison->list.count, sizeof *all), *end = all;
    for (size_t i = 0; i < comparison->list.count; i++) {
        struct change *change = &comparison->list.changes[i];
        if (change->tested)
            *end++ = (struct borrower){run_setting(comparison->pairings[change->group].after, "gpu"), change};
    }
    qsort(all, (size_t)(end - all), sizeof *all, compare_borrowers);
    for (const struct borrower *first = all, *next = all; first < end; first = next) {
        while (next < end && !compare_borrowers(first, next))
            next++;
        if (next - first > 1)
            share(first, next);
    }
    free(all);
}
