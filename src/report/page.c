#include "report/page.h"

#include "base/output.h"
#include "base/utf8.h"

/* ---- HTML ---- */

void html_add(Text *html, const char *markup, ...) {
    PASS_FORMAT(markup, text_format_quoted, html, xml_add_text);
}

void html_note(Text *html, const char *markup, ...) {
    text_add(html, "<p class=note>");
    PASS_FORMAT(markup, text_format_quoted, html, xml_add_text);
    text_add(html, "</p>");
}

void html_card(Text *html, const char *title, Table *table) {
    if (table->cells.count == 0)
        return;
    html_add(html, "<div class=card><h3>%s</h3>", title);
    table_write_html(table, html);
    text_add(html, "</div>\n");
}

void html_add_lines(Text *html, const char *class_name, const char *lines) {
    AUTO_FREE char *copy = str_copy(lines);
    html_add(html, "<pre class='%s'>\n", class_name);
    for (char *rest = copy; rest && *rest;)
        html_add(html, "%s\n", strsep(&rest, "\n"));
    text_add(html, "</pre>");
}

void html_player(Text *html, Colour colour, const char *name) {
    html_add(html, "<i class=dot style='background:#%06x'></i>%s", colour, name);
}

void html_cell_player(TableCell *cell, Colour colour, const char *name) {
    Text html = {0};
    html_player(&html, colour, name);
    table_mark_up(cell, "name player", &html);
}

void html_verdict(Text *html, const char *word) {
    html_add(html, "<span class='verdict %s'>%s</span>", word, word);
}

void html_fact(Text *html, const char *term, const char *value) {
    if (value)
        html_add(html, "<div><dt>%s</dt><dd>%s</dd></div>", term, value);
}

/* Adds nothing if there is no position, or this build cannot read it. */
static void add_board(Text *html, const char *game, const char *position) {
    Rules rules;
    State state;
    Error ignored = {0};
    if (!*position || !rules_parse(game, &rules, &ignored) ||
        !rules_parse_state(&rules, position, &state, &ignored))
        return;
    AUTO(Text) picture = {0};
    rules.game->draw(rules.game, &state, &picture);
    html_add_lines(html, "board", text_string(&picture));
}

static void add_quotation(Text *html, const char *term, const char *lines) {
    if (!*lines)
        return;
    html_add(html, "<div><dt>%s</dt><dd>", term);
    html_add_lines(html, "quoted", lines);
    text_add(html, "</dd></div>");
}

void html_evidence(Text *html, const char *game, const Violation *violation, const char *command) {
    text_add(html, "<div class=evidence>");
    add_board(html, game, violation->position);
    text_add(html, "<dl class=facts>");
    html_fact(html, "what went wrong", violation->reason);
    add_quotation(html, "the position", violation->position);
    add_quotation(html, "its reply", violation->reply);
    add_quotation(html, "the end of its stderr", violation->log);
    add_quotation(html, "the last lines to it (>) and from it (<)", violation->exchanges);
    add_quotation(html, "to see the whole game", command);
    text_add(html, "</dl></div>");
}

/* ---- The page ---- */

EMBED_TEXT(page_style, "src/report/style.css");
EMBED_TEXT(viewer_style, "src/report/viewer/viewer.css");
EMBED_TEXT(viewer_script, "src/report/viewer/viewer.js");

#define HTML_START                                                                                 \
    "<!DOCTYPE html>\n<html lang=en><head><meta charset=utf-8>\n"                                  \
    "<meta name=viewport content='width=device-width, initial-scale=1'>\n"

void page_close(Page *page, size_t depth) {
    while (page->depth > depth) {
        const Part part = page->parts[--page->depth];
        if (page->body.length > part.body_opened) {
            text_add(&page->body, "</section>\n");
        } else {
            text_truncate(&page->body, part.body_start);
            text_truncate(&page->contents, part.contents_start);
        }
    }
}

void page_section(Page *page, const char *id, const char *title, const char *introduction) {
    page_close(page, 0);
    const size_t start = page->body.length;
    html_add(&page->body, "<section id='%s'><h2>%s</h2><p class=lead>%s</p>\n", id, title,
             introduction);
    page->parts[page->depth++] = (Part){start, page->body.length, page->contents.length};
    html_add(&page->contents, "<a href='#%s'>%s</a>\n", id, title);
}

void page_group(Page *page, Phrase id, const char *title) {
    page_close(page, 1);
    const size_t start = page->body.length;
    html_add(&page->body, "<section class='card figures' id='%s'>", id.text);
    if (title)
        html_add(&page->body, "<h3>%s</h3>\n", title);
    page->parts[page->depth++] = (Part){start, page->body.length, page->contents.length};
    if (title)
        html_add(&page->contents, "<a class=minor href='#%s'>%s</a>\n", id.text, title);
}

static void add_link(Text *html, const Plot *plot, const char *ending, const char *words) {
    html_add(html, " <a href='" PAGE_PLOTS_FOLDER "/%s.%s'>%s</a>", plot->name.text, ending, words);
}

void page_add_figure(Page *page, Plot plot, const Text *source) {
    static const char *const formats[PLOT_FORMATS] = {"SVG", "PNG", "PDF"};
    if (plot.data.length == 0)
        return;
    Text *body = &page->body;
    html_add(body, "<figure id='%s'%s><div class=scroll>", plot.name.text,
             plot.width > PLOT_COLUMN_MAX ? " class=wide" : "");
    vector_add(&page->places, body->length);
    text_add(body, "</div><details><summary>Numbers and source</summary>");
    table_write_html(&plot.table, body);
    text_format(body, "%s<p class=files>", text_string(source));
    for (size_t i = 0; i < PLOT_FORMATS; i++)
        if (plot_is_drawn_as(page->formats, i))
            add_link(body, &plot, plot_endings[i], formats[i]);
    add_link(body, &plot, "dat", "data");
    add_link(body, &plot, "gp", "gnuplot script");
    text_add(body, "</p></details></figure>\n");
    vector_add(&page->plots, plot);
}

bool page_write(Page *page, const char *path, const char *plots_folder, Error *error) {
    const char *kind = (const char *[]){"report", "results", "game"}[page->kind];
    const char *title = text_string(&page->title);
    page_close(page, 0);
    AUTO(Text) html = {0};
    text_format(
        &html,
        HTML_START "<meta http-equiv=Content-Security-Policy"
                   " content=\"default-src 'none'; style-src 'unsafe-inline'%s\">\n"
                   "<title>%s: arena %s</title>\n<style>\n%s</style></head><body class=%s>\n",
        page->has_games ? "; script-src 'unsafe-inline'" : "", title, kind, page_style, kind);
    if (page->kind != PAGE_GAME)
        text_format(&html, "<header><p class=brand>arena %s</p><h1>%s</h1>%s</header>\n", kind,
                    title, text_string(&page->masthead));
    if (page->kind == PAGE_REPORT)
        text_format(&html, "<nav aria-label=Contents>\n%s</nav>\n", text_string(&page->contents));
    text_add(&html, "<main>\n");
    size_t done = 0;
    for (size_t i = 0; i < page->plots.count; i++) {
        text_add_bytes(&html, page->body.bytes + done, page->places.items[i] - done);
        done = page->places.items[i];
        if (!gnuplot_embed(&html, &page->plots.items[i], plots_folder, i == 0, error))
            return false;
    }
    text_format(&html, "%s</main>\n", text_string(&page->body) + done);
    if (page->has_games)
        text_format(
            &html,
            "<style>\n%s</style>\n<script>\n'use strict';\n{\nconst boards = {%s};\n%s}\n</script>",
            viewer_style, text_string(&page->boards), viewer_script);
    text_add(&html, "</body></html>\n");
    const FileKind file = {"a page that arena wrote", HTML_START, .in_folder = !page->user_named};
    return output_write(path, &file, html.bytes, html.length, error);
}

void page_free(Page *page) {
    plots_free(&page->plots);
    vector_free(&page->places);
    text_free(&page->title);
    text_free(&page->masthead);
    text_free(&page->contents);
    text_free(&page->body);
    text_free(&page->boards);
}
