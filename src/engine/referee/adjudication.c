#include "engine/referee/adjudication.h"

enum { MOVECOUNT, SCORE, THIRD };

static bool parse(Option third, const char *example, const char *text,
                  OptionValue values[OPTIONS_MAX], Text *standard, Error *error) {
    const Option options[] = {
        [MOVECOUNT] = {"movecount", OPTION_INTEGER, .low = 1, .high = ADJUDICATION_MOVES_MAX},
        [SCORE] = {"score", OPTION_INTEGER, .high = SCORE_FORCED - 1},
        [THIRD] = third,
        {0},
    };
    if (!option_parse(options, "adjudication", text, values, error) ||
        !((values[MOVECOUNT].present && values[SCORE].present) ||
          FAIL_INPUT(error, "it needs a movecount and a score"))) {
        error_append(error, "; for example, %s", example);
        return false;
    }
    if (standard) {
        option_write_spec(options, "", values, standard);
        text_drop_front(standard, strlen(":"));
    }
    return true;
}

bool adjudication_parse_resign(const char *text, Adjudication *adjudication, Text *standard,
                               Error *error) {
    OptionValue values[OPTIONS_MAX];
    if (!parse((Option){"twosided", OPTION_SWITCH, .fallback = "off"}, "movecount=3,score=600",
               text, values, standard, error))
        return false;
    adjudication->resign = (ScoreRule){(int)values[MOVECOUNT].integer, (int)values[SCORE].integer};
    adjudication->two_sided = values[THIRD].integer != 0;
    return true;
}

bool adjudication_parse_draw(const char *text, Adjudication *adjudication, Text *standard,
                             Error *error) {
    OptionValue values[OPTIONS_MAX];
    if (!parse(
            (Option){"movenumber", OPTION_INTEGER, .fallback = "0", .high = ADJUDICATION_MOVES_MAX},
            "movenumber=34,movecount=8,score=20", text, values, standard, error))
        return false;
    adjudication->draw = (ScoreRule){(int)values[MOVECOUNT].integer, (int)values[SCORE].integer};
    adjudication->draw_after = (int)values[THIRD].integer;
    return true;
}

static void extend(int *streak, bool holds) {
    *streak = holds ? *streak + 1 : 0;
}

Ending adjudication_judge(const Adjudication *adjudication, Streaks *streaks,
                          const GameRecord *record, unsigned side, const Reply *reply) {
    const ScoreRule resign = adjudication->resign;
    const ScoreRule draw = adjudication->draw;
    const Game *game = record->game;
    if (game->made_progress && game->made_progress(game, &record->state))
        streaks->level = 0;
    extend(&streaks->losing[side], reply->scored && reply->score <= -resign.score);
    extend(&streaks->winning[side], reply->scored && reply->score >= resign.score);
    extend(&streaks->level, reply->scored && llabs(reply->score) <= draw.score);

    if (resign.moves && streaks->losing[side] >= resign.moves && reply->score < 0 &&
        (!adjudication->two_sided || streaks->winning[!side] >= resign.moves))
        return ENDING_ADJUDICATED_LOSS;
    const size_t made = game->moves_made ? game->moves_made(game, &record->state)
                                         : (record->earlier_moves + record->moves) / 2;
    if (draw.moves && streaks->level >= 2 * draw.moves && made >= (size_t)adjudication->draw_after)
        return ENDING_ADJUDICATED_DRAW;
    return adjudication->most_moves && record->moves / 2 >= (uint32_t)adjudication->most_moves
               ? ENDING_LENGTH
               : ENDING_RULES;
}
