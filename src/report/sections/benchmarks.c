#include "report/sections/benchmarks.h"

#include "base/str.h"
#include "report/html.h"

#include <inttypes.h>

json_t *benchmarks_latest(const ReportData *data, const char *task) {
    json_t *games = json_object();
    for (size_t i = 0; i < json_array_size(data->benchmarks); i++) {
        json_t *figure = json_array_get(data->benchmarks, i);
        if (!str_equal(json_text_at(figure, "task"), task))
            continue;
        const char *game = json_text_at(figure, "game");
        const json_t *known = json_array_get(json_object_get(games, game), 0);
        if (json_count_at(known, "benchmark") != json_count_at(figure, "benchmark"))
            json_put(games, game, json_array());
        json_array_append(json_object_get(games, game), figure);
    }
    return games;
}

const json_t *benchmarks_widest(const json_t *figures) {
    return json_array_get(figures, json_array_size(figures) - 1);
}

void benchmarks_add_source(Text *html, const json_t *figure) {
    const Phrase start =
        phrase_format("<p class=note>Benchmark %" PRIu64 ",", json_count_at(figure, "benchmark"));
    if (strstr(text_string(html), start.text))
        return;
    text_add(html, start.text);
    html_add(html, " on %s, built by %s: <code>arena bench --seed %s</code></p>",
             json_text_at(figure, "cpu"), json_text_at(figure, "compiler"),
             phrase_format("%" PRIu64, json_count_at(figure, "seed")).text);
}
