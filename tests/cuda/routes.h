/* The route that a strategy would take. It needs no GPU. */
#pragma once

#include "kernels/strategy.h"

extern const struct strategy strategy_auto;

static inline const char *route_name(const struct strategy *strategy, const struct count_job *job)
{
    struct count_plan plan = {0};
    return strategy->plan(job, &plan) ? "none" : strategy->routes[plan.route - 1];
}
