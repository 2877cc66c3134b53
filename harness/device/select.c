#include "select.h"

#include "cuda_count.h"
#include "harness/base/child.h"
#include "harness/base/files.h"

#include <dlfcn.h>
#include <glob.h>
#include <stdlib.h>
#include <unistd.h>

enum { PCI_VENDOR_NVIDIA = 0x10de, PCI_CLASS_DISPLAY = 0x03, DESCRIBE_TIMEOUT_S = 120 };

struct answer {
    enum status status;
    char failure[1024];
    bool cpu;
    int gpus; /* for DEVICE_ALL, instead of facts */
    struct device_facts facts;
};

static unsigned long read_hex(const char *folder, const char *name)
{
    char line[32];
    FILE *file = fopen(path_join(folder, name).text, "re");
    if (!file)
        return 0;
    unsigned long value = fgets(line, sizeof line, file) ? strtoul(line, NULL, 16) : 0;
    fclose(file);
    return value;
}

struct label target_sign_of_gpu(const char *root)
{
    if (dlopen("libcuda.so.1", RTLD_LAZY))
        return text_f("an NVIDIA driver is installed");
    const char *why_not = dlerror();
    const char missing[] = "libcuda.so.1: cannot open shared object file: No such";
    if (strncmp(why_not, missing, strlen(missing)) != 0)
        return text_f("the NVIDIA driver's library does not load (%s)", why_not);
    if (access(path_join(root, "proc/driver/nvidia/version").text, F_OK) == 0)
        return text_f("NVIDIA's kernel module is loaded but libcuda.so.1 is missing");

    struct label sign = {""};
    glob_t cards;
    if (glob(path_join(root, "sys/bus/pci/devices/*").text, 0, NULL, &cards) != 0)
        return sign;
    for (char **card = cards.gl_pathv; *card; card++)
        if (read_hex(*card, "vendor") == PCI_VENDOR_NVIDIA && read_hex(*card, "class") >> 16 == PCI_CLASS_DISPLAY)
            sign = text_f("an NVIDIA card is on the PCI bus at %s but no driver is installed", basename(*card));
    globfree(&cards);
    return sign;
}

static enum status describe_wanted(int wanted, struct answer *answer)
{
    struct label sign = wanted == DEVICE_CPU ? text_f("%s", "") : target_sign_of_gpu("");
    answer->cpu = wanted < 0 && wanted != DEVICE_ALL && !sign.text[0];
    if (answer->cpu)
        return device_cpu.describe(0, &answer->facts);
    int index = wanted < 0 ? 0 : wanted;
    if (!sign.text[0])
        return FAIL(STATUS_MACHINE, "there is no GPU %d: no NVIDIA driver is installed", index);
#ifdef WITH_CUDA
    if ((wanted == DEVICE_ALL ? cuda_count_gpus(&answer->gpus) : device_cuda.describe(index, &answer->facts)) ==
        STATUS_OK)
        return STATUS_OK;
#else
    failure_set("this program was built without the CUDA Toolkit");
#endif
    return FAIL(STATUS_MACHINE, "cannot use GPU %d: %s; %s. To measure the CPU, pass --device cpu", index, sign.text,
                failure_text());
}

static void describe_in_child(const void *wanted, int pipe)
{
    struct answer answer = {0};
    answer.status = describe_wanted(*(const int *)wanted, &answer);
    TEXT_SET(answer.failure, "%s", failure_text());
    child_send(pipe, &answer, sizeof answer);
}

static enum status ask_about(int wanted, struct answer *answer)
{
    struct child child;
    TRY(child_start(&child, describe_in_child, &wanted));
    if (child_receive(&child, answer, sizeof *answer, DESCRIBE_TIMEOUT_S) != STATUS_OK)
        return FAIL(STATUS_MACHINE, "the NVIDIA driver is broken: asking it for a GPU %s", failure_text());
    child_stop(&child, 10);
    return answer->status == STATUS_OK ? STATUS_OK : FAIL(answer->status, "%s", answer->failure);
}

enum status target_count_gpus(int *count)
{
    struct answer answer;
    TRY(ask_about(DEVICE_ALL, &answer));
    *count = answer.gpus;
    return STATUS_OK;
}

enum status target_select(int wanted, struct target *target)
{
    struct answer answer;
    TRY(ask_about(wanted, &answer));
    if (answer.cpu && wanted == DEVICE_AUTOMATIC)
        fputs("No NVIDIA driver is installed, so this measures the CPU, not a GPU.\n", stderr);
    *target = (struct target){&device_cpu, wanted < 0 ? 0 : wanted, answer.facts, NULL};
#ifdef WITH_CUDA
    if (!answer.cpu)
        target->device = &device_cuda;
#endif
    return STATUS_OK;
}
