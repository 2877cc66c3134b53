/* For code that is also built without the CUDA Toolkit. */
#pragma once

#include "harness/base/status.h"

/* Fails if the driver is too old for this build, or sees no GPU. */
enum status cuda_count_gpus(int *count);
