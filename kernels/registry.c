#include "registry.h"

#ifdef WITH_CUDA
#define IF_CUDA(entry) entry,
#else
#define IF_CUDA(entry)
const struct strategy *const registry_jit[] = {NULL};
#endif

#define GPU(name) extern const struct strategy strategy_##name;
#define CPU(name) extern const struct strategy strategy_cpu_##name;
#define PROBES(name) extern const struct probe_set probes_##name;
#include "registry.def"

const struct strategy *const registry_gpu[] = {
#define GPU(name) IF_CUDA(&strategy_##name)
#define CPU(name)
#define PROBES(name)
#include "registry.def"
    NULL};

const struct strategy *const registry_cpu[] = {
#define GPU(name)
#define CPU(name) &strategy_cpu_##name,
#define PROBES(name)
#include "registry.def"
    NULL};

const struct probe_set *const registry_probes[] = {
#define GPU(name)
#define CPU(name)
#define PROBES(name) IF_CUDA(&probes_##name)
#include "registry.def"
    NULL};
