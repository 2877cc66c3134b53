// The extent of values, the order of edges, and densities.
#include "elements.cuh"

#include <cub/block/block_reduce.cuh>

// A NaN wins both ends, as in NumPy.
template <class T>
__device__ static void widen(T &least, T &greatest, T low, T high)
{
    least = low < least || low != low ? low : least;
    greatest = high > greatest || high != high ? high : greatest;
}

__global__ static void find_extents(elements values, uint64_t stride, countbench_extent *parts)
{
    using reduction = cub::BlockReduce<countbench_extent, BLOCK>;
    __shared__ reduction::TempStorage storage;
    uint64_t threads = whole_grid().size;
    countbench_extent own = with_elements(values, [&]<class T>(T *data) {
        auto least = number(data[0]), greatest = least;
        for (uint64_t first = whole_grid().rank; first < values.size; first += EACH_THREAD * threads) {
            T loaded[EACH_THREAD];
            for (uint32_t i = 0; i < EACH_THREAD; i++)
                loaded[i] = data[min(first + i * threads, values.size - 1) * stride];
            for (T value : loaded)
                widen(least, greatest, number(value), number(value));
        }
        return countbench_extent{double(least), double(greatest)};
    });
    own = reduction(storage).Reduce(own, [](countbench_extent both, countbench_extent other) {
        widen(both.least, both.greatest, other.least, other.greatest);
        return both;
    });
    if (threadIdx.x == 0)
        parts[blockIdx.x] = own;
}

int library_find_extents(elements values, uint64_t stride, countbench_extent *parts, uint32_t part_count, void *stream)
{
    return queue(find_extents, part_count, stream, values, stride, parts);
}

// One block, so that the verdict is one store, which the host can wait for.
__global__ static void check_edges(elements edges, uint32_t *in_order)
{
    bool rise = with_elements(edges, [&](auto *data) {
        bool all = true;
#pragma unroll 4
        for (uint64_t i = threadIdx.x; i < edges.size; i += BLOCK)
            all &= number(data[i]) <= number(data[min(i + 1, edges.size - 1)]);
        return all;
    });
    rise = __syncthreads_and(rise);
    if (threadIdx.x == 0)
        *in_order = rise;
}

int library_check_edges(elements edges, uint32_t *in_order, void *stream)
{
    return queue(check_edges, 1, stream, edges, in_order);
}

__device__ static double element_at(const elements &of, uint64_t i)
{
    return with_elements(of, [i](auto *data) { return double(number(data[i])); });
}

// Of every `step`th term from `first` to `end`, for each thread of the block. The order of the adds is fixed.
__device__ static double block_sum(const elements &terms, uint64_t first, uint64_t end, uint32_t step)
{
    using reduction = cub::BlockReduce<double, BLOCK>;
    __shared__ reduction::TempStorage storage;
    __shared__ double whole;
    double sum = 0;
    for (uint64_t i = first + threadIdx.x; i < end; i += step)
        sum += element_at(terms, i);
    sum = reduction(storage).Sum(sum);
    if (threadIdx.x == 0)
        whole = sum;
    __syncthreads();
    return whole;
}

// In both kernels blockIdx.x is the row, and the blocks along y share it.
__global__ static void sum_parts(elements totals, uint64_t cells, double *parts)
{
    uint64_t row = blockIdx.x * cells;
    double sum = block_sum(totals, row + blockIdx.y * BLOCK, row + cells, gridDim.y * BLOCK);
    if (threadIdx.x == 0)
        parts[blockIdx.x * gridDim.y + blockIdx.y] = sum;
}

// Floats are subtracted in their own type, as in NumPy. Integers are subtracted in one that cannot overflow.
__device__ static double width_of(const elements &edges, uint32_t bin)
{
    return with_elements(edges, [bin]<class T>(T *data) {
        if constexpr (std::is_integral_v<T>)
            return double(uint64_t(data[bin + 1]) - uint64_t(data[bin]));
        else
            return double(number(element_from<T>(number(data[bin + 1]) - number(data[bin]))));
    });
}

// `terms` has as many for each row, which add up to its sum.
__global__ static void divide(elements totals, const __grid_constant__ cell_edges edges, elements terms,
                              double *densities)
{
    uint64_t row = blockIdx.x * edges.cells, row_terms = terms.size / gridDim.x;
    double sum = block_sum(terms, blockIdx.x * row_terms, (blockIdx.x + 1) * row_terms, BLOCK);
    for (uint32_t cell = blockIdx.y * BLOCK + threadIdx.x; cell < edges.cells; cell += gridDim.y * BLOCK) {
        double density = element_at(totals, row + cell);
        for (uint32_t i = 0, inner = edges.cells; i < edges.dimensions; i++) {
            uint32_t bins = edges.of[i].size - 1;
            inner /= bins;
            density /= width_of(edges.of[i], cell / inner % bins);
        }
        densities[row + cell] = density / sum;
    }
}

int library_density(elements totals, const cell_edges *edges, double *densities, double *scratch, void *stream)
{
    uint32_t rows = totals.size / edges->cells;
    if (!rows)
        return cudaSuccess;
    uint32_t parts = std::clamp<uint32_t>(COUNTBENCH_DENSITY_SCRATCH / rows, 1, blocks_for(edges->cells, EACH_THREAD));
    if (parts == 1)
        return queue(divide, rows, stream, totals, *edges, totals, densities);
    RETURN_IF_ERROR(queue(sum_parts, {rows, parts}, stream, totals, edges->cells, scratch));
    return queue(divide, {rows, parts}, stream, totals, *edges, elements{scratch, rows * parts, KEY_F64}, densities);
}
