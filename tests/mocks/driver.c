/* Stands in for libcuda and NVML: device 0 is a whole card, and devices 1 and 2 are MIG slices of another. */
#include <string.h>

enum { SUCCESS = 0, INVALID_ARGUMENT = 2, NOT_SUPPORTED = 3, NOT_FOUND = 6, INSUFFICIENT_SIZE = 7 };

struct mock {
    const char *uuid;
    struct mock *card; /* of a slice */
    unsigned power_mw, mig, computing, drawing;
};

static struct mock divided = {"GPU-ffffffff-ffff-ffff-ffff-ffffffffffff", NULL, 400000, 1, 9, 0};
static struct mock devices[] = {
    {"GPU-a0a0a0a0-a0a0-a0a0-a0a0-a0a0a0a0a0a0", NULL, 170000, 0, 0, 3},
    {"MIG-a1a1a1a1-a1a1-a1a1-a1a1-a1a1a1a1a1a1", &divided, 0, 0, 2, 0},
    {"MIG-a2a2a2a2-a2a2-a2a2-a2a2-a2a2a2a2a2a2", &divided, 0, 0, 0, 0},
};

/* Older than any toolkit that can build the project. */
int cuDriverGetVersion(int *version)
{
    *version = 11040;
    return SUCCESS;
}

int cuDeviceGet(int *device, int index)
{
    *device = index;
    return SUCCESS;
}

int cuDeviceGetUuid_v2(char *uuid, int device)
{
    memset(uuid, 0xa0 + device, 16);
    return SUCCESS;
}

int nvmlDeviceGetHandleByUUID(const char *uuid, struct mock **device)
{
    for (size_t i = 0; i < sizeof devices / sizeof *devices; i++)
        if (strcmp(uuid, devices[i].uuid) == 0) {
            *device = &devices[i];
            return SUCCESS;
        }
    return NOT_FOUND;
}

int nvmlDeviceGetDeviceHandleFromMigDeviceHandle(const struct mock *slice, struct mock **card)
{
    if (!slice || !slice->card)
        return INVALID_ARGUMENT;
    *card = slice->card;
    return SUCCESS;
}

int nvmlDeviceGetEnforcedPowerLimit(const struct mock *device, unsigned *power_mw)
{
    if (!device || device->card)
        return NOT_SUPPORTED;
    *power_mw = device->power_mw;
    return SUCCESS;
}

int nvmlDeviceGetMigMode(const struct mock *device, unsigned *mode, unsigned *pending)
{
    if (!device || device->card)
        return NOT_SUPPORTED;
    *mode = *pending = device->mig;
    return SUCCESS;
}

static int list(unsigned processes, unsigned *count)
{
    *count = processes;
    return processes ? INSUFFICIENT_SIZE : SUCCESS;
}

int nvmlDeviceGetComputeRunningProcesses_v3(const struct mock *device, unsigned *count, void *processes)
{
    (void)processes;
    return device ? list(device->computing, count) : INVALID_ARGUMENT;
}

int nvmlDeviceGetGraphicsRunningProcesses_v3(const struct mock *device, unsigned *count, void *processes)
{
    (void)processes;
    return device ? list(device->drawing, count) : INVALID_ARGUMENT;
}
