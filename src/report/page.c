#include "report/page.h"

#include "base/output.h"
#include "base/utf8.h"
#include "report/plot/gnuplot.h"

/* ---- HTML ---- */

void html_add(Text *html, const char *markup, ...) {
    va_list arguments;
    va_start(arguments, markup);
    for (const char *slot = NULL; (slot = strstr(markup, "%s")); markup = slot + 2) {
        text_add_bytes(html, markup, (size_t)(slot - markup));
        xml_add_text(html, va_arg(arguments, const char *));
    }
    text_add(html, markup);
    va_end(arguments);
}

void html_add_lines(Text *html, const char *class_name, const char *lines) {
    AUTO_FREE char *copy = str_copy(lines);
    html_add(html, "<pre class='%s'>\n", class_name);
    for (char *rest = copy; rest && *rest;)
        html_add(html, "%s\n", strsep(&rest, "\n"));
    text_add(html, "</pre>");
}

void html_part_player(Text *html, Colour colour, const char *name) {
    text_format(html, "<i class=dot style='background:#%06x'></i>", colour);
    html_add(html, "%s", name);
}

void html_cell_player(TableCell *cell, Colour colour, const char *name) {
    Text html = {0};
    html_part_player(&html, colour, name);
    table_mark_up(cell, "name player", &html);
}

void html_part_verdict(Text *html, const char *word) {
    html_add(html, "<span class='verdict %s'>%s</span>", word, word);
}

void html_part_fact(Text *html, const char *term, const char *value) {
    html_add(html, "<div><dt>%s</dt><dd>%s</dd></div>", term, value);
}

void html_part_record(Text *html, Scoreline record) {
    html_part_fact(html, "wins, draws, losses",
                   phrase_format("%s – %s – %s", number_count(record.wins).text,
                                 number_count(record.draws).text, number_count(record.losses).text)
                       .text);
}

void html_part_standing(Text *html, const Standings *standings, const Standing *player,
                        const char *rank_term) {
    html_part_fact(html, rank_term,
                   phrase_format("%zu%s of %zu", player->rank, player->tied ? "=" : "",
                                 standings->player_count)
                       .text);
    html_part_fact(html, "score",
                   phrase_score(estimate_exactly(scoreline_score(player->record))).text);
    html_part_record(html, player->record);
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

void html_part_evidence(Text *html, const char *game, const Violation *violation,
                        const char *command) {
    text_add(html, "<div class=evidence>");
    add_board(html, game, violation->position);
    text_add(html, "<dl class=facts>");
    html_part_fact(html, "what went wrong", violation->reason);
    add_quotation(html, "the position", violation->position);
    add_quotation(html, "its reply", violation->reply);
    add_quotation(html, "the end of its stderr", violation->log);
    add_quotation(html, "the last lines to it (>) and from it (<)", violation->exchanges);
    add_quotation(html, "to see the whole game", command);
    text_add(html, "</dl></div>");
}

/* ---- The page ---- */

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
    vector_add(&page->places, body->length);
    text_add(body, "</div><details><summary>Numbers and source</summary>");
    table_write_html(&plot.table, body);
    text_format(body, "%s<p class=files>", text_string(source));
    add_link(body, &plot, "svg", "SVG");
    if (page->png)
        add_link(body, &plot, "png", "PNG");
    add_link(body, &plot, "dat", "data");
    add_link(body, &plot, "gp", "gnuplot script");
    text_add(body, "</p></details></figure>\n");
    vector_add(&page->plots, plot);
}

bool page_write(const Page *page, const char *path, const char *plots_folder, Error *error) {
    AUTO(Text) html = {0};
    const char *kind = page->is_handout ? "results" : "report";
    text_format(
        &html,
        HTML_START "<meta http-equiv=Content-Security-Policy"
                   " content=\"default-src 'none'; style-src 'unsafe-inline'%s\">\n"
                   "<title>%s: arena %s</title>\n<style>\n%s</style></head><body class=%s>\n"
                   "<header><p class=brand>arena %s</p><h1>%s</h1>%s</header>\n",
        page->is_handout ? "; script-src 'unsafe-inline'" : "", text_string(&page->title), kind,
        page_style, kind, kind, text_string(&page->title), text_string(&page->masthead));
    if (!page->is_handout)
        text_format(&html, "<nav aria-label=Contents>\n%s</nav>\n", text_string(&page->contents));
    text_add(&html, "<main>\n");
    size_t done = 0;
    for (size_t i = 0; i < page->plots.count; i++) {
        text_add_bytes(&html, page->body.bytes + done, page->places.items[i] - done);
        done = page->places.items[i];
        if (!gnuplot_embed(&html, &page->plots.items[i], plots_folder, i == 0, error))
            return false;
    }
    text_format(&html, "%s</main></body></html>\n", text_string(&page->body) + done);
    static const FileKind file = {"a page that arena wrote", HTML_START, .in_folder = true};
    return output_write(path, &file, html.bytes, html.length, error);
}

void page_free(Page *page) {
    plots_free(&page->plots);
    vector_free(&page->places);
    text_free(&page->title);
    text_free(&page->masthead);
    text_free(&page->contents);
    text_free(&page->body);
}
