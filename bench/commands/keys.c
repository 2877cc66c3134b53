#include "commands.h"

#include "harness/keys/key_summary.h"
#include "harness/workload/reference.h"

#include <inttypes.h>
#include <stdlib.h>

enum status command_keys(const struct options *options)
{
    struct key_request request = options->keys;
    struct key_array file;
    struct reference_set counted = {0};
    request.path = options->operands[0];
    enum status status = key_file_load(&request, &file);
    struct bench_case whole = {
        .workload = {.stream = {DISTRIBUTION_FILE, file.counters, 1, file.count, &file}, .counter_type = COUNTER_U64}};
    if (status == STATUS_OK)
        status = references_make(&counted, &(struct case_list){&whole, 1}, UINT64_MAX);
    if (status == STATUS_OK) {
        struct key_summary summary = key_summarise(whole.reference->totals, file.counters);
        printf("key,value\nevents,%" PRIu64 "\ncounters,%u\ndistinct,%" PRIu64 "\ntop_key,%" PRIu64
               "\ntop_count,%" PRIu64 "\n",
               file.count, file.counters, summary.distinct, summary.top_key, summary.top_count);
    }
    references_free(&counted);
    free(file.keys);
    return status;
}
