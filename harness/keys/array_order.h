/* Arrays that NumPy stored column by column. */
#pragma once

#include "value_store.h"

/* Whether the elements of two arrays of one length pair up as they are stored. */
bool array_orders_agree(const struct array_shape *a, const struct array_shape *b);

/* Puts the elements row by row, as array.ravel() does, unless they are so already. */
enum status array_ravel(const struct array_shape *shape, enum key_type type, void **values);
