#include "key_batch.h"

#include "kernels/input/streams.h"

static inline void generate_as(enum distribution distribution, struct key_generator generator, uint64_t first,
                               uint32_t *keys)
{
    generator.distribution = distribution;
    for (uint64_t i = 0; i < KEY_BATCH; i++) {
        uint32_t key = stream_hit(&generator, first + i);
        keys[i] = key < generator.counters ? key : KEY_MISS;
    }
}

/* A constant distribution leaves a loop without branches, which the compiler can vectorise. */
#define CASE(distribution)                                                                                             \
    case distribution:                                                                                                 \
        generate_as(distribution, generator, first, keys);                                                             \
        break

/* Clang does not take both attributes. */
#if defined(__x86_64__) && !defined(__clang__)
#define VECTORISED __attribute__((flatten, target_clones("avx2", "default")))
#else
#define VECTORISED __attribute__((flatten))
#endif

VECTORISED static void generate(struct key_generator generator, uint64_t first, uint32_t *keys)
{
    switch (generator.distribution) {
        CASE(DISTRIBUTION_UNIFORM);
        CASE(DISTRIBUTION_ZIPF);
        CASE(DISTRIBUTION_HOT);
        CASE(DISTRIBUTION_SORTED);
        CASE(DISTRIBUTION_ROUND_ROBIN);
        CASE(DISTRIBUTION_SMOOTH);
        CASE(DISTRIBUTION_SORTED_ZEROS);
        CASE(DISTRIBUTION_ZIPF_RUNS);
        CASE(DISTRIBUTION_SORTED_MISSES);
        CASE(DISTRIBUTION_IMAGES);
        CASE(DISTRIBUTION_STRIDED);
        CASE(DISTRIBUTION_STEEP_ZIPF);
        CASE(DISTRIBUTION_PADDED);
        CASE(DISTRIBUTION_LONG_RUNS);
        CASE(DISTRIBUTION_SHORT_RUNS);
        CASE(DISTRIBUTION_WALK);
    case DISTRIBUTION_FILE:
        return;
    }
    for (uint64_t i = 0; generator.miss_below && i < KEY_BATCH; i++)
        keys[i] = generator_misses(&generator, first + i) ? KEY_MISS : keys[i];
}

void key_batch_generate(struct key_generator generator, uint64_t first, uint32_t keys[KEY_BATCH])
{
    generate(generator, first, keys);
}
