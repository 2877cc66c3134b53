#include "decoder.h"

#include "dimensions.h"
#include "harness/base/memory.h"

#include <stdlib.h>

/* Even edges of the values' own type all differ, so each is a value in its bin. */
static bool names_every_counter(const struct dimension *of)
{
    return !binned(of) || (of->range.binning != BINS_GIVEN && binned_edge_type(of) == of->type);
}

/* Moves the cells whose place in this dimension is a bin that no value falls in. */
static void add_landings(struct decoder *decoder, const struct dimension *of, uint32_t cells_a_step)
{
    struct key_array one = {
        .typed_keys = memory_zeroed(1, key_bytes(of->type)), 1, .type = of->type, .range = of->range};
    const struct key_cells bins = key_cells_of(&one, of->counters);
    for (uint32_t bin = 0; bin < of->counters; bin++) {
        values_store(one.typed_keys, key_bytes(of->type), 0, binned_hit(of, bin, 0));
        uint32_t landing = key_cell(&bins, 0);
        if (landing == bin)
            continue;
        if (!decoder->landings) {
            decoder->landings = memory_zeroed(decoder->counters, sizeof *decoder->landings);
            for (uint32_t cell = 0; cell < decoder->counters; cell++)
                decoder->landings[cell] = cell;
        }
        for (uint32_t first = bin * cells_a_step; first < decoder->counters; first += cells_a_step * of->counters)
            for (uint32_t *cell = decoder->landings + first, *end = cell + cells_a_step; cell < end; cell++)
                *cell = *cell == KEY_MISS || landing == KEY_MISS ? KEY_MISS : *cell + (landing - bin) * cells_a_step;
    }
    key_cells_free(&bins);
    free(one.typed_keys);
}

struct decoder decoder_make(const struct workload *w)
{
    struct decoder decoder = {w->stream.file, .counters = w->stream.counters};
    if (decoder.file)
        decoder.cells = key_cells_of(decoder.file, decoder.counters);
    for (uint32_t which = 0, cells_a_step = decoder.counters; !decoder.file && which < workload_dimensions(w);
         which++) {
        struct dimension of = dimension_with_edges(w, which);
        cells_a_step /= of.counters;
        if (!names_every_counter(&of))
            add_landings(&decoder, &of, cells_a_step);
        dimension_free_edges(&of);
    }
    return decoder;
}

void decoder_free(struct decoder *decoder)
{
    key_cells_free(&decoder->cells);
    free(decoder->landings);
}

bool decoder_equal(const struct decoder *a, const struct decoder *b)
{
    if (!a->landings || !b->landings)
        return a->landings == b->landings;
    return memcmp(a->landings, b->landings, a->counters * sizeof *a->landings) == 0;
}

void decoder_apply(const struct decoder *decoder, uint64_t first, uint32_t count, uint32_t *keys)
{
    for (uint64_t event = first; decoder->file && event < first + count; event++)
        keys[event - first] =
            key_cell(&decoder->cells, event < decoder->file->count ? event : event % decoder->file->count);
    for (uint32_t i = 0; decoder->landings && i < count; i++)
        keys[i] = keys[i] == KEY_MISS ? KEY_MISS : decoder->landings[keys[i]];
}
