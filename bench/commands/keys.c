#include "commands.h"

#include "bench/preparation.h"
#include "harness/device/binned_values.h"
#include "harness/keys/key_summary.h"

#include <inttypes.h>
#include <sys/param.h>

static struct label outer_edge(struct dimension of, bool upper)
{
    const struct bin_range *range = &of.range;
    if (range->binning == BINS_GIVEN)
        return element_text(binned_edge_type(&of), range->edges, upper ? of.counters : 0);
    if (range->exact_ends)
        return element_text(of.type, upper ? &range->last : &range->first, 0);
    return text_shortest(upper ? range->high : range->low);
}

static void print_bins(const struct key_array *file)
{
    for (uint32_t i = 0; i < key_array_dimensions(file); i++) {
        struct dimension of = key_array_dimension(file, file->counters, i);
        struct label which = file->dimensions > 1 ? text_f("_%u", i + 1) : (struct label){""};
        printf("range_low%s,%s\nrange_high%s,%s\n", which.text, outer_edge(of, false).text, which.text,
               outer_edge(of, true).text);
    }
}

static enum status describe(const struct key_array *file)
{
    struct key_summary summary;
    TRY(key_summarise_array(file, MAX(file->rows, 1), &summary));
    printf("key,value\nevents,%" PRIu64 "\ncounters,%u\ndistinct,%" PRIu64 "\ntop_key,%" PRIu64 "\ntop_count,%" PRIu64
           "\nmisses,%" PRIu64 "\n",
           file->count, file->counters, summary.distinct, summary.top_key % file->counters, summary.top_count,
           file->count - summary.hits);
    if (key_array_has_bins(file))
        print_bins(file);
    if (file->weights)
        printf(sum_type(file->weight_type, COUNTER_U64) == COUNTER_F64 ? "weight_sum,%.15Lg\n" : "weight_sum,%.20Lg\n",
               summary.weight_sum);
    if (file->rows > 1)
        printf("rows,%" PRIu64 "\ntop_row,%" PRIu64 "\n", file->rows, summary.top_key / file->counters);
    if (file->dimensions > 1)
        printf("dimensions,%u\nshape,%s\n", file->dimensions, key_array_shape_text(file).text);
    if (*file->value_notes)
        fprintf(stderr, "%s\n", file->value_notes);
    return STATUS_OK;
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
        status = describe(&file);
    key_array_free(&file);
    return status;
}
