/* The search for slow streams, on the CPU. */
#include "support/support.h"

#include "tools/slow_streams/fingerprint.h"
#include "tools/slow_streams/recipe.h"

#define SEARCH "slow_streams --device cpu --strategy cpu_atomic --events 1024 "

enum { EVENTS = 4096 };

static struct mixture follow(const char *name)
{
    struct mixture mixture;
    assert_int_equal(recipe_follow(name, EVENTS, &mixture), STATUS_OK);
    return mixture;
}

TEST(a_name_gives_one_stream_in_its_band_and_a_change_gives_another)
{
    for (unsigned number = 0; number < 300; number++) {
        struct label name = text_f("7.%u", number);
        struct mixture drawn = follow(name.text), again = follow(name.text);
        struct mixture changed = follow(text_f("%s.1", name.text).text);
        assert_memory_equal(&drawn, &again, sizeof drawn);
        assert_memory_not_equal(&drawn, &changed, sizeof drawn);
        unsigned band = number % BANDS;
        assert_in_range(changed.counters, band % FREE_BAND ? recipe_bands[band - 1] + 1 : 2, recipe_bands[band]);
        for (uint32_t i = 0; i < EVENTS; i++) {
            uint32_t key = mixture_key(&changed, i);
            assert_true(key < changed.counters || key == KEY_MISS);
        }
    }
}

TEST(a_default_search_draws_short_runs_on_many_counters_and_every_type)
{
    unsigned short_runs = 0, types = 0, widths = 0, shorter = 0;
    for (unsigned number = 0; number < 600; number++) {
        struct mixture drawn = follow(text_f("1.%u", number).text);
        const struct layer *first = drawn.layers;
        short_runs += drawn.counters >= 1 << 23 && drawn.count == 1 && first->run >= 2 && first->run <= 32;
        types |= 1u << drawn.key_type, widths |= 1u << drawn.counter_type, shorter += drawn.events < EVENTS;
    }
    assert_true(short_runs >= 3 && shorter >= 30);
    assert_int_equal(__builtin_popcount(types), 6);
    assert_int_equal(__builtin_popcount(widths), 2);
}

TEST(other_text_is_no_name)
{
    struct mixture mixture;
    for (const char *const *name = (const char *const[]){"", "1", "1.", ".1", "1.2.", "1..2", "1.-2", "1.2x", NULL};
         *name; name++)
        assert_int_equal(recipe_follow(*name, EVENTS, &mixture), STATUS_USAGE);
}

TEST(layers_have_the_shapes_that_they_describe)
{
    const struct mixture mixture = {
        100,
        16,
        2,
        {{PICK_IN_TURN, .first = 90, .keys = 2, .stride = 32, .run = 2, .dwell = 8, .drift = 1},
         {PICK_MISSES, .share = 256, .grain = 1, .from = 8, .to = 16, .regular = true}},
        KEY_U32,
        COUNTER_U32};
    const uint32_t keys[] = {90, 90, 22, 22, 90, 90, 22, 22, KEY_MISS, 91, 23, 23, KEY_MISS, 91, 23, 23};
    for (uint32_t i = 0; i < LENGTH(keys); i++)
        assert_int_equal(mixture_key(&mixture, i), keys[i]);
}

TEST(the_fingerprint_tells_an_event_in_the_wrong_counter)
{
    struct mixture mixture = follow("1.0");
    uint32_t keys[EVENTS], totals[4096] = {0}, any = 0;
    uint64_t of_keys = 0, of_right = 0, of_wrong = 0;
    fingerprinter_cpu.store_keys(&mixture, keys, &of_keys);
    for (uint32_t i = 0; i < EVENTS; i++)
        if (keys[i] != KEY_MISS)
            totals[any = keys[i]]++;
    fingerprinter_cpu.read_totals(&mixture, totals, &of_right);
    totals[any]--, totals[(any + 1) % mixture.counters]++;
    fingerprinter_cpu.read_totals(&mixture, totals, &of_wrong);
    assert_int_equal(of_right, of_keys);
    assert_int_not_equal(of_wrong, of_keys);
}

TEST(a_search_names_streams_that_can_be_saved)
{
    assert_string_equal(shell(0, SEARCH "--streams 36 --seed 5 >found && grep -c 'of the ceiling.*stream 5\\.' found"),
                        "18\n");
    shell(0, SEARCH "--save keys.u32 5.0.17");
    struct mixture mixture;
    size_t bytes;
    uint32_t *keys = (uint32_t *)read_file("keys.u32", &bytes);
    assert_int_equal(recipe_follow("5.0.17", 1024, &mixture), STATUS_OK);
    assert_int_equal(bytes, 1024 * sizeof *keys);
    for (uint32_t i = 0; i < 1024; i++)
        assert_int_equal(keys[i], mixture_key(&mixture, i));
    free(keys);
    assert_has(shell(2, SEARCH "--streams 3"), "from 36");
    assert_has(shell(2, SEARCH "--save keys.u32"), "one stream");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_name_gives_one_stream_in_its_band_and_a_change_gives_another),
        cmocka_unit_test(a_default_search_draws_short_runs_on_many_counters_and_every_type),
        cmocka_unit_test(other_text_is_no_name),
        cmocka_unit_test(layers_have_the_shapes_that_they_describe),
        cmocka_unit_test(the_fingerprint_tells_an_event_in_the_wrong_counter),
        cmocka_unit_test(a_search_names_streams_that_can_be_saved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
