#include "report/hues.h"

#include "report/plot/palette.h"

/* `uses` is an object from each game to its counts, by hue. */
static size_t least_used(const json_t *uses, const json_t *games) {
    uint64_t totals[PALETTE_HUES] = {0};
    for (size_t i = 0; i < json_array_size(games); i++) {
        uint64_t counts[PALETTE_HUES];
        json_to_counts(json_object_get(uses, json_string_value(json_array_get(games, i))), counts,
                       PALETTE_HUES);
        for (size_t hue = 0; hue < PALETTE_HUES; hue++)
            totals[hue] += counts[hue];
    }
    size_t least = 0;
    for (size_t hue = 1; hue < PALETTE_HUES; hue++)
        least = totals[hue] < totals[least] ? hue : least;
    return least;
}

static void count_use(json_t *uses, const char *game, size_t hue) {
    uint64_t counts[PALETTE_HUES];
    json_to_counts(json_object_get(uses, game), counts, PALETTE_HUES);
    counts[hue]++;
    json_put(uses, game, json_from_counts(counts, PALETTE_HUES));
}

json_t *hues_assign(json_t *players) {
    json_t *hues = players ? json_object() : NULL;
    json_t *uses = json_object();
    const char *name = NULL;
    json_t *games = NULL;
    json_object_foreach (players, name, games) {
        const size_t hue = least_used(uses, games);
        for (size_t i = 0; i < json_array_size(games); i++)
            count_use(uses, json_string_value(json_array_get(games, i)), hue);
        json_put(hues, name, json_from_count(hue));
    }
    json_decref(uses);
    json_decref(players);
    return hues;
}
