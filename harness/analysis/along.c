#include "along.h"

static bool varies(const struct run *run, const struct record *record, enum axis axis)
{
    for (const struct record *other = run->records; other < run->records + run->count; other++)
        if (record_is_counting(other) && text_equal(other->sweep, record->sweep) &&
            other->workload.source == record->workload.source &&
            axis_get(&other->workload, axis) != axis_get(&record->workload, axis))
            return true;
    return false;
}

enum axis along_sweep(const struct run *run, const struct record *record)
{
    for (enum axis axis = 0; axis < AXES; axis++)
        if (axis_table[axis].sweep && text_equal(axis_table[axis].sweep, record->sweep) && varies(run, record, axis))
            return axis;
    for (enum axis axis = 0; axis < AXES; axis++)
        if (axis_table[axis].title && varies(run, record, axis))
            return axis;
    return AXIS_NONE;
}

bool along_same_line(const struct record *a, const struct record *b, unsigned axes)
{
    return text_equal(a->sweep, b->sweep) && workload_order(&a->workload, &b->workload, axes) == 0;
}
