#include "registry.h"

#define GPU(name) extern const struct strategy strategy_##name;
#define CPU(name) extern const struct strategy strategy_cpu_##name;
#include "registry.def"
#undef GPU
#undef CPU

const struct strategy *const registry_gpu[] = {
#ifdef WITH_CUDA
#define GPU(name) &strategy_##name,
#define CPU(name)
#include "registry.def"
#undef GPU
#undef CPU
#endif
    NULL};

const struct strategy *const registry_cpu[] = {
#define GPU(name)
#define CPU(name) &strategy_cpu_##name,
#include "registry.def"
    NULL};
