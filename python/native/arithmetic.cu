// The arithmetic around a count. The frameworks cannot be left to do it: PyTorch lacks most operations on wide unsigned
// integers, and CuPy flushes subnormal floats to zero.
#include "elements.cuh"

// Wide is double, or u64 between integers.
template <class Wide>
__global__ static void convert(array from, array to, bool add)
{
    uint64_t stride = whole_grid().size;
    for (uint64_t first = whole_grid().rank; first < to.size; first += EACH_THREAD * stride) {
        Wide loaded[EACH_THREAD];
        with_elements(from, [&](auto *data) {
#pragma unroll
            for (uint32_t i = 0; i < EACH_THREAD; i++)
                loaded[i] = Wide(data[min(first + i * stride, to.size - 1)]);
        });
        with_elements(to, [&]<class T>(T *data) {
#pragma unroll
            for (uint32_t i = 0; i < EACH_THREAD; i++)
                if (uint64_t place = first + i * stride; place < to.size)
                    data[place] = T(add ? Wide(data[place]) + loaded[i] : loaded[i]);
        });
    }
}

const char *countbench_python_convert(array from, array to, bool add, void *stream)
{
    return queue(to.type < F16 ? convert<u64> : convert<double>, blocks_for(to.size), stream, from, to, add);
}

// Every thread of the block gets the sum. The order of the adds is fixed.
__device__ static double block_sum(array terms, team adders)
{
    __shared__ double sums[BLOCK];
    double sum = 0;
    for (uint64_t i = adders.rank; i < terms.size; i += adders.size)
        sum += element_at<double>(terms, i);
    sums[threadIdx.x] = sum;
    __syncthreads();
    for (uint32_t half = BLOCK / 2; half; half /= 2) {
        if (threadIdx.x < half)
            sums[threadIdx.x] += sums[threadIdx.x + half];
        __syncthreads();
    }
    return sums[0];
}

__global__ static void sum_parts(array counts, double *parts)
{
    double sum = block_sum(counts, whole_grid());
    if (threadIdx.x == 0)
        parts[blockIdx.x] = sum;
}

// Floats are subtracted in their own type, as in NumPy. Integers are subtracted in one that cannot overflow.
__device__ static double width_of(array edges, uint64_t bin)
{
    return with_elements(edges, [bin]<class T>(T *data) {
        if constexpr (std::is_integral_v<T>)
            return double(u64(data[bin + 1]) - u64(data[bin]));
        else
            return double(T(data[bin + 1] - data[bin]));
    });
}

__global__ static void divide(array counts, array edges, array parts, double *densities)
{
    double total = block_sum(parts, {threadIdx.x, BLOCK});
    for (uint64_t bin = whole_grid().rank; bin < counts.size; bin += whole_grid().size)
        densities[bin] = element_at<double>(counts, bin) / width_of(edges, bin) / total;
}

const char *countbench_python_density(array counts, array edges, array parts, array densities, void *stream)
{
    uint32_t blocks = parts.size = std::min<uint64_t>(blocks_for(counts.size), parts.size);
    if (const char *problem = queue(sum_parts, blocks, stream, counts, static_cast<double *>(parts.data)))
        return problem;
    return queue(divide, blocks, stream, counts, edges, parts, static_cast<double *>(densities.data));
}
