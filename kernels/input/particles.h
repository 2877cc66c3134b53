/* What the harness and a simulated kernel must agree on: particles, their walks, and the weights of events. Like a key,
 * each is a pure function of the event's index. Valid C11 and C++. */
#pragma once

#include "generator.h"

/* Particle p makes the events from p * PARTICLE_EVENTS on. */
enum { PARTICLE_EVENTS = 32 };

/* A random walk on a square grid of the counters, from its middle. Each step's two bits are its axis and direction. */
struct walk {
    uint32_t cell, width, axes, directions;
};

HOST_DEVICE struct walk walk_start(const struct key_generator *g, uint64_t particle)
{
    uint32_t width = (uint32_t)sqrtf((float)g->counters), axes = generator_random(2 * particle),
             directions = generator_random(2 * particle + 1);
    struct walk walk = {width / 2 * width + width / 2, width, axes ^ axes >> 16, directions ^ directions >> 16};
    return walk;
}

/* The next event's key. A walk that leaves the grid at its top or bottom misses. */
HOST_DEVICE uint32_t walk_step(struct walk *walk)
{
    uint32_t step = walk->axes & 1 ? walk->width : 1;
    walk->cell += walk->directions & 1 ? step : 0 - step;
    walk->axes >>= 1, walk->directions >>= 1;
    return walk->cell;
}

/* The same key, without the steps before it. */
HOST_DEVICE uint32_t walk_key(const struct key_generator *g, uint64_t index)
{
    struct walk walk = walk_start(g, index / PARTICLE_EVENTS);
    uint32_t taken = UINT32_MAX >> (PARTICLE_EVENTS - 1 - index % PARTICLE_EVENTS), forwards = walk.directions & taken;
#ifdef __CUDA_ARCH__
#define BITS_SET __popc
#else
#define BITS_SET __builtin_popcount
#endif
    int down = 2 * BITS_SET(forwards & walk.axes) - BITS_SET(taken & walk.axes);
    int right = 2 * BITS_SET(forwards & ~walk.axes) - BITS_SET(taken & ~walk.axes);
#undef BITS_SET
    return walk.cell + (uint32_t)down * walk.width + (uint32_t)right;
}

/* A simulated event's weight, from 1 to 256. As an f32 it is that many SIMULATED_WEIGHT_UNIT. */
#define SIMULATED_WEIGHT_UNIT 0x1p-8f

HOST_DEVICE uint32_t simulated_weight(uint64_t index)
{
    return 1 + ((uint32_t)index * 0x2C1B3C6Du >> 24);
}
