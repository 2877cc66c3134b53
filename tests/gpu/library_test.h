/* What the tests of libcountbench on a GPU share. They do without cmocka, which GPU nodes seldom have. */
#pragma once

#include "harness/base/memory.h"
#include "lib/countbench.h"

#include <cuda_runtime_api.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* MANY is enough for a card of 150 SMs to want scratch for each half. */
enum { FEW = 5003, MANY = 10000019, GUARD = 0x5a };

#define REQUIRE(condition) require(condition, #condition, __FILE__, __LINE__)

static _Thread_local char described[100];

static inline void require(bool holds, const char *condition, const char *file, int line)
{
    if (holds)
        return;
    fprintf(stderr, "%s:%d: not so: %s\n  %s\n  %s\n", file, line, condition, described, countbench_message());
    exit(1);
}

static const size_t bytes_of[] = {
    [COUNTBENCH_U8] = 1,  [COUNTBENCH_U16] = 2, [COUNTBENCH_U32] = 4, [COUNTBENCH_U64] = 8,
    [COUNTBENCH_I32] = 4, [COUNTBENCH_I64] = 8, [COUNTBENCH_F32] = 4, [COUNTBENCH_F64] = 8};

static inline void store(void *elements, size_t i, uint32_t type, int64_t value)
{
    if (type == COUNTBENCH_F32)
        ((float *)elements)[i] = (float)value;
    else if (type == COUNTBENCH_F64)
        ((double *)elements)[i] = (double)value;
    else
        memcpy((char *)elements + i * bytes_of[type], &value, bytes_of[type]); /* little-endian */
}
