/* One plot: a gnuplot script, the data that it draws, and the same numbers as a table.
 * report/plot/charts.h makes plots; the colours, lettering and functions here are what they share.
 *
 * Places are in pixels from the top left. gnuplot reads escapes in the strings of a data file, so
 * text is drawn from the script alone, and in the data it is only for people, after the numbers. */
#pragma once

#include "base/table.h"
#include "bench/stats/phrases.h"

/* ---- An axis: what it measures, its range, and round numbers to mark on it ---- */

typedef enum {
    UNIT_COUNT,       /* 12,000, or 12k on an axis */
    UNIT_SHARE,       /* 0.5 is 50% */
    UNIT_SCORE,       /* the same, for a score with its interval */
    UNIT_ELO,         /* +120 */
    UNIT_SIGNED,      /* +1.250 */
    UNIT_NANOSECONDS, /* 1.5 µs */
    UNIT_RATE,        /* 3.75, or 56,280 */
    UNIT_PLAIN,       /* -0.25, or 1200 */
} Unit;

enum { TICKS_MAX = 24 };

typedef struct {
    const char *label; /* with its unit */
    Unit unit;
    bool logarithmic;
    bool from_zero;

    /* Set by axis_include and axis_settle. */
    bool has_values;
    double low, high;
    double ticks[TICKS_MAX];
    size_t tick_count;
} Axis;

bool axis_can_show(const Axis *axis, double value);

/* Widens the axis to hold `value`, if it can show that. */
void axis_include(Axis *axis, double value);
void axis_include_estimate(Axis *axis, Estimate estimate);

/* Rounds the range outwards, and picks about `ticks` ticks. */
void axis_settle(Axis *axis, double ticks);

/* Where `value` lies: 0 at the low end, and 1 at the high. */
double axis_share(const Axis *axis, double value);

/* As short as it can be. */
Phrase axis_tick_text(const Axis *axis, double value);

/* For a table: a value, and a value with its interval if it has one. */
Phrase unit_phrase(Unit unit, double value);
Phrase unit_phrase_estimate(Unit unit, Estimate estimate);

/* ---- Colours ---- */

/* The hues are from Okabe and Ito's and Paul Tol's sets, which people with
 * any common colour blindness can tell apart. */

typedef uint32_t Colour; /* 0xRRGGBB */

enum {
    COLOUR_INK = 0x1F2933,
    COLOUR_MUTED = 0x616E7C,
    COLOUR_NEUTRAL = 0x9AA5B1, /* draws, guides and axes */
    COLOUR_GRID = 0xE6E9ED,
    COLOUR_PAPER = 0xFFFFFF,
    COLOUR_FIGURE = 0x52708F, /* data that is no one player's */
};

enum { PALETTE_HUES = 9 };

/* The hues in turn, and then round again. */
Colour palette_hue(size_t index);

/* `share` of the way from one colour to the other. */
Colour palette_blend(Colour from, Colour to, double share);

/* ---- Lettering ---- */

/* Fits text into a width. gnuplot cannot measure text for an SVG, so layouts rest on these
 * estimates, which err on the wide side for Arial and the fonts that share its metrics. */

enum { LETTERING_LINES_MAX = 3, LETTERING_LINE_SIZE = 400 };

typedef struct {
    char lines[LETTERING_LINES_MAX][LETTERING_LINE_SIZE]; /* printable */
    size_t count;
    double width; /* of the widest line, in pixels */
} Lettering;

/* Breaks any text into at most `lines` lines of `size` pixels high and `width` wide. What is still
 * too long loses its middle to an ellipsis, because names tend to differ at their ends. */
Lettering lettering_fit(const char *text, double size, double width, size_t lines);

/* The width of any text on one line. */
double lettering_width(const char *text, double size);

/* ---- Scripts ---- */

/* gnuplot's commands, written so that users' text cannot become one. gnuplot can run any shell
 * command, so a Script is a type of its own, and script_add is the only way to add to it. */
typedef struct {
    Text private_text;
} Script;

/* Adds `code`, a literal. Each %s takes any bytes, and becomes an expression whose value is that
 * text as utf8_add_printable spells it. */
PRINTF_LIKE(2) void script_add(Script *script, const char *code, ...);

/* ---- Plots ---- */

enum {
    PLOT_WIDTH = 440,       /* the least */
    PLOT_COLUMN_MAX = 540,  /* a wider plot takes both columns of the page, */
    PLOT_TWO_COLUMNS = 700, /* and so may as well be this wide */
};

enum { PLOT_MARGIN = 8, PLOT_FONT = 12, PLOT_LINE = 15 };

typedef struct {
    Phrase name; /* of its files, in letters, digits and '-' */
    const char *title;
    const char *subtitle;
} Heading;

typedef struct {
    Phrase name;
    char *title;
    double width, height;

    Script commands; /* less what gnuplot_draw puts round them */
    Text data;       /* written by plot_name_columns and plot_add_data alone */
    Table table;
} Plot;

typedef enum { ALIGN_LEFT, ALIGN_CENTRE, ALIGN_RIGHT } Alignment;

typedef struct {
    Alignment alignment;
    Colour colour;
    bool bold;
    int size;  /* 0 for PLOT_FONT */
    int angle; /* degrees anticlockwise */
} Pen;

typedef struct {
    double left, top, right, bottom;
} Box;

/* Starts a plot with its heading. `height` is then the heading's; the caller adds to it. */
Plot plot_new(const Heading *heading, double least_width);

typedef VECTOR(Plot) Plots;
void plots_free(Plots *plots);
CLEANUP_VALUE(Plots, plots_free);

/* Writes text whose middle is at height `y`. plot_text is for one line that is known to fit. */
void plot_text(Plot *plot, double x, double y, Pen pen, const char *text);
void plot_lettering(Plot *plot, double x, double y, Pen pen, const Lettering *lettering);
void plot_rule(Plot *plot, Box from_to, Colour colour, bool dashed);

/* Says where the data goes. */
void plot_frame(Plot *plot, Box frame);

/* Sets the range, ticks and grid of the axis `letter`, 'x' or 'y'. */
void plot_axis(Plot *plot, char letter, const Axis *axis, bool with_grid);

/* Starts the data with a comment that names its columns. `names` ends with NULL. */
void plot_name_columns(Plot *plot, const char *const *names);

/* Adds a line of data. */
void plot_add_data(Plot *plot, const double *numbers, size_t count, const char *text);

/* ---- Drawing them with gnuplot ---- */

/* A plot is always drawn as SVG, and as a set of these. */
enum { PLOT_PNG = 1 << 1, PLOT_PDF = 1 << 2, PLOT_FORMATS = 3 };
extern const char *const plot_endings[PLOT_FORMATS]; /* by bit */

static inline bool plot_is_drawn_as(unsigned formats, size_t bit) {
    return (formats | 1) >> bit & 1;
}

/* Fails, saying what to install, unless gnuplot can be run and can draw what is wanted. */
bool gnuplot_check(unsigned formats, Error *error);

/* Leaves NAME.gp, NAME.dat and the drawings of each plot. The plots of an earlier report are
 * removed; other files are left alone. */
bool gnuplot_draw(const Plots *plots, const char *folder, unsigned formats, Error *error);

/* Adds the plot's drawing from `folder` as an <svg> element, less all that the page's style sheet
 * says for it. All drawings define the same symbols, so only one of a page needs `with_symbols`. */
bool gnuplot_embed(Text *html, const Plot *plot, const char *folder, bool with_symbols,
                   Error *error);
