/* For the tests of key files. */
#pragma once

#include "support/support.h"

#include "harness/keys/key_file.h"

#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#define REQUEST(file, ...)                                                                                             \
    ((struct key_request){file, KEYS_BY_EXTENSION, .edge_format = KEYS_BY_EXTENSION,                                   \
                          .weight_format = KEYS_BY_EXTENSION, __VA_ARGS__})

/* As key_file_load, but its notes go to the file "notes". */
static inline enum status load_quietly(struct key_request request, struct key_array *array)
{
    int saved = dup(STDERR_FILENO), notes = creat("notes", 0600);
    dup2(notes, STDERR_FILENO);
    enum status status = key_file_load(&request, array);
    dup2(saved, STDERR_FILENO);
    close(notes);
    close(saved);
    return status;
}

/* The keys as "1 2 3 ", or with their weights as "1*0.5 2*4 ", or in dimensions as "1,2 3,4 ", or the failure. Valid
 * until the next call. */
static inline const char *load(struct key_request request)
{
    static char seen[1024];
    struct key_array array;
    bool loaded = load_quietly(request, &array) == STATUS_OK;
    TEXT_SET(seen, "%s", loaded ? "" : failure_text());
    for (uint64_t i = 0; loaded && i < array.count && i < 40; i++) {
        for (uint32_t which = 0, count = key_array_dimensions(&array); which < count; which++)
            TEXT_APPEND(seen, "%s%s", which ? "," : "",
                        element_text(array.type, array.typed_keys, i * count + which).text);
        if (array.weights)
            TEXT_APPEND(seen, "*%s%s", element_text(element_of_weights(array.weight_type), array.weights, i).text,
                        array.weight_type == WEIGHTS_U32 ? "u" : "");
        TEXT_APPEND(seen, " ");
    }
    key_array_free(&array);
    return seen;
}

/* `shape` goes between the brackets; an F in front of it means Fortran order. */
static inline void write_npy(const char *path, const char *type, const char *shape, const void *data, size_t bytes)
{
    char file[512] = "\x93NUMPY\x01";
    bool fortran = *shape == 'F';
    int length = sprintf(file + 10, "{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }\n", type,
                         fortran ? "True" : "False", shape + fortran);
    file[8] = (char)length;
    memcpy(file + 10 + length, data, bytes);
    write_file(path, file, 10 + (size_t)length + bytes);
}

/* Measures the files with these options, and again as a baseline without them. The cases must have the same names.
 * Returns what the first run said, and the names. */
static inline const char *measure_twice(const char *files, const char *options)
{
    return shell(0,
                 "rm -rf old new; countbench run --device cpu --strategy cpu_atomic --events 96 --processes 1 "
                 "--out old %s %s; countbench run --baseline old/*/* --processes 1 --out new %s" ANY_VERDICT
                 "; for run in old new; do cut -d, -f1 $run/*/*/measurements.csv | sort -u >$run.names; done; "
                 "diff old.names new.names; cat new.names",
                 files, options, files);
}
