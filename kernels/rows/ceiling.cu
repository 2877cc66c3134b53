// Reads every value and weight of a job with rows, and writes zeros to its totals: the speed that no count can pass.
// A job that accumulates need not touch most of its totals, so there it writes none.
//
// To prove that it saw everything it fills its scratch with 32-bit words that add up to the sum of (word + 1) over all
// values and weights, modulo 2^32. A word is an element's own bits, and for one of 64 the sum of its halves.
#include "../routes/row_readers.cuh"
#include "../routes/zeroing.cuh"

using namespace countbench;

constexpr uint32_t BLOCK = 256, TILE_BYTES = 64 * 1024;

struct own_bits {
    __device__ uint32_t operator()(u64 element) const { return uint32_t(element) + uint32_t(element >> 32); }
};

// A dimension, all of them if they are interleaved, or the weights. The strides are in elements.
struct input_array {
    const void *elements;
    uint64_t stride, row_stride;
    uint32_t bytes, for_an_event;
};

struct inputs {
    input_array arrays[DIMENSIONS_MAX + 1];
    uint32_t count;
};

template <class Element>
__device__ uint32_t sum_of_tile(const input_array &array, row_tile tile)
{
    using reader = vector_rows<Element, own_bits>;
    auto *elements = static_cast<const Element *>(array.elements);
    uint32_t sum = 0;
    tile.first_event *= array.for_an_event, tile.events *= array.for_an_event;
    if (array.stride == 1)
        tile.for_each_share<reader::BATCH>([&](const row_share &share) {
            reader{elements, array.row_stride}.read(tile, share, [&](const auto &word) { sum += word[0] + 1; });
        });
    else
        tile.for_each_share<8>([&](const row_share &share) {
            Element loaded[8];
            auto *tile_row =
                elements + (tile.first_row + share.row) * array.row_stride + tile.first_event * array.stride;
            load_share<Element>(loaded, reinterpret_cast<const char *>(tile_row), array.stride * sizeof(Element),
                                share);
            for (uint32_t k = 0; k < 8; k++)
                sum += own_bits()(loaded[k]) + share.has(k, share.events);
        });
    return sum;
}

// The blocks after the last tile write the totals.
__global__ void __launch_bounds__(BLOCK) read_rows(const __grid_constant__ inputs input, row_tiling tiling,
                                                   uint32_t tiles, zeroing zeroed, uint32_t *checksums)
{
    assume_one_dimension();
    uint32_t sum = 0;
    if (blockIdx.x >= tiles)
        zeroed.run({(blockIdx.x - tiles) * BLOCK + threadIdx.x, (gridDim.x - tiles) * BLOCK});
    else
        for (uint32_t i = 0; i < input.count; i++) {
            const input_array &array = input.arrays[i];
            row_tile tile(tiling);
            sum += array.bytes == 8   ? sum_of_tile<u64>(array, tile)
                   : array.bytes == 4 ? sum_of_tile<uint32_t>(array, tile)
                   : array.bytes == 2 ? sum_of_tile<uint16_t>(array, tile)
                                      : sum_of_tile<uint8_t>(array, tile);
        }
    sum = block_sum(sum);
    if (threadIdx.x == 0)
        checksums[blockIdx.x] = sum;
}

static inputs inputs_of(const count_job *job)
{
    inputs input = {};
    uint32_t dimensions = job_dimension_count(job);
    bool interleaved = true;
    for (uint32_t d = 0; d < dimensions; d++) {
        dimension of = job_dimension(job, d);
        const input_array &array =
            input.arrays[d] = {of.values, of.stride, of.row_stride, uint32_t(key_bytes(of.type)), 1};
        const input_array &first = input.arrays[0];
        interleaved &= array.stride == dimensions && array.row_stride == first.row_stride &&
                       array.bytes == first.bytes &&
                       uintptr_t(array.elements) == uintptr_t(first.elements) + d * first.bytes;
    }
    input.count = interleaved ? 1 : dimensions;
    if (interleaved)
        input.arrays[0].stride = 1, input.arrays[0].for_an_event = dimensions;
    if (job->weight_type)
        input.arrays[input.count++] = {job->weights, 1, row_length(job) + job->weight_row_gap,
                                       uint32_t(weight_bytes(job->weight_type)), 1};
    return input;
}

// Rows without gaps are read as one. A small input gets smaller tiles, so that it is spread over the SMs.
static row_tiling tiling_of(const count_job *job)
{
    count_job joined = *job;
    bool gaps = job->weight_row_gap;
    for (uint32_t d = 0; d < job_dimension_count(job); d++)
        gaps |= job_dimension(job, d).row_stride != row_length(job) * job_dimension(job, d).stride;
    joined.rows = gaps ? job->rows : 1;
    uint32_t most = TILE_BYTES / BLOCK / key_bytes(job_dimension(job, 0).type);
    uint64_t even_share = round_up(divide_up(job->events, job->device.sm_count * BLOCK), 16);
    return tiles_of_one_share(&joined, BLOCK, std::clamp<uint64_t>(even_share, 16, most));
}

static const char *plan_read(const count_job *job, count_plan *plan)
{
    row_tiling tiling = tiling_of(job);
    *plan = {uint32_t(tiling.tiles() + divide_up(zeroing(job, 0).total_words, 16 * BLOCK)), BLOCK};
    plan->scratch_bytes = plan->blocks * sizeof(uint32_t);
    return unless_too_many(tiling);
}

static int launch(const count_job *job, const count_plan *plan)
{
    row_tiling tiling = tiling_of(job);
    return launch_kernel(read_rows, job, *plan, inputs_of(job), tiling, uint32_t(tiling.tiles()), zeroing(job, 0),
                         static_cast<uint32_t *>(job->scratch));
}

extern "C" const strategy strategy_rows_ceiling = {
    .name = "ceiling",
    .family = "ceiling",
    .summary = "reads the keys and the weights, writes the totals and counts nothing",
    .exactness = EXACT,
    .in_kernel = false,
    .address_sensitive = false,
    .plan = checked<plan_read, &strategy_rows_ceiling>,
    .launch = launch,
    .short_streams = nullptr,
    .takes = TAKES_ANY_ROWS,
};
