#include "writer.h"

#include "csv.h"
#include "harness/base/memory.h"
#include "harness/base/random.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static const char measurements_header[] =
    "case,suite,sweep,workload,strategy,family,exactness,source,distribution,counters,counter_type,hit_rate,events,"
    "workload_events,threads,block,timing,code,process,status,time_ns,events_per_s,samples,spread,events_lost,"
    "scratch_bytes,shared_bytes,launched_threads,launched_block,sm_clock_mhz,resolution_ns,note\n";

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
    return append(writer, MEASUREMENTS_FILE, measurements_header);
}

static void print_case(FILE *row, const struct bench_case *c)
{
    const struct workload *w = &c->workload;
    csv_write_text(row, case_name(c).text, ',');
    csv_write_text(row, case_suite(c), ',');
    csv_write_text(row, c->sweep.text, ',');
    csv_write_text(row, c->probe ? "" : case_workload_name(c).text, ',');
    csv_write_text(row, c->strategy->name, ',');
    csv_write_text(row, c->strategy->family, ',');
    if (c->probe) {
        fprintf(row, "%s,,,,,,%" PRIu64 ",,,,device,default,", exactness_names[c->strategy->exactness],
                w->stream.events);
        return;
    }
    fprintf(row, "%s,%s,%s,%u,%s,%.9g,%" PRIu64 ",%" PRIu64 ",%u,%u,%s,%s,", exactness_names[c->strategy->exactness],
            source_names[w->source], distribution_names[w->stream.distribution], w->stream.counters,
            counter_type_names[w->counter_type], w->stream.hit_rate, w->stream.events, c->workload_events, w->threads,
            w->block, timing_names[w->timing], w->jit ? "jit" : "default");
}

/* Only a case that passed its check, or is known to be lossy, gets a time. */
static void print_outcome(FILE *row, const struct bench_case *c, const struct outcome *o)
{
    fprintf(row, "%s,", case_status_names[o->status]);
    if (o->status <= CASE_LOSSY)
        fprintf(row, "%.1f,%.0f,%u,%.5f,%" PRIu64 ",%zu,%zu,%" PRIu64 ",%u,%s,%.0f,", o->time_ns,
                1e9 * (double)c->workload.stream.events / o->time_ns, o->samples, o->spread, o->events_lost,
                o->plan.scratch_bytes, o->plan.shared_bytes, (uint64_t)o->plan.blocks * o->plan.block, o->plan.block,
                o->clock_mhz ? text_f("%.0f", o->clock_mhz).text : "", o->resolution_ns);
    else
        fputs(",,,,,,,,,,,", row);
    csv_write_text(row, o->note, '\n');
}

enum status writer_add(struct run_writer *writer, const struct bench_case *c, unsigned process,
                       const struct outcome *outcome)
{
    char *text;
    size_t length;
    FILE *row = memory_checked(open_memstream(&text, &length));
    print_case(row, c);
    fprintf(row, "%u,", process);
    print_outcome(row, c, outcome);
    fclose(row);
    enum status status = append(writer, MEASUREMENTS_FILE, text);
    free(text);
    TRY(status);
    writer->rows++;
    return writer_add_metrics(writer, c, process, &outcome->metrics);
}

enum status writer_add_metrics(struct run_writer *writer, const struct bench_case *c, unsigned process,
                               const struct metrics *metrics)
{
    char *text;
    size_t length;
    FILE *rows = memory_checked(open_memstream(&text, &length));
    for (int i = 0; i < metrics->count; i++) {
        csv_write_text(rows, case_name(c).text, ',');
        fprintf(rows, "%u,", process);
        csv_write_text(rows, metrics->items[i].name, ',');
        fprintf(rows, "%.12g\n", metrics->items[i].value);
    }
    fclose(rows);
    enum status status = length ? append(writer, METRICS_FILE, text) : STATUS_OK;
    free(text);
    return status;
}

enum status writer_complete(struct run_writer *writer)
{
    environment_set(&writer->environment, "rows", text_f("%zu", writer->rows).text);
    environment_set(&writer->environment, "complete", "true");
    return save_environment(writer);
}
