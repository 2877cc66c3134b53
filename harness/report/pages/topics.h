/* The sweeps that each answer one question of a user's, and are told in one picture. */
#pragma once

#include "harness/results/run.h"
#include "page.h"

struct topic {
    const char *sweep, *heading, *title, *how_to_read;
    enum axis rows; /* the other axes make groups of rows */
    bool times;     /* it is told in microseconds and against plain atomics, not as shares of the ceiling */
    bool logarithmic;
};

/* Ends with a topic that has no sweep. */
extern const struct topic topics[];

bool topic_covers(const char *sweep);

/* "auto reaches 45 to 98% of the ceiling (least: hot, 65536 counters)"; empty if the run cannot say. */
struct label topic_sentence(const struct topic *topic, const struct run *run, bool names_least);

/* Adds the topic's section, if the run has its sweep. */
enum status topic_write(const struct topic *topic, const struct run *run, struct page *page);
