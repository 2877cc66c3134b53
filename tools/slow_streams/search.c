#include "search.h"

#include "recipe.h"

#include <inttypes.h>
#include <math.h>

/* Several streams of a band are followed, since the slowest at the start may lead nowhere. */
enum { FOLLOWED = 3 };

/* A stream must be this much slower to take another's place, so that noise seldom changes the course of a search. */
#define MARGIN 1.03

struct find {
    struct label name;
    double time_ns;
};

struct band {
    struct find slowest[FOLLOWED];
    double drawn, log_shares;
};

enum status search_start(struct search *search)
{
    struct mixture any;
    TRY(recipe_follow("0.0", search->events, &any));
    return trial_time(&search->bench, search->ceiling, &any, &search->ceiling_ns);
}

static enum status measure(struct search *search, const char *name, struct mixture *mixture, double *time_ns)
{
    TRY(recipe_follow(name, search->events, mixture));
    enum status status = trial_time(&search->bench, search->strategy, mixture, time_ns);
    return status == STATUS_OK ? STATUS_OK : FAIL(status, "stream %s: %s", name, failure_text());
}

enum status search_show(struct search *search, const char *name)
{
    struct mixture mixture;
    double time_ns;
    TRY(measure(search, name, &mixture, &time_ns));
    printf("  %.1f%% of the ceiling, %s G keys/s, on %u counters: stream %s\n", 100 * search->ceiling_ns / time_ns,
           text_figure(search->events / time_ns).text, mixture.counters, name);
    recipe_print(&mixture, stdout);
    return STATUS_OK;
}

static enum status challenge(struct search *search, struct label name, struct find *holder, double *time_ns)
{
    struct mixture mixture;
    TRY(measure(search, name.text, &mixture, time_ns));
    if (*time_ns > MARGIN * holder->time_ns)
        *holder = (struct find){name, *time_ns};
    return STATUS_OK;
}

/* The finds are timed again, since the slowest of many measurements is also the unluckiest. */
static enum status print_band(struct search *search, struct band *band, uint32_t counters_max)
{
    printf("\nUp to %s counters: the %.0f drawn streams have a geometric mean of %.1f%%. The slowest found:\n",
           text_count(counters_max).text, band->drawn, 100 * exp(band->log_shares / band->drawn));
    for (int shown = 0; shown < FOLLOWED; shown++) {
        struct find *slowest = band->slowest;
        for (struct find *find = band->slowest; find < band->slowest + FOLLOWED; find++)
            slowest = find->time_ns > slowest->time_ns ? find : slowest;
        TRY(search_show(search, slowest->name.text));
        slowest->time_ns = 0;
    }
    return STATUS_OK;
}

enum status search_run(struct search *search, uint64_t seed, uint32_t streams)
{
    struct band bands[BANDS] = {0};
    for (uint32_t number = 0; number < streams; number++) {
        struct band *band = &bands[number % BANDS];
        struct find *holder = &band->slowest[number / BANDS % FOLLOWED];
        double time_ns;
        if (number < streams / 2) {
            TRY(challenge(search, text_f("%" PRIu64 ".%u", seed, number), holder, &time_ns));
            band->drawn++;
            band->log_shares += log(search->ceiling_ns / time_ns);
        } else {
            TRY(challenge(search, text_f("%s.%u", holder->name.text, number), holder, &time_ns));
        }
    }
    for (int i = 0; i < BANDS; i++)
        TRY(print_band(search, &bands[i], recipe_bands[i]));
    return STATUS_OK;
}
