#include "base/xml.h"

#include "base/utf8.h"

#include <string.h>

void xml_add_text(Text *xml, const char *string) {
    static const char special[] = "&<>\"'";
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
    Text printable = {0};
    utf8_add_printable(&printable, string);
    for (const char *at = text_string(&printable); *at; at++) {
        const char *found = strchr(special, *at);
        if (found)
            text_add(xml, entities[found - special]);
        else
            text_add_char(xml, *at);
    }
    text_free(&printable);
}
