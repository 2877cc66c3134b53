#include "writer.h"

#include "columns.h"
#include "harness/base/memory.h"
#include "harness/base/random.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* All of the text or none of it. */
static enum status append(const struct run_writer *writer, const char *name, const char *text)
{
    struct path path = path_join(writer->folder.text, name);
    int file = open(path.text, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
    if (file < 0)
        return FAIL(STATUS_MACHINE, "cannot write %s: %s", path.text, strerror(errno));
    off_t before = lseek(file, 0, SEEK_END);
    ssize_t written = 0;
    while (*text && (written = write(file, text, strlen(text))) > 0)
        text += written;
    int error = written < 0 ? errno : 0;
    if (error && ftruncate(file, before) != 0)
        error = errno;
    if (close(file) != 0 && !error)
        error = errno;
    return error ? FAIL(STATUS_MACHINE, "cannot write %s: %s", path.text, strerror(error)) : STATUS_OK;
}

/* Rows in the making. */
struct draft {
    FILE *out;
    char *text;
    size_t length;
};

static void draft_start(struct draft *draft)
{
    draft->out = memory_checked(open_memstream(&draft->text, &draft->length));
}

static enum status append_draft(const struct run_writer *writer, const char *name, struct draft *draft)
{
    fclose(draft->out);
    enum status status = draft->length ? append(writer, name, draft->text) : STATUS_OK;
    free(draft->text);
    return status;
}

static enum status save_environment(const struct run_writer *writer)
{
    struct path path = path_join(writer->folder.text, ENVIRONMENT_FILE);
    struct path draft = path_join(writer->folder.text, ENVIRONMENT_FILE ".new");
    FILE *file;
    TRY(file_create(draft.text, &file));
    fputs("key,value\n", file);
    for (size_t i = 0; i < writer->environment.count; i++) {
        csv_write_text(file, writer->environment.settings[i].key, ',');
        csv_write_text(file, writer->environment.settings[i].value, '\n');
    }
    enum status status = file_finish(draft.text, file);
    if (status == STATUS_OK && rename(draft.text, path.text) != 0)
        status = FAIL(STATUS_MACHINE, "cannot write %s: %s", path.text, strerror(errno));
    unlink(draft.text);
    return status;
}

/* mkdir either makes the folder or fails, on a shared file system too, so two runs never get the same one. */
static enum status make_run_folder(struct run_writer *writer, const char *parent, const char *stamp)
{
    struct path gpu = path_join(parent, text_slug(environment_get(&writer->environment, "gpu")).text);
    struct label driver = text_slug(environment_get(&writer->environment, "driver_version"));
    TRY(folder_make(gpu.text));
    for (uint64_t state = (uint64_t)getpid();;) {
        unsigned tag = random_next(&state) & 0xFFFFFF;
        writer->folder = path_join(gpu.text, text_f("%s-%s-%06x", stamp, driver.text, tag).text);
        if (mkdir(writer->folder.text, 0777) == 0)
            return STATUS_OK;
        if (errno != EEXIST)
            return FAIL(STATUS_MACHINE, "cannot make a folder in %s: %s", gpu.text, strerror(errno));
    }
}

enum status writer_start(struct run_writer *writer, const char *parent)
{
    char started[32], stamp[32];
    struct tm now;
    gmtime_r(&(time_t){time(NULL)}, &now);
    strftime(started, sizeof started, "%Y-%m-%dT%H:%M:%SZ", &now);
    strftime(stamp, sizeof stamp, "%Y%m%dT%H%M%SZ", &now);
    environment_set(&writer->environment, "format_version", text_f("%d", FORMAT_VERSION).text);
    environment_set(&writer->environment, "complete", "false");
    environment_set(&writer->environment, "started", started);
    TRY(make_run_folder(writer, parent, stamp));
    TRY(save_environment(writer));
    TRY(append(writer, METRICS_FILE, "case,process,metric,value\n"));
    struct draft header;
    draft_start(&header);
    columns_write_header(header.out);
    return append_draft(writer, MEASUREMENTS_FILE, &header);
}

enum status writer_add(struct run_writer *writer, const struct bench_case *c, unsigned process,
                       const struct outcome *outcome)
{
    struct workload ranked = case_ranked_workload(c);
    struct label name = case_name(c), ranked_name = workload_name(&ranked);
    struct measurement row = {
        .name = name.text,
        .suite = case_suite(c),
        .sweep = c->sweep.text,
        .workload_name = c->probe ? "" : ranked_name.text,
        .strategy = c->strategy->name,
        .family = c->strategy->family,
        .code_hash = writer->code_hashes ? writer->code_hashes[c->position] : "",
        .exactness = c->strategy->exactness,
        .workload = ranked,
        .events = (double)c->workload.stream.events,
        .process = process,
        .status = outcome->status,
        .note = outcome->note,
        .time_ns = outcome->time_ns,
        .events_per_s = 1e9 * (double)c->workload.stream.events / outcome->time_ns,
        .samples = outcome->samples,
        .spread = outcome->spread,
        .events_lost = (double)outcome->events_lost,
        .scratch_bytes = (double)outcome->plan.scratch_bytes,
        .shared_bytes = (double)outcome->plan.shared_bytes,
        .launched_threads = (double)outcome->plan.blocks * outcome->plan.block,
        .launched_block = outcome->plan.block,
        .clock_mhz = outcome->clock_mhz ? outcome->clock_mhz : NAN,
        .resolution_ns = outcome->resolution_ns,
    };
    struct draft draft;
    draft_start(&draft);
    columns_write_row(draft.out, &row);
    TRY(append_draft(writer, MEASUREMENTS_FILE, &draft));
    writer->rows++;
    return writer_add_metrics(writer, c, process, &outcome->metrics);
}

enum status writer_add_metrics(struct run_writer *writer, const struct bench_case *c, unsigned process,
                               const struct metrics *metrics)
{
    struct draft rows;
    draft_start(&rows);
    for (int i = 0; i < metrics->count; i++) {
        csv_write_text(rows.out, case_name(c).text, ',');
        fprintf(rows.out, "%u,", process);
        csv_write_text(rows.out, metrics->items[i].name, ',');
        fprintf(rows.out, "%.12g\n", metrics->items[i].value);
    }
    return append_draft(writer, METRICS_FILE, &rows);
}

enum status writer_set(struct run_writer *writer, const char *key, const char *value)
{
    environment_set(&writer->environment, key, value);
    return save_environment(writer);
}

enum status writer_complete(struct run_writer *writer)
{
    environment_set(&writer->environment, "rows", text_f("%zu", writer->rows).text);
    return writer_set(writer, "complete", "true");
}
