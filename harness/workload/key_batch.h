/* A generated stream's keys on the host, many at a time. A run's references take tens of billions of them. */
#pragma once

#include "kernels/input/generator.h"

enum { KEY_BATCH = 256 };

/* stream_key for the indexes from `first` on. */
void key_batch_generate(struct key_generator generator, uint64_t first, uint32_t keys[KEY_BATCH]);
