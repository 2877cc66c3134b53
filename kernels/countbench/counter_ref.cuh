// What a kernel needs to know of a count: where the totals are, and how each block lays out its shared memory.
#pragma once

#include "count_cache.cuh"
#include "dense_table.cuh"
#include "field_table.cuh"
#include "key_log.cuh"
#include "sum_cache.cuh"

namespace countbench
{

// The type in which atomicAdd takes a total.
template <class Total, u32 BYTES = sizeof(Total)>
struct total_traits;
template <class Total>
struct total_traits<Total, 4> {
    using type = u32;
    static constexpr bool FLOAT = false;
};
template <class Total>
struct total_traits<Total, 8> {
    using type = u64;
    static constexpr bool FLOAT = false;
};
template <>
struct total_traits<float> {
    using type = float;
    static constexpr bool FLOAT = true;
};
template <>
struct total_traits<double> {
    using type = double;
    static constexpr bool FLOAT = true;
};

constexpr u32 FIELDS_A_WORD_MAX = 8;

// For counts and small integer weights, the first of these ways that fits:
//   - a word for each counter, for 32-bit totals;
//   - fields of 16 bits; or of 10 down to 4, with a cache for their carries;
//   - a cache for the frequent keys; the others go to the log, if there is one, or to global atomics;
//   - atomics on the totals, after a warp's equal keys combine.
struct count_layout {
    static constexpr bool LOGGED = false;
    u32 in_words, in_fields, in_cache;  // the number of counters for the way that is taken, and 0 for the others
    u32 bytes, table_bytes, cursors_at; // in all; of the words or fields, which a cache follows; of the log's cursors
    u32 amount_max;                     // that the fields or the cache take; more goes straight to the totals
    field_format fields;
    cache_format cache;
    bool logs;
    u32 misses_max; // of a warp's keys in one step, past which it uses the log

    __host__ __device__ void fit(u32 counters, u32 total_bytes, u32 room, bool has_log)
    {
        *this = {};
        if (total_bytes == sizeof(u32) && counters < room && dense_table<>::bytes(counters) <= room) {
            in_words = counters, bytes = table_bytes = dense_table<>::bytes(counters);
            return;
        }
        if (fit_fields(counters, room) && fields.fields == 2)
            return;
        logs = has_log && !table_bytes && room >= 2 * log_writer::BYTES;
        room -= table_bytes + (logs ? log_writer::BYTES : 0);
        cache = cache_format::fitting(counters, room / sizeof(u32), count_cache::TAG_BITS_MAX);
        if (cache.slots && !table_bytes)
            in_cache = counters, amount_max = 0xFFFFFFFFu >> cache.tag_bits;
        logs &= in_cache != 0;
        cursors_at = table_bytes + cache.slots * sizeof(u32);
        bytes = cursors_at + (logs ? log_writer::BYTES : 0);
        // Global atomics are three times as fast if L2 holds the totals.
        misses_max = !logs ? WARP : u64(counters) * total_bytes <= 16 << 20 ? 20 : 5;
    }

  private:
    // A frequent key carries out of fewer than 16 bits more often than a global counter can take, so those need a
    // cache.
    __host__ __device__ bool fit_fields(u32 counters, u32 room)
    {
        constexpr u32 CACHE_BYTES_MIN = 2048;
        for (u32 a_word = 2; a_word <= FIELDS_A_WORD_MAX; a_word++) {
            u64 needed = round_up(divide_up(counters, a_word), WARP) * sizeof(u32);
            if (needed && 32 / (32 / a_word) == a_word && needed + (a_word > 2 ? CACHE_BYTES_MIN : 0) <= room) {
                in_fields = counters, bytes = table_bytes = u32(needed);
                fields = field_format::with_at_least(a_word), amount_max = fields.full;
                return true;
            }
        }
        return false;
    }
};

// The same, in a kernel that is compiled with the code for a log.
struct logged_layout : count_layout {
    static constexpr bool LOGGED = true;
};

// For floats and large integer weights: a sum for each counter if they fit, otherwise a cache, and otherwise nothing.
// Warps retry each other's adds, so room to spare goes to copies, among which the warps are shared out.
struct sum_layout {
    u32 bytes, copy_bytes, copies;
    bool dense;
    cache_format cache;

    __host__ __device__ void fit(u32 counters, u32 total_bytes, u32 room, bool)
    {
        constexpr u32 COPIES_MAX = 4, SLOTS_MAX = 4096;
        *this = {};
        u64 dense_bytes = round_up(counters, WARP) * total_bytes;
        u32 slot_bytes = total_bytes + sizeof(u32), slots = room / slot_bytes;
        dense = dense_bytes <= room;
        if (!dense)
            cache =
                cache_format::fitting(counters, slots < SLOTS_MAX ? slots : SLOTS_MAX, sum_cache<u32>::TAG_BITS_MAX);
        copy_bytes = dense ? u32(dense_bytes) : cache.slots * slot_bytes;
        for (copies = 1; copies < COPIES_MAX && 2 * copies * copy_bytes <= room;)
            copies *= 2;
        bytes = copies * copy_bytes;
    }
};

template <class Total, bool FLOAT = total_traits<Total>::FLOAT>
struct usual_layout {
    using type = count_layout;
};
template <class Total>
struct usual_layout<Total, true> {
    using type = sum_layout;
};

// A small value that goes to the kernel as an argument. It owns nothing.
template <class Total, class Layout = typename usual_layout<Total>::type>
struct counter_ref {
    Total *totals; // in global memory; the count adds to them
    u32 counters;
    key_log log = {};
    Layout layout;

    // `shared_bytes` is the most that each block may use. A kernel can make a ref too, if all its threads agree.
    __host__ __device__ counter_ref(Total *totals, u32 counters, u64 shared_bytes = 0)
        : totals(totals), counters(counters)
    {
        fit_to(shared_bytes);
    }

    // For a logged_ref, with a log as countbench_log_start makes it.
    template <class Log>
    __host__ __device__ counter_ref(Total *totals, u32 counters, u64 shared_bytes, const Log &log)
        : totals(totals), counters(counters), log{log.keys, reinterpret_cast<u64 *>(log.reserved), log.capacity}
    {
        static_assert(Layout::LOGGED, "only a logged_ref has a log");
        fit_to(shared_bytes);
    }

    __host__ __device__ void fit_to(u64 shared_bytes)
    {
        constexpr u32 BYTES_MAX = 1 << 19; // more than any card has, and within what field_table can index
        u32 room = shared_bytes < BYTES_MAX ? u32(shared_bytes) : BYTES_MAX;
        layout.fit(counters, sizeof(Total), room, log.capacity);
    }

    // What each block needs, aligned as a Total is.
    __host__ __device__ u32 shared_bytes() const { return layout.bytes; }

    // Whether the kernel will write to the log. It does not if all the counters fit in shared memory.
    __host__ __device__ bool logs() const { return layout.logs; }
};

// For counts whose keys go to a log where they miss the cache.
template <class Total>
using logged_ref = counter_ref<Total, logged_layout>;

// For integer totals whose weights are often large: over about a thousand, or over 15 where the fields are narrowest.
template <class Total>
using sum_ref = counter_ref<Total, sum_layout>;

} // namespace countbench
