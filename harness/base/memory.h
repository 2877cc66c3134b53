/* Allocation of bookkeeping, whose failure ends the program. Buffers that grow with a workload use malloc and fail
 * softly. */
#pragma once

#include <stddef.h>

#define LENGTH(array) (sizeof(array) / sizeof(array)[0])

/* Returns its argument, which is the result of an allocation. */
__attribute__((returns_nonnull)) void *memory_checked(void *allocated);

__attribute__((returns_nonnull)) void *memory_zeroed(size_t count, size_t size);

/* Makes room for element `count` of an array that has only ever grown this way, and zeroes it. */
__attribute__((returns_nonnull)) void *memory_extend(void *array, size_t count, size_t size);

/* Appends a zeroed element and yields its address. */
#define APPEND(array, count) ((array) = memory_extend((array), (count), sizeof *(array)), &(array)[(count)++])
