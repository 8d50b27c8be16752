#include "report/page.h"

#include "base/file.h"
#include "base/output.h"
#include "report/html.h"
#include "report/plot/svg.h"

#include <stdlib.h>

EMBED_TEXT(page_style, "src/report/style.css");

Part page_open_section(Page *page, const char *id, const char *title, const char *introduction) {
    Part part = {page->body.length, 0, page->contents.length};
    html_add(&page->contents, "<a href='#%s'>%s</a>\n", id, title);
    html_add(&page->body, "<section id='%s'><h2>%s</h2><p class=lead>%s</p>\n", id, title,
             introduction);
    part.body_opened = page->body.length;
    return part;
}

Part page_open_group(Page *page, const char *id, const char *title) {
    Part part = {page->body.length, 0, page->contents.length};
    html_add(&page->contents, "<a class=minor href='#%s'>%s</a>\n", id, title);
    html_add(&page->body, "<section class='card figures' id='%s'><h3>%s</h3>\n", id, title);
    part.body_opened = page->body.length;
    return part;
}

void page_close(Page *page, Part part) {
    if (page->body.length > part.body_opened) {
        text_add(&page->body, "</section>\n");
        return;
    }
    text_truncate(&page->body, part.body_start);
    text_truncate(&page->contents, part.contents_start);
}

static void add_link(Text *html, const Plot *plot, const char *ending, const char *words) {
    html_add(html, " <a href='" PAGE_PLOTS_FOLDER "/%s.%s'>%s</a>", plot->name, ending, words);
}

void page_add_figure(Page *page, Plot plot, const Text *source) {
    if (plot.data.length == 0)
        return;
    Text *body = &page->body;
    html_add(body, "<figure id='%s'%s><div class='scroll%s'>", plot.name,
             plot.width > PLOT_COLUMN_MAX ? " class=wide" : "",
             plot.has_small_print ? " unshrunk" : "");
    const size_t count = ++page->plot_count;
    page->plots = memory_reserve(page->plots, &page->plot_capacity, count, sizeof plot);
    page->places = memory_reserve(page->places, &page->place_capacity, count, sizeof(size_t));
    page->plots[count - 1] = plot;
    page->places[count - 1] = body->length;
    text_format(body, "</div><details><summary>Numbers and source</summary>%s%s<p class=files>",
                text_string(&plot.table), text_string(source));
    add_link(body, &plot, "svg", "SVG");
    if (page->png)
        add_link(body, &plot, "png", "PNG");
    add_link(body, &plot, "dat", "data");
    add_link(body, &plot, "gp", "gnuplot script");
    text_add(body, "</p></details></figure>\n");
}

bool page_write(const Page *page, const char *path, const char *plots_folder, Error *error) {
    Text html = {0};
    const char *kind = page->is_handout ? "results" : "report";
    text_format(
        &html,
        HTML_START "<meta name=viewport content='width=device-width, initial-scale=1'>\n"
                   "<meta http-equiv=Content-Security-Policy"
                   " content=\"default-src 'none'; style-src 'unsafe-inline'%s\">\n"
                   "<title>%s: arena %s</title>\n<style>\n%s</style></head><body class=%s>\n"
                   "<header><p class=brand>arena %s</p><h1>%s</h1>%s</header>\n",
        page->is_handout ? "; script-src 'unsafe-inline'" : "", text_string(&page->title), kind,
        page_style, kind, kind, text_string(&page->title), text_string(&page->masthead));
    if (!page->is_handout)
        text_format(&html, "<nav aria-label=Contents>\n%s</nav>\n", text_string(&page->contents));
    text_add(&html, "<main>\n");
    size_t done = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < page->plot_count; i++) {
        text_add_bytes(&html, page->body.bytes + done, page->places[i] - done);
        done = page->places[i];
        ok = svg_embed(&html, &page->plots[i], plots_folder, i == 0, error);
    }
    text_format(&html, "%s</main></body></html>\n", text_string(&page->body) + done);
    static const FileKind file = {"a page that arena wrote", HTML_START, .in_folder = true};
    ok = ok && output_write(path, &file, html.bytes, html.length, error);
    text_free(&html);
    return ok;
}

void page_free(Page *page) {
    for (size_t i = 0; i < page->plot_count; i++)
        plot_free(&page->plots[i]);
    free(page->plots);
    free(page->places);
    text_free(&page->title);
    text_free(&page->masthead);
    text_free(&page->contents);
    text_free(&page->body);
}
