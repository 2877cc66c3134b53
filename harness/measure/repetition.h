/* How many fresh processes each case gets. `asked` is the user's number, or 0. */
#pragma once

#include "recording.h"

/* For a run: the same for every case, and then, unless it is quick or the number was asked, more for the noisy ones. */
enum status repetition_measure_all(struct recording *recording, unsigned asked, bool quick);

/* For finding a winner: one process for every case, and the rest for those that came near the best candidate. */
enum status repetition_measure_contenders(struct recording *recording, unsigned asked,
                                          bool (*is_candidate)(const struct bench_case *c, const void *context),
                                          const void *context);

/* For a verdict: more for the cases that `mark_open` sets by position, until there are none or a few times over. */
enum status repetition_measure_open(struct recording *recording, enum status (*mark_open)(void *context, bool *open),
                                    void *context);
