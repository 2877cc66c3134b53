#include "sweeps.h"

#include "harness/workload/headline_grid.h"

#include <sys/param.h>

/* clang-format off */
#define SOURCES [AXIS_SOURCE] = "memory,generated"
#define DISTRIBUTIONS [AXIS_DISTRIBUTION] = HEADLINE_DISTRIBUTIONS
#define TEXTBOOK "global_atomic,warp_aggregated,shared_atomic,thread_tile,two_pass"
#define ONE_COUNTER TEXTBOOK ",cub"
#define SKEWS [AXIS_DISTRIBUTION] = "uniform,zipf,hot"
#define SHAPES [AXIS_DISTRIBUTION] = "round_robin,smooth,sorted_zeros,zipf_runs,sorted_misses,images,strided,steep_zipf,padded"
#define TYPED(type, counters) [AXIS_KEY_TYPE] = (type), [AXIS_COUNTERS] = (counters)
#define IN_GRAPH(events) [AXIS_TIMING] = "graph", [AXIS_EVENTS] = (events)
#define WEIGHTED(counters) [AXIS_WEIGHTS] = "u32,f32", [AXIS_COUNTERS] = (counters)
#define ANY_TYPE "auto,cub,global_atomic,shared_atomic"

const struct sweep gpu_sweeps[] = {
    /* The first is the headline grid. */
    {"counters", DEFAULT | FULL, {DISTRIBUTIONS, [AXIS_COUNTERS] = HEADLINE_COUNTERS}, .shortened = true},
    {"counters", DEFAULT | FULL, {[AXIS_SOURCE] = "generated", DISTRIBUTIONS, [AXIS_COUNTERS] = "1,256,4096,60000,2^20"}, .shortened = true},
    {"counters", FULL, {DISTRIBUTIONS, [AXIS_COUNTERS] = "8,1024,16384,58113,100000,2^22,2^26"}, .shortened = true},
    {"counters", QUICK, {[AXIS_DISTRIBUTION] = "uniform,hot", [AXIS_COUNTERS] = "1,256,60000,2^20"}, .shortened = true},
    {"threads", DEFAULT | FULL,
     {[AXIS_SOURCE] = "generated", [AXIS_EVENTS] = "2^24", [AXIS_THREADS] = "32,256,2048,16384,65536,2^18",
      [AXIS_BLOCK] = "256"},
     TEXTBOOK ",thread_slots,racy_global", .shortened = true},
    {"threads", QUICK, {[AXIS_SOURCE] = "generated", [AXIS_EVENTS] = "2^22", [AXIS_THREADS] = "32,2048,2^18",
                        [AXIS_BLOCK] = "256"},
     TEXTBOOK, .shortened = true},
    {"many_threads", DEFAULT | FULL, {[AXIS_COUNTERS] = "60000", [AXIS_EVENTS] = "2^26", [AXIS_THREADS] = "1e7"},
     .strategies = "global_atomic,sm_slots,warp_slots,thread_slots"},
    {"hit_rate", DEFAULT | FULL, {[AXIS_EVENTS] = "2^25", [AXIS_HIT_RATE] = "0.0001,0.001,0.01,0.1,0.5,1"},
     .strategies = ONE_COUNTER},
    {"hit_rate", QUICK, {[AXIS_EVENTS] = "2^23", [AXIS_HIT_RATE] = "0.001,0.1,1"}, .strategies = ONE_COUNTER},
    {"events", DEFAULT | FULL, {[AXIS_EVENTS] = "2^8,2^12,2^16,2^20,2^23"}, .strategies = ONE_COUNTER},
    {"events", DEFAULT | FULL, {[AXIS_COUNTERS] = "100000", [AXIS_EVENTS] = "2^20,2^22,2^24"},
     .strategies = "auto,global_atomic,shared_multipass,shared_windows,shared_packed,shared_cache,partition"},
    {"events", FULL, {[AXIS_COUNTERS] = "4096,60000,2^20", [AXIS_EVENTS] = "2^8,2^12,2^16,2^20,2^22,2^24"}, .strategies = NULL},
    {"events", QUICK, {[AXIS_EVENTS] = "2^8,2^14,2^20"}, .strategies = ONE_COUNTER},
    /* Finished machine code hardly changes with the driver. Its compiler and its launch path do. */
    {"jit", DEFAULT | FULL, {SOURCES, [AXIS_COUNTERS] = "256,2^20", [AXIS_CODE] = "jit"}, .strategies = NULL},
    {"wall_clock", DEFAULT | FULL, {[AXIS_EVENTS] = "1", [AXIS_TIMING] = "wall"}, .strategies = "global_atomic"},
    {"wall_clock", DEFAULT | FULL, {[AXIS_COUNTERS] = "256", [AXIS_EVENTS] = "4096", [AXIS_TIMING] = "roundtrip"}, .strategies = "shared_atomic"},
    {"key_types", DEFAULT | FULL, {SKEWS, TYPED("u8", "256")}, .strategies = "auto,cub"},
    {"key_types", DEFAULT | FULL, {SKEWS, TYPED("u16", "65536")}, .strategies = "auto,cub"},
    {"key_types", DEFAULT | FULL, {TYPED("i32", "4096")}, .strategies = "auto,cub"},
    {"key_types", DEFAULT | FULL, {SKEWS, TYPED("i64", "256,60000"), [AXIS_EVENTS] = "2^27"}, .strategies = "auto,cub"},
    {"key_types", DEFAULT | FULL, {SKEWS, TYPED("f32", "4096")}, .strategies = "auto,cub"},
    {"key_types", FULL, {SKEWS, TYPED("u8,u16,i32,f32", "32,256,4096,60000,2^20")}, ANY_TYPE, .shortened = true},
    {"key_types", FULL, {SKEWS, TYPED("i64", "32,256,4096,60000,2^20"), [AXIS_EVENTS] = "2^27"}, ANY_TYPE, .shortened = true},
    {"small", DEFAULT | FULL, {TYPED("i64", "256"), IN_GRAPH("2^13,2^16,2^20")}, .strategies = ANY_TYPE},
    {"small", DEFAULT | FULL, {[AXIS_COUNTERS] = "256,4096,60000,2^20", IN_GRAPH("2^10,2^13,2^16,2^19")}, .strategies = "auto,global_atomic"},
    {"small", DEFAULT | FULL, {[AXIS_COUNTERS] = "4096,60000,2^20", IN_GRAPH("2^22")}, .strategies = "auto,global_atomic"},
    /* Global atomics take 1 ms here, which leaves too few placements for a time that a verdict could use. */
    {"small", DEFAULT | FULL, {[AXIS_COUNTERS] = "256", IN_GRAPH("2^22")}, .strategies = "auto,shared_atomic"},
    {"small", DEFAULT | FULL, {[AXIS_COUNTERS] = "1e7", IN_GRAPH("2^16"), [AXIS_ACCUMULATE] = "true"}, .strategies = "auto,global_atomic"},
    {"small", FULL, {[AXIS_DISTRIBUTION] = "uniform,zipf", [AXIS_COUNTERS] = "256,4096,60000,2^18,2^20",
                     IN_GRAPH("2^10,2^13,2^16,2^19,2^20,2^22")}, .strategies = ANY_TYPE},
    {"streams", DEFAULT | FULL, {SHAPES, [AXIS_COUNTERS] = "4096"}, .strategies = "auto,cub"},
    {"streams", DEFAULT | FULL, {SHAPES, [AXIS_COUNTERS] = "2^18,2^20,2^24"}, .strategies = "auto"},
    {"streams", FULL, {SHAPES, [AXIS_COUNTERS] = "60000,2^18,2^20"}, .strategies = "auto,cub"},
    /* Where `auto` gains from seeing order in the keys: by its vote, its modulo table, and counting long runs whole. */
    {"order", DEFAULT | FULL, {[AXIS_DISTRIBUTION] = "sorted,smooth", [AXIS_COUNTERS] = "2^18", [AXIS_EVENTS] = "2^22"}, .strategies = "auto,shared_windows"},
    {"order", DEFAULT | FULL, {[AXIS_DISTRIBUTION] = "sorted", [AXIS_COUNTERS] = "2^20", [AXIS_EVENTS] = "2^20"}, .strategies = "auto,shared_cache"},
    {"order", DEFAULT | FULL, {[AXIS_DISTRIBUTION] = "long_runs", [AXIS_COUNTERS] = "2^18,2^24"}, .strategies = "auto,run_length"},
    {"weights", DEFAULT | FULL, {[AXIS_DISTRIBUTION] = "uniform,hot", WEIGHTED("256,4096,2^24"), [AXIS_EVENTS] = "2^27"}, .shortened = true},
    {"weights", DEFAULT | FULL, {[AXIS_DISTRIBUTION] = "uniform,hot", WEIGHTED("2^18"), [AXIS_EVENTS] = "2^27"}, "auto,global_atomic", .shortened = true},
    {"weights", FULL, {DISTRIBUTIONS, WEIGHTED("1,256,4096,60000,2^20,2^24"), [AXIS_EVENTS] = "2^27"}, .shortened = true},
    {"u64", FULL, {DISTRIBUTIONS, [AXIS_COUNTERS] = HEADLINE_COUNTERS, [AXIS_COUNTER_TYPE] = "u64"}, .shortened = true},
    {0},
};

const struct sweep cpu_sweeps[] = {
    {"counters", DEFAULT | FULL, {SOURCES, DISTRIBUTIONS, [AXIS_COUNTERS] = "1,32,4096,2^20"}, .strategies = NULL},
    {"counters", FULL, {SOURCES, DISTRIBUTIONS, [AXIS_COUNTERS] = "256,60000,2^18"}, .strategies = NULL},
    {"counters", QUICK, {[AXIS_DISTRIBUTION] = "uniform,hot", [AXIS_COUNTERS] = "1,256,60000"}, .strategies = NULL},
    {"threads", QUICK | DEFAULT | FULL, {[AXIS_SOURCE] = "generated", [AXIS_THREADS] = "1,2,4,16"}, .strategies = NULL},
    {"hit_rate", QUICK | DEFAULT | FULL, {[AXIS_HIT_RATE] = "0.001,0.01,0.1,0.5"}, .strategies = NULL},
    {"events", QUICK | DEFAULT | FULL, {[AXIS_EVENTS] = "2^8,2^12,2^16"}, .strategies = NULL},
    {"key_types", DEFAULT | FULL, {TYPED("u8,u16,i32,i64,f32", "256,4096")}, .strategies = NULL},
    {"small", DEFAULT | FULL, {TYPED("i64", "256"), IN_GRAPH("2^10,2^13,2^16"), [AXIS_ACCUMULATE] = "false,true"}, .strategies = NULL},
    {"streams", DEFAULT | FULL, {SHAPES, [AXIS_COUNTERS] = "4096,2^18"}, .strategies = "cpu_atomic,cpu_private"},
    {"weights", DEFAULT | FULL, {[AXIS_DISTRIBUTION] = "uniform,hot", WEIGHTED("256,4096")}, .strategies = NULL},
    {0},
};
/* clang-format on */

uint64_t sweep_default_events(bool on_gpu, enum effort effort, const struct workload *workload)
{
    if (workload->timing == TIMING_GRAPH) /* which is about inputs that stay in the cache */
        return 1 << 16;
    if (!on_gpu)
        return effort == QUICK ? 1 << 18 : 1 << 20;
    return effort == QUICK || workload->source == SOURCE_GENERATED ? 1 << 26 : HEADLINE_EVENTS;
}

uint64_t sweep_shortened_events(const struct strategy *strategy, const struct workload *workload)
{
    const struct stream *stream = &workload->stream;
    uint32_t kinds = ON_DISTRIBUTION(stream->distribution);
    if (stream->distribution > DISTRIBUTION_SORTED) /* the shapes of streams.h are about as contended as these */
        kinds |= ON_ZIPF | ON_HOT;
    for (const struct short_stream *row = strategy->short_streams; row && row->distributions; row++)
        if (row->distributions & kinds && stream->counters <= row->counters_max && stream->hit_rate == 1)
            return row->events ? MIN(stream->events, MAX(row->events, 4 * (uint64_t)workload->threads)) : 0;
    return stream->events;
}

bool sweep_is_main_case(const struct bench_case *c)
{
    const struct workload *w = &c->workload;
    return text_listed("ceiling,cub,global_atomic,shared_atomic,shared_windows,shared_packed,partition,auto",
                       c->strategy->name) &&
           text_equal(c->sweep.text, "counters") && w->source == SOURCE_MEMORY &&
           w->stream.distribution <= DISTRIBUTION_ZIPF &&
           (w->stream.counters == 256 || w->stream.counters == 60000 || w->stream.counters == 1 << 20);
}
