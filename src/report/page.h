/* A web page as it is put together, in such a way that users' text cannot become markup. */
#pragma once

#include "engine/referee/player.h"
#include "report/plot/plot.h"

/* ---- HTML ---- */

/* Adds `markup` as printf would, but each %s stands for plain text: that is escaped, and its
 * control characters are spelled out as they are on the terminal. */
PRINTF_LIKE(2) void html_add(Text *html, const char *markup, ...);

/* The same as a paragraph of small print. */
PRINTF_LIKE(2) void html_note(Text *html, const char *markup, ...);

/* A card with a table under its title; nothing if the table has no rows. */
void html_card(Text *html, const char *title, Table *table);

/* Adds plain text whose line breaks are kept, as a <pre>. */
void html_add_lines(Text *html, const char *class_name, const char *lines);

/* The player's name after a dot of its colour; and a cell of a table made to show that. */
void html_player(Text *html, Colour colour, const char *name);
void html_cell_player(TableCell *cell, Colour colour, const char *name);

/* A badge; "pass" and "fail" have their colours, and any other word that of doubt. */
void html_verdict(Text *html, const char *word);

/* An item of a <dl class=facts>. A NULL `value` adds none. */
void html_fact(Text *html, const char *term, const char *value);

/* The board of a forfeit, and what the player said. `command`, if not empty, shows the game. */
void html_evidence(Text *html, const char *game, const Violation *violation, const char *command);

/* ---- The page ---- */

#define PAGE_PLOTS_FOLDER "plots"

typedef enum { PAGE_REPORT, PAGE_HANDOUT, PAGE_GAME } PageKind;

/* A section or a group that is open. */
typedef struct {
    size_t body_start, body_opened, contents_start;
} Part;

typedef struct Page {
    PageKind kind;    /* a report has contents, and the others may step through games */
    bool user_named;  /* its path is not of arena's choosing */
    unsigned formats; /* of its plots */
    Text title;       /* HTML, as are the next three */
    Text masthead;    /* under the title */
    Text contents;
    Text body;
    bool has_games; /* in the viewer, */
    Text boards;    /* and the scripts that draw them */
    Plots plots;
    VECTOR(size_t) places; /* for each plot, where in `body` its drawing goes */
    Part parts[2];
    size_t depth; /* of those */
} Page;

/* A section, or a group within one, which lasts until the next. Each that has a title is in the
 * contents, but one that is given nothing leaves no trace. */
void page_section(Page *page, const char *id, const char *title, const char *introduction);
void page_group(Page *page, Phrase id, const char *title);

/* Closes parts until `depth` are left open: 1 ends a group, and 0 its section too. */
void page_close(Page *page, size_t depth);

/* Takes over the plot, and shows it unless it has no data. `source` is HTML that says what was run
 * to get its numbers. */
void page_add_figure(Page *page, Plot plot, const Text *source);

/* The plots must have been drawn in `plots_folder`. */
bool page_write(Page *page, const char *path, const char *plots_folder, Error *error);
void page_free(Page *page);
CLEANUP_VALUE(Page, page_free);
