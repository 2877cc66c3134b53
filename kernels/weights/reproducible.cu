// The same bits on every run, card and launch shape, and for the events in any order: each total is the exact sum of
// its weights, rounded once to the nearest double. When accumulating, that is then added to what was there.
//
// Integer adds do not depend on their order. So every counter has EXACT_LIMBS limbs in the scratch, which span all
// floats (limb_table.cuh), and blocks keep the same in shared memory for as many keys as fit. A second kernel rounds.
// Bound by reading the pairs while the counters fit, but for a hot key, and beyond that by two global atomics an event.
#include "sampled_slots.cuh"

constexpr uint32_t EXACT_LIMBS = LIMBS_SPANNING + 1; // which leaves room for 2^40 of the largest float

// Infinities and NaNs go straight to the total, where their order does not matter either.
__device__ __forceinline__ void add_globally(uint32_t weight, uint32_t *limbs, double *total)
{
    uint32_t exponent = weight << 1 >> 24, limb = exponent / 32;
    if (exponent == FINITE_EXPONENTS)
        atomicAdd(total, weight_as<double>(weight));
    else
        add_to_limbs(limbs + limb, 1, EXACT_LIMBS - limb, __float2ll_rz(in_units(weight, 32 * limb)));
}

// The slots when every counter has one.
struct own_slots {
    template <class Source>
    __device__ own_slots(const shared_limbs &, const Source &, team, key_range)
    {
    }
    template <class Rest>
    __device__ void add(const limb_table<double> &table, const pair_quad &quad, key_range range, double *totals,
                        Rest) const
    {
        add_in_range(table, quad, range, totals);
    }
    __device__ uint32_t key_of(uint32_t slot) const { return slot; }
};

template <class Slots, class Source>
__global__ void __launch_bounds__(TABLE_BLOCK, 1)
    sum_exactly(Source source, uint32_t counters, double *totals, table_shape shape, uint32_t *limbs)
{
    shape.limbs = EXACT_LIMBS; // as it was, but now the compiler knows
    team readers = own_stretch(source.quads);
    limb_table<double> table(shape, {});
    Slots slots(table, source, readers, {0, counters});
    pair_reader(source, readers).for_each_quad([&](const pair_quad &quad) {
        slots.add(table, quad, {0, counters}, totals, [&](uint32_t key, uint32_t weight) {
            add_globally(weight, limbs + key * EXACT_LIMBS, &totals[key]);
        });
    });
    __syncthreads();
    for (uint32_t i = threadIdx.x; i < shape.slots * EXACT_LIMBS; i += blockDim.x) {
        uint32_t slot = i / EXACT_LIMBS, limb = i % EXACT_LIMBS;
        const uint32_t *copies = shared_words() + limb * table.stride + shape.word_of(slot);
        int64_t gain = 0;
        for (uint32_t copy = 0; copy < shape.copies; copy++)
            gain += int64_t(copies[(i + copy) & (shape.copies - 1)]) - LIMB_ZERO;
        if (gain)
            add_to_limbs(limbs + slots.key_of(slot) * EXACT_LIMBS + limb, 1, EXACT_LIMBS - limb, gain);
    }
}

// The double nearest to what the limbs have gained.
__device__ double rounded(const uint32_t *limbs)
{
    uint32_t digits[EXACT_LIMBS]; // in two's complement
    int64_t borrow = 0;
    for (uint32_t i = 0; i < EXACT_LIMBS; i++) {
        borrow += int64_t(limbs[i]) - LIMB_ZERO;
        digits[i] = borrow;
        borrow >>= 32;
    }
    // At least 55 leading bits, the last of them set if any later one is, round as the whole number does.
    int64_t leading = borrow;
    int exponent = -int(UNIT_EXPONENT);
#pragma unroll
    for (int byte = 4 * EXACT_LIMBS - 1; byte >= 0; byte--) {
        uint32_t next = digits[byte / 4] >> byte % 4 * 8 & 0xFF;
        bool full = llabs(leading) >> 55;
        leading = full ? leading | (next != 0) : leading * 256 + next;
        exponent += full ? 8 : 0;
    }
    return leading * power_of_two(exponent);
}

__global__ void round_exact_sums(const uint32_t *limbs, uint32_t counters, double *totals)
{
    if (uint32_t key = whole_grid().rank; key < counters) {
        double total = totals[key] + rounded(limbs + key * EXACT_LIMBS);
        totals[key] = isnan(total) ? nan("") : total; // NaNs differ in their bits
    }
}

static bool all_fit(const count_job *job)
{
    return table_of_slots(job, job->counters, EXACT_LIMBS).bytes() <= shared_room(job);
}

static table_shape table_of(const count_job *job)
{
    return all_fit(job) ? table_of_slots(job, job->counters, EXACT_LIMBS) : sampled_slots::shape_for(job, EXACT_LIMBS);
}

static const char *plan_exact(const count_job *job, count_plan *plan)
{
    if (job->weight_type != WEIGHTS_F32)
        return "is for f32 weights; every strategy gives the same integer sums";
    if (job->events > uint64_t(1) << 40)
        return "more than 2^40 weights could overflow the limbs";
    table_shape table = table_of(job);
    const char *unfit =
        plan_table(job, plan, table.slots, all_fit(job) ? table.bytes() : sampled_slots::bytes_with(table));
    plan->scratch_bytes = size_t(job->counters) * EXACT_LIMBS * sizeof(uint32_t);
    return unfit;
}

static int launch(const count_job *job, const count_plan *plan)
{
    auto *limbs = static_cast<uint32_t *>(job->scratch);
    auto *totals = static_cast<double *>(job->totals);
    RETURN_IF_ERROR(zero_totals(job));
    RETURN_IF_ERROR(cudaMemsetAsync(limbs, LIMB_ZERO & 0xFF, plan->scratch_bytes, stream_of(job)));
    auto sum = [&](auto kernel, auto source) {
        return launch_kernel(kernel, job, *plan, source, job->counters, totals, table_of(job), limbs);
    };
    if (all_fit(job))
        RETURN_IF_ERROR(
            with_pairs(job, [&](auto source) { return sum(sum_exactly<own_slots, decltype(source)>, source); }));
    else
        RETURN_IF_ERROR(sum(sum_exactly<sampled_slots, pair_source<ANY_KEYS>>, pair_source<ANY_KEYS>(job)));
    return launch_kernel(round_exact_sums, job, {uint32_t(divide_up(job->counters, 256)), 256}, limbs, job->counters,
                         totals);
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
    .takes = TAKES_ANY_PAIRS,
};
