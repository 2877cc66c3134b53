#include "registry.h"

#ifdef WITH_CUDA
#define IF_CUDA(entry) entry,
#else
#define IF_CUDA(entry)
const struct strategy *const registry_jit[] = {NULL};
#endif

/* `auto` is measured through libcountbench: see bench/auto.cu. */
#define strategy_auto strategy_library
#define strategy_weighted_auto strategy_weighted_library
#define strategy_rows_auto strategy_rows_library
#define strategy_ranks_auto strategy_ranks_library

#define GPU(name) extern const struct strategy strategy_##name;
#define WEIGHTED(name) extern const struct strategy strategy_weighted_##name;
#define ROWS(name) extern const struct strategy strategy_rows_##name;
#define RANKS(name) extern const struct strategy strategy_ranks_##name;
#define CPU(name) extern const struct strategy strategy_cpu_##name;
#define PROBES(name) extern const struct probe_set probes_##name;
#include "registry.def"

const struct strategy *const registry_gpu[] = {
#define GPU(name) IF_CUDA(&strategy_##name)
#include "registry.def"
    NULL};

const struct strategy *const registry_weighted[] = {
#define WEIGHTED(name) IF_CUDA(&strategy_weighted_##name)
#include "registry.def"
    NULL};

const struct strategy *const registry_rows[] = {
#define ROWS(name) IF_CUDA(&strategy_rows_##name)
#include "registry.def"
    NULL};

const struct strategy *const registry_ranks[] = {
#define RANKS(name) IF_CUDA(&strategy_ranks_##name)
#include "registry.def"
    NULL};

const struct strategy *const registry_cpu[] = {
#define CPU(name) &strategy_cpu_##name,
#include "registry.def"
    NULL};

const struct probe_set *const registry_probes[] = {
#define PROBES(name) IF_CUDA(&probes_##name)
#include "registry.def"
    NULL};
