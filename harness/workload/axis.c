#include "axis.h"

#include "harness/base/memory.h"
#include "harness/base/number.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static void *field_of(const struct workload *workload, enum axis axis)
{
    return (char *)workload + axis_table[axis].offset;
}

double axis_get(const struct workload *workload, enum axis axis)
{
    const void *field = field_of(workload, axis);
    enum field_type type = axis_table[axis].type;
    return type == FIELD_DOUBLE ? *(const double *)field
           : type == FIELD_BOOL ? *(const bool *)field
           : type == FIELD_U32  ? *(const uint32_t *)field
                                : (double)*(const uint64_t *)field;
}

void axis_set(struct workload *workload, enum axis axis, double value)
{
    void *field = field_of(workload, axis);
    if (axis_table[axis].type == FIELD_DOUBLE)
        *(double *)field = value;
    else if (axis_table[axis].type == FIELD_BOOL)
        *(bool *)field = value != 0;
    else if (axis_table[axis].type == FIELD_U32)
        *(uint32_t *)field = (uint32_t)value;
    else
        *(uint64_t *)field = (uint64_t)value;
}

struct label axis_text(const struct workload *workload, enum axis axis)
{
    const struct axis_row *row = &axis_table[axis];
    double value = axis_get(workload, axis);
    if (row->names)
        return text_f("%s", row->names[(int)value]);
    if (row->type == FIELD_HASH)
        return text_f("%016" PRIx64, *(const uint64_t *)field_of(workload, axis));
    return row->every_digit ? text_shortest(value) : text_f(row->type == FIELD_DOUBLE ? "%.9g" : "%.0f", value);
}

struct label axis_words(const struct workload *workload, enum axis axis)
{
    return axis_table[axis].step ? text_count(axis_get(workload, axis)) : axis_text(workload, axis);
}

const char *axis_scan(struct workload *workload, enum axis axis, const char *text)
{
    const struct axis_row *row = &axis_table[axis];
    char *end;
    if (row->type == FIELD_HASH) {
        *(uint64_t *)field_of(workload, axis) = strtoull(text, &end, 16);
        return end > text ? end : NULL;
    }
    double value = strtod(text, &end);
    if (!isdigit((unsigned char)text[row->least < 0 && *text == '-']) || fabs(value) > row->most)
        return NULL;
    axis_set(workload, axis, value);
    return end;
}

static bool is_offered(const struct axis_row *row, int name)
{
    return name >= 0 && row->names[name] && (!row->most || name <= row->most);
}

struct label axis_valid_values(enum axis axis)
{
    const struct axis_row *row = &axis_table[axis];
    struct label valid = text_f("%s", row->names ? "" : row->valid);
    for (int name = 0; row->names && is_offered(row, name); name++)
        TEXT_JOIN(valid.text, ", ", "%s", row->names[name]);
    return valid;
}

static enum status parse_item(enum axis axis, const char *item, struct axis_values *parsed)
{
    const struct axis_row *row = &axis_table[axis];
    double value = row->names ? text_index(row->names, item) : 0;
    bool valid = row->names ? is_offered(row, (int)value)
                            : number_parse(item, &value) && value >= row->least && value <= row->most &&
                                  (!row->step || fmod(value, row->step) == 0);
    if (!valid)
        return FAIL(STATUS_USAGE, "--%s: '%s' is not valid; the valid values are %s", row->flag, item,
                    axis_valid_values(axis).text);
    if (parsed->count == LENGTH(parsed->values))
        return FAIL(STATUS_USAGE, "--%s takes at most %zu values", row->flag, parsed->count);
    parsed->values[parsed->count++] = value;
    return STATUS_OK;
}

enum status axis_parse(enum axis axis, const char *list, struct axis_values *parsed)
{
    char *copy = text_new("%s", list), *rest = copy;
    enum status status = STATUS_OK;
    parsed->count = 0;
    for (char *item; status == STATUS_OK && (item = strsep(&rest, ","));)
        status = parse_item(axis, text_trim(item), parsed);
    free(copy);
    return status;
}

struct workload workload_default(void)
{
    struct workload workload = {0};
    for (enum axis axis = 0; axis < AXES; axis++)
        axis_set(&workload, axis, axis_table[axis].otherwise);
    return workload;
}

int workload_order(const struct workload *a, const struct workload *b, unsigned ignored)
{
    for (enum axis axis = 0; axis < AXES; axis++) {
        double x = axis_get(a, axis), y = axis_get(b, axis);
        if (x != y && !(ignored & AXIS_BIT(axis)))
            return x < y ? -1 : 1;
    }
    return 0;
}

static bool is_default(const struct workload *workload, enum axis axis)
{
    return axis_get(workload, axis) == axis_table[axis].otherwise;
}

struct label workload_name(const struct workload *workload)
{
    struct label name = {""};
    for (enum axis axis = 0; axis < AXES; axis++)
        if (axis_table[axis].always_named || !is_default(workload, axis))
            TEXT_JOIN(name.text, "/", axis_table[axis].tag, axis_text(workload, axis).text);
    return name;
}

static struct label caption_part(const struct workload *workload, enum axis axis)
{
    const struct axis_row *row = &axis_table[axis];
    if (row->captions)
        return text_f("%s", row->captions[(int)axis_get(workload, axis)]);
    struct label part = text_f(row->caption, axis_words(workload, axis).text);
    char *plural = strstr(part.text, "(s)");
    if (plural)
        text_set(plural, sizeof "s", "%s", axis_get(workload, axis) == 1 ? "" : "s");
    return part;
}

struct label workload_caption(const struct workload *workload, unsigned omitted)
{
    struct label caption = {""};
    for (int place = CAPTION_FIRST; place >= CAPTION_UNLESS_DEFAULT; place--)
        for (enum axis axis = 0; axis < AXES; axis++)
            if ((int)axis_table[axis].place == place && !(omitted & AXIS_BIT(axis)) &&
                (place != CAPTION_UNLESS_DEFAULT || (axis_table[axis].caption && !is_default(workload, axis))))
                TEXT_JOIN(caption.text, ", ", "%s", caption_part(workload, axis).text);
    return caption;
}
