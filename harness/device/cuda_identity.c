#include "cuda_identity.h"

#include <dlfcn.h>

/* The runtime may give a slice the UUID of its card. Only the driver's second version of this call tells slices apart.
 */
static cudaUUID_t own_uuid(int index, cudaUUID_t otherwise)
{
    void *driver = dlopen("libcuda.so.1", RTLD_LAZY);
    int (*get_device)(int *, int) = driver ? dlsym(driver, "cuDeviceGet") : NULL;
    int (*get_uuid)(cudaUUID_t *, int) = driver ? dlsym(driver, "cuDeviceGetUuid_v2") : NULL;
    int device;
    cudaUUID_t uuid;
    return get_device && get_uuid && get_device(&device, index) == 0 && get_uuid(&uuid, device) == 0 ? uuid : otherwise;
}

struct label cuda_identity(int index, const struct cudaDeviceProp *properties)
{
    cudaUUID_t uuid = own_uuid(index, properties->uuid);
    bool slice =
        strstr(properties->name, " MIG ") || memcmp(uuid.bytes, properties->uuid.bytes, sizeof uuid.bytes) != 0;
    struct label text = text_f(slice ? "MIG" : "GPU");
    for (int i = 0; i < 16; i++)
        TEXT_APPEND(text.text, "%s%02x", i % 2 == 0 && i != 2 && i <= 10 ? "-" : "", (unsigned char)uuid.bytes[i]);
    return text;
}
