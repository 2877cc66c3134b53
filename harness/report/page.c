#include "page.h"

#include "harness/base/embedded.h"

enum status page_start(struct page *page, const char *folder, const char *title)
{
    TEXT_SET(page->folder.text, "%s", folder);
    TRY(folder_make(folder));
    TRY(file_create(path_join(folder, "index.html").text, &page->out));
    fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
          "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>",
          page->out);
    print_escaped(page->out, FORMAT_HTML, title);
    fprintf(page->out, "</title>\n<style>\n%s</style>\n", embedded_report_css);
    page_heading(page, 1, title);
    return STATUS_OK;
}

enum status page_finish(struct page *page, enum status drawing)
{
    fputs("</html>\n", page->out);
    if (drawing == STATUS_OK)
        return file_finish(path_join(page->folder.text, "index.html").text, page->out);
    fclose(page->out);
    return drawing;
}

void page_heading(struct page *page, int level, const char *text)
{
    fprintf(page->out, "<h%d>", level);
    print_escaped(page->out, FORMAT_HTML, text);
    fprintf(page->out, "</h%d>\n", level);
}

/* Targets and files are made of slugs, so they need no escaping. */
void page_link(struct page *page, const char *target, const char *text)
{
    fprintf(page->out, "<p><a href=\"%s\">", target);
    print_escaped(page->out, FORMAT_HTML, text);
    fputs("</a></p>\n", page->out);
}

static void show_picture(struct page *page, const char *file, const char *description)
{
    fprintf(page->out, "<figure><a href=\"%s\"><img src=\"%s\" alt=\"", file, file);
    print_escaped(page->out, FORMAT_HTML, description);
    fputs("\"></a></figure>\n", page->out);
}

enum status page_figure(struct page *page, struct figure *figure, const char *script, const char *const *arguments)
{
    TRY(figure_draw(figure, script, arguments));
    show_picture(page, text_f("%s.svg", figure->name.text).text, arguments[0]);
    return STATUS_OK;
}

void page_folded_sheet(struct page *page, const char *summary, struct sheet *sheet)
{
    size_t rows = sheet_rows(sheet);
    if (rows)
        fprintf(page->out, "<details><summary>%s (%zu)</summary>\n", summary, rows);
    sheet_finish(sheet, page->out, FORMAT_HTML);
    if (rows)
        fputs("</details>\n", page->out);
}
