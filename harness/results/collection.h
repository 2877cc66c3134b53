/* The runs under one or more folders. */
#pragma once

#include "run.h"

struct collection {
    struct run *runs; /* oldest first within each folder given */
    size_t count;
};

bool folder_is_run(const char *folder);

/* Adds the run at `path`, or every run beneath it; finding none is an error. */
enum status collection_add(struct collection *collection, const char *path);

/* Keeps only the newest run of each gpu_uuid, and notes in it a case that would be lost with the others. */
enum status collection_keep_newest(struct collection *collection);

/* NULL if there is none. */
const struct run *collection_find_gpu(const struct collection *collection, const char *uuid);

void collection_free(struct collection *collection);
