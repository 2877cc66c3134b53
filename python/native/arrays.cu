#include "elements.cuh"

#include "kernels/routes/zeroing.cuh"

#include <cfloat>
#include <mutex>
#include <vector>

constexpr uint32_t SHARED_SUMS = 4096;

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

// NumPy rounds after each operation, so a product may not be fused with the sum that follows.
template <class Real>
__host__ __device__ static Real rounded_product(Real a, Real b)
{
#ifdef __CUDA_ARCH__
    return sizeof(Real) == sizeof(float) ? __fmul_rn(a, b) : __dmul_rn(a, b);
#else
    volatile Real product = a * b;
    return product;
#endif
}

// As numpy.linspace has them.
struct even_edges {
    extent ends;
    uint64_t bins;
    bool in_float, as_float;
    double step = in_float ? (float(ends.most) - float(ends.least)) / float(bins) : (ends.most - ends.least) / bins;

    __host__ __device__ double operator[](uint64_t i) const
    {
        double edge = i == bins  ? ends.most
                      : in_float ? rounded_product<float>(i, step) + float(ends.least)
                                 : rounded_product<double>(i, step) + ends.least;
        return as_float ? float(edge) : edge;
    }
};

bool countbench_python_edges_increase(extent ends, uint64_t bins, bool in_float, bool as_float)
{
    even_edges edges = {ends, bins, in_float, as_float};
    // Rounding a normal step, a product and a sum moves an edge by less than 4 epsilons of the largest one.
    bool narrow = in_float || as_float;
    double largest = std::max(-ends.least, ends.most), error = 4 * (narrow ? FLT_EPSILON : DBL_EPSILON) * largest;
    if (edges.step > 2 * error && edges.step >= (narrow ? FLT_MIN : DBL_MIN) && (!narrow || largest <= FLT_MAX))
        return true;
    for (uint64_t i = 0; i < bins; i++)
        if (edges[i] >= edges[i + 1])
            return false;
    return true;
}

__global__ static void linspace(void *filled, even_edges edges)
{
    for (uint64_t i = whole_grid().rank; i <= edges.bins; i += whole_grid().size) {
        if (edges.as_float)
            static_cast<float *>(filled)[i] = float(edges[i]);
        else
            static_cast<double *>(filled)[i] = edges[i];
    }
    countbench::await_earlier_kernel(); // later work waits only for this kernel
}

const char *countbench_python_linspace(array filled, extent ends, bool in_float, bool behind_count, void *stream)
{
    even_edges edges = {ends, filled.size - 1, in_float, filled.type == F32};
    uint32_t blocks = blocks_for(filled.size, 1);
    count_job job = {};
    job.stream = stream;
    if (!behind_count || library_device_limits(&job.device))
        return queue(linspace, blocks, stream, filled.data, edges);
    return text_of(countbench::launch_overlapping(linspace, &job, {blocks, BLOCK}, filled.data, edges));
}

__device__ static bool is_kept(array values, uint64_t i, kept_integers kept)
{
    if (kept.least == 0 && kept.most == UINT64_MAX)
        return true;
    uint64_t rank = static_cast<const uint64_t *>(values.data)[i] ^ uint64_t(values.type == I64) << 63;
    return rank >= kept.least && rank <= kept.most;
}

// Tries the bin that even edges would give, and bisects if that is not it.
template <class Edge>
__global__ static void find_bins(array values, const Edge *edges, uint32_t bins, kept_integers kept, uint32_t *keys)
{
    Edge low = edges[0], high = edges[bins];
    double per_unit = bins / (double(high) - double(low));
    for (uint64_t i = whole_grid().rank; i < values.size; i += whole_grid().size) {
        Edge value = element_at<Edge>(values, i);
        uint32_t bin = min(__double2uint_rd((double(value) - double(low)) * per_unit), bins - 1);
        if (!(value >= low && value <= high && is_kept(values, i, kept))) {
            bin = KEY_MISS;
        } else if (value < edges[bin] || value >= edges[bin + 1]) {
            bin = 0;
            for (uint32_t span = bins; span > 1; span -= span / 2)
                bin += edges[bin + span / 2] <= value ? span / 2 : 0;
        }
        keys[i] = bin;
    }
}

const char *countbench_python_find_bins(array values, array edges, kept_integers kept, array keys, void *stream)
{
    auto find = [&]<class Edge>(Edge) {
        return queue(find_bins<Edge>, blocks_for(values.size, 1), stream, values, static_cast<const Edge *>(edges.data),
                     uint32_t(edges.size - 1), kept, static_cast<uint32_t *>(keys.data));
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
