/* How often verdicts cry wolf, and how often they miss: on real runs, and on runs drawn from their processes. Both the
 * stopping rule and the verdicts are the product's own code. docs/verdicts.md has the method and the figures. */
#include "harness/base/number.h"
#include "trials.h"

#include <getopt.h>

static const char usage[] = "usage: false_alarms [--trials N] [--seed N] RUNS_OF_ONE_MODEL...";

static enum status resample(int argc, char **argv, struct collection *runs, struct pool *pool)
{
    static const struct option options[] = {
        {"trials", required_argument, NULL, 't'}, {"seed", required_argument, NULL, 's'}, {0}};
    double trials = 1024, seed = 1;
    for (int found; (found = getopt_long(argc, argv, "", options, NULL)) != -1;)
        if (found == '?' || !number_parse(optarg, found == 't' ? &trials : &seed) || trials < 1 || trials > 1e9 ||
            seed > 1e18)
            return FAIL(STATUS_USAGE, "%s", usage);
    for (int i = optind; i < argc; i++)
        TRY(collection_add(runs, argv[i]));
    if (!runs->count)
        return FAIL(STATUS_USAGE, "%s", usage);
    const char *gpu = run_setting(runs->runs, "gpu");
    TRY(pool_make(pool, runs, gpu));
    printf("%zu runs on the %s, with %zu cases that gate.\n\n", pool->run_count, gpu, pool->count);
    trials_of_real_runs(pool);
    trials_of_one_card(pool, (size_t)trials, (uint64_t)seed);
    trials_of_fleets(pool, (size_t)trials, (uint64_t)seed);
    return STATUS_OK;
}

int main(int argc, char **argv)
{
    struct collection runs = {0};
    struct pool pool = {0};
    setvbuf(stdout, NULL, _IOLBF, 0);
    enum status status = resample(argc, argv, &runs, &pool);
    if (status != STATUS_OK)
        fprintf(stderr, "false_alarms: %s\n", failure_text());
    pool_free(&pool);
    collection_free(&runs);
    return (int)status;
}
