// A second copy of a few strategies and primitives, built as PTX alone, so that the installed driver has to compile
// them.
//
// CUDA_FORCE_PTX_JIT, which `run --jit` sets, takes seconds in every process: too long for the default run.
#include "dispatch/partition.cuh"
#include "primitives/atomic_kernel.cuh"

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

#define PRIMITIVE(group, name, summary, Value, ...)                                                                    \
    make_primitive<Value, experiment{__VA_ARGS__}, BY_DRIVER>("jit", "jit_" name, summary)

static constexpr probe probes[] = {
#include "primitives/compiler_sensitive.def"
};

extern "C" const probe_set probes_jit = {"primitives", probes, std::size(probes)};
