#include "plugins.h"

#include "harness/base/child.h"
#include "harness/base/memory.h"
#include "harness/base/text.h"
#include "kernels/plugin.h"
#include "kernels/registry.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { ADDED_MAX = 64, NAME_LENGTH_MAX = 40, LOAD_TIMEOUT_S = 60 };

static struct added {
    const struct strategy *strategy;
    enum plugin_device device;
    char *file;
} added[ADDED_MAX];
static size_t added_count;

/* Each registry, and what a plug-in's strategy must take to join it. */
static struct joined {
    const struct strategy *const *registry;
    enum plugin_device device;
    uint32_t takes;
    const struct strategy **list;
    size_t count;
} joined_lists[] = {
    {registry_gpu, PLUGIN_GPU, 0},           {registry_weighted, PLUGIN_GPU, TAKES_WEIGHTS},
    {registry_rows, PLUGIN_GPU, TAKES_ROWS}, {registry_ranks, PLUGIN_GPU, TAKES_RANKS},
    {registry_cpu, PLUGIN_CPU, 0},
};

static bool is_listed(const struct strategy *const *list, const char *name)
{
    while (*list && !text_equal((*list)->name, name))
        list++;
    return *list;
}

static bool is_taken(const char *name)
{
    for (size_t i = 0; i < added_count; i++)
        if (text_equal(added[i].strategy->name, name))
            return true;
    for (size_t i = 0; i < LENGTH(joined_lists); i++)
        if (is_listed(joined_lists[i].registry, name))
            return true;
    return false;
}

/* Names go into case names, comma-separated lists and file names. */
static bool is_word(const char *text)
{
    return text && *text && strlen(text) <= NAME_LENGTH_MAX &&
           !text[strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")];
}

static enum status check_strategy(const struct strategy *s)
{
    if (!is_word(s->name) || !is_word(s->family))
        return FAIL(STATUS_USAGE, "a strategy's name and family must each be 1 to %d letters, digits and underscores",
                    NAME_LENGTH_MAX);
    if (is_taken(s->name))
        return FAIL(STATUS_USAGE, "there is a strategy named %s already", s->name);
    if (text_listed("ceiling,auto", s->family))
        return FAIL(STATUS_USAGE, "%s: the family '%s' is reserved", s->name, s->family);
    if (!s->summary || !s->plan || !s->launch || s->exactness > RACY)
        return FAIL(STATUS_USAGE, "%s needs a summary, an exactness, a plan and a launch", s->name);
    return added_count < ADDED_MAX ? STATUS_OK : FAIL(STATUS_USAGE, "plug-ins may add %d strategies in all", ADDED_MAX);
}

static enum status add_strategies(const char *file)
{
    void *library = dlopen(file, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return FAIL(STATUS_USAGE, "not a shared object that can be loaded: %s", dlerror());
    const struct plugin *plugin = dlsym(library, "countbench_plugin");
    if (!plugin)
        return FAIL(STATUS_USAGE, "not a countbench plug-in: it has no COUNTBENCH_PLUGIN line");
    if (plugin->version != PLUGIN_VERSION)
        return FAIL(STATUS_USAGE, "built for plug-in version %u, and this is version %d; rebuild it with these headers",
                    plugin->version, PLUGIN_VERSION);
    if (plugin->job_bytes != sizeof(struct count_job) || plugin->plan_bytes != sizeof(struct count_plan) ||
        plugin->strategy_bytes != sizeof(struct strategy))
        return FAIL(STATUS_USAGE, "built with another strategy.h than this program; rebuild it with these headers");
    for (const struct strategy *const *strategy = plugin->strategies; *strategy; strategy++) {
        if (plugin_file_of(*strategy)) /* the file is given twice */
            continue;
        TRY(check_strategy(*strategy));
        added[added_count++] = (struct added){*strategy, plugin->device, text_new("%s", file)};
    }
    return STATUS_OK;
}

static void rehearse(const void *file, int pipe)
{
    enum status status = add_strategies(file);
    child_send(pipe, &status, sizeof status);
}

static enum status load(const char *name)
{
    char file[PATH_MAX]; /* dlopen would look for a bare name among the system's libraries */
    struct stat facts;
    if (!realpath(name, file) || stat(file, &facts) != 0)
        return FAIL(STATUS_USAGE, "%s", strerror(errno));
    if (!S_ISREG(facts.st_mode))
        return FAIL(STATUS_USAGE, "not a file");

    /* dlopen dies of a truncated file, so a child goes first. */
    struct child child;
    enum status unused;
    TRY(child_start(&child, rehearse, file));
    if (child_receive(&child, &unused, sizeof unused, LOAD_TIMEOUT_S) != STATUS_OK)
        return FAIL(STATUS_USAGE, "the file is damaged, or its start-up code fails: loading it %s", failure_text());
    child_stop(&child, 0);
    return add_strategies(file);
}

enum status plugins_load(const char *const *files, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        enum status status = load(files[i]);
        if (status != STATUS_OK)
            return FAIL(status, "--plugin %s: %s", files[i], failure_text());
    }
    return STATUS_OK;
}

const struct strategy *const *plugins_joined_to(const struct strategy *const *registry)
{
    struct joined *joined = joined_lists;
    while (joined->registry != registry)
        joined++;
    if (joined->list)
        return joined->list;
    for (; *registry; registry++)
        *APPEND(joined->list, joined->count) = *registry;
    for (const struct added *a = added; a < added + added_count; a++)
        if (a->device == joined->device && (a->strategy->takes & joined->takes) == joined->takes)
            *APPEND(joined->list, joined->count) = a->strategy;
    *APPEND(joined->list, joined->count) = NULL;
    return joined->list;
}

const char *plugin_file_of(const struct strategy *strategy)
{
    for (size_t i = 0; i < added_count; i++)
        if (added[i].strategy == strategy)
            return added[i].file;
    return NULL;
}
