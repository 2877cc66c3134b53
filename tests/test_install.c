/* The tarball, the installed program, the help, and the examples. */
#include "support/support.h"

TEST(installed_from_the_tarball_it_works_with_the_sources_gone)
{
    assert_has(shell(0, "make -s -C $ROOT dist BUILD=$PWD && tar -xf countbench-*.tar.gz && "
                        "make -s -C countbench-*/ install NVCC= CFLAGS=-O0 DESTDIR=\"$PWD/st age\" PREFIX=/opt && rm "
                        "-r countbench-*"),
               "built the CPU part only");
    shell(0, "mkdir elsewhere && cd elsewhere && PATH=\"$PWD/../st age/opt/bin:$PATH\" && "
             "run=$(countbench run --device cpu --counters 2,3 --events 99 --processes 1 | tail -n 1) && countbench "
             "plot $run && "
             "ls plots/CPU-*/*/counters-*.svg ../st*/opt/share/countbench/kernels/auto.cu");
}

/* Runs setup.sh where only these programs exist, and apt-get logs its arguments and exits with `apt_status`. */
static const char *set_up(int status, const char *programs, int apt_status)
{
    write_text("apt-get", text_f("#!/bin/sh\necho apt-get \"$@\"\nexit %d\n", apt_status).text);
    write_text("sudo", "#!/bin/sh\nexec \"$@\"\n");
    return shell(status,
                 "rm -rf bin && mkdir bin && install apt-get sudo bin && ln -s $(which bash env id) bin && "
                 "for p in %s; do ln -s $(which true) bin/$p; done && PATH=$PWD/bin $ROOT/scripts/setup.sh",
                 programs);
}

TEST(setup_installs_what_is_missing_and_an_offline_node_can_still_measure)
{
    assert_lacks(set_up(0, "cc c++ make gnuplot python3", 0), "apt-get");
    assert_has(set_up(0, "cc c++ make python3", 0), "--no-install-recommends gnuplot-nox\n");
    assert_has(set_up(0, "cc c++ make python3", 100), "yourself: gnuplot-nox\n");
    assert_has(set_up(1, "cc c++ gnuplot python3", 100), "yourself: make\n");
}

TEST(every_command_has_help_with_examples)
{
    assert_in_range(strtol(shell(0, "countbench run --help | wc -L"), NULL, 10), 80, 100);
    assert_has(shell(0, "countbench --version"), "countbench 0.");
    assert_string_equal(shell(0,
                              "all=$(countbench --help | awk '/^  [a-z]/ {print $1}'); for c in $all; do "
                              "countbench $c --help >help; grep -q \"^  countbench $c\" help; printf '%%s ' $c; done"),
                        "list run verify plot compare history fleet keys advise ");
}

static void install_with_cuda(void)
{
    const char *nvcc = getenv("NVCC");
    if (!nvcc || !*nvcc || *shell(0, "hash cmake pkg-config || true"))
        skip();
    shell(0, "[ -d moved ] || { make -s -C $ROOT install BUILD=$BUILD PREFIX=$PWD/first && mv first moved; }");
}

TEST(the_installed_library_exports_only_its_prefix_and_its_header_is_plain_c)
{
    install_with_cuda();
    const char *exported =
        "countbench_check_edges countbench_convert countbench_count countbench_density "
        "countbench_find_extents countbench_log_count countbench_log_scratch_bytes countbench_log_start "
        "countbench_message countbench_scratch_bytes countbench_version ";
    assert_string_equal(shell(0, "nm -Dj --defined-only moved/lib/libcountbench.so | tr '\\n' ' '"), exported);
    assert_string_equal(shell(0, "nm -gj --defined-only moved/lib/libcountbench.a | tr '\\n' ' '"), exported);
    shell(0, "cc -std=c99 -pedantic-errors -fsyntax-only moved/include/countbench.h && "
             "c++ -std=c++98 -pedantic-errors -fsyntax-only -x c++ moved/include/countbench.h");
}

TEST(programs_and_a_plugin_build_against_an_installed_copy_that_has_moved)
{
    install_with_cuda();
    shell(0, "$ROOT/tests/installed.sh moved");
    assert_has(shell(0, "moved/bin/countbench list --plugin bank_copies.so"), "\nbank_copies ");
    for (const char *const *name =
             (const char *const[]){"count", "count_static", "cmake/count", "cmake/count_static", NULL};
         *name; name++)
        assert_has(shell(4, "CUDA_VISIBLE_DEVICES= ./%s", *name), "count: cannot use the current device: ");
    assert_has(shell(0, "readelf -d count"), "libcountbench.so");
    assert_lacks(shell(0, "readelf -d count_static cmake/count_static"), "libcountbench.so");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(installed_from_the_tarball_it_works_with_the_sources_gone),
        cmocka_unit_test(setup_installs_what_is_missing_and_an_offline_node_can_still_measure),
        cmocka_unit_test(every_command_has_help_with_examples),
        cmocka_unit_test(the_installed_library_exports_only_its_prefix_and_its_header_is_plain_c),
        cmocka_unit_test(programs_and_a_plugin_build_against_an_installed_copy_that_has_moved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
