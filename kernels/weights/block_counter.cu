#include "../strategy.h"

static const char *plan_nothing(const count_job *, count_plan *)
{
    return "PLACEHOLDER";
}

extern "C" const strategy strategy_weighted_block_counter = {"block_counter", "global", "",          EXACT,
                                                             false,           false,    plan_nothing};
