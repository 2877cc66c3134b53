#include "commands/commands.h"

#include "harness/base/embedded.h"
#include "harness/base/memory.h"
#include "harness/base/text.h"
#include "plugins.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>

static const struct command {
    const char *name, *operands;
    int operands_min, operands_max;
    enum command_bit bit;
    enum status (*function)(const struct options *options);
    const char *summary, *examples;
} commands[] = {
    {"list", "", 0, 0, FOR_LIST, command_list,
     "List the strategies (ways to count) and the sweeps (sets of workloads).", "  countbench list\n"},
    {"run", "", 0, 0, FOR_RUN, command_run,
     "Time the strategies and save the run. The last line printed is its folder.",
     "  countbench run --quick\n"
     "  countbench run --source memory                      # stored keys, by counters and distribution\n"
     "  countbench run --counters 60000 --distribution zipf --strategy global_atomic,cub\n"
     "  countbench run --baseline results/GPU/RUN --expect-driver 595.45.04\n"
     "  countbench run --keys book.txt --key-format u8\n"},
    {"verify", "", 0, 0, FOR_VERIFY, command_verify,
     "Check that every exact strategy counts awkward inputs right. Nothing is timed.",
     "  countbench verify\n"
     "  countbench verify --kind rows,dimensions --key-type i64 --strategy auto\n"
     "  compute-sanitizer --tool racecheck countbench verify --quick\n"},
    {"plot", " RUN...", 1, INT_MAX, FOR_PLOT, command_plot,
     "Make an HTML report with plots, from runs or folders of runs.", "  countbench plot results --out plots\n"},
    {"compare", " OLD NEW", 2, 2, FOR_COMPARE, command_compare,
     "Say whether NEW is slower than OLD: two runs, or two folders paired by GPU.",
     "  countbench compare results/GPU/RUN1 results/GPU/RUN2\n"
     "  countbench compare before/ after/ --threshold 5 --format markdown --out plots/rollout\n"},
    {"history", " DIR", 1, 1, FOR_HISTORY, command_history,
     "Show how each GPU model's times changed from driver to driver.", "  countbench history results\n"},
    {"fleet", " DIR", 1, 1, FOR_FLEET, command_fleet,
     "Find GPUs that miscount, or are slower than others of the same model.", "  countbench fleet /shared/results\n"},
    {"keys", " FILE", 1, 1, FOR_KEYS, command_keys, "Describe the keys in a file; - is standard input.",
     "  countbench keys pixels.npy\n"
     "  countbench keys visits.csv --column page_id\n"},
    {"advise", "", 0, 0, FOR_ADVISE, command_advise,
     "Find the fastest way to count your own workload, and print code to paste.",
     "  countbench advise --keys pixels.npy\n"
     "  countbench advise --counters 60000 --distribution zipf --events 1e7\n"
     "  countbench advise --in-kernel --counters 60000 --shared-bytes 8KiB --threads 1e7\n"},
};

static void print_overview(FILE *out)
{
    fputs("countbench finds the fastest correct way to count on a GPU: histograms, bincounts and tallies.\n\nUsage: "
          "countbench COMMAND [OPTION]...\n\n",
          out);
    for (const struct command *command = commands; command < commands + LENGTH(commands); command++)
        fprintf(out, "  %-9s%s\n", command->name, command->summary);
    fputs("\nTo start, try `countbench run --quick` and then `countbench plot results`.\n"
          "`countbench COMMAND --help` gives options and examples; `countbench --version` the version.\n"
          "A LIST has commas between its items. Numbers may be written as 1e7, 2^28 or 8KiB.\n"
          "Exit status: 0 fine, 1 a regression or a miscount, 2 bad usage or input, 3 the results allow no verdict,\n"
          "4 the device or the machine failed.\n",
          out);
}

static enum status run_command(const struct command *command, int argc, char **argv)
{
    struct options options;
    struct label usage = text_f("countbench %s%s [OPTION]...", command->name, command->operands);
    TRY(options_parse(command->bit, argc, argv, &options));
    if (options.help) {
        printf("Usage: %s\n%s\n\n", usage.text, command->summary);
        options_print_help(command->bit, stdout);
        printf("\nExamples:\n%s", command->examples);
        return STATUS_OK;
    }
    if (options.operand_count > command->operands_max)
        return FAIL(STATUS_USAGE, "'%s' is one argument too many; usage: %s", options.operands[command->operands_max],
                    usage.text);
    if (options.operand_count < command->operands_min)
        return FAIL(STATUS_USAGE, "an argument is missing; usage: %s", usage.text);
    TRY(plugins_load(options.plugins.values, options.plugins.count));
    return command->function(&options);
}

static enum status dispatch(int argc, char **argv)
{
    if (argc < 2) {
        print_overview(stderr);
        return FAIL(STATUS_USAGE, "name a command");
    }
    struct label names = {""};
    for (const struct command *command = commands; command < commands + LENGTH(commands); command++) {
        if (text_equal(argv[1], command->name))
            return run_command(command, argc - 1, argv + 1);
        TEXT_JOIN(names.text, ", ", "%s", command->name);
    }
    if (text_equal(argv[1], "--version"))
        printf("countbench %s\n", embedded_version);
    else if (text_listed("--help,-h,help", argv[1]))
        print_overview(stdout);
    else
        return FAIL(STATUS_USAGE, "'%s' is not a command; the commands are %s", argv[1], names.text);
    return STATUS_OK;
}

int main(int argc, char **argv)
{
    signal(SIGXFSZ, SIG_IGN); /* a file size limit should fail like a full disk */
    enum status status = dispatch(argc, argv);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == STATUS_OK)
        status = FAIL(STATUS_MACHINE, "cannot write the output: %s", strerror(errno));
    if (status != STATUS_OK)
        fprintf(stderr, "countbench: %s\n", failure_text());
    return (int)status;
}
