#include "key_summary.h"

struct key_summary key_summarise(const uint64_t *totals, uint32_t counters)
{
    struct key_summary summary = {0};
    for (uint32_t key = 0; key < counters; key++) {
        summary.distinct += totals[key] > 0;
        if (totals[key] > summary.top_count) {
            summary.top_key = key;
            summary.top_count = totals[key];
        }
    }
    return summary;
}
