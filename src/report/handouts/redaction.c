#include "report/handouts/redaction.h"

#include "report/html.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static char *escaped(const char *plain) {
    Text html = {0};
    html_add(&html, "%s", plain);
    return text_take(&html);
}

void redaction_add(Redaction *redaction, const char *hidden, const char *shown) {
    if (!hidden || !*hidden || strcmp(hidden, "/") == 0)
        return;
    redaction->items = memory_reserve(redaction->items, &redaction->capacity, redaction->count + 1,
                                      sizeof(Substitute));
    redaction->items[redaction->count++] = (Substitute){escaped(hidden), escaped(shown)};
}

static bool joins(char left, char right) {
    return isalnum((unsigned char)left) && isalnum((unsigned char)right);
}

static const Substitute *longest_at(const Redaction *redaction, const char *at) {
    const Substitute *best = NULL;
    for (size_t i = 0; i < redaction->count; i++) {
        const Substitute *item = &redaction->items[i];
        const size_t length = strlen(item->hidden);
        if (strncmp(at, item->hidden, length) == 0 && !joins(at[length - 1], at[length]) &&
            (!best || length > strlen(best->hidden)))
            best = item;
    }
    return best;
}

void redaction_apply(const Redaction *redaction, const char *html, Text *page) {
    for (const char *at = html; *at;) {
        const Substitute *found =
            at > html && joins(at[-1], *at) ? NULL : longest_at(redaction, at);
        if (found) {
            text_add(page, found->shown);
            at += strlen(found->hidden);
            continue;
        }
        const size_t length = *at == '<' ? strcspn(at, ">") : *at == '&' ? strcspn(at, ";") : 1;
        text_add_bytes(page, at, length);
        at += length;
    }
}

void redaction_keep(Redaction *redaction, size_t count) {
    while (redaction->count > count) {
        free(redaction->items[--redaction->count].hidden);
        free(redaction->items[redaction->count].shown);
    }
    if (count == 0) {
        free(redaction->items);
        *redaction = (Redaction){0};
    }
}
