#include "axis.h"

#include "harness/base/memory.h"
#include "harness/base/number.h"
#include "harness/measure/case.h"

#include <math.h>
#include <stdlib.h>

static const char *const generated_distributions[] = {"uniform", "zipf", "hot", "sorted", NULL};

static const struct rule {
    const char *flag;
    const char *const *names;
    double least, most, step;
    const char *valid;
} rules[AXES] = {
    [AXIS_SOURCE] = {"source", .names = source_names},
    [AXIS_DISTRIBUTION] = {"distribution", .names = generated_distributions},
    [AXIS_COUNTERS] = {"counters", NULL, 1, COUNTERS_MAX, 1, "whole numbers from 1 to 2^26"},
    [AXIS_COUNTER_TYPE] = {"counter-type", .names = counter_type_names},
    [AXIS_HIT_RATE] = {"hit-rate", NULL, 0, 1, 0, "numbers from 0 to 1"},
    [AXIS_EVENTS] = {"events", NULL, 1, EVENTS_MAX, 1, "whole numbers from 1 to 2^36"},
    [AXIS_THREADS] = {"threads", NULL, 1, 1 << 30, 1, "whole numbers from 1 to 2^30"},
    [AXIS_BLOCK] = {"block", NULL, 32, 1024, 32, "multiples of 32 up to 1024"},
    [AXIS_TIMING] = {"timing", .names = timing_names},
};

static enum status parse_item(const struct rule *rule, const char *item, struct axis_values *parsed)
{
    double value = rule->names ? text_index(rule->names, item) : 0;
    bool valid = rule->names ? value >= 0
                             : number_parse(item, &value) && value >= rule->least && value <= rule->most &&
                                   (!rule->step || fmod(value, rule->step) == 0);
    if (!valid)
        return FAIL(STATUS_USAGE, "--%s: '%s' is not valid; the valid values are %s", rule->flag, item,
                    rule->names ? text_joined(rule->names).text : rule->valid);
    if (parsed->count == LENGTH(parsed->values))
        return FAIL(STATUS_USAGE, "--%s takes at most %zu values", rule->flag, parsed->count);
    parsed->values[parsed->count++] = value;
    return STATUS_OK;
}

enum status axis_parse(enum axis axis, const char *list, struct axis_values *parsed)
{
    char *copy = text_new("%s", list), *rest = copy;
    enum status status = STATUS_OK;
    parsed->count = 0;
    for (char *item; status == STATUS_OK && (item = strsep(&rest, ","));)
        status = parse_item(&rules[axis], text_trim(item), parsed);
    free(copy);
    return status;
}
