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
#define UNIFORM_AND_HOT [AXIS_DISTRIBUTION] = "uniform,hot"
#define VALUES(type, counters) UNIFORM_AND_HOT, TYPED(type, counters), [AXIS_EVENTS] = "2^27"
#define BYTES_IN_BINS UNIFORM_AND_HOT, TYPED("u8", "32"), [AXIS_INTEGER_BINS] = "true", [AXIS_RANGE_HIGH] = "256"
#define SIMULATED(distributions, counters) \
    [AXIS_SOURCE] = "simulated", [AXIS_DISTRIBUTION] = (distributions), [AXIS_COUNTERS] = (counters)
#define IN_KERNEL_GRID SIMULATED("uniform,zipf,hot,walk", "4096,60000,200000,2^21,2^24")
#define TALLIES SIMULATED("hot,walk", "60000,2^21"), [AXIS_WEIGHTS] = "f32"
#define RESIDENT [AXIS_SHARED_LIMIT] = "128KiB"
#define SHORT_BLOCKS [AXIS_SHARED_LIMIT] = "8KiB", [AXIS_THREADS] = "1e7", [AXIS_BLOCK] = "256"
#define IN_KERNEL "block_counter,global_atomic,warp_aggregated"
#define ROWS(rows, counters, events) [AXIS_ROWS] = (rows), [AXIS_COUNTERS] = (counters), [AXIS_EVENTS] = (events)
#define PAIRS(type, cells) UNIFORM_AND_HOT, TYPED(type, cells), [AXIS_DIMENSIONS] = "2"
#define RANKED(order, counters) [AXIS_RANKS] = (order), [AXIS_COUNTERS] = (counters)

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
    /* Where `auto` spares a busy host a launch: by one cluster, and by lone windows. */
    {"queued", DEFAULT | FULL, {[AXIS_COUNTERS] = "4096,60000", [AXIS_EVENTS] = "2^13,2^16", [AXIS_TIMING] = "queued"}, .strategies = "auto,global_atomic"},
    {"key_types", DEFAULT | FULL, {SKEWS, TYPED("u8", "256")}, .strategies = "auto,cub"},
    {"key_types", DEFAULT | FULL, {SKEWS, TYPED("u16", "65536")}, .strategies = "auto,cub"},
    {"key_types", DEFAULT | FULL, {TYPED("i32", "4096")}, .strategies = "auto,cub"},
    {"key_types", DEFAULT | FULL, {SKEWS, TYPED("i64", "256,60000"), [AXIS_EVENTS] = "2^27"}, .strategies = "auto,cub"},
    {"key_types", DEFAULT | FULL, {SKEWS, TYPED("f32", "4096")}, .strategies = "auto,cub"},
    {"key_types", DEFAULT | FULL, {[AXIS_DISTRIBUTION] = "uniform,zipf", TYPED("i32", "100000,500000"), [AXIS_COUNTER_TYPE] = "u64", [AXIS_EVENTS] = "2^27"}, .strategies = "auto"},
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
    {"order", DEFAULT | FULL, {[AXIS_DISTRIBUTION] = "short_runs", [AXIS_COUNTERS] = "2^24"}, .strategies = "auto"},
    {"weights", DEFAULT | FULL, {[AXIS_DISTRIBUTION] = "uniform,hot", WEIGHTED("256,4096,2^24"), [AXIS_EVENTS] = "2^27"}, .shortened = true},
    {"weights", DEFAULT | FULL, {[AXIS_DISTRIBUTION] = "uniform,hot", WEIGHTED("2^18"), [AXIS_EVENTS] = "2^27"}, "auto,global_atomic", .shortened = true},
    {"weights", FULL, {DISTRIBUTIONS, WEIGHTED("1,256,4096,60000,2^20,2^24"), [AXIS_EVENTS] = "2^27"}, .shortened = true},
    {"weights", DEFAULT | FULL, {[AXIS_WEIGHTS] = "f32", [AXIS_COUNTERS] = "2^20", [AXIS_EVENTS] = "2^27"}, "auto,cub,global_atomic,partition", .shortened = true},
    {"wide_weights", DEFAULT | FULL, {UNIFORM_AND_HOT, [AXIS_WEIGHTS] = "i64,f64", [AXIS_COUNTERS] = "256,16384", [AXIS_EVENTS] = "2^27"}, "auto,cub", .shortened = true},
    {"wide_weights", FULL, {SKEWS, [AXIS_WEIGHTS] = "i64,f64", [AXIS_COUNTERS] = "1,256,4096,16384,2^20", [AXIS_EVENTS] = "2^27"}, .shortened = true},
    {"bins", DEFAULT | FULL, {VALUES("f64", "256,10000")}, .strategies = "auto,cub"},
    {"bins", DEFAULT | FULL, {VALUES("f16,bf16", "4096")}, .strategies = "auto,cub"},
    {"bins", DEFAULT | FULL, {BYTES_IN_BINS}, .strategies = "auto,cub"},
    {"bins", DEFAULT | FULL, {VALUES("f32,f64", "100,1000"), [AXIS_EDGES] = "uneven"}, .strategies = "auto,cub"},
    {"bins", FULL, {VALUES("f16,bf16,f32,f64", "16,256,60000"), [AXIS_EDGES] = "even,uneven"}, ANY_TYPE, .shortened = true},
    {"in_kernel", DEFAULT | FULL, {IN_KERNEL_GRID, RESIDENT}, IN_KERNEL ",stored_keys", .shortened = true},
    {"in_kernel", DEFAULT | FULL, {SIMULATED("uniform,zipf,hot,walk", "4096"), RESIDENT}, "cub_block,two_pass", .shortened = true},
    {"in_kernel", DEFAULT | FULL, {SIMULATED("uniform,zipf,hot,walk", "4096,60000"), RESIDENT}, "sm_slots", .shortened = true},
    {"in_kernel", DEFAULT | FULL, {IN_KERNEL_GRID, SHORT_BLOCKS}, IN_KERNEL, .shortened = true},
    {"in_kernel", DEFAULT | FULL, {TALLIES, RESIDENT}, IN_KERNEL, .shortened = true},
    {"in_kernel", DEFAULT | FULL, {TALLIES, SHORT_BLOCKS}, IN_KERNEL, .shortened = true},
    {"in_kernel", FULL, {IN_KERNEL_GRID, RESIDENT}, "sm_slots,two_pass", .shortened = true},
    {"in_kernel", FULL, {IN_KERNEL_GRID, SHORT_BLOCKS}, "sm_slots", .shortened = true},
    /* On uniform keys, global atomics take 17 or 30 ms here, by where the totals lie: too long to try many places. */
    {"rows", DEFAULT | FULL, {ROWS("64", "256", "2^27")}, .strategies = "auto,cub"},
    {"rows", DEFAULT | FULL, {[AXIS_DISTRIBUTION] = "hot", ROWS("64", "256", "2^27")}, .strategies = NULL},
    {"rows", DEFAULT | FULL, {UNIFORM_AND_HOT, ROWS("2^17", "64", "2^27")}, .strategies = NULL},
    {"rows", DEFAULT | FULL, {UNIFORM_AND_HOT, ROWS("256", "128256", "2^19,2^23")}, .strategies = NULL},
    {"rows", DEFAULT | FULL, {UNIFORM_AND_HOT, ROWS("58", "256", "1900544"), [AXIS_TIMING] = "graph"}, .strategies = NULL},
    {"rows", FULL, {SKEWS, ROWS("2,4096,2^22", "8,200", "2^26"), [AXIS_WEIGHTS] = "none,f32"}, .shortened = true},
    {"dimensions", DEFAULT | FULL, {PAIRS("i64", "361"), [AXIS_HIT_RATE] = "0.95", [AXIS_EVENTS] = "2^26"}, "auto,global_atomic", .shortened = true},
    {"dimensions", DEFAULT | FULL, {PAIRS("u8", "361"), [AXIS_HIT_RATE] = "0.95"}, "auto,global_atomic", .shortened = true},
    {"dimensions", DEFAULT | FULL, {PAIRS("f32,f64", "10000"), [AXIS_EVENTS] = "2^26"}, "auto,global_atomic", .shortened = true},
    {"dimensions", FULL, {UNIFORM_AND_HOT, TYPED("i32,f32", "4096,1e6"), [AXIS_DIMENSIONS] = "2,3,4", [AXIS_LAYOUT] = "separate,interleaved", [AXIS_EVENTS] = "2^26"},
     "auto,global_atomic", .shortened = true},
    {"ranks", DEFAULT | FULL, {UNIFORM_AND_HOT, RANKED("any", "1,256,1024"), [AXIS_EVENTS] = "2^27"}, "auto,global_atomic,warp_aggregated,tile_reserve", .shortened = true},
    {"ranks", DEFAULT | FULL, {UNIFORM_AND_HOT, RANKED("stable", "1,256,1024"), [AXIS_EVENTS] = "2^27"}, "auto,count_and_scan,cub", .shortened = true},
    {"ranks", DEFAULT | FULL, {RANKED("stable", "256"), IN_GRAPH("2^13,2^16,2^20")}, .strategies = "auto,cub"},
    {"ranks", FULL, {SKEWS, RANKED("any,stable", "8,32,4096,2^20"), [AXIS_EVENTS] = "2^27"}, .shortened = true},
    {"u64", FULL, {DISTRIBUTIONS, [AXIS_COUNTERS] = HEADLINE_COUNTERS, [AXIS_COUNTER_TYPE] = "u64"}, .shortened = true},
    {0},
};

#define CPU_EXACT "cpu_atomic,cpu_private"

const struct sweep cpu_sweeps[] = {
    {"counters", DEFAULT | FULL, {SOURCES, DISTRIBUTIONS, [AXIS_COUNTERS] = "1,32,4096,2^20"}, .strategies = NULL},
    {"counters", FULL, {SOURCES, DISTRIBUTIONS, [AXIS_COUNTERS] = "256,60000,2^18"}, .strategies = NULL},
    {"counters", QUICK, {[AXIS_DISTRIBUTION] = "uniform,hot", [AXIS_COUNTERS] = "1,256,60000"}, .strategies = NULL},
    {"threads", QUICK | DEFAULT | FULL, {[AXIS_SOURCE] = "generated", [AXIS_THREADS] = "1,2,4,16"}, .strategies = NULL},
    {"hit_rate", QUICK | DEFAULT | FULL, {[AXIS_HIT_RATE] = "0.001,0.01,0.1,0.5"}, .strategies = NULL},
    {"events", QUICK | DEFAULT | FULL, {[AXIS_EVENTS] = "2^8,2^12,2^16"}, .strategies = NULL},
    {"key_types", DEFAULT | FULL, {TYPED("u8,u16,i32,i64,f32", "256,4096")}, .strategies = NULL},
    {"small", DEFAULT | FULL, {TYPED("i64", "256"), IN_GRAPH("2^10,2^13,2^16"), [AXIS_ACCUMULATE] = "false,true"}, .strategies = NULL},
    {"streams", DEFAULT | FULL, {SHAPES, [AXIS_COUNTERS] = "4096,2^18"}, .strategies = CPU_EXACT},
    {"weights", DEFAULT | FULL, {[AXIS_DISTRIBUTION] = "uniform,hot", WEIGHTED("256,4096")}, .strategies = NULL},
    {"wide_weights", DEFAULT | FULL, {[AXIS_WEIGHTS] = "i64,f64", [AXIS_COUNTERS] = "256"}, .strategies = CPU_EXACT},
    {"bins", DEFAULT | FULL, {TYPED("f16,bf16,f64", "256"), [AXIS_EDGES] = "even,uneven", [AXIS_EVENTS] = "2^18"}, .strategies = CPU_EXACT},
    {"bins", DEFAULT | FULL, {BYTES_IN_BINS, [AXIS_EVENTS] = "2^18"}, .strategies = CPU_EXACT},
    {"in_kernel", DEFAULT | FULL, {SIMULATED("uniform,hot,walk", "4096,60000")}, .strategies = CPU_EXACT},
    {"in_kernel", DEFAULT | FULL, {SIMULATED("walk", "60000"), [AXIS_WEIGHTS] = "f32"}, .strategies = CPU_EXACT},
    {"rows", DEFAULT | FULL, {UNIFORM_AND_HOT, ROWS("64,4096", "64", "2^18")}, .strategies = CPU_EXACT},
    {"dimensions", DEFAULT | FULL, {PAIRS("u8,f32", "361"), [AXIS_EVENTS] = "2^18"}, .strategies = CPU_EXACT},
    {"ranks", DEFAULT | FULL, {UNIFORM_AND_HOT, RANKED("any", "1,256")}, .strategies = CPU_EXACT},
    {"ranks", DEFAULT | FULL, {UNIFORM_AND_HOT, RANKED("stable", "1,256")}, .strategies = "cpu_private"},
    {0},
};
/* clang-format on */

uint64_t sweep_default_events(bool on_gpu, enum effort effort, const struct workload *workload)
{
    if (timing_repeats_count(workload->timing))
        return 1 << 16;
    if (!on_gpu)
        return effort == QUICK ? 1 << 18 : 1 << 20;
    return effort == QUICK || workload->source == SOURCE_GENERATED ? 1 << 26 : HEADLINE_EVENTS;
}

/* Enough that zeroing and idle threads add little to the time of global atomics. */
enum { SIMULATED_BASELINE_EVENTS = 1 << 26 };

uint64_t sweep_shortened_events(const struct strategy *strategy, const struct workload *workload)
{
    const struct stream *stream = &workload->stream;
    uint32_t kinds = ON_DISTRIBUTION(stream->distribution);
    if (stream->distribution > DISTRIBUTION_SORTED) /* the shapes of streams.h are about as contended as these */
        kinds |= ON_ZIPF | ON_HOT;
    bool contended = stream->hit_rate == 1 || (workload->dimensions > 1 && stream->hit_rate > 0.5);
    const struct short_stream *row = contended ? strategy->short_streams : NULL;
    while (row && row->distributions && !(row->distributions & kinds && stream->counters <= row->counters_max))
        row++;
    bool listed = row && row->distributions, simulated = workload->source == SOURCE_SIMULATED;
    if (listed && !row->events)
        return 0;
    /* Every thread should have some events, but a simulation may leave threads without a particle. */
    uint64_t least = 4 * (uint64_t)(simulated ? MIN(workload->threads, 1 << 20) : workload->threads);
    uint64_t events = listed ? MAX(row->events, least) : stream->events;
    if (simulated && strategy->address_sensitive)
        events = MIN(events, SIMULATED_BASELINE_EVENTS);
    return MIN(stream->events, roundup(events, workload_rows(workload)));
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
