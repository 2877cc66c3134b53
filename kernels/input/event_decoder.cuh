// The events of any job: every type, bin, stride and number of dimensions, with or without rows.
//
// A kernel takes the decoder as a `const __grid_constant__` parameter, and should call it from one place, since each
// call is some thousand instructions of which few are run.
#pragma once

#include "dimension_decoder.cuh"
#include "reading.cuh"

namespace countbench
{

struct bisection {
    template <class Value, int N>
    __device__ void operator()(const dimension_decoder &of, u32, const Value (&x)[N], u32 (&found)[N]) const
    {
        of.bisect(x, found);
    }
};

struct event_decoder {
    u32 dimension_count, counters; // of one row
    u64 row_events;
    dimension_decoder dimensions[DIMENSIONS_MAX] = {};

    // From a count_job.
    template <class Job>
    explicit event_decoder(const Job *job)
        : dimension_count(job_dimension_count(job)), counters(job->counters), row_events(job->events / job_rows(job))
    {
        for (u32 i = 0; i < dimension_count; i++)
            dimensions[i] = dimension_decoder(job_dimension(job, i));
    }

    // index(d, found) gives a batch's results in dimension d. The keys are below `counters`, or KEY_MISS.
    template <int N, class Index>
    __device__ __forceinline__ void combine(u32 (&keys)[N], u32 count, Index index) const
    {
        FOR_BATCH(k) keys[k] = 0;
#pragma unroll 1
        for (u32 d = 0; d < (count ? dimension_count : 0); d++) {
            u32 found[N], size = dimensions[d].counters;
            index(d, found);
            FOR_BATCH(k) keys[k] = found[k] < size && keys[k] != KEY_MISS ? keys[k] * size + found[k] : KEY_MISS;
        }
        if (count < N)
            FOR_BATCH(k) keys[k] = u32(k) < count ? keys[k] : KEY_MISS;
    }

    // The counters, within their row, of its events `first`, `first` + STEP and so on. Past `count` they are misses.
    // search(decoder, d, x, found) can stand in for the bisection of dimension d's given edges.
    template <u32 STEP, int N, class Search = bisection>
    __device__ __forceinline__ void in_row(u32 (&keys)[N], u64 row, u64 first, u32 count = N, Search search = {}) const
    {
        combine(keys, count, [&](u32 d, u32(&found)[N]) {
            u64 bits[N];
            dimensions[d].load<STEP>(bits, row, first, count);
            dimensions[d].decode(bits, found,
                                 [&](const auto &x, u32(&found)[N]) { search(dimensions[d], d, x, found); });
        });
    }

    // The same for events that are numbered through all the rows, and counters that are numbered through all the
    // totals.
    template <u32 STEP, int N>
    __device__ __forceinline__ void in_totals(u32 (&keys)[N], u64 first, u32 count = N) const
    {
        u32 rows[N];
        u64 row = count ? first / row_events : 0, event = first - row * row_events;
        u32 rows_a_step = count && STEP >= row_events ? STEP / u32(row_events) : 0,
            events_a_step = STEP - rows_a_step * row_events;
        FOR_BATCH(k)
        {
            rows[k] = row, row += rows_a_step, event += events_a_step;
            if (event >= row_events)
                row++, event -= row_events;
        }
        combine(keys, count, [&](u32 d, u32(&found)[N]) {
            const dimension_decoder &of = dimensions[d];
            u64 bits[N], gap = of.row_stride - row_events * of.stride;
            of.with_element([&]<class Element>(Element) {
                const char *from = of.address(0, first);
                FOR_BATCH(k)
                {
                    bits[k] = u32(k) < count ? __ldg(reinterpret_cast<const Element *>(from + rows[k] * gap)) : 0;
                    from += STEP * of.stride;
                }
            });
            of.decode(bits, found);
        });
        FOR_BATCH(k) keys[k] += keys[k] == KEY_MISS ? 0 : rows[k] * counters;
    }

    // How many of `first`, `first` + STEP and so on, up to N, are below `end`.
    template <u32 STEP, int N>
    static __device__ u32 count_below(u64 first, u64 end)
    {
        return first < end ? u32(min(end - first, u64(N * STEP)) + STEP - 1) / STEP : 0;
    }
};

// As a source. Some routes ask for quads in many places, so it decodes those in a function of its own.
template <bool ROWS = false>
struct decoded_source {
    event_decoder decoder;
    u32 loose;
    uint64_t quads;

    template <class Job>
    explicit decoded_source(const Job *job) : decoder(job), loose(job->events % 4), quads(job->events / 4)
    {
    }
    __device__ uint4 quad(uint64_t q) const { return four(4 * q, 4); }
    __device__ u32 loose_key(u32 i) const { return i < loose ? four(4 * quads + i, 1).x : KEY_MISS; }

    // For a whole warp, which will ask for these quads one after another, and would wait for DRAM each time.
    __device__ void prefetch(uint64_t q, u32 count) const
    {
        u32 each = 4 * count / WARP;
#pragma unroll 1
        for (u32 d = 0; d < (ROWS ? 0 : decoder.dimension_count); d++)
            for (u32 half = 0; half < 2; half++)
                asm volatile("prefetch.global.L2 [%0];" ::"l"(
                    decoder.dimensions[d].address(0, 4 * q + lane_rank() * each + half * each / 2)));
    }

    // Events `first`, `first` + STEP and so on, or misses from `end` on.
    template <u32 STEP, int N, class Search = bisection>
    __device__ __forceinline__ void batch(u32 (&keys)[N], u64 first, u64 end, Search search = {}) const
    {
        u32 count = decoder.count_below<STEP, N>(first, end);
        if constexpr (ROWS)
            decoder.in_totals<STEP>(keys, first, count);
        else
            decoder.in_row<STEP>(keys, 0, first, count, search);
    }

  private:
    __device__ __noinline__ uint4 four(u64 first, u32 count) const
    {
        u32 keys[4];
        batch<1>(keys, first, first + count);
        return {keys[0], keys[1], keys[2], keys[3]};
    }
};

// Neighbouring lanes read neighbouring events, which needs no alignment. So a quad's keys lie 32 events apart.
template <int IN_FLIGHT = 2, bool ROWS, class Visit, class Search = bisection>
__device__ __forceinline__ void for_each_quad(const decoded_source<ROWS> &source, Visit visit,
                                              team readers = whole_grid(), Search search = {})
{
    constexpr u32 N = IN_FLIGHT > 2 ? 8 : 4;
    u64 end = readers.end > source.quads ? 4 * source.quads + source.loose : 4 * readers.end;
    u32 lane = readers.rank % WARP;
    for (u64 first = 4 * readers.first + u64(readers.rank - lane) * N; first < end; first += u64(readers.size) * N) {
        u32 keys[N];
        source.template batch<WARP>(keys, first + lane, end, search);
        __syncwarp();
#pragma unroll
        for (u32 i = 0; i < N; i += 4)
            visit(uint4{keys[i], keys[i + 1], keys[i + 2], keys[i + 3]});
    }
}

template <int KEYS, bool ROWS, class Visit>
__device__ __forceinline__ void for_single_keys(const decoded_source<ROWS> &source, u32 first, u32 events, Visit visit)
{
    u32 keys[KEYS];
    source.template batch<WARP>(keys, first, events);
    for (u32 key : keys)
        visit(key);
}

} // namespace countbench
