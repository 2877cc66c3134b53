#pragma once

#include "cuda_internal.h"
#include "harness/base/text.h"

/* A device's UUID as nvidia-smi -L spells it: "GPU-..." for a card, and "MIG-..." for a slice of one. */
struct label cuda_identity(int index, const struct cudaDeviceProp *properties);
