// Counting inside your own kernel, on any number of counters. docs/in-kernel.md is the guide.
//
//     __global__ void transport(countbench::counter_ref<uint32_t> cells)
//     {
//         extern __shared__ char storage[];                   // cells.shared_bytes() of it
//         countbench::block_counter counter(cells, storage);  // every thread of the block
//         while (alive)
//             counter.add(cell);                              // any thread, anywhere; or add(cell, weight)
//         counter.flush();                                    // every thread of the block
//     }
//
// An event passes these in turn, until one takes it: a register for the thread's most frequent key; the block's table
// or cache in shared memory (counter_ref.cuh says which); the log; a global atomic.
//
// Nothing in `add` loops over an atomic. The compiler lets the other lanes run ahead of such a loop, and the caller's
// warp would then stay split.
#pragma once

#include "counter_ref.cuh"
#include "ranks.cuh"
#include "ranks_in_order.cuh"

#ifndef __CUDACC_RTC__
#include "counter_launch.cuh"
#endif

namespace countbench
{

template <class Total, class Layout>
class block_counter
{
    using Amount = typename total_traits<Total>::type;

  public:
    // Every thread of the block makes one. It passes barriers, so `storage` may have had another use until now.
    __device__ block_counter(const counter_ref<Total, Layout> &ref, void *storage) : ref(ref)
    {
        meet();
        u32 mixed = (block_rank() + 1) * GOLDEN, start = shared_address(storage);
        base = kept(start), own = kept(start + own_offset(ref.layout));
        salt = kept((mixed ^ mixed >> 15) * GOLDEN);
        chunk = ref.layout.logs ? log_writer::chunk_for(ref.log) : 0;
        clear();
    }

    block_counter(const block_counter &) = delete; // a copy would count the frequent key again

    // A key below 0 or past the counters is a miss.
    template <class Key>
    __device__ __forceinline__ void add(Key key, Total weight = 1)
    {
        static_assert(Key(1) == Key(1.5), "a key is an integer");
        if (sizeof key > sizeof(u32) ? u64(key) < ref.counters : u32(key) < ref.counters)
            add(ref.layout, u32(key), Amount(weight));
    }

    // Every thread of the block calls it. The totals then have all that the block added. The counter can go on, or the
    // storage can be put to another use.
    __device__ void flush()
    {
        if (held.amount != 0)
            pass_on(ref.layout, held.key, held.amount);
        held.amount = 0;
        meet();
        merge(ref.layout);
        __syncthreads();
        clear();
    }

  private:
    const counter_ref<Total, Layout> ref;
    u32 base, own; // addresses: of the storage, and of this thread's cursor or copy in it
    u32 salt, chunk;
    entry<Amount> held = {NO_KEY, 0};

    template <class Element = u32>
    __device__ Element *at(u32 offset) const
    {
        return shared_pointer<Element>(base + offset);
    }

    // The value itself. The compiler cannot see that, so it keeps it in a register and does not work it out at each
    // add.
    static __device__ u32 kept(u32 value) { return __shfl_sync(__activemask(), value, lane_rank()); }

    // A thread that has returned would leave its share undone. Stopping the kernel is better than a wrong total.
    static __device__ void meet()
    {
        if (u32(__syncthreads_count(true)) != block_size())
            __trap();
    }

    __device__ void clear() const
    {
        for (u32 offset = thread_rank() * sizeof(u32); offset < ref.layout.bytes; offset += block_size() * sizeof(u32))
            *at(offset) = 0;
        __syncthreads();
    }

    __device__ void add_to_total(u32 key, Amount amount) const
    {
        Amount *total = reinterpret_cast<Amount *>(ref.totals) + key;
        __builtin_assume(__isGlobal(total));
        atomicAdd(total, amount);
    }

    // Lanes with one key take turns at an atomic, so the first key that comes twice in a row stays in a register.
    __device__ __forceinline__ void add_unless_held(u32 key, Amount amount)
    {
        if (key == held.key) {
            held.amount += amount;
        } else {
            held.key = held.amount == 0 ? key : held.key;
            pass_on(ref.layout, key, amount);
        }
    }

    // Counts.

    __device__ __forceinline__ void add(const count_layout &layout, u32 key, Amount amount)
    {
        if (sizeof amount == sizeof(u32) && layout.way == count_way::WORDS)
            atomicAdd(word_at<placing::SPREAD>(at(0), key), u32(amount)); // a literal 1 is free of contention
        else
            add_unless_held(key, amount);
    }

    __device__ field_table<placing::SPREAD> fields() const { return {at(0), ref.layout.fields}; }
    __device__ count_cache counts() const { return {at(ref.layout.table_bytes), {ref.layout.cache, salt}}; }
    __device__ log_writer log() const { return {ref.log, shared_pointer(own), chunk}; }

    static __device__ u32 own_offset(const count_layout &layout)
    {
        return layout.cursors_at + thread_rank() / log_writer::LANES * sizeof(u32);
    }

    __device__ __forceinline__ void pass_on(const count_layout &layout, u32 key, Amount amount) const
    {
        if (layout.way == count_way::CACHE && (amount == 1 || amount <= layout.amount_max))
            add_to_cache(key, u32(amount));
        else if (layout.way == count_way::FIELDS && (amount == 1 || amount <= layout.amount_max))
            add_to_field(key, u32(amount));
        else if (sum_equal_keys(key, amount))
            add_to_total(key, amount);
    }

    __device__ __forceinline__ void add_to_cache(u32 key, u32 amount) const
    {
        auto correct = [&](u32 other, long long wrong) { add_to_total(other, Amount(wrong)); };
#ifdef BYPASS
        if (ref.layout.logs && amount == 1 && log().append(key))
            return;
#endif
#ifdef LAZY
        entry<u32> left = count_cache{at(0), {ref.layout.cache, salt}}.add(key, amount, held.amount >= 3 ? 0 : ref.layout.firm, correct);
#else
        entry<u32> left = count_cache{at(0), {ref.layout.cache, salt}}.add(key, amount, ref.layout.firm, correct);
#endif
        if (left.amount && !(ref.layout.logs && left.amount == 1 && log().append(left.key)))
            add_to_total(left.key, left.amount);
    }

    __device__ __forceinline__ void add_to_field(u32 key, u32 amount) const
    {
        u32 carried = fields().add(fields().word_of(key), key, amount);
        if (!carried)
            return;
        if (carried & (carried - 1)) // on through the full fields above this one
            add_carries<FIELDS_A_WORD_MAX - 1>(key + 1, __popc(carried) - 1, 1);
        entry<u32> left = {key, 1};
        auto correct = [&](u32 other, long long wrong) { add_carries<1>(other, 1, Amount(wrong)); };
        if (ref.layout.cache.slots)
            left = counts().add(key, 1, ref.layout.firm, correct);
        if (left.amount)
            add_carries<1>(left.key, 1, left.amount);
    }

    // So many carries out of each of `keys` neighbours in a word, which are at most KEYS_MAX: see field_table.cuh.
    template <u32 KEYS_MAX>
    __device__ __forceinline__ void add_carries(u32 first, u32 keys, Amount carries) const
    {
#pragma unroll
        for (u32 i = 0; i < KEYS_MAX; i++)
            if (i < keys && first + i < ref.counters)
                add_to_total(first + i, (carries << ref.layout.fields.bits) - (i ? carries : 0));
        if (u32 next = first + keys; next < ref.counters && fields().word_of(next) == fields().word_of(first))
            add_to_total(next, 0 - carries);
    }

    __device__ void merge(const count_layout &layout) const
    {
        bool words = layout.way == count_way::WORDS;
        for (u32 key = thread_rank(); layout.table_bytes && key < ref.counters; key += block_size())
            if (u32 count = words ? *word_at<placing::SPREAD>(at(0), key) : fields().count_of(key))
                add_to_total(key, count);
        counts().for_each([&](u32 key, u32 count) {
            layout.way == count_way::FIELDS ? add_carries<1>(key, 1, count) : add_to_total(key, count);
        });
        if (layout.logs)
            log().pad();
    }

    // Sums.

    __device__ __forceinline__ void add(const sum_layout &, u32 key, Amount amount)
    {
        add_unless_held(key, amount);
    }

    __device__ sum_cache<Amount> sums(u32 copy) const
    {
        return {at<Amount>(copy * ref.layout.copy_bytes), {ref.layout.cache, salt}};
    }

    static __device__ u32 own_offset(const sum_layout &layout)
    {
        return (thread_rank() / WARP & (layout.copies - 1)) * layout.copy_bytes;
    }

    __device__ __forceinline__ void pass_on(const sum_layout &layout, u32 key, Amount amount) const
    {
        sum_cache<Amount> copy = {shared_pointer<Amount>(own), {layout.cache, salt}};
        if (layout.cache.slots)
            amount = copy.add(key, amount, [&](u32 other, Amount sum) { add_to_total(other, sum); }).amount;
        else if (!sum_equal_keys(key, amount))
            return;
        if (layout.dense)
            atomicAdd(copy.sums + spread_over_banks(key), amount);
        else if (amount != 0)
            add_to_total(key, amount);
    }

    __device__ void merge(const sum_layout &layout) const
    {
        for (u32 key = thread_rank(); layout.dense && key < ref.counters; key += block_size()) {
            Amount sum = 0;
            for (u32 copy = 0; copy < layout.copies; copy++)
                sum += sums(copy).sums[spread_over_banks(key)];
            if (sum != 0)
                add_to_total(key, sum);
        }
        for (u32 copy = 0; copy < layout.copies; copy++)
            sums(copy).for_each([&](u32 key, Amount sum) { add_to_total(key, sum); });
    }
};

} // namespace countbench
