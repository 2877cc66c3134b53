// What a kernel needs to know of a count: where the totals are, and how each block lays out its shared memory.
#pragma once

#include "count_cache.cuh"
#include "field_table.cuh"
#include "key_log.cuh"
#include "sum_cache.cuh"

#ifndef SUM_COPIES
#define SUM_COPIES 8
#endif
#ifndef FIRM
#define FIRM 2
#endif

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

// For counts and small integer weights. The first of these that fits:
//   a word for each counter, for 32-bit totals
//   a 16-bit field for each
//   fields of 10 down to 4 bits, with a cache for their carries
//   a cache for the frequent keys, and the log, if there is one, for the others
//   nothing: global atomics, after a warp's equal keys combine
constexpr u32 FIELDS_A_WORD_MAX = 8;

enum class count_way : u32 { ATOMICS, WORDS, FIELDS, CACHE };

struct count_layout {
    u32 bytes, table_bytes, cursors_at; // in all; of the words or fields, which the cache follows; of the log's cursors
    u32 amount_max;                     // that the fields or the cache take; more goes straight to the totals
    u32 firm;                           // a word of the cache that is below this gives way to any key
    count_way way;
    bool logs;
    field_format fields;
    cache_format cache;

    __host__ __device__ static count_layout fitting(u32 counters, u32 total_bytes, u32 room, bool has_log)
    {
        // A frequent key would carry out of a narrower field more often than one global counter can take.
        constexpr u32 UNCACHED_FIELDS = 2, CACHE_BYTES_MIN = 2048;
        count_layout layout = {};
        for (u32 fields = total_bytes / sizeof(u32); fields <= FIELDS_A_WORD_MAX && !layout.table_bytes; fields++) {
            u64 bytes = round_up(divide_up(counters, fields), WARP) * sizeof(u32);
            if (32 / (32 / fields) != fields || bytes + (fields > UNCACHED_FIELDS ? CACHE_BYTES_MIN : 0) > room)
                continue;
            layout.bytes = layout.table_bytes = u32(bytes);
            layout.way = fields == 1 ? count_way::WORDS : count_way::FIELDS;
            layout.fields = fields == 1 ? field_format{} : field_format::with_at_least(fields);
            layout.amount_max = layout.fields.full;
        }
        if (!counters || (layout.table_bytes && layout.fields.fields <= UNCACHED_FIELDS))
            return layout;
        bool logs = has_log && !layout.table_bytes && room >= 2 * log_writer::BYTES;
        room -= layout.table_bytes + (logs ? log_writer::BYTES : 0);
        layout.cache = cache_format::fitting(counters, room / sizeof(u32), count_cache::TAG_BITS_MAX);
        if (layout.cache.slots && !layout.table_bytes)
            layout.way = count_way::CACHE, layout.amount_max = 0xFFFFFFFFu >> layout.cache.tag_bits, layout.logs = logs;
        // Without a log, lanes that miss with one key must meet in the cache, so a count of 1 gives way too.
        layout.firm = layout.cache.above_tag * (layout.logs ? 1 : FIRM);
        layout.cursors_at = layout.table_bytes + layout.cache.slots * sizeof(u32);
        layout.bytes = layout.cursors_at + (layout.logs ? log_writer::BYTES : 0);
        return layout;
    }
};

// For floats and large integer weights: a sum for each counter if they fit, otherwise a cache, and otherwise nothing.
// Warps retry each other's adds, so room to spare goes to copies, among which the warps are shared out.
struct sum_layout {
    u32 bytes, copy_bytes, copies;
    bool dense, logs;
    cache_format cache;

    __host__ __device__ static sum_layout fitting(u32 counters, u32 total_bytes, u32 room, bool)
    {
        constexpr u32 COPIES_MAX = SUM_COPIES, SLOTS_MAX = 2048;
        u64 dense_bytes = round_up(counters, WARP) * total_bytes;
        sum_layout layout = {0, u32(dense_bytes), 1, dense_bytes <= room, false, {}};
        if (!layout.dense) {
            u32 slot_bytes = total_bytes + sizeof(u32), slots = room / slot_bytes;
            layout.cache =
                cache_format::fitting(counters, slots < SLOTS_MAX ? slots : SLOTS_MAX, sum_cache<u32>::TAG_BITS_MAX);
            layout.copy_bytes = layout.cache.slots * slot_bytes;
        }
        while (layout.copies < COPIES_MAX && 2 * layout.copies * layout.copy_bytes <= room)
            layout.copies *= 2;
        layout.bytes = layout.copies * layout.copy_bytes;
        return layout;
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

    // With a log, such as countbench_log_start makes, for the keys that miss the cache.
    template <class Log>
    __host__ __device__ counter_ref(Total *totals, u32 counters, u64 shared_bytes, const Log &log)
        : totals(totals), counters(counters), log{log.keys, reinterpret_cast<u64 *>(log.reserved), log.capacity}
    {
        fit_to(shared_bytes);
    }

    __host__ __device__ void fit_to(u64 shared_bytes)
    {
        constexpr u32 BYTES_MAX = 1 << 19; // more than any card has, and within what field_table can index
        u32 room = shared_bytes < BYTES_MAX ? u32(shared_bytes) : BYTES_MAX;
        layout = Layout::fitting(counters, sizeof(Total), room, log.capacity);
    }

    // What each block needs, aligned as a Total is.
    __host__ __device__ u32 shared_bytes() const { return layout.bytes; }

    // Whether the kernel will write to the log. It does not if all the counters fit in shared memory.
    __host__ __device__ bool logs() const { return layout.logs; }
};

// For integer totals whose weights are often large: over about a thousand, or over 15 where the fields are narrowest.
template <class Total>
using sum_ref = counter_ref<Total, sum_layout>;

} // namespace countbench
