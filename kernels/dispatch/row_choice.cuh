// Which route counts a job with rows, and in what tiles: of a few candidates, the one that should be fastest.
#pragma once

#include "row_costs.cuh"

namespace countbench
{

struct row_choice {
    row_layout layout;
    float time_ns = INFINITY;
};

// Calls visit(group, windows) for the shapes of table that are worth a look.
template <class Visit>
void for_each_row_table(const row_layouts &of, Visit visit)
{
    uint32_t counters = of.job->counters, sms = of.job->device.sm_count;
    uint32_t most = of.slots_of_one_in(1), half = of.slots_of_one_in(2), fewest_windows = divide_up(counters, most);
    // Enough rows for a few shares a thread, as far as that leaves every SM a block, and room for eight.
    uint32_t group = std::min<uint64_t>({512 * of.batch / std::max<uint64_t>(round_up(of.length, of.batch), 1),
                                         of.slots_of_one_in(8) / counters, divide_up(of.rows, sms)});
    visit(std::max(group, 1u), fewest_windows);
    // Rows that lie side by side are read a sector or a line at a time.
    for (uint32_t side_by_side : {8u, WARP})
        if (uint32_t wider = std::min({side_by_side, of.rows, most / counters});
            of.across && wider > std::max(group, 1u))
            visit(wider, 1);
    // With two blocks on an SM, one reads while the other writes.
    if (counters > half)
        visit(1, divide_up(counters, half));
    if (uint32_t for_every_sm = std::min(sms / of.rows, counters / 1024); for_every_sm > fewest_windows)
        visit(1, for_every_sm);
}

// Among the routes that have tiles, or within the one that a test asks for.
inline row_choice choose_tiles(const count_job *job, row_route asked = row_route::NONE)
{
    row_layouts layouts(job);
    row_costs costs(layouts);
    row_choice best = {};
    auto consider = [&](const row_layout &layout) {
        float time_ns = is_dense(layout.route) ? costs.dense_ns(layout) : costs.sparse_ns(layout);
        if (time_ns < best.time_ns && (asked == row_route::NONE || asked == layout.route) &&
            !unless_too_many(layout.tiling))
            best = {layout, time_ns};
    };
    for_each_row_table(layouts, [&](uint32_t group, uint32_t windows) {
        row_layout whole = layouts.dense(group, 1, windows);
        consider(whole);
        // One block for each SM, four, or many short-lived ones with enough events to repay their tables.
        uint64_t tiles = uint64_t(whole.tiling.groups) * whole.tiling.windows, sms = job->device.sm_count, last = 0;
        for (uint64_t parts : {sms / tiles, 4 * sms / tiles, layouts.length * group / (32768 + 32 * whole.table.slots)})
            if (parts = std::max<uint64_t>(parts, 2); parts > last)
                consider(layouts.dense(group, last = parts, windows));
    });
    for (row_route route : {row_route::DIRECT, row_route::BATCHED, row_route::CACHED}) {
        consider(layouts.sparse(route, false));
        if (layouts.can_overwrite(route))
            consider(layouts.sparse(route, true));
    }
    return best;
}

// It has no tiles. A test may not ask for it on so many rows that queueing them would take seconds.
inline row_choice rows_in_turn(const count_job *job, bool has_scratch)
{
    if (job->route && (row_route(job->route) != row_route::ROW_BY_ROW || job->rows > 1024))
        return {};
    row_layouts layouts(job);
    return {{row_route::ROW_BY_ROW}, row_costs(layouts).in_turn_ns(has_scratch)};
}

} // namespace countbench
