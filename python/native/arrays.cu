#include "arrays.h"

#include "kernels/zeroing.cuh"
#include "lib/internal.h"

#include <mutex>
#include <vector>

constexpr uint32_t BLOCK = 512, BLOCKS_MAX = 1024, EACH_THREAD = 8, SHARED_SUMS = 4096;

#pragma nv_exec_check_disable // the body may be for either side
template <class Body>
__host__ __device__ static auto with_elements(array elements, Body body)
{
    switch (elements.type) {
    case U8:
        return body(static_cast<const uint8_t *>(elements.data));
    case I8:
        return body(static_cast<const int8_t *>(elements.data));
    case U16:
        return body(static_cast<const uint16_t *>(elements.data));
    case I16:
        return body(static_cast<const int16_t *>(elements.data));
    case U32:
        return body(static_cast<const uint32_t *>(elements.data));
    case I32:
        return body(static_cast<const int32_t *>(elements.data));
    case U64:
        return body(static_cast<const uint64_t *>(elements.data));
    case I64:
        return body(static_cast<const int64_t *>(elements.data));
    case F32:
        return body(static_cast<const float *>(elements.data));
    default:
        return body(static_cast<const double *>(elements.data));
    }
}

template <class T>
__device__ static T element_at(array elements, uint64_t i)
{
    return with_elements(elements, [i](auto *data) { return T(data[i]); });
}

static uint32_t blocks_for(uint64_t elements, uint32_t each_thread = EACH_THREAD)
{
    return std::clamp<uint64_t>(divide_up(elements, BLOCK * each_thread), 1, BLOCKS_MAX);
}

static const char *text_of(cudaError_t error)
{
    return error ? cudaGetErrorString(error) : nullptr;
}

template <class... Parameters, class... Arguments>
static const char *queue(void (*kernel)(Parameters...), uint32_t blocks, void *stream, Arguments... arguments)
{
    cudaLaunchConfig_t configuration = {blocks, BLOCK, 0, static_cast<cudaStream_t>(stream)};
    return text_of(cudaLaunchKernelEx(&configuration, kernel, arguments...));
}

bool countbench_python_is_capturing(void *stream)
{
    cudaStreamCaptureStatus capture;
    return !cudaStreamIsCapturing(static_cast<cudaStream_t>(stream), &capture) &&
           capture != cudaStreamCaptureStatusNone;
}

const char *countbench_python_zero(void *memory, uint64_t bytes, void *stream)
{
    return text_of(cudaMemsetAsync(memory, 0, bytes, static_cast<cudaStream_t>(stream)));
}

template <class T>
__host__ __device__ static void widen(T &least, T &most, T low, T high)
{
    least = low < least || low != low ? low : least;
    most = high > most || high != high ? high : most;
}

template <class T>
__global__ static void find_extents(const T *values, uint64_t count, extent *of_blocks)
{
    __shared__ T lows[BLOCK], highs[BLOCK];
    T least = values[0], most = least;
    for (uint64_t first = whole_grid().rank, stride = whole_grid().size; first < count; first += EACH_THREAD * stride) {
        T loaded[EACH_THREAD];
        for (uint32_t i = 0; i < EACH_THREAD; i++)
            loaded[i] = values[min(first + i * stride, count - 1)];
        for (T value : loaded)
            widen(least, most, value, value);
    }
    for (uint32_t half = BLOCK / 2; half; half /= 2) {
        if (threadIdx.x >= half && threadIdx.x < 2 * half)
            lows[threadIdx.x] = least, highs[threadIdx.x] = most;
        __syncthreads();
        if (threadIdx.x < half)
            widen(least, most, lows[threadIdx.x + half], highs[threadIdx.x + half]);
    }
    if (threadIdx.x == 0)
        of_blocks[blockIdx.x] = {double(least), double(most)};
}

// Blocks write straight to the host, which saves a copy. Pinning is slow, so the buffers are used again.
class pinned_extents
{
    static inline std::mutex lock;
    static inline std::vector<extent *> idle;

  public:
    extent *buffer = nullptr;

    cudaError_t take()
    {
        std::lock_guard guard(lock);
        if (idle.empty())
            return cudaHostAlloc(&buffer, BLOCKS_MAX * sizeof *buffer, cudaHostAllocPortable | cudaHostAllocMapped);
        buffer = idle.back();
        idle.pop_back();
        return cudaSuccess;
    }
    ~pinned_extents()
    {
        std::lock_guard guard(lock);
        if (buffer)
            idle.push_back(buffer);
    }
};

const char *countbench_python_extent(array values, extent *ends, void *stream)
{
    if (countbench_python_is_capturing(stream))
        return "a graph cannot wait to see the values: give bincount `length` or `out`, and histogram `range`";
    pinned_extents parts;
    uint32_t blocks = blocks_for(values.size);
    auto find = [&]<class T>(const T *data) {
        return queue(find_extents<T>, blocks, stream, data, values.size, parts.buffer);
    };
    const char *problem;
    if ((problem = text_of(parts.take())) || (problem = with_elements(values, find)) ||
        (problem = text_of(cudaStreamSynchronize(static_cast<cudaStream_t>(stream)))))
        return problem;
    *ends = parts.buffer[0];
    for (uint32_t i = 1; i < blocks; i++)
        widen(ends->least, ends->most, parts.buffer[i].least, parts.buffer[i].most);
    return nullptr;
}

// NumPy rounds after each operation, so none may be fused.
__global__ static void linspace(array edges, extent ends, double step, bool in_float)
{
    for (uint64_t i = whole_grid().rank; i < edges.size; i += whole_grid().size) {
        double edge = i == edges.size - 1 ? ends.most
                      : in_float          ? __fadd_rn(__fmul_rn(float(i), float(step)), float(ends.least))
                                          : __dadd_rn(__dmul_rn(double(i), step), ends.least);
        if (edges.type == F32)
            static_cast<float *>(edges.data)[i] = float(edge);
        else
            static_cast<double *>(edges.data)[i] = edge;
    }
    await_earlier_kernel(); // later work waits only for this kernel
}

const char *countbench_python_linspace(array edges, extent ends, bool in_float, bool behind_count, void *stream)
{
    uint64_t bins = edges.size - 1;
    double step = in_float ? (float(ends.most) - float(ends.least)) / float(bins) : (ends.most - ends.least) / bins;
    uint32_t blocks = blocks_for(edges.size, 1);
    count_job job = {};
    job.stream = stream;
    if (!behind_count || library_device_limits(&job.device))
        return queue(linspace, blocks, stream, edges, ends, step, in_float);
    return text_of(launch_overlapping(linspace, &job, {blocks, BLOCK}, edges, ends, step, in_float));
}

// Tries the bin that even edges would give, and bisects if that is not it.
template <class Edge>
__global__ static void find_bins(array values, const Edge *edges, uint32_t bins, uint32_t *keys)
{
    Edge low = edges[0], high = edges[bins];
    double per_unit = bins / (double(high) - double(low));
    for (uint64_t i = whole_grid().rank; i < values.size; i += whole_grid().size) {
        Edge value = element_at<Edge>(values, i);
        uint32_t bin = min(__double2uint_rd((double(value) - double(low)) * per_unit), bins - 1);
        if (!(value >= low && value <= high)) {
            bin = KEY_MISS;
        } else if (value < edges[bin] || value >= edges[bin + 1]) {
            bin = 0;
            for (uint32_t span = bins; span > 1; span -= span / 2)
                bin += edges[bin + span / 2] <= value ? span / 2 : 0;
        }
        keys[i] = bin;
    }
}

const char *countbench_python_find_bins(array values, array edges, array keys, void *stream)
{
    auto find = [&]<class Edge>(Edge) {
        return queue(find_bins<Edge>, blocks_for(values.size, 1), stream, values, static_cast<const Edge *>(edges.data),
                     uint32_t(edges.size - 1), static_cast<uint32_t *>(keys.data));
    };
    return edges.type == I64 ? find(int64_t()) : edges.type == U64 ? find(uint64_t()) : find(double());
}

// A 64-bit atomic on shared memory is a compare-and-swap loop, which collapses on a popular key. So lanes share out as
// many copies of the sums as fit, and each thread first sums its own runs of one key.
template <class Sum>
__global__ static void add_weights(array keys, array weights, Sum *totals, uint32_t counters)
{
    __shared__ Sum sums[SHARED_SUMS];
    uint32_t copies = min(SHARED_SUMS / counters, WARP);
    for (uint32_t i = threadIdx.x; i < copies * counters; i += BLOCK)
        sums[i] = 0;
    __syncthreads();

    uint64_t run_key = counters;
    Sum run = 0;
    auto end_run = [&] {
        if (run_key < counters)
            atomicAdd(copies ? &sums[run_key * copies + threadIdx.x % copies] : &totals[run_key], run);
    };
    for (uint64_t i = whole_grid().rank; i < keys.size; i += whole_grid().size) {
        uint64_t key = element_at<uint64_t>(keys, i);
        Sum weight = element_at<Sum>(weights, i);
        if (key != run_key) {
            end_run();
            run_key = key, run = 0;
        }
        run += weight;
    }
    end_run();
    __syncthreads();

    for (uint32_t key = threadIdx.x; copies && key < counters; key += BLOCK) {
        Sum sum = 0;
        for (uint32_t copy = 0; copy < copies; copy++)
            sum += sums[key * copies + copy];
        if (sum != 0)
            atomicAdd(&totals[key], sum);
    }
}

const char *countbench_python_add_weights(array keys, array weights, array totals, void *stream)
{
    auto add = [&]<class Sum>(Sum) {
        return queue(add_weights<Sum>, blocks_for(keys.size, 2), stream, keys, weights, static_cast<Sum *>(totals.data),
                     uint32_t(totals.size));
    };
    return totals.type == F64 ? add(double()) : add(u64());
}
