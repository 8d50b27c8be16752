/* A web page as it is put together, in such a way that users' text cannot become markup. */
#pragma once

#include "bench/run/standings.h"
#include "report/plot/plot.h"

/* ---- HTML ---- */

/* How each of arena's pages begins. */
#define HTML_START                                                                                 \
    "<!DOCTYPE html>\n<html lang=en><head><meta charset=utf-8>\n"                                  \
    "<meta name=viewport content='width=device-width, initial-scale=1'>\n"

/* Adds `markup`, in which each %s stands for plain text; it knows no other conversion. The text is
 * escaped, and its control characters are spelled out as they are on the terminal. */
PRINTF_LIKE(2) void html_add(Text *html, const char *markup, ...);

/* Adds plain text whose line breaks are kept, as a <pre>. */
void html_add_lines(Text *html, const char *class_name, const char *lines);

/* The player's name after a dot of its colour; and a cell of a table made to show that. */
void html_part_player(Text *html, Colour colour, const char *name);
void html_cell_player(TableCell *cell, Colour colour, const char *name);

/* A badge; "pass" and "fail" have their colours, and any other word that of doubt. */
void html_part_verdict(Text *html, const char *word);

/* Items of a <dl class=facts>. */
void html_part_fact(Text *html, const char *term, const char *value);
void html_part_record(Text *html, Scoreline record);
/* Its rank, score and record. */
void html_part_standing(Text *html, const Standings *standings, const Standing *player,
                        const char *rank_term);

/* The board of a forfeit, and what the player said. `command`, if not empty, shows the game. */
void html_part_evidence(Text *html, const char *game, const Violation *violation,
                        const char *command);

/* ---- The page ---- */

#define PAGE_PLOTS_FOLDER "plots"

typedef struct Page {
    bool is_handout; /* it has no contents, and may step through games */
    bool png;        /* the plots are also saved as PNG */
    Text title;      /* HTML, as are the next three */
    Text masthead;   /* under the title */
    Text contents;
    Text body;
    Plots plots;
    VECTOR(size_t) places; /* for each plot, where in `body` its drawing goes */
} Page;

/* A part of the page that is open. */
typedef struct {
    size_t body_start, body_opened, contents_start;
} Part;

/* A section, or a titled group within one. Each is listed in the contents. */
Part page_open_section(Page *page, const char *id, const char *title, const char *introduction);
Part page_open_group(Page *page, const char *id, const char *title);

/* A part that was given nothing leaves no trace. */
void page_close(Page *page, Part part);

/* Takes over the plot, and shows it unless it has no data. `source` is HTML that says what was run
 * to get its numbers. */
void page_add_figure(Page *page, Plot plot, const Text *source);

/* The plots must have been drawn in `plots_folder`. */
bool page_write(const Page *page, const char *path, const char *plots_folder, Error *error);
void page_free(Page *page);
CLEANUP_VALUE(Page, page_free);
