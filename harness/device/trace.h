/* Nested NVTX ranges, which name cases and phases in a profiler's timeline. */
#pragma once

void trace_begin(const char *name);
void trace_end(void);
