/* The one place where anything is taken from a name. */
#pragma once

#include "columns.h"

/* Completes the first row of a counting case whose columns do not give its names: the earliest runs have no keys_hash
 * column, and a spreadsheet may have rounded a number or dropped a column. */
void recover_from_names(struct measurement *row);
