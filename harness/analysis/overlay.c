#include "overlay.h"

#include "harness/base/memory.h"
#include "harness/results/index.h"

#include <stdlib.h>

void overlay_put(struct run *overlay, const struct record *record)
{
    struct record *known = run_find(overlay, record->name);
    *(known ? known : APPEND(overlay->records, overlay->count)) = *record;
    if (!known)
        index_add_last(overlay);
}

void overlay_update(struct run *overlay, const struct run *later)
{
    overlay->folder = later->folder;
    overlay->environment = later->environment;
    overlay->incomplete = later->incomplete;
    for (const struct record *r = later->records; r < later->records + later->count; r++) {
        const struct record *known = run_find(overlay, r->name);
        if (r->status == CASE_MISCOUNT ||
            (!later->incomplete && (record_timed(r) || !known || known->status != CASE_MISCOUNT)))
            overlay_put(overlay, r);
    }
}

void overlay_free(struct run *overlay)
{
    free(overlay->records);
    free(overlay->index);
}
