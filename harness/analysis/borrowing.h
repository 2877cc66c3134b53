/* In a rollout, a case's noise on the other cards of its model is the best guide to its noise on one. It shows what
 * five processes can all miss, such as a second mode. */
#pragma once

#include "comparison.h"

/* Raises each timed change's expected variance to that of its case over all the GPUs of its model. */
void borrow_from_other_gpus(struct comparison *comparison);
