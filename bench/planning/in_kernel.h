/* Turns a question to `advise` into one about counting inside a kernel. */
#pragma once

#include "bench/options.h"
#include "harness/workload/case.h"

/* A kernel works out each event's counter in a register, however its values were binned or stored. So the file becomes
 * u32 numbers of counters, with 32-bit weights, and the options that described it go. */
void in_kernel_take_file(struct key_array *file, struct options *options);

/* The same for generated weights. Returns a note for the user, or NULL if they need no change. */
const char *in_kernel_narrow_weights(struct options *options);

/* Simulated events where the workload can be, and otherwise keys in memory. */
const char *in_kernel_source(const struct options *options);

/* The strategy that stands for storing these events and calling the library. */
const char *in_kernel_stored_strategy(const struct workload *workload);

/* The library reads keys from memory, and is not bound by the launch or the shared memory of the user's kernel. */
void in_kernel_free_library(struct bench_case *c);
