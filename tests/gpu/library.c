/* The promises of countbench_count, on every GPU there is. */
#include "library_test.h"

#include <pthread.h>

enum { THREADS = 4 };

/* A job whose arrays start one element into their allocations, and what one count of it adds. */
struct trial {
    struct countbench_job job;
    void *keys;
    uint64_t *expected, totals;
    size_t wanted_bytes;
    char *scratch;
};

static void *upload_shifted(const void *elements, size_t count, uint32_t type)
{
    size_t each = bytes_of[type];
    void *memory;
    REQUIRE(!cudaMalloc(&memory, (count + 2) * each) && !cudaMemset(memory, GUARD, (count + 2) * each));
    REQUIRE(!cudaMemcpy((char *)memory + each, elements, count * each, cudaMemcpyHostToDevice));
    REQUIRE(!cudaDeviceSynchronize());
    return (char *)memory + each;
}

static struct trial trial_new(struct countbench_job job)
{
    snprintf(described, sizeof described, "%zu keys of type %u on %zu rows of %zu counters, weights of type %u",
             (size_t)job.events, job.key_type, (size_t)job.rows, (size_t)job.counters, job.weight_type);
    uint64_t rows = job.rows ? job.rows : 1;
    struct trial t = {.totals = rows * job.counters, .expected = calloc(rows * job.counters, sizeof *t.expected)};
    void *keys = malloc(job.events * sizeof(int64_t) + 1), *weights = malloc(job.events * sizeof(double) + 1);
    REQUIRE(t.expected && keys && weights);
    job.totals = upload_shifted(t.expected, t.totals, job.total_type);
    uint64_t random = 1, mask = bytes_of[job.key_type] < 4 ? (1u << 8 * bytes_of[job.key_type]) - 1 : UINT64_MAX;
    for (size_t i = 0; i < job.events; i++) {
        random = random * 6364136223846793005u + 1442695040888963407u;
        int64_t key = i % 101 == 0   ? -1
                      : i % 103 == 0 ? (int64_t)job.counters + 1
                                     : (int64_t)((random >> 33) % job.counters);
        int64_t weight = job.weight_type ? (int64_t)(i % 7) : 1;
        store(keys, i, job.key_type, key);
        store(weights, i, job.weight_type, weight);
        if (((uint64_t)key & mask) < job.counters)
            t.expected[i / (job.events / rows) * job.counters + ((uint64_t)key & mask)] += (uint64_t)weight;
    }
    job.size = sizeof job;
    job.high = job.key_type == COUNTBENCH_F32 || job.key_type == COUNTBENCH_F64 ? (double)job.counters : 0;
    job.keys = t.keys = upload_shifted(keys, job.events, job.key_type);
    job.weights = job.weight_type ? upload_shifted(weights, job.events, job.weight_type) : NULL;
    REQUIRE(!cudaStreamCreateWithFlags((cudaStream_t *)&job.stream, cudaStreamNonBlocking));
    free(keys);
    free(weights);
    t.job = job;
    return t;
}

static void trial_give_scratch(struct trial *t)
{
    REQUIRE(!countbench_scratch_bytes(&t->job, &t->wanted_bytes));
    REQUIRE(!cudaMalloc((void **)&t->scratch, t->wanted_bytes + 1));
    t->job.scratch = t->scratch;
    t->job.scratch_bytes = t->wanted_bytes;
}

static void trial_check(const struct trial *t, uint64_t counts)
{
    size_t each = bytes_of[t->job.total_type], bytes = (t->totals + 2) * each;
    unsigned char *around = malloc(bytes);
    REQUIRE(around && !cudaStreamSynchronize(t->job.stream));
    REQUIRE(!cudaMemcpy(around, (char *)t->job.totals - each, bytes, cudaMemcpyDeviceToHost));
    REQUIRE(around[each - 1] == GUARD && around[bytes - each] == GUARD);
    for (size_t i = 0; i < t->totals; i++) {
        union {
            uint64_t whole;
            double real;
        } total = {0};
        memcpy(&total, around + (i + 1) * each, each);
        REQUIRE((t->job.total_type == COUNTBENCH_F64 ? total.real : (double)total.whole) ==
                (double)(counts * t->expected[i]));
    }
    free(around);
}

static void trial_free(struct trial *t)
{
    const struct countbench_job *job = &t->job;
    REQUIRE(!cudaFree((char *)t->keys - bytes_of[job->key_type ? job->key_type : COUNTBENCH_I64]) &&
            !cudaFree(t->scratch));
    REQUIRE(!cudaFree((char *)job->totals - bytes_of[job->total_type]) && !cudaStreamDestroy(job->stream));
    REQUIRE(!job->weights || !cudaFree((char *)job->weights - bytes_of[job->weight_type]));
    free(t->expected);
}

/* Under a global capture, anything that allocates or waits is an error. */
static void count_in_a_graph(const struct countbench_job *job)
{
    cudaGraph_t graph;
    cudaGraphExec_t ready;
    REQUIRE(!cudaStreamBeginCapture(job->stream, cudaStreamCaptureModeGlobal));
    REQUIRE(!countbench_count(job));
    REQUIRE(!cudaStreamEndCapture(job->stream, &graph));
    REQUIRE(!cudaGraphInstantiate(&ready, graph, 0));
    REQUIRE(!cudaGraphLaunch(ready, job->stream) && !cudaStreamSynchronize(job->stream));
    REQUIRE(!cudaGraphExecDestroy(ready) && !cudaGraphDestroy(graph));
}

static void it_counts_in_a_graph_and_accumulates_with_any_scratch(struct trial t)
{
    count_in_a_graph(&t.job);
    trial_check(&t, 1);
    trial_give_scratch(&t);
    count_in_a_graph(&t.job);
    trial_check(&t, 1);

    t.job.scratch = t.scratch + 1;
    t.job.scratch_bytes = t.wanted_bytes / 8 * 7;
    REQUIRE(!countbench_count(&t.job));
    t.job.flags = COUNTBENCH_ACCUMULATE;
    REQUIRE(!countbench_count(&t.job));
    trial_check(&t, 2);

    t.job.flags = 0;
    t.job.events = 0;
    REQUIRE(!countbench_count(&t.job));
    trial_check(&t, 0);
    trial_free(&t);
}

static void every_type_and_size(void)
{
    const uint32_t key_types[] = {COUNTBENCH_U8,  COUNTBENCH_U16, COUNTBENCH_U32, COUNTBENCH_I32,
                                  COUNTBENCH_I64, COUNTBENCH_F32, COUNTBENCH_F64};
    const struct countbench_job shapes[] = {
        {.events = MANY, .counters = 3000001, .total_type = COUNTBENCH_U32},
        {.events = FEW, .counters = 255, .total_type = COUNTBENCH_U64},
        {.events = FEW, .counters = 60001, .total_type = COUNTBENCH_U32},
        {.events = MANY / 8, .counters = 20001, .total_type = COUNTBENCH_U64, .weight_type = COUNTBENCH_U32},
        {.events = FEW, .counters = 255, .total_type = COUNTBENCH_F64, .weight_type = COUNTBENCH_F32},
        {.events = FEW, .counters = 20001, .total_type = COUNTBENCH_F64, .weight_type = COUNTBENCH_F64},
        {.events = FEW, .counters = 255, .total_type = COUNTBENCH_I64, .weight_type = COUNTBENCH_I64},
        {.events = 7 * (uint64_t)FEW, .rows = 7, .counters = 255, .total_type = COUNTBENCH_U32},
    };
    for (size_t i = 0; i < LENGTH(shapes) * LENGTH(key_types); i++) {
        struct countbench_job job = shapes[i / LENGTH(key_types)];
        job.key_type = key_types[i % LENGTH(key_types)];
        it_counts_in_a_graph_and_accumulates_with_any_scratch(trial_new(job));
    }
}

/* The halves of an i64 key are two interleaved dimensions, of which the upper has one counter. */
static void two_dimensions(uint64_t rows, uint64_t counters)
{
    struct trial t = trial_new((struct countbench_job){.events = MANY / rows * rows,
                                                       .rows = rows,
                                                       .counters = counters,
                                                       .key_type = COUNTBENCH_I64,
                                                       .total_type = COUNTBENCH_U32});
    for (int half = 0; half < 2; half++)
        t.job.dimensions[half] = (struct countbench_dimension){
            .values = (int32_t *)t.keys + half, .type = COUNTBENCH_I32, .counters = half ? 1 : counters, .stride = 2};
    t.job.keys = NULL;
    t.job.counters = t.job.key_type = 0;
    it_counts_in_a_graph_and_accumulates_with_any_scratch(t);
}

static void stable_ranks_go_on_from_the_totals(uint64_t counters)
{
    struct trial t = trial_new((struct countbench_job){.events = MANY / 8,
                                                       .counters = counters,
                                                       .key_type = COUNTBENCH_U32,
                                                       .total_type = COUNTBENCH_U32,
                                                       .rank_order = COUNTBENCH_RANKS_STABLE,
                                                       .flags = COUNTBENCH_ACCUMULATE});
    size_t bytes = t.job.events * sizeof(uint32_t);
    uint32_t *keys = malloc(bytes), *ranks = malloc(bytes);
    REQUIRE(keys && ranks && !cudaMalloc(&t.job.ranks, bytes));
    REQUIRE(countbench_count(&t.job) == COUNTBENCH_INVALID);
    trial_give_scratch(&t);
    t.job.scratch = t.scratch + 1;
    count_in_a_graph(&t.job);
    REQUIRE(!countbench_count(&t.job));
    trial_check(&t, 2);
    REQUIRE(!cudaMemcpy(keys, t.keys, bytes, cudaMemcpyDeviceToHost));
    REQUIRE(!cudaMemcpy(ranks, t.job.ranks, bytes, cudaMemcpyDeviceToHost) && !cudaFree(t.job.ranks));
    for (size_t i = 0; i < t.job.events; i++)
        REQUIRE(ranks[i] == (keys[i] < counters ? t.expected[keys[i]]++ : UINT32_MAX));
    free(keys);
    free(ranks);
    trial_free(&t);
}

static void the_reproducible_flag_serves_every_job(void)
{
    const struct countbench_job jobs[] = {
        {.counters = 255, .key_type = COUNTBENCH_U8, .total_type = COUNTBENCH_U32},
        {.counters = 255, .key_type = COUNTBENCH_I32, .total_type = COUNTBENCH_U64, .weight_type = COUNTBENCH_U32},
        {.counters = 255, .key_type = COUNTBENCH_F32, .total_type = COUNTBENCH_F64, .weight_type = COUNTBENCH_F32},
        {.counters = 60001, .key_type = COUNTBENCH_I64, .total_type = COUNTBENCH_F64, .weight_type = COUNTBENCH_F32},
    };
    for (size_t i = 0; i < LENGTH(jobs); i++) {
        struct countbench_job job = jobs[i];
        job.events = MANY / 8;
        job.flags = COUNTBENCH_REPRODUCIBLE;
        struct trial t = trial_new(job);
        trial_give_scratch(&t);
        t.job.scratch = t.scratch + 1;
        count_in_a_graph(&t.job);
        t.job.flags |= COUNTBENCH_ACCUMULATE;
        REQUIRE(!countbench_count(&t.job));
        trial_check(&t, 2);

        bool needs_scratch = job.weight_type == COUNTBENCH_F32;
        t.job.flags = COUNTBENCH_REPRODUCIBLE;
        t.job.scratch_bytes = needs_scratch ? t.wanted_bytes - 1 : 0;
        REQUIRE(countbench_count(&t.job) == (needs_scratch ? COUNTBENCH_INVALID : COUNTBENCH_OK));
        trial_check(&t, needs_scratch ? 2 : 1);

        t.job.events = t.job.scratch_bytes = 0;
        REQUIRE(!countbench_count(&t.job));
        trial_check(&t, 0);
        trial_free(&t);
    }
}

/* Large weights that cancel hide the small ones from any sum that rounds on the way. */
static void reproducible_sums_are_rounded_once(void)
{
    static uint8_t keys[3 * FEW];
    static float weights[LENGTH(keys)];
    for (size_t i = 0; i < LENGTH(keys); i++)
        weights[i] = i < FEW ? 0x1p100f : i < LENGTH(keys) - FEW ? 1 : -0x1p100f;
    struct trial t = trial_new((struct countbench_job){.events = LENGTH(keys),
                                                       .counters = 1,
                                                       .key_type = COUNTBENCH_U8,
                                                       .total_type = COUNTBENCH_F64,
                                                       .weight_type = COUNTBENCH_F32,
                                                       .flags = COUNTBENCH_REPRODUCIBLE});
    REQUIRE(!cudaMemcpyAsync((void *)t.job.keys, keys, sizeof keys, cudaMemcpyHostToDevice, t.job.stream));
    REQUIRE(!cudaMemcpyAsync((void *)t.job.weights, weights, sizeof weights, cudaMemcpyHostToDevice, t.job.stream));
    t.expected[0] = FEW;
    trial_give_scratch(&t);
    REQUIRE(!countbench_count(&t.job));
    trial_check(&t, 1);
    trial_free(&t);
}

static void it_keeps_the_callers_error_and_refuses_host_memory(int device)
{
    struct trial t = trial_new(
        (struct countbench_job){.events = FEW, .counters = 9, .key_type = COUNTBENCH_U8, .total_type = COUNTBENCH_U64});
    REQUIRE(cudaSetDevice(-1) == cudaErrorInvalidDevice);
    REQUIRE(!countbench_count(&t.job));
    REQUIRE(cudaGetLastError() == cudaErrorInvalidDevice);
    trial_check(&t, 1);

    int reaches_host;
    struct countbench_job on_host = t.job;
    on_host.totals = t.expected;
    REQUIRE(!cudaDeviceGetAttribute(&reaches_host, cudaDevAttrPageableMemoryAccess, device));
    REQUIRE(reaches_host || countbench_count(&on_host) == COUNTBENCH_INVALID);
    trial_free(&t);
}

struct worker {
    pthread_t thread;
    int device;
    struct trial trial;
};

static void *count_often(void *argument)
{
    enum { COUNTS = 500 };
    struct worker *worker = argument;
    REQUIRE(!cudaSetDevice(worker->device));
    for (int i = 0; i < COUNTS; i++)
        REQUIRE(!countbench_count(&worker->trial.job));
    trial_check(&worker->trial, COUNTS);
    trial_free(&worker->trial);
    return NULL;
}

/* They launch one kernel with different amounts of shared memory. */
static void threads_do_not_disturb_each_other(int devices)
{
    struct worker workers[THREADS];
    for (int i = 0; i < THREADS; i++) {
        workers[i].device = i % devices;
        REQUIRE(!cudaSetDevice(workers[i].device));
        workers[i].trial = trial_new((struct countbench_job){.events = MANY / 8,
                                                             .counters = 13000 + 9000 * (uint64_t)i,
                                                             .key_type = COUNTBENCH_U32,
                                                             .total_type = COUNTBENCH_U32,
                                                             .flags = COUNTBENCH_ACCUMULATE});
    }
    for (int i = 0; i < THREADS; i++)
        REQUIRE(!pthread_create(&workers[i].thread, NULL, count_often, &workers[i]));
    for (int i = 0; i < THREADS; i++)
        REQUIRE(!pthread_join(workers[i].thread, NULL));
}

int main(void)
{
    int devices;
    REQUIRE(!cudaGetDeviceCount(&devices) && devices > 0);
    for (int device = 0; device < devices; device++) {
        REQUIRE(!cudaSetDevice(device));
        every_type_and_size();
        two_dimensions(1, 3000001);
        two_dimensions(3, 1000001);
        stable_ranks_go_on_from_the_totals(255);
        stable_ranks_go_on_from_the_totals(100001);
        the_reproducible_flag_serves_every_job();
        reproducible_sums_are_rounded_once();
        it_keeps_the_callers_error_and_refuses_host_memory(device);
    }
    threads_do_not_disturb_each_other(devices);
    printf("library: all is right on %d GPU%s\n", devices, devices == 1 ? "" : "s");
    return 0;
}
