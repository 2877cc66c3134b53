/* How `auto` would count a job. Valid C11 and C++. */
#pragma once

#include "strategy.h"

#ifdef __cplusplus
extern "C" {
#endif

enum route { BY_ONE_BLOCK, BY_OWNERS, BY_SHARED_MEMORY, BY_SCOUTING, BY_COMBINING, BY_ROWS };

/* Goes by the job's sizes and limits alone, so it needs no GPU. */
enum route auto_route(const struct count_job *job);

#ifdef __cplusplus
}
#endif
