/* The tarball, the installed program, the help, and the examples. */
#include "support/support.h"

#include <unistd.h>

TEST(installed_from_the_tarball_it_works_with_the_sources_gone)
{
    assert_has(shell(0, "make -s -C $ROOT dist BUILD=$PWD && tar -xf countbench-*.tar.gz && "
                        "make -s -C countbench-*/ install NVCC= CFLAGS=-O0 DESTDIR=\"$PWD/st age\" PREFIX=/opt && rm "
                        "-r countbench-*"),
               "built the CPU part only");
    shell(0, "mkdir elsewhere && cd elsewhere && PATH=\"$PWD/../st age/opt/bin:$PATH\" && "
             "countbench plot $(countbench run --device cpu --counters 2,3 --events 99 --processes 1 | tail -n 1) && "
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
    assert_lacks(set_up(0, "cc c++ make gnuplot", 0), "apt-get");
    assert_has(set_up(0, "cc c++ make", 0), "--no-install-recommends gnuplot-nox\n");
    assert_has(set_up(0, "cc c++ make", 100), "yourself: gnuplot-nox\n");
    assert_has(set_up(1, "cc c++ gnuplot", 100), "yourself: make\n");
}

TEST(every_command_has_help_with_examples)
{
    assert_has(shell(0, "countbench --version"), "countbench 0.");
    assert_string_equal(shell(0, "for c in $(countbench --help | awk '/^  [a-z]/ {print $1}'); do "
                                 "countbench $c --help | grep -q \"^  countbench $c\" && printf '%%s ' $c; done"),
                        "list run verify plot compare history fleet keys advise ");
}

TEST(a_new_strategy_needs_one_file_and_one_line)
{
    if (access(text_f("%s/examples/countbench", getenv("BUILD")).text, X_OK) != 0)
        skip();
    assert_has(shell(0, "$BUILD/examples/countbench list"), "bank_copies");
    assert_lacks(shell(0, "$BUILD/countbench list"), "bank_copies");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(installed_from_the_tarball_it_works_with_the_sources_gone),
        cmocka_unit_test(setup_installs_what_is_missing_and_an_offline_node_can_still_measure),
        cmocka_unit_test(every_command_has_help_with_examples),
        cmocka_unit_test(a_new_strategy_needs_one_file_and_one_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
