// A block_counter's counts, in the way that count_layout chose.
#pragma once

#include "block_storage.cuh"

namespace countbench
{

template <class Total, class Layout>
class block_counts : protected block_storage<Total, Layout>
{
    using storage = block_storage<Total, Layout>;
    using storage::add_to_total, storage::at, storage::ref;

  protected:
    using typename storage::Amount;

    __device__ block_counts(const counter_ref<Total, Layout> &ref, void *memory)
        : storage(ref, memory), lane(storage::kept(lane_rank())),
          cursor(Layout::LOGGED ? storage::kept(this->base + ref.layout.cursors_at + thread_rank() / WARP * 4) : 0)
    {
    }

    __device__ __forceinline__ void take(u32 key, Amount amount)
    {
        if (sizeof amount == sizeof(u32) && ref.layout.way == count_way::WORDS)
            words().add(key, u32(amount));
        else
            pass_on(key, this->unless_held(key, amount), amount);
    }

    // `amount` is `given` or 0. Where that is a literal 1, the compiler can drop the test of its size.
    __device__ __forceinline__ void pass_on(u32 key, Amount amount, Amount given)
    {
        const count_layout &layout = ref.layout;
        bool fits = given == 1 || amount <= layout.amount_max;
        if (layout.way == count_way::FIELDS && fits)
            add_to_field(key, u32(amount));
        else if (layout.way == count_way::CACHE && fits)
            add_to_cache(key, u32(amount));
        else if (amount)
            this->add_as_a_warp(key, amount);
    }

    __device__ void pass_on_held(entry<Amount> held) { pass_on(held.key, held.amount, held.amount); }

    __device__ void merge() const
    {
        const count_layout &layout = ref.layout;
        for (u32 key = thread_rank(); layout.table_bytes && key < ref.counters; key += block_size())
            if (u32 count = layout.way == count_way::WORDS ? words()[key] : fields().count_of(key))
                add_to_total(key, count);
        cache(layout.table_bytes).for_each([&](u32 key, u32 count) {
            layout.way == count_way::FIELDS ? add_carries<1>(key, 1, count) : add_to_total(key, count);
        });
        if (Layout::LOGGED && layout.logs)
            log().pad();
    }

  private:
    u32 lane, cursor;
    bool logging = false, scattered = false; // whether many of the warp's keys missed when it last looked; nearly all

    __device__ dense_table<placing::SPREAD> words() const { return {at(0), ref.counters}; }
    __device__ field_table<placing::SPREAD> fields() const { return {at(0), ref.layout.fields}; }
    __device__ count_cache cache(u32 offset) const { return {at(offset), {ref.layout.cache, this->salt}}; }
    __device__ log_writer log() const { return {ref.log, shared_pointer(cursor)}; }

    // Returns whether it took the key.
    __device__ __forceinline__ bool offer_to_cache(u32 key, u32 amount, bool insists) const
    {
        auto spill = [&](u32 other, long long left) { add_to_total(other, Amount(left)); };
        return cache(0).add(key, amount, lane, insists, spill);
    }

    // With a log, a warp looks now and then at how its keys fare. While global atomics can take the misses, it leaves
    // the log alone. Otherwise the keys that have no slot go there, and while few have one the cache is not even asked.
    // In a share of the steps they still go the usual way, so the cache follows the keys.
    __device__ __forceinline__ void add_to_cache(u32 key, u32 amount)
    {
        u32 luck = Layout::LOGGED ? chance() : ALWAYS;
        bool looks = luck < ALWAYS / 32;
        if (!Layout::LOGGED || !(looks | logging))
            return void(offer_to_cache(key, amount, true));
        if (__builtin_expect(looks, false)) {
            u32 together = __activemask(), lanes = __popc(together);
            u32 misses = __popc(__ballot_sync(together, amount && !cache(0).holds(key)));
            logging = 8 * misses > ref.layout.eighths_missed * lanes, scattered = 8 * misses > 7 * lanes;
        }
        bool insists = looks | (luck < ref.layout.unlogged_share) | (amount > 1);
        bool taken = insists | !scattered ? offer_to_cache(key, amount, insists) : !amount;
        if (!taken && __builtin_expect(!log().append(key), false))
            add_to_total(key, 1), scattered = false;
    }

    __device__ __forceinline__ void add_to_field(u32 key, u32 amount) const
    {
        u32 carried = fields().add(amount ? fields().word_of(key) : lane, key, amount);
        if (__builtin_expect(!carried, true))
            return;
        if (carried & (carried - 1)) // on through the full fields above this one
            add_carries<FIELDS_A_WORD_MAX - 1>(key + 1, __popc(carried) - 1, 1);
        auto spill = [&](u32 other, long long carries) { add_carries<1>(other, 1, Amount(carries)); };
        if (ref.layout.cache.slots)
            cache(ref.layout.table_bytes).add(key, 1, 0, true, spill);
        else
            spill(key, 1);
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
};

} // namespace countbench
