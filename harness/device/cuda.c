/* An NVIDIA GPU as a device. Everything runs on the default stream. */
#include "cuda_internal.h"

#include <stdlib.h>

#define GATE_TIMEOUT_NS 5e9

/* Left free for the driver, which allocates when it loads a module or instantiates a graph. */
enum { HEADROOM_BYTES = 128 << 20 };

static struct {
    cudaEvent_t start, stop;
    struct cuda_mailbox *mailbox;
    cudaStream_t capturing; /* the default stream cannot be captured */
    struct difference *difference;
    uint32_t *checksum;
    void *eviction;
    size_t eviction_bytes;
} gpu;

static enum status open_gpu(int index, bool jit, struct device_limits *limits)
{
    if (jit)
        setenv("CUDA_FORCE_PTX_JIT", "1", 1);
    else
        unsetenv("CUDA_FORCE_PTX_JIT");
    CUDA_TRY(cudaSetDevice(index));
    CUDA_TRY(device_limits_query(limits));
    CUDA_TRY(cudaEventCreate(&gpu.start));
    CUDA_TRY(cudaEventCreate(&gpu.stop));
    CUDA_TRY(cudaHostAlloc((void **)&gpu.mailbox, sizeof *gpu.mailbox, cudaHostAllocMapped));
    int watchdog;
    CUDA_TRY(cudaDeviceGetAttribute(&watchdog, cudaDevAttrKernelExecTimeout, index));
    gpu.mailbox->gate_timeout_ns = (uint64_t)(watchdog ? WATCHDOG_SAFE_NS : GATE_TIMEOUT_NS);
    CUDA_TRY(cudaMalloc((void **)&gpu.difference, sizeof *gpu.difference));
    CUDA_TRY(cudaMalloc((void **)&gpu.checksum, sizeof *gpu.checksum));
    CUDA_TRY(cudaStreamCreateWithFlags(&gpu.capturing, cudaStreamNonBlocking));
    gpu.eviction_bytes = 2 * (size_t)limits->l2_bytes;
    CUDA_TRY(cudaMalloc(&gpu.eviction, gpu.eviction_bytes));
    CUDA_TRY(cudaMemset(gpu.eviction, 0, gpu.eviction_bytes));
    return STATUS_OK;
}

static void *allocate(size_t bytes)
{
    void *memory;
    size_t free_bytes, total_bytes;
    if (cudaMemGetInfo(&free_bytes, &total_bytes) == cudaSuccess && bytes + HEADROOM_BYTES <= free_bytes &&
        cudaMalloc(&memory, bytes) == cudaSuccess)
        return memory;
    cudaGetLastError(); /* or the next launch would report it */
    return NULL;
}

static void release(void *memory)
{
    cudaFree(memory);
}

static enum status fill(void *memory, int byte, size_t bytes)
{
    CUDA_TRY(cudaMemsetAsync(memory, byte, bytes, NULL));
    return STATUS_OK;
}

static enum status copy(void *to, const void *from, size_t bytes)
{
    CUDA_TRY(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
    return STATUS_OK;
}

static enum status generate(enum buffer buffer, const struct count_job *job, struct key_generator generator)
{
    CUDA_TRY(cuda_queue_generate(buffer, job, &generator));
    return STATUS_OK;
}

static enum status compare(const struct count_job *job, const struct expectation *expected,
                           struct difference *difference)
{
    TRY(fill(gpu.difference, 0, sizeof *difference));
    CUDA_TRY(cuda_queue_compare(job, expected, gpu.difference));
    return copy(difference, gpu.difference, sizeof *difference);
}

static enum status compare_ranks(const struct count_job *job, const struct expectation *expected,
                                 struct difference *difference)
{
    TRY(fill(gpu.difference, 0, sizeof *difference));
    CUDA_TRY(cuda_queue_compare_ranks(job, expected, gpu.difference));
    return copy(difference, gpu.difference, sizeof *difference);
}

static enum status checksum(const struct count_job *job, uint32_t *sum)
{
    TRY(fill(gpu.checksum, 0, sizeof *sum));
    CUDA_TRY(cuda_queue_checksum(job, gpu.checksum));
    return copy(sum, gpu.checksum, sizeof *sum);
}

static enum status warm_cache(const void *memory, size_t bytes)
{
    CUDA_TRY(cuda_queue_read(memory, bytes, gpu.eviction));
    return STATUS_OK;
}

/* By reading: writing would leave dirty lines for the timed kernel to pay for. */
static enum status evict_cache(void)
{
    return warm_cache(gpu.eviction, gpu.eviction_bytes);
}

static enum status wait_for_gpu(void)
{
    CUDA_TRY(cudaStreamSynchronize(NULL));
    return STATUS_OK;
}

/* The gate holds the stream until all the work is queued. A kernel's first launch may load its module, which waits for
 * the gate, so every kernel must have run once without it. */
static enum status start_timer(void)
{
    gpu.mailbox->gate_open = gpu.mailbox->gate_timed_out = 0;
    CUDA_TRY(cuda_queue_gate(gpu.mailbox));
    CUDA_TRY(cudaEventRecord(gpu.start, NULL));
    return STATUS_OK;
}

static enum status stop_timer(double *time_ns)
{
    float ms;
    CUDA_TRY(cudaEventRecord(gpu.stop, NULL));
    gpu.mailbox->gate_open = 1;
    CUDA_TRY(cudaEventSynchronize(gpu.stop));
    if (gpu.mailbox->gate_timed_out)
        return FAIL(STATUS_MACHINE, "launches are blocking (CUDA_LAUNCH_BLOCKING, a debugger or a profiler), so "
                                    "nothing can be timed; such tools work on `countbench verify`");
    CUDA_TRY(cudaEventElapsedTime(&ms, gpu.start, gpu.stop));
    *time_ns = ms * 1e6;
    return STATUS_OK;
}

static enum status replay(const struct inspected_job *job, uint32_t launches, double *time_ns)
{
    cudaGraph_t graph;
    cudaGraphExec_t runnable;
    size_t nodes;
    CUDA_TRY(cudaStreamBeginCapture(gpu.capturing, cudaStreamCaptureModeGlobal));
    for (uint32_t i = 0; i < launches; i++)
        TRY(job->launch(job->context, gpu.capturing));
    CUDA_TRY(cudaStreamEndCapture(gpu.capturing, &graph));
    CUDA_TRY(cudaGraphGetNodes(graph, NULL, &nodes));
    if (!nodes)
        return FAIL(STATUS_MACHINE, "the graph is empty: the strategy must queue its work on the job's stream");
    CUDA_TRY(cudaGraphInstantiateWithFlags(&runnable, graph, 0));
    /* The first launch uploads the graph, which it could not do behind the gate. */
    CUDA_TRY(cudaGraphLaunch(runnable, NULL));
    TRY(wait_for_gpu());
    if (time_ns) {
        TRY(start_timer());
        CUDA_TRY(cudaGraphLaunch(runnable, NULL));
        TRY(stop_timer(time_ns));
    }
    CUDA_TRY(cudaGraphExecDestroy(runnable));
    CUDA_TRY(cudaGraphDestroy(graph));
    return STATUS_OK;
}

static enum status observe_clock(double *mhz)
{
    CUDA_TRY(cuda_queue_clock(gpu.mailbox));
    TRY(wait_for_gpu());
    *mhz = gpu.mailbox->clock_mhz;
    return STATUS_OK;
}

static const char *error_text(int launch_result)
{
    return cudaGetErrorString((cudaError_t)launch_result);
}

const struct device device_cuda = {
    .kind = "gpu",
    .placement_bytes = 64 << 20,
    .resolution_ns = {300, 1500, 4000, 150, 2000},
    .describe = cuda_describe,
    .open = open_gpu,
    .allocate = allocate,
    .release = release,
    .fill = fill,
    .copy = copy,
    .generate = generate,
    .compare = compare,
    .compare_ranks = compare_ranks,
    .checksum = checksum,
    .evict_cache = evict_cache,
    .warm_cache = warm_cache,
    .wait = wait_for_gpu,
    .start_timer = start_timer,
    .stop_timer = stop_timer,
    .replay = replay,
    .observe_clock = observe_clock,
    .error_text = error_text,
    .trace = cuda_trace,
    .profile = cuda_profile,
};
