#include "front_page.h"

#include "charts.h"

static bool agree(const struct run *a, const struct run *b, const char *key)
{
    return text_equal(run_setting(a, key), run_setting(b, key));
}

static struct path page_file(const struct run_page *own, const char *file)
{
    return path_join(own->folder.text, file);
}

/* Of the runs of the first one's card, the newest that has a picture. */
static const struct run_page *choose_shown(const struct run_page *first, const struct run_page *end)
{
    const struct run_page *shown = first;
    for (const struct run_page *own = first; own < end; own++)
        if (agree(own->run, first->run, "gpu") && agree(own->run, first->run, "gpu_uuid") && *own->lead.file.text &&
            (!*shown->lead.file.text ||
             strcmp(run_setting(own->run, "started"), run_setting(shown->run, "started")) >= 0))
            shown = own;
    return shown;
}

static void write_gpu(struct page *page, const struct run_page *shown)
{
    const struct run *run = shown->run;
    page_heading(page, 2, run_setting(run, "gpu"));
    page_box(page, "beside");
    if (*shown->lead.file.text)
        page_picture(page, page_file(shown, shown->lead.file.text).text, shown->lead.title.text);
    page_box(page, "");
    run_page_warn(page, run);
    run_page_answer(page, run);
    page_link(page, page_file(shown, "index.html").text,
              text_f("The whole run: %s, %.10s", run_setting(run, "host"), run_setting(run, "started")).text);
    page_box_end(page);
    page_box_end(page);
}

static void write_runs(struct page *page, const struct run_page *pages, size_t count)
{
    struct sheet sheet;
    page_heading(page, 2, "All runs");
    sheet_start(&sheet, "run|host|started|>cases");
    for (const struct run_page *own = pages; own < pages + count; own++) {
        sheet_add(&sheet, "%s", chart_device_caption(own->run).text);
        sheet_link(&sheet, page_file(own, "index.html").text);
        sheet_add(&sheet, "%s", run_setting(own->run, "host"));
        sheet_add(&sheet, "%s", run_setting(own->run, "started"));
        sheet_add(&sheet, "%zu%s", own->run->count, own->run->incomplete ? ", incomplete" : "");
    }
    sheet_finish(&sheet, page->out, FORMAT_HTML);
}

enum status front_page_write(const struct run_page *pages, size_t count, const char *folder)
{
    struct page page;
    TRY(page_start(&page, folder, "The fastest correct way to count"));
    for (const struct run_page *own = pages; own < pages + count; own++) {
        const struct run_page *first = pages;
        while (!agree(first->run, own->run, "gpu"))
            first++;
        if (first == own)
            write_gpu(&page, choose_shown(first, pages + count));
    }
    write_runs(&page, pages, count);
    return page_finish(&page, STATUS_OK);
}
