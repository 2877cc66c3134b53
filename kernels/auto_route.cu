// auto.h, for host code in C.
#include "auto.cuh"

extern "C" route auto_route(const count_job *job)
{
    return auto_choose(job);
}
