/* The edge cases of values in bins. */
#include "edge_table.h"

#include "harness/base/memory.h"

#include <float.h>

enum {
    F32 = OF_TYPE(KEY_F32),
    F64 = OF_TYPE(KEY_F64),
    HALVES = OF_TYPE(KEY_F16) | OF_TYPE(KEY_BF16),
    BYTES = OF_TYPE(KEY_U8) | OF_TYPE(KEY_I8),
    LONGS = OF_TYPE(KEY_I64) | OF_TYPE(KEY_U64),
    UNEVEN = OF_TYPE(SPACING_UNEVEN),
    GIVEN = UNEVEN | OF_TYPE(SPACING_LOGARITHMIC) | OF_TYPE(SPACING_UNBOUNDED),
    EVEN_OR_NOT = OF_TYPE(SPACING_EVEN) | UNEVEN,
};

/* clang-format off */
#define BIN_EDGES(types, ...) EACH_EDGE_PROBED, .key_types = (types), .range = {.low = __VA_ARGS__}

static void add_even_edges(struct edge_table *table)
{
    const struct edge rows[] = {
        {"bin edges", EDGE_SMALL, {1, 10, 256}, BIN_EDGES(FLOATS, 0, 1)},
        {"bin edges", EDGE_SMALL, {3, 1000}, BIN_EDGES(FLOATS, -0.3, 0.7)},
        {"bin edges", EDGE_SMALL, {1000}, BIN_EDGES(F32, -2.7f, 3.1f, true)},
        {"bin edges up to -0", EDGE_SMALL, {7}, BIN_EDGES(FLOATS, -1, 0)},
        {"bin edges far from 0", EDGE_LARGE, {15, 1500}, BIN_EDGES(F32 | F64, 1e6 + 0.1, 1e6 + 100.3)},
        {"bin edges far from 0", EDGE_LARGE, {1500}, BIN_EDGES(F32, -1000100.3f, -1000000.1f, true)},
        {"bin edges of all floats", EDGE_LARGE, {1, 4097}, BIN_EDGES(FLOATS, -FLT_MAX, FLT_MAX)},
        {"denormal bin edges", EDGE_LARGE, {100, 4096}, BIN_EDGES(FLOATS, -1e-40, 3e-39)},
        {"bin edges", EDGE_LARGE, {4096, 60000, 300001}, BIN_EDGES(FLOATS, -M_PI, M_E)},
        {"bin edges", EDGE_LARGE, {4096, 70001}, BIN_EDGES(F32, 1e-3f, 255.9f, true)},
        {"millions of bin edges", EDGE_HUGE, {1000003, 5000011}, BIN_EDGES(F32, -0.3, 0.7)},
        {"millions of bin edges", EDGE_HUGE, {3000000}, BIN_EDGES(F32, -2.7f, 3.1f, true)},
        {"millions of bin edges", EDGE_HUGE, {2000003}, BIN_EDGES(F64, -0.3, 0.7)},
        {"bins of one or two floats", EDGE_HUGE, {6000000}, BIN_EDGES(F32, 1, 2)},

        {"an hour of Unix times", EDGE_SMALL, {24, 3601}, BIN_EDGES(F64 | LONGS, 1700000000, 1700003600)},
        {"bin edges of most doubles", EDGE_LARGE, {1, 4097}, BIN_EDGES(F64, -8e307, 8e307)},
        {"denormal bin edges", EDGE_LARGE, {100}, BIN_EDGES(F64, -1e-310, 3e-309)},
        {"bins of one or two doubles", EDGE_LARGE, {3000}, BIN_EDGES(F64, 1, 1 + 0x1p-40)},
        {"edges of a wider type", EDGE_SMALL, {10, 1000}, BIN_EDGES(F32 | HALVES, -0.3, 0.7, .edge_type = EDGES_F64)},
        {"edges of a narrower type", EDGE_LARGE, {1000}, BIN_EDGES(F64, -0.3, 0.7, .edge_type = EDGES_F32)},
        {"f16 edges", EDGE_SMALL, {10, 300}, BIN_EDGES(OF_TYPE(KEY_F16), -0.3, 0.7, .edge_type = EDGES_F16)},
        {"f16 edges", EDGE_SMALL, {10, 100}, BIN_EDGES(OF_TYPE(KEY_F16), -2.75, 3.125, true, .edge_type = EDGES_F16)},

        {"integers in bins", EDGE_SMALL, {1, 32}, BIN_EDGES(INTEGERS, 0, 256)},
        {"integers in bins", EDGE_SMALL, {7, 300}, BIN_EDGES(INTEGERS, -20.5, 100)},
        {"integers in bins", EDGE_LARGE, {1000, 70001}, BIN_EDGES(INTEGERS, -3e9, 5e9)},
        {"integers in bins", EDGE_LARGE, {999, 65535}, BIN_EDGES(INTEGERS, 0, 65535)},
        {"integers past 2^53", EDGE_LARGE, {1000}, BIN_EDGES(LONGS, -0x1p63, 0x1p64)},
        {"integers between exact ends", EDGE_SMALL, {100},
         BIN_EDGES(LONGS, 0x1p60, 0x1p61, .exact_ends = true, .first = (1ull << 60) + 1, .last = 1ull << 61)},
    };
    edge_table_add(table, rows, LENGTH(rows));
}

static void add_given_edges(struct edge_table *table)
{
    const struct edge rows[] = {
        {"given edges", EDGE_SMALL, {1, 2, 100}, BIN_EDGES(FLOATS, -0.3, 0.7), .spacings = GIVEN},
        {"given edges", EDGE_SMALL, {37}, BIN_EDGES(INTEGERS, -100, 120), .spacings = GIVEN},
        {"given edges", EDGE_LARGE, {1000, 4097, 70001}, BIN_EDGES(FLOATS, 0, 1e4), .spacings = GIVEN},
        {"given edges of a wider type", EDGE_LARGE, {1000}, BIN_EDGES(F32 | HALVES, -0.3, 0.7, .edge_type = EDGES_F64), .spacings = GIVEN},
        {"given edges of a narrower type", EDGE_LARGE, {1000}, BIN_EDGES(F64 | LONGS, -3e9, 7e9, .edge_type = EDGES_F32), .spacings = GIVEN},
        {"given edges far from 0", EDGE_LARGE, {1000}, BIN_EDGES(F32 | F64, 1700000000, 1700003600, .edge_type = EDGES_F64), .spacings = GIVEN},
        {"given edges of most doubles", EDGE_LARGE, {1000}, BIN_EDGES(F64, -DBL_MAX, DBL_MAX), .spacings = GIVEN},
        {"integer edges", EDGE_SMALL, {100}, BIN_EDGES(LONGS | F64, -0x1p62, 0x1p62, .edge_type = EDGES_I64), .spacings = GIVEN},
        {"integer edges", EDGE_LARGE, {100}, BIN_EDGES(LONGS | F64, 0, 0x1.8p63, .edge_type = EDGES_U64), .spacings = GIVEN},
        {"integer edges", EDGE_LARGE, {100}, BIN_EDGES(ANY_KEY, -50, 1000, .edge_type = EDGES_I64), .spacings = UNEVEN},
        {"a million given edges", EDGE_HUGE, {1000003}, BIN_EDGES(F32 | F64, 0, 1), .spacings = UNEVEN},
    };
    edge_table_add(table, rows, LENGTH(rows));
}

/* A strategy may treat long streams differently, and so the edges are probed in those too. */
static void add_streams(struct edge_table *table, struct sizes s)
{
    const struct edge rows[] = {
        {"no events", EDGE_SMALL, {100}, 0, .key_types = F32 | BYTES, .range = {0, 100}, .spacings = EVEN_OR_NOT},
        {"values in bins", EDGE_SMALL, {100}, 5003, ON_HOT, ANY_KEY, .range = {3, 120}, .spacings = EVEN_OR_NOT, .miss_rate = 0.2,
         .accumulate = true, .key_offset = 1, .totals_offset = 1},
        {"a short stream", EDGE_SMALL, {100}, 30011, ON_HOT, OF_TYPE(KEY_U8) | OF_TYPE(KEY_F16) | F64, .range = {3, 120}, .spacings = EVEN_OR_NOT,
         .miss_rate = 0.1, .key_offset = 1, .every_route = true},
        {"values in bins", EDGE_LARGE, {100, s.thirds}, 70001, ON_ZIPF, F32 | F64 | HALVES | BYTES, .range = {3, 120}, .spacings = EVEN_OR_NOT,
         .miss_rate = 0.2, .accumulate = true, .timing = TIMING_GRAPH},
        {"weights in bins", EDGE_LARGE, {100, s.words}, 30011, ON_ZIPF, FLOATS | BYTES | LONGS, OF_TYPE(WEIGHTS_U32) | OF_TYPE(WEIGHTS_F64),
         .range = {3, 120}, .spacings = EVEN_OR_NOT, .miss_rate = 0.2, .key_offset = 1},
        {"values in bins", EDGE_LARGE, {100, s.thirds}, 300007, ON_ZIPF, FLOATS | BYTES | LONGS, .range = {3, 120}, .spacings = EVEN_OR_NOT,
         .miss_rate = 0.1, .key_offset = 1, .every_route = true},
        {"values in bins", EDGE_HUGE, {32, 4096, s.words, s.thirds, s.parted}, 3 * s.routed, ON_UNIFORM | ON_HOT, F64 | HALVES, .miss_rate = 0.01,
         .key_offset = 1, .for_router = true},
        {"integers in bins", EDGE_HUGE, {32, 4096}, 3 * s.routed, ON_UNIFORM | ON_HOT, INTEGERS, .range = {1, 126}, .miss_rate = 0.01,
         .key_offset = 1, .for_router = true},
        {"given edges", EDGE_HUGE, {100, 1000, s.words}, 3 * s.routed, ON_ZIPF, FLOATS, .spacings = GIVEN, .miss_rate = 0.01, .key_offset = 1,
         .for_router = true},
        {"bin edges in a long stream", EDGE_HUGE, {256, 10000}, BIN_EDGES(FLOATS | OF_TYPE(KEY_I16) | LONGS, -30.3, 70.7),
         .spacings = OF_TYPE(SPACING_EVEN) | GIVEN, .repeated_to = 3 * s.routed, .for_router = true},
        {"either side of a turn", EDGE_HUGE, {1000}, s.routed, ON_ZIPF, F64 | HALVES, .spacings = EVEN_OR_NOT, .along = ALONG_EVENTS},
        {"either side of a turn", EDGE_HUGE, {1 << 17}, s.routed / 4, ON_ZIPF, F64 | OF_TYPE(KEY_F16), .spacings = EVEN_OR_NOT, .along = ALONG_COUNTERS},
    };
    edge_table_add(table, rows, LENGTH(rows));
}
/* clang-format on */

void edge_table_add_values(struct edge_table *table, struct sizes s)
{
    add_even_edges(table);
    add_given_edges(table);
    add_streams(table, s);
}
