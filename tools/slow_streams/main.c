/* slow_streams: a seeded search for the streams on which a strategy is slowest. docs/method.md describes it. */
#include "harness/base/number.h"
#include "harness/workload/headline_grid.h"
#include "kernels/registry.h"
#include "search.h"

#include <getopt.h>
#include <math.h>

static const char usage[] = "Usage: slow_streams [OPTION]... [STREAM]...\n"
                            "Search for the streams on which a strategy is slowest, or time the named ones again.\n\n"
                            "  --seed N         default 1\n"
                            "  --streams N      how many to try (default 1200)\n"
                            "  --events N       keys in each, and the most in the free band (default 2^28)\n"
                            "  --strategy NAME  default auto; it must fit up to 2^24 counters\n"
                            "  --device N|cpu   default: GPU 0\n"
                            "  --save FILE      write the keys of the one named stream, for `countbench run --keys`\n";

struct request {
    double seed, streams, events, device;
    const char *strategy, *save;
    bool help;
    char **names; /* ends with NULL */
};

static enum status take_number(const char *flag, double least, double most, double *value)
{
    if (number_parse(optarg, value) && *value >= least && *value <= most && *value == floor(*value))
        return STATUS_OK;
    return FAIL(STATUS_USAGE, "--%s: '%s' is not valid; the valid values are whole numbers from %g to %s", flag, optarg,
                least, text_count(most).text);
}

static enum status parse(int argc, char **argv, struct request *request)
{
    static const struct option options[] = {
        {"seed", 1, NULL, 's'},   {"streams", 1, NULL, 'n'}, {"events", 1, NULL, 'e'}, {"strategy", 1, NULL, 't'},
        {"device", 1, NULL, 'd'}, {"save", 1, NULL, 'o'},    {"help", 0, NULL, 'h'},   {0},
    };
    *request = (struct request){.seed = 1, .streams = 1200, .events = HEADLINE_EVENTS, .strategy = "auto"};
    for (int found; (found = getopt_long(argc, argv, "h", options, NULL)) != -1;) {
        if (found == 's')
            TRY(take_number("seed", 0, 0x1p32, &request->seed));
        else if (found == 'n')
            TRY(take_number("streams", 36, 0x1p20, &request->streams));
        else if (found == 'e')
            TRY(take_number("events", 1024, 0x1p31, &request->events));
        else if (found == 'd' && text_equal(optarg, "cpu"))
            request->device = DEVICE_CPU;
        else if (found == 'd')
            TRY(take_number("device", 0, 999, &request->device));
        else if (found == 't')
            request->strategy = optarg;
        else if (found == 'o')
            request->save = optarg;
        else if (found == 'h')
            request->help = true;
        else
            return FAIL(STATUS_USAGE, "see --help");
    }
    request->names = argv + optind;
    return request->save && argc - optind != 1 ? FAIL(STATUS_USAGE, "--save needs the name of one stream") : STATUS_OK;
}

static enum status find_strategies(const struct target *target, const char *name, struct search *search)
{
    char valid[1024] = "";
    for (const struct strategy *const *known = target_is_gpu(target) ? registry_gpu : registry_cpu; *known; known++) {
        if (text_equal((*known)->family, "ceiling"))
            search->ceiling = *known;
        if (text_equal((*known)->name, name))
            search->strategy = *known;
        TEXT_JOIN(valid, ", ", "%s", (*known)->name);
    }
    return search->strategy ? STATUS_OK
                            : FAIL(STATUS_USAGE, "--strategy: '%s' is not valid; the valid values are %s", name, valid);
}

static enum status carry_out(const struct request *request, const struct target *target, struct search *search)
{
    TRY(search_start(search));
    printf("%s on %s keys, %s. The ceiling is %s G keys/s.\n", request->strategy, text_count(request->events).text,
           device_fact_value(&target->facts, "gpu"), text_figure(request->events / search->ceiling_ns).text);
    if (!*request->names)
        return search_run(search, (uint64_t)request->seed, (uint32_t)request->streams);
    for (char **name = request->names; *name; name++)
        TRY(search_show(search, *name));
    return request->save ? trial_save_keys(&search->bench, search->stored_bytes, request->save) : STATUS_OK;
}

static enum status run(int argc, char **argv)
{
    struct request request;
    struct target target;
    TRY(parse(argc, argv, &request));
    if (request.help) {
        fputs(usage, stdout);
        return STATUS_OK;
    }
    struct search search = {.events = (uint32_t)request.events};
    TRY(target_select((int)request.device, &target));
    TRY(find_strategies(&target, request.strategy, &search));
    TRY(trial_open(&search.bench, &target));
    enum status status = carry_out(&request, &target, &search);
    trial_close(&search.bench);
    return status;
}

int main(int argc, char **argv)
{
    enum status status = run(argc, argv);
    if (status != STATUS_OK)
        fprintf(stderr, "slow_streams: %s\n", failure_text());
    return (int)status;
}
