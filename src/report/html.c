#include "report/html.h"

#include "base/str.h"
#include "base/utf8.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static void add_escaped(Text *html, const char *string) {
    static const char special[] = "&<>\"'";
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
    Text printable = {0};
    utf8_add_printable(&printable, string);
    for (const char *at = text_string(&printable); *at; at++) {
        const char *found = strchr(special, *at);
        if (found)
            text_add(html, entities[found - special]);
        else
            text_add_char(html, *at);
    }
    text_free(&printable);
}

void html_add(Text *html, const char *markup, ...) {
    va_list arguments;
    va_start(arguments, markup);
    for (const char *slot = NULL; (slot = strstr(markup, "%s")); markup = slot + 2) {
        text_add_bytes(html, markup, (size_t)(slot - markup));
        add_escaped(html, va_arg(arguments, const char *));
    }
    va_end(arguments);
    text_add(html, markup);
}

void html_add_lines(Text *html, const char *class_name, const char *lines) {
    char *copy = str_copy(lines);
    html_add(html, "<pre class='%s'>\n", class_name);
    for (char *rest = copy; rest && *rest;)
        html_add(html, "%s\n", strsep(&rest, "\n"));
    text_add(html, "</pre>");
    free(copy);
}

void html_begin_table(Text *html, const char *headings) {
    char *copy = str_copy(headings);
    text_add(html, "<div class=scroll><table><thead><tr>");
    for (char *rest = copy; rest;) {
        const char *heading = strsep(&rest, "|");
        if (*heading == '>')
            html_add(html, "<th class=n>%s", heading + 1);
        else
            html_add(html, "<th>%s", heading);
    }
    text_add(html, "<tbody>\n");
    free(copy);
}

void html_end_table(Text *html) {
    text_add(html, "</table></div>\n");
}
