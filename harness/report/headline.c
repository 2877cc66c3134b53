#include "headline.h"

#include "harness/workload/headline_grid.h"

#include <math.h>

struct cell {
    const struct record *automatic, *peer, *ceiling;
};

static struct cell find_cell(const struct run *run, double counters, double distribution)
{
    struct cell cell = {0};
    struct workload workload = workload_default();
    axis_set(&workload, AXIS_COUNTERS, counters);
    axis_set(&workload, AXIS_DISTRIBUTION, distribution);
    axis_set(&workload, AXIS_EVENTS, HEADLINE_EVENTS);
    for (const struct record *r = run->records; r < run->records + run->count; r++)
        if (r->status == CASE_OK && workload_order(&r->workload, &workload, 0) == 0) {
            cell.automatic = text_equal(r->family, "auto") ? r : cell.automatic;
            if (text_equal(r->family, "peer") && (!cell.peer || r->time_ns < cell.peer->time_ns))
                cell.peer = r;
            cell.ceiling = record_is_ceiling(r) ? r : cell.ceiling;
        }
    return cell.automatic && cell.ceiling ? cell : (struct cell){0};
}

bool headline_exists(const struct run *run)
{
    return find_cell(run, 1, DISTRIBUTION_UNIFORM).automatic;
}

/* A plug-in can bring other peers than CUB. */
static struct label name_peers(const struct run *run)
{
    struct label names = {""};
    for (const struct record *r = run->records; r < run->records + run->count; r++)
        if (text_equal(r->family, "peer") && r->status == CASE_OK && !text_listed(names.text, r->strategy))
            TEXT_JOIN(names.text, ",", "%s", r->strategy);
    if (strchr(names.text, ','))
        return text_f("the best peer (%s)", names.text);
    return !*names.text || text_equal(names.text, "cub") ? text_f("CUB") : names;
}

void headline_print(const struct run *run, FILE *out, enum format format)
{
    struct label peers = name_peers(run);
    struct moments ceilings = {0}, shares = {0}, gains = {0};
    struct sheet sheet;
    struct axis_values rows, columns;
    axis_parse(AXIS_COUNTERS, HEADLINE_COUNTERS, &rows);
    axis_parse(AXIS_DISTRIBUTION, HEADLINE_DISTRIBUTIONS, &columns);
    sheet_start(&sheet, ">counters");
    for (size_t i = 0; i < columns.count; i++)
        sheet_add_heading(&sheet, axis_table[AXIS_DISTRIBUTION].names[(int)columns.values[i]], true);
    for (const double *counters = rows.values; counters < rows.values + rows.count; counters++) {
        sheet_add(&sheet, "%s", text_count(*counters).text);
        for (size_t i = 0; i < columns.count; i++) {
            struct cell cell = find_cell(run, *counters, columns.values[i]);
            struct label text = {""};
            if (cell.automatic) {
                moments_add(&ceilings, record_rate(cell.ceiling));
                moments_add(&shares, log(cell.ceiling->time_ns / cell.automatic->time_ns));
                TEXT_APPEND(text.text, "%.0f%%", 100 * cell.ceiling->time_ns / cell.automatic->time_ns);
            }
            if (cell.automatic && cell.peer) {
                moments_add(&gains, log(cell.peer->time_ns / cell.automatic->time_ns));
                TEXT_APPEND(text.text, ", %.1fx", cell.peer->time_ns / cell.automatic->time_ns);
            }
            sheet_add(&sheet, "%s", text.text);
        }
    }
    print_paragraph(out, format,
                    "auto on %s, with %s keys: its share of the ceiling (%.0f G events/s), and its speed over %s%s.",
                    run_setting(run, "gpu"), text_count(HEADLINE_EVENTS).text, ceilings.mean, peers.text,
                    strchr(peers.text, ',') ? "" : "'s");
    sheet_finish(&sheet, out, format);
    print_paragraph(out, format, "Geometric means: %.1f%% of the ceiling over %.0f workloads%s.",
                    100 * exp(shares.mean), shares.count,
                    gains.count ? text_f(", and %.2f times %s over the %.0f where %s runs", exp(gains.mean), peers.text,
                                         gains.count, strchr(peers.text, ',') ? "one" : peers.text)
                                      .text
                                : "");
}
