#include "report/plot/curves.h"

#include "base/str.h"
#include "report/html.h"
#include "report/plot/margin.h"

#include <math.h>
#include <stdlib.h>

enum { FRAME_WIDTH_MIN = 270, FRAME_HEIGHT = 160, TALL_FRAME_HEIGHT = 230 };
enum { CATEGORY_WIDTH_MAX = 200, CATEGORY_PITCH_MIN = 17, CATEGORY_ANGLE = 60 };

void curves_add_series(Curves *curves, const char *name, Colour colour, Stroke stroke) {
    if (curves->series_count > 0 && curves->series[curves->series_count - 1].count == 0)
        free(curves->series[--curves->series_count].name);
    curves->series = memory_reserve(curves->series, &curves->series_capacity,
                                    curves->series_count + 1, sizeof *curves->series);
    curves->series[curves->series_count++] =
        (Series){str_copy(name), colour, stroke, curves->point_count, 0};
}

static bool can_show(const Axis *axis, double value) {
    return isfinite(value) && (!axis->logarithmic || value > 0);
}

static void add(Curves *curves, CurvesPoint point) {
    if (!can_show(&curves->x, point.x) || !can_show(&curves->y, point.y.value))
        return;
    curves->points = memory_reserve(curves->points, &curves->point_capacity,
                                    curves->point_count + 1, sizeof point);
    curves->points[curves->point_count++] = point;
    curves->series[curves->series_count - 1].count++;
    axis_include(&curves->x, point.x);
    axis_include(&curves->x, point.x_end);
    axis_include_estimate(&curves->y, point.y);
}

void curves_add_point(Curves *curves, double x, Estimate y) {
    add(curves, (CurvesPoint){x, x, y});
}

void curves_add_bar(Curves *curves, double x, double x_end, double y) {
    add(curves, (CurvesPoint){x, x_end, estimate_exactly(y)});
}

static bool has_bars(const Curves *curves) {
    return curves->series[0].stroke == STROKE_BARS;
}

/* How far a bar reaches beyond its numbers. */
static double overhang(const Curves *curves) {
    return has_bars(curves) && curves->x.unit == UNIT_COUNT ? 0.5 : 0;
}

/* ---- Layout ---- */

static void settle_x(Curves *curves) {
    Axis *x = &curves->x;
    if (curves->categories) {
        x->low = -0.5;
        x->high = (double)curves->category_count - 0.5;
        return;
    }
    const Axis data = *x;
    axis_settle(x, 5);
    x->low = fmin(x->low, data.low - overhang(curves));
    x->high = fmax(x->high, data.high + overhang(curves));
}

static bool is_shown(const Curves *curves, const Guide *guide) {
    return guide->name && guide->y >= curves->y.low && guide->y <= curves->y.high;
}

static Margin gather_names(const Curves *curves) {
    Margin margin = {0};
    for (size_t i = 0; i < curves->series_count; i++) {
        const Series *series = &curves->series[i];
        if (!series->name || series->count == 0)
            continue;
        const CurvesPoint *last = &curves->points[series->first + series->count - 1];
        margin_add(&margin, series->name, series->colour, axis_share(&curves->x, last->x),
                   axis_share(&curves->y, last->y.value));
    }
    for (const Guide *guide = curves->guides; guide < curves->guides + 2; guide++)
        if (is_shown(curves, guide))
            margin_add(&margin, guide->name, COLOUR_NEUTRAL, 1, axis_share(&curves->y, guide->y));
    return margin;
}

static Lettering category_lettering(const Curves *curves, size_t index) {
    return lettering_fit(curves->categories[index], PLOT_FONT, CATEGORY_WIDTH_MAX, 1);
}

/* Upright if they fit, and otherwise slanted. Returns the height that they take. */
static double draw_categories(const Curves *curves, Plot *plot, Box frame) {
    const double pitch = (frame.right - frame.left) / (double)curves->category_count;
    double widest = 0;
    for (size_t i = 0; i < curves->category_count; i++)
        widest = fmax(widest, category_lettering(curves, i).width);
    const bool slanted = widest + 6 > pitch;
    const Pen pen = {slanted ? ALIGN_RIGHT : ALIGN_CENTRE, COLOUR_MUTED,
                     .angle = slanted ? CATEGORY_ANGLE : 0};
    for (size_t i = 0; i < curves->category_count; i++) {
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
    for (size_t i = 0; i < curves->category_count; i++)
        slant = fmax(slant, category_lettering(curves, i).width * cos(CATEGORY_ANGLE * M_PI / 180) -
                                CATEGORY_PITCH_MIN * (double)i);
    return PLOT_MARGIN + fmax(widest + 9, slant);
}

static Plot lay_out(Curves *curves) {
    for (const Guide *guide = curves->guides; guide < curves->guides + 2; guide++)
        if (guide->essential)
            axis_include(&curves->y, guide->y);
    settle_x(curves);
    axis_settle(&curves->y, curves->series_count > 12 ? 9 : 5);
    Margin margin = gather_names(curves);
    const double left = left_margin(curves);
    const double right = PLOT_MARGIN + fmax(margin.width, 16);
    const double least = fmax(FRAME_WIDTH_MIN, CATEGORY_PITCH_MIN * (double)curves->category_count);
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
    for (const Guide *guide = curves->guides; guide < curves->guides + 2; guide++) {
        const double y =
            frame.bottom - (frame.bottom - frame.top) * axis_share(&curves->y, guide->y);
        if (is_shown(curves, guide))
            plot_rule(&plot, (Box){frame.left, y, frame.right, y}, COLOUR_MUTED, true);
    }
    margin_draw(&margin, &plot, frame);
    const double below = curves->categories ? draw_categories(curves, &plot, frame) : 27;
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
        has_interval |= isfinite(curves->points[series->first + i].y.low);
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

static void add_table_row(const Curves *curves, const CurvesPoint *point, Text *table) {
    if (curves->categories)
        html_add(table, "<td class=n>%s", curves->categories[(size_t)point->x]);
    else
        html_add(table, "<td class=n>%s", unit_phrase(curves->x.unit, point->x).text);
    if (point->x_end > point->x)
        html_add(table, " to %s", unit_phrase(curves->x.unit, point->x_end).text);
    html_add(table, "<td class=n>%s\n", unit_phrase_estimate(curves->y.unit, point->y).text);
}

static void tabulate(const Curves *curves, Plot *plot) {
    bool named = false;
    for (size_t i = 0; i < curves->series_count; i++)
        named |= curves->series[i].name && curves->series_count > 1;
    html_begin_table(&plot->table, named ? "|>%s|>%s" : ">%s|>%s", curves->x.label,
                     curves->y.label);
    const bool bars = has_bars(curves);
    plot_name_columns(plot, (const char *[]){curves->x.label, curves->y.label, "low", "high",
                                             bars ? "up to" : "name", bars ? "name" : NULL, NULL});
    for (const Series *series = curves->series; series < curves->series + curves->series_count;
         series++) {
        for (size_t i = 0; i < series->count; i++) {
            const CurvesPoint *point = &curves->points[series->first + i];
            const char *category = curves->categories ? curves->categories[(size_t)point->x] : NULL;
            const char *name = series->name ? series->name : "";
            char *text = str_format("%s%s%s", name, *name && category ? " at " : "",
                                    category ? category : "");
            plot_add_data(
                plot,
                (double[]){point->x, point->y.value, point->y.low, point->y.high, point->x_end},
                bars ? 5 : 4, text);
            free(text);
            if (series->stroke == STROKE_FAINT)
                continue;
            text_add(&plot->table, "<tr>");
            if (named)
                html_add(&plot->table, "<td class=name>%s", name);
            add_table_row(curves, point, &plot->table);
        }
    }
    html_end_table(&plot->table);
}

Plot curves_plot(Curves *curves) {
    Plot plot = {0};
    if (curves->point_count > 0) {
        plot = lay_out(curves);
        script_add(&plot.commands, "set style fill solid noborder\nplot");
        for (size_t i = 0; i < curves->series_count; i++)
            if (curves->series[i].count > 0)
                draw_series(curves, &curves->series[i], &plot);
        script_add(&plot.commands, "\n");
        tabulate(curves, &plot);
    }
    for (size_t i = 0; i < curves->series_count; i++)
        free(curves->series[i].name);
    free(curves->series);
    free(curves->points);
    return plot;
}
