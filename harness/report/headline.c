#include "headline.h"

#include <math.h>

static const double grid_counters[] = {1, 32, 256, 4096, 60000, 1 << 18, 1 << 20, 1 << 24, 0};

struct cell {
    const struct record *automatic, *peer, *ceiling;
};

static struct cell find_cell(const struct run *run, double counters, enum distribution distribution)
{
    struct cell cell = {0};
    struct label workload = text_f("memory/%s/k%.0f/n268435456/u32", distribution_names[distribution], counters);
    for (const struct record *r = run->records; r < run->records + run->count; r++)
        if (r->status == CASE_OK && text_equal(r->workload, workload.text)) {
            cell.automatic = text_equal(r->family, "auto") ? r : cell.automatic;
            cell.peer = text_equal(r->family, "peer") ? r : cell.peer;
            cell.ceiling = record_is_ceiling(r) ? r : cell.ceiling;
        }
    return cell.automatic && cell.ceiling ? cell : (struct cell){0};
}

bool headline_exists(const struct run *run)
{
    return find_cell(run, 1, DISTRIBUTION_UNIFORM).automatic;
}

void headline_print(const struct run *run, FILE *out, enum format format)
{
    struct moments ceilings = {0}, shares = {0}, gains = {0};
    struct sheet sheet;
    sheet_start(&sheet, ">counters|>uniform|>zipf|>hot|>sorted");
    for (const double *counters = grid_counters; *counters; counters++) {
        sheet_add(&sheet, "%s", text_count(*counters).text);
        for (enum distribution distribution = 0; distribution < DISTRIBUTION_FILE; distribution++) {
            struct cell cell = find_cell(run, *counters, distribution);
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
                    "auto on %s, with 2^28 keys: its share of the ceiling (%.0f G events/s), and its speed over CUB's.",
                    run_setting(run, "gpu"), ceilings.mean);
    sheet_finish(&sheet, out, format);
    print_paragraph(out, format, "Geometric means: %.1f%% of the ceiling over %.0f workloads%s.",
                    100 * exp(shares.mean), shares.count,
                    gains.count
                        ? text_f(", and %.2f times CUB over the %.0f where CUB runs", exp(gains.mean), gains.count).text
                        : "");
}
