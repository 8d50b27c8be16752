/* Takes out of a student's page what its own messages say of the teacher's machine or of others. */
#pragma once

#include "base/str.h"

typedef struct {
    char *hidden, *shown; /* both HTML */
} Substitute;

/* `Redaction redaction = {0}` is empty and ready. */
typedef struct {
    Substitute *items;
    size_t count, capacity;
} Redaction;

/* Both are plain text. Only whole words are hidden; where several fit, the longest. */
void redaction_add(Redaction *redaction, const char *hidden, const char *shown);

/* Adds `html` to `page` with those changes to its text. Tags are left alone. */
void redaction_apply(const Redaction *redaction, const char *html, Text *page);

/* Forgets all but the first `count`, and with 0 frees it. */
void redaction_keep(Redaction *redaction, size_t count);
