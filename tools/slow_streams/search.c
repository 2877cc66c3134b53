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
    double slowness; /* its time over the ceiling's */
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

/* In the free band, the ceiling also stands for writing the totals, which a short stream may have more of than keys. */
static enum status measure(struct search *search, const char *name, struct mixture *mixture, double *share)
{
    double time_ns, ceiling_ns = search->ceiling_ns;
    TRY(recipe_follow(name, search->events, mixture));
    enum status status = trial_time(&search->bench, search->strategy, mixture, &time_ns);
    if (status != STATUS_OK)
        return FAIL(status, "stream %s: %s", name, failure_text());
    search->stored_bytes = mixture->events * key_bytes(mixture->key_type);
    if (mixture->events != search->events || mixture->key_type || mixture->counter_type) {
        TRY(trial_time(&search->bench, search->ceiling, mixture, &ceiling_ns));
        ceiling_ns *=
            1 + (double)(mixture->counters * counter_bytes(mixture->counter_type)) / (double)search->stored_bytes;
    }
    *share = ceiling_ns / time_ns;
    return STATUS_OK;
}

enum status search_show(struct search *search, const char *name)
{
    static const char *const key_types[] = {KEY_TYPE_TABLE(TYPE_NAME)}, *const total_types[] = {
                                                                            COUNTER_TYPE_TABLE(TYPE_NAME)};
    struct mixture mixture;
    double share;
    TRY(measure(search, name, &mixture, &share));
    printf("  %.1f%% of the ceiling, for %u %s keys on %u %s counters: stream %s\n", 100 * share, mixture.events,
           key_types[mixture.key_type], mixture.counters, total_types[mixture.counter_type], name);
    recipe_print(&mixture, stdout);
    return STATUS_OK;
}

static enum status challenge(struct search *search, struct label name, struct find *holder, double *share)
{
    struct mixture mixture;
    TRY(measure(search, name.text, &mixture, share));
    if (1 / *share > MARGIN * holder->slowness)
        *holder = (struct find){name, 1 / *share};
    return STATUS_OK;
}

/* The finds are timed again, since the slowest of many measurements is also the unluckiest. */
static enum status print_band(struct search *search, struct band *band, const char *title)
{
    printf("\n%s: the %.0f drawn streams have a geometric mean of %.1f%%. The slowest found:\n", title, band->drawn,
           100 * exp(band->log_shares / band->drawn));
    for (int shown = 0; shown < FOLLOWED; shown++) {
        struct find *slowest = band->slowest;
        for (struct find *find = band->slowest; find < band->slowest + FOLLOWED; find++)
            slowest = find->slowness > slowest->slowness ? find : slowest;
        TRY(search_show(search, slowest->name.text));
        slowest->slowness = 0;
    }
    return STATUS_OK;
}

enum status search_run(struct search *search, uint64_t seed, uint32_t streams)
{
    struct band bands[BANDS] = {0};
    for (uint32_t number = 0; number < streams; number++) {
        struct band *band = &bands[number % BANDS];
        struct find *holder = &band->slowest[number / BANDS % FOLLOWED];
        double share;
        if (number < streams / 2) {
            TRY(challenge(search, text_f("%" PRIu64 ".%u", seed, number), holder, &share));
            band->drawn++;
            band->log_shares += log(share);
        } else {
            TRY(challenge(search, text_f("%s.%u", holder->name.text, number), holder, &share));
        }
    }
    for (int i = 0; i < BANDS; i++)
        TRY(print_band(search, &bands[i],
                       i == FREE_BAND ? "Any size and type"
                                      : text_f("Up to %s counters", text_count(recipe_bands[i]).text).text));
    return STATUS_OK;
}
