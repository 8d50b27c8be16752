/* The page as it is put together: its text, its table of contents, and the plots to go into it. */
#pragma once

#include "report/html.h"
#include "report/plot/plot.h"

#define PAGE_PLOTS_FOLDER "plots"

typedef struct Page {
    bool is_handout; /* it has no contents, and may step through games */
    bool png;        /* the plots are also saved as PNG */
    Text title;      /* HTML, as are the next three */
    Text masthead;   /* under the title */
    Text contents;
    Text body;
    Plot *plots;
    size_t *places; /* for each plot, where in `body` its drawing goes */
    size_t plot_count, plot_capacity, place_capacity;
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
