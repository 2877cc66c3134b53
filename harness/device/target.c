/* What can be asked about a device once it is selected. */
#include "select.h"

#include "harness/base/child.h"

#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

enum { ANSWER_TIMEOUT_S = 120, EXIT_GRACE_S = 10 };

struct answer {
    enum status status;
    char failure[1024];
    struct device_limits limits;
    struct device_facts facts;
};

struct question {
    const struct target *target;
    bool for_limits; /* otherwise for facts */
};

static void answer_in_child(const void *argument, int pipe)
{
    const struct question *question = argument;
    const struct target *target = question->target;
    struct answer answer = {0};
    answer.status = question->for_limits ? target->device->open(target->index, false, &answer.limits)
                                         : target->device->describe(target->index, &answer.facts);
    TEXT_SET(answer.failure, "%s", failure_text());
    child_send(pipe, &answer, sizeof answer);
}

static enum status ask(struct question question, struct answer *answer)
{
    struct child child;
    TRY(child_start(&child, answer_in_child, &question));
    TRY(child_receive(&child, answer, sizeof *answer, ANSWER_TIMEOUT_S));
    child_stop(&child, EXIT_GRACE_S);
    return answer->status == STATUS_OK ? STATUS_OK : FAIL(answer->status, "%s", answer->failure);
}

void target_imitate(struct target *target, const struct card *card)
{
    target->like = card;
    target->facts.memory_bytes = MIN(target->facts.memory_bytes, card->memory_bytes);
}

enum status target_limits(const struct target *target, struct device_limits *limits)
{
    struct answer answer;
    TRY(target_check_code(target, false));
    if (ask((struct question){target, true}, &answer) != STATUS_OK)
        return FAIL(STATUS_MACHINE, "cannot open the device: %s", failure_text());
    *limits = target->like ? card_limits_within(target->like, answer.limits) : answer.limits;
    return STATUS_OK;
}

struct device_facts target_closing_facts(const struct target *target)
{
    struct answer now;
    struct device_facts closing = {0};
    bool answered = ask((struct question){target, false}, &now) == STATUS_OK;
    for (const char *const *key = (const char *const[]){"other_processes", "graphics_processes", NULL}; *key; key++)
        if (*device_fact_value(&target->facts, *key))
            device_fact(&closing, text_f("%s_at_end", *key).text, "%s",
                        answered ? device_fact_value(&now.facts, *key) : "unknown");
    return closing;
}

/* Machine code runs on any driver of the toolkit's major version, but PTX only on one that is as new as the toolkit. */
struct label target_jit_obstacle(const struct target *target)
{
    const char *driver = device_fact_value(&target->facts, "driver_cuda_version");
    const char *toolkit = device_fact_value(&target->facts, "toolkit_version");
    if (strverscmp(driver, toolkit) >= 0)
        return (struct label){""};
    return text_f("the driver supports CUDA %s and cannot compile the PTX of toolkit %s", driver, toolkit);
}

enum status target_check_code(const struct target *target, bool jit)
{
    struct label obstacle = target_jit_obstacle(target);
    if (*obstacle.text && jit)
        return FAIL(STATUS_MACHINE, "%s, which --jit needs; build with an older toolkit (CUDA_HOME)", obstacle.text);
    if (*obstacle.text && text_equal(device_fact_value(&target->facts, "code"), "JIT"))
        return FAIL(STATUS_MACHINE,
                    "%s, and this build has no machine code for the card; build with CUDA_ARCH set to its architecture",
                    obstacle.text);
    return STATUS_OK;
}

struct label target_host(void)
{
    struct label host = {""};
    const char *node = getenv("SLURMD_NODENAME"); /* several Slurm nodes may share a host name */
    if (node)
        return text_f("%s", node);
    gethostname(host.text, sizeof host.text - 1);
    return host;
}
