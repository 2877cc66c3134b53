/* The fields stand in the order of lib/countbench.h, so that the C is also C++. */
#include "listing.h"

#include "harness/workload/axis.h"
#include "harness/workload/dimensions.h"

#include <ctype.h>

/* The fields of an initialiser, which wrap at the width of a page. */
struct fields {
    char text[1024];
    const char *indent;
};

enum { COLUMNS = 110 };

__attribute__((format(printf, 2, 3))) static void add(struct fields *fields, const char *format, ...)
{
    struct label field;
    va_list arguments;
    va_start(arguments, format);
    text_set_va(field.text, sizeof field.text, format, arguments);
    va_end(arguments);
    const char *line = strrchr(fields->text, '\n');
    size_t taken = line ? strlen(line) : strlen(fields->indent) + strlen(fields->text);
    bool fits = taken + strlen(field.text) < COLUMNS;
    TEXT_JOIN(fields->text, fits ? ", " : text_f(",\n%s", fields->indent).text, "%s", field.text);
}

/* COUNTBENCH_U8 for u8. */
static struct label constant(const char *name)
{
    struct label upper = text_f("COUNTBENCH_%s", name);
    for (char *c = upper.text; *c; c++)
        *c = (char)toupper((unsigned char)*c);
    return upper;
}

static bool is_even(const struct dimension *of)
{
    return binning_of(&of->range, of->type) == BINS_EVEN;
}

/* Of a job, of a dimension, or of both; either may be NULL. */
static void add_flags(struct fields *fields, const struct workload *job, const struct dimension *of)
{
    struct label flags = text_f("%s", job && job->accumulate ? "COUNTBENCH_ACCUMULATE" : "");
    if (job && job->timing == TIMING_QUEUED)
        TEXT_JOIN(flags.text, " | ", "COUNTBENCH_HOST_BOUND");
    if (of && is_even(of) && of->range.float_edges)
        TEXT_JOIN(flags.text, " | ", "COUNTBENCH_FLOAT_EDGES");
    if (of && of->range.exact_ends)
        TEXT_JOIN(flags.text, " | ", "COUNTBENCH_EXACT_ENDS");
    if (*flags.text)
        add(fields, ".flags = %s", flags.text);
}

static void add_range(struct fields *fields, const struct dimension *of)
{
    if (is_even(of))
        add(fields, ".low = %s, .high = %s", text_shortest(of->range.low).text, text_shortest(of->range.high).text);
}

static void add_edges(struct fields *fields, const struct dimension *of, const char *name)
{
    if (of->range.binning == BINS_GIVEN)
        add(fields, ".edges = %s", name);
    if (of->range.binning == BINS_GIVEN || (is_even(of) && of->range.edge_type != EDGES_OWN))
        add(fields, ".edge_type = %s", constant(element_name(binned_edge_type(of))).text);
}

static void print_dimension(const struct listing *listing, const struct workload *w, uint32_t which)
{
    struct fields fields = {.indent = "         "};
    const struct dimension of = dimension_of(w, which);
    if (of.stride > 1 && which)
        add(&fields, ".values = (const char *)keys + %zu", which * key_bytes(of.type));
    else
        add(&fields, ".values = %s", listing_values_name(w, which));
    add(&fields, ".type = %s", constant(element_name(of.type)).text);
    add_flags(&fields, NULL, &of);
    add(&fields, ".counters = %u", of.counters);
    if (of.stride > 1)
        add(&fields, ".stride = %u", (unsigned)of.stride);
    add_range(&fields, &of);
    add_edges(&fields, &of, listing_edges_name(w, which).text);
    if (of.range.exact_ends)
        add(&fields, ".first = %sull, .last = %sull", element_text(of.type, &of.range.first, 0).text,
            element_text(of.type, &of.range.last, 0).text);
    listing_add(listing, "        {%s}%s", fields.text, which + 1 < workload_dimensions(w) ? "," : "}};");
}

/* `keys` is NULL if they go in the job's dimensions. */
static struct fields job_fields(const struct workload *w, const struct dimension *keys)
{
    struct fields fields = {".size = sizeof job", "    "};
    if (keys)
        add(&fields, ".keys = keys");
    add(&fields, ".events = events, .totals = totals, .counters = %u", w->stream.counters);
    if (w->weight_type)
        add(&fields, ".weights = weights");
    if (keys)
        add(&fields, ".key_type = %s", constant(element_name(keys->type)).text);
    add(&fields, ".total_type = %s", constant(axis_text(w, AXIS_COUNTER_TYPE).text).text);
    if (w->weight_type)
        add(&fields, ".weight_type = %s", constant(axis_text(w, AXIS_WEIGHTS).text).text);
    add_flags(&fields, w, keys);
    if (keys)
        add_range(&fields, keys);
    add(&fields, ".stream = stream");
    if (keys)
        add_edges(&fields, keys, "edges");
    if (w->rank_order)
        add(&fields, ".rank_order = %s, .ranks = ranks",
            constant(text_f("ranks_%s", axis_text(w, AXIS_RANKS).text).text).text);
    if (w->rows > 1)
        add(&fields, ".rows = %u", w->rows);
    return fields;
}

/* What the job's own fields do not tell of its arrays. */
static void print_sizes(const struct listing *listing, const struct workload *w)
{
    if (w->rows > 1)
        listing_add(listing, "/* `events` is those of all the rows together; `totals` holds %u x %u. */", w->rows,
                    w->stream.counters);
    if (w->layout == LAYOUT_INTERLEAVED)
        listing_add(listing, "/* `keys` holds %u values for each event, side by side. */", workload_dimensions(w));
    if (w->spacing != SPACING_EVEN)
        listing_add(listing, "/* The edges are on the device too, one more than the bins. */");
    if (w->rank_order)
        listing_add(listing, "/* `ranks` gets a %s for each event. */", axis_text(w, AXIS_COUNTER_TYPE).text);
}

void listing_of_c(const struct listing *listing, const struct workload *w)
{
    const struct dimension first = dimension_of(w, 0);
    bool plain = workload_dimensions(w) == 1 && !first.range.exact_ends; /* which only a dimension can have */
    listing_start(listing, "c");
    listing_add(listing, "#include <countbench.h> /* pkg-config --cflags --libs countbench */");
    print_sizes(listing, w);
    listing_add(listing, "struct countbench_job job = {\n    %s%s", job_fields(w, plain ? &first : NULL).text,
                plain ? "};" : ",\n    .dimensions = {");
    for (uint32_t which = 0; !plain && which < workload_dimensions(w); which++)
        print_dimension(listing, w, which);
    listing_add(listing, "countbench_scratch_bytes(&job, &job.scratch_bytes);\n"
                         "cudaMalloc(&job.scratch, job.scratch_bytes); /* once, for any number of counts */\n"
                         "if (countbench_count(&job))\n"
                         "    fprintf(stderr, \"%%s\\n\", countbench_message());");
    listing_end(listing);
}
