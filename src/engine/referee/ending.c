#include "engine/referee/ending.h"

#include "base/str.h"

const char *ending_name(const Game *game, Ending ending) {
    static const char *const names[ENDING_OWN] = {
        [ENDING_RULES] = "rules",
        [ENDING_FORFEIT] = "forfeit",
        [ENDING_REPETITION] = "repetition",
        [ENDING_RESIGNATION] = "resignation",
        [ENDING_TIME] = "time",
        [ENDING_ADJUDICATED_LOSS] = "adjudicated loss",
        [ENDING_ADJUDICATED_DRAW] = "adjudicated draw",
        [ENDING_LENGTH] = "move limit",
    };
    if (ending < ENDING_OWN)
        return names[ending];
    const char *const *own = game ? game->endings : NULL;
    for (unsigned skipped = ENDING_OWN; own && *own && skipped < ending; skipped++)
        own++;
    return own ? *own : NULL;
}

Ending ending_named(const Game *game, const char *name) {
    for (unsigned ending = ENDING_RULES; name && ending < ENDINGS; ending++)
        if (str_equal(ending_name(game, (Ending)ending), name))
            return (Ending)ending;
    return ENDING_RULES;
}
