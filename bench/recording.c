#include "recording.h"

#include "harness/base/clock.h"
#include "harness/base/embedded.h"
#include "harness/base/memory.h"

#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <unistd.h>

/* Between two runs that are this sure of a case, 2% is 4.7 standard errors. */
#define SETTLED_ERROR 0.003
#define SETTLING_PROCESSES_MAX 60

static char last_words[PATH_MAX + 128];

/* The files are always in order, so there is nothing to do but say so. */
static void on_interrupt(int number)
{
    ssize_t ignored = write(STDERR_FILENO, last_words, strlen(last_words));
    (void)ignored;
    raise(number);
}

static void set_interrupt_handler(void (*handler)(int))
{
    for (const int *number = (const int[]){SIGINT, SIGTERM, SIGHUP, 0}; *number; number++) {
        struct sigaction before;
        sigaction(*number, NULL, &before);
        if (*number != SIGHUP || before.sa_handler != SIG_IGN) /* nohup */
            sigaction(*number, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESETHAND}, NULL);
    }
}

struct measure_settings recording_settings(const struct options *options, enum purpose purpose)
{
    return (struct measure_settings){purpose, options->jit, (uint64_t)options->scratch_bytes_max, options->timeout_s};
}

enum status recording_prepare(struct recording *recording, const struct options *options)
{
    *recording = (struct recording){.settings = recording_settings(options, TO_TIME)};
    if (options->keys.path)
        TRY(key_file_load(&options->keys, &recording->file));
    else if (options->keys.nonzero || options->keys.column || options->keys.format != KEYS_BY_EXTENSION)
        return FAIL(STATUS_USAGE, "--nonzero, --column and --key-format describe a file; name it with --keys");
    TRY(target_select(options->device, &recording->target));
    const char *driver = device_fact_value(&recording->target.facts, "driver_version");
    if (options->expected_driver && !text_equal(options->expected_driver, driver))
        return FAIL(STATUS_MACHINE, "expected driver %s, but the one loaded is %s", options->expected_driver, driver);
    return STATUS_OK;
}

static void describe(struct recording *recording, const struct options *options)
{
    struct environment *environment = &recording->writer.environment;
    const struct device_facts *facts = &recording->target.facts;
    struct utsname system;
    char command[4096] = "countbench";
    uname(&system);
    for (char **argument = options->arguments; *argument; argument++) {
        char *word = text_for_shell(*argument);
        TEXT_APPEND(command, " %s", word);
        free(word);
    }

    /* The writer gives these their values; they are set here so that they come first. */
    environment_set(environment, "format_version", "");
    environment_set(environment, "complete", "");
    environment_set(environment, "device", recording->target.device->kind);
    for (int i = 0; i < facts->count; i++)
        environment_set(environment, facts->facts[i].key, facts->facts[i].value);
    environment_set(environment, "host", target_host().text);
    environment_set(environment, "os", text_f("%s %s", system.sysname, system.release).text);
    environment_set(environment, "countbench_version", embedded_version);
    environment_set(environment, "kernel_hash", text_f("sha256:%s", embedded_kernel_hash).text);
    environment_set(environment, "kernel_flags", embedded_kernel_flags);
    environment_set(environment, "max_scratch_bytes", text_f("%.0f", options->scratch_bytes_max).text);
    environment_set(environment, "command", command);
    if (options->jit)
        environment_set(environment, "code", "forced JIT");
    if (options->keys.path) {
        environment_set(environment, "key_file", options->keys.path);
        environment_set(environment, "key_file_events", text_f("%zu", (size_t)recording->file.count).text);
    }
}

enum status recording_start(struct recording *recording, const struct options *options, const char *parent)
{
    recording->log_times = memory_zeroed(recording->list.count, sizeof *recording->log_times);
    for (size_t i = 0; i < recording->list.count; i++)
        recording->list.cases[i].position = i;
    describe(recording, options);
    TRY(writer_start(&recording->writer, parent));
    TEXT_SET(last_words, "\ncountbench: interrupted; the finished rows are in %s, marked incomplete\n",
             recording->writer.folder.text);
    set_interrupt_handler(on_interrupt);
    fprintf(stderr, "Measuring %zu cases on %s.\n", recording->list.count,
            device_fact_value(&recording->target.facts, "gpu"));
    if (strtol(device_fact_value(&recording->target.facts, "other_processes"), NULL, 10) > 0)
        fputs("Another process is using this GPU, which will disturb the times.\n", stderr);
    return references_make(&recording->references, &recording->list, recording->target.facts.memory_bytes);
}

static enum status record_outcome(void *context, const struct bench_case *c, const struct outcome *outcome)
{
    struct recording *recording = context;
    if (outcome->status > recording->worst)
        recording->worst = outcome->status;
    if (outcome->status >= CASE_FAILED) {
        progress_clear();
        fprintf(stderr, "%s: %s: %s\n", case_status_names[outcome->status], case_name(c).text, outcome->note);
    }
    if (outcome->status == CASE_OK)
        moments_add(&recording->log_times[c->position], log(outcome->time_ns));
    progress_step(&recording->progress);
    return writer_add(&recording->writer, c, recording->processes, outcome);
}

enum status recording_measure(struct recording *recording, const struct case_list *cases, unsigned processes)
{
    struct supervision supervision = {&recording->target, recording->settings, record_outcome, recording};
    enum status status = STATUS_OK;
    progress_start(&recording->progress, processes * cases->count);
    for (unsigned last = recording->processes + processes; status == STATUS_OK && recording->processes < last;) {
        progress_pass(&recording->progress,
                      text_f("process %u of %u, %zu cases", ++recording->processes, last, cases->count).text);
        status = supervise_pass(&supervision, cases);
    }
    progress_clear();
    if (status != STATUS_OK)
        failure_set("%s; the finished rows are in %s, marked incomplete", failure_text(),
                    recording->writer.folder.text);
    return status;
}

/* The standard error of a case's mean log time, if its time gates and it may have more processes; otherwise 0. */
static double reducible_error(const struct recording *recording, size_t position)
{
    const struct bench_case *c = &recording->list.cases[position];
    const struct moments *times = &recording->log_times[position];
    if (!time_gates(c->strategy->exactness, case_suite(c)) || !times->count || times->count >= SETTLING_PROCESSES_MAX)
        return 0;
    /* A case that will be judged more coarsely than 2% can do with that much more error. */
    double coarseness = fmax(1, recording->target.device->resolution_ns[c->workload.timing] / exp(times->mean) / 0.02);
    return sqrt(moments_variance(times) / times->count) / coarseness;
}

enum status recording_settle(struct recording *recording, double budget_ns)
{
    struct case_list noisy = {memory_zeroed(recording->list.count, sizeof *noisy.cases), 0};
    enum status status = STATUS_OK;
    for (double end_ns = clock_now_ns() + budget_ns; status == STATUS_OK && clock_now_ns() < end_ns;) {
        /* The time goes to the worst first, since one noisy case is enough to leave a comparison open. */
        double worst = 0;
        for (size_t i = 0; i < recording->list.count; i++)
            worst = fmax(worst, reducible_error(recording, i));
        noisy.count = 0;
        for (size_t i = 0; i < recording->list.count; i++)
            if (reducible_error(recording, i) > fmax(SETTLED_ERROR, fmin(worst / 2, 2 * SETTLED_ERROR)))
                noisy.cases[noisy.count++] = recording->list.cases[i];
        if (!noisy.count || recording->worst >= CASE_FAILED)
            break;
        status = recording_measure(recording, &noisy, 1);
    }
    free(noisy.cases);
    return status;
}

enum status recording_complete(struct recording *recording)
{
    set_interrupt_handler(SIG_DFL);
    environment_set(&recording->writer.environment, "processes", text_f("%u", recording->processes).text);
    return writer_complete(&recording->writer);
}

void recording_free(struct recording *recording)
{
    references_free(&recording->references);
    environment_free(&recording->writer.environment);
    free(recording->log_times);
    free(recording->list.cases);
    free(recording->file.keys);
}
