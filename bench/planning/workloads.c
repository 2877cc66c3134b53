#include "workloads.h"

#include <sys/param.h>

static bool asks_only_for_integers(const struct options *options)
{
    struct axis_values types = {0};
    bool only =
        options->axes[AXIS_KEY_TYPE] && axis_parse(AXIS_KEY_TYPE, options->axes[AXIS_KEY_TYPE], &types) == STATUS_OK;
    for (size_t i = 0; i < types.count; i++)
        only &= key_kind((enum key_type)types.values[i]) != KIND_FLOAT;
    return only;
}

/* Where there are floats, --range is meant for them. Uneven edges without it span much of an integer type. */
static void choose_bins(const struct wishes *wishes, struct workload *w)
{
    const struct options *options = wishes->options;
    bool integers = key_kind(w->key_type) != KIND_FLOAT;
    w->integer_bins |= options->range && asks_only_for_integers(options);
    w->integer_bins &= integers && w->spacing == SPACING_EVEN;
    if (options->range && workload_has_bins(w))
        w->range = wishes->range;
    else if (integers && w->spacing != SPACING_EVEN)
        w->range.high = MIN(key_type_counters_max(w->key_type), COUNTERS_MAX);
}

enum status workload_at(const struct wishes *wishes, const double point[AXES], struct workload *w)
{
    const char *const *asked = wishes->options->axes;
    for (enum axis axis = 0; axis < AXES; axis++)
        axis_set(w, axis, point[axis]);
    if (wishes->file)
        workload_use_file(w, wishes->file);
    else
        choose_bins(wishes, w);
    if (!asked[AXIS_SOURCE] && workload_needs_memory(w))
        w->source = SOURCE_MEMORY;
    w->counter_type = workload_sum_type(w);
    w->layout = w->dimensions > 1 ? w->layout : LAYOUT_SEPARATE;

    const struct key_array *file = w->stream.file;
    uint64_t timeable = sweep_default_events(wishes->on_gpu, wishes->effort, w);
    if (file) { /* in whole copies; a repeated count is of the file itself, and rows are the file's own */
        w->stream.counters = w->stream.counters ? w->stream.counters : file->counters;
        timeable =
            timing_repeats_count(w->timing) || w->rows > 1 ? file->count : MAX(timeable / file->count, 1) * file->count;
    }
    w->stream.counters = MAX(w->stream.counters, 1);
    w->stream.events = w->stream.events ? w->stream.events : file ? timeable : MAX(timeable / w->rows, 1) * w->rows;
    if (w->stream.events % w->rows)
        return FAIL(STATUS_USAGE, "--rows: %s events do not make %s rows of equal length; give --events a multiple",
                    axis_words(w, AXIS_EVENTS).text, axis_words(w, AXIS_ROWS).text);
    if ((asked[AXIS_COUNTER_TYPE] && w->counter_type != point[AXIS_COUNTER_TYPE]) ||
        (w->counter_type == COUNTER_F64 && !w->weight_type))
        return FAIL(STATUS_USAGE, "--counter-type: counts are u32 or u64; integer weights are summed in u64, and float "
                                  "weights in f64, without this option");
    return STATUS_OK;
}
