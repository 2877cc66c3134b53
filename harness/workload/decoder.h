/* From the values that are stored to their counters, for a reference. */
#pragma once

#include "harness/keys/key_cells.h"
#include "workload.h"

struct decoder {
    const struct key_array *file;
    struct key_cells cells; /* of the file */

    /* For a generated stream whose type has no value in some bins: where the value stored for each counter falls. */
    uint32_t *landings;
    uint32_t counters;
};

struct decoder decoder_make(const struct workload *workload);
void decoder_free(struct decoder *decoder);

/* Whether they give the same counters for the same stream. */
bool decoder_equal(const struct decoder *a, const struct decoder *b);

/* Gives the counters of the events from `first` on, or KEY_MISS. For a generated stream, `keys` holds its keys. */
void decoder_apply(const struct decoder *decoder, uint64_t first, uint32_t count, uint32_t *keys);
