#include "edge_table.h"

#include "harness/base/memory.h"

/* Long streams take one type of each size and kind, and short ones all. */
enum {
    NARROW = OF_TYPE(KEY_U8) | OF_TYPE(KEY_U16),
    WIDE = OF_TYPE(KEY_I32) | OF_TYPE(KEY_I64) | OF_TYPE(KEY_F32),
    COMMON = OF_TYPE(KEY_U32) | NARROW | WIDE,
    TYPED = ANY_KEY & ~OF_TYPE(KEY_U32),
    ON_SKEWED = ON_ZIPF | ON_HOT | ON_SORTED,
    ON_SHAPES = ON_DISTRIBUTION(DISTRIBUTION_FILE) - ON_DISTRIBUTION(DISTRIBUTION_ROUND_ROBIN),
    MANY = 1 << 26,
    CPU_WORDS = 58112, /* a CPU has no shared memory, and gets the sizes of a large card */
};

void edge_table_add(struct edge_table *table, const struct edge *rows, size_t count)
{
    for (size_t i = 0; i < count; i++)
        *APPEND(table->rows, table->count) = rows[i];
}

/* clang-format off */
static void add_plain(struct edge_table *table, struct sizes s)
{
    const struct edge rows[] = {
        {"no events", EDGE_SMALL, {1, 256, 60000, 300000}, .events = 0},
        {"one event", EDGE_SMALL, {1, 256, 60000, 300000}, .events = 1},
        {"odd length", EDGE_SMALL, {1, 7}, .events = 3},
        {"odd length", EDGE_SMALL, {1, 2, 31, 33, 1001, 300001}, 40003, .distributions = ON_ZIPF},
        {"odd length with misses", EDGE_SMALL, {1, 1001}, 4099, ON_HOT, .miss_rate = 0.5},
        {"unaligned keys", EDGE_SMALL, {1, 100}, 2, .key_offset = 1},
        {"unaligned keys", EDGE_SMALL, {1, 100, 70000}, 33333, .key_offset = 1},
        {"unaligned keys", EDGE_SMALL, {100}, 4096, .key_offset = 2},
        {"unaligned keys", EDGE_SMALL, {100}, 4099, .key_offset = 3},
        {"keys K and 0xFFFFFFFF", EDGE_SMALL, {1, 5, 256, 4096, 60000, 65536, 262144}, 20001, .pattern = pattern_invalid_keys},
        {"keys K and 0xFFFFFFFF", EDGE_SMALL, {1, 31, 32, 4096}, 9001, .pattern = pattern_invalid_keys, .for_router = true},
        {"keys K and 0xFFFFFFFF", EDGE_SMALL, {s.parted}, s.stretched, .pattern = pattern_invalid_keys, .for_router = true},
        {"each key once", EDGE_SMALL, {256, 257, 12288, 12289, s.words, s.words + 1, 65536}, EACH_KEY_ONCE, .pattern = pattern_ascending},
        {"one warp", EDGE_SMALL, {1, 300}, 5001, .threads = 32},
        {"odd launch shape", EDGE_SMALL, {1, 300}, 5001, .threads = 700, .block = 96},
        {"carries", EDGE_SMALL, {s.thirds, s.tenths}, 50000, .pattern = pattern_whole_word},
        {"ragged runs", EDGE_SMALL, {300001}, 50001, .pattern = pattern_ragged_runs, .key_offset = 1},
        {"more tiles than SMs", EDGE_SMALL, {s.windowed, s.parted}, s.tiled, ON_ZIPF, .key_offset = 1},
        {"round amounts", EDGE_SMALL, {s.parted}, s.tiled / 2, .pattern = pattern_amounts, .key_offset = 1, .for_router = true},
        {"scattered runs", EDGE_SMALL, {300001}, 50001, .pattern = pattern_scattered_runs, .variants = 3},
        {"narrow bands", EDGE_SMALL, {s.parted}, s.stretched, .pattern = pattern_bands, .variants = 3, .for_router = true},
        {"narrow bands", EDGE_SMALL, {s.halves * 2}, s.tiled / 2, .pattern = pattern_bands, .key_offset = 1, .for_router = true},
        {"narrow bands", EDGE_HUGE, {s.thirds, s.parted}, s.tiled, .pattern = pattern_bands, .variants = 6, .key_offset = 3, .for_router = true},
        {"narrow bands", EDGE_HUGE, {s.thirds, s.parted}, s.tiled / 4, .pattern = pattern_bands, .variants = 6, .for_router = true},
        {"changing often", EDGE_HUGE, {4097, s.thirds}, s.tiled, .pattern = pattern_phases, .variants = 4, .for_router = true},
        {"changing often", EDGE_SMALL, {s.tenths}, s.tiled, .pattern = pattern_phases, .for_router = true},
        {"changing often", EDGE_LARGE, {4096, s.parted}, 12001, .pattern = pattern_phases, .variants = 4, .for_router = true},
        {"past a float's range", EDGE_LARGE, {1}, .events = (1 << 24) + 1},
        {"more counters than events", EDGE_LARGE, {14234160, MANY}, .events = 822702},
        {"shaped streams", EDGE_LARGE, {1001}, 70001, .distributions = ON_SHAPES},
        {"shaped streams", EDGE_HUGE, {4096, 60000, 1 << 18, 1 << 20, 1 << 24}, (1 << 24) + 3, .distributions = ON_SHAPES},
        {"past 2^32", EDGE_HUGE, {1}, .events = (1ull << 32) + 5},
        {"a hot key past 2^32", EDGE_HUGE, {s.tenths, s.parted}, 5000000000, ON_HOT, .generated_only = true},
        {"a few keys past 2^32", EDGE_HUGE, {s.tenths, s.parted}, (1ull << 32) + 5, .pattern = pattern_one_field, .period = PERIOD},
        {"scattered keys past 2^32", EDGE_HUGE, {s.words + 1, s.thirds, s.tenths, s.parted}, (1ull << 32) + 5, .pattern = pattern_phases,
         .period = LONG_PERIOD, .for_router = true},
        {"hot field", EDGE_HUGE, {s.halves, s.thirds, s.tenths}, s.filling, .pattern = pattern_one_field, .variants = 8, .period = PERIOD},
        {"carries", EDGE_HUGE, {s.words + 1, s.halves, s.thirds, s.tenths, s.windowed, 1 << 22}, 4 * s.filling,
         .pattern = pattern_whole_word, .period = PERIOD},
        {"changing half-way", EDGE_HUGE, {s.tenths, 3000000}, s.routed, .pattern = pattern_changing, .variants = 9},
        {"changing often", EDGE_HUGE, {s.thirds, s.windowed, s.parted, 9000011}, s.filling + 1, .pattern = pattern_phases, .variants = 4,
         .period = LONG_PERIOD, .key_offset = 1},
        {"changing often", EDGE_HUGE, {s.parted}, s.tiled / 4, .pattern = pattern_phases, .variants = 4},
        {"changing often", EDGE_HUGE, {s.words + 1}, s.tiled, .pattern = pattern_phases, .variants = 4},
        {"tiles from a queue", EDGE_HUGE, {4097, s.words - 64, s.words + 1}, s.queued, .pattern = pattern_phases,
         .period = LONG_PERIOD, .key_offset = 1, .for_router = true},
        {"rare carries", EDGE_HUGE, {s.tenths, s.windowed, s.narrowest}, s.filling + 1, .pattern = pattern_rare_carries, .key_offset = 1,
         .for_router = true},
        {"strided", EDGE_HUGE, {s.words + 1, s.tenths, 1 << 22}, s.routed + 1, .pattern = pattern_strided, .variants = 6, .period = PERIOD},
        {"ragged runs", EDGE_HUGE, {s.words + 1, 3000000}, s.routed + 2, .pattern = pattern_ragged_runs, .key_offset = 3},
        {"scattered runs", EDGE_HUGE, {s.thirds, 9000011}, s.filling + 2, .pattern = pattern_scattered_runs, .variants = 4,
         .period = LONG_PERIOD, .key_offset = 3},
        {"round amounts", EDGE_HUGE, {s.thirds, s.windowed, 10000000}, s.filling + 1027, .pattern = pattern_amounts, .variants = 2,
         .period = LONG_PERIOD, .key_offset = 1, .for_router = true},
        {"round amounts past 2^32", EDGE_HUGE, {s.parted}, (1ull << 32) + 5, .pattern = pattern_amounts, .period = PERIOD, .for_router = true},
        {"mostly misses", EDGE_HUGE, {s.thirds, s.parted}, s.filling + 3, ON_UNIFORM | ON_ZIPF, .miss_rate = 0.97, .for_router = true},
        {"keys K and 0xFFFFFFFF", EDGE_HUGE, {s.words + 1, s.windowed, s.parted, MANY - 1}, s.routed,
         .pattern = pattern_invalid_keys, .key_offset = 1},
        {"a hundred million counters", EDGE_HUGE, {100000007}, s.filling, .for_router = true},
        /* The period is short, so that the host touches little of the right answer's memory. */
        {"the most counters", EDGE_HUGE, {COUNTERS_MAX}, s.routed, .pattern = pattern_invalid_keys, .period = 499, .for_router = true},
    };
    edge_table_add(table, rows, LENGTH(rows));
}

static void add_typed(struct edge_table *table, struct sizes s)
{
    const struct edge rows[] = {
        {"no events", EDGE_SMALL, {256}, 0, .key_types = TYPED},
        {"every alignment", EDGE_SMALL, {100}, 3, .key_types = TYPED, .every_offset = true},
        {"every alignment", EDGE_SMALL, {100}, 4099, .key_types = TYPED, .miss_rate = 0.3, .every_offset = true},
        {"key types", EDGE_SMALL, {1, 256, 300001}, 20001, ON_ZIPF, TYPED, .miss_rate = 0.3, .key_offset = 1},
        {"a key a thread", EDGE_SMALL, {65536}, 8191, ON_ZIPF, TYPED, .miss_rate = 0.3, .key_offset = 1, .for_router = true},
        {"odd launch shape", EDGE_SMALL, {255}, 5001, ON_HOT, TYPED, .threads = 700, .block = 96},
        {"unaligned totals", EDGE_SMALL, {1, 255, 300001}, 5001, .totals_offset = 1},
        {"accumulating", EDGE_SMALL, {1, 300001}, 0, .accumulate = true},
        {"accumulating", EDGE_SMALL, {1, 256, 60000, 300001}, 20001, ON_ZIPF, .accumulate = true},
        {"accumulating", EDGE_SMALL, {255}, 4099, ON_HOT, TYPED, .accumulate = true, .totals_offset = 3},
        {"every alignment", EDGE_LARGE, {251}, 300007, .key_types = NARROW | WIDE, .miss_rate = 0.1, .every_offset = true},
        {"key types", EDGE_LARGE, {32, 4096, s.words, 65536}, 70001, ON_UNIFORM | ON_HOT, TYPED, .miss_rate = 0.1},
        {"few typed keys on many counters", EDGE_LARGE, {s.parted}, 70001, ON_ZIPF | ON_SORTED, TYPED, .miss_rate = 0.1, .key_offset = 1},
        {"more keys than threads", EDGE_LARGE, {65536, s.parted}, s.stretched, ON_ZIPF, ANY_KEY, .miss_rate = 0.1, .key_offset = 1,
         .totals_offset = 1, .for_router = true},
        {"more keys than threads", EDGE_LARGE, {s.parted}, s.stretched, ON_HOT, .accumulate = true, .timing = TIMING_GRAPH, .for_router = true},
        {"a key a thread", EDGE_LARGE, {s.parted}, 8191, ON_HOT, .accumulate = true, .timing = TIMING_GRAPH, .for_router = true},
        {"from a busy host", EDGE_SMALL, {256, 4096, 60000}, 40003, ON_ZIPF, .timing = TIMING_QUEUED, .for_router = true},
        {"from a busy host", EDGE_LARGE, {256, 4097, 700001}, 70001, ON_ZIPF, ANY_KEY, .timing = TIMING_QUEUED, .for_router = true},
        {"from a busy host", EDGE_LARGE, {256, 60000}, 8191, ON_HOT, .weight_types = WEIGHTED_OR_NOT, .accumulate = true, .timing = TIMING_QUEUED,
         .for_router = true},
        {"in a graph", EDGE_LARGE, {256, 60000}, 8191, ON_ZIPF, .timing = TIMING_GRAPH},
        {"in a graph", EDGE_LARGE, {256, 1 << 20}, 70001, ON_ZIPF, ANY_KEY, .accumulate = true, .timing = TIMING_GRAPH},
        {"key types", EDGE_HUGE, {256, 4096, 65536, 1 << 20}, 1100003, ON_ZIPF, TYPED, .miss_rate = 0.1, .key_offset = 1},
        {"batches in order and not", EDGE_HUGE, {s.thirds}, s.tiled, ON_ZIPF | ON_SORTED, WIDE | OF_TYPE(KEY_U32), .miss_rate = 0.01,
         .key_offset = 1, .totals_offset = 1, .for_router = true},
        {"batches in order and not", EDGE_HUGE, {s.thirds}, s.tiled, ON_ZIPF | ON_SORTED, .accumulate = true, .timing = TIMING_GRAPH,
         .for_router = true},
        {"narrow keys on every route", EDGE_HUGE, {1, 256, 65536, s.parted}, 3 * s.routed, ON_UNIFORM | ON_HOT | ON_SORTED, NARROW, .key_offset = 1},
        {"fields filled by narrow keys", EDGE_HUGE, {256, 65536}, 8 * s.filling + 1, ON_HOT, .key_types = NARROW},
        {"bytes past 2^32", EDGE_HUGE, {1}, (1ull << 32) + 5, .key_types = OF_TYPE(KEY_U8), .for_router = true},
        {"wide keys on every route", EDGE_HUGE, {256, s.words, s.words + 1, s.halves, s.thirds, s.tenths, s.windowed, s.parted, 1 << 24},
         3 * s.routed, ON_SKEWED, WIDE, .miss_rate = 0.01, .key_offset = 1},
        {"wide keys in narrow fields", EDGE_HUGE, {s.thirds, s.tenths, s.narrowest}, s.filling + 1, ON_UNIFORM, WIDE | OF_TYPE(KEY_U32),
         .miss_rate = 0.01, .accumulate = true, .timing = TIMING_GRAPH, .totals_offset = 1, .for_router = true},
        {"wide keys that mostly miss", EDGE_HUGE, {s.thirds, s.parted, 1 << 24}, s.filling + 3, ON_ZIPF, WIDE | OF_TYPE(KEY_U32),
         .miss_rate = 0.97, .accumulate = true, .timing = TIMING_GRAPH, .key_offset = 1, .totals_offset = 1, .for_router = true},
        {"accumulating on every route", EDGE_HUGE, {256, s.words, s.words + 1, s.halves, s.thirds, s.tenths, s.windowed, s.parted, 1 << 24},
         3 * s.routed, ON_SKEWED, .miss_rate = 0.01, .accumulate = true, .key_offset = 1},
        {"unaligned totals on every route", EDGE_HUGE, {4097, s.words + 1, s.thirds, s.windowed, s.parted}, 3 * s.routed, ON_ZIPF | ON_SORTED,
         .miss_rate = 0.01, .key_offset = 1, .totals_offset = 1},
        {"every route in a graph", EDGE_HUGE, {256, s.words + 1, s.tenths, s.parted, 1 << 24}, 3 * s.routed, ON_ZIPF, OF_TYPE(KEY_I32),
         .miss_rate = 0.01, .timing = TIMING_GRAPH},
        {"tiles from a queue in a graph", EDGE_HUGE, {1, s.words + 1}, s.queued, ON_ZIPF, OF_TYPE(KEY_I32), .miss_rate = 0.01,
         .accumulate = true, .timing = TIMING_GRAPH, .totals_offset = 1, .for_router = true},
    };
    edge_table_add(table, rows, LENGTH(rows));
}

static void add_weighted(struct edge_table *table, struct sizes s)
{
    const uint32_t sums = s.words / 2; /* the most 64-bit sums that shared memory holds */
    const struct edge rows[] = {
        {"no weights", EDGE_SMALL, {1, 300001}, 0, .weight_types = ANY_WEIGHT},
        {"weights", EDGE_SMALL, {1, 256, 4096, 300001}, 5001, ON_ZIPF, .weight_types = ANY_WEIGHT, .miss_rate = 0.2, .key_offset = 1},
        {"weights and key types", EDGE_SMALL, {100}, 1003, ON_HOT, TYPED, ANY_WEIGHT, .miss_rate = 0.2, .accumulate = true, .totals_offset = 1},
        {"weights at the ends of their type", EDGE_SMALL, {1, 300}, 3001, ON_HOT, NEAR_THE_TOP},
        {"hard float weights", EDGE_SMALL, {33}, 3001, HARD_FLOATS, .miss_rate = 0.1},
        {"every alignment of weights", EDGE_LARGE, {100}, 2, .weight_types = ANY_WEIGHT, .every_offset = true},
        {"every alignment of weights", EDGE_LARGE, {100}, 4099, ON_UNIFORM, COMMON, ANY_WEIGHT, .miss_rate = 0.2, .every_offset = true},
        {"weights in an odd launch shape", EDGE_LARGE, {1, 300}, 5001, .weight_types = ANY_WEIGHT, .threads = 700, .block = 96},
        {"weights around the limit", EDGE_LARGE, {sums / 2, sums / 2 + 1, sums, sums + 1}, 300007, .weight_types = ANY_WEIGHT},
        {"weights in a graph", EDGE_LARGE, {256, 300001}, 70001, ON_ZIPF, .weight_types = ANY_WEIGHT, .accumulate = true, .timing = TIMING_GRAPH},
        {"weights from a busy host", EDGE_LARGE, {256, 4097, 700001}, 70001, ON_ZIPF, .weight_types = ANY_WEIGHT, .timing = TIMING_QUEUED,
         .for_router = true},
        {"hard float weights", EDGE_LARGE, {1, 300001}, 70001, ON_ZIPF, HARD_FLOATS, .miss_rate = 0.1, .accumulate = true},
        {"weights on every route", EDGE_HUGE, {1, 256, 4096, sums + 1, 1 << 18, 5000011}, s.routed, ON_UNIFORM | ON_HOT | ON_SORTED,
         .weight_types = ANY_WEIGHT, .miss_rate = 0.01, .key_offset = 1},
        {"weights and key types", EDGE_HUGE, {256, 65536}, s.routed, ON_ZIPF, NARROW | WIDE, ANY_WEIGHT, .miss_rate = 0.01, .accumulate = true},
        {"weights at the ends of their type", EDGE_HUGE, {256, 4096, 1 << 20}, s.filling, ON_HOT, NEAR_THE_TOP, .period = PERIOD},
        {"weights past 2^32 events", EDGE_HUGE, {256}, (1ull << 32) + 5, .weight_types = OF_TYPE(WEIGHTS_U32), .weight_pattern = weights_near_the_top,
         .period = PERIOD, .for_router = true},
        {"changing often", EDGE_HUGE, {4096, 1 << 20}, s.routed, .weight_types = ANY_WEIGHT, .pattern = pattern_phases, .variants = 4,
         .period = LONG_PERIOD},
        {"hard float weights", EDGE_HUGE, {256, 4096, 1 << 20}, s.routed, ON_ZIPF, HARD_FLOATS, .miss_rate = 0.1},
    };
    edge_table_add(table, rows, LENGTH(rows));
}

static void add_routes(struct edge_table *table, struct sizes s)
{
    const struct edge rows[] = {
        {"a short stream", EDGE_SMALL, {300, s.words + 1}, 70001, ON_HOT, .weight_types = WEIGHTED_OR_NOT, .miss_rate = 0.01, .key_offset = 1,
         .every_route = true},
        {"changing often", EDGE_SMALL, {s.thirds}, 70001, .pattern = pattern_phases, .variants = 4, .every_route = true},
        {"scattered runs", EDGE_SMALL, {s.thirds}, 70001, .pattern = pattern_scattered_runs, .variants = 3, .every_route = true},
        {"key types", EDGE_LARGE, {200, 5000, s.thirds}, 300007, ON_ZIPF | ON_SORTED, COMMON, WEIGHTED_OR_NOT, .miss_rate = 0.1,
         .accumulate = true, .key_offset = 1, .totals_offset = 1, .every_route = true},
        {"key types", EDGE_LARGE, {100, s.thirds}, 300007, ON_ZIPF, ANY_KEY & ~COMMON, OF_TYPE(WEIGHTS_NONE) | OF_TYPE(WEIGHTS_F64),
         .miss_rate = 0.1, .accumulate = true, .key_offset = 1, .every_route = true},
        {"both sources", EDGE_LARGE, {1, s.words + 1, s.parted}, 300007, ON_UNIFORM | ON_HOT, .every_route = true},
        {"changing often", EDGE_HUGE, {4097, s.thirds, s.parted}, s.tiled, .weight_types = WEIGHTED_OR_NOT, .pattern = pattern_phases,
         .variants = 2, .every_route = true},
    };
    edge_table_add(table, rows, LENGTH(rows));
}

static void add_turns(struct edge_table *table, struct sizes s)
{
    const struct edge rows[] = {
        {"either side of a turn", EDGE_LARGE, {1 << 16}, s.stretched, .miss_rate = 0.01, .along = ALONG_COUNTERS},
        {"either side of a turn", EDGE_LARGE, {1 << 13}, 8191, .miss_rate = 0.01, .along = ALONG_COUNTERS},
        {"either side of a turn", EDGE_LARGE, {1 << 20}, 70001, .weight_types = WEIGHTED_OR_NOT, .miss_rate = 0.01, .along = ALONG_COUNTERS},
        {"either side of a turn", EDGE_HUGE, {1 << 24}, s.routed, .weight_types = WEIGHTED_OR_NOT, .miss_rate = 0.01, .along = ALONG_COUNTERS},
        {"either side of a turn", EDGE_HUGE, {s.parted}, s.filling, .miss_rate = 0.01, .along = ALONG_COUNTERS},
        {"either side of a turn", EDGE_HUGE, {s.thirds, s.narrowest}, s.filling, .along = ALONG_EVENTS},
        {"keys K - 1 and K at a turn", EDGE_HUGE, {1 << 24}, s.routed, .pattern = pattern_invalid_keys, .period = PERIOD, .along = ALONG_COUNTERS},
        {"either side of a turn", EDGE_HUGE, {256, s.words + 1, s.thirds, s.parted}, s.routed, ON_ZIPF, .weight_types = WEIGHTED_OR_NOT,
         .along = ALONG_EVENTS},
        {"either side of a turn", EDGE_HUGE, {255}, s.routed, ON_ZIPF, NARROW | OF_TYPE(KEY_I64), .along = ALONG_EVENTS},
    };
    edge_table_add(table, rows, LENGTH(rows));
}
/* clang-format on */

struct edge_table edge_table_make(const struct device_limits *limits)
{
    uint32_t words = limits->shared_bytes_per_block ? limits->shared_bytes_per_block / sizeof(uint32_t) : CPU_WORDS;
    uint64_t sms = limits->sm_count;
    const struct sizes sizes = {
        .words = words,
        .halves = words * 7 / 4 | 1,
        .thirds = words * 5 / 2 | 1,
        .tenths = words * 9 | 1,
        .windowed = words * 12 | 1,
        .narrowest = words * 19 | 1,
        .parted = words * 21 | 1,
        .stretched = sms * 1100 + 1,
        .tiled = sms * 33334 + 3,
        .routed = sms * 45456 + 1,
        .filling = sms << 18,
        .queued = (sms << 19) + 70003,
    };
    struct edge_table table = {0};
    add_plain(&table, sizes);
    add_typed(&table, sizes);
    edge_table_add_values(&table, sizes);
    add_weighted(&table, sizes);
    add_routes(&table, sizes);
    add_turns(&table, sizes);
    edge_table_add_jobs(&table, sizes);
    return table;
}
