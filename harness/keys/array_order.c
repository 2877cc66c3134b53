#include "array_order.h"

#include <stdlib.h>

bool array_orders_agree(const struct array_shape *a, const struct array_shape *b)
{
    if (!a->fortran || !b->fortran)
        return a->fortran == b->fortran;
    return a->axes == b->axes && memcmp(a->lengths, b->lengths, a->axes * sizeof *a->lengths) == 0;
}

enum status array_ravel(const struct array_shape *shape, enum key_type type, void **values)
{
    if (!shape->fortran)
        return STATUS_OK;
    size_t bytes = key_bytes(type);
    uint64_t count = 1;
    for (unsigned axis = 0; axis < shape->axes; axis++)
        count *= shape->lengths[axis];
    char *by_rows = malloc(count * bytes);
    if (!by_rows)
        return FAIL(STATUS_MACHINE, "there is no memory to put an array in Fortran order into rows");
    for (uint64_t from = 0; from < count; from++) {
        uint64_t to = 0, rest = from;
        for (unsigned axis = 0; axis < shape->axes; rest /= shape->lengths[axis++])
            to = to * shape->lengths[axis] + rest % shape->lengths[axis];
        memcpy(by_rows + to * bytes, (const char *)*values + from * bytes, bytes);
    }
    free(*values);
    *values = by_rows;
    return STATUS_OK;
}
