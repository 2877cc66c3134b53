// How many events are sorted at a time.
#pragma once

#include "../routes/rank_sort.cuh"

namespace countbench
{

// The ranks are written in the order of the keys, so all over the piece, which is fastest if L2 holds it.
inline sort_layout sort_lay_out(const count_job *job)
{
    uint32_t piece = std::max<size_t>(job->device.l2_bytes / 2 / counter_bytes(job->counter_type), 1 << 20);
    size_t events = std::min<u64>(job->events, piece);
    // Asking CUB would call the driver. It needs 1 KiB for a tile of some thousand events, and refuses too little.
    sort_layout layout = {.shape = {}, .piece = piece, .cub_bytes = events + (1 << 16)};
    scratch_carver carver = {job->scratch};
    for (uint32_t **array : {&layout.keys[0], &layout.keys[1], &layout.events[0], &layout.events[1]})
        carver.take(*array, events);
    carver.take(layout.for_cub, layout.cub_bytes);
    layout.shape.scratch_bytes = carver.bytes;
    return layout;
}

} // namespace countbench
