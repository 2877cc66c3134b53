// One copy of the counters spread over the shared memory of a cluster of blocks (sm_90 and newer).
//
// Every key is read once and goes to the block that owns its counter. An atomic on another SM's memory crosses the
// network between them and does not combine with its neighbours, which bounds it well below shared_windows.
// Exact because every update is atomic, and no block starts or leaves until all of its cluster may.
#include "block.cuh"

#include <cooperative_groups.h>

constexpr uint32_t CLUSTER_MAX = 8; // the largest that needs no opting in

template <class Source, class Counter>
__global__ void __launch_bounds__(BLOCK_MAX) cluster_shared(Source source, uint32_t counters, Counter *totals)
{
#if __CUDA_ARCH__ >= 900
    auto cluster = cooperative_groups::this_cluster();
    // Counters are dealt out in turn, so that sorted keys keep all the blocks busy. The size is a power of two.
    uint32_t owners = cluster.num_blocks(), shift = __ffs(owners) - 1, mine = divide_up(counters, owners);
    uint32_t *counts = zeroed_shared_words(mine);
    cluster.sync();
    for_each_key<4>(source, [&](uint32_t key) {
        if (key < counters)
            atomicAdd(cluster.map_shared_rank(&counts[key >> shift], key & (owners - 1)), 1);
    });
    cluster.sync();
    for (uint32_t i = threadIdx.x; i < mine; i += blockDim.x)
        if (counts[i])
            atomicAdd(&totals[i * owners + cluster.block_rank()], Counter(counts[i]));
#endif
}

static uint32_t cluster_size(const count_job *job)
{
    uint32_t size = 2;
    while (divide_up(job->counters, size) * sizeof(uint32_t) > job->device.shared_bytes_per_block)
        size *= 2;
    return size;
}

// Calls body(kernel, configuration, source, totals).
template <class Body>
static int with_cluster_launch(const count_job *job, const count_plan *plan, Body body)
{
    cudaLaunchAttribute cluster = {cudaLaunchAttributeClusterDimension};
    cluster.val.clusterDim = {cluster_size(job), 1, 1};
    cudaLaunchConfig_t configuration = {plan->blocks, plan->block, plan->shared_bytes, stream_of(job), &cluster, 1};
    return with_job_types(job, [&]<class Source, class Counter>(Source source, Counter *totals) {
        auto kernel = cluster_shared<Source, Counter>;
        RETURN_IF_ERROR(allow_shared_memory(kernel, job));
        return body(kernel, &configuration, source, totals);
    });
}

// How many clusters of the shape `one` run at once. A cluster cannot straddle two groups of SMs, so fewer may fit than
// the SM count suggests, and on a small card or a MIG slice none. Where there is no driver to ask, the limits decide.
static uint32_t resident_clusters(const count_job *job, const count_plan *one)
{
    count_job endless = *job;
    count_plan full = *one;
    endless.events = UINT32_MAX;
    plan_shape(&endless, &full, one->block);
    int by_limits = full.blocks / one->blocks, by_driver = 0;
    int error = with_cluster_launch(job, one, [&](auto kernel, auto *configuration, auto, auto) {
        return cudaOccupancyMaxActiveClusters(&by_driver, kernel, configuration);
    });
    if (error == cudaSuccess)
        return std::min(by_limits, by_driver);
    cudaGetLastError(); // or the next launch would report it
    return error == cudaErrorInvalidClusterSize ? 0 : by_limits;
}

static const char *plan_clusters(const count_job *job, count_plan *plan)
{
    if (job->device.compute_capability < 90)
        return "clusters need sm_90 or newer";
    uint32_t size = cluster_size(job);
    if (size > CLUSTER_MAX)
        return "the counters do not fit in the shared memory of 8 blocks";
    if (const char *unfit = unless_shape_given(job))
        return unfit;
    *plan = {size, BLOCK_MAX, divide_up(job->counters, size) * sizeof(uint32_t)};
    uint32_t resident = resident_clusters(job, plan);
    if (!resident)
        return "this card cannot hold a cluster of as many blocks as the counters need";
    uint32_t clusters = std::clamp<uint64_t>(job->events / (4 * plan->block * size), 1, resident);
    plan->blocks = clusters * size;
    return unless_block_wraps(job, (clusters + 1) / 2);
}

static int launch(const count_job *job, const count_plan *plan)
{
    RETURN_IF_ERROR(zero_totals(job));
    return with_cluster_launch(job, plan, [&](auto kernel, auto *configuration, auto source, auto *totals) {
        return cudaLaunchKernelEx(configuration, kernel, source, job->counters, totals);
    });
}

extern "C" const strategy strategy_cluster_shared = {
    .name = "cluster_shared",
    .family = "shared",
    .summary = "one copy in the distributed shared memory of a cluster of blocks",
    .exactness = EXACT,
    .in_kernel = true,
    .address_sensitive = false,
    .plan = checked<plan_clusters, &strategy_cluster_shared>,
    .launch = launch,
};
