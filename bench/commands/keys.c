#include "commands.h"

#include "bench/preparation.h"
#include "harness/keys/key_summary.h"
#include "harness/workload/reference.h"

#include <inttypes.h>

/* Of the keys that hit. */
static long double weight_sum(const struct reference *reference)
{
    long double sum = 0;
    for (uint32_t key = 0; key < reference->stream.counters; key++)
        sum += reference->weight_type == WEIGHTS_F32 ? (long double)((const double *)reference->sums)[key]
                                                     : (long double)((const uint64_t *)reference->sums)[key];
    return sum;
}

static void describe(const struct workload *workload, const struct reference *reference)
{
    const struct key_array *file = workload->stream.file;
    struct key_summary summary = key_summarise(reference->totals, file->counters);
    printf("key,value\nevents,%" PRIu64 "\ncounters,%u\ndistinct,%" PRIu64 "\ntop_key,%" PRIu64 "\ntop_count,%" PRIu64
           "\nmisses,%" PRIu64 "\n",
           file->count, file->counters, summary.distinct, summary.top_key, summary.top_count,
           file->count - reference->hits);
    if (file->type == KEY_F32)
        printf("range_low,%s\nrange_high,%s\n", axis_text(workload, AXIS_RANGE_LOW).text,
               axis_text(workload, AXIS_RANGE_HIGH).text);
    if (file->weights)
        printf("weight_sum,%.*Lg\n", file->weight_type == WEIGHTS_F32 ? 15 : 20, weight_sum(reference));
    if (*file->value_notes)
        fprintf(stderr, "%s\n", file->value_notes);
}

static enum status count(const struct key_array *file)
{
    struct bench_case whole = {
        .workload = {.stream = {DISTRIBUTION_FILE, file->counters, 1, file->count, file}, .counter_type = COUNTER_U64}};
    workload_use_file(&whole.workload, file);
    struct reference_set counted;
    enum status status = references_make(&counted, &(struct case_list){&whole, 1}, UINT64_MAX);
    if (status == STATUS_OK)
        describe(&whole.workload, whole.reference);
    references_free(&counted);
    return status;
}

enum status command_keys(const struct options *options)
{
    TRY(prepare_check_one_workload(options));
    struct options named = *options;
    named.keys.path = options->operands[0];
    named.keys.own_type = true;
    struct key_array file;
    enum status status = prepare_keys(&named, &file);
    if (status == STATUS_OK)
        status = count(&file);
    key_array_free(&file);
    return status;
}
