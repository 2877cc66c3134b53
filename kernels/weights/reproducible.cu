// The same bits on every run, card and launch shape, and for the events in any order: each total is the exact sum of
// its weights, rounded once to the nearest double. When accumulating, that is then added to what was there.
//
// Integer adds do not depend on their order. So a counter has limbs in the scratch that span every weight
// (countbench/fixed_point.cuh), and blocks keep some in shared memory, for as many keys as fit. A second kernel rounds.
// To bound the scratch, many counters are summed a slice at a time, each with a reading of the pairs.
// Bound by reading the pairs while the counters fit, but for a hot key, and beyond that by a global atomic a limb.
#include "../dispatch/weight_tables.cuh"

using namespace countbench;

// A slice's sums. A limb of neighbouring counters lies together, so L2 need only keep the limbs that are in use.
template <class Weight>
struct exact_sums {
    static constexpr bool WIDE = limb_format<Weight>::WIDE;
    static constexpr uint32_t ZERO = limb_format<Weight>::ZERO;
    static constexpr uint32_t LIMBS = WIDE ? 67 : 10; // which leaves room for 2^40 of the largest weight
    static constexpr int UNIT = WIDE ? -1074 : -150;  // log2 of what the lowest bit is worth
    static constexpr uint32_t SLICE_MAX = WIDE ? 1 << 20 : 1 << 22;

    uint32_t *limbs;
    key_range slice;
    double *totals;

    size_t bytes() const { return size_t(slice.size) * LIMBS * sizeof *limbs; }

    // Amounts are multiples of the unit, and mostly 0. Each limb's atomics are all under way before the next limb's.
    // Infinities and NaNs go straight to the total, where their order does not matter either.
    template <int N>
    __device__ void add(const uint32_t (&keys)[N], const double (&amounts)[N]) const
    {
        using format = limb_format<double>;
        long long left[N] = {};
        uint32_t words[N] = {}, shifts[N] = {}, held[N] = {};
#pragma unroll
        for (int i = 0; i < N; i++) {
            int exponent = format::exponent(amounts[i]);
            if (exponent == format::FINITE_EXPONENTS)
                atomicAdd(&totals[keys[i]], amounts[i]);
            else if (amounts[i] != 0) {
                left[i] = exponent ? mantissa_of(amounts[i]) : __double2ll_rz(amounts[i] * 0x1p1000 * 0x1p74);
                int zeros = __ffsll(left[i]) - 1; // without which it often falls across fewer limbs
                uint32_t place = max(exponent, 1) - int(format::UNIT_EXPONENT) - UNIT + zeros;
                left[i] >>= zeros, shifts[i] = place % 32, words[i] = place / 32 * slice.size + (keys[i] - slice.first);
                held[i] = atomicAdd(&limbs[words[i]], uint32_t(left[i]) << shifts[i]);
            }
        }
#pragma unroll
        for (int i = 0; i < N; i++)
            left[i] = left_above_limb(left[i], shifts[i], held[i]);
        for (bool more = true; more;) {
            more = false;
#pragma unroll
            for (int i = 0; i < N; i++) {
                words[i] += slice.size;
                left[i] = words[i] < LIMBS * slice.size ? left[i] : 0;
                held[i] = left[i] ? atomicAdd(&limbs[words[i]], uint32_t(left[i])) : 0;
            }
#pragma unroll
            for (int i = 0; i < N; i++)
                more |= (left[i] = (left[i] + held[i]) >> 32) != 0;
        }
    }

    // The double nearest to what a counter's limbs have gained. Less ZERO, each of their bytes is a digit from -128 to
    // 127. After 55 leading bits, all that matters is the sign of the rest, which is that of its first digit.
    __device__ double rounded(uint32_t nth) const
    {
        int64_t leading = 0;
        int exponent = UNIT, rest = 0;
#pragma unroll 5
        for (int limb = LIMBS - 1; limb >= 0; limb--) {
            uint32_t word = limbs[limb * slice.size + nth];
            if (word == ZERO && !leading)
                continue;
#pragma unroll 1
            for (int shift = 24; shift >= 0; shift -= 8) {
                int digit = int(word >> shift & 0xFF) - int(ZERO & 0xFF);
                if (llabs(leading) >> 54)
                    exponent += 8, rest = rest ? rest : digit;
                else
                    leading = leading * 256 + digit;
            }
        }
        return ldexp(double(2 * leading + (rest > 0) - (rest < 0)), exponent - 1);
    }
};

// If the table has fewer slots than the slice has counters, they are for its frequent keys.
template <class Source>
__global__ void __launch_bounds__(TABLE_BLOCK, 1)
    sum_exactly(const __grid_constant__ Source source, exact_sums<typename Source::weight> sums, limb_shape shape,
                bool cached)
{
    assume_one_dimension();
    team readers = own_stretch(source.quads);
    limb_table<typename Source::weight> table(shared_words(), shape, fit_limbs(shape.limbs, source, readers).lowest);
    sampled_slots slots(shape, 0);
    table.clear();
    if (cached)
        slots.claim(source, readers, sums.slice);
    __syncthreads();
    pair_reader(source, readers).for_each_quad([&](const auto &quad) {
        uint32_t own[] = {quad.keys[0], quad.keys[1], quad.keys[2], quad.keys[3]};
        double amounts[4] = {};
        bool spilled = false;
        auto spill = [&](int i, double amount) { spilled = true, amounts[i] = amount; };
        if (!cached || slots.find(quad.keys, sums.slice, own, [&](int i) { spill(i, quad.weights[i]); }))
            table.add(own, quad.weights, spill);
        if (spilled)
            sums.add(quad.keys, amounts);
    });
    __syncthreads();
    table.for_each_part([&](uint32_t slot, double part) {
        if (part != 0)
            sums.add({cached ? slots.key_of(slot) : slot}, {part});
    });
}

template <class Weight>
__global__ void round_exact_sums(exact_sums<Weight> sums)
{
    if (uint32_t nth = whole_grid().rank; nth < sums.slice.size) {
        double &total = sums.totals[sums.slice.first + nth], sum = total + sums.rounded(nth);
        total = isnan(sum) ? nan("") : sum; // NaNs differ in their bits
    }
}

static uint32_t all_counters(const count_job *job)
{
    return job_rows(job) * job->counters;
}

template <class Weight>
static exact_sums<Weight> slice_from(const count_job *job, uint32_t first)
{
    return {static_cast<uint32_t *>(job->scratch),
            {first, std::min(all_counters(job) - first, +exact_sums<Weight>::SLICE_MAX)},
            static_cast<double *>(job->totals)};
}

static const char *plan_exact(const count_job *job, count_plan *plan)
{
    if (job->counter_type != COUNTER_F64)
        return "is for float weights; every strategy gives the same integer sums";
    if (job->events > uint64_t(1) << 40)
        return "more than 2^40 weights could overflow the limbs";
    exact_table table = exact_table_for(job, all_counters(job));
    const char *unfit = plan_table(job, plan, table.shape.slots, table.bytes);
    plan->scratch_bytes =
        job->weight_type == WEIGHTS_F32 ? slice_from<float>(job, 0).bytes() : slice_from<double>(job, 0).bytes();
    return unfit;
}

template <class Weight>
static int sum_slices(const count_job *job, const count_plan *plan)
{
    exact_table table = exact_table_for(job, all_counters(job));
    for (uint32_t first = 0; first < all_counters(job); first += exact_sums<Weight>::SLICE_MAX) {
        exact_sums<Weight> sums = slice_from<Weight>(job, first);
        auto sum = [&]<class Source>(const Source &source) {
            return launch_kernel(sum_exactly<Source>, job, *plan, source, sums, table.shape, table.cached);
        };
        RETURN_IF_ERROR(cudaMemsetAsync(sums.limbs, sums.ZERO & 0xFF, sums.bytes(), stream_of(job)));
        RETURN_IF_ERROR(job->rows > 1 ? sum(pair_source<key_kinds::ROWS, Weight>(job))
                                      : (with_pairs_of<Weight, true>(job, sum)));
        RETURN_IF_ERROR(
            launch_kernel(round_exact_sums<Weight>, job, {uint32_t(divide_up(sums.slice.size, 256)), 256}, sums));
    }
    return cudaSuccess;
}

static int launch(const count_job *job, const count_plan *plan)
{
    RETURN_IF_ERROR(zero_totals(job));
    return job->weight_type == WEIGHTS_F32 ? sum_slices<float>(job, plan) : sum_slices<double>(job, plan);
}

extern "C" const strategy strategy_weighted_reproducible = {
    .name = "reproducible",
    .family = "shared",
    .summary = "exact sums, rounded once: the same bits on every run",
    .exactness = EXACT,
    .in_kernel = false,
    .address_sensitive = false,
    .plan = checked<plan_exact, &strategy_weighted_reproducible>,
    .launch = launch,
    .short_streams = nullptr,
    .takes = TAKES_ANY_PAIRS | TAKES_ROWS,
};
