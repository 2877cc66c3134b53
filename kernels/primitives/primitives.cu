// The atomic instructions themselves: the cases that teach something, each differing from its neighbours in one way.
// The rounds are chosen so that a launch takes some hundreds of microseconds on an H100.
#include "atomic_kernel.cuh"

using u32 = uint32_t;

#define PRIMITIVE(group, name, summary, Value, ...) make_primitive<Value, experiment{__VA_ARGS__}>(group, name, summary)

// clang-format off
static constexpr probe probes[] = {
    PRIMITIVE("global_ops", "global_add_u32", "add, a word for each thread", u32, GLOBAL, ADD_ONE, 256),
    PRIMITIVE("global_ops", "global_add_u32_used", "add, using the result", u32, GLOBAL, ADD_ONE, 256, OWN_WORD, USED),
    PRIMITIVE("global_ops", "global_add_u64", "64-bit add", u64, GLOBAL, ADD_ONE, 256),
    PRIMITIVE("global_ops", "global_add_f32", "float add", float, GLOBAL, ADD_ONE, 256),
    PRIMITIVE("global_ops", "global_add_f64", "double add", double, GLOBAL, ADD_ONE, 256),
    PRIMITIVE("global_ops", "global_add_f16", "half add", __half, GLOBAL, ADD_ONE, 128),
    PRIMITIVE("global_ops", "global_add_f32x4", "add of four floats", float4, GLOBAL, ADD_ONE, 64),
    PRIMITIVE("global_ops", "global_max", "atomicMax", u32, GLOBAL, MAX, 256),
    PRIMITIVE("global_ops", "global_exch", "atomicExch", u32, GLOBAL, EXCH, 256),
    PRIMITIVE("global_ops", "global_cas_loop", "add by a CAS loop that never retries", u32, GLOBAL, CAS_LOOP, 256),

    PRIMITIVE("scopes", "scope_block", "atomicAdd_block", u32, GLOBAL, ADD_BLOCK, 256),
    PRIMITIVE("scopes", "scope_device", "atomicAdd", u32, GLOBAL, ADD_ONE, 256),
    PRIMITIVE("scopes", "scope_system", "atomicAdd_system", u32, GLOBAL, ADD_SYSTEM, 256),
    PRIMITIVE("scopes", "atomic_ref_relaxed", "cuda::atomic_ref, device scope, relaxed", u32, GLOBAL, REF_RELAXED, 256),
    PRIMITIVE("scopes", "atomic_ref_default", "cuda::atomic_ref with its default scope and order", u32, GLOBAL, REF_DEFAULT, 16),

    PRIMITIVE("aggregation", "aggregation_off", "one global word, at an address the compiler cannot predict", u32, GLOBAL, ADD_ONE, 4, ONE_WORD),
    PRIMITIVE("aggregation", "aggregation_on", "one global word, at an address it knows is uniform", u32, GLOBAL, ADD_ONE, 128, KNOWN_WORD),

    PRIMITIVE("spacing", "spacing_4", "32 counters 4 bytes apart", u32, GLOBAL, ADD_ONE, 4, SPACED_WORDS, UNUSED, 4),
    PRIMITIVE("spacing", "spacing_32", "32 counters a sector apart", u32, GLOBAL, ADD_ONE, 4, SPACED_WORDS, UNUSED, 32),
    PRIMITIVE("spacing", "spacing_128", "32 counters a cache line apart", u32, GLOBAL, ADD_ONE, 4, SPACED_WORDS, UNUSED, 128),
    PRIMITIVE("spacing", "spacing_1024", "32 counters 1024 bytes apart", u32, GLOBAL, ADD_ONE, 4, SPACED_WORDS, UNUSED, 1024),
    PRIMITIVE("spacing", "spacing_4096", "32 counters 4096 bytes apart", u32, GLOBAL, ADD_ONE, 4, SPACED_WORDS, UNUSED, 4096),

    PRIMITIVE("shared_ops", "shared_add_1", "add a literal 1, a word for each thread", u32, SHARED, ADD_ONE, 4096),
    PRIMITIVE("shared_ops", "shared_add_value", "add a value", u32, SHARED, ADD_VALUE, 4096),
    PRIMITIVE("shared_ops", "shared_add_used", "add 1, using the result", u32, SHARED, ADD_ONE, 4096, OWN_WORD, USED),
    PRIMITIVE("shared_ops", "shared_add_u64", "64-bit add", u64, SHARED, ADD_ONE, 1024),
    PRIMITIVE("shared_ops", "shared_add_f32", "float add", float, SHARED, ADD_ONE, 1024),
    PRIMITIVE("shared_ops", "shared_add_f64", "double add", double, SHARED, ADD_ONE, 1024),
    PRIMITIVE("shared_ops", "shared_max", "atomicMax", u32, SHARED, MAX, 4096),
    PRIMITIVE("shared_ops", "shared_exch", "atomicExch", u32, SHARED, EXCH, 4096),
    PRIMITIVE("shared_ops", "shared_cas_loop", "add by a CAS loop that never retries", u32, SHARED, CAS_LOOP, 1024),
    PRIMITIVE("shared_ops", "cluster_add", "add in another block's shared memory", u32, CLUSTER, ADD_ONE, 512),
    PRIMITIVE("shared_ops", "cluster_add_used", "add in another block's shared memory, using the result", u32, CLUSTER, ADD_ONE, 512, OWN_WORD, USED),

    PRIMITIVE("shared_contention", "contended_add_1", "a block adds a literal 1 to one shared word", u32, SHARED, ADD_ONE, 4096, ONE_WORD),
    PRIMITIVE("shared_contention", "contended_add_value", "a block adds a value to one shared word", u32, SHARED, ADD_VALUE, 256, ONE_WORD),
    PRIMITIVE("shared_contention", "contended_add_used", "a block adds 1 to one shared word, using the result", u32, SHARED, ADD_ONE, 256, ONE_WORD, USED),

#include "compiler_sensitive.def"

    PRIMITIVE("latency", "chain_global_u32", "add, each waiting for the last", u32, GLOBAL, ADD_ONE, 512, OWN_WORD, CHAINED),
    PRIMITIVE("latency", "chain_global_u64", "64-bit add", u64, GLOBAL, ADD_ONE, 512, OWN_WORD, CHAINED),
    PRIMITIVE("latency", "chain_global_f32", "float add", float, GLOBAL, ADD_ONE, 512, OWN_WORD, CHAINED),
    PRIMITIVE("latency", "chain_global_f64", "double add", double, GLOBAL, ADD_ONE, 512, OWN_WORD, CHAINED),
    PRIMITIVE("latency", "chain_global_cas_loop", "a load and a CAS", u32, GLOBAL, CAS_LOOP, 256, OWN_WORD, CHAINED),
    PRIMITIVE("latency", "chain_shared_u32", "add in shared memory", u32, SHARED, ADD_ONE, 8192, OWN_WORD, CHAINED),
    PRIMITIVE("latency", "chain_shared_u64", "64-bit add in shared memory", u64, SHARED, ADD_ONE, 4096, OWN_WORD, CHAINED),
    PRIMITIVE("latency", "chain_shared_f32", "float add in shared memory", float, SHARED, ADD_ONE, 4096, OWN_WORD, CHAINED),
    PRIMITIVE("latency", "chain_cluster_u32", "add in another block's shared memory", u32, CLUSTER, ADD_ONE, 2048, OWN_WORD, CHAINED),
};
// clang-format on

extern "C" const probe_set probes_primitives = {"primitives", probes, std::size(probes)};
