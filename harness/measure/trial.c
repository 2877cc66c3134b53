#include "trial.h"

#include "harness/base/memory.h"
#include "harness/workload/reference.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static enum status check_checksum(struct trial *t)
{
    size_t bytes = t->outcome->plan.scratch_bytes;
    uint32_t *words = memory_zeroed(bytes, 1), sum = 0;
    enum status status = t->device->copy(words, t->job.scratch, bytes);
    for (size_t i = 0; i < bytes / sizeof *words; i++)
        sum += words[i];
    free(words);
    if (sum != t->checksum) {
        t->outcome->status = CASE_MISCOUNT;
        TEXT_SET(t->outcome->note, "the checksum shows that it did not read every key");
    }
    return status;
}

static enum status report_miscount(struct trial *t, const struct difference *difference, uint32_t counts)
{
    const struct reference *reference = t->c->reference;
    const void *sums = reference->sums ? reference->sums : reference->totals;
    const struct count_job *job = &t->job;
    uint64_t key = difference->wrong_key;
    union {
        uint64_t whole;
        double real;
    } total = {0};
    size_t bytes = counter_bytes(job->counter_type);
    TRY(t->device->copy(&total, (char *)job->totals + key * bytes, bytes));
    t->outcome->status = CASE_MISCOUNT;
    TEXT_SET(t->outcome->note, "%llu of %zu totals are wrong; counter %" PRIu64 "%s is ", difference->wrong_counters,
             reference_totals(reference), key % job->counters,
             job->rows ? text_f(" of row %" PRIu64, key / job->counters).text : "");
    if (job->counter_type == COUNTER_F64)
        TEXT_APPEND(t->outcome->note, "%.17g and should be %.17g", total.real,
                    (job->accumulate ? contents_float_start(key) : 0) + counts * ((const double *)sums)[key]);
    else
        TEXT_APPEND(t->outcome->note, "%" PRIu64 " and should be %" PRIu64, total.whole,
                    (job->accumulate ? contents_whole_start(job->counter_type, key) : 0) +
                        counts * ((const uint64_t *)sums)[key]);
    return STATUS_OK;
}

static struct expectation expectation_of(const struct trial *t)
{
    struct expectation expected = t->space->expectation;
    expected.counts = t->job.accumulate ? t->launches : 1;
    return expected;
}

/* Those of the last launch. */
static enum status check_ranks(struct trial *t)
{
    const struct count_job *job = &t->job;
    struct difference difference;
    struct expectation expected = expectation_of(t);
    TRY(t->device->compare_ranks(job, &expected, &difference));
    if (!difference.wrong_counters)
        return STATUS_OK;
    uint64_t key = 0, rank = 0, event = difference.wrong_key;
    size_t bytes = key_bytes(job->key_type), rank_bytes = counter_bytes(job->counter_type);
    TRY(t->device->copy(&key, (const char *)job->typed_keys + event * bytes, bytes));
    TRY(t->device->copy(&rank, (const char *)job->ranks + event * rank_bytes, rank_bytes));
    t->outcome->status = t->c->strategy->exactness == EXACT ? CASE_MISCOUNT : CASE_LOSSY;
    TEXT_SET(t->outcome->note,
             "%llu ranks are out of range, repeated or out of order; event %" PRIu64 " has key %" PRId64
             " and rank %" PRIu64,
             difference.wrong_counters, event, (int64_t)values_extended(job->key_type, key), rank);
    return STATUS_OK;
}

static enum status check_place(struct trial *t)
{
    struct difference difference;
    struct expectation expected = expectation_of(t);
    TRY(t->device->compare(&t->job, &expected, &difference));
    if (!difference.wrong_counters)
        return STATUS_OK;
    /* Sums of weights do not tell how many events they lack, only that each wrong one lacks some. */
    double lost = t->job.weight_type ? (double)difference.wrong_counters
                                     : (double)t->c->reference->hits - (double)difference.sum / expected.counts;
    t->events_lost += fmax(lost, 0) / t->place_count;
    if (t->c->strategy->exactness == EXACT)
        return report_miscount(t, &difference, expected.counts);
    t->outcome->status = CASE_LOSSY;
    return STATUS_OK;
}

enum status trial_check(struct trial *t)
{
    if (case_is_ceiling(t->c))
        return check_checksum(t);
    for (uint32_t i = 0; i < t->place_count; i++) {
        t->job.totals = t->places[i];
        TRY(check_place(t));
    }
    return t->job.rank_order && t->outcome->status == CASE_OK ? check_ranks(t) : STATUS_OK;
}
