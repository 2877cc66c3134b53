#include "recipe.h"

#include "harness/base/memory.h"
#include "harness/base/random.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

const uint32_t recipe_bands[BANDS] = {4096, 60000, 1 << 18, 1 << 20, 1 << 24, 1 << 24};

/* Each choice has a random state of its own, so that a change to one leaves the others as they were. */
enum gene { PICK, FIRST, KEYS, STRIDE, RUN, DWELL, DRIFT, SHARE, GRAIN, PART, LAYER_GENES };
enum { COUNTERS = LAYERS_MAX * LAYER_GENES, LAYERS, EVENTS, TYPES, GENES };

static uint32_t below(uint64_t *gene, uint32_t limit)
{
    return (uint32_t)(random_next(gene) % limit);
}

/* Every order of magnitude is as likely, and half are powers of two, which hardware divides things by. */
static uint32_t size_between(uint64_t *gene, uint32_t least, uint32_t most)
{
    double exponent = log2(least) + (log2(most) - log2(least)) * below(gene, 1001) / 1000;
    return (uint32_t)fmin(fmax(round(exp2(below(gene, 2) ? exponent : round(exponent))), least), most);
}

/* Beside none and plain ones: sums and differences of powers of two, which defeat skewed and folded banks, and
 * Fibonacci numbers, which defeat golden-ratio hashes. */
static uint32_t draw_stride(uint64_t *gene, uint32_t counters)
{
    uint32_t size = size_between(gene, 1, MAX(counters / 8, 1)), power = 1u << ilogb(size);
    uint32_t lesser = power >> below(gene, (uint32_t)ilogb(size) + 1) >> 1;
    uint32_t fibonacci = (uint32_t)round(pow(1.618033988749895, round(log2(size) * 1.44) + 2) / sqrt(5));
    const uint32_t strides[] = {0, 0, 0, 1, 1, 1, size, power, power, power + lesser, power - lesser, fibonacci};
    return strides[below(gene, LENGTH(strides))];
}

static void draw_keys(struct layer *layer, uint64_t *genes, const struct mixture *mixture)
{
    layer->first = below(&genes[FIRST], 2) ? below(&genes[FIRST], mixture->counters) : 0;
    layer->stride = draw_stride(&genes[STRIDE], mixture->counters);
    uint32_t room = MAX(mixture->counters / MAX(layer->stride, 1), 1);
    layer->keys = below(&genes[KEYS], 2) ? size_between(&genes[KEYS], 1, room) : room;
    /* A run that fills a load or a warp can be much slower than one a key longer, so no search would climb to it. */
    layer->run = below(&genes[RUN], 2) ? 1 : size_between(&genes[RUN], 2, below(&genes[RUN], 3) ? 32 : 4096);
    layer->dwell = below(&genes[DWELL], 2) ? UINT32_MAX : size_between(&genes[DWELL], 16, mixture->events / 2);
    const uint32_t drifts[] = {0, 0, 1, layer->keys * MAX(layer->stride, 1)};
    layer->drift = drifts[below(&genes[DRIFT], LENGTH(drifts))];
}

static void draw_cover(struct layer *layer, uint64_t *genes, uint32_t events)
{
    uint32_t cut = events / 16 * (1 + below(&genes[PART], 15)), part = below(&genes[PART], 6);
    layer->from = part == 0 ? cut : 0;
    layer->to = part == 1 ? cut : events;
    const uint32_t shares[] = {4, 20, 50, 128, 256, 341, 512, 512, 768, 922, 1024};
    layer->share = shares[below(&genes[SHARE], LENGTH(shares) - (part > 1))];
    layer->grain = below(&genes[GRAIN], 2) ? 1 : size_between(&genes[GRAIN], 2, events / 16);
    layer->regular = below(&genes[GRAIN], 2);
}

/* A narrow type keeps its largest value for misses, and a float's bins must be wider than its gaps. */
static void draw_freely(struct mixture *mixture, uint64_t *genes)
{
    const struct {
        enum key_type type;
        uint32_t counters_max;
    } types[] = {{KEY_U32, 1 << 24}, {KEY_I64, 1 << 24}, {KEY_U8, 255},
                 {KEY_U16, 65535},   {KEY_F32, 1 << 20}, {KEY_F64, 1 << 24}};
    uint32_t which = below(&genes[TYPES], LENGTH(types));
    mixture->key_type = types[which].type;
    mixture->counter_type = below(&genes[TYPES], 2) ? COUNTER_U64 : COUNTER_U32;
    mixture->counters = size_between(&genes[COUNTERS], 2, types[which].counters_max);
    mixture->events = size_between(&genes[EVENTS], MAX(mixture->events / 64, 1024), mixture->events);
}

static void express(const uint64_t *genes, uint32_t band, uint32_t events, struct mixture *mixture)
{
    uint64_t states[GENES];
    memcpy(states, genes, sizeof states);
    uint32_t least = band % FREE_BAND ? recipe_bands[band - 1] + 1 : 2, most = recipe_bands[band];
    *mixture = (struct mixture){
        .counters = below(&states[COUNTERS], 3) ? size_between(&states[COUNTERS], least, most) : most,
        .events = events,
        .count = below(&states[LAYERS], 3) ? 1 + below(&states[LAYERS], LAYERS_MAX) : 1,
    };
    if (band == FREE_BAND)
        draw_freely(mixture, states);
    for (size_t i = 0; i < mixture->count; i++) {
        struct layer *layer = &mixture->layers[i];
        uint64_t *own = states + i * LAYER_GENES;
        layer->pick = below(&own[PICK], i ? PICKS : PICK_MISSES);
        layer->salt = below(&own[PICK], UINT32_MAX);
        if (layer->pick != PICK_MISSES)
            draw_keys(layer, own, mixture);
        if (i)
            draw_cover(layer, own, mixture->events);
    }
}

/* Draws genes anew until the stream differs, which it does not for those of a layer that is not there. */
static void change(uint64_t *genes, uint64_t random, uint32_t band, uint32_t events, struct mixture *mixture)
{
    for (const struct mixture before = *mixture; !memcmp(&before, mixture, sizeof before);) {
        uint32_t gene = below(&random, GENES);
        genes[gene] = random_next(&random);
        express(genes, band, events, mixture);
    }
}

enum status recipe_follow(const char *name, uint32_t events, struct mixture *mixture)
{
    uint64_t genes[GENES], random = 0;
    uint32_t band = 0;
    char *end = NULL;
    for (size_t step = 0; isdigit((unsigned char)*(end ? end + 1 : name)); step++) {
        uint64_t number = strtoull(end ? end + 1 : name, &end, 10);
        random = random_mix(random_next(&random), number);
        if (step == 1) {
            band = number % BANDS;
            for (uint64_t *gene = genes; gene < genes + GENES; gene++)
                *gene = random_next(&random);
            express(genes, band, events, mixture);
        } else if (step > 1) {
            change(genes, random, band, events, mixture);
        }
        if (step && !*end)
            return STATUS_OK;
        if (*end != '.')
            break;
    }
    return FAIL(STATUS_USAGE, "'%s' names no stream; a name is two or more numbers, such as 1.207.14", name);
}

static void print_keys(const struct layer *layer, FILE *out)
{
    static const char *const picks[] = {"uniform", "zipf", "steep zipf", "in turn", "sorted"};
    fprintf(out, "%u keys, %s, ", layer->keys, picks[layer->pick]);
    layer->stride ? fprintf(out, "%u apart from %u", layer->stride, layer->first) : fputs("scattered", out);
    if (layer->run > 1)
        fprintf(out, ", in runs of %u", layer->run);
    if (layer->dwell < UINT32_MAX)
        fprintf(out, ", moving %s every %u events", layer->drift ? text_f("by %u", layer->drift).text : "anywhere",
                layer->dwell);
}

void recipe_print(const struct mixture *mixture, FILE *out)
{
    for (const struct layer *layer = mixture->layers; layer < mixture->layers + mixture->count; layer++) {
        fputs("    ", out);
        if (layer > mixture->layers)
            fprintf(out, "over that, %.1f%% of %sthe stream, %s, %u at a time: ", layer->share / 10.24,
                    layer->to - layer->from == mixture->events
                        ? ""
                        : text_f("the %s %.0f%% of ", layer->from ? "last" : "first",
                                 100.0 * (layer->to - layer->from) / mixture->events)
                              .text,
                    layer->regular ? "evenly" : "at random", layer->grain);
        if (layer->pick == PICK_MISSES)
            fputs("misses", out);
        else
            print_keys(layer, out);
        putc('\n', out);
    }
}
