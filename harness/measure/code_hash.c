#include "code_hash.h"

#include "harness/base/embedded.h"
#include "harness/base/random.h"

#include <dlfcn.h>
#include <inttypes.h>

static bool contains(const struct embedded_code *code, const struct bench_case *c)
{
    if (!strncmp(code->symbol, "probes_", strlen("probes_"))) {
        const struct probe_set *set = code->descriptor;
        for (size_t i = 0; i < set->count; i++)
            if (c->probe == &set->probes[i])
                return true;
    }
    if (text_equal(code->symbol, "registry_jit"))
        return c->workload.code == CODE_JIT;
    return code->descriptor == c->strategy;
}

static char *hash_of_file(const char *path)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return text_new("%s", "");
    uint64_t hash = 0;
    for (uint64_t word = 0; fread(&word, 1, sizeof word, file); word = 0)
        hash = random_mix(hash, word);
    fclose(file);
    return text_new("file:%016" PRIx64, hash);
}

char *code_hash_of(const struct bench_case *c)
{
    for (const struct embedded_code *code = embedded_code; code->symbol; code++)
        if (contains(code, c))
            return text_new("%s", code->hash);
    Dl_info home;
    return hash_of_file(dladdr(c->strategy, &home) ? home.dli_fname : "");
}
