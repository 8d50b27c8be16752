#include "engine/referee/player_check.h"

#include "engine/game/registry.h"

static void note_move(void *context, const State *state, Role role, const Reply *reply) {
    PlayerCheck *checked = context;
    checked->moves += role == ROLE_A;
    if (role == ROLE_A)
        checked->slowest = fmax(checked->slowest, (double)reply->nanoseconds * 1e-9);
}

/* Plays games 0, stride, 2 * stride, ... by those rules. */
static bool play_games(Referee *referee, const Rules *rules, uint64_t count, uint64_t stride,
                       PlayerCheck *checked, Error *error) {
    const Observer observer = {.on_move = note_move, .context = checked, .timed = true};
    referee_use_rules(referee, rules);
    for (uint64_t i = 0; i < count && checked->fault_count < PLAYER_CHECK_FAULTS_MAX; i++) {
        GameResult result;
        if (!referee_play(referee, i * stride, &observer, &result))
            return referee_explain(referee, error);
        checked->games++;
        if (referee->guards[ROLE_A].named)
            str_fit(checked->name, sizeof checked->name, referee->guards[ROLE_A].name);
        if (result.forfeiter == ROLE_A)
            checked->faults[checked->fault_count++] =
                (Fault){referee->violation, referee->record.state};
    }
    return true;
}

bool player_check_run(const char *spec, const Rules *rules, const EntrantSettings *settings,
                      uint64_t seed, uint64_t games, PlayerCheck *checked, Error *error) {
    *checked = (PlayerCheck){0};
    EntrantSettings strict = *settings;
    strict.strict = true;
    AUTO(Entrant) *player = entrant_open(spec, rules, &strict, error);
    AUTO(Entrant) *opponent = player ? entrant_open("random", rules, NULL, error) : NULL;
    if (!opponent || (player->strategy->try_manners &&
                      !player->strategy->try_manners(player, &checked->manners, error)))
        return false;
    checked->has_own_protocol = player->strategy->try_manners && !player->strategy->may_share;
    vector_for (manner, &checked->manners)
        checked->lapses += !manner->kept && !manner->optional;
    if (player->strategy->needs_control && !time_control_is_set(&settings->control)) {
        /* Quick games, in which only the move time can run out. */
        player->settings.control = (TimeControl){.base = 0.2, .increment = 0.005};
        player->settings.move_time = player->settings.time_margin = entrant_move_time(player);
    }
    /* In the even games the player is side 0, which is to move in each trap. */
    const char *positions = game_accessories(rules->game)->traps;
    AUTO(Book) *book = positions ? book_new(str_copy(positions)) : NULL;
    Rules traps = {.game = rules->game, .initial = rules->initial};
    str_fit(traps.spec, sizeof traps.spec, rules->spec);
    /* After an opening it must go by the position or the whole history, and not its own memory. */
    Rules varied = *rules;
    varied.opening_moves = (CountRange){1, 4};
    Referee referee;
    referee_init(&referee, player, opponent, seed);
    const bool ok = (!book || (opening_use_book(&traps, book, "traps", error) &&
                               play_games(&referee, &traps, book->lines, 2, checked, error))) &&
                    play_games(&referee, rules, games - games / 2, 1, checked, error) &&
                    play_games(&referee, &varied, games / 2, 1, checked, error);
    referee_free(&referee);
    return ok;
}
