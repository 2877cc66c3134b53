/* The host's own processors as a device. */
#include "device.h"

#include "harness/base/clock.h"
#include "harness/base/text.h"
#include "select.h"

#include <sched.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <unistd.h>

static double started_ns;

static uint32_t usable_cpus(void)
{
    cpu_set_t allowed;
    sched_getaffinity(0, sizeof allowed, &allowed);
    return (uint32_t)CPU_COUNT(&allowed);
}

static struct label model_name(const char *otherwise)
{
    struct label model = text_f("%s", otherwise);
    FILE *file = fopen("/proc/cpuinfo", "re");
    if (!file)
        return model;
    for (char line[256]; fgets(line, sizeof line, file);)
        if (sscanf(line, "model name : %100[^\n]", model.text) == 1)
            break;
    fclose(file);
    return model;
}

static enum status describe(int index, struct device_facts *facts)
{
    (void)index;
    struct utsname system;
    uname(&system);
    /* malloc promises more than there is, so the limit has to be stated. */
    facts->memory_bytes = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE) / 2;
    device_fact(facts, "gpu", "CPU %s", model_name(system.machine).text);
    device_fact(facts, "gpu_uuid", "CPU-%s", target_host().text);
    device_fact(facts, "driver_version", "none");
    device_fact(facts, "kernel_driver_version", "none");
    device_fact(facts, "toolkit_version", "none");
    device_fact(facts, "cpu_count", "%u", usable_cpus());
    return STATUS_OK;
}

static enum status open_cpu(int index, bool jit, struct device_limits *limits)
{
    (void)index, (void)jit;
    *limits = (struct device_limits){.sm_count = usable_cpus(), .sm_ids = (uint32_t)sysconf(_SC_NPROCESSORS_CONF)};
    return STATUS_OK;
}

static void *allocate(size_t bytes)
{
    void *memory;
    return posix_memalign(&memory, 256, bytes) == 0 ? memory : NULL;
}

static enum status fill(void *memory, int byte, size_t bytes)
{
    memset(memory, byte, bytes);
    return STATUS_OK;
}

static enum status copy(void *to, const void *from, size_t bytes)
{
    memcpy(to, from, bytes);
    return STATUS_OK;
}

static enum status generate(enum buffer buffer, const struct count_job *job, struct key_generator generator)
{
    for (uint32_t which = 0; which < contents_arrays(buffer, job); which++) {
        const struct filling filling = contents_filling(buffer, job, &generator, which);
        for (uint64_t i = 0; i < filling.length; i++)
            contents_store(job, &filling, i);
    }
    return STATUS_OK;
}

static enum status compare(const struct count_job *job, const struct expectation *expected,
                           struct difference *difference)
{
    struct difference found = {0};
    for (uint64_t key = 0, end = job_rows(job) * job->counters; key < end; key++)
        checking_compare(job, expected, key, &found);
    *difference = found;
    return STATUS_OK;
}

static enum status compare_ranks(const struct count_job *job, const struct expectation *expected,
                                 struct difference *difference)
{
    *difference = (struct difference){0};
    for (enum rank_step step = RANKS_WRITE; step <= RANKS_READ; step++)
        for (uint64_t i = 0; i < job->events; i++)
            checking_compare_rank(job, expected, step, i, difference);
    return STATUS_OK;
}

static enum status checksum(const struct count_job *job, uint32_t *sum)
{
    *sum = checking_sum(job, job->generator, 0, job->events, 1);
    return STATUS_OK;
}

static enum status nothing_to_do(void)
{
    return STATUS_OK;
}

/* The first round of a replay does it. */
static enum status warm_cache(const void *memory, size_t bytes)
{
    (void)memory, (void)bytes;
    return STATUS_OK;
}

static enum status start_timer(void)
{
    started_ns = clock_now_ns();
    return STATUS_OK;
}

static enum status stop_timer(double *time_ns)
{
    *time_ns = clock_now_ns() - started_ns;
    return STATUS_OK;
}

static enum status replay(const struct inspected_job *job, uint32_t launches, double *time_ns)
{
    for (int round = 0; round < (time_ns ? 2 : 1); round++) {
        start_timer();
        for (uint32_t i = 0; i < launches; i++)
            TRY(job->launch(job->context, NULL));
    }
    return time_ns ? stop_timer(time_ns) : STATUS_OK;
}

static enum status observe_clock(double *mhz)
{
    *mhz = 0; /* not measured */
    return STATUS_OK;
}

static const char *error_text(int launch_result)
{
    return strerror(launch_result);
}

const struct device device_cpu = {
    .kind = "cpu",
    .placement_bytes = 1 << 20,
    .describe = describe,
    .open = open_cpu,
    .allocate = allocate,
    .release = free,
    .fill = fill,
    .copy = copy,
    .generate = generate,
    .compare = compare,
    .compare_ranks = compare_ranks,
    .checksum = checksum,
    .evict_cache = nothing_to_do,
    .warm_cache = warm_cache,
    .wait = nothing_to_do,
    .start_timer = start_timer,
    .stop_timer = stop_timer,
    .replay = replay,
    .observe_clock = observe_clock,
    .error_text = error_text,
};
