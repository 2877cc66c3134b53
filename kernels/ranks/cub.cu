// The peer: CUB, as shipped with the toolkit. DeviceScan for one counter, and DeviceRadixSort for more. Both are
// stable.
//
// The scan reads the keys and writes the ranks through iterators, so it moves no more than a copy. The sort, which is
// in routes/rank_sort.cuh, is bound by writing each rank to its event's place.
#include "../dispatch/rank_sort.cuh"

using namespace countbench;

constexpr u64 SCAN_PIECE = 1 << 30; // older CUB takes the number of keys as an int

// An iterator for the output of a scan, which calls write(index, value).
template <class Write>
struct scan_output {
    using iterator_category = std::random_access_iterator_tag;
    using value_type = uint32_t;
    using difference_type = ptrdiff_t;
    using pointer = void;
    using reference = scan_output;

    Write write;
    uint32_t index = 0;

    __host__ __device__ scan_output operator+(ptrdiff_t offset) const { return {write, index + uint32_t(offset)}; }
    __host__ __device__ scan_output operator[](ptrdiff_t offset) const { return *this + offset; }
    __host__ __device__ scan_output operator*() const { return *this; }
    __host__ __device__ void operator=(uint32_t value) const { write(index, value); }
};

template <class Key>
struct one_if_hit {
    __host__ __device__ uint32_t operator()(Key key) const { return key == 0; }
};

// It looks at the key again, which the cache still holds, so that the scan can be the plain sum that CUB is tuned for.
template <class Key>
struct rank_if_hit {
    rank_arrays arrays;
    const u64 *earlier; // a copy of the total from before

    __host__ __device__ void operator()(uint32_t event, uint32_t hits) const
    {
        u64 total = (arrays.accumulate ? *earlier : 0) + hits;
        arrays.ranks.set(event, static_cast<const Key *>(arrays.keys)[event] == 0 ? total - 1 : ~u64(0));
        if (event + 1 == arrays.events)
            arrays.totals.set(0, total);
    }
};

// With no memory for CUB, it only reports how much it needs.
static cudaError_t scan_hits(const count_job *piece, const u64 *earlier, void *for_cub, size_t &cub_bytes)
{
    rank_arrays arrays(piece);
    return with_key_width(arrays.key_size, [&]<class Key>(Key) {
        auto hits = thrust::make_transform_iterator(static_cast<const Key *>(arrays.keys), one_if_hit<Key>());
        return cub::DeviceScan::InclusiveSum(for_cub, cub_bytes, hits, scan_output<rank_if_hit<Key>>{{arrays, earlier}},
                                             int(std::min<u64>(piece->events, SCAN_PIECE)), stream_of(piece));
    });
}

static __global__ void copy_total(counter_array totals, u64 *copy)
{
    *copy = totals.get(0);
}

constexpr size_t EARLIER_BYTES = 256; // the start of the scratch

static const char *plan_cub(const count_job *job, count_plan *plan)
{
    if (job->counters > 1) {
        *plan = sort_lay_out(job).shape;
    } else {
        scan_hits(job, nullptr, nullptr, plan->scratch_bytes); // a failure here recurs in launch, which can report it
        plan->scratch_bytes += EARLIER_BYTES;
    }
    return unless_too_many_to_rank(job);
}

static int launch(const count_job *job, const count_plan *plan)
{
    if (job->counters > 1)
        return rank_by(job, sort_lay_out(job));
    if (!job->events)
        return zero_totals(job);
    return in_pieces(job, SCAN_PIECE, [&](const count_job *piece) {
        u64 *earlier = static_cast<u64 *>(job->scratch);
        size_t cub_bytes = plan->scratch_bytes - EARLIER_BYTES;
        if (piece->accumulate)
            RETURN_IF_ERROR(launch_kernel(copy_total, job, {1, 1}, rank_arrays(job).totals, earlier));
        return scan_hits(piece, earlier, static_cast<char *>(job->scratch) + EARLIER_BYTES, cub_bytes);
    });
}

extern "C" const strategy strategy_ranks_cub = {
    .name = "cub",
    .family = "peer",
    .summary = "CUB's DeviceRadixSort, or DeviceScan for one counter",
    .exactness = EXACT,
    .in_kernel = false,
    .address_sensitive = false,
    .plan = checked<plan_cub, &strategy_ranks_cub>,
    .launch = launch,
    .short_streams = nullptr,
    .takes = TAKES_EVERY_RANKED_JOB,
};
