// The library's instances of `auto`: every type of stored key, and no generated ones.
#include "internal.h"

#include "kernels/auto.cuh"

static int launch(const count_job *job, const count_plan *)
{
    return auto_launch<STORED>(job);
}

const strategy library_stored_auto = auto_strategy<&library_stored_auto>(launch);
