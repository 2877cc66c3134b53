// Writing even edges, and converting arrays.
#include "elements.cuh"

#include "kernels/input/edge_writing.cuh"
#include "kernels/routes/zeroing.cuh"

__global__ static void write_edges(const __grid_constant__ edge_outputs outputs)
{
    countbench::write_even_edges(outputs);
    countbench::await_earlier_kernel(); // later work waits only for this kernel
}

// It shares no memory with the count that was just queued, so it may run beside that.
int library_write_edges(const edge_outputs *outputs, const count_job *counted)
{
    uint32_t blocks = 1;
    for (uint32_t i = 0; i < outputs->count; i++)
        blocks = std::max(blocks, blocks_for(outputs->of[i].edges.bins + 1, 1));
    return counted->events ? countbench::launch_overlapping(write_edges, counted, {blocks, BLOCK}, *outputs)
                           : queue(write_edges, blocks, counted->stream, *outputs);
}

// Wide is double, or u64 between integers.
template <class Wide>
__global__ static void convert(elements from, elements to, bool add, bool to_bool)
{
    uint64_t stride = whole_grid().size;
    for (uint64_t first = whole_grid().rank; first < to.size; first += EACH_THREAD * stride) {
        Wide loaded[EACH_THREAD];
        with_elements(from, [&](auto *data) {
#pragma unroll
            for (uint32_t i = 0; i < EACH_THREAD; i++)
                loaded[i] = Wide(number(data[first + i * stride < to.size ? first + i * stride : first]));
        });
        with_elements(to, [&]<class T>(T *data) {
#pragma unroll
            for (uint32_t i = 0; i < EACH_THREAD; i++)
                if (uint64_t place = first + i * stride; place < to.size) {
                    Wide value = add ? Wide(number(data[place])) + loaded[i] : loaded[i];
                    data[place] = element_from<T>(to_bool ? Wide(value != 0) : value);
                }
        });
    }
}

int library_convert(elements from, elements to, bool add, bool to_bool, void *stream)
{
    auto kernel = key_kind(to.type) == KIND_FLOAT ? convert<double> : convert<uint64_t>;
    return queue(kernel, blocks_for(to.size, 1), stream, from, to, add, to_bool);
}
