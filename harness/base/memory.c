#include "memory.h"

#include "status.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *memory_checked(void *allocated)
{
    if (!allocated) {
        fputs("countbench: out of memory\n", stderr);
        exit(STATUS_MACHINE);
    }
    return allocated;
}

void *memory_zeroed(size_t count, size_t size)
{
    return memory_checked(calloc(count ? count : 1, size));
}

void *memory_extend(void *array, size_t count, size_t size)
{
    if ((count & (count - 1)) == 0)
        array = memory_checked(reallocarray(array, count ? 2 * count : 1, size));
    memset((char *)array + count * size, 0, size);
    return array;
}
