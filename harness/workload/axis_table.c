#include "axis_table.h"

#include <float.h>

/* clang-format off */
#define FIELD(field) \
    offsetof(struct workload, field), \
    _Generic(((struct workload *)0)->field, uint32_t: FIELD_U32, uint64_t: FIELD_U64, double: FIELD_DOUBLE, \
             bool: FIELD_BOOL)
#define HASH_FIELD(field) offsetof(struct workload, field), FIELD_HASH
#define NAMES(...) .names = (const char *const[]){__VA_ARGS__, NULL}
#define TYPE_NAMES(...) .names = (const char *const[]){__VA_ARGS__ NULL}
#define ANY_FLOAT .least = -FLT_MAX, .most = FLT_MAX, .valid = "finite floats", .every_digit = true

const struct axis_row axis_table[AXES] = {
    [AXIS_SOURCE] = {FIELD(source), "source", "source", "where the keys come from",
        NAMES("memory", "generated"),
        .tag = "%s", .caption = "%s", .cause = "with source %s", .always_named = true, .place = CAPTION_ALWAYS},
    [AXIS_DISTRIBUTION] = {FIELD(stream.distribution), "distribution", "distribution", "the stream of keys",
        NAMES("uniform", "zipf", "hot", "sorted", "round_robin", "smooth", "sorted_zeros", "zipf_runs", "sorted_misses",
              "images", "strided", "steep_zipf", "padded", "long_runs", "short_runs", "walk", "file"),
        .most = DISTRIBUTION_FILE - 1,
        .tag = "%s", .caption = "%s", .cause = "on %s keys", .always_named = true, .place = CAPTION_FIRST},
    [AXIS_COUNTERS] = {FIELD(stream.counters), "counters", "counters", "how many counters, from 1 to 2^26",
        .least = 1, .most = COUNTERS_MAX, .step = 1, .valid = "whole numbers from 1 to 2^26",
        .tag = "k%s", .caption = "%s counter(s)", .cause = "on %s counters", .always_named = true, .place = CAPTION_FIRST,
        .title = "counters", .sweep = "counters",
        .how_to_read = "Fewer counters mean more contention; more counters outgrow shared memory, then L2."},
    [AXIS_EVENTS] = {FIELD(stream.events), "workload_events", "events", "how many keys, such as 1e7 or 2^28",
        .least = 1, .most = EVENTS_MAX, .step = 1, .valid = "whole numbers from 1 to 2^36",
        .tag = "n%s", .caption = "%s event(s)", .cause = "on %s events", .always_named = true, .place = CAPTION_FIRST,
        .title = "events", .sweep = "events",
        .how_to_read = "On the left, launches and zeroing are the whole cost, so the fewest steps win."},
    [AXIS_COUNTER_TYPE] = {FIELD(counter_type), "counter_type", "counter-type", "the type of the totals",
        TYPE_NAMES(COUNTER_TYPE_TABLE(TYPE_NAME)),
        .tag = "%s", .caption = "%s", .cause = "on %s counters", .always_named = true},
    [AXIS_KEY_TYPE] = {FIELD(key_type), "key_type", "key-type", "the type of the keys; floats fall into even bins",
        TYPE_NAMES(KEY_TYPE_TABLE(TYPE_NAME)),
        .tag = "%s-keys", .caption = "%s keys", .cause = "on %s keys"},
    [AXIS_RANGE_LOW] = {FIELD(range.low), "range_low", ANY_FLOAT,
        .tag = "from%s", .caption = "bins from %s"},
    [AXIS_RANGE_HIGH] = {FIELD(range.high), "range_high", ANY_FLOAT, .otherwise = 1,
        .tag = "to%s", .caption = "bins up to %s"},
    [AXIS_FLOAT_EDGES] = {FIELD(range.float_edges), "float_edges",
        NAMES("false", "true"),
        .tag = "float-edges"},
    [AXIS_WEIGHTS] = {FIELD(weight_type), "weights", "weights", "each event adds its weight, to a u64 or f64 total",
        TYPE_NAMES("none", WEIGHT_TYPE_TABLE(TYPE_NAME)),
        .tag = "%s-weights", .caption = "%s weights", .cause = "with --weights %s"},
    [AXIS_ACCUMULATE] = {FIELD(accumulate), "accumulate", "accumulate", "add to the totals that are there",
        NAMES("false", "true"),
        .tag = "accumulate", .caption = "accumulating", .cause = "with accumulate %s"},
    [AXIS_KEYS_HASH] = {HASH_FIELD(keys_hash), "keys_hash",
        .tag = "keys-%s"},
    [AXIS_HIT_RATE] = {FIELD(stream.hit_rate), "hit_rate", "hit-rate", "the share of the keys that name a counter",
        .otherwise = 1, .most = 1, .valid = "numbers from 0 to 1",
        .tag = "hit%s", .caption = "hit rate %s", .cause = "at hit rate %s",
        .title = "hit rate", .sweep = "hit_rate",
        .how_to_read = "The share of the keys that are counted. Rare hits make atomics as good as anything."},
    [AXIS_THREADS] = {FIELD(threads), "threads", "threads", "threads to launch; a GPU rounds up to whole blocks",
        .least = 1, .most = 1 << 30, .step = 1, .valid = "whole numbers from 1 to 2^30",
        .tag = "threads%s", .caption = "%s thread(s)", .cause = "with --threads %s",
        .title = "threads", .sweep = "threads",
        .how_to_read = "A line that flattens has met its point of contention: more threads only queue."},
    [AXIS_BLOCK] = {FIELD(block), "block", "block", "threads in a block",
        .least = 32, .most = 1024, .step = 32, .valid = "multiples of 32 up to 1024",
        .tag = "block%s", .caption = "blocks of %s", .cause = "with --block %s",
        .title = "block size", .how_to_read = "The same work in blocks of different sizes."},
    [AXIS_KEY_OFFSET] = {FIELD(key_offset),
        .tag = "offset%s"},
    [AXIS_WEIGHT_OFFSET] = {FIELD(weight_offset),
        .tag = "weight-offset%s"},
    [AXIS_TOTALS_OFFSET] = {FIELD(totals_offset),
        .tag = "totals-offset%s"},
    [AXIS_ROUTE] = {FIELD(route),
        .tag = "route%s"},
    [AXIS_TIMING] = {FIELD(timing), "timing", "timing",
        "wall adds launching and waiting, roundtrip copying too; graph is back to back and warm",
        NAMES("device", "wall", "roundtrip", "graph"),
        .tag = "%s", .caption = "%s time", .cause = "by %s time", .of_probes = true},
    [AXIS_CODE] = {FIELD(code), "code",
        NAMES("default", "jit"),
        .tag = "%s", .caption = "%s", .cause = "in %s code", .of_probes = true},
};
/* clang-format on */
