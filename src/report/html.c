#include "report/html.h"

#include "base/str.h"
#include "base/utf8.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static void add_filled(Text *html, const char *markup, va_list *arguments) {
    for (const char *slot = NULL; (slot = strstr(markup, "%s")); markup = slot + 2) {
        text_add_bytes(html, markup, (size_t)(slot - markup));
        xml_add_text(html, va_arg(*arguments, const char *));
    }
    text_add(html, markup);
}

void html_add(Text *html, const char *markup, ...) {
    va_list arguments;
    va_start(arguments, markup);
    add_filled(html, markup, &arguments);
    va_end(arguments);
}

void html_add_lines(Text *html, const char *class_name, const char *lines) {
    char *copy = str_copy(lines);
    html_add(html, "<pre class='%s'>\n", class_name);
    for (char *rest = copy; rest && *rest;)
        html_add(html, "%s\n", strsep(&rest, "\n"));
    text_add(html, "</pre>");
    free(copy);
}

void html_begin_table(Text *html, const char *headings, ...) {
    char *copy = str_copy(headings);
    va_list arguments;
    va_start(arguments, headings);
    text_add(html, "<div class=scroll><table><thead><tr>");
    for (char *rest = copy; rest;) {
        const char *heading = strsep(&rest, "|");
        text_add(html, *heading == '>' ? "<th class=n>" : "<th>");
        add_filled(html, heading + (*heading == '>'), &arguments);
    }
    va_end(arguments);
    text_add(html, "<tbody>\n");
    free(copy);
}

void html_end_table(Text *html) {
    text_add(html, "</table></div>\n");
}
