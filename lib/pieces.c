/* A job that wants more scratch than it has is counted in pieces, each added to the totals of those before. */
#include "internal.h"

/* Halves the piece until the scratch is enough. If only a piece too short to want any is left, there is nothing to
 * gain: it stays whole, and `auto` finds a way without scratch. Returns why it cannot be counted, or NULL. */
static const char *plan_piece(const struct strategy *strategy, struct count_job *piece, size_t scratch_bytes,
                              struct count_plan *plan)
{
    const char *obstacle = strategy->plan(piece, plan);
    for (struct count_job half = *piece; !obstacle && plan->scratch_bytes > scratch_bytes;) {
        half.events -= half.events / 2;
        *plan = (struct count_plan){0};
        obstacle = strategy->plan(&half, plan);
        if (!plan->scratch_bytes || half.events == 1) {
            piece->scratch = NULL;
            break;
        }
        if (plan->scratch_bytes <= scratch_bytes)
            piece->events = half.events;
    }
    return obstacle;
}

enum countbench_status library_queue_pieces(const struct strategy *strategy, const struct count_job *job,
                                            size_t scratch_bytes)
{
    for (struct count_job rest = *job; rest.events; rest.accumulate = true) {
        struct count_plan plan = {0};
        struct count_job piece = rest;
        const char *obstacle = plan_piece(strategy, &piece, scratch_bytes, &plan);
        if (obstacle)
            return library_refuse("%s", obstacle);
        RETURN_UNLESS_OK(library_cuda_result("queue the count", strategy->launch(&piece, &plan)));
        rest.typed_keys = (const char *)rest.typed_keys + piece.events * key_bytes(rest.key_type);
        rest.weights =
            rest.weight_type ? (const char *)rest.weights + piece.events * weight_bytes(rest.weight_type) : NULL;
        rest.events -= piece.events;
    }
    return COUNTBENCH_OK;
}
