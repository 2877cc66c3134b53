#include "options.h"

#include "harness/analysis/comparison.h"
#include "harness/base/memory.h"
#include "harness/base/number.h"
#include "harness/device/select.h"
#include "harness/report/formats/wrap.h"

#include <getopt.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>

enum { HELP_COLUMNS = 100, OPTION_COLUMNS = 27 };

struct row {
    const char *name, *argument;
    unsigned commands;
    const char *help;
    enum status (*take)(const struct row *row, const char *text, void *field);
    size_t offset;
    double least, most;
    const char *const *choices;
    enum axis axis;
};

static enum status invalid(const struct row *row, const char *text, const char *valid)
{
    return FAIL(STATUS_USAGE, "--%s: '%s' is not valid; the valid values are %s", row->name, text, valid);
}

static enum status take_flag(const struct row *row, const char *text, void *field)
{
    (void)row, (void)text;
    *(bool *)field = true;
    return STATUS_OK;
}

static enum status take_text(const struct row *row, const char *text, void *field)
{
    *(const char **)field = text;
    return *text ? STATUS_OK : FAIL(STATUS_USAGE, "--%s needs a value that is not empty", row->name);
}

static enum status take_text_once(const struct row *row, const char *text, void *field)
{
    const char *earlier = *(const char **)field;
    if (earlier && !text_equal(earlier, text))
        return FAIL(STATUS_USAGE, "--%s is given twice, as '%s' and '%s'; it takes one", row->name, earlier, text);
    return take_text(row, text, field);
}

static enum status take_another(const struct row *row, const char *text, void *field)
{
    struct repeated *list = field;
    if (list->count == LENGTH(list->values))
        return FAIL(STATUS_USAGE, "--%s may be given at most %zu times", row->name, list->count);
    return take_text(row, text, &list->values[list->count++]);
}

static enum status take_axis(const struct row *row, const char *text, void *field)
{
    text = row->argument ? text : "true";
    ((const char **)field)[row->axis] = text;
    return axis_parse(row->axis, text, &(struct axis_values){0});
}

static enum status take_number(const struct row *row, const char *text, void *field)
{
    double *value = field;
    bool whole = text_equal(row->argument, "N");
    if (number_parse(text, value) && *value >= row->least && *value <= row->most && (!whole || *value == floor(*value)))
        return STATUS_OK;
    return invalid(
        row, text,
        text_f("%snumbers from %g to %s", whole ? "whole " : "", row->least, text_count(row->most).text).text);
}

static enum status take_choice(const struct row *row, const char *text, void *field)
{
    *(int *)field = text_index(row->choices, text);
    return *(int *)field >= 0 ? STATUS_OK : invalid(row, text, text_joined(row->choices).text);
}

static enum status take_device(const struct row *row, const char *text, void *field)
{
    bool for_run = row->commands == FOR_RUN, all = for_run && text_equal(text, "all");
    double index = all ? DEVICE_ALL : DEVICE_CPU;
    if (!all && !text_equal(text, "cpu") && !(number_parse(text, &index) && index < 1000 && index == floor(index)))
        return invalid(row, text, text_f("cpu, or a GPU's number from 0%s", for_run ? ", or all" : "").text);
    *(int *)field = (int)index;
    return STATUS_OK;
}

#define INTO(field) .offset = offsetof(struct options, field)
#define MEASURING (FOR_RUN | FOR_ADVISE)
#define JUDGING (FOR_COMPARE | FOR_HISTORY | FOR_FLEET)
#define KEY_FILES (MEASURING | FOR_KEYS)

/* clang-format off */
static const struct row rows[] = {
    {"quick", NULL, FOR_RUN, "a short run: a few workloads, in 3 processes", take_flag, INTO(quick)},
    {"full", NULL, FOR_RUN, "the default sweeps, and more sizes and types", take_flag, INTO(full)},
    {"quick", NULL, FOR_VERIFY, "only the small inputs, as for compute-sanitizer", take_flag, INTO(quick)},
    {"full", NULL, FOR_VERIFY, "on the CPU, also check the longest inputs (a GPU always does)", take_flag, INTO(full)},
    {"suite", "LIST", FOR_RUN | FOR_COMPARE, "only these parts: counting (the strategies), primitives (single atomic instructions), hazards (bugs that give wrong counts)", take_text, INTO(suites)},
    {"kind", "LIST", FOR_VERIFY, "only these kinds of input: plain, types, bins, weights, simulated, dimensions, rows, ranks", take_text, INTO(kinds)},
    {"sweep", "LIST", FOR_RUN | FOR_COMPARE, "only these sets of workloads, such as counters or in_kernel; `list` names them", take_text, INTO(sweeps)},
    {"strategy", "LIST", MEASURING | FOR_COMPARE | FOR_VERIFY, "only these ways to count; `list` names them", take_text, INTO(strategies)},
    {"case", "LIST", FOR_RUN | FOR_COMPARE, "only the cases of these names, out of a stored run", take_text, INTO(cases)},
    {NULL, "LIST", MEASURING | FOR_COMPARE | FOR_VERIFY, NULL, take_axis, INTO(axes)}, /* stands for every axis that has a flag */
    {"keys", "FILE", MEASURING, "measure the keys in this file; - is standard input", take_text_once, INTO(keys.path)},
    {"key-format", "FORMAT", KEY_FILES, "u8 to u64, i8 to i64, f16, bf16, f32, f64 (raw), npy, text (default: by the extension)", take_choice, INTO(keys.format), .choices = key_format_names},
    {"column", "NAME|N", KEY_FILES, "the column of a table that holds the keys, or one for each dimension; numbers start at 1", take_text_once, INTO(keys.column)},
    {"header", "yes|no", KEY_FILES, "whether a table's first row names its columns (default: guess)", take_choice, INTO(keys.header), .choices = (const char *const[]){"guess", "yes", "no", NULL}},
    {"counters", "N", FOR_KEYS, "keys outside 0..N-1 are not counted; floats fall into N bins", take_axis, INTO(axes), .axis = AXIS_COUNTERS},
    {"key-type", "TYPE", FOR_KEYS, "the type to hold the keys in (default: the file's own)", take_axis, INTO(axes), .axis = AXIS_KEY_TYPE},
    {"weights", "TYPE", FOR_KEYS, "the type to hold the weights in (default: what they need)", take_axis, INTO(axes), .axis = AXIS_WEIGHTS},
    {"range", "LOW,HIGH", KEY_FILES, "the range of the even bins; with it, integers fall into bins too", take_text, INTO(range)},
    {"edge-file", "FILE", KEY_FILES, "the edges of uneven bins for the key file, in rising order; -inf and inf may be among them", take_text_once, INTO(keys.edge_path)},
    {"edge-format", "FORMAT", KEY_FILES, "as --key-format, for --edge-file", take_choice, INTO(keys.edge_format), .choices = key_format_names},
    {"rows", "N", FOR_KEYS, "the file holds N rows of equal length, each counted on its own", take_axis, INTO(axes), .axis = AXIS_ROWS},
    {"dimensions", "N", FOR_KEYS, "each event has N values, side by side", take_axis, INTO(axes), .axis = AXIS_DIMENSIONS},
    {"weight-file", "FILE", KEY_FILES, "a weight for each key of the key file", take_text_once, INTO(keys.weight_path)},
    {"weight-format", "FORMAT", KEY_FILES, "as --key-format, for --weight-file", take_choice, INTO(keys.weight_format), .choices = key_format_names},
    {"weight-column", "NAME|N", KEY_FILES, "the column that holds the weights, in --weight-file or else in the key file", take_text_once, INTO(keys.weight_column)},
    {"like", "CARD", FOR_VERIFY, "keep to another card's limits, such as those of a t4; this checks totals, not speed", take_text, INTO(like)},
    {"plugin", "FILE.so", MEASURING | FOR_LIST | FOR_VERIFY, "add the strategies of a plug-in; may be repeated", take_another, INTO(plugins)},
    {"in-kernel", NULL, FOR_ADVISE, "rank the ways to count inside your own kernel; see --shared-bytes and --threads", take_flag, INTO(in_kernel)},
    {"nonzero", NULL, KEY_FILES, "count the file's non-zero elements, on one counter", take_flag, INTO(keys.nonzero)},
    {"jit", NULL, FOR_RUN | FOR_VERIFY, "have the driver compile every kernel from PTX", take_flag, INTO(jit)},
    {"profile", NULL, FOR_RUN, "also read the GPU's hardware counters, in a process that is not timed", take_flag, INTO(profile)},
    {"processes", "N", MEASURING, "fresh processes that each measure every case (default 5; more for noisy GPU cases)", take_number, INTO(processes), 1, 1000},
    {"max-scratch", "BYTES", FOR_VERIFY, "skip what needs more scratch memory (default 16GiB; quick, 256MiB)", take_number, INTO(scratch_bytes_max), 0, 0x1p50},
    {"max-scratch", "BYTES", MEASURING, "skip what needs more scratch memory (default 4GiB)", take_number, INTO(scratch_bytes_max), 0, 0x1p50},
    {"timeout", "SECONDS", MEASURING | FOR_VERIFY, "give up on a case after this long (default 120)", take_number, INTO(timeout_s), 0.01, 86400},
    {"device", "N|cpu|all", FOR_RUN, "default: GPU 0, or the CPU where there is no sign of a GPU; all is each GPU in turn", take_device, INTO(device)},
    {"device", "N|cpu", FOR_ADVISE | FOR_VERIFY, "default: GPU 0, or the CPU where there is no sign of a GPU", take_device, INTO(device)},
    {"expect-driver", "VERSION", FOR_RUN, "stop with status 4 if another driver is loaded", take_text, INTO(expected_driver)},
    {"baseline", "RUN", FOR_RUN, "measure the cases of RUN again, and exit with 1 if any is slower", take_text, INTO(baseline)},
    {"draw-changes", "DIR", FOR_RUN, "with --baseline, draw the changes there", take_text, INTO(draw_changes)},
    {"threshold", "PERCENT", FOR_RUN | FOR_PLOT | JUDGING, "the smallest slowdown that fails (default 2)", take_number, INTO(threshold_percent), 0.01, 1000},
    {"across-models", NULL, FOR_COMPARE, "give the ratios of two runs' times, and no verdict", take_flag, INTO(across_models)},
    {"check", NULL, FOR_HISTORY, "exit with 1 if the newest driver is slower", take_flag, INTO(check)},
    {"format", "FORMAT", JUDGING, "text, markdown, csv, json, junit", take_choice, INTO(format), .choices = (const char *const[]){"text", "markdown", "csv", "json", "junit", NULL}},
    {"format", "FORMAT", FOR_ADVISE, "text, markdown, csv", take_choice, INTO(format), .choices = format_names},
    {"out", "DIR", FOR_COMPARE, "also draw the changes there", take_text, INTO(out)},
    {"out", "DIR", FOR_FLEET, "also draw the cards side by side there", take_text, INTO(out)},
    {"out", "DIR", FOR_HISTORY, "where the charts go (default plots/history)", take_text, INTO(out)},
    {"out", "DIR", FOR_RUN, "where the run's folder is made (default results)", take_text, INTO(out)},
    {"out", "DIR", FOR_ADVISE, "keep the measurements there, as a run", take_text, INTO(out)},
    {"out", "DIR", FOR_PLOT, "where the pages and pictures go (default plots)", take_text, INTO(out)},
    {"history", "DIR", FOR_PLOT, "compare drivers using the runs in DIR, which get no pages of their own", take_text, INTO(history)},
    {"help", NULL, ~0u, "show this help", take_flag, INTO(help)},
};
/* clang-format on */

struct command_rows {
    struct row rows[LENGTH(rows) + AXES];
    size_t count;
};

static struct command_rows rows_of(enum command_bit command)
{
    struct command_rows own = {0};
    for (const struct row *row = rows; row < rows + LENGTH(rows); row++) {
        if (row->commands & command && row->name)
            own.rows[own.count++] = *row;
        for (enum axis axis = 0; row->commands & command && !row->name && axis < AXES; axis++) {
            const struct axis_row *about = &axis_table[axis];
            const char *argument = about->type == FIELD_BOOL ? NULL : command == FOR_ADVISE ? "VALUE" : row->argument;
            if (about->flag)
                own.rows[own.count++] =
                    (struct row){about->flag, argument, command, about->help, row->take, row->offset, .axis = axis};
        }
    }
    return own;
}

static enum status reject(const struct command_rows *own, int problem, const char *argument)
{
    char valid[1024] = "";
    for (size_t i = 0; i < own->count; i++)
        TEXT_APPEND(valid, " --%s", own->rows[i].name);
    if (problem == ':')
        return FAIL(STATUS_USAGE, "%s needs a value; see --help", argument);
    bool is_short = optopt > 0 && optopt < UCHAR_MAX;
    return FAIL(STATUS_USAGE, "%s is not an option here; the options are%s",
                is_short ? text_f("-%c", optopt).text : argument, valid);
}

enum status options_parse(enum command_bit command, int argc, char **argv, struct options *options)
{
    enum { FIRST_ROW = 256 };
    const struct command_rows own = rows_of(command);
    struct option table[LENGTH(own.rows) + 1] = {0};
    for (size_t i = 0; i < own.count; i++)
        table[i] = (struct option){own.rows[i].name, own.rows[i].argument != NULL, NULL, FIRST_ROW + (int)i};
    *options = (struct options){
        .device = DEVICE_AUTOMATIC,
        .scratch_bytes_max = NAN,
        .timeout_s = 120,
        .threshold_percent = THRESHOLD_PERCENT_DEFAULT,
        .keys = {.format = KEYS_BY_EXTENSION, .edge_format = KEYS_BY_EXTENSION, .weight_format = KEYS_BY_EXTENSION},
        .arguments = argv};
    optind = 0;
    for (int found; (found = getopt_long(argc, argv, ":h", table, NULL)) != -1;) {
        if (found == 'h')
            options->help = true;
        else if (found < FIRST_ROW)
            return reject(&own, found, argv[optind - 1]);
        else {
            const struct row *row = &own.rows[found - FIRST_ROW];
            TRY(row->take(row, optarg, (char *)options + row->offset));
        }
    }
    if (isnan(options->scratch_bytes_max))
        options->scratch_bytes_max = command != FOR_VERIFY ? 0x1p32 : options->quick ? 0x1p28 : 0x1p34;
    options->operands = argv + optind;
    options->operand_count = argc - optind;
    if (options->quick && options->full)
        return FAIL(STATUS_USAGE, "--quick and --full exclude each other");
    return STATUS_OK;
}

void options_print_help(enum command_bit command, FILE *out)
{
    const struct command_rows own = rows_of(command);
    for (const struct row *row = own.rows; row < own.rows + own.count; row++) {
        bool has_names = row->take == take_axis && row->argument && axis_table[row->axis].names;
        struct label option = text_f("  --%s %s", row->name, row->argument ? row->argument : "");
        char *help =
            text_new("%s%s%s", row->help, has_names ? ": " : "", has_names ? axis_valid_values(row->axis).text : "");
        char *wrapped = wrap_text(help, HELP_COLUMNS - OPTION_COLUMNS);
        for (char *rest = wrapped, *line; (line = strsep(&rest, "\n"));)
            fprintf(out, "%-*s%s\n", OPTION_COLUMNS, line == wrapped ? option.text : "", line);
        free(wrapped);
        free(help);
    }
}

enum status options_check_list(const char *flag, const char *list, const char *const *valid)
{
    for (const char *item = list; item; item = strchr(item, ',') ? strchr(item, ',') + 1 : NULL) {
        struct label name = text_f("%.*s", (int)strcspn(item, ","), item);
        if (text_index(valid, name.text) >= 0)
            continue;
        failure_set("--%s: '%s' is not valid here; the valid values are %s", flag, name.text, *valid ? *valid : "none");
        while (*valid && *++valid)
            failure_set("%s, %s", failure_text(), *valid);
        return STATUS_USAGE;
    }
    return STATUS_OK;
}
