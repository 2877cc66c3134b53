#include "probe_tables.h"

#include "charts.h"
#include "harness/base/memory.h"

#include <math.h>
#include <stdlib.h>

static double metric_mean(const struct record *record, const char *name)
{
    const struct metric *metric = record_metric(record, name);
    return metric ? metric->sum / (double)metric->count : NAN;
}

static void add_metric(struct sheet *sheet, const struct record *record, const char *name)
{
    double mean = metric_mean(record, name);
    sheet_add(sheet, "%s", isnan(mean) ? "" : text_figure(mean).text);
}

static struct label range_of(const struct metric *metric)
{
    if (!metric)
        return text_f("%s", "");
    return metric->least == metric->most ? text_f("%.0f", metric->most)
                                         : text_f("%.0f to %.0f", metric->least, metric->most);
}

void primitives_sheet(const struct run *run, struct sheet *sheet)
{
    sheet_start(sheet, "group|primitive|>G ops/s|>ns/op|>SM cycles/op|what it does");
    for (const struct record *r = run->records; r < run->records + run->count; r++) {
        if (!text_equal(r->suite, "primitives"))
            continue;
        sheet_add(sheet, "%s", r->sweep);
        sheet_add(sheet, "%s", r->strategy);
        sheet_add(sheet, "%s", record_timed(r) ? text_figure(record_rate(r)).text : case_status_names[r->status]);
        add_metric(sheet, r, "ns_per_op");
        add_metric(sheet, r, "sm_cycles_per_op");
        sheet_add(sheet, "%s", r->note);
    }
}

static void add_hazard(struct sheet *sheet, const struct record *r)
{
    const char *remark = strstr(r->note, " (" NOT_OBSERVED);
    struct label story = text_f("%.*s", remark ? (int)(remark - r->note) : (int)strlen(r->note), r->note);
    for (const struct metric *m = r->metrics; m < r->metrics + r->metric_count; m++)
        if (!text_listed("expected,observed,share_wrong,ns_per_op,sm_cycles_per_op", m->name))
            TEXT_APPEND(story.text, "; %s %s", m->name, range_of(m).text);
    sheet_add(sheet, "%s", r->sweep);
    sheet_add(sheet, "%s", story.text);
    sheet_add(sheet, "%s", range_of(record_metric(r, "expected")).text);
    sheet_add(sheet, "%s", range_of(record_metric(r, "observed")).text);
    if (r->status == CASE_LOSSY)
        sheet_add(sheet, "WRONG in %s%% of launches", text_figure(100 * metric_mean(r, "share_wrong")).text);
    else if (r->status != CASE_OK)
        sheet_add(sheet, "%s", case_status_names[r->status]);
    else if (r->exactness != EXACT)
        sheet_add(sheet, NOT_OBSERVED);
    else /* only these fixes do enough work for a cost to mean anything */
        sheet_add(sheet, "the fix%s",
                  text_equal(r->sweep, "together")
                      ? text_f(", %s ns an update", text_figure(metric_mean(r, "ns_per_op")).text).text
                      : "");
}

void hazards_sheet(const struct run *run, struct sheet *sheet)
{
    const struct record *end = run->records + run->count;
    sheet_start(sheet, "hazard|code|>expected|>observed|result");
    for (const struct record *first = run->records, *next = first; first < end; first = next) {
        while (next < end && text_equal(next->suite, first->suite) && text_equal(next->sweep, first->sweep))
            next++;
        for (int fixes = 0; fixes <= 1 && text_equal(first->suite, "hazards"); fixes++)
            for (const struct record *r = first; r < next; r++)
                if ((r->exactness == EXACT) == fixes)
                    add_hazard(sheet, r);
    }
}

void counters_sheet(const struct run *run, struct sheet *sheet)
{
    static const char *const names[] = {"global_atomic_instructions_per_event", "shared_atomic_instructions_per_event",
                                        "l2_atomic_sectors_per_event", "shared_conflicts_per_event",
                                        "dram_bytes_per_event"};
    sheet_start(
        sheet, "case, for each event|>global atomics|>shared atomics|>L2 atomic sectors|>shared conflicts|>DRAM bytes");
    for (const struct record *r = run->records; r < run->records + run->count; r++) {
        if (!record_metric(r, names[0]))
            continue;
        sheet_add(sheet, "%s", r->name);
        for (size_t i = 0; i < LENGTH(names); i++)
            add_metric(sheet, r, names[i]);
    }
}

/* Only the cases with two or more kernels; for the rest the case's time is the kernel's. */
static void passes_sheet(const struct run *run, struct sheet *sheet)
{
    sheet_start(sheet, "case|>launches|>zeroing|kernels|>first to last|>by CUDA events");
    for (const struct record *r = run->records; r < run->records + run->count; r++) {
        if (!(metric_mean(r, "launches_traced") >= 2))
            continue;
        char passes[1024] = "";
        for (const struct metric *m = r->metrics; m < r->metrics + r->metric_count; m++)
            if (strchr(m->name, ':'))
                TEXT_JOIN(passes, ", ", "%s %s", strchr(m->name, ':') + 1, text_duration(m->most).text);
        sheet_add(sheet, "%s", r->name);
        sheet_add(sheet, "%.0f", metric_mean(r, "launches_traced"));
        sheet_add(sheet, "%s", text_duration(metric_mean(r, "memset_ns")).text);
        sheet_add(sheet, "%s", passes);
        sheet_add(sheet, "%s", text_duration(metric_mean(r, "traced_span_ns")).text);
        sheet_add(sheet, "%s", text_duration(metric_mean(r, "traced_event_ns")).text);
    }
}

static enum status draw_primitives(struct page *page, const struct run *run)
{
    const struct record **group = memory_zeroed(run->count, sizeof *group), *end = run->records + run->count;
    enum status status = STATUS_OK;
    size_t count = 0;
    for (const struct record *r = run->records; r < end && status == STATUS_OK; r++) {
        if (text_equal(r->suite, "primitives") && !text_equal(r->sweep, "latency") && record_timed(r) && r->events)
            group[count++] = r;
        if (count && (r + 1 == end || !text_equal(r[1].sweep, r->sweep))) {
            struct label title = text_f("Primitives: %s", r->sweep);
            status = chart_rate_bars(page, run, title.text, title.text, group, count);
            count = 0;
        }
    }
    free(group);
    return status;
}

enum { PROBE_SECTIONS = 2 }; /* these stand first */

static const struct section {
    const char *heading, *how_to_read;
    void (*fill)(const struct run *run, struct sheet *sheet);
    enum status (*draw)(struct page *page, const struct run *run);
} sections[] = {
    {"Why a count comes out wrong", "Each bug, then its fixes. Observed is each process's worst launch.", hazards_sheet,
     NULL},
    {"The atomic instructions",
     "Rates are the whole card's, and cycles are what one SM spends on one lane's operation. In the latency group, one "
     "thread waits for each result.",
     primitives_sheet, draw_primitives},
    {"Where the time goes", "One launch of each case with several kernels, traced by CUPTI in a process of its own.",
     passes_sheet, NULL},
    {"Hardware counters", "Instructions are counted once a warp, so one atomic in every lane reads as 1/32 = 0.0313.",
     counters_sheet, NULL},
};

enum status probe_tables_write(struct page *page, const struct run *run, bool folded)
{
    enum status status = STATUS_OK;
    for (const struct section *s = sections; s < sections + LENGTH(sections) && status == STATUS_OK; s++) {
        struct sheet sheet;
        s->fill(run, &sheet);
        if (!sheet_rows(&sheet)) {
            sheet_free(&sheet);
            continue;
        }
        page_section(page, s->heading, folded);
        print_paragraph(page->out, FORMAT_HTML, "%s", s->how_to_read);
        status = s->draw ? s->draw(page, run) : STATUS_OK;
        sheet_finish(&sheet, page->out, FORMAT_HTML);
        if (folded)
            page_fold_end(page);
    }
    return status;
}

void probe_tables_print(const struct run *run, FILE *out)
{
    for (const struct section *s = sections; s < sections + PROBE_SECTIONS; s++) {
        struct sheet sheet;
        s->fill(run, &sheet);
        if (sheet_rows(&sheet))
            fprintf(out, "### %s\n\n%s\n\n", s->heading, s->how_to_read);
        sheet_finish(&sheet, out, FORMAT_MARKDOWN);
    }
}
