/* `run --baseline RUN`: the same cases again, and a verdict. */
#pragma once

#include "bench/options.h"
#include "harness/measure/recording.h"
#include "harness/results/run.h"

/* Loads the baseline's cases that the options choose, and sets those that decide the device, the keys and what is
 * skipped as they were for it. The caller frees the run whatever this returns. */
enum status baseline_load(struct run *baseline, struct options *options);

/* Fills in the recording's list. */
enum status baseline_choose_cases(const struct run *baseline, struct recording *recording);

/* Gives fresh processes to the cases that are undecided or look slower, a few times over. */
enum status baseline_decide(const struct run *baseline, struct recording *recording, double threshold_percent);

/* Prints the comparison with a finished run, draws it if asked, and returns its status. */
enum status baseline_verdict(const struct run *baseline, const struct run *run, const struct options *options);
