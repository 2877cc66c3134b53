// The peer: CUB, as shipped with the toolkit. DeviceReduce::TransformReduce for one counter (it keeps CUB's 16-byte
// loads, which a transform iterator loses), DeviceHistogram::HistogramEven for more.
//
// The histogram counts in shared memory up to 256 bins, and beyond that in a copy of all bins for each block in global
// memory, which bounds it. It reads integer keys in their own type, and bytes too, whose counts are then folded into
// their bins. Given edges go to HistogramRange. Its even bins differ from NumPy's near an edge, and it has no joint
// histogram, so other values reach it through an iterator that bins them. It cannot add to existing totals, so that
// takes one more kernel.
#include "routes/route.cuh"

#include <cub/device/device_histogram.cuh>
#include <cub/device/device_reduce.cuh>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

using namespace countbench;

// CUB is fastest with offsets that are an int, so a longer stream is counted in pieces.
constexpr uint64_t PIECE_EVENTS = 1 << 30;

// One call of CUB, for the piece that starts at event `first`. With no scratch, CUB only reports how much it needs.
struct piece {
    const count_job *job;
    uint64_t first;
    void *scratch;
    size_t &scratch_bytes;

    int events() const { return std::min(job->events - first, PIECE_EVENTS); }
};

struct key_at {
    key_generator generator;
    __host__ __device__ uint32_t operator()(int64_t index) const { return generator_key(&generator, index); }
};

// CUB wants a functor that the host could call too.
template <class Decoder>
struct bin_of {
    Decoder bins;
    template <class Value>
    __host__ __device__ uint32_t operator()([[maybe_unused]] Value value) const
    {
        NV_IF_TARGET(NV_IS_DEVICE, (return bins(value);), (return KEY_MISS;))
    }
};

// Even bins of f64 values, or of f16 and bf16 ones.
struct even_bins {
    dimension_decoder of;
    template <class Bits>
    __device__ uint32_t operator()(Bits value) const
    {
        u64 bits[] = {value};
        uint32_t bin[1];
        if constexpr (sizeof value == sizeof(double))
            of.known_to_be(KEY_F64, decoding_method::EVEN_DOUBLES).decode(bits, bin);
        else
            of.known_to_be(of.type == KEY_F16 ? KEY_F16 : KEY_BF16, decoding_method::EVEN_FLOATS).decode(bits, bin);
        return bin[0];
    }
};

// Any event, by its number. The decoder is in the scratch, since CUB would copy it for each thread.
struct any_bins {
    const event_decoder *decoder;
    __device__ uint32_t operator()(int64_t event) const { return key_of(decoder, event); }

    static __device__ __noinline__ uint32_t key_of(const event_decoder *decoder, int64_t event)
    {
        uint32_t key[1];
        __builtin_assume(__isGlobal(decoder));
        decoder->in_row<1>(key, 0, event);
        return key[0];
    }
};

// Floats as integers in the same order. HistogramRange leaves out the last edge, and only an integer follows infinity.
template <class Bits, class Real>
struct in_order {
    __host__ __device__ Bits operator()(Real value) const
    {
        Bits bits, top = Bits(1) << (8 * sizeof(Bits) - 1);
        memcpy(&bits, &value, sizeof bits);
        return bits & top ? 0 - bits : bits | top;
    }
};

template <class Counter>
struct one_if_hit {
    __host__ __device__ Counter operator()(int64_t key) const { return key == 0; }
};

template <class Source>
static auto iterator_of(const Source &source)
{
    return source.keys;
}

static auto iterator_of(const stored_source<float, float_bins> &source)
{
    return thrust::make_transform_iterator(source.keys, bin_of<float_bins>{source.decoder});
}

static auto iterator_of(const generated_source &source)
{
    return thrust::make_transform_iterator(thrust::counting_iterator<int64_t>(0), key_at{source.generator});
}

template <class Keys, class Counter>
static int histogram(const piece &at, Keys keys, uint32_t bins, Counter *counts)
{
    // Older CUB multiplies a key by the number of bins in the levels' type (NVIDIA/cub 632).
    using Level = std::conditional_t < sizeof(keys[0]) == sizeof(int64_t) || CUB_VERSION<200300, int64_t, uint32_t>;
    return cub::DeviceHistogram::HistogramEven(at.scratch, at.scratch_bytes, keys + at.first, counts, int(bins + 1),
                                               Level(0), Level(bins), at.events(), stream_of(at.job));
}

template <class Keys, class Counter>
static int call_cub(const piece &at, Keys keys, Counter *counts)
{
    if (at.job->counters > 1)
        return histogram(at, keys, at.job->counters, counts);
#if CUB_VERSION >= 200500
    return cub::DeviceReduce::TransformReduce(at.scratch, at.scratch_bytes, keys + at.first, counts,
                                              uint32_t(at.events()), cuda::std::plus<>{}, one_if_hit<Counter>{},
                                              Counter(0), stream_of(at.job));
#else
    return cub::DeviceReduce::Sum(at.scratch, at.scratch_bytes,
                                  thrust::make_transform_iterator(keys + at.first, one_if_hit<Counter>{}), counts,
                                  at.events(), stream_of(at.job));
#endif
}

template <class Bits, class Real>
static __global__ void make_levels(const Real *edges, uint32_t bins, Bits *levels)
{
    if (uint32_t i = whole_grid().rank; i <= bins)
        levels[i] = in_order<Bits, Real>()(edges[i]) + (i == bins);
}

template <class Bits, class Real>
static int histogram_range(const piece &at, Bits *levels, uint32_t *counts)
{
    const count_job *job = at.job;
    if (at.scratch)
        RETURN_IF_ERROR(launch_kernel(make_levels<Bits, Real>, job, {job->counters / 256 + 1, 256},
                                      static_cast<const Real *>(job->range.edges), job->counters, levels));
    auto values = thrust::make_transform_iterator(static_cast<const Real *>(job->typed_keys), in_order<Bits, Real>());
    return cub::DeviceHistogram::HistogramRange(at.scratch, at.scratch_bytes, values + at.first, counts,
                                                int(job->counters + 1), levels, at.events(), stream_of(job));
}

static __global__ void store_decoder(event_decoder decoder, event_decoder *place)
{
    *place = decoder;
}

static bool folds_bytes(const count_job *job)
{
    return takes_decoding(job) && !job->dimension_count && key_bytes(job->key_type) == 1;
}

// What count_decoded prepares for CUB: levels, or a decoder.
static size_t prepared_bytes(const count_job *job)
{
    size_t levels = job->range.binning == BINS_GIVEN ? (job->counters + 1) * sizeof(u64) : 0;
    return takes_decoding(job) ? round_up(std::max(levels, sizeof(event_decoder)), 256) : 0;
}

static int count_decoded(const piece &at, uint32_t *counts, void *prepared)
{
    const count_job *job = at.job;
    if (folds_bytes(job))
        return histogram(at, static_cast<const uint8_t *>(job->typed_keys), 256, counts);
    auto binned = [&](auto values, auto bins) {
        auto keys = thrust::make_transform_iterator(values, bin_of<decltype(bins)>{bins});
        return histogram(at, keys, job->counters, counts);
    };
    event_decoder decoder(job);
    if (const dimension_decoder &of = decoder.dimensions[0]; !job->dimension_count) {
        if (of.is(KEY_F32, decoding_method::GIVEN_FLOATS) && of.edges.type == EDGES_F32)
            return histogram_range<uint32_t, float>(at, static_cast<uint32_t *>(prepared), counts);
        if (of.is(KEY_F64, decoding_method::GIVEN_DOUBLES) && of.edges.type == EDGES_F64)
            return histogram_range<u64, double>(at, static_cast<u64 *>(prepared), counts);
        if (of.is(KEY_F64, decoding_method::EVEN_DOUBLES))
            return binned(static_cast<const u64 *>(job->typed_keys), even_bins{of});
        if (of.is(KEY_F16, decoding_method::EVEN_FLOATS) || of.is(KEY_BF16, decoding_method::EVEN_FLOATS))
            return binned(static_cast<const uint16_t *>(job->typed_keys), even_bins{of});
    }
    auto *stored = static_cast<event_decoder *>(prepared);
    if (at.scratch)
        RETURN_IF_ERROR(launch_kernel(store_decoder, job, {1, 1}, decoder, stored));
    return binned(thrust::counting_iterator<int64_t>(0), any_bins{stored});
}

// Otherwise CUB counts in 32 bits, at the start of the scratch, and the counts are added to the totals.
static bool writes_totals(const count_job *job)
{
    bool typed = (job->key_type != KEY_U32 && job->key_type != KEY_I32) || takes_decoding(job);
    return !job->accumulate && !(typed && job->counter_type == COUNTER_U64) && !folds_bytes(job) &&
           job->events <= PIECE_EVENTS;
}

static size_t counts_bytes(const count_job *job)
{
    return writes_totals(job) ? 0 : round_up(std::max(job->counters, 256u) * sizeof(uint32_t), 256);
}

static bool counts_wide(const count_job *job)
{
    return writes_totals(job) && job->counter_type == COUNTER_U64;
}

// The scratch is the counts, what is prepared, and CUB's own, whose size is `scratch_bytes`.
static int count(const count_job *job, uint64_t first, char *own, size_t &scratch_bytes)
{
    void *counts = writes_totals(job) ? job->totals : own, *prepared = own ? own + counts_bytes(job) : nullptr;
    piece at = {job, first, own ? own + counts_bytes(job) + prepared_bytes(job) : nullptr, scratch_bytes};
    if (takes_decoding(job))
        return count_decoded(at, static_cast<uint32_t *>(counts), prepared);
    return with_source(job, [&]<class Source>(Source source) {
        if constexpr (std::is_same_v<Source, memory_source> || std::is_same_v<Source, generated_source>)
            if (counts_wide(job))
                return call_cub(at, iterator_of(source), static_cast<u64 *>(counts));
        return call_cub(at, iterator_of(source), static_cast<uint32_t *>(counts));
    });
}

static __global__ void add_counts(const uint32_t *counts, total_range totals)
{
    uint32_t key = whole_grid().rank;
    if (totals.holds(key) && counts[key])
        totals.add(key, counts[key]);
}

static __global__ void fold_bytes(const uint32_t *counts, const __grid_constant__ dimension_decoder of,
                                  total_range totals)
{
    u64 byte[] = {threadIdx.x};
    uint32_t bin[1];
    of.decode(byte, bin);
    totals.add(bin[0], counts[threadIdx.x]);
}

static const char *plan_cub(const count_job *given, count_plan *plan)
{
    const count_job same = simplest_form(given), *job = &same;
    // A failure here recurs in launch, which can report it.
    count(job, 0, nullptr, plan->scratch_bytes);
    if (plan->scratch_bytes / (counts_wide(job) ? sizeof(u64) : sizeof(uint32_t)) > INT32_MAX)
        return "CUB indexes its copies with an int and could write out of bounds";
    plan->scratch_bytes += counts_bytes(job) + prepared_bytes(job);
    return unless_shape_given(job);
}

static int add_to_totals(const count_job *job)
{
    auto *counts = static_cast<const uint32_t *>(job->scratch);
    if (folds_bytes(job))
        return launch_kernel(fold_bytes, job, {1, 256}, counts, dimension_decoder(job_dimension(job, 0)),
                             total_range(job));
    return launch_kernel(add_counts, job, {uint32_t(divide_up(job->counters, 256)), 256}, counts, total_range(job));
}

static int launch(const count_job *given, const count_plan *plan)
{
    const count_job same = simplest_form(given), *job = &same;
    size_t scratch_bytes = plan->scratch_bytes - counts_bytes(job) - prepared_bytes(job);
    if (writes_totals(job))
        return count(job, 0, static_cast<char *>(job->scratch), scratch_bytes);
    RETURN_IF_ERROR(zero_totals(job));
    for (uint64_t first = 0; first < job->events; first += PIECE_EVENTS) {
        RETURN_IF_ERROR(count(job, first, static_cast<char *>(job->scratch), scratch_bytes));
        RETURN_IF_ERROR(add_to_totals(job));
    }
    return cudaSuccess;
}

extern "C" const strategy strategy_cub = {
    .name = "cub",
    .family = "peer",
    .summary = "CUB's DeviceHistogram, or DeviceReduce for one counter",
    .exactness = EXACT,
    .in_kernel = false,
    .address_sensitive = false,
    .plan = checked<plan_cub, &strategy_cub>,
    .launch = launch,
    .short_streams = nullptr,
    .takes = TAKES_KEY_TYPES | TAKES_ACCUMULATE | TAKES_ANY_VALUES | TAKES_DIMENSIONS,
};
