/* The rows of environment.csv. */
#pragma once

#include <stddef.h>

#define FORMAT_VERSION 1
#define ENVIRONMENT_FILE "environment.csv"
#define MEASUREMENTS_FILE "measurements.csv"
#define METRICS_FILE "metrics.csv"

/* The first process that `run --baseline` added after it had looked at a verdict. */
#define CONFIRMING_KEY "confirming_from_process"

struct setting {
    char *key, *value;
};

struct environment {
    struct setting *settings;
    size_t count;
};

void environment_set(struct environment *environment, const char *key, const char *value);

/* "" if there is none. */
const char *environment_get(const struct environment *environment, const char *key);

void environment_free(struct environment *environment);
