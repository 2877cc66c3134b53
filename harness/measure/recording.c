#include "recording.h"

#include "code_hash.h"
#include "harness/base/embedded.h"
#include "harness/base/memory.h"
#include "harness/results/gating.h"

#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <unistd.h>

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

static void add_facts(struct environment *environment, const struct device_facts *facts)
{
    for (int i = 0; i < facts->count; i++)
        environment_set(environment, facts->facts[i].key, facts->facts[i].value);
}

static void describe(struct recording *recording)
{
    struct environment *environment = &recording->writer.environment;
    struct utsname system;
    char command[4096] = "countbench";
    uname(&system);
    for (char **argument = recording->arguments; *argument; argument++) {
        char *word = text_for_shell(*argument);
        TEXT_APPEND(command, " %s", word);
        free(word);
    }

    /* The writer gives these their values; they are set here so that they come first. */
    environment_set(environment, "format_version", "");
    environment_set(environment, "complete", "");
    environment_set(environment, "device", recording->target.device->kind);
    add_facts(environment, &recording->target.facts);
    environment_set(environment, "host", target_host().text);
    environment_set(environment, "os", text_f("%s %s", system.sysname, system.release).text);
    environment_set(environment, "countbench_version", embedded_version);
    environment_set(environment, "kernel_hash", text_f("sha256:%s", embedded_kernel_hash).text);
    environment_set(environment, "kernel_flags", embedded_kernel_flags);
    environment_set(environment, "max_scratch_bytes",
                    text_f("%zu", (size_t)recording->settings.scratch_bytes_max).text);
    environment_set(environment, "command", command);
    if (recording->settings.jit)
        environment_set(environment, "code", "forced JIT");
    if (recording->key_path) {
        environment_set(environment, "key_file", recording->key_path);
        environment_set(environment, "key_file_events", text_f("%zu", (size_t)recording->file.count).text);
    }
}

static void number_cases(struct recording *recording)
{
    size_t count = recording->list.count;
    recording->log_times = memory_zeroed(count, sizeof *recording->log_times);
    recording->noise = memory_zeroed(count, sizeof *recording->noise);
    recording->gates = memory_zeroed(count, sizeof *recording->gates);
    recording->writer.code_hashes = memory_zeroed(count, sizeof *recording->writer.code_hashes);
    for (size_t i = 0; i < count; i++) {
        struct bench_case *c = &recording->list.cases[i];
        c->position = i;
        recording->gates[i] = time_gates(c->strategy->exactness, case_suite(c));
        recording->writer.code_hashes[i] = code_hash_of(c);
    }
}

static void note_company(const struct device_facts *facts, const char *key, const char *warning)
{
    if (strtol(device_fact_value(facts, key), NULL, 10) > 0)
        fprintf(stderr, "%s\n", warning);
}

enum status recording_start(struct recording *recording, const char *parent)
{
    number_cases(recording);
    describe(recording);
    TRY(writer_start(&recording->writer, parent));
    TEXT_SET(last_words, "\ncountbench: interrupted; the finished rows are in %s, marked incomplete\n",
             recording->writer.folder.text);
    set_interrupt_handler(on_interrupt);
    fprintf(stderr, "Measuring %zu cases on %s.\n", recording->list.count,
            device_fact_value(&recording->target.facts, "gpu"));
    note_company(&recording->target.facts, "other_processes",
                 "Another process is using this GPU, which will disturb the times.");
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
    if (outcome->status == CASE_OK) {
        moments_add(&recording->log_times[c->position], log(outcome->time_ns));
        noise_add(&recording->noise[c->position], outcome->spread, outcome->samples, outcome->resolution_ns);
    }
    progress_step(&recording->progress);
    return writer_add(&recording->writer, c, recording->processes, outcome);
}

enum status recording_measure(struct recording *recording, const struct case_list *cases, unsigned processes)
{
    struct supervision supervision = {&recording->target, recording->settings, record_outcome, recording};
    enum status status = STATUS_OK;
    progress_start(&recording->progress, processes * cases->count);
    bool extra = recording->processes; /* nobody knows how many of those there will be */
    for (unsigned i = 1; status == STATUS_OK && i <= processes; i++) {
        recording->processes++;
        struct label which = extra ? text_f("extra process") : text_f("process %u of %u", i, processes);
        progress_pass(&recording->progress, text_f("%s, %zu cases", which.text, cases->count).text);
        status = supervise_pass(&supervision, cases);
    }
    progress_clear();
    if (status != STATUS_OK)
        failure_set("%s; the finished rows are in %s, marked incomplete", failure_text(),
                    recording->writer.folder.text);
    return status;
}

enum status recording_complete(struct recording *recording)
{
    struct device_facts closing = target_closing_facts(&recording->target);
    add_facts(&recording->writer.environment, &closing);
    note_company(&closing, "other_processes_at_end",
                 "Another process is using this GPU, and may have disturbed the times.");
    set_interrupt_handler(SIG_DFL);
    environment_set(&recording->writer.environment, "processes", text_f("%u", recording->processes).text);
    return writer_complete(&recording->writer);
}

void recording_free(struct recording *recording)
{
    references_free(&recording->references);
    environment_free(&recording->writer.environment);
    for (size_t i = 0; recording->writer.code_hashes && i < recording->list.count; i++)
        free(recording->writer.code_hashes[i]);
    free(recording->writer.code_hashes);
    free(recording->log_times);
    free(recording->noise);
    free(recording->gates);
    free(recording->list.cases);
    key_array_free(&recording->file);
}
