/* A user's keys. Every key in the file is loaded, or the file is refused with the place and the remedy. */
#pragma once

#include "harness/base/status.h"
#include "key_array.h"
#include "key_request.h"

/* The caller frees array->keys whatever this returns. */
enum status key_file_load(const struct key_request *request, struct key_array *array);
