// What it costs to use the library from a kernel that makes its own events: the kernel stores the keys, and
// `auto` counts them. Link auto.cu with it. Bound by writing and reading them.
#include "families/stored.cuh"

extern "C" const strategy strategy_auto;

extern "C" const strategy strategy_stored_keys = {
    .name = "stored_keys",
    .family = "stored",
    .summary = "the kernel stores its keys, and auto counts them afterwards",
    .exactness = EXACT,
    .in_kernel = false,
    .address_sensitive = false,
    .plan = checked<plan_storing<&strategy_auto>, &strategy_stored_keys>,
    .launch = store_and_count<&strategy_auto>,
    .short_streams = nullptr,
    .takes = TAKES_ACCUMULATE | TAKES_SIMULATED,
};
