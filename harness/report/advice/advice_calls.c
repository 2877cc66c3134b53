/* The fields stand in the order of lib/countbench.h, so that the C is also C++. */
#include "advice_parts.h"

#include <ctype.h>

/* COUNTBENCH_U8 for an axis whose value is u8. */
static struct label type_constant(const struct workload *w, enum axis axis)
{
    struct label name = text_f("COUNTBENCH_%s", axis_text(w, axis).text);
    for (char *c = name.text; *c; c++)
        *c = (char)toupper((unsigned char)*c);
    return name;
}

static void print_c(const struct workload *w, const char *indent)
{
    bool floats = w->key_type == KEY_F32;
    struct label flags = text_f("%s", w->accumulate ? "COUNTBENCH_ACCUMULATE" : "");
    if (floats && w->range.float_edges)
        TEXT_JOIN(flags.text, " | ", "COUNTBENCH_FLOAT_EDGES");
    printf("%s#include <countbench.h> /* pkg-config --cflags --libs countbench */\n", indent);
    printf("%sstruct countbench_job job = {\n", indent);
    printf("%s    .size = sizeof job, .keys = keys, .events = events, .totals = totals, .counters = %u,%s\n", indent,
           w->stream.counters, w->weight_type ? " .weights = weights," : "");
    printf("%s    .key_type = %s, .total_type = %s,", indent, type_constant(w, AXIS_KEY_TYPE).text,
           type_constant(w, AXIS_COUNTER_TYPE).text);
    if (w->weight_type)
        printf(" .weight_type = %s,", type_constant(w, AXIS_WEIGHTS).text);
    if (*flags.text || floats)
        printf("\n%s   ", indent);
    if (*flags.text)
        printf(" .flags = %s,", flags.text);
    if (floats)
        printf(" .low = %s, .high = %s,", axis_text(w, AXIS_RANGE_LOW).text, axis_text(w, AXIS_RANGE_HIGH).text);
    printf(" .stream = stream};\n");
    printf("%scountbench_scratch_bytes(&job, &job.scratch_bytes);\n", indent);
    printf("%scudaMalloc(&job.scratch, job.scratch_bytes); /* once, for any number of counts */\n", indent);
    printf("%sif (countbench_count(&job))\n", indent);
    printf("%s    fprintf(stderr, \"%%s\\n\", countbench_message());\n", indent);
}

static void print_python(const struct workload *w, const char *indent)
{
    bool floats = w->key_type == KEY_F32, float_edges = floats && w->range.float_edges;
    printf("%simport countbench%s  # keys: a PyTorch or CuPy array on the GPU\n", indent, float_edges ? ", numpy" : "");
    if (floats)
        printf("%stotals, edges = countbench.histogram(keys, bins=%u, range=%s%s, %s%s%s", indent, w->stream.counters,
               float_edges ? "numpy.float32([" : "(", axis_text(w, AXIS_RANGE_LOW).text,
               axis_text(w, AXIS_RANGE_HIGH).text, float_edges ? "])" : ")", w->weight_type ? ", weights=weights" : "");
    else
        printf("%stotals = countbench.bincount(keys.ravel()%s, length=%u", indent,
               w->weight_type ? ", weights=weights.ravel()" : "", w->stream.counters);
    puts(w->accumulate ? ", out=totals)" : ")");
}

void advice_print_calls(const struct workload *workload, enum format format)
{
    bool fenced = format == FORMAT_MARKDOWN;
    const char *indent = fenced ? "" : "    ";
    puts(fenced ? "```c" : "");
    print_c(workload, indent);
    puts(fenced ? "```\n\n```python" : "");
    print_python(workload, indent);
    fputs(fenced ? "```\n" : "", stdout);
}
