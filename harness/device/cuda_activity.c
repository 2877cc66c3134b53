/* A job's launches and the time of each, from CUPTI's activity records. */
#include "cuda_cupti.h"

#ifdef WITH_CUPTI
#include "harness/base/memory.h"
#include "harness/base/text.h"

#include <stdlib.h>

enum { BUFFER_BYTES = 1 << 20, STEPS_MAX = 64 };

/* From libstdc++, which the CUDA runtime needs anyway. */
char *demangle(const char *name, char *buffer, size_t *length, int *status) __asm__("__cxa_demangle");

struct step {
    uint64_t start, end;
    struct label kernel; /* "" for a memset */
};

static struct step steps[STEPS_MAX];
static size_t step_count;

/* "void cub::detail::Name<int>(int)" becomes "Name". */
static struct label plain_name(const char *mangled)
{
    char *full = demangle(mangled, NULL, NULL, NULL);
    const char *name = full ? full : mangled, *end = name + strcspn(name, "<("), *start = end;
    while (start > name && !strchr(": ", start[-1]))
        start--;
    struct label plain = text_f("%.*s", (int)(end - start), start);
    free(full);
    return plain;
}

static void CUPTIAPI on_request(uint8_t **buffer, size_t *bytes, size_t *records_max)
{
    *buffer = memory_zeroed(BUFFER_BYTES, 1);
    *bytes = BUFFER_BYTES;
    *records_max = 0;
}

static void CUPTIAPI on_records(CUcontext context, uint32_t stream, uint8_t *buffer, size_t bytes, size_t used_bytes)
{
    (void)context, (void)stream, (void)bytes;
    __typeof__(cuptiActivityGetNextRecord) *next = cupti_function("cuptiActivityGetNextRecord");
    for (CUpti_Activity *record = NULL; step_count < STEPS_MAX && next(buffer, used_bytes, &record) == CUPTI_SUCCESS;) {
        /* Later versions of these records only add fields at the end. */
        const CUpti_ActivityKernel9 *kernel = (const void *)record;
        const CUpti_ActivityMemset4 *fill = (const void *)record;
        if (record->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL)
            steps[step_count++] = (struct step){kernel->start, kernel->end, plain_name(kernel->name)};
        else if (record->kind == CUPTI_ACTIVITY_KIND_MEMSET)
            steps[step_count++] = (struct step){fill->start, fill->end, {""}};
    }
    free(buffer);
}

/* Counts without CUPTI: the job is captured into a graph, which is never run. */
static enum status count_launches(const struct inspected_job *job, size_t *launches)
{
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphNode_t nodes[STEPS_MAX];
    size_t count = STEPS_MAX;
    CUDA_TRY(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    CUDA_TRY(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
    TRY(job->launch(job->context, stream));
    CUDA_TRY(cudaStreamEndCapture(stream, &graph));
    CUDA_TRY(cudaGraphGetNodes(graph, nodes, &count));
    for (size_t i = 0; i < count; i++) {
        enum cudaGraphNodeType type;
        CUDA_TRY(cudaGraphNodeGetType(nodes[i], &type));
        *launches += type == cudaGraphNodeTypeKernel;
    }
    CUDA_TRY(cudaGraphDestroy(graph));
    CUDA_TRY(cudaStreamDestroy(stream));
    return STATUS_OK;
}

static enum status record_steps(const struct inspected_job *job, double *event_ns)
{
    static bool started;
    if (!started) {
        CUPTI_TRY(cuptiActivityRegisterCallbacks, on_request, on_records);
        CUPTI_TRY(cuptiActivityEnable, CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL);
        CUPTI_TRY(cuptiActivityEnable, CUPTI_ACTIVITY_KIND_MEMSET);
        started = true;
    }
    /* CUPTI may set itself up on a kernel's first traced launch, which it could not do behind the gate. */
    TRY(job->launch(job->context, NULL));
    TRY(device_cuda.evict_cache());
    TRY(device_cuda.wait());
    CUPTI_TRY(cuptiActivityFlushAll, CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
    step_count = 0;
    TRY(device_cuda.start_timer());
    TRY(job->launch(job->context, NULL));
    TRY(device_cuda.stop_timer(event_ns));
    TRY(device_cuda.wait());
    CUPTI_TRY(cuptiActivityFlushAll, CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
    return STATUS_OK;
}

static int compare_starts(const void *left, const void *right)
{
    const struct step *a = left, *b = right;
    return (a->start > b->start) - (a->start < b->start);
}

enum status cuda_trace(const struct inspected_job *job, struct metrics *metrics)
{
    size_t made = 0, traced = 0;
    double event_ns = 0, memset_ns = 0;
    uint64_t first = 0, last = 0;
    TRY(count_launches(job, &made));
    TRY(record_steps(job, &event_ns));
    qsort(steps, step_count, sizeof *steps, compare_starts);
    for (const struct step *step = steps; step < steps + step_count; step++) {
        if (text_equal(step->kernel.text, "harness_gate"))
            continue;
        first = first ? first : step->start;
        last = step->end;
        if (*step->kernel.text)
            metrics_add(metrics, text_f("pass%zu_ns:%s", ++traced, step->kernel.text).text,
                        (double)(step->end - step->start));
        else
            memset_ns += (double)(step->end - step->start);
    }
    if (traced != made)
        return FAIL(STATUS_MACHINE, "CUPTI recorded %zu launches of the %zu that were made", traced, made);
    metrics_add(metrics, "memset_ns", memset_ns);
    metrics_add(metrics, "launches_made", (double)made);
    metrics_add(metrics, "launches_traced", (double)traced);
    metrics_add(metrics, "traced_span_ns", (double)(last - first));
    metrics_add(metrics, "traced_event_ns", event_ns);
    return STATUS_OK;
}
#endif
