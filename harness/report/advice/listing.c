#include "listing.h"

void listing_start(const struct listing *listing, const char *language)
{
    if (listing->format == FORMAT_MARKDOWN)
        fprintf(listing->out, "```%s", language);
    putc('\n', listing->out);
}

void listing_end(const struct listing *listing)
{
    if (listing->format == FORMAT_MARKDOWN)
        fputs("```\n\n", listing->out);
}

void listing_add(const struct listing *listing, const char *format, ...)
{
    char text[2048], *rest = text;
    va_list arguments;
    va_start(arguments, format);
    text_set_va(text, sizeof text, format, arguments);
    va_end(arguments);
    for (const char *line; (line = strsep(&rest, "\n"));)
        fprintf(listing->out, "%s%s\n", *line && listing->format != FORMAT_MARKDOWN ? "    " : "", line);
}

const char *listing_values_name(const struct workload *workload, uint32_t which)
{
    static const char *const separate[DIMENSIONS_MAX] = {"x", "y", "z", "w"};
    return workload_dimensions(workload) > 1 && workload->layout == LAYOUT_SEPARATE ? separate[which] : "keys";
}

struct label listing_edges_name(const struct workload *workload, uint32_t which)
{
    bool shared = workload_dimensions(workload) == 1 || workload->stream.file;
    return shared ? text_f("edges") : text_f("edges_%u", which + 1);
}
