/* A workload as a point on the axes of axis_table.h. A named value is its enum's number. */
#pragma once

#include "axis_table.h"
#include "harness/base/status.h"
#include "harness/base/text.h"

/* Sets of axes. */
#define AXIS_BIT(axis) (1u << (axis))
_Static_assert(AXIS_NONE < 32, "a set holds every axis");

double axis_get(const struct workload *workload, enum axis axis);
void axis_set(struct workload *workload, enum axis axis, double value);

/* The value as it stands in a name or a column, and as people read it ("2^20"). */
struct label axis_text(const struct workload *workload, enum axis axis);
struct label axis_words(const struct workload *workload, enum axis axis);

/* Sets a hash or a number from the start of `text`, as axis_text wrote it. Returns the rest, or NULL. */
const char *axis_scan(struct workload *workload, enum axis axis, const char *text);

/* What the axis's option takes, in words. */
struct label axis_valid_values(enum axis axis);

struct axis_values {
    size_t count;
    double values[64];
};

/* A comma-separated list, from a sweep or the command line. */
enum status axis_parse(enum axis axis, const char *list, struct axis_values *parsed);

struct workload workload_default(void);

/* Sorts by each axis in turn, but for those in the set. 0 means that the workloads differ in no other. */
int workload_order(const struct workload *a, const struct workload *b, unsigned ignored);

/* "memory/zipf/k60000/n268435456/u32" */
struct label workload_name(const struct workload *workload);

/* "zipf, 60000 counters, 2^28 events, from memory", without the axes in the set. For people only. */
struct label workload_caption(const struct workload *workload, unsigned omitted);
