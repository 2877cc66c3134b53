#include "in_kernel.h"

#include "harness/base/memory.h"
#include "harness/keys/key_cells.h"

/* The strategies widen each weight to its total's type before they add it, so the adds are the same. */
static const char NARROWED[] = "The weights are timed as 32-bit ones, which are summed in 64 bits too.";

static uint32_t *counter_numbers(const struct key_array *file, uint64_t rows)
{
    uint32_t *keys = memory_zeroed(file->count, sizeof *keys);
    const struct key_cells cells = key_cells_of(file, file->counters);
    for (uint64_t event = 0; event < file->count; event++) {
        uint32_t cell = key_cell(&cells, event), row = (uint32_t)(event / (file->count / rows));
        keys[event] = cell == KEY_MISS ? KEY_MISS : row * file->counters + cell;
    }
    key_cells_free(&cells);
    return keys;
}

static void narrow_weights(const struct key_array *file, struct key_array *plain)
{
    bool floats = sum_type(file->weight_type, COUNTER_U64) == COUNTER_F64;
    plain->weight_type = floats ? WEIGHTS_F32 : WEIGHTS_U32;
    plain->weights = memory_zeroed(file->count, weight_bytes(plain->weight_type));
    for (uint64_t event = 0; event < file->count; event++) {
        long double weight = key_array_weight(file, event);
        element_set(element_of_weights(plain->weight_type), plain->weights, event,
                    floats ? weight : (uint32_t)(int64_t)weight);
    }
    if (plain->weight_type != file->weight_type)
        TEXT_JOIN(plain->type_notes, " ", "%s", NARROWED);
}

void in_kernel_take_file(struct key_array *file, struct options *options)
{
    uint64_t rows = file->rows ? file->rows : 1;
    struct key_array plain = {
        .keys = counter_numbers(file, rows), .count = file->count, .counters = (uint32_t)rows * file->counters};
    TEXT_SET(plain.value_notes, "%s", file->value_notes);
    if (key_array_has_bins(file) || file->dimensions > 1 || rows > 1)
        TEXT_SET(plain.type_notes, "Your kernel finds each event's counter itself, so that is done beforehand.");
    if (file->weights) {
        narrow_weights(file, &plain);
        options->axes[AXIS_WEIGHTS] = NULL;
    }
    key_array_seal(&plain);
    key_array_free(file);
    *file = plain;
    static const enum axis described[] = {AXIS_COUNTERS, AXIS_KEY_TYPE,   AXIS_EDGES,
                                          AXIS_ROWS,     AXIS_DIMENSIONS, AXIS_LAYOUT};
    for (size_t i = 0; i < LENGTH(described); i++)
        options->axes[described[i]] = NULL;
}

const char *in_kernel_narrow_weights(struct options *options)
{
    const char **asked = &options->axes[AXIS_WEIGHTS];
    if (!*asked || !text_listed("i64,f64", *asked))
        return NULL;
    *asked = text_equal(*asked, "f64") ? "f32" : "u32";
    return NARROWED;
}

const char *in_kernel_source(const struct options *options)
{
    struct workload workload = workload_default();
    struct axis_values asked;
    workload.source = SOURCE_SIMULATED;
    for (enum axis axis = 0; axis < AXES; axis++)
        if (options->axes[axis] && axis_parse(axis, options->axes[axis], &asked) == STATUS_OK)
            axis_set(&workload, axis, asked.values[0]);
    return options->keys.path || options->range || workload_needs_memory(&workload) ? "memory" : "simulated";
}

const char *in_kernel_stored_strategy(const struct workload *workload)
{
    return workload->source == SOURCE_SIMULATED ? "stored_keys" : "auto";
}

void in_kernel_free_library(struct bench_case *c)
{
    if (!text_equal(c->strategy->name, "auto"))
        return;
    c->workload.source = SOURCE_MEMORY;
    c->workload.threads = c->workload.block = c->workload.shared_limit = 0;
}
