#include "engine/referee/player_check.h"

#include "engine/game/registry.h"
#include "engine/referee/opening.h"

static void note_move(void *context, const State *state, Role role, const Reply *reply) {
    PlayerCheck *checked = context;
    const double seconds = (double)reply->nanoseconds * 1e-9;
    if (role != ROLE_A)
        return;
    checked->moves++;
    checked->slowest = seconds > checked->slowest ? seconds : checked->slowest;
}

/* Plays games 0, stride, 2 * stride, ... */
static bool play_games(Referee *referee, uint64_t count, uint64_t stride, PlayerCheck *checked,
                       Error *error) {
    const Observer observer = {.on_move = note_move, .context = checked, .timed = true};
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

/* In the even games the player is side 0, which is to move in each trap. */
static bool play_traps(Referee *referee, PlayerCheck *checked, Error *error) {
    const Rules *usual = referee->rules;
    const char *positions = game_accessories(usual->game)->traps;
    if (!positions)
        return true;
    Rules traps = {.game = usual->game, .initial = usual->initial};
    str_fit(traps.spec, sizeof traps.spec, usual->spec);
    AUTO(Book) *book = book_new(str_copy(positions));
    referee_use_rules(referee, &traps);
    const bool ok = opening_use_book(&traps, book, "traps", error) &&
                    play_games(referee, book->lines, 2, checked, error);
    referee_use_rules(referee, usual);

    return ok;
}

/* With an opening, a player must go by the position or the whole history, and not its own memory.
 */
static bool play_varied(Referee *referee, uint64_t games, PlayerCheck *checked, Error *error) {
    const Rules *usual = referee->rules;
    Rules varied = *usual;
    varied.opening_moves = (CountRange){1, 4};
    referee_use_rules(referee, &varied);
    const bool ok = play_games(referee, games, 1, checked, error);
    referee_use_rules(referee, usual);
    return ok;
}

size_t player_check_lapses(const PlayerCheck *checked) {
    size_t lapses = 0;
    for (size_t i = 0; i < checked->manners.count; i++)
        lapses += !checked->manners.items[i].kept && !checked->manners.items[i].optional;
    return lapses;
}

/* Quick games, in which only the move time can run out. */
static void lend_clock(Entrant *player) {
    EntrantSettings *settings = &player->settings;
    if (!player->strategy->needs_control || time_control_is_set(&settings->control))
        return;
    settings->control = (TimeControl){.base = 0.2, .increment = 0.005};
    settings->move_time = settings->time_margin = entrant_move_time(player);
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
    lend_clock(player);
    Referee referee;
    referee_init(&referee, player, opponent, seed);
    const bool ok = play_traps(&referee, checked, error) &&
                    play_games(&referee, games - games / 2, 1, checked, error) &&
                    play_varied(&referee, games / 2, checked, error);
    referee_free(&referee);
    return ok;
}
