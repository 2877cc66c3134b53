/* The edge cases of simulated events, rows, dimensions and ranks. */
#include "edge_table.h"

#include "harness/base/memory.h"

enum {
    ON_WALK = ON_DISTRIBUTION(DISTRIBUTION_WALK),
    ON_SIMULATED = ON_UNSORTED | ON_SORTED | ON_WALK,
    NARROW_WEIGHTS = OF_TYPE(WEIGHTS_U32) | OF_TYPE(WEIGHTS_F32),
    NARROW_OR_NONE = NARROW_WEIGHTS | OF_TYPE(WEIGHTS_NONE),
    F64_OR_NONE = OF_TYPE(WEIGHTS_F64) | OF_TYPE(WEIGHTS_NONE),
    USUAL = OF_TYPE(KEY_U8) | OF_TYPE(KEY_I32) | OF_TYPE(KEY_I64) | OF_TYPE(KEY_F32),
    USUAL_IDS = OF_TYPE(KEY_U32) | OF_TYPE(KEY_I64),
    ALIKE = OF_TYPE(LAYOUT_SEPARATE) | OF_TYPE(LAYOUT_INTERLEAVED),
    MIXED = OF_TYPE(LAYOUT_MIXED),
    KIB = 1024,
};

/* clang-format off */
#define SIMULATED .simulated = true

static void add_simulated(struct edge_table *table, struct sizes s)
{
    const struct edge rows[] = {
        {"no events", EDGE_SMALL, {1, 300001}, 0, SIMULATED, .weight_types = NARROW_OR_NONE},
        {"less than a particle", EDGE_SMALL, {1, 60000}, 19, ON_WALK, SIMULATED, .weight_types = NARROW_OR_NONE},
        {"odd length", EDGE_SMALL, {1, 33, 4096, 60000, 300001}, 20011, ON_ZIPF | ON_WALK, SIMULATED, .weight_types = NARROW_OR_NONE},
        {"odd length with misses", EDGE_SMALL, {1001, 300001}, 4099, ON_SIMULATED, SIMULATED, .miss_rate = 0.5, .accumulate = true},
        {"one warp", EDGE_SMALL, {300, 300001}, 5001, ON_HOT, SIMULATED, .weight_types = NARROW_OR_NONE, .threads = 32},
        {"odd launch shape", EDGE_SMALL, {300, 30011}, 30001, ON_WALK, SIMULATED, .weight_types = NARROW_OR_NONE, .threads = 700, .block = 96},
        {"idle threads", EDGE_SMALL, {5000}, 3001, ON_ZIPF, SIMULATED, .threads = 1024, .block = 256, .shared_limits = {8 * KIB}},
        {"little shared memory", EDGE_SMALL, {7, 5000}, 9001, ON_HOT, SIMULATED, .weight_types = NARROW_OR_NONE, .miss_rate = 0.1,
         .shared_limits = {1, 15, 100, 1000, 8 * KIB}},
        {"a short stream", EDGE_SMALL, {300, s.words + 1}, 70001, ON_HOT, SIMULATED, .weight_types = NARROW_OR_NONE, .miss_rate = 0.01,
         .every_route = true},
        {"little shared memory", EDGE_LARGE, {300, 4096, 60000, 300001}, 300007, ON_ZIPF | ON_WALK, SIMULATED, .weight_types = NARROW_OR_NONE,
         .miss_rate = 0.01, .shared_limits = {4, 33, 4099, 50001, 128 * KIB}},
        {"little shared memory", EDGE_LARGE, {300, 60000}, 300007, ON_ZIPF, .miss_rate = 0.01, .shared_limits = {1, 1000, 8 * KIB}},
        {"in a graph", EDGE_LARGE, {256, 300001}, 70001, ON_ZIPF, SIMULATED, .weight_types = NARROW_OR_NONE, .accumulate = true, .timing = TIMING_GRAPH},
        {"long-lived blocks", EDGE_HUGE, {4096, 60000, 200000, s.parted, 1 << 24}, s.filling + 7, ON_SIMULATED, SIMULATED,
         .shared_limits = {128 * KIB}},
        {"long-lived blocks", EDGE_HUGE, {4096, 60000, s.parted}, s.routed, ON_UNIFORM | ON_HOT | ON_WALK, SIMULATED, .weight_types = NARROW_WEIGHTS,
         .shared_limits = {8 * KIB, 128 * KIB}},
        {"short-lived blocks", EDGE_HUGE, {4096, 60000, s.parted}, s.routed, ON_ZIPF | ON_HOT | ON_WALK, SIMULATED, .weight_types = NARROW_OR_NONE,
         .miss_rate = 0.01, .threads = 200000, .block = 256, .shared_limits = {8 * KIB}},
        {"one block that fills its fields", EDGE_HUGE, {3000, 7000, 60000}, 3000017, ON_UNIFORM | ON_ZIPF | ON_WALK, SIMULATED, .threads = 1024,
         .block = 1024, .shared_limits = {8 * KIB}},
        {"long-lived blocks", EDGE_HUGE, {4097, s.thirds, s.parted}, s.filling + 7, ON_ZIPF | ON_WALK, SIMULATED, .miss_rate = 0.01,
         .every_route = true},
        {"more keys than a cache holds", EDGE_HUGE, {300001, 5000011}, (1 << 21) + 5, ON_UNIFORM | ON_ZIPF, SIMULATED, .weight_types = NARROW_OR_NONE,
         .miss_rate = 0.01, .accumulate = true, .shared_limits = {1, 1000, 8 * KIB, 128 * KIB}, .every_route = true},
        {"a hot key past 2^32", EDGE_HUGE, {s.tenths}, 5000000000, ON_HOT, SIMULATED, .shared_limits = {8 * KIB, 128 * KIB}},
    };
    edge_table_add(table, rows, LENGTH(rows));
}

static void add_rows(struct edge_table *table, struct sizes s)
{
    const struct edge rows[] = {
        {"empty rows", EDGE_SMALL, {1, 300}, 0, .rows = {3}, .weight_types = F64_OR_NONE},
        {"rows of one event", EDGE_SMALL, {1, 7, 300}, 1, .rows = {2, 1001}, .miss_rate = 0.2},
        {"short rows", EDGE_SMALL, {1, 19, 300}, 37, ON_ZIPF, .rows = {2, 301}, .weight_types = WEIGHTED_OR_NOT, .miss_rate = 0.2, .key_offset = 1},
        {"rows", EDGE_SMALL, {1, 64, 5000, s.words + 1}, 4099, ON_HOT, .rows = {5}, .weight_types = F64_OR_NONE, .miss_rate = 0.2, .totals_offset = 1},
        {"rows of every type", EDGE_SMALL, {100}, 1003, ON_ZIPF, ANY_KEY, .rows = {7}, .miss_rate = 0.2, .accumulate = true, .key_offset = 1},
        {"rows with gaps", EDGE_SMALL, {100}, 1001, ON_ZIPF, USUAL, F64_OR_NONE, .rows = {7}, .row_gap = 5, .miss_rate = 0.2},
        {"rows in an odd launch shape", EDGE_SMALL, {300}, 1001, .rows = {11}, .threads = 700, .block = 96},
        {"a short stream", EDGE_SMALL, {19, 300, s.words + 1}, 2003, ON_HOT, .rows = {9}, .weight_types = F64_OR_NONE, .miss_rate = 0.01,
         .key_offset = 1, .every_route = true},
        {"rows of bins", EDGE_LARGE, {100}, 5003, ON_ZIPF, ANY_KEY, .range = {3, 120}, .spacings = OF_TYPE(SPACING_EVEN) | OF_TYPE(SPACING_UNEVEN),
         .rows = {13}, .miss_rate = 0.2},
        {"rows of dimensions", EDGE_LARGE, {361}, 5003, ON_ZIPF, USUAL, F64_OR_NONE, .dimensions = 2, .layouts = ALIKE | MIXED, .rows = {13},
         .row_gap = 3, .miss_rate = 0.2, .accumulate = true},
        {"aligned rows", EDGE_LARGE, {64, 256}, 1024, ON_UNIFORM | ON_HOT | ON_SORTED, USUAL, .rows = {58, 300}, .miss_rate = 0.05},
        {"aligned rows with gaps", EDGE_LARGE, {64}, 1024, ON_HOT, USUAL, F64_OR_NONE, .rows = {58}, .row_gap = 16},
        {"rows from a busy host", EDGE_LARGE, {256, 70001}, 4099, ON_ZIPF, .weight_types = F64_OR_NONE, .rows = {58}, .timing = TIMING_QUEUED, .for_router = true},
        {"rows in a graph", EDGE_LARGE, {256, 70001}, 4099, ON_ZIPF, .weight_types = F64_OR_NONE, .rows = {58}, .accumulate = true, .timing = TIMING_GRAPH},
        {"keys K and 0xFFFFFFFF", EDGE_LARGE, {5, 256, 70001}, 2001, .pattern = pattern_invalid_keys, .rows = {33}},
        {"hard float weights", EDGE_LARGE, {33}, 3001, HARD_FLOATS, .rows = {5}, .miss_rate = 0.1},
        {"weights at the ends of their type", EDGE_LARGE, {33}, 3001, ON_HOT, NEAR_THE_TOP, .rows = {5}},
        {"rows", EDGE_LARGE, {19, 5000, 128256}, 10007, ON_ZIPF, USUAL, WEIGHTED_OR_NOT, .rows = {30}, .row_gap = 1, .miss_rate = 0.1,
         .accumulate = true, .totals_offset = 1, .every_route = true},
        {"long rows", EDGE_HUGE, {1, 256, s.words, s.thirds, s.parted}, s.routed, ON_HOT | ON_ZIPF, .weight_types = F64_OR_NONE, .rows = {3},
         .miss_rate = 0.01, .key_offset = 1},
        {"rows of tokens", EDGE_HUGE, {128256}, 2048, ON_ZIPF, USUAL_IDS, .rows = {256}},
        {"rows that fill narrow fields", EDGE_HUGE, {128256}, 70001, ON_HOT, .rows = {140}},
        {"millions of rows", EDGE_HUGE, {1, 9}, 5, ON_ZIPF, USUAL_IDS, F64_OR_NONE, .rows = {2000003}, .miss_rate = 0.1},
        {"many rows", EDGE_HUGE, {64}, 1024, ON_UNIFORM | ON_HOT, USUAL, .rows = {20011}},
        {"rows past 2^32 events", EDGE_HUGE, {3}, (1u << 28) + 5, .key_types = OF_TYPE(KEY_U8), .rows = {17}, .for_router = true},
        {"either side of a turn", EDGE_HUGE, {1 << 18}, 4099, .weight_types = F64_OR_NONE, .rows = {37}, .miss_rate = 0.01, .along = ALONG_COUNTERS},
        {"either side of a turn", EDGE_HUGE, {64, 5000}, 30011, ON_ZIPF, .weight_types = F64_OR_NONE, .rows = {3, 601}, .along = ALONG_EVENTS},
    };
    edge_table_add(table, rows, LENGTH(rows));
}

static void add_dimensions(struct edge_table *table, struct sizes s)
{
    const struct edge rows[] = {
        {"no events", EDGE_SMALL, {361}, 0, .dimensions = 2, .layouts = ALIKE, .weight_types = F64_OR_NONE},
        {"pairs", EDGE_SMALL, {361}, 4099, ON_ZIPF, ANY_KEY, .dimensions = 2, .layouts = ALIKE | MIXED, .miss_rate = 0.2},
        {"unaligned pairs", EDGE_SMALL, {1, 7, 35}, 1003, ON_HOT, USUAL, .dimensions = 2, .layouts = ALIKE, .miss_rate = 0.2, .key_offset = 1,
         .accumulate = true, .totals_offset = 1},
        {"triples", EDGE_SMALL, {385}, 4099, ON_ZIPF, USUAL, F64_OR_NONE, .dimensions = 3, .layouts = ALIKE | MIXED, .miss_rate = 0.2},
        {"four dimensions", EDGE_SMALL, {1155}, 4099, ON_ZIPF, USUAL, .dimensions = 4, .layouts = ALIKE | MIXED, .miss_rate = 0.2},
        {"bin edges of pairs", EDGE_SMALL, {100, 10000}, EACH_EDGE_PROBED, .key_types = FLOATS, .range = {-0.3, 0.7}, .dimensions = 2,
         .spacings = OF_TYPE(SPACING_EVEN) | OF_TYPE(SPACING_UNBOUNDED)},
        {"pairs", EDGE_SMALL, {361, 250 * 251}, 30011, ON_HOT, OF_TYPE(KEY_I32), F64_OR_NONE, .dimensions = 2, .layouts = OF_TYPE(LAYOUT_SEPARATE) | MIXED,
         .miss_rate = 0.1, .every_route = true},
        {"weighted pairs", EDGE_LARGE, {361, 250 * 251}, 30011, ON_ZIPF, USUAL, ANY_WEIGHT, .dimensions = 2, .layouts = ALIKE, .miss_rate = 0.1,
         .accumulate = true, .key_offset = 1},
        {"pairs in bins", EDGE_LARGE, {10000}, 30011, ON_ZIPF, ANY_KEY, .range = {3, 120}, .spacings = OF_TYPE(SPACING_EVEN) | OF_TYPE(SPACING_UNEVEN),
         .dimensions = 2, .layouts = ALIKE, .miss_rate = 0.1},
        {"pairs from a busy host", EDGE_LARGE, {361}, 9001, ON_ZIPF, USUAL, F64_OR_NONE, .dimensions = 2, .timing = TIMING_QUEUED, .for_router = true},
        {"pairs in a graph", EDGE_LARGE, {361}, 70001, ON_ZIPF, USUAL, F64_OR_NONE, .dimensions = 2, .accumulate = true, .timing = TIMING_GRAPH},
        {"many pairs", EDGE_HUGE, {361, 10000, 255 * 256}, 3 * s.routed, ON_UNIFORM | ON_HOT, USUAL | OF_TYPE(KEY_F64), .dimensions = 2, .layouts = ALIKE,
         .miss_rate = 0.05, .for_router = true},
        {"bin edges of many pairs", EDGE_HUGE, {10000}, EACH_EDGE_PROBED, .key_types = FLOATS, .range = {-0.3, 0.7}, .dimensions = 2,
         .repeated_to = 3 * s.routed, .for_router = true},
        {"many cells", EDGE_HUGE, {50 * 51 * 53, 200 * 201 * 203}, s.routed, ON_ZIPF | ON_SORTED, OF_TYPE(KEY_U8) | OF_TYPE(KEY_F32), F64_OR_NONE,
         .dimensions = 3, .layouts = ALIKE | MIXED, .miss_rate = 0.05, .key_offset = 1, .for_router = true},
    };
    edge_table_add(table, rows, LENGTH(rows));
}

#define RANKED .rank_orders = (OF_TYPE(RANKS_ANY) | OF_TYPE(RANKS_STABLE))

static void add_ranks(struct edge_table *table, struct sizes s)
{
    const struct edge rows[] = {
        {"no events", EDGE_SMALL, {1, 256, 300001}, 0, RANKED},
        {"one event", EDGE_SMALL, {1, 256, 300001}, 1, RANKED},
        {"odd length", EDGE_SMALL, {1, 2, 33, 256, 1025, 300001}, 20011, ON_ZIPF, RANKED, .miss_rate = 0.2},
        {"unaligned keys and ranks", EDGE_SMALL, {1, 100}, 9001, ON_HOT, RANKED, .key_offset = 1, .totals_offset = 3},
        {"keys K and 0xFFFFFFFF", EDGE_SMALL, {1, 255, 256, 65536}, 9001, RANKED, .pattern = pattern_invalid_keys},
        {"key types", EDGE_SMALL, {1, 100}, 5003, ON_ZIPF, INTEGERS, RANKED, .miss_rate = 0.3, .key_offset = 1},
        {"accumulating", EDGE_SMALL, {1, 3, 256, 1000, 300001}, 9001, ON_HOT, RANKED, .miss_rate = 0.1, .accumulate = true},
        {"odd launch shape", EDGE_SMALL, {1, 300}, 5001, RANKED, .threads = 700, .block = 96},
        {"a short stream", EDGE_SMALL, {1, 300, s.words + 1}, 9001, ON_HOT, RANKED, .miss_rate = 0.1, .every_route = true},
        {"every alignment", EDGE_LARGE, {100}, 4099, .key_types = USUAL_IDS | OF_TYPE(KEY_U8), RANKED, .miss_rate = 0.1, .every_offset = true},
        {"key types", EDGE_LARGE, {256, 5000, 65536}, 70001, ON_ZIPF, INTEGERS, RANKED, .miss_rate = 0.1, .accumulate = true},
        {"in a graph", EDGE_LARGE, {1, 256, 300001}, 70001, ON_ZIPF, RANKED, .timing = TIMING_GRAPH},
        {"in a graph", EDGE_LARGE, {1, 256, 300001}, 70001, ON_ZIPF, USUAL_IDS, RANKED, .accumulate = true, .timing = TIMING_GRAPH},
        {"from a busy host", EDGE_LARGE, {1, 256, 5000, 300001}, 70001, ON_ZIPF, RANKED, .timing = TIMING_QUEUED, .for_router = true},
        {"from a busy host", EDGE_LARGE, {1, 256}, 4099, ON_HOT, USUAL_IDS, RANKED, .accumulate = true, .timing = TIMING_QUEUED, .for_router = true},
        {"all misses", EDGE_LARGE, {1, 256}, 70001, RANKED, .miss_rate = 1},
        {"changing often", EDGE_LARGE, {8, 1024}, 300007, RANKED, .pattern = pattern_phases, .variants = 4},
        {"key types", EDGE_LARGE, {1, 200, 5000}, 300007, ON_ZIPF | ON_SORTED, USUAL_IDS | OF_TYPE(KEY_U16), RANKED, .miss_rate = 0.1,
         .accumulate = true, .key_offset = 1, .totals_offset = 1, .every_route = true},
        {"long streams", EDGE_HUGE, {1, 32, 256, 1024, 4096, s.parted}, s.routed, ON_UNIFORM | ON_HOT | ON_SORTED, RANKED, .miss_rate = 0.01},
        {"very long streams", EDGE_HUGE, {1, 256, 1024}, s.queued, ON_ZIPF, RANKED, .accumulate = true, .key_offset = 1, .for_router = true},
        {"rare appends", EDGE_HUGE, {1}, s.routed, .key_types = OF_TYPE(KEY_U8) | USUAL_IDS, RANKED, .miss_rate = 0.999},
        {"either side of a turn", EDGE_HUGE, {1 << 17}, 300007, RANKED, .miss_rate = 0.01, .along = ALONG_COUNTERS},
        {"either side of a turn", EDGE_HUGE, {1, 256}, s.routed, ON_ZIPF, RANKED, .along = ALONG_EVENTS},
    };
    edge_table_add(table, rows, LENGTH(rows));
}
/* clang-format on */

void edge_table_add_jobs(struct edge_table *table, struct sizes s)
{
    add_simulated(table, s);
    add_rows(table, s);
    add_dimensions(table, s);
    add_ranks(table, s);
}
