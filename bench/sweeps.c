#include "sweeps.h"

#include "harness/base/memory.h"

#include <sys/param.h>

#define SOURCES [AXIS_SOURCE] = "memory,generated"
#define DISTRIBUTIONS [AXIS_DISTRIBUTION] = "uniform,zipf,hot,sorted"
#define GRID_COUNTERS "1,32,256,4096,60000,2^18,2^20,2^24"
#define TEXTBOOK "global_atomic,warp_aggregated,shared_atomic,thread_tile,two_pass"
#define ONE_COUNTER TEXTBOOK ",cub"

/* clang-format off */
const struct sweep gpu_sweeps[] = {
    /* The first is the headline grid. */
    {"counters", DEFAULT | FULL, {DISTRIBUTIONS, [AXIS_COUNTERS] = GRID_COUNTERS}, .shortened = true},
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
    {"events", FULL, {[AXIS_COUNTERS] = "4096,60000,2^20", [AXIS_EVENTS] = "2^8,2^12,2^16,2^20,2^24"}, .strategies = NULL},
    {"events", QUICK, {[AXIS_EVENTS] = "2^8,2^14,2^20"}, .strategies = ONE_COUNTER},
    /* Finished machine code hardly changes with the driver. Its compiler and its launch path do. */
    {"jit", DEFAULT | FULL, {SOURCES, [AXIS_COUNTERS] = "256,2^20"}, .jit = true},
    {"wall_clock", DEFAULT | FULL, {[AXIS_EVENTS] = "1", [AXIS_TIMING] = "wall"}, .strategies = "global_atomic"},
    {"wall_clock", DEFAULT | FULL, {[AXIS_COUNTERS] = "256", [AXIS_EVENTS] = "4096", [AXIS_TIMING] = "roundtrip"}, .strategies = "shared_atomic"},
    {"u64", FULL, {DISTRIBUTIONS, [AXIS_COUNTERS] = GRID_COUNTERS, [AXIS_COUNTER_TYPE] = "u64"}, .shortened = true},
    {0},
};

const struct sweep cpu_sweeps[] = {
    {"counters", DEFAULT | FULL, {SOURCES, DISTRIBUTIONS, [AXIS_COUNTERS] = "1,32,4096,2^20"}, .strategies = NULL},
    {"counters", FULL, {SOURCES, DISTRIBUTIONS, [AXIS_COUNTERS] = "256,60000,2^18"}, .strategies = NULL},
    {"counters", QUICK, {[AXIS_DISTRIBUTION] = "uniform,hot", [AXIS_COUNTERS] = "1,256,60000"}, .strategies = NULL},
    {"threads", QUICK | DEFAULT | FULL, {[AXIS_SOURCE] = "generated", [AXIS_THREADS] = "1,2,4,16"}, .strategies = NULL},
    {"hit_rate", QUICK | DEFAULT | FULL, {[AXIS_HIT_RATE] = "0.001,0.01,0.1,0.5"}, .strategies = NULL},
    {"events", QUICK | DEFAULT | FULL, {[AXIS_EVENTS] = "2^8,2^12,2^16"}, .strategies = NULL},
    {0},
};
/* clang-format on */

uint64_t sweep_default_events(bool on_gpu, enum effort effort, enum source source)
{
    if (!on_gpu)
        return effort == QUICK ? 1 << 18 : 1 << 20;
    return effort == QUICK || source == SOURCE_GENERATED ? 1 << 26 : 1 << 28;
}

#define ON_GLOBAL "global_atomic,warp_aggregated,run_length"

/* One sample of a contended global atomic would take 0.2 s, and its time needs hundreds of placements. Its rate hardly
 * depends on the stream's length, except where zeroing and merging count, and on sorted keys, where shorter runs
 * flatter it. The first row that matches decides; 0 events leaves the case out. */
static const struct shortening {
    const char *strategies, *distributions;
    uint32_t counters_max;
    uint64_t events;
} shortenings[] = {
    {"run_length,shared_cache", "uniform,zipf,hot,sorted", 4096, 0}, /* these are for counters that do not fit */
    {"global_atomic", "uniform,zipf,hot", 1, 1 << 20},
    {"warp_aggregated", "uniform,zipf,hot", 1, 1 << 24},
    {ON_GLOBAL, "uniform,zipf", 256, 1 << 19},
    {"global_atomic", "hot", 1 << 20, 1 << 20},
    {ON_GLOBAL, "zipf", 1 << 20, 1 << 21},
    {ON_GLOBAL, "zipf,hot", 1 << 24, 1 << 22},
    {ON_GLOBAL, "uniform", 1 << 18, 1 << 22},
    {"global_atomic", "sorted", 256, 1 << 21},
    {"global_atomic,racy_global", "sorted", 4096, 1 << 24},
    {"warp_aggregated,sm_slots", "sorted", 256, 1 << 24},
    {"racy_global", "uniform,zipf,hot", 1 << 24, 1 << 22},
    {"sm_slots", "uniform,zipf,hot", 4096, 1 << 23},
    {"sm_slots", "zipf,hot", 60000, 1 << 25},
    {"sm_slots", "hot", 1 << 20, 1 << 26},
    {"warp_slots", "uniform,zipf,hot,sorted", 32, 1 << 24},
    {"warp_slots", "uniform,zipf,hot", 256, 1 << 26},
};

uint64_t sweep_shortened_events(const struct strategy *strategy, const struct workload *workload)
{
    const struct stream *stream = &workload->stream;
    for (const struct shortening *row = shortenings; row < shortenings + LENGTH(shortenings); row++)
        if (text_listed(row->strategies, strategy->name) && stream->counters <= row->counters_max &&
            text_listed(row->distributions, distribution_names[stream->distribution]) && stream->hit_rate == 1)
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
           text_listed("256,60000,2^20", text_count(w->stream.counters).text);
}
