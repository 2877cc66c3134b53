/* Which hardware counters a chip has, and the figures that are made of them. None of this needs a GPU. */
#pragma once

#include "cuda_cupti.h"

#ifdef WITH_RANGE_PROFILER
#include "harness/base/text.h"

#include <cupti_profiler_host.h>

#define PARAMETERS(type, ...) ((type##_Params){.structSize = type##_Params_STRUCT_SIZE, __VA_ARGS__})

enum { CHOSEN_MAX = 16 };

struct counter_choice {
    CUpti_Profiler_Host_Object *host; /* configured for the counters in `names` */
    size_t count;
    const char *names[CHOSEN_MAX];
    const char *figures[CHOSEN_MAX]; /* that each is a part of; the parts of one stand together */
    struct label dropped;            /* the figures that the chip cannot give */
};

/* Fails if the chip, such as "GH100", gives no figure at all. */
enum status counter_choice_make(const char *chip, struct counter_choice *choice);

/* Adds the figures, given a value for each chosen counter. */
void counter_choice_report(const struct counter_choice *choice, const double *values, uint64_t events,
                           struct metrics *metrics);
#endif
