#pragma once

#include <stddef.h>

/* Calls job(context, i) for each i below count, starting them in order on as many threads as there are CPUs. */
void parallel_for(size_t count, void (*job)(void *context, size_t index), void *context);
