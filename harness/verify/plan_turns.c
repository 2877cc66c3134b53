#include "plan_turns.h"

#include "harness/base/memory.h"

#include <sys/param.h>

/* Each step of the scan adds this fraction to the size. Two turns within a step may hide each other. */
enum { STEP_DIVISOR = 64 };

struct point {
    uint64_t size;
    struct count_plan plan;
};

static struct point point_at(const struct strategy *strategy, struct count_job job, enum plan_axis axis, uint64_t size)
{
    struct point point = {.size = size};
    if (axis == ALONG_COUNTERS)
        job.counters = (uint32_t)size;
    else
        job.events = size * job_rows(&job);
    if (strategy->plan(&job, &point.plan))
        point.plan = (struct count_plan){0};
    return point;
}

/* `slack` is the growth that rounding may cause. */
static bool jumps(size_t before, size_t after, size_t slack)
{
    return MAX(before, after) > MIN(before, after) * 3 / 2 + slack;
}

/* Within one route, a plan grows smoothly. Shared memory falls where a window is added or a field narrowed.
 */
static bool plan_changes(const struct count_plan *before, const struct count_plan *after)
{
    return after->shared_bytes < before->shared_bytes || jumps(before->shared_bytes, after->shared_bytes, 4096) ||
           jumps(before->scratch_bytes, after->scratch_bytes, 4096) || jumps(before->blocks, after->blocks, 0) ||
           jumps(before->block, after->block, 0);
}

static bool turns(const struct point *before, const struct point *after)
{
    return before->plan.route != after->plan.route || plan_changes(&before->plan, &after->plan);
}

static void add_size(struct plan_turns *found, uint64_t size)
{
    if (!found->count || found->sizes[found->count - 1] < size)
        *APPEND(found->sizes, found->count) = size;
}

struct plan_turns plan_turns_find(const struct strategy *strategy, struct count_job job, enum plan_axis axis)
{
    struct plan_turns found = {0};
    uint64_t most = axis == ALONG_COUNTERS ? job.counters : job.events / job_rows(&job);
    for (struct point before = point_at(strategy, job, axis, 1), after; before.size < most; before = after) {
        after = point_at(strategy, job, axis, MIN(before.size + before.size / STEP_DIVISOR + 1, most));
        while (turns(&before, &after) && before.size + 1 < after.size) {
            struct point middle = point_at(strategy, job, axis, (before.size + after.size) / 2);
            *(turns(&before, &middle) ? &after : &before) = middle;
        }
        if (turns(&before, &after)) {
            add_size(&found, before.size);
            add_size(&found, after.size);
        }
    }
    return found;
}
