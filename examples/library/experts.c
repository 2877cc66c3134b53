/* Groups tokens by expert, as a mixture-of-experts layer does, with libcountbench's stable ranks. A token's rank is its
 * row in its expert's batch. A full expert drops its latest tokens, and so the same ones on every run.
 *
 *     nvcc experts.c $(pkg-config --cflags --libs countbench) -o experts */
#include <countbench.h>
#include <cuda_runtime_api.h>
#include <stdbool.h>
#include <stdio.h>

enum { TOKENS = 100000, EXPERTS = 64, CAPACITY = 2000, PADDING = -1 };

static int64_t expert_of[TOKENS];
static uint32_t ranks[TOKENS], loads[EXPERTS], batches[EXPERTS][CAPACITY];

static int fail(const char *why)
{
    fprintf(stderr, "experts: %s\n", why);
    return 4;
}

/* Whether each batch starts with its expert's first tokens, in order, and each load counts all its tokens. */
static bool batches_right(void)
{
    uint32_t seen[EXPERTS] = {0};
    for (uint32_t token = 0; token < TOKENS; token++) {
        int64_t expert = expert_of[token];
        if (expert != PADDING && seen[expert]++ < CAPACITY && batches[expert][seen[expert] - 1] != token)
            return false;
    }
    for (int expert = 0; expert < EXPERTS; expert++)
        if (loads[expert] != seen[expert])
            return false;
    return true;
}

int main(void)
{
    /* A router that favours the first experts. */
    for (int64_t token = 0; token < TOKENS; token++) {
        int64_t draw = token * 7919 % 1000;
        expert_of[token] = token % 97 ? draw * draw * EXPERTS / 1000000 : PADDING;
    }

    struct countbench_job job = {.size = sizeof job,
                                 .key_type = COUNTBENCH_I64,
                                 .events = TOKENS,
                                 .total_type = COUNTBENCH_U32,
                                 .counters = EXPERTS,
                                 .rank_order = COUNTBENCH_RANKS_STABLE};
    if (countbench_scratch_bytes(&job, &job.scratch_bytes))
        return fail(countbench_message());
    void *keys;
    if (cudaMalloc(&keys, sizeof expert_of) || cudaMalloc(&job.totals, sizeof loads) ||
        cudaMalloc(&job.ranks, sizeof ranks) || cudaMalloc(&job.scratch, job.scratch_bytes) ||
        cudaMemcpy(keys, expert_of, sizeof expert_of, cudaMemcpyHostToDevice))
        return fail(cudaGetErrorString(cudaGetLastError()));
    job.keys = keys;
    if (countbench_count(&job))
        return fail(countbench_message());
    if (cudaMemcpy(ranks, job.ranks, sizeof ranks, cudaMemcpyDeviceToHost) ||
        cudaMemcpy(loads, job.totals, sizeof loads, cudaMemcpyDeviceToHost))
        return fail(cudaGetErrorString(cudaGetLastError()));

    /* In a model this loop is a kernel, with a token for each thread. Padding has the rank all ones, so it goes too. */
    uint32_t placed = 0;
    for (uint32_t token = 0; token < TOKENS; token++)
        if (ranks[token] < CAPACITY) {
            batches[expert_of[token]][ranks[token]] = token;
            placed++;
        }

    bool right = batches_right();
    printf("experts: %u of %d tokens have a place, and the batches are %s\n", placed, TOKENS,
           right ? "right" : "WRONG");
    return !right;
}
