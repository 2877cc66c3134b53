/* Whether a run got slower as a whole, by too little to show in any one case. */
#pragma once

#include "verdict.h"

struct overall {
    size_t cases;         /* that it rests on; 0 if there are too few to tell */
    double percent;       /* the change in the median case; in a fleet, in the geometric mean */
    double limit_percent; /* past which it counts */
    enum verdict verdict; /* slower, faster or same */
    bool confirmed;       /* enough cases have had fresh processes since */
};

/* Takes the judged changes between two runs. The test is corrected for so many pairs of runs. */
struct overall overall_judge(const struct change *changes, size_t count, const struct run *before,
                             const struct run *after, double threshold_percent, size_t pairs);
