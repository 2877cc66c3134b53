// The same bits on every run, card and launch shape, and for the events in any order: each total is the exact sum of
// its weights, rounded once to the nearest double. When accumulating, that is then added to what was there.
//
// Integer adds do not depend on their order. So every counter has LIMBS_MAX limbs in the scratch, which span all floats
// (limb_table.cuh), and blocks keep the same in shared memory for as many keys as fit. A second kernel rounds. Bound by
// reading the pairs while the counters fit, but for a hot key, and beyond that by two global atomics an event.
#include "sampled_slots.cuh"

using exact_sums = limb_table<double>;

// Infinities and NaNs go straight to the total, where their order does not matter either.
__device__ __forceinline__ void add_globally(uint32_t weight, uint32_t *limbs, double *total)
{
    uint32_t exponent = weight << 1 >> 24, place = max(exponent, 1u) - 1;
    int64_t size = int64_t((weight & 0x7FFFFF) | (exponent ? 1 << 23 : 0)) << place % 32;
    if (exponent > exact_sums::FINITE_EXPONENTS)
        atomicAdd(total, weight_as<double>(weight));
    else
        add_to_limbs(limbs + place / 32, 1, LIMBS_MAX - place / 32, weight >> 31 ? -size : size);
}

// The slots when every counter has one.
struct own_slots {
    template <class Source>
    __device__ own_slots(const shared_limbs &, const Source &, team, uint32_t)
    {
    }
    __device__ uint32_t slot_of(uint32_t key) const { return key; }
    __device__ uint32_t key_of(uint32_t slot) const { return slot; }
};

template <class Slots, class Source>
__global__ void __launch_bounds__(BLOCK_MAX, 1)
    sum_exactly(Source source, uint32_t counters, double *totals, table_shape shape, uint32_t *limbs)
{
    shape.limbs = LIMBS_MAX; // as it was, but now the compiler knows
    team readers = own_stretch(source.quads);
    exact_sums table(shape, source, readers);
    Slots slots(table, source, readers, counters);
    pair_reader(source, readers).for_each_pair([&](uint32_t key, uint32_t weight) {
        if (key >= counters)
            return;
        if (uint32_t slot = slots.slot_of(key); slot != sampled_slots::NONE)
            table.add(slot, weight, totals, key);
        else
            add_globally(weight, limbs + key * LIMBS_MAX, &totals[key]);
    });
    __syncthreads();
    for (uint32_t i = threadIdx.x; i < shape.slots * LIMBS_MAX; i += blockDim.x) {
        uint32_t slot = i / LIMBS_MAX, limb = i % LIMBS_MAX;
        const uint32_t *copies = shared_words() + limb * table.stride + shape.word_of(slot);
        int64_t gain = 0;
        for (uint32_t copy = 0; copy < shape.copies; copy++)
            gain += int64_t(copies[(i + copy) & (shape.copies - 1)]) - LIMB_ZERO;
        if (gain)
            add_to_limbs(limbs + slots.key_of(slot) * LIMBS_MAX + limb, 1, LIMBS_MAX - limb, gain);
    }
}

// The double nearest to what the limbs have gained.
__device__ double rounded(const uint32_t *limbs)
{
    uint32_t digits[LIMBS_MAX]; // in two's complement
    int64_t borrow = 0;
    for (uint32_t i = 0; i < LIMBS_MAX; i++) {
        borrow += int64_t(limbs[i]) - LIMB_ZERO;
        digits[i] = borrow;
        borrow >>= 32;
    }
    // At least 55 leading bits, the last of them set if any later one is, round as the whole number does.
    int64_t leading = borrow;
    int exponent = 1 - int(exact_sums::UNIT_EXPONENT);
#pragma unroll
    for (int byte = 4 * LIMBS_MAX - 1; byte >= 0; byte--) {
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
        double total = totals[key] + rounded(limbs + key * LIMBS_MAX);
        totals[key] = isnan(total) ? nan("") : total; // NaNs differ in their bits
    }
}

static bool all_fit(const count_job *job)
{
    return table_of_slots(job, job->counters, LIMBS_MAX).bytes() <= shared_room(job);
}

static table_shape table_of(const count_job *job)
{
    return all_fit(job) ? table_of_slots(job, job->counters, LIMBS_MAX) : sampled_slots::shape_for(job, LIMBS_MAX);
}

static const char *plan_exact(const count_job *job, count_plan *plan)
{
    if (job->weight_type != WEIGHTS_F32)
        return "is for f32 weights; every strategy gives the same integer sums";
    if (job->events > uint64_t(1) << 41)
        return "more than 2^41 weights could overflow the limbs";
    plan_table(job, plan, all_fit(job) ? table_of(job).bytes() : sampled_slots::bytes_with(table_of(job)));
    plan->scratch_bytes = size_t(job->counters) * LIMBS_MAX * sizeof(uint32_t);
    return nullptr;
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
        RETURN_IF_ERROR(sum(sum_exactly<sampled_slots, pair_source<false>>, pair_source<false>(job)));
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
    .plan = checked<plan_exact>,
    .launch = launch,
    .short_streams = nullptr,
    .takes = TAKES_ANY_PAIRS,
};
