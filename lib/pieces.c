/* A job that wants more scratch than it has is counted in pieces. They are whole rows, or else stretches of the only
 * row, each added to the totals of those before, from which its ranks go on. */
#include "internal.h"

/* In rows, or in events. */
static uint64_t length_of(const struct count_job *job)
{
    return job->rows ? job->rows : job->events;
}

static void shorten(struct count_job *job, uint64_t length)
{
    job->events = job->events / length_of(job) * length;
    job->rows = job->rows ? length : 0;
}

static const void *past(const void *start, uint64_t elements, size_t each)
{
    return start ? (const char *)start + elements * each : NULL;
}

/* Takes the piece off the front of the rest. */
static void advance(struct count_job *rest, const struct count_job *piece)
{
    size_t total = counter_bytes(rest->counter_type);
    rest->typed_keys = past(rest->typed_keys, piece->events, key_bytes(rest->key_type));
    for (struct dimension *of = rest->dimensions; of < rest->dimensions + rest->dimension_count; of++)
        of->values =
            past(of->values, length_of(piece) * (rest->rows ? of->row_stride : of->stride), key_bytes(of->type));
    rest->weights =
        past(rest->weights, piece->events + piece->rows * rest->weight_row_gap, weight_bytes(rest->weight_type));
    rest->ranks = (void *)past(rest->ranks, piece->events, total);
    rest->totals = (void *)past(rest->totals, piece->rows * rest->counters, total);
    rest->accumulate |= !rest->rows;
    shorten(rest, length_of(rest) - length_of(piece));
}

/* Halves the piece until the scratch is enough. If only a piece too short to want any is left, there is nothing to
 * gain: it stays whole, and the strategy finds a way without scratch. Returns why it cannot be counted, or NULL. */
static const char *plan_piece(const struct strategy *strategy, struct count_job *piece, size_t scratch_bytes,
                              struct count_plan *plan)
{
    const char *obstacle = strategy->plan(piece, plan);
    if (obstacle || plan->scratch_bytes <= scratch_bytes)
        return obstacle;
    for (struct count_job half = *piece; length_of(&half) > 1;) {
        struct count_plan half_plan = {0};
        shorten(&half, length_of(&half) - length_of(&half) / 2);
        if (strategy->plan(&half, &half_plan) || !half_plan.scratch_bytes)
            break;
        if (half_plan.scratch_bytes <= scratch_bytes) {
            *piece = half;
            *plan = half_plan;
            return NULL;
        }
    }
    piece->scratch = NULL;
    return NULL;
}

enum countbench_status library_queue_pieces(const struct strategy *strategy, const struct count_job *job,
                                            size_t scratch_bytes)
{
    /* A count chooses its route at the launch, so without scratch to size, a busy host is spared the plan. */
    if (job->host_bound && job->events && !scratch_bytes && !job->rank_order)
        return library_cuda_result("queue the count", strategy->launch(job, NULL));
    for (struct count_job rest = *job; rest.events;) {
        struct count_plan plan = {0};
        struct count_job piece = rest;
        const char *obstacle = plan_piece(strategy, &piece, scratch_bytes, &plan);
        if (obstacle)
            return library_refuse("%s", obstacle);
        RETURN_UNLESS_OK(library_cuda_result("queue the count", strategy->launch(&piece, &plan)));
        advance(&rest, &piece);
    }
    return COUNTBENCH_OK;
}
