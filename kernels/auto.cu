// `auto` as a strategy, for keys of every source and type; auto.cuh has the code.
#include "auto.cuh"

static int launch(const count_job *job, const count_plan *)
{
    return auto_launch<GENERATED | STORED>(job);
}

extern "C" const strategy strategy_auto = auto_strategy<&strategy_auto>(launch);
