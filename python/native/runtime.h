/* The few calls of the CUDA runtime that the binding needs. The Makefile compiles them, so that CMake needs no toolkit.
 */
#pragma once

#include "lib/countbench.h"

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

bool countbench_python_is_capturing(void *stream);

/* Host memory that every device can write to. */
enum countbench_status countbench_python_pin(void **memory, size_t bytes);

/* The host's bytes may change as soon as it returns. */
enum countbench_status countbench_python_upload(void *to, const void *from, size_t bytes, void *stream);

enum countbench_status countbench_python_synchronize(void *stream);

/* Waits until work on the stream has changed a pinned word, but not for the work behind that. */
enum countbench_status countbench_python_await(const volatile uint32_t *word, uint32_t unchanged, void *stream);

#ifdef __cplusplus
}
#endif
