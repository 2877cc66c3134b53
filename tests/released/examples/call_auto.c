/* A C program that counts its own device buffer with `auto`, on its own stream. */
#include "strategy.h"

#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>

extern const struct strategy strategy_auto;

enum { COUNTERS = 1000000, EACH = 10, EVENTS = COUNTERS * EACH };

static uint32_t keys[EVENTS], totals[COUNTERS];

static void check(int result)
{
    if (result != cudaSuccess) {
        fprintf(stderr, "call_auto: %s\n", cudaGetErrorString((cudaError_t)result));
        exit(4);
    }
}

int main(void)
{
    cudaStream_t stream;
    void *device_keys, *device_totals;
    for (uint64_t i = 0; i < EVENTS; i++)
        keys[i] = (uint32_t)(i * 7919 % COUNTERS);
    check(cudaStreamCreate(&stream));
    check(cudaMalloc(&device_keys, sizeof keys));
    check(cudaMalloc(&device_totals, sizeof totals));
    check(cudaMemcpyAsync(device_keys, keys, sizeof keys, cudaMemcpyHostToDevice, stream));

    /* Once: describe the job, plan it, and give it its scratch. */
    struct count_job job = {.keys = device_keys,
                            .events = EVENTS,
                            .counters = COUNTERS,
                            .counter_type = COUNTER_U32,
                            .totals = device_totals,
                            .stream = stream};
    struct count_plan plan = {0};
    check(device_limits_query(&job.device));
    const char *unfit = strategy_auto.plan(&job, &plan);
    if (unfit) {
        fprintf(stderr, "call_auto: %s\n", unfit);
        return 2;
    }
    check(cudaMalloc(&job.scratch, plan.scratch_bytes));

    /* As often as you like: this only queues work on the stream. */
    check(strategy_auto.launch(&job, &plan));

    check(cudaMemcpyAsync(totals, device_totals, sizeof totals, cudaMemcpyDeviceToHost, stream));
    check(cudaStreamSynchronize(stream));
    int wrong = 0;
    for (int key = 0; key < COUNTERS; key++)
        wrong += totals[key] != EACH;
    printf("call_auto: %d of %d totals are wrong\n", wrong, COUNTERS);
    return wrong != 0;
}
