/* `reproducible` gives the correctly rounded sum, to the bit, for any order of the events and any launch shape.
 * `verify` only holds it to the bound that every strategy keeps. */
#include "harness/base/random.h"
#include "kernels/strategy.h"

#include <cuda_runtime_api.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

extern const struct strategy strategy_weighted_reproducible;

/* Sums that adding doubles in some order gets wrong. Key k has row k mod ROWS. */
static const struct {
    float weights[3];
    double sum;
} rows[] = {
    {{FLT_MAX, 1, -FLT_MAX}, 1},
    {{0x1p53F, 1, 0}, 0x1p53}, /* ties go to the even neighbour */
    {{0x1p53F, 1, 2}, 0x1p53 + 4},
    {{0x1p53F, 1, FLT_TRUE_MIN}, 0x1p53 + 2}, /* and the least float breaks one */
    {{0x1p53F, 3, -FLT_TRUE_MIN}, 0x1p53 + 2},
    {{-0x1p53F, -1, -FLT_TRUE_MIN}, -0x1p53 - 2},
    {{-FLT_TRUE_MIN, FLT_MIN, -FLT_MIN}, -0x1p-149},
    {{FLT_MAX, FLT_MAX, 1}, 2.0 * FLT_MAX},
    {{1, -1, -0.0F}, 0},
    {{-INFINITY, FLT_MAX, FLT_MAX}, -INFINITY},
};

enum { ROWS = sizeof rows / sizeof *rows, COUNTERS_MOST = 100003, EVENTS = 3000000 };

static uint32_t keys[EVENTS];
static union {
    float value;
    uint32_t bits;
} weights[EVENTS];
static double totals[COUNTERS_MOST];

static void must(int error)
{
    if (!error)
        return;
    fprintf(stderr, "reproducible: %s\n", cudaGetErrorString((cudaError_t)error));
    exit(1);
}

/* Puts the nth pair at a random place among those so far. */
static void insert(size_t n, uint32_t key, float weight, uint64_t *random)
{
    size_t place = random_next(random) % (n + 1);
    keys[n] = keys[place];
    weights[n] = weights[place];
    keys[place] = key;
    weights[place].value = weight;
}

/* Each key's row, among pairs of opposite floats of every size. Half of those are on a few frequent keys. */
static size_t make_events(uint32_t counters, uint64_t *random)
{
    size_t n = 0;
    for (uint32_t key = 0; key < counters; key++)
        for (int i = 0; i < 3; i++)
            insert(n++, key, rows[key % ROWS].weights[i], random);
    while (n + 2 <= EVENTS) {
        uint64_t draw = random_next(random);
        uint32_t key = (uint32_t)(draw >> 33) % (draw >> 32 & 1 ? counters : ROWS);
        weights[n].bits = (uint32_t)draw % 0x7F800000;
        float weight = weights[n].value;
        insert(n++, key, weight, random);
        insert(n++, key, -weight, random);
    }
    return n;
}

static void count(struct count_job job)
{
    struct count_plan plan = {0};
    must(strategy_weighted_reproducible.plan(&job, &plan) ? cudaErrorInvalidValue : cudaSuccess);
    must(cudaMalloc(&job.scratch, plan.scratch_bytes));
    must(cudaMemcpy((void *)job.keys, keys, sizeof keys, cudaMemcpyHostToDevice));
    must(cudaMemcpy((void *)job.weights, weights, sizeof weights, cudaMemcpyHostToDevice));
    must(strategy_weighted_reproducible.launch(&job, &plan));
    must(cudaMemcpy(totals, job.totals, totals_bytes(&job), cudaMemcpyDeviceToHost));
    must(cudaFree(job.scratch));
}

static bool is_right(const struct count_job *job)
{
    for (uint32_t key = 0; key < job->counters; key++) {
        double sum = rows[key % ROWS].sum;
        if (totals[key] != sum || signbit(totals[key]) != signbit(sum)) {
            fprintf(stderr, "reproducible: key %u of %u, in blocks of %u, has %a and not %a\n", key, job->counters,
                    job->block, totals[key], sum);
            return false;
        }
    }
    return true;
}

int main(void)
{
    struct count_job job = {.counter_type = COUNTER_F64, .weight_type = WEIGHTS_F32};
    uint64_t random = 1;
    must(device_limits_query(&job.device));
    must(cudaMalloc((void **)&job.keys, sizeof keys));
    must(cudaMalloc((void **)&job.weights, sizeof weights));
    must(cudaMalloc(&job.totals, sizeof totals));
    for (const uint32_t *counters = (const uint32_t[]){ROWS, 4096, COUNTERS_MOST, 0}; *counters; counters++)
        for (job.block = 0; job.block <= 192; job.block += 96) {
            job.counters = *counters;
            job.events = make_events(job.counters, &random);
            count(job);
            if (!is_right(&job))
                return 1;
        }
    puts("reproducible: every total is right to the bit");
    return 0;
}
