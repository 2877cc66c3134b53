#include "headline.h"

#include "harness/analysis/ranking_grid.h"
#include "harness/report/advice/speedup.h"
#include "harness/report/formats/palette.h"
#include "harness/workload/headline_grid.h"

enum { PEERS_MAX = 4 };

struct headline {
    struct grid grid;
    struct axis_values counters, distributions; /* the grid of a run may have more than these */
    struct speedup shares;
    struct moments ceilings;
    struct peer {
        const char *name;
        struct label title;
        struct speedup leads;
    } peers[PEERS_MAX];
    size_t peer_count;
};

static struct workload headline_workload(double counters, double distribution)
{
    struct workload workload = workload_default();
    axis_set(&workload, AXIS_COUNTERS, counters);
    axis_set(&workload, AXIS_DISTRIBUTION, distribution);
    axis_set(&workload, AXIS_EVENTS, HEADLINE_EVENTS);
    return workload;
}

/* NULL unless the run has both `auto` and the ceiling there. */
static const struct ranking *find_cell(const struct headline *headline, size_t row, size_t column)
{
    struct workload workload =
        headline_workload(headline->counters.values[row], headline->distributions.values[column]);
    const struct grid *grid = &headline->grid;
    for (const struct ranking *cell = grid->cells; cell < grid->cells + grid->count; cell++)
        if (workload_order(&cell->first->workload, &workload, 0) == 0 && cell->ceiling && cell->automatic)
            return cell;
    return NULL;
}

static void add_cell(struct headline *headline, const struct ranking *cell)
{
    const struct record *automatic = cell->automatic;
    speedup_add(&headline->shares, automatic, cell->ceiling);
    moments_add(&headline->ceilings, record_rate(cell->ceiling));
    for (const struct record *r = cell->first; r < cell->end; r++) {
        size_t i = 0;
        if (!text_equal(r->family, "peer") || !ranking_find(cell, r->strategy))
            continue;
        while (i < headline->peer_count && !text_equal(headline->peers[i].name, r->strategy))
            i++;
        struct look look = palette_look(r->strategy);
        if (i == headline->peer_count && i < PEERS_MAX)
            headline->peers[headline->peer_count++] =
                (struct peer){r->strategy, look.role == ROLE_PEER ? look.words : text_f("%s", r->strategy)};
        if (i < PEERS_MAX)
            speedup_add(&headline->peers[i].leads, automatic, r);
    }
}

/* The caller frees the grid. */
static struct headline make_headline(const struct run *run)
{
    struct headline headline = {
        .grid = grid_around(run, &(struct record){.sweep = "counters", .workload = headline_workload(1, 0)})};
    axis_parse(AXIS_COUNTERS, HEADLINE_COUNTERS, &headline.counters);
    axis_parse(AXIS_DISTRIBUTION, HEADLINE_DISTRIBUTIONS, &headline.distributions);
    for (size_t row = 0; row < headline.counters.count; row++)
        for (size_t column = 0; column < headline.distributions.count; column++)
            if (find_cell(&headline, row, column))
                add_cell(&headline, find_cell(&headline, row, column));
    return headline;
}

bool headline_exists(const struct run *run)
{
    struct headline headline = make_headline(run);
    grid_free(&headline.grid);
    return headline.shares.worst;
}

static void print_shares(const struct headline *headline, const struct run *run, FILE *out, enum format format)
{
    struct speedup streams = {0};
    for (struct ranking ranking = {0}; ranking_next(run, &ranking);)
        if (text_equal(ranking.first->sweep, "streams"))
            speedup_add(&streams, ranking.automatic, ranking.ceiling);
    struct label stream = text_f("This run did not measure the harder streams");
    if (streams.worst)
        stream = text_f("On the worst of %.0f harder streams it reaches %s%% (%s)", streams.log_ratios.count,
                        speedup_figure(100 * streams.least).text,
                        workload_caption(&streams.worst->workload, ~GRID_AXES).text);
    print_paragraph(out, format,
                    "On %s, auto reaches %.1f%% of the ceiling (%.0f G events/s) over %.0f workloads of %s keys, and "
                    "%s%% on the worst (%s). %s.",
                    run_setting(run, "gpu"), 100 * speedup_mean(&headline->shares), headline->ceilings.mean,
                    headline->ceilings.count, text_count(HEADLINE_EVENTS).text,
                    speedup_figure(100 * headline->shares.least).text,
                    workload_caption(&headline->shares.worst->workload, ~GRID_AXES).text, stream.text);
}

static void print_peers(const struct headline *headline, FILE *out, enum format format)
{
    char text[PEERS_MAX * sizeof(struct label)] = "";
    for (const struct peer *peer = headline->peers; peer < headline->peers + headline->peer_count; peer++) {
        const struct speedup *leads = &peer->leads;
        TEXT_JOIN(text, " ", "%s is %.2f times as fast as %s over the %.0f workloads that %s can run",
                  peer == headline->peers ? leads->worst->strategy : "It", speedup_mean(leads), peer->title.text,
                  leads->log_ratios.count, peer->title.text);
        if (leads->level)
            TEXT_APPEND(text, "; %s ties (within %d%%) on %zu of them", peer->title.text, LEVEL_PERCENT, leads->level);
        if (leads->behind)
            TEXT_APPEND(text, "; %s is faster on %zu, by up to %.2f times", peer->title.text, leads->behind,
                        1 / leads->least);
        TEXT_APPEND(text, ".");
    }
    if (*text)
        print_paragraph(out, format, "%s", text);
}

static struct label cell_text(const struct headline *headline, const struct ranking *cell)
{
    const struct record *automatic = cell->automatic;
    struct label text = speedup_share(automatic, cell->ceiling);
    for (const struct peer *peer = headline->peers; peer < headline->peers + headline->peer_count; peer++) {
        struct speedup lead = {0};
        speedup_add(&lead, automatic, ranking_find(cell, peer->name));
        TEXT_APPEND(text.text, ", %s",
                    !lead.worst  ? "-"
                    : lead.level ? "tie"
                                 : text_f("%sx", speedup_figure(lead.least).text).text);
    }
    return text;
}

static void print_grid(const struct headline *headline, FILE *out, enum format format)
{
    struct sheet sheet;
    char peers[PEERS_MAX * sizeof(struct label)] = "";
    sheet_start(&sheet, ">counters");
    for (size_t column = 0; column < headline->distributions.count; column++)
        sheet_add_heading(&sheet, axis_table[AXIS_DISTRIBUTION].names[(int)headline->distributions.values[column]],
                          true);
    for (size_t row = 0; row < headline->counters.count; row++) {
        sheet_add(&sheet, "%s", text_count(headline->counters.values[row]).text);
        for (size_t column = 0; column < headline->distributions.count; column++) {
            const struct ranking *cell = find_cell(headline, row, column);
            sheet_add(&sheet, "%s", cell ? cell_text(headline, cell).text : "");
        }
    }
    sheet_finish(&sheet, out, format);
    for (size_t i = 0; i < headline->peer_count; i++)
        TEXT_APPEND(peers, ", then %sover %s", i ? "" : "the lead ", headline->peers[i].title.text);
    print_paragraph(out, format, "Each cell has the share of the ceiling%s. Means are geometric.", peers);
}

void headline_print(const struct run *run, FILE *out, enum format format)
{
    struct headline headline = make_headline(run);
    if (headline.shares.worst) {
        print_shares(&headline, run, out, format);
        print_peers(&headline, out, format);
        print_grid(&headline, out, format);
    }
    grid_free(&headline.grid);
}
