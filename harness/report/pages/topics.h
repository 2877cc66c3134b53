/* The sweeps that each answer one question of a user's, and are told in one picture. */
#pragma once

#include "harness/report/advice/speedup.h"
#include "page.h"

enum measure { AS_SHARE /* of the ceiling */, AS_TIME, AS_RATE };

struct topic {
    const char *sweep, *heading, *title, *how_to_read;
    enum axis inner; /* what differs within a group of workloads; the other axes make the groups */
    enum measure measure;
    unsigned apart;      /* workloads that differ on these axes get pictures of their own, which are folded away */
    enum role role;      /* of the strategy that it is about; ROLE_NONE is `auto` */
    bool versus_atomics; /* the subject is held against global atomics, not against the ceiling */
    bool logarithmic;
    bool minor; /* it is folded away, unless it is the first on its page. These stand last. */
};

/* Ends with a topic that has no sweep. The first is counting inside a kernel. */
extern const struct topic topics[];

bool topic_covers(const char *sweep);

/* A workload's case of the strategy that the topic is about, and the one that it is held against. Either may be NULL.
 */
const struct record *topic_subject(const struct topic *topic, const struct ranking *workload);
const struct record *topic_yardstick(const struct topic *topic, const struct ranking *workload);

/* A topic's workloads, in the order of its pictures. */
struct topic_rows {
    struct ranking *rankings;
    size_t count;
    unsigned constant; /* the axes on which they all agree */
};

/* The caller frees the rankings, which are NULL if the run has none. */
struct topic_rows topic_rows(const struct topic *topic, const struct run *run);

/* Those of the picture that starts at `first`. */
struct topic_rows topic_picture_rows(const struct topic *topic, const struct topic_rows *all, size_t first);

/* These axes of the case's workload, in words. */
struct label topic_describe(const struct record *record, unsigned axes);

/* "45%" of the ceiling, or "auto reaches 45 to 98% of the ceiling (least: hot, 65536 counters)". Each is empty if
 * the run cannot say. */
struct label topic_least_share(const struct topic *topic, const struct run *run);
struct label topic_sentence(const struct topic *topic, const struct run *run, bool names_least);

/* The numbers of the topic's pictures, as Markdown; nothing if the run has none. */
void topic_print_tables(const struct topic *topic, const struct run *run, FILE *out);

/* Adds the section of each topic whose sweep the run has. `in_kernel` gets that topic's picture, if there is one. */
enum status topics_write(const struct run *run, struct page *page, struct picture *in_kernel);
