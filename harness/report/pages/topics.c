#include "topics.h"

#include "harness/base/memory.h"

#include <stdlib.h>

const struct topic topics[] = {
    {"in_kernel", "Inside your kernel", "Counting inside a kernel",
     "Each thread makes its events in a divergent loop, and the ceiling only makes them. The device header "
     "faces global atomics (plain, and combined within a warp), CUB's BlockHistogram, and storing the keys for "
     "the library. Resident blocks are as many as the GPU runs at once; they also get scratch for the header's log.",
     AXIS_COUNTERS, AS_RATE, .apart = ~(AXIS_BIT(AXIS_COUNTERS) | AXIS_BIT(AXIS_DISTRIBUTION)), .role = ROLE_COUNTER,
     .versus_atomics = true, .logarithmic = true},
    {"ranks", "Ranks", "Ranks: atomics against scans",
     "Each event also gets its number among those with its key, in any order or in that of the input (stable). The "
     "ceiling copies the keys.",
     AXIS_COUNTERS, AS_RATE, .apart = AXIS_BIT(AXIS_TIMING), .logarithmic = true},
    {"rows", "Rows", "A count for each row",
     "The ceiling reads the keys and writes the totals. Global atomics are what PyTorch's scatter_add does.",
     AXIS_DISTRIBUTION},
    {"key_types", "Key types", "Keys as they are held, with no conversion",
     "Each type has its own ceiling: the time to read its bytes.", AXIS_DISTRIBUTION},
    {"small", "Small batches", "One small count in a graph", "Launching and zeroing are most of the cost here.",
     AXIS_EVENTS, AS_TIME, .versus_atomics = true, .logarithmic = true, .minor = true},
    {"queued", "Queued counts", "One of many small counts that a host queues",
     "The host's time to launch a count is most of its cost here, as in an eager call from Python.", AXIS_EVENTS,
     AS_TIME, .versus_atomics = true, .minor = true},
    {"weights", "Weights", "Weighted counts: atomics against reductions", "The ceiling reads the keys and the weights.",
     AXIS_DISTRIBUTION, .logarithmic = true, .minor = true},
    {"bins", "Bins", "Values in even and uneven bins", "Each value's bin is found inside the count.", AXIS_DISTRIBUTION,
     .minor = true},
    {"dimensions", "Dimensions", "Counts in several dimensions",
     "Such as a confusion matrix or a 2-D histogram. The counters are all the cells.", AXIS_DISTRIBUTION,
     .minor = true},
    {"streams", "Streams", "Shapes of real data",
     "These streams defeat a strategy that was tuned on plain distributions.", AXIS_DISTRIBUTION, .minor = true},
    {"order", "Order", "Sorted keys, and runs of equal keys", "Equal keys that follow each other can be added at once.",
     AXIS_DISTRIBUTION, .minor = true},
    {"wide_weights", "64-bit weights", "Sums of 64-bit weights", "The ceiling reads the keys and the weights.",
     AXIS_DISTRIBUTION, .minor = true},
    {0},
};

bool topic_covers(const char *sweep)
{
    for (const struct topic *topic = topics; topic->sweep; topic++)
        if (text_equal(topic->sweep, sweep))
            return true;
    return false;
}

/* The source and the type of a weighted total go without saying. */
struct label topic_describe(const struct record *record, unsigned axes)
{
    const struct workload *w = &record->workload;
    const unsigned shared = AXIS_BIT(AXIS_SHARED_LIMIT), shape = AXIS_BIT(AXIS_ROWS) | AXIS_BIT(AXIS_EVENTS);
    bool in_rows = w->rows > 1 && (axes & shape) == shape;
    struct label words =
        workload_caption(w, ~axes | shared | AXIS_BIT(AXIS_SOURCE) | AXIS_BIT(AXIS_INTEGER_BINS) |
                                (in_rows ? shape : 0) | (w->weight_type ? AXIS_BIT(AXIS_COUNTER_TYPE) : 0));
    if (in_rows)
        TEXT_JOIN(words.text, ", ", "%s rows of %s events", axis_words(w, AXIS_ROWS).text,
                  text_count((double)w->stream.events / w->rows).text);
    if (axes & shared && w->shared_limit)
        TEXT_JOIN(words.text, ", ", "%s%s of shared memory", w->threads ? "" : "resident blocks, ",
                  text_bytes(w->shared_limit).text);
    return words;
}

/* Of the pictures, that of resident blocks comes first, however much shared memory they have. */
static int compare_rows(const void *left, const void *right, void *context)
{
    const struct topic *topic = context;
    const struct workload *a = &((const struct ranking *)left)->first->workload;
    const struct workload *b = &((const struct ranking *)right)->first->workload;
    unsigned inner = AXIS_BIT(topic->inner), sizes = AXIS_BIT(AXIS_COUNTERS) | AXIS_BIT(AXIS_EVENTS);
    const unsigned ignored[] = {~topic->apart | AXIS_BIT(AXIS_SHARED_LIMIT), ~topic->apart,
                                inner | sizes | AXIS_BIT(AXIS_DISTRIBUTION) * (topic->measure == AS_RATE), inner, 0};
    int order = 0;
    for (size_t i = 0; i < LENGTH(ignored) && !order; i++)
        order = workload_order(a, b, ignored[i]);
    return order;
}

static unsigned constant_axes(const struct ranking *rankings, size_t count)
{
    unsigned constant = ~0u;
    for (size_t i = 1; i < count; i++)
        for (enum axis axis = 0; axis < AXES; axis++)
            if (axis_get(&rankings[i].first->workload, axis) != axis_get(&rankings->first->workload, axis))
                constant &= ~AXIS_BIT(axis);
    return constant;
}

struct topic_rows topic_rows(const struct topic *topic, const struct run *run)
{
    struct topic_rows rows = {0};
    for (struct ranking ranking = {0}; ranking_next(run, &ranking);)
        if (text_equal(ranking.first->sweep, topic->sweep) && ranking.count &&
            (topic->measure != AS_SHARE || ranking.ceiling))
            *APPEND(rows.rankings, rows.count) = ranking;
    if (rows.rankings)
        qsort_r(rows.rankings, rows.count, sizeof *rows.rankings, compare_rows, (void *)topic);
    rows.constant = constant_axes(rows.rankings, rows.count);
    return rows;
}

struct topic_rows topic_picture_rows(const struct topic *topic, const struct topic_rows *all, size_t first)
{
    struct topic_rows rows = {all->rankings + first, 1};
    while (first + rows.count < all->count &&
           !workload_order(&rows.rankings->first->workload, &rows.rankings[rows.count].first->workload, ~topic->apart))
        rows.count++;
    rows.constant = constant_axes(rows.rankings, rows.count);
    return rows;
}

const struct record *topic_subject(const struct topic *topic, const struct ranking *workload)
{
    return topic->role ? fastest_in_role(workload, topic->role) : workload->automatic;
}

/* Of global atomics, the fastest kind. */
const struct record *topic_yardstick(const struct topic *topic, const struct ranking *workload)
{
    for (size_t i = 0; topic->versus_atomics && i < workload->count; i++)
        if (text_equal(workload->ranked[i]->family, "global"))
            return workload->ranked[i];
    return topic->versus_atomics ? NULL : workload->ceiling;
}

static struct speedup measure(const struct topic *topic, const struct run *run, unsigned *varying)
{
    struct topic_rows rows = topic_rows(topic, run);
    struct speedup speedup = {0};
    if (rows.count && !topic->versus_atomics) /* the other pictures are bound by their launches, not by the ceiling */
        rows = topic_picture_rows(topic, &rows, 0);
    for (const struct ranking *row = rows.rankings; row < rows.rankings + rows.count; row++)
        speedup_add(&speedup, topic_subject(topic, row), topic_yardstick(topic, row));
    free(rows.rankings);
    *varying = ~rows.constant;
    return speedup;
}

struct label topic_least_share(const struct topic *topic, const struct run *run)
{
    struct speedup shares = measure(topic, run, &(unsigned){0});
    return shares.worst && !topic->versus_atomics ? text_f("%s%%", speedup_figure(100 * shares.least).text)
                                                  : (struct label){""};
}

struct label topic_sentence(const struct topic *topic, const struct run *run, bool names_least)
{
    unsigned varying;
    struct speedup speedup = measure(topic, run, &varying);
    struct label sentence = {""};
    if (!speedup.worst)
        return sentence;
    if (topic->versus_atomics)
        TEXT_SET(sentence.text, "%s is %s times as fast as global atomics", speedup.worst->strategy,
                 speedup_range(&speedup, 1).text);
    else
        TEXT_SET(sentence.text, "%s reaches %s%% of the ceiling", speedup.worst->strategy,
                 speedup_range(&speedup, 100).text);
    if (names_least && speedup.log_ratios.count > 1)
        TEXT_APPEND(sentence.text, " (least: %s)", topic_describe(speedup.worst, varying).text);
    return sentence;
}
