#include "key_file.h"

#include "harness/base/memory.h"
#include "harness/base/text.h"
#include "kernels/strategy.h"

#include <errno.h>
#include <inttypes.h>

const char *const key_format_names[] = {"u8", "u16", "u32", NULL};

static enum status read_raw(FILE *file, const struct key_request *request, struct key_array *array)
{
    size_t width = (size_t)1 << request->format, got;
    for (uint32_t key = 0; (got = fread(&key, 1, width, file)) == width; key = 0) {
        if (!request->nonzero && key >= COUNTERS_MAX)
            return FAIL(STATUS_USAGE,
                        "%s: offset %" PRIu64 ": key %u is past the limit of 2^26 counters; renumber the keys",
                        request->path, array->count * width, key);
        *APPEND(array->keys, array->count) = !request->nonzero ? key : key ? 0 : KEY_MISS;
    }
    if (ferror(file))
        return FAIL(STATUS_USAGE, "cannot read %s: %s", request->path, strerror(errno));
    if (got)
        return FAIL(STATUS_USAGE, "%s: the length is not a multiple of %zu bytes; check --key-format", request->path,
                    width);
    return array->count ? STATUS_OK : FAIL(STATUS_USAGE, "%s has no keys", request->path);
}

enum status key_file_load(const struct key_request *request, struct key_array *array)
{
    *array = (struct key_array){0};
    if (request->format == KEYS_BY_EXTENSION)
        return FAIL(STATUS_USAGE, "--keys needs --key-format: %s", text_joined(key_format_names).text);
    FILE *file = fopen(request->path, "re");
    if (!file)
        return FAIL(STATUS_USAGE, "cannot read %s: %s", request->path, strerror(errno));
    enum status status = read_raw(file, request, array);
    fclose(file);
    key_array_seal(array);
    if (request->nonzero)
        array->counters = 1;
    return status;
}
