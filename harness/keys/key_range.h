/* What even bins span. */
#pragma once

#include "harness/base/status.h"
#include "key_array.h"
#include "key_request.h"

/* The value of --range: "LOW,HIGH", or such a pair for each of `dimensions`. */
enum status key_spans_parse(const char *text, uint32_t dimensions, struct key_span *spans);

/* The same, for generated keys. */
enum status key_range_parse(const char *text, struct bin_range *range);

/* Even bins over the span, for keys of this type. */
struct bin_range key_range_over(struct key_span span, enum key_type type);

/* From the least finite value of one dimension to the greatest, widened by 0.5 if they are equal, as in NumPy. */
struct bin_range key_range_of(const struct key_array *array, uint32_t which, enum edge_type edge_type);
