#include "cuda_counter_choice.h"

#ifdef WITH_RANGE_PROFILER
#include "harness/base/memory.h"

/* A figure is the sum of its parts. Where chips name the parts differently it has several rows, and the first that the
 * chip has is taken. */
static const struct figure {
    const char *name, *parts[3];
} figures[] = {
    {"global_atomic_instructions_per_event",
     {"smsp__inst_executed_op_global_red.sum", "l1tex__t_requests_pipe_lsu_mem_global_op_atom.sum"}},
    {"shared_atomic_instructions_per_event", {"smsp__inst_executed_op_shared_atom.sum"}},
    {"l2_atomic_sectors_per_event", {"lts__t_sectors_op_red.sum", "lts__t_sectors_op_atom.sum"}},
    {"shared_conflicts_per_event", {"l1tex__data_bank_conflicts_pipe_lsu_mem_shared.sum"}},
    {"dram_bytes_per_event", {"dram__bytes_read.sum", "dram__bytes_write.sum"}},
    {"dram_bytes_per_event", {"dram__bytes_op_read.sum", "dram__bytes_op_write.sum"}},
};

/* Trying to add the counter is no way to ask: after one refusal CUPTI refuses every other. */
static enum status look_up(const struct counter_choice *choice, const char *counter)
{
    CUPTI_TRY(cuptiProfilerHostGetMetricProperties, &PARAMETERS(CUpti_Profiler_Host_GetMetricProperties,
                                                                .pHostObject = choice->host, .pMetricName = counter));
    return STATUS_OK;
}

static bool take(struct counter_choice *choice, const struct figure *figure)
{
    size_t count = choice->count;
    for (const char *const *part = figure->parts; *part; part++, count++) {
        if (look_up(choice, *part) != STATUS_OK)
            return false;
        choice->names[count] = *part;
        choice->figures[count] = figure->name;
    }
    choice->count = count;
    return true;
}

enum status counter_choice_make(const char *chip, struct counter_choice *choice)
{
    CUpti_Profiler_Host_Initialize_Params host = PARAMETERS(
        CUpti_Profiler_Host_Initialize, .profilerType = CUPTI_PROFILER_TYPE_RANGE_PROFILER, .pChipName = chip);
    CUPTI_TRY(cuptiProfilerHostInitialize, &host);
    *choice = (struct counter_choice){.host = host.pHostObject};
    for (const struct figure *row = figures, *end = figures + LENGTH(figures); row < end;) {
        const char *name = row->name;
        bool taken = false;
        for (; row < end && text_equal(row->name, name); row++)
            taken = taken || take(choice, row);
        if (!taken)
            TEXT_JOIN(choice->dropped.text, ", ", "%s", name);
    }
    if (!choice->count)
        return FAIL(STATUS_MACHINE, "CUPTI has none of the counters for the %s chip", chip);
    CUPTI_TRY(cuptiProfilerHostConfigAddMetrics,
              &PARAMETERS(CUpti_Profiler_Host_ConfigAddMetrics, .pHostObject = choice->host,
                          .ppMetricNames = choice->names, .numMetrics = choice->count));
    return STATUS_OK;
}

void counter_choice_report(const struct counter_choice *choice, const double *values, uint64_t events,
                           struct metrics *metrics)
{
    for (size_t i = 0; i < choice->count;) {
        const char *figure = choice->figures[i];
        double sum = 0;
        while (i < choice->count && text_equal(choice->figures[i], figure))
            sum += values[i++];
        if (sum >= 0) /* NaN where the card does not expose a counter of its chip */
            metrics_add(metrics, figure, sum / (double)events);
    }
}
#endif
