// A block_counter's counts, in the way that count_layout chose.
#pragma once

#include "block_storage.cuh"

namespace countbench
{

template <class Total, class Layout>
class block_counts : protected block_storage<Total, Layout>
{
    using storage = block_storage<Total, Layout>;
    using storage::add_to_total, storage::at, storage::hold, storage::kept, storage::ref;

  protected:
    using typename storage::Amount;

    __device__ block_counts(const counter_ref<Total, Layout> &ref, void *memory)
        : storage(ref, memory), format(ref.layout.fields),
          cursor(Layout::LOGGED ? kept(this->base + ref.layout.cursors_at + thread_rank() / WARP * sizeof(u32)) : 0)
    {
        format.top_bits = kept(format.top_bits);
        format.per_field = __uint_as_float(kept(__float_as_uint(format.per_field)));
    }

    // One test tells the way and that the key is no miss. Where the amount is a literal 1, its tests are dropped.
    __device__ __forceinline__ void take(u32 key, Amount amount)
    {
        const count_layout &layout = ref.layout;
        bool fits = amount == 1 || amount <= layout.amount_max;
        if (Layout::LOGGED && key < layout.in_cache && fits)
            add_to_cache_or_log(key, u32(amount));
        else if (key < layout.in_fields && fits) {
            if (!hold(key, amount))
                add_to_field(key, u32(amount));
        } else if (sizeof amount == sizeof(u32) && key < layout.in_words)
            atomicAdd(&words()[key], u32(amount));
        else if (!Layout::LOGGED && key < layout.in_cache && fits) {
            if (!hold(key, amount))
                add_to_cache(cache(0).find(key), u32(amount));
        } else if (key < ref.counters && !hold(key, amount))
            this->add_as_a_warp(key, amount);
    }

    __device__ void take_held(entry<Amount> held) { take(held.key, held.amount); }

    __device__ void merge() const
    {
        const count_layout &layout = ref.layout;
        for (u32 key = thread_rank(); layout.table_bytes && key < ref.counters; key += block_size())
            if (u32 count = layout.in_words ? words()[key] : fields().count_of(key))
                add_to_total(key, count);
        cache(layout.table_bytes).for_each([&](u32 key, u32 count) {
            layout.in_fields ? add_carries<1>(key, 1, count) : add_to_total(key, count);
        });
        if (Layout::LOGGED && layout.logs)
            log().pad();
    }

  private:
    static constexpr u32 LOOKS = ALWAYS / 16, RENEWS = ALWAYS / 1024; // shares of the steps
    field_format format;
    u32 cursor;
    u32 asks = ALWAYS, claims = ALWAYS; // the shares in which a key looks for its slot; in which one may take another's

    __device__ dense_table<placing::SPREAD> words() const { return {at(0), ref.counters}; }
    __device__ field_table<placing::SPREAD> fields() const { return {at(0), format}; }
    __device__ count_cache cache(u32 offset) const { return {at(offset), {ref.layout.cache, this->salt}}; }
    __device__ log_writer log() const { return {ref.log, shared_pointer<int>(cursor)}; }

    __device__ __forceinline__ void add_to_cache(const count_cache::lookup &found, u32 amount) const
    {
        cache(0).add(found, amount, [&](u32 key, long long left) { add_to_total(key, Amount(left)); });
    }

    // A warp looks now and then at how its keys fare. While global atomics can take the misses, it leaves the log
    // alone. Otherwise the keys that have no slot go there, and while few have one the cache is not even asked. In a
    // few steps they still go the usual way, so the cache follows the keys.
    __device__ __forceinline__ void add_to_cache_or_log(u32 key, u32 amount)
    {
        u32 luck = chance();
        if (luck <= asks || amount != 1) {
            count_cache::lookup found = cache(0).find(key);
            bool held = hold(key, amount), hit = cache(0).hit(found);
            if (__builtin_expect(luck <= LOOKS, false)) {
                u32 together = __activemask(), misses = __popc(__ballot_sync(together, !held & !hit));
                bool logs = misses > ref.layout.misses_max && !log().full();
                claims = logs ? RENEWS : ALWAYS, asks = logs && 8 * misses > 7 * __popc(together) ? LOOKS : ALWAYS;
            }
            if (held)
                return;
            if (hit | !found.word | (luck <= claims) | (amount != 1))
                return add_to_cache(found, amount);
        }
        log().append(key, [&] { add_to_total(key, 1); });
    }

    __device__ __forceinline__ void add_to_field(u32 key, u32 amount) const
    {
        u32 carried = fields().add(fields().word_of(key), key, amount);
        if (__builtin_expect(!carried, true))
            return;
        if (carried & (carried - 1)) // on through the full fields above this one
            add_carries<FIELDS_A_WORD_MAX - 1>(key + 1, __popc(carried) - 1, 1);
        auto spill = [&](u32 other, long long carries) { add_carries<1>(other, 1, Amount(carries)); };
        if (count_cache carries = cache(ref.layout.table_bytes); ref.layout.cache.slots)
            carries.add(carries.find(key), 1, spill);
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
