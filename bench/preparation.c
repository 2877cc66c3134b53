#include "preparation.h"

#include "harness/keys/key_range.h"

#include <inttypes.h>
#include <sys/param.h>

struct measure_settings prepare_settings(const struct options *options, enum purpose purpose)
{
    return (struct measure_settings){purpose, options->jit, (uint64_t)options->scratch_bytes_max, options->timeout_s};
}

enum status prepare_check_one_workload(const struct options *options)
{
    for (enum axis axis = 0; axis < AXES; axis++)
        if (options->axes[axis] && strchr(options->axes[axis], ','))
            return FAIL(STATUS_USAGE, "%s takes one workload, not the list '%s'; `run` takes lists",
                        options->arguments[0], options->axes[axis]);
    return STATUS_OK;
}

/* None if the option is not given. */
static enum status asked_values(const struct options *options, enum axis axis, struct axis_values *values)
{
    values->count = 0;
    return options->axes[axis] ? axis_parse(axis, options->axes[axis], values) : STATUS_OK;
}

static enum status ask_for_layout(const struct options *options, struct key_request *request)
{
    struct axis_values asked;
    TRY(asked_values(options, AXIS_COUNTERS, &asked));
    for (size_t i = 0; i < asked.count; i++)
        request->counters = MAX(request->counters, (uint32_t)asked.values[i]);
    if (asked.count > 1 && request->edge_path)
        return FAIL(STATUS_USAGE, "--edge-file says how many bins there are; leave out --counters");
    TRY(asked_values(options, AXIS_ROWS, &asked));
    for (size_t i = 0; i < asked.count; i++)
        request->rows = MAX(request->rows, (uint64_t)asked.values[i]);
    TRY(asked_values(options, AXIS_DIMENSIONS, &asked));
    request->dimensions = asked.count ? (uint32_t)asked.values[0] : request->dimensions;
    const char *layout = options->axes[AXIS_LAYOUT], *edges = options->axes[AXIS_EDGES];
    if (asked.count > 1 || (layout && !text_equal(layout, "interleaved") && request->dimensions > 1))
        return FAIL(STATUS_USAGE, "a file has one number of --dimensions, and its --layout is interleaved");
    if (edges && !text_equal(edges, request->edge_path ? "uneven" : "even"))
        return FAIL(STATUS_USAGE,
                    "the bins of a key file are uneven with --edge-file, and otherwise even; leave out --edges");
    return options->range ? key_spans_parse(options->range, key_request_dimensions(request), request->ranges)
                          : STATUS_OK;
}

static enum status ask_for_types(const struct options *options, struct key_request *request)
{
    struct axis_values asked;
    TRY(asked_values(options, AXIS_KEY_TYPE, &asked));
    for (size_t i = 0; i < asked.count; i++)
        request->types |= 1u << (unsigned)asked.values[i];
    TRY(asked_values(options, AXIS_WEIGHTS, &asked));
    if (!asked.count || !(request->weight_path || request->weight_column))
        return STATUS_OK;
    request->weight_type = (enum weight_type)asked.values[0];
    if (asked.count > 1 || request->weight_type == WEIGHTS_NONE)
        return FAIL(STATUS_USAGE, "with weights from a file, --weights takes one type: either u32, i64, f32 or f64");
    return STATUS_OK;
}

enum status prepare_keys(const struct options *options, struct key_array *file)
{
    struct key_request request = options->keys;
    *file = (struct key_array){0};
    TRY(ask_for_layout(options, &request));
    TRY(ask_for_types(options, &request));
    return key_file_load(&request, file);
}

void prepare_keys_like(const struct run *run, struct key_request *request)
{
    for (const struct record *record = run->records; record < run->records + run->count; record++) {
        const struct workload *w = &record->workload;
        if (w->stream.distribution != DISTRIBUTION_FILE)
            continue;
        request->types |= 1u << w->key_type;
        request->counters = MAX(request->counters, w->stream.counters);
        request->rows = MAX(request->rows, w->rows);
        request->dimensions = w->dimensions;
        request->weight_type = w->weight_type;
        request->only_floats_in_bins |= !workload_has_bins(w);
        bool own_range = w->range.float_edges;
        if (workload_has_bins(w) && w->spacing == SPACING_EVEN && !own_range)
            request->range = (struct key_span){.low = w->range.low, .high = w->range.high};
    }
}

static enum status check_no_file_is_described(const struct key_request *keys)
{
    if (keys->weight_path || keys->weight_column || keys->weight_format != KEYS_BY_EXTENSION)
        return FAIL(STATUS_USAGE, "weights from a file go with keys from a file; name it with --keys");
    if (keys->edge_path || keys->edge_format != KEYS_BY_EXTENSION)
        return FAIL(STATUS_USAGE, "edges from a file go with keys from a file; name it with --keys, or generate both "
                                  "with --edges uneven");
    if (keys->nonzero || keys->column || keys->header || keys->format != KEYS_BY_EXTENSION)
        return FAIL(STATUS_USAGE,
                    "--nonzero, --column, --header and --key-format describe a file; name it with --keys");
    return STATUS_OK;
}

enum status prepare_recording(struct recording *recording, const struct options *options)
{
    *recording = (struct recording){
        .arguments = options->arguments,
        .key_path = options->keys.path,
        .settings = prepare_settings(options, TO_TIME),
    };
    TRY(options->keys.path ? prepare_keys(options, &recording->file) : check_no_file_is_described(&options->keys));
    TRY(target_select(options->device, &recording->target));
    const char *driver = device_fact_value(&recording->target.facts, "driver_version");
    if (options->expected_driver && !text_equal(options->expected_driver, driver))
        return FAIL(STATUS_MACHINE, "expected driver %s, but the one loaded is %s", options->expected_driver, driver);
    return STATUS_OK;
}

void prepare_report_keys(const struct recording *recording)
{
    const struct key_array *file = &recording->file;
    const struct stream *last = NULL;
    if (*file->type_notes)
        fprintf(stderr, "%s\n", file->type_notes);
    if (*file->value_notes)
        fprintf(stderr, "%s\n", file->value_notes);
    for (size_t i = 0; i < recording->list.count; i++) {
        const struct stream *stream = &recording->list.cases[i].workload.stream;
        if (!stream->file || (last && last->file == stream->file && last->counters == stream->counters))
            continue;
        last = stream;
        uint64_t misses = key_array_misses(stream->file, stream->counters);
        if (misses)
            fprintf(stderr, "Misses with --counters %u: %" PRIu64 " of the file's %" PRIu64 " %ss.\n", stream->counters,
                    misses, file->count, file->dimensions > 1 ? "event" : "key");
    }
}
