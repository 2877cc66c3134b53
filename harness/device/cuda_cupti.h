/* CUPTI, loaded when it is first needed, so that the program runs where there is none. Some toolkits come without it,
 * and its range profiler is in 12.6 and newer. */
#pragma once

#include "cuda_internal.h"

#ifdef WITH_CUPTI
#include <cupti.h>

/* NULL, with a failure text, if the library or the function is missing. */
void *cupti_function(const char *name);

/* Sets the failure text for a result other than success. */
enum status cupti_failure(const char *function, CUptiResult result);

#define CUPTI_TRY(function, ...)                                                                                       \
    do {                                                                                                               \
        __typeof__(function) *loaded_ = cupti_function(#function);                                                     \
        if (!loaded_)                                                                                                  \
            return STATUS_MACHINE;                                                                                     \
        CUptiResult result_ = loaded_(__VA_ARGS__);                                                                    \
        if (result_ != CUPTI_SUCCESS)                                                                                  \
            return cupti_failure(#function, result_);                                                                  \
    } while (0)
#endif
