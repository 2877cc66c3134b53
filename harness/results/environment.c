#include "environment.h"

#include "harness/base/memory.h"
#include "harness/base/text.h"

#include <stdlib.h>

static struct setting *find(const struct environment *environment, const char *key)
{
    for (size_t i = 0; i < environment->count; i++)
        if (text_equal(environment->settings[i].key, key))
            return &environment->settings[i];
    return NULL;
}

void environment_set(struct environment *environment, const char *key, const char *value)
{
    char *copy = text_new("%s", value);
    text_make_printable(copy);
    struct setting *setting = find(environment, key);
    if (!setting) {
        setting = APPEND(environment->settings, environment->count);
        setting->key = text_new("%s", key);
    }
    free(setting->value);
    setting->value = copy;
}

const char *environment_get(const struct environment *environment, const char *key)
{
    const struct setting *setting = find(environment, key);
    return setting ? setting->value : "";
}

void environment_free(struct environment *environment)
{
    for (size_t i = 0; i < environment->count; i++) {
        free(environment->settings[i].key);
        free(environment->settings[i].value);
    }
    free(environment->settings);
    *environment = (struct environment){0};
}
