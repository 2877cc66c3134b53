#include "sweeps.h"

#include "harness/workload/headline_grid.h"

#include <sys/param.h>

#define SOURCES [AXIS_SOURCE] = "memory,generated"
#define DISTRIBUTIONS [AXIS_DISTRIBUTION] = HEADLINE_DISTRIBUTIONS
#define TEXTBOOK "global_atomic,warp_aggregated,shared_atomic,thread_tile,two_pass"
#define ONE_COUNTER TEXTBOOK ",cub"

/* clang-format off */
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
    {"events", FULL, {[AXIS_COUNTERS] = "4096,60000,2^20", [AXIS_EVENTS] = "2^8,2^12,2^16,2^20,2^24"}, .strategies = NULL},
    {"events", QUICK, {[AXIS_EVENTS] = "2^8,2^14,2^20"}, .strategies = ONE_COUNTER},
    /* Finished machine code hardly changes with the driver. Its compiler and its launch path do. */
    {"jit", DEFAULT | FULL, {SOURCES, [AXIS_COUNTERS] = "256,2^20", [AXIS_CODE] = "jit"}, .strategies = NULL},
    {"wall_clock", DEFAULT | FULL, {[AXIS_EVENTS] = "1", [AXIS_TIMING] = "wall"}, .strategies = "global_atomic"},
    {"wall_clock", DEFAULT | FULL, {[AXIS_COUNTERS] = "256", [AXIS_EVENTS] = "4096", [AXIS_TIMING] = "roundtrip"}, .strategies = "shared_atomic"},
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
    {0},
};
/* clang-format on */

uint64_t sweep_default_events(bool on_gpu, enum effort effort, enum source source)
{
    if (!on_gpu)
        return effort == QUICK ? 1 << 18 : 1 << 20;
    return effort == QUICK || source == SOURCE_GENERATED ? 1 << 26 : HEADLINE_EVENTS;
}

uint64_t sweep_shortened_events(const struct strategy *strategy, const struct workload *workload)
{
    const struct stream *stream = &workload->stream;
    for (const struct short_stream *row = strategy->short_streams; row && row->distributions; row++)
        if (row->distributions & ON_DISTRIBUTION(stream->distribution) && stream->counters <= row->counters_max &&
            stream->hit_rate == 1)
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
