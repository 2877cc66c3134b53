/* Link targets, files and ids are made of slugs, so they need no escaping. */
#include "page.h"

#include "harness/base/embedded.h"
#include "harness/base/memory.h"

#include <stdlib.h>

enum status page_start(struct page *page, const char *folder, const char *title)
{
    TRY(folder_make(folder));
    *page = (struct page){.title = text_new("%s", title)};
    TEXT_SET(page->folder.text, "%s", folder);
    page->out = memory_checked(open_memstream(&page->body, &page->body_bytes));
    return STATUS_OK;
}

static void print_element(FILE *out, const char *tag, const char *attributes, const char *text)
{
    fprintf(out, "<%s%s>", tag, attributes);
    print_escaped(out, FORMAT_HTML, text);
    fprintf(out, "</%s>\n", tag);
}

static void print_link(FILE *out, const char *target, const char *text)
{
    char *attribute = text_new(" href=\"%s\"", target);
    print_element(out, "a", attribute, text);
    free(attribute);
}

static enum status save(const struct page *page)
{
    struct path path = path_join(page->folder.text, "index.html");
    FILE *file;
    TRY(file_create(path.text, &file));
    fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
          "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n",
          file);
    print_element(file, "title", "", page->title);
    fprintf(file, "<style>\n%s</style>\n", embedded_report_css);
    print_element(file, "h1", "", page->title);
    fputs("<nav>\n", file);
    for (size_t i = 0; i < page->entry_count; i++)
        print_link(file, page->entries[i].target.text, page->entries[i].text.text);
    fprintf(file, "</nav>\n%s</html>\n", page->body);
    return file_finish(path.text, file);
}

enum status page_finish(struct page *page, enum status drawing)
{
    fclose(page->out);
    enum status status = drawing == STATUS_OK ? save(page) : drawing;
    free(page->title);
    free(page->body);
    free(page->entries);
    return status;
}

void page_refer(struct page *page, const char *target, const char *text)
{
    *APPEND(page->entries, page->entry_count) = (struct page_entry){text_f("%s", target), text_f("%s", text)};
}

void page_heading(struct page *page, int level, const char *text)
{
    struct label id = text_f("%zu-%.60s", page->entry_count, text_slug(text).text);
    if (level == 2)
        page_refer(page, text_f("#%s", id.text).text, text);
    print_element(page->out, text_f("h%d", level).text, level == 2 ? text_f(" id=\"%s\"", id.text).text : "", text);
}

void page_link(struct page *page, const char *target, const char *text)
{
    fputs("<p>", page->out);
    print_link(page->out, target, text);
    fputs("</p>\n", page->out);
}

void page_box(struct page *page, const char *kind)
{
    fprintf(page->out, "<div class=\"%s\">\n", kind);
}

void page_box_end(struct page *page)
{
    fputs("</div>\n", page->out);
}

void page_fold(struct page *page, const char *heading)
{
    fputs("<details><summary>", page->out);
    page_heading(page, 2, heading);
    fputs("</summary>\n", page->out);
}

void page_fold_aside(struct page *page, const char *summary)
{
    fputs("<details>", page->out);
    print_element(page->out, "summary", "", summary);
}

void page_section(struct page *page, const char *heading, bool folded)
{
    if (folded)
        page_fold(page, heading);
    else
        page_heading(page, 2, heading);
}

void page_fold_end(struct page *page)
{
    fputs("</details>\n", page->out);
}

void page_picture(struct page *page, const char *file, const char *description)
{
    fprintf(page->out, "<figure><a href=\"%s\"><img src=\"%s\" alt=\"", file, file);
    print_escaped(page->out, FORMAT_HTML, description);
    fputs("\"></a></figure>\n", page->out);
}

enum status page_figure(struct page *page, struct figure *figure, const char *script, const char *const *arguments)
{
    TRY(figure_draw(figure, script, arguments));
    page->last = (struct picture){text_f("%s.svg", figure->name.text), text_f("%s", arguments[0])};
    if (!*page->first.file.text)
        page->first = page->last;
    page_picture(page, page->last.file.text, page->last.title.text);
    return STATUS_OK;
}

void page_folded_sheet(struct page *page, const char *summary, struct sheet *sheet)
{
    size_t rows = sheet_rows(sheet);
    if (rows)
        page_fold_aside(page, text_f("%s (%zu)", summary, rows).text);
    sheet_finish(sheet, page->out, FORMAT_HTML);
    if (rows)
        page_fold_end(page);
}
