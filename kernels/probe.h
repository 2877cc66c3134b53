/* The contract for a fixed experiment: a primitive or a hazard. Valid C11 and C++. */
#pragma once

#include "strategy.h"

#ifdef __cplusplus
extern "C" {
#endif

struct finding {
    double expected, observed;
    double chain_cycles; /* if one thread timed a dependent chain: SM cycles for all of it */
    struct {
        const char *name;
        double value;
    } extras[6];
};

struct probe {
    struct strategy about; /* its family is the group that it is shown and chosen with; there is no plan or launch */
    uint64_t operations;
    size_t memory_bytes;
    uint32_t compute_capability_min;
    /* Queues the experiment on the default stream, given zeroed device memory. Returns a cudaError_t. */
    int (*launch)(void *memory);
    /* Reads a host copy of that memory afterwards. */
    void (*read)(const void *memory, struct finding *finding);
    const char *unavailable; /* why this build lacks it, or NULL */
};

struct probe_set {
    const char *suite;
    const struct probe *probes;
    size_t count;
};

#ifdef __cplusplus
}
#endif
