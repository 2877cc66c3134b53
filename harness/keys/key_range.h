/* What the bins of float keys span. */
#pragma once

#include "harness/base/status.h"
#include "key_array.h"

/* The value of --range: "LOW,HIGH". */
enum status key_range_parse(const char *text, struct bin_range *range);

/* The least and greatest finite value of float keys, widened by 0.5 if they are equal, as numpy.histogram does. */
struct bin_range key_range_of(const struct key_array *array);
