#include "what_to_use.h"

#include "speedup.h"

#include <math.h>

static bool is_automatic(const struct record *record)
{
    return text_equal(record->family, "auto");
}

/* A strategy's rate as a share of the winner's, on the distribution of this row where that is least. */
static double all_round_share(const struct grid *grid, size_t row, const char *strategy)
{
    double least = 1;
    for (size_t column = 0; column < grid->column_count; column++) {
        const struct ranking *cell = grid_cell(grid, row, column);
        const struct record *own = cell ? ranking_find(cell, strategy) : NULL;
        if (cell)
            least = fmin(least, own ? record_rate(own) / record_rate(cell->ranked[0]) : 0);
    }
    return least;
}

static const struct ranking *first_cell(const struct grid *grid, size_t row)
{
    size_t column = 0;
    while (!grid_cell(grid, row, column))
        column++;
    return grid_cell(grid, row, column);
}

/* The strategy whose worst distribution is best. The last row's choice stays while it is level with that, and of
 * those that tie the simplest is taken, so that noise names no new strategy. NULL if only `auto` ran throughout. */
static const char *choose(const struct grid *grid, size_t row, const char *last)
{
    const struct ranking *cell = first_cell(grid, row);
    const char *chosen = NULL;
    double best = 0;
    for (size_t i = 0; i < cell->count; i++)
        if (!is_automatic(cell->ranked[i]))
            best = fmax(best, all_round_share(grid, row, cell->ranked[i]->strategy));
    if (!best)
        return NULL;
    if (last && all_round_share(grid, row, last) * (1 + LEVEL_PERCENT / 100.0) >= best)
        return last;
    for (size_t i = 0; i < cell->count; i++) {
        const char *name = cell->ranked[i]->strategy;
        if (!is_automatic(cell->ranked[i]) && all_round_share(grid, row, name) >= RANKING_TIE * best &&
            (!chosen || ranking_is_simpler(name, chosen)))
            chosen = name;
    }
    return chosen;
}

/* "shared_atomic on 1 to 4096 counters (97 to 98% of the ceiling)". The units are said only the first time. */
static struct label describe_span(const struct grid *grid, size_t first, size_t end, const char *strategy, bool units)
{
    struct speedup shares = {0};
    const struct workload *last = &grid->rows[end - 1]->workload;
    for (size_t row = first; row < end; row++)
        for (size_t column = 0; column < grid->column_count; column++) {
            const struct ranking *cell = grid_cell(grid, row, column);
            if (cell)
                speedup_add(&shares, ranking_find(cell, strategy), cell->ceiling);
        }
    struct label span = text_f("%s on ", strategy);
    if (end - first > 1)
        TEXT_APPEND(span.text, "%s to ", axis_words(&grid->rows[first]->workload, AXIS_COUNTERS).text);
    TEXT_APPEND(span.text, "%s",
                (units ? workload_caption(last, ~AXIS_BIT(AXIS_COUNTERS)) : axis_words(last, AXIS_COUNTERS)).text);
    if (shares.worst)
        TEXT_APPEND(span.text, " (%s%%%s)", speedup_range(&shares, 100).text, units ? " of the ceiling" : "");
    return span;
}

/* A lone rival of `auto` beat nothing, however slow it is. */
static bool rivals_competed(const struct grid *grid)
{
    for (const struct ranking *cell = grid->cells; cell < grid->cells + grid->count; cell++)
        if (cell->count > (cell->automatic ? 2 : 1))
            return true;
    return false;
}

static void say_choices(const struct grid *grid, struct sentences *said)
{
    char spans[sizeof *said->texts] = "";
    for (size_t first = 0, end = 1; first < grid->row_count; first = end++) {
        const char *strategy = choose(grid, first, NULL);
        if (!strategy)
            continue;
        while (end < grid->row_count && choose(grid, end, strategy) == strategy)
            end++;
        struct label span = describe_span(grid, first, end, strategy, !*spans);
        TEXT_JOIN(spans, end == grid->row_count ? ", and " : ", ", "%s", span.text);
    }
    const char *opening = said->count ? "To choose by hand, use" : "Use";
    if (*spans)
        text_set(said->texts[said->count++], sizeof spans, "%s %s.", opening, spans);
}

static void say_automatic(const struct grid *grid, struct sentences *said)
{
    struct speedup shares = {0};
    char *sentence = said->texts[said->count];
    for (const struct ranking *cell = grid->cells; cell < grid->cells + grid->count; cell++)
        speedup_add(&shares, cell->automatic, cell->ceiling);
    if (!shares.worst)
        return;
    struct label worst = text_f(" on average, and %s%% at worst (%s)", speedup_figure(100 * shares.least).text,
                                workload_caption(&shares.worst->workload, ~GRID_AXES).text);
    text_set(sentence, sizeof *said->texts, "Use auto if the keys are stored: %s%% of the ceiling%s.",
             speedup_figure(100 * speedup_mean(&shares)).text, shares.log_ratios.count > 1 ? worst.text : "");
    said->count++;
}

static void say_plain_atomics(const struct grid *grid, struct sentences *said)
{
    struct speedup gains = {0};
    const struct record *plain = NULL;
    for (const struct ranking *cell = grid->cells; cell < grid->cells + grid->count; cell++)
        if (plain_atomic(cell))
            speedup_add(&gains, cell->ranked[0], plain = plain_atomic(cell));
    if (plain && (double)gains.level < gains.log_ratios.count)
        text_set(said->texts[said->count++], sizeof *said->texts,
                 "A plain atomic add for each event (%s) takes %s times as long as the winner.", plain->strategy,
                 speedup_range(&gains, 1).text);
}

struct sentences what_to_use(const struct grid *grid)
{
    struct sentences said = {0};
    say_automatic(grid, &said);
    if (!said.count || rivals_competed(grid))
        say_choices(grid, &said);
    say_plain_atomics(grid, &said);
    return said;
}
