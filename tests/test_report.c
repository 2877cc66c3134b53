/* What the pages, the headline and the terminal summary say. tests/pages.sh checks how the pages look. */
#include "support/support.h"
#include "support/synthetic.h"

#include "harness/base/files.h"
#include "harness/report/formats/wrap.h"
#include "harness/report/pages/terminal.h"
#include "harness/results/collection.h"

/* A case of 2^28 events; its rate is in G events/s. */
struct made_case {
    const char *sweep, *distribution, *counters, *strategy, *family;
    double rate;
};

/* A rate of 0 is a skipped case. */
static const struct made_case cases[] = {
    {"counters", "uniform", "256", "ceiling", "ceiling", 800},
    {"counters", "uniform", "256", "auto", "auto", 800},
    {"counters", "uniform", "256", "cub", "peer", 400},
    {"counters", "uniform", "256", "raft", "peer", 790},
    {"counters", "hot", "256", "ceiling", "ceiling", 800},
    {"counters", "hot", "256", "auto", "auto", 800},
    {"counters", "hot", "256", "cub", "peer", 100},
    {"counters", "hot", "256", "raft", "peer", 200},
    {"counters", "uniform", "1048576", "ceiling", "ceiling", 800},
    {"counters", "uniform", "1048576", "auto", "auto", 200},
    {"counters", "uniform", "1048576", "cub", "peer", 0},
    {"counters", "uniform", "1048576", "raft", "peer", 250},
    {"counters", "uniform", "256", "shared_atomic", "shared", 798},
    {"counters", "hot", "256", "shared_atomic", "shared", 720},
    {"counters", "uniform", "256", "shared_packed", "shared", 800},
    {"counters", "hot", "256", "shared_packed", "shared", 400},
    {"counters", "uniform", "1048576", "partition", "partition", 320},
    {"counters", "uniform", "256", "global_atomic", "global", 8},
    {"counters", "uniform", "1048576", "global_atomic", "global", 80},
    {"streams", "smooth", "4096", "ceiling", "ceiling", 800},
    {"streams", "smooth", "4096", "auto", "auto", 600},
    {"streams", "padded", "262144", "ceiling", "ceiling", 800},
    {"streams", "padded", "262144", "auto", "auto", 96},
};

static void make_run(const char *folder, const char *settings)
{
    FILE *file;
    assert_int_equal(folder_make(folder), STATUS_OK);
    assert_int_equal(file_create(path_join(folder, "measurements.csv").text, &file), STATUS_OK);
    fputs("case,suite,sweep,distribution,counters,events,workload_events,strategy,family,exactness,process,status,"
          "time_ns\n",
          file);
    for (const struct made_case *c = cases; c < cases + LENGTH(cases); c++)
        fprintf(file, "%s/%s/%s,counting,%s,%s,%s,268435456,268435456,%s,%s,exact,1,%s\n", c->strategy, c->distribution,
                c->counters, c->sweep, c->distribution, c->counters, c->strategy, c->family,
                c->rate ? text_f("ok,%f", (1 << 28) / c->rate).text : "skipped,");
    fclose(file);
    write_text(path_join(folder, "environment.csv").text,
               text_f("key,value\nformat_version,1\ncomplete,true\n%s\n", settings).text);
}

TEST(the_headline_has_each_peer_its_ties_and_the_worst_stream)
{
    make_run("peers", "gpu,Card");
    const char *headline = shell(0, "countbench plot peers --out a >/dev/null && cat a/Card/peers/headline.md");
    assert_has(headline, "Over 3 such workloads it reaches 63.0% of the ceiling");
    assert_has(headline, "25% on the worst (uniform, 2^20 counters)");
    assert_has(headline, "worst of 2 harder streams it reaches 12% (padded, 2^18 counters)");
    assert_has(headline, "| CUB | 2 | 4.00x | 0 | never |");
    assert_has(headline, "| RAFT | 3 | 1.48x | 1 | on 1, by up to 1.25x |");
    assert_has(headline, "| ceiling | countbench | CUB | RAFT | note |");
    assert_has(headline, "| 256 | uniform | 800 | 800 | 400 | 790 | RAFT ties |");
    assert_has(headline, "| 2^20 | uniform | 800 | 200 | - | 250 | RAFT wins |");
    assert_lacks(headline, "| hot |");
    assert_lacks(headline, "inside a kernel");
    assert_has(shell(0, "cat a/Card/peers/figures.md"), "| 256 | hot | 800 | 800 | 100 | 200 |  |");
    assert_has(shell(0, "cat a/Card/peers/figures.md"), "| padded, 2^18 counters | 800 | 96 | 12% |");

    headline = shell(0, "sed -i '/,raft,/d; /,streams,/d' peers/measurements.csv && "
                        "countbench plot peers --out a >/dev/null && cat a/Card/peers/headline.md");
    assert_has(headline, "did not measure the harder streams");
    assert_has(headline, "| 256 | uniform | 800 | 800 | 400 |  |");
    assert_lacks(headline, "RAFT");
}

TEST(the_first_screen_names_the_strategy_whose_worst_case_is_best)
{
    make_run("one", "gpu,Card");
    const char *page = shell(0, "cat $(countbench plot one --out b)");
    assert_has(page, "<img src=\"Card/one/contention.svg\"");
    assert_has(page, "63% of the ceiling on average, and 25% at worst (uniform, 2^20 counters)");
    assert_has(page, "use shared_atomic on 256 counters (90 to 100% of the ceiling), and partition on 2^20 (40%).");
    assert_has(page, "(global_atomic) takes 4.0 to 100 times as long");
    assert_has(shell(0, "cat b/Card/one/index.html"), "auto reaches 12 to 75% of the ceiling (least: padded, 2^18");
}

TEST(a_miscount_is_on_the_first_screen_and_never_recommended)
{
    make_run("wrong", "gpu,Card");
    const char *page = shell(0, "sed -i '/^shared_atomic.hot/s/,ok,/,miscount,/' wrong/measurements.csv && "
                                "cat $(countbench plot wrong --out c)");
    assert_has(page, "MISCOUNTED");
    assert_has(page, "use shared_packed on 256 counters");
}

TEST(the_first_screen_has_the_verdict_on_the_driver)
{
    RUN("drivers/a", .driver = "580.1");
    RUN("drivers/b", .driver = "595.1", .started = "2026-02-01T00:00:00Z");
    assert_has(shell(0, "cat $(countbench plot drivers --out g)"), "PASS: none of 40 cases");
    assert_lacks(shell(0, "cat $(countbench plot drivers/b --out g)"), "PASS");

    /* As run_all.sh does it: the recorded runs of the model are drawn, but are not the user's history. */
    RUN("drivers/c", .driver = "600.1", .started = "2026-03-01T00:00:00Z", .slowed = 3, .slowdown = 0.2);
    RUN("recorded", .driver = "599.1", .uuid = "GPU-b", .started = "2027-01-01T00:00:00Z");
    const char *page = shell(0, "cat $(countbench plot drivers/c recorded --history drivers --out h)");
    assert_has(page, "FAIL: 3 of 40 cases are slower. The worst is c");
    assert_has(page, "countbench run --baseline drivers/a --case c");
    assert_has(page, "driver 600.1 against 595.1");
    assert_has(page, "href=\"history/index.html\"");
    assert_lacks(shell(0, "cat h/history/index.html"), "599.1");
    assert_string_equal(shell(0, "ls h/Test-GPU"), "c\nrecorded\n");
    assert_has(shell(0, "rm drivers/a/environment.csv && countbench plot drivers/c --history drivers --out h"),
               "--history is left out");
}

TEST(a_fleets_page_puts_the_slow_card_first)
{
    RUN("fleet/a", .uuid = "GPU-a");
    RUN("fleet/b", .uuid = "GPU-b");
    RUN("fleet/c", .uuid = "GPU-%s<c>", .slowed = 10, .slowdown = 0.3);
    RUN("fleet/d", .uuid = "GPU-d");
    assert_has(shell(0, "cat $(countbench plot fleet --out i)"), "Of 4 cards, 3 PASS, 1 FAIL.");
    const char *first_row = shell(0, "grep -m 1 '<td' i/fleet/index.html");
    assert_has(first_row, "href=\"../Test-GPU/c/index.html\"");
    assert_has(first_row, "FAIL");
    assert_has(shell(0, "cat i/fleet/*.svg"), "GPU-%s&lt;c>");
    assert_has(shell(0, "grep -c '^1 \\(29\\|30\\)' i/fleet/*.dat"), "1"); /* its global atomics, in percent */
    shell(1, "countbench fleet fleet --out j");
    assert_lacks(shell(0, "cat j/index.html"), "../");
}

TEST(a_run_that_timed_no_strategy_says_so)
{
    assert_has(shell(3, "countbench run --device cpu --processes 1 --source memory --counters 4096 --events 99 "
                        "--strategy cpu_slots --max-scratch 1"),
               "No strategy was measured");
}

static void write_summary(const struct run *run)
{
    FILE *file;
    assert_int_equal(file_create("summary", &file), STATUS_OK);
    terminal_print_run(run, file);
    fclose(file);
}

/* The summary of a run at 1980 MHz, but for its first `slowed` cases. */
static const char *said_of_clocks(const char *folder, int slowed, int slowed_mhz)
{
    struct run run;
    make_run(folder, "gpu,Card");
    shell(0,
          "cd %s && awk 'NR == 1 { print $0 \",sm_clock_mhz\"; next } { print $0 \",\" (NR <= 1 + %d ? %d : 1980) }' "
          "measurements.csv >clocked && mv clocked measurements.csv",
          folder, slowed, slowed_mhz);
    assert_int_equal(run_load(folder, &run), STATUS_OK);
    write_summary(&run);
    run_free(&run);
    return shell(0, "cat summary");
}

TEST(a_card_that_throttled_gets_a_warning)
{
    const char *warning = "The SM clock moved between 345 and 1980 MHz";
    assert_has(said_of_clocks("capped", 9, 345), warning);
    assert_has(shell(0, "cat $(countbench plot capped --out capped-pages)"), warning);
    assert_has(shell(0, "cat capped-pages/Card/capped/index.html"), warning);
    assert_lacks(said_of_clocks("dipped", 1, 345), "SM clock");
    assert_lacks(said_of_clocks("warm", 9, 1755), "SM clock");
    assert_lacks(said_of_clocks("locked", 99, 345), "SM clock");
}

TEST(a_lone_rival_of_auto_is_not_recommended)
{
    make_run("lone", "gpu,Card");
    assert_has(shell(0, "cat $(countbench plot lone --out all)"), "To choose by hand");
    const char *page = shell(0, "sed -Ei '1!{/^(ceiling|auto|cub)/!d}' lone/measurements.csv && "
                                "cat $(countbench plot lone --out two)");
    assert_has(page, "Use auto");
    assert_lacks(page, "To choose by hand");
}

TEST(each_run_gets_one_page)
{
    make_run("left/run", "gpu,Card");
    make_run("right/run", "gpu,Card");
    assert_string_equal(shell(0, "countbench plot left right ./left/run --out d >/dev/null && ls d/Card"),
                        "run\nrun--2\n");
}

TEST(each_topic_gets_its_picture)
{
    shell(0, "run=$(countbench run --device cpu --processes 1 --events 4096 --strategy cpu_atomic "
             "--sweep key_types,small,streams,weights,wide_weights,bins,rows,dimensions,ranks 2>/dev/null | tail -n "
             "1); countbench plot $run --out e");
    assert_has(shell(0, "cat e/CPU*/*/key_types.svg"), "f32\u00A0keys");
    assert_has(shell(0, "cat e/CPU*/*/small.svg"), "microseconds");
    assert_has(shell(0, "cat e/CPU*/*/streams.svg"), "round_robin");
    assert_has(shell(0, "cat e/CPU*/*/weights.svg"), "u32\u00A0weights");
    assert_has(shell(0, "cat e/CPU*/*/wide_weights.svg"), "i64\u00A0weights");
    assert_has(shell(0, "cat e/CPU*/*/bins.svg"), "uneven\u00A0bins");
    assert_has(shell(0, "cat e/CPU*/*/rows.svg"), "4096\u00A0rows");
    assert_has(shell(0, "cat e/CPU*/*/dimensions.svg"), "2 dimensions");
    assert_has(shell(0, "cat e/CPU*/*/ranks.svg"), "G events/s");

    /* One point of such a sweep is no ground for advice. */
    const char *page = shell(0, "cat e/index.html");
    assert_has(page, "ranks.svg");
    assert_lacks(page, "Use cpu_atomic");
}

TEST(counting_in_a_kernel_is_on_the_first_page_against_the_better_atomics)
{
    make_run("own", "gpu,Card");
    shell(0, "sed -n '/,counting,counters,/{s/,counters,/,in_kernel,/; s/^/k/; s/,auto,auto,/,block_counter,shared,/; "
             "s/,cub,peer,/,warp_aggregated,global,/; /,raft,/!p}' own/measurements.csv >more; cat more >>own/m*.csv");
    const char *page = shell(0, "cat $(countbench plot own --out k)");
    assert_has(page, "<img src=\"Card/own/in_kernel.svg\"");
    assert_has(page, "auto needs stored keys");
    assert_has(page, "block_counter is 2.0 to 8.0 times as fast as global atomics");
    assert_ptr_equal(strstr(page, "ceiling"), strstr(page, "ceiling is the speed of only reading"));
    const char *headline = strstr(shell(0, "cat k/Card/own/headline.md"), "Counting inside a kernel");
    assert_has(headline, "| countbench | warp_aggregated | global_atomic | note |");
    assert_has(headline, "| 256 | uniform | 800 | 800 | 400 | 8.0 |  |");
    const char *figures = shell(0, "cat k/Card/own/figures.md");
    assert_has(figures, "| hot, 256 counters | 800 | 800 | 100 | - | 720 | 400 | - | 8.00 |");
    assert_has(figures, "global atomics is 3.4 times: 2.2 on uniform keys, 8.0 on hot keys.");
    assert_has(figures, "](in_kernel.svg)");
    /* The ceiling's line breaks between the panels of uniform and of hot keys. */
    assert_string_equal(shell(0, "head -4 k/Card/own/in_kernel.dat | cut -d' ' -f1,2"), "2 800\n3 800\n\n5 800\n");
}

TEST(a_history_has_a_chart_only_with_two_drivers)
{
    RUN("alone/a", .driver = "580.1");
    assert_lacks(shell(0, "countbench plot alone --out l >/dev/null; cat l/history/index.html"), "<img");
    RUN("alone/b", .driver = "595.1", .started = "2026-02-01T00:00:00Z");
    assert_has(shell(0, "countbench plot alone --out l >/dev/null; cat l/history/Test-GPU.svg"), "all\u00A0cases");
}

TEST(names_stay_text_in_every_picture)
{
    make_run("odd", "gpu,&#xZ; \\U+003C @a %n");
    shell(0, "sed -i 's/,partition,/,%%s%%n_{x}`touch owned`,/; s/,1048576,/,256,/; /^[a-z_]*.uniform.256,/d' "
             "odd/measurements.csv && countbench plot odd --out f && test ! -e owned");
    assert_has(shell(0, "cat f/*/odd/contention.svg"), "%s%n_{x}`touch");
    assert_has(shell(0, "cat f/*/odd/winners*.svg"), "&amp;?xZ; ?U+003C @a %n");
}

TEST(a_recorded_runs_summary_fits_a_screen)
{
    struct collection runs = {0};
    assert_int_equal(collection_add(&runs, path_join(getenv("ROOT"), "results/reference").text), STATUS_OK);
    for (size_t i = 0; i < runs.count; i++) {
        write_summary(&runs.runs[i]);
        assert_in_range(strtol(shell(0, "wc -l <summary"), NULL, 10), 10, 23); /* and the folder */
        assert_in_range(strtol(shell(0, "wc -L <summary"), NULL, 10), 40, 100);
        assert_has(shell(0, "cat summary"), "Use auto");
    }
    collection_free(&runs);
}

TEST(the_readme_and_its_pictures_are_what_the_recorded_runs_give)
{
    shell(0, "mkdir tree && cd tree && cp -R $ROOT/README.md $ROOT/docs . && ln -s $ROOT/scripts $ROOT/results . && "
             "scripts/reference.sh countbench /dev/null && diff -I '^.Recorded]' $ROOT/README.md README.md && "
             "diff -I '^.Recorded]' $ROOT/docs/figures.md docs/figures.md && "
             "ls plots/recorded >drawn && ls $ROOT/plots/recorded | diff - drawn");
    const char *pages = shell(0, "cat tree/plots/reference/*/*/index.html | grep -vE '^<tr><td>[a-z_]+/'");
    assert_has(pages, "not observed, not guaranteed");
    assert_has(pages, "Where the time goes");
    assert_lacks(pages, "http");
}

TEST(wrapping_keeps_every_letter_and_no_long_line)
{
    uint64_t random = 5;
    for (int round = 0; round < 1000; round++) {
        char text[64] = "";
        size_t columns = 1 + random_next(&random) % 20, length = 0;
        for (size_t i = random_next(&random) % sizeof text; i--;)
            text[i] = " abc()"[random_next(&random) % 6];
        char *wrapped = wrap_text(text, columns);
        const char *next = text;
        for (const char *c = wrapped; *c; c++) {
            length = *c == '\n' ? 0 : length + 1;
            assert_true(length <= columns);
            if (*c != '\n')
                assert_int_equal(*c, *next++);
            else
                next += *next == ' ';
        }
        assert_string_equal(next, "");
        free(wrapped);
    }
}

TEST(wrapping_keeps_a_remark_of_two_words_on_one_line)
{
    char *wrapped = wrap_text("a long name (no GPU)", 16);
    assert_string_equal(wrapped, "a long name\n(no GPU)");
    free(wrapped);
}

TEST(any_name_leaves_every_picture_and_page_well_formed)
{
    static const char *const pieces[] = {"]]>", "]]>", "]", "&", "#x", "<", "\u00E9", "\u00A0", "\u4E2D", "\U0001F600"};
    uint64_t random = 6;
    for (int round = 0; round < 4; round++) {
        char name[400] = "]]>";
        while (strlen(name) < 300)
            TEXT_APPEND(name, "%s", round % 2 ? "\u00A0" : pieces[random_next(&random) % LENGTH(pieces)]);
        make_run("named", "");
        shell(0,
              "name='%.*s%s'; printf '%%s\\n' {gpu,host,gpu_uuid,started,driver_version},\"$name\" >>named/e*.csv; "
              "sed -i 's/,partition,/,a]]>b,/' named/m*.csv; countbench plot named --out named-%d",
              round / 2, "x", name, round);
    }
    shell(0, "python3 -c 'import sys, xml.etree.ElementTree as E; [E.parse(f) for f in sys.argv[1:]]' "
             "$(find named-? -name '*.svg'); for page in $(find named-? -name '*.html'); do "
             "iconv -f utf8 -t utf8 $page >copy; done; grep -q 'a]]?b' named-0/*/named/*.svg");
}

TEST(text_is_cut_between_characters)
{
    static const char text[] = "a\u00E9\u4E2D\U0001F600b";
    static const size_t kept[] = {0, 1, 1, 3, 3, 3, 6, 6, 6, 6, 10, 11, 11};
    for (size_t bytes = 0; bytes < LENGTH(kept); bytes++)
        assert_int_equal(strlen(text_cut(text, bytes).text), kept[bytes]);
    char *wrapped = wrap_text(text, 4);
    assert_string_equal(wrapped, "a\u00E9\n\u4E2D\n\U0001F600\nb");
    free(wrapped);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_headline_has_each_peer_its_ties_and_the_worst_stream),
        cmocka_unit_test(the_first_screen_names_the_strategy_whose_worst_case_is_best),
        cmocka_unit_test(a_miscount_is_on_the_first_screen_and_never_recommended),
        cmocka_unit_test(the_first_screen_has_the_verdict_on_the_driver),
        cmocka_unit_test(a_fleets_page_puts_the_slow_card_first),
        cmocka_unit_test(a_run_that_timed_no_strategy_says_so),
        cmocka_unit_test(a_card_that_throttled_gets_a_warning),
        cmocka_unit_test(a_lone_rival_of_auto_is_not_recommended),
        cmocka_unit_test(each_run_gets_one_page),
        cmocka_unit_test(each_topic_gets_its_picture),
        cmocka_unit_test(counting_in_a_kernel_is_on_the_first_page_against_the_better_atomics),
        cmocka_unit_test(a_history_has_a_chart_only_with_two_drivers),
        cmocka_unit_test(names_stay_text_in_every_picture),
        cmocka_unit_test(a_recorded_runs_summary_fits_a_screen),
        cmocka_unit_test(the_readme_and_its_pictures_are_what_the_recorded_runs_give),
        cmocka_unit_test(wrapping_keeps_every_letter_and_no_long_line),
        cmocka_unit_test(wrapping_keeps_a_remark_of_two_words_on_one_line),
        cmocka_unit_test(any_name_leaves_every_picture_and_page_well_formed),
        cmocka_unit_test(text_is_cut_between_characters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
