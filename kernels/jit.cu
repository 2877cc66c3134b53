// A second copy of a few strategies, built as PTX alone, so that the installed driver has to compile them.
//
// CUDA_FORCE_PTX_JIT, which `run --jit` sets, takes seconds in every process: too long for the default run.
#include "dispatch/partition.cuh"

#define strategy_ceiling jit_ceiling
#define strategy_shared_atomic jit_shared_atomic
#define strategy_partition jit_partition

namespace jit_1
{
#include "ceiling.cu"
}
namespace jit_2
{
#include "shared_atomic.cu"
}
namespace jit_3
{
#include "partition.cu"
}

extern "C" const strategy *const registry_jit[] = {&jit_1::jit_ceiling, &jit_2::jit_shared_atomic,
                                                   &jit_3::jit_partition, nullptr};
