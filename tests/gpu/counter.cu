// <countbench/counter.cuh> as its users call it, against sums made on the host. `verify` has the large inputs, in
// blocks of one dimension; this has the other shapes and types, storage of the kernel's own, and the library's log.
#include <countbench.h>
#include <countbench/counter.cuh>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

using countbench::counter_ref, countbench::logged_ref, countbench::sum_ref;

static int passed, failed;

static void must(int error, const char *doing)
{
    if (error) {
        printf("%s: %s; %s\n", doing, cudaGetErrorString(cudaGetLastError()), countbench_message());
        exit(1);
    }
}
#define MUST(call) must(call, #call)

__host__ __device__ static uint32_t mixed(uint32_t x)
{
    x = (x + 1) * 0x9E3779B1u, x = (x ^ x >> 15) * 0x85EBCA6Bu;
    return x ^ x >> 13;
}

struct stream {
    uint32_t counters, steps, weight_bits;

    // Every so often the keys turn from scattered ones to a few, or to neighbours at the end, which fill whole words.
    __host__ __device__ long long key(uint32_t thread, uint32_t step) const
    {
        uint32_t random = mixed(mixed(thread) + step), phase = step / 40;
        switch (random % 16 ? phase % 4 : 4 + random / 16 % 3) {
        case 0:
            return random / 16 % counters;
        case 1:
            return mixed(phase + random / 16 % 3) % counters;
        case 2:
            return (long long)counters - 1 - random / 16 % 11;
        case 3:
            return mixed(phase * 1000 + random / 16 % 300) % counters;
        case 4:
            return -1;
        case 5:
            return counters;
        default:
            return (1ll << 32) + random % counters;
        }
    }

#pragma nv_exec_check_disable // the two may be for either side
    // Calls plain(key) or weighted(key, weight) for one thread's events, in a loop that skips steps and leaves early.
    template <class Plain, class Weighted>
    __host__ __device__ void follow(uint32_t thread, Plain plain, Weighted weighted) const
    {
        for (uint32_t step = 0; step < steps; step++) {
            uint32_t random = mixed(thread * 7 + mixed(step));
            if (random % (2 * steps) == 0)
                break;
            if (random % 5 == 0)
                continue;
            if (weight_bits && random % 3 == 0)
                weighted(key(thread, step), (1ull << (random >> 8) % weight_bits) + 1);
            else
                plain(key(thread, step));
        }
    }
};

// Words of the kernel's own stand on both sides of the counter's storage, which is aligned only as a Total is.
template <class Ref>
__global__ void __launch_bounds__(1024) follow_all(Ref ref, stream events, uint32_t *damaged)
{
    using Total = std::remove_pointer_t<decltype(ref.totals)>;
    extern __shared__ uint32_t words[];
    uint32_t *storage = words + sizeof(Total) / 4, *after = storage + ref.shared_bytes() / 4;
    uint32_t rank = countbench::thread_rank(), thread = countbench::block_rank() * countbench::block_size() + rank;
    if (rank == 0)
        storage[-1] = *after = 0xFEED;
    countbench::block_counter counter(ref, storage);
    for (int round = 0; round < 2; round++) {
        events.follow(
            thread, [&](long long key) { counter.add(key); },
            [&](long long key, unsigned long long weight) { counter.add(key, Total(weight)); });
        counter.flush();
    }
    if (rank == 0 && (storage[-1] != 0xFEED || *after != 0xFEED))
        *damaged = 1;
}

struct launch {
    dim3 grid, block;
    size_t shared_bytes; // SIZE_MAX: what fit_to_launch gives
    size_t log_bytes;    // SIZE_MAX: what countbench_log_scratch_bytes asks for
};

// Everything is captured in a graph, so nothing here can have allocated or waited.
template <class Ref>
static void check(const char *name, stream events, launch shape)
{
    using Total = std::remove_pointer_t<decltype(Ref::totals)>;
    std::vector<Total> right(events.counters + 1), found(right.size());
    auto add = [&](long long key, unsigned long long weight) {
        if (key >= 0 && key < events.counters)
            right[key] += 2 * Total(weight);
    };
    uint32_t threads = shape.grid.x * shape.grid.y * shape.grid.z * shape.block.x * shape.block.y * shape.block.z;
    for (uint32_t thread = 0; thread < threads; thread++)
        events.follow(
            thread, [&](long long key) { add(key, 1); }, add);

    countbench_job job = {};
    job.size = sizeof job, job.counters = events.counters, job.scratch_bytes = shape.log_bytes;
    job.total_type = sizeof(Total) == 4 ? COUNTBENCH_U32 : COUNTBENCH_U64;
    job.events = 2ull * threads * events.steps;
    if (shape.log_bytes == SIZE_MAX)
        MUST(countbench_log_scratch_bytes(&job, &job.scratch_bytes));
    MUST(cudaMalloc(&job.totals, found.size() * sizeof(Total)));
    MUST(cudaMalloc(&job.scratch, job.scratch_bytes));
    cudaStream_t queue;
    MUST(cudaStreamCreate(&queue));
    job.stream = queue;
    MUST(cudaMemsetAsync(job.totals, 0, found.size() * sizeof(Total), queue));
    MUST(cudaMemsetAsync(job.scratch, 1, job.scratch_bytes, queue));

    MUST(cudaStreamBeginCapture(queue, cudaStreamCaptureModeGlobal));
    countbench_log log;
    MUST(countbench_log_start(&job, &log));
    Total *totals = static_cast<Total *>(job.totals);
    Ref ref(totals, events.counters, shape.shared_bytes);
    bool logs = false;
    if constexpr (std::is_same_v<Ref, logged_ref<Total>>)
        ref = Ref(totals, events.counters, shape.shared_bytes, log), logs = ref.logs();
    MUST(shape.shared_bytes == SIZE_MAX ? countbench::fit_to_launch(ref, follow_all<Ref>, shape.grid, shape.block, 16)
                                        : countbench::opt_in_shared_memory(follow_all<Ref>));
    follow_all<<<shape.grid, shape.block, ref.shared_bytes() + 16, queue>>>(
        ref, events, reinterpret_cast<uint32_t *>(totals + events.counters));
    MUST(countbench_log_count(&job));
    cudaGraph_t graph;
    cudaGraphExec_t runnable;
    MUST(cudaStreamEndCapture(queue, &graph));
    MUST(cudaGraphInstantiateWithFlags(&runnable, graph, 0));
    MUST(cudaGraphLaunch(runnable, queue));
    MUST(cudaMemcpy(found.data(), totals, found.size() * sizeof(Total), cudaMemcpyDeviceToHost));
    uint64_t reserved = 0;
    if (logs)
        MUST(cudaMemcpy(&reserved, log.reserved, sizeof reserved, cudaMemcpyDeviceToHost));

    bool good = memcmp(found.data(), right.data(), found.size() * sizeof(Total)) == 0 &&
                ref.shared_bytes() <= shape.shared_bytes && (reserved != 0) == (shape.log_bytes != 0);
    if (!good)
        printf("wrong: %s, %u counters, weights of %u bits, blocks of %u x %u x %u, %u of %zu bytes, log %u\n", name,
               events.counters, events.weight_bits, shape.block.x, shape.block.y, shape.block.z, ref.shared_bytes(),
               shape.shared_bytes, log.capacity);
    (good ? passed : failed)++;
    cudaGraphExecDestroy(runnable), cudaGraphDestroy(graph), cudaStreamDestroy(queue);
    cudaFree(job.totals), cudaFree(job.scratch);
}

// Two keys in turn, so that no register takes them all, in one block until each has passed 2^32.
__global__ void live_long(counter_ref<uint64_t> ref, uint32_t weight)
{
    extern __shared__ char storage[];
    countbench::block_counter counter(ref, storage);
    for (uint32_t i = 0; i < 1 << 16; i++)
        counter.add(i % 2 * (ref.counters - 1), weight);
    counter.flush();
}

static void check_long_life(uint32_t counters, uint32_t weight)
{
    uint64_t *totals, ends[2];
    MUST(cudaMalloc(&totals, counters * sizeof *totals));
    MUST(cudaMemset(totals, 0, counters * sizeof *totals));
    counter_ref<uint64_t> ref(totals, counters, 8192);
    live_long<<<1, 1024, ref.shared_bytes()>>>(ref, weight);
    MUST(cudaMemcpy(&ends[0], totals, sizeof *ends, cudaMemcpyDeviceToHost));
    MUST(cudaMemcpy(&ends[1], totals + counters - 1, sizeof *ends, cudaMemcpyDeviceToHost));
    bool good = ends[0] == uint64_t(weight) << 25 && ends[1] == ends[0];
    if (!good)
        printf("wrong: a long life on %u counters\n", counters);
    (good ? passed : failed)++;
    cudaFree(totals);
}

int main(int argc, char **)
{
    bool quick = argc > 1;
    setvbuf(stdout, nullptr, _IOLBF, 0);
    const dim3 blocks[] = {{256}, {16, 16}, {7, 5, 3}, {1}, {33}, {32, 32}};
    uint32_t turn = 0, steps = quick ? 165 : 700;
    // With 8 KiB, these counters take words, fields of 16, 10, 8, 6, 5 and 4 bits, and the cache.
    for (uint32_t counters : {1, 1001, 4095, 4501, 6001, 7501, 9001, 12001, 100003, 5000011})
        for (size_t bytes : {size_t(0), size_t(100), size_t(400), size_t(8192), size_t(60000), SIZE_MAX}) {
            if (quick && (counters > 1 << 20 || (bytes != 8192 && counters != 100003)))
                continue;
            auto shape = [&] { return launch{{2, quick ? 1u : 3u}, blocks[turn++ % (quick ? 5 : 6)], bytes, 0}; };
            check<counter_ref<uint32_t>>("u32", {counters, steps, 0}, shape());
            check<counter_ref<uint32_t>>("u32", {counters, steps, 33}, shape());
            check<counter_ref<uint64_t>>("u64", {counters, steps, 12}, shape());
            check<counter_ref<int64_t>>("i64", {counters, steps, 41}, shape());
            check<sum_ref<uint64_t>>("u64 sums", {counters, steps, 41}, shape());
            check<counter_ref<double>>("double", {counters, steps, 24}, shape());
            check<counter_ref<float>>("float", {counters, steps, 1}, shape()); // whose sums stay below 2^24
        }
    for (dim3 block : {dim3(7, 5, 3), dim3(16, 16)}) {
        check<logged_ref<uint32_t>>("no room for a log", {100003, steps, 3}, {{3}, block, 2048, 0});
        check<logged_ref<uint32_t>>("a log", {3000017, steps, 0}, {{9}, block, 2048, SIZE_MAX});
        check<logged_ref<uint64_t>>("a full log", {300007, quick ? 40 : steps, 2}, {{150}, block, 2048, 8 << 20});
    }
    if (!quick)
        for (uint32_t counters : {100, 6001, 1 << 24})
            check_long_life(counters, 255);
    printf("counter: %d passed, %d failed\n", passed, failed);
    return failed != 0;
}
