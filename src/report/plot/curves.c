#include "report/plot/charts.h"

enum { FRAME_WIDTH_MIN = 270, FRAME_HEIGHT = 160, TALL_FRAME_HEIGHT = 230, BARS_MAX = 44 };
enum { CATEGORY_WIDTH_MAX = 200, CATEGORY_PITCH_MIN = 17, CATEGORY_ANGLE = 60 };

void curves_add_series(Curves *curves, const char *name, Colour colour, Stroke stroke) {
    if (curves->series.count > 0 && vector_last(&curves->series)->count == 0)
        free(curves->series.items[--curves->series.count].name);
    vector_add(&curves->series, (Series){str_copy(name), colour, stroke, curves->points.count, 0});
}

static void add(Curves *curves, CurvesPoint point) {
    if (!axis_can_show(&curves->x, point.x) || !axis_can_show(&curves->y, point.y.value))
        return;
    vector_add(&curves->points, point);
    vector_last(&curves->series)->count++;
    axis_include(&curves->x, point.x);
    axis_include(&curves->x, point.x_end);
    axis_include_estimate(&curves->y, point.y);
}

void curves_add_point(Curves *curves, double x, Estimate y) {
    add(curves, (CurvesPoint){x, x, y});
}

static double bar_of(const Curves *curves, size_t bucket, double width) {
    const double start = (double)histogram_floor(bucket);
    return floor((curves->x.logarithmic ? log2(fmax(start, 1) + 0.5) : start) / width);
}

/* Linear bars are a power of two wide, and no narrower than a bucket, so none straddles two. Each
 * covers the whole numbers from its x to its x_end. */
void curves_add_histogram(Curves *curves, const Histogram *histogram, double ticks) {
    const bool logarithmic = curves->x.logarithmic;
    const double least = histogram_quantile(histogram, 0);
    const double most = histogram_quantile(histogram, 1);
    const size_t last = histogram_bucket(isnan(most) ? 0 : (uint32_t)most);
    double width =
        logarithmic ? 0.125 : (double)(histogram_floor(last + 1) - histogram_floor(last));
    while ((logarithmic ? log2((most + 1) / (least + 1)) : most - least) > width * BARS_MAX)
        width *= 2;
    curves_add_series(curves, NULL, COLOUR_FIGURE, STROKE_BARS);
    uint64_t count = 0;
    for (size_t first = 0, next = 1; next <= HISTOGRAM_BUCKETS; next++) {
        count += histogram->counts[next - 1];
        if (bar_of(curves, next, width) == bar_of(curves, first, width))
            continue;
        const double start = fmax(logarithmic, (double)histogram_floor(first)) / ticks;
        const double end = (double)(histogram_floor(next) - !logarithmic) / ticks;
        if (count > 0)
            add(curves, (CurvesPoint){start, end, estimate_exactly((double)count)});
        count = 0;
        first = next;
    }
}

Curves curves_of_run(const Run *run, bool of_score, Colour colour, uint64_t span) {
    const SprtBounds bounds = sprt_bounds(run->plan.test.alpha, run->plan.test.beta);
    Curves curves = {.x = {.label = "games played", .unit = UNIT_COUNT, .from_zero = true},
                     .y = {.label = "log-likelihood ratio", .unit = UNIT_SIGNED},
                     .guides = {{"pass", bounds.upper, true}, {"fail", bounds.lower, true}}};
    if (of_score)
        curves =
            (Curves){.x = curves.x, .y = {.label = "score, in its 95% band", .unit = UNIT_SCORE}};
    curves_add_series(&curves, NULL, colour, STROKE_LINE);
    const uint64_t games = run->tally.games;
    for (const TracePoint *at = run->trace; at < run->trace + run->trace_count; at++)
        if (at->games < games && at->games >= (games + span - 1) / span)
            curves_add_point(&curves, (double)at->games,
                             of_score ? (Estimate){at->score, at->low, at->high}
                                      : estimate_exactly(at->ratio));
    if (curves.points.count > 0) /* the trace is too coarse to give the last digit of the result */
        curves_add_point(&curves, (double)games,
                         of_score ? tally_score(&run->tally) : estimate_exactly(run->test.ratio));
    return curves;
}

static bool has_bars(const Curves *curves) {
    return curves->series.items[0].stroke == STROKE_BARS;
}

/* How far a bar reaches beyond its numbers. */
static double overhang(const Curves *curves) {
    return has_bars(curves) && curves->x.unit == UNIT_COUNT ? 0.5 : 0;
}

/* ---- The margin ---- */

/* Names in a plot's right margin, each as near to the height of what it names as the rest allow. */

typedef struct {
    Lettering lettering;
    Colour colour;
    double x, y; /* what it names, as shares of the frame from its bottom left */
    bool is_guide;
    double place; /* the height in pixels that it is given */
} MarginNote;

typedef struct {
    MarginNote *items; /* a vector */
    size_t count, capacity;
    double width, height; /* that they need */
} Margin;

enum { NAME_WIDTH_MAX = 280, LEADER_WIDTH = 16 };

static double height_of(const MarginNote *note) {
    return PLOT_LINE * (double)note->lettering.count + 1;
}

static void margin_add(Margin *margin, const char *name, Colour colour, double x, double y,
                       bool is_guide) {
    const Lettering lettering = lettering_fit(name, PLOT_FONT, NAME_WIDTH_MAX, 2);
    const MarginNote *note = vector_add(margin, (MarginNote){lettering, colour, x, y, is_guide, 0});
    margin->width = fmax(margin->width, LEADER_WIDTH + note->lettering.width);
    margin->height += height_of(note);
}

static int highest_first(const void *left, const void *right) {
    const MarginNote *a = left;
    const MarginNote *b = right;
    return (a->y < b->y) - (a->y > b->y);
}

/* Pushes the notes down until none overlaps, and then back up from the bottom of `frame`, which
 * must be at least margin->height high. */
static void margin_draw(Margin *margin, Plot *plot, Box frame) {
    if (margin->count > 0)
        qsort(margin->items, margin->count, sizeof *margin->items, highest_first);
    double edge = frame.top - PLOT_LINE / 2.0;
    vector_for (note, margin) {
        note->y = frame.bottom - note->y * (frame.bottom - frame.top);
        note->place = fmax(note->y, edge + height_of(note) / 2);
        edge = note->place + height_of(note) / 2;
    }
    edge = frame.bottom + PLOT_LINE / 2.0;
    for (size_t i = margin->count; i-- > 0;) {
        const MarginNote *note = &margin->items[i];
        const double place = fmin(note->place, edge - height_of(note) / 2);
        const double x = frame.left + note->x * (frame.right - frame.left);
        const double end = frame.right + LEADER_WIDTH;
        edge = place - height_of(note) / 2;
        const Colour faint = palette_blend(note->colour, COLOUR_PAPER, note->is_guide ? 0 : 0.7);
        plot_rule(plot, (Box){x, note->y, frame.right, note->y}, faint, note->is_guide);
        plot_rule(plot, (Box){frame.right, note->y, end - 4, place}, note->colour, false);
        const Pen pen = {.colour = palette_blend(note->colour, COLOUR_INK, 0.4)};
        plot_lettering(plot, end, place, pen, &note->lettering);
    }
}

/* ---- Layout ---- */

static void settle_x(Curves *curves) {
    Axis *x = &curves->x;
    if (curves->categories.count > 0) {
        x->low = -0.5;
        x->high = (double)curves->categories.count - 0.5;
        return;
    }
    const Axis data = *x;
    axis_settle(x, 5);
    x->low = fmin(x->low, data.low - overhang(curves));
    x->high = fmax(x->high, data.high + overhang(curves));
}

static Margin gather_names(const Curves *curves) {
    Margin margin = {0};
    vector_for (series, &curves->series) {
        if (!series->name || series->count == 0)
            continue;
        const CurvesPoint *last = &curves->points.items[series->first + series->count - 1];
        margin_add(&margin, series->name, series->colour, axis_share(&curves->x, last->x),
                   axis_share(&curves->y, last->y.value), false);
    }
    for (const Guide *guide = curves->guides; guide < curves->guides + 2; guide++)
        if (guide->name && guide->y >= curves->y.low && guide->y <= curves->y.high)
            margin_add(&margin, guide->name, COLOUR_MUTED, 0, axis_share(&curves->y, guide->y),
                       true);
    return margin;
}

static Lettering category_lettering(const Curves *curves, size_t index) {
    return lettering_fit(curves->categories.items[index], PLOT_FONT, CATEGORY_WIDTH_MAX, 1);
}

/* Upright if they fit, and otherwise slanted. Returns the height that they take. */
static double draw_categories(const Curves *curves, Plot *plot, Box frame) {
    const double pitch = (frame.right - frame.left) / (double)curves->categories.count;
    double widest = 0;
    for (size_t i = 0; i < curves->categories.count; i++)
        widest = fmax(widest, category_lettering(curves, i).width);
    const bool slanted = widest + 6 > pitch;
    const Pen pen = {slanted ? ALIGN_RIGHT : ALIGN_CENTRE, COLOUR_MUTED,
                     .angle = slanted ? CATEGORY_ANGLE : 0};
    for (size_t i = 0; i < curves->categories.count; i++) {
        const Lettering name = category_lettering(curves, i);
        plot_lettering(plot, frame.left + pitch * ((double)i + 0.5),
                       frame.bottom + (slanted ? 8 : 14), pen, &name);
    }
    return slanted ? 14 + widest * sin(CATEGORY_ANGLE * M_PI / 180) : 24;
}

static double left_margin(const Curves *curves) {
    double widest = 0;
    for (size_t i = 0; i < curves->y.tick_count; i++)
        widest = fmax(widest, lettering_width(axis_tick_text(&curves->y, curves->y.ticks[i]).text,
                                              PLOT_FONT));
    double slant = 0; /* how far a slanted name may reach to the left of the frame */
    for (size_t i = 0; i < curves->categories.count; i++)
        slant = fmax(slant, category_lettering(curves, i).width * cos(CATEGORY_ANGLE * M_PI / 180) -
                                CATEGORY_PITCH_MIN * (double)i);
    return PLOT_MARGIN + fmax(widest + 9, slant);
}

static Plot lay_out(Curves *curves) {
    for (const Guide *guide = curves->guides; guide < curves->guides + 2; guide++)
        if (guide->essential)
            axis_include(&curves->y, guide->y);
    settle_x(curves);
    axis_settle(&curves->y, curves->series.count > 12 ? 9 : 5);
    AUTO_VECTOR Margin margin = gather_names(curves);
    const double left = left_margin(curves);
    const double right = PLOT_MARGIN + fmax(margin.width, 16);
    const double least =
        fmax(FRAME_WIDTH_MIN, CATEGORY_PITCH_MIN * (double)curves->categories.count);
    Plot plot = plot_new(&curves->heading, left + least + right);
    plot_text(&plot, PLOT_MARGIN, plot.height + 6, (Pen){.colour = COLOUR_INK}, curves->y.label);

    Box frame = {left, plot.height + 26, plot.width - right, 0};
    frame.bottom =
        frame.top + fmax(margin.count > 4 ? TALL_FRAME_HEIGHT : FRAME_HEIGHT, 1.25 * margin.height);
    plot_frame(&plot, frame);
    plot_axis(&plot, 'x', &curves->x, false);
    plot_axis(&plot, 'y', &curves->y, true);
    plot_rule(&plot, (Box){frame.left, frame.bottom, frame.right, frame.bottom}, COLOUR_NEUTRAL,
              false);
    for (size_t i = 0; i < curves->x.tick_count; i++) {
        const double x = left + (frame.right - left) * axis_share(&curves->x, curves->x.ticks[i]);
        plot_rule(&plot, (Box){x, frame.bottom, x, frame.bottom + 4}, COLOUR_NEUTRAL, false);
    }
    margin_draw(&margin, &plot, frame);
    const double below = curves->categories.count ? draw_categories(curves, &plot, frame) : 27;
    plot_text(&plot, (frame.left + frame.right) / 2, frame.bottom + below + 10,
              (Pen){.alignment = ALIGN_CENTRE, .colour = COLOUR_INK}, curves->x.label);
    plot.height = frame.bottom + below + 24;
    return plot;
}

/* ---- Data ---- */

/* `style` is a literal, and so part of the code. gnuplot ignores a comma after the last layer. */
#define ADD_LAYER(plot, series, style)                                                             \
    script_add(&(plot)->commands,                                                                  \
               " \\\n    data every ::%zu::%zu using " style " linecolor rgb '#%06X',",            \
               (series)->first, (series)->first + (series)->count - 1, (series)->colour)

static void draw_series(const Curves *curves, const Series *series, Plot *plot) {
    bool has_interval = false;
    for (size_t i = 0; i < series->count; i++)
        has_interval |= isfinite(curves->points.items[series->first + i].y.low);
    if (series->stroke == STROKE_BARS && overhang(curves) > 0) {
        ADD_LAYER(plot, series,
                  "1:2:($1 - 0.42):($5 + 0.42 - 0.06 * ($5 - $1)):(0):2 with boxxyerror");
    } else if (series->stroke == STROKE_BARS) {
        ADD_LAYER(plot, series, "1:2:1:($5 - 0.1 * ($5 - $1)):(0):2 with boxxyerror");
    } else if (series->stroke == STROKE_FAINT) {
        ADD_LAYER(plot, series, "1:2 with lines linewidth 1.2");
    } else if (series->stroke == STROKE_LINE && series->count > 1) {
        if (has_interval)
            ADD_LAYER(plot, series, "1:3:4 with filledcurves fillstyle transparent solid 0.2");
        ADD_LAYER(plot, series, "1:2 with lines linewidth 2");
    } else {
        if (has_interval)
            ADD_LAYER(plot, series, "1:3:(0):($4 - $3) with vectors nohead linewidth 1.5");
        if (series->stroke == STROKE_STEPS) { /* each level is centred on its dot */
            ADD_LAYER(plot, series, "($1 - 0.5):2 with steps linewidth 1.5");
            ADD_LAYER(plot, series, "($1 - 0.5):2:(1):(0) with vectors nohead linewidth 1.5");
        } else if (series->count > 1) {
            ADD_LAYER(plot, series, "1:2 with lines linewidth 1.5");
        }
        ADD_LAYER(plot, series, "1:2 with points pointtype 7 pointsize 0.7");
    }
}

static Phrase span_of(Unit unit, const CurvesPoint *point) {
    const Phrase x = unit_phrase(unit, point->x);
    return point->x_end > point->x
               ? phrase_format("%s to %s", x.text, unit_phrase(unit, point->x_end).text)
               : x;
}

static void tabulate(const Curves *curves, Plot *plot) {
    bool named = false;
    vector_for (series, &curves->series)
        named |= series->name && curves->series.count > 1;
    if (named)
        table_add_column(&plot->table, TABLE_WORDS, "");
    table_add_column(&plot->table, TABLE_NUMBER, curves->x.label);
    table_add_column(&plot->table, TABLE_NUMBER, curves->y.label);
    const bool bars = has_bars(curves);
    char **names = curves->categories.items;
    plot_name_columns(plot, (const char *[]){curves->x.label, curves->y.label, "low", "high",
                                             bars ? "up to" : "name", bars ? "name" : NULL, NULL});
    vector_for (series, &curves->series) {
        for (size_t i = 0; i < series->count; i++) {
            const CurvesPoint *point = &curves->points.items[series->first + i];
            const char *category = names ? names[(size_t)point->x] : NULL;
            const char *name = series->name ? series->name : "";
            AUTO_FREE char *text = str_format("%s%s%s", name, *name && category ? " at " : "",
                                              category ? category : "");
            const Estimate y = point->y;
            const double numbers[] = {point->x, y.value, y.low, y.high, point->x_end};
            plot_add_data(plot, numbers, bars ? 5 : 4, text);
            if (series->stroke == STROKE_FAINT)
                continue;
            if (named)
                table_cell(&plot->table, "%s", name);
            table_cells(&plot->table, category ? category : span_of(curves->x.unit, point).text,
                        unit_phrase_estimate(curves->y.unit, y).text);
        }
    }
}

Plot curves_plot(Curves *curves) {
    Plot plot = {0};
    if (curves->points.count > 0) {
        plot = lay_out(curves);
        script_add(&plot.commands, "set style fill solid noborder\nplot");
        vector_for (series, &curves->series)
            if (series->count > 0)
                draw_series(curves, series, &plot);
        script_add(&plot.commands, "\n");
        tabulate(curves, &plot);
    }
    vector_for (series, &curves->series)
        free(series->name);
    vector_free(&curves->series);
    vector_free(&curves->points);
    return plot;
}
