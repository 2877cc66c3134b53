/* Which types a file's keys are held in, and what the user is told of that. */
#pragma once

#include "value_store.h"

/* Whether keys of this type fall into bins. */
bool key_type_is_binned(const struct key_request *request, enum key_type type);

/* The most counters that a dimension has, or 0 if the keys decide. */
uint32_t key_types_longest_side(const struct key_request *request);

/* A bit for each type to load the keys in. Text that has no --key-type may end in another. */
unsigned key_types_wanted(const struct key_request *request, struct encoding source);

/* What was done to give the keys their type, or "". */
struct label key_types_note(const struct value_store *store);
