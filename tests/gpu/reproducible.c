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

/* Sums that adding doubles in some order gets wrong. The keys take turns at those that their weights can hold. */
static const struct {
    double weights[3], sum;
} sums[] = {
    {{FLT_MAX, 1, -FLT_MAX}, 1},
    {{0x1p53, 1, 0}, 0x1p53}, /* ties go to the even neighbour */
    {{0x1p53, 1, 2}, 0x1p53 + 4},
    {{0x1p53, 1, FLT_TRUE_MIN}, 0x1p53 + 2}, /* and the least float breaks one */
    {{0x1p53, 3, -FLT_TRUE_MIN}, 0x1p53 + 2},
    {{-0x1p53, -1, -FLT_TRUE_MIN}, -0x1p53 - 2},
    {{-FLT_TRUE_MIN, FLT_MIN, -FLT_MIN}, -0x1p-149},
    {{FLT_MAX, FLT_MAX, 1}, 2.0 * FLT_MAX},
    {{1, -1, -0.0}, 0},
    {{-INFINITY, FLT_MAX, FLT_MAX}, -INFINITY},
    /* The rest are for doubles. */
    {{DBL_MAX, DBL_MAX, -DBL_MAX}, DBL_MAX},
    {{DBL_MAX, 0x1p970, -DBL_TRUE_MIN}, DBL_MAX},
    {{DBL_MAX, 0x1p970, 0}, INFINITY},
    {{0x1p1000, 0x1p947, DBL_TRUE_MIN}, 0x1p1000 + 0x1p948},
    {{DBL_MAX, -3 * DBL_TRUE_MIN, -DBL_MAX}, -3 * DBL_TRUE_MIN},
    {{DBL_MIN, -DBL_TRUE_MIN, 0}, DBL_MIN - DBL_TRUE_MIN},
    {{0.1, 0.2, -0.3}, 0x1p-55},
};

/* The most counters are more than one slice of the scratch. */
enum { FLOAT_SUMS = 10, SUMS = sizeof sums / sizeof *sums, COUNTERS_MOST = 2200003, EVENTS_MOST = 9000000 };

static uint32_t keys[EVENTS_MOST];
static double weights[EVENTS_MOST];
static float float_weights[EVENTS_MOST];
static double totals[COUNTERS_MOST];

static uint32_t sums_for(const struct count_job *job)
{
    return job->weight_type == WEIGHTS_F32 ? FLOAT_SUMS : SUMS;
}

static void must(int error)
{
    if (!error)
        return;
    fprintf(stderr, "reproducible: %s\n", cudaGetErrorString((cudaError_t)error));
    exit(1);
}

/* Puts the nth pair at a random place among those so far. */
static void insert(size_t n, uint32_t key, double weight, uint64_t *random)
{
    size_t place = random_next(random) % (n + 1);
    keys[n] = keys[place];
    weights[n] = weights[place];
    keys[place] = key;
    weights[place] = weight;
}

/* Of any size, or every second time near 1, where a block's own limbs take it. */
static double random_weight(enum weight_type type, uint64_t *random)
{
    uint64_t draw = random_next(random);
    double fraction = (double)(random_next(random) >> 11) * 0x1p-53;
    int exponents = type == WEIGHTS_F32 ? 276 : 2097, least = type == WEIGHTS_F32 ? -149 : -1074;
    double weight = draw & 1 ? fraction : ldexp(fraction, least + (int)(draw >> 33) % exponents);
    return type == WEIGHTS_F32 ? (float)weight : weight;
}

/* Each key's sum, among pairs of opposite weights. Half of those are on a few frequent keys. */
static size_t make_events(const struct count_job *job, uint64_t *random)
{
    size_t n = 0;
    for (uint32_t key = 0; key < job->counters; key++)
        for (int i = 0; i < 3; i++)
            insert(n++, key, sums[key % sums_for(job)].weights[i], random);
    for (int pair = 0; pair < 500000; pair++) {
        uint64_t draw = random_next(random);
        uint32_t key = (uint32_t)(draw >> 33) % (draw >> 32 & 1 ? job->counters : SUMS);
        double weight = random_weight(job->weight_type, random);
        insert(n++, key, weight, random);
        insert(n++, key, -weight, random);
    }
    for (size_t i = 0; i < n && job->weight_type == WEIGHTS_F32; i++)
        float_weights[i] = (float)weights[i];
    return n;
}

static void count(struct count_job job)
{
    struct count_plan plan = {0};
    must(strategy_weighted_reproducible.plan(&job, &plan) ? cudaErrorInvalidValue : cudaSuccess);
    must(cudaMalloc(&job.scratch, plan.scratch_bytes));
    must(cudaMemcpy((void *)job.keys, keys, job.events * sizeof *keys, cudaMemcpyHostToDevice));
    must(cudaMemcpy((void *)job.weights, job.weight_type == WEIGHTS_F32 ? (void *)float_weights : weights,
                    job.events * weight_bytes(job.weight_type), cudaMemcpyHostToDevice));
    must(strategy_weighted_reproducible.launch(&job, &plan));
    must(cudaMemcpy(totals, job.totals, totals_bytes(&job), cudaMemcpyDeviceToHost));
    must(cudaFree(job.scratch));
}

static bool is_right(const struct count_job *job)
{
    for (uint32_t key = 0; key < job->counters; key++) {
        double sum = sums[key % sums_for(job)].sum;
        if (totals[key] != sum || signbit(totals[key]) != signbit(sum)) {
            fprintf(stderr, "reproducible: key %u of %u, with %zu-byte weights in blocks of %u, has %a and not %a\n",
                    key, job->counters, weight_bytes(job->weight_type), job->block, totals[key], sum);
            return false;
        }
    }
    return true;
}

int main(void)
{
    struct count_job job = {.counter_type = COUNTER_F64};
    uint64_t random = 1;
    must(device_limits_query(&job.device));
    must(cudaMalloc((void **)&job.keys, sizeof keys));
    must(cudaMalloc((void **)&job.weights, sizeof weights));
    must(cudaMalloc(&job.totals, sizeof totals));
    for (const uint32_t *counters = (const uint32_t[]){SUMS, 4096, 100003, COUNTERS_MOST, 0}; *counters; counters++)
        for (int wide = 0; wide < 2; wide++)
            for (job.block = 0; job.block <= (*counters < COUNTERS_MOST ? 192 : 0); job.block += 96) {
                job.weight_type = wide ? WEIGHTS_F64 : WEIGHTS_F32;
                job.counters = *counters;
                job.events = make_events(&job, &random);
                count(job);
                if (!is_right(&job))
                    return 1;
            }
    puts("reproducible: every total is right to the bit");
    return 0;
}
