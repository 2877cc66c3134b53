/* A user's keys and weights. Every one in a file is loaded, or the file is refused with the place and the remedy. */
#pragma once

#include "harness/base/status.h"
#include "key_array.h"
#include "key_request.h"

/* The caller calls key_array_free whatever this returns. */
enum status key_file_load(const struct key_request *request, struct key_array *array);
