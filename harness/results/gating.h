/* Which times can decide a verdict. Measuring spends its processes on these, and analysis judges them. */
#pragma once

#include "harness/base/text.h"
#include "kernels/strategy.h"

/* A hazard is a demonstration of a few microseconds: its result counts, its time does not. */
static inline bool time_gates(enum exactness exactness, const char *suite)
{
    return exactness == EXACT && !text_equal(suite, "hazards");
}
