// Which route ranks a job, from its sizes and the card's limits.
#pragma once

#include "rank_shapes.cuh"
#include "rank_sort.cuh"

namespace countbench
{

// ROW(enum, the name by which a test can force it). The first two give any order, and the others either.
#define RANK_ROUTE_TABLE(ROW)                                                                                          \
    ROW(TILES, "tiles")                                                                                                \
    ROW(HASHED_TILES, "hashed_tiles")                                                                                  \
    ROW(RECOUNT, "recount")                                                                                            \
    ROW(LOOK_BACK, "look_back")                                                                                        \
    ROW(COUNT_AND_SCAN, "count_and_scan")                                                                              \
    ROW(SORT, "sort")

enum class rank_route : uint32_t { NONE, RANK_ROUTE_TABLE(TYPE_ENUM) };

// Whether a route can rank the job at all, however slowly.
inline bool route_fits(const count_job *job, rank_route route)
{
    switch (route) {
    case rank_route::TILES:
        return job->rank_order == RANKS_ANY && dense_tiles_fit(job);
    case rank_route::HASHED_TILES:
        return job->rank_order == RANKS_ANY;
    case rank_route::RECOUNT:
        return job->events <= 1 << 20 && look_back_fits(job, recount_lay_out(job));
    case rank_route::LOOK_BACK:
        return look_back_fits(job, look_back_lay_out(job));
    case rank_route::COUNT_AND_SCAN:
        return count_and_scan_fits(job);
    case rank_route::SORT:
        return true;
    case rank_route::NONE:
        break;
    }
    return false;
}

inline rank_route choose_rank_route(const count_job *job)
{
    uint32_t counters = ranked_counters(job);
    if (job->rank_order == RANKS_ANY) {
        // With few keys, clearing and reserving many counters would take longer than an atomic for each key.
        bool dense = counters <= 4096 || job->events > 1024 * job->device.sm_count;
        return dense && dense_tiles_fit(job) ? rank_route::TILES : rank_route::HASHED_TILES;
    }
    // A little past where look-back is faster on the GPU, since the host saves a launch and the scratch.
    if (job->events <= (job->accumulate ? 1 << 13 : 1 << 15) && route_fits(job, rank_route::RECOUNT))
        return rank_route::RECOUNT;
    // Beyond this, a tile that fits beside its tables has too few keys to pay for them.
    if (counters <= 2048 && route_fits(job, rank_route::LOOK_BACK))
        return rank_route::LOOK_BACK;
    // One block sorts a few keys before a warp has cleared and copied a large table.
    bool sorts_sooner = job->events <= 4096 && counters > 16384;
    return count_and_scan_fits(job) && !sorts_sooner ? rank_route::COUNT_AND_SCAN : rank_route::SORT;
}

// Calls use(layout).
template <class Use>
int with_layout(const count_job *job, rank_route route, Use use)
{
    switch (route) {
    case rank_route::TILES:
        return use(dense_tiles_lay_out(job));
    case rank_route::HASHED_TILES:
        return use(hashed_tiles_lay_out(job));
    case rank_route::RECOUNT:
        return use(recount_lay_out(job));
    case rank_route::LOOK_BACK:
        return use(look_back_lay_out(job));
    case rank_route::COUNT_AND_SCAN:
        return use(count_and_scan_lay_out(job));
    case rank_route::SORT:
        return use(sort_lay_out(job));
    case rank_route::NONE:
        break;
    }
    return cudaErrorInvalidValue;
}

} // namespace countbench
