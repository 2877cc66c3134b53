/* A stream made of a few shapes that cover each other. Key i is a pure function of i. Valid C11 and C++. */
#pragma once

#include "kernels/input/generator.h"

enum { LAYERS_MAX = 4 };

/* How a layer picks among its keys. */
enum pick { PICK_UNIFORM, PICK_ZIPF, PICK_STEEP, PICK_IN_TURN, PICK_SORTED, PICK_MISSES, PICKS };

struct layer {
    /* Its keys are first, first + stride and so on, modulo the counters. A stride of 0 scatters them. */
    enum pick pick;
    uint32_t first, keys, stride;
    uint32_t run;          /* times that each is repeated */
    uint32_t dwell, drift; /* after `dwell` events they all move on by `drift`; 0 is a jump to anywhere */
    /* It covers the layers before it in `share` / 1024 of the grains, among the events from `from` up to `to`. */
    uint32_t share, grain, from, to;
    uint32_t regular; /* whether those grains are evenly spaced, not random */
    uint32_t salt;
};

struct mixture {
    uint32_t counters, events, count;
    struct layer layers[LAYERS_MAX];
    enum key_type key_type; /* u8, u16, u32, i64, or f32 or f64 in bins from 0 to `counters` */
    enum counter_type counter_type;
};

HOST_DEVICE uint32_t layer_random(const struct layer *layer, uint32_t purpose, uint32_t index)
{
    return generator_random(generator_random(index) + layer->salt + purpose);
}

HOST_DEVICE int layer_covers(const struct layer *layer, uint32_t index)
{
    uint32_t grain = index / layer->grain;
    uint32_t lot = layer->regular ? grain * layer->share % 1024 : layer_random(layer, 0, grain) >> 22;
    return index >= layer->from && index < layer->to && lot < layer->share;
}

HOST_DEVICE uint32_t layer_rank(const struct layer *layer, uint32_t index, uint32_t events)
{
    uint32_t turn = index / layer->run, random = layer_random(layer, 1, turn);
    uint32_t uniform = generator_scale(layer_random(layer, 2, turn), layer->keys), shift = 0;
    if (layer->pick == PICK_IN_TURN)
        return turn % layer->keys;
    if (layer->pick == PICK_SORTED)
        return (uint32_t)((uint64_t)turn * layer->run * layer->keys / events);
    if (layer->pick == PICK_UNIFORM)
        return uniform;
    /* Zipf gives every octave of ranks the same share. The lower of two such ranks is steeper. */
    while (layer->keys >> shift > 1)
        shift++;
    uint32_t one = generator_scale(random, shift + 2), other = generator_scale(random << 16, shift + 2);
    return uniform >> (layer->pick == PICK_STEEP && other > one ? other : one);
}

HOST_DEVICE uint32_t mixture_key(const struct mixture *mixture, uint32_t index)
{
    const struct layer *layer = &mixture->layers[mixture->count - 1];
    while (layer > mixture->layers && !layer_covers(layer, index))
        layer--;
    if (layer->pick == PICK_MISSES)
        return KEY_MISS;
    uint64_t rank = layer_rank(layer, index, mixture->events), moves = index / layer->dwell;
    uint64_t offset = layer->stride ? rank * layer->stride : layer_random(layer, 3, (uint32_t)rank);
    uint64_t moved = layer->drift || !moves ? moves * layer->drift : layer_random(layer, 4, (uint32_t)moves);
    return (uint32_t)((layer->first + offset + moved) % mixture->counters);
}

/* Stores key `index` in the mixture's type, and returns it. */
HOST_DEVICE uint32_t mixture_store(const struct mixture *mixture, void *keys, uint32_t index)
{
    uint32_t key = mixture_key(mixture, index);
    size_t bytes = key_bytes(mixture->key_type);
    if (mixture->key_type == KEY_F32)
        ((float *)keys)[index] = (float)key + 0.5f;
    else if (mixture->key_type == KEY_F64)
        ((double *)keys)[index] = key + 0.5;
    else if (bytes == sizeof(uint64_t))
        ((uint64_t *)keys)[index] = key;
    else if (bytes == sizeof(uint32_t))
        ((uint32_t *)keys)[index] = key;
    else if (bytes == sizeof(uint16_t))
        ((uint16_t *)keys)[index] = (uint16_t)key;
    else
        ((uint8_t *)keys)[index] = (uint8_t)key;
    return key;
}
