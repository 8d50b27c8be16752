#include "engine/referee/referee.h"

#include "base/clock.h"
#include "engine/referee/reserve.h"

static bool has_control(const Entrant *entrant) {
    return entrant->strategy->outside && time_control_is_set(&entrant->settings.control);
}

static bool is_random(const Entrant *entrant) {
    return str_equal(entrant->spec, "random");
}

static void play_any_plain_game(Referee *referee, uint64_t index) {
    referee_play_moves(referee, referee->record.game, index, NULL, true);
}

void referee_init(Referee *referee, const Entrant *a, const Entrant *b, uint64_t seed) {
    const Game *game = a->rules->game;
    const bool clocked = has_control(a) || has_control(b);
    *referee = (Referee){
        .seed = seed,
        .entrants = {a, b},
        .plain = !clocked && game->repetition == REPETITION_FREE && !entrant_deliberates(a) &&
                 !entrant_deliberates(b) && !adjudication_is_set(&a->rules->adjudication),
        .play_plain = game_loops(game) ? game_loops(game)->plain_game : play_any_plain_game,
        .moves = game_new_moves(game),
        .record = record_new(game),
    };
    referee->request = (Request){
        .state = &referee->record.state,
        .history = referee->plain ? NULL : &referee->record.history,
        .clocks = clocked ? &referee->clocks : NULL,
        .barred = referee->record.barred,
    };
    if (referee->plain && game_loops(game) && is_random(a) && is_random(b))
        referee->play_random = game_loops(game)->random_game;
    referee_use_rules(referee, a->rules);
}

void referee_use_rules(Referee *referee, const Rules *rules) {
    referee->rules = rules;
    referee->pair = UINT64_MAX;
    referee->keeps_start = false;
}

void referee_start_from(Referee *referee, const State *start) {
    record_start(&referee->record, start, dice_of_pair(referee->seed, 0));
    referee->pair = 0;
    referee->keeps_start = false;
}

void referee_drop_players(Referee *referee) {
    for (Role role = ROLE_A; role <= ROLE_B; role++) {
        guard_free(&referee->guards[role]);
        if (referee->twins)
            guard_free(&referee->twins[role]);
    }
    referee->waits = referee->is_seated = false;
}

void referee_free(Referee *referee) {
    for (Role role = ROLE_A; role <= ROLE_B; role++)
        if (referee->guards[role].player && referee->guards[role].phase == GUARD_IDLE)
            reserve_keep_program(referee->entrants[role], TAKE(referee->guards[role].player));
    referee_drop_players(referee);
    free(TAKE(referee->twins));
    record_free(&referee->record);
    free(TAKE(referee->moves));
}

bool referee_deal(const Rules *rules, uint64_t seed, uint64_t index, Move *moves,
                  GameRecord *record, Error *error) {
    index *= rules->own_openings ? 2 : 1; /* as though each game began a pair */
    return opening_deal(rules, index / 2, dice_of_pair(seed, index), moves, record, error);
}

bool referee_deal_pair(Referee *referee, uint64_t index) {
    Error error;
    const bool ok = referee_deal(referee->rules, referee->seed, index, referee->moves,
                                 &referee->record, &error);
    referee->culprit = ok ? referee->culprit : ROLE_NONE;
    const bool shared = ok && !referee->rules->own_openings;
    referee->pair = shared ? index / 2 : UINT64_MAX;
    referee->keeps_start = shared && opening_is_fixed(referee->rules);
    return ok || FAIL_VIOLATION(&referee->violation, CAUSE_GAME_FAILED, "%.500s", error.message);
}

/* Notes the broken guard of `role`. The first offence of a game is the one that counts, unless a
 * later one voids the game. */
RARELY_CALLED static void blame(Referee *referee, Role role) {
    const Violation *violation = &referee->guards[role].violation;
    const bool forfeits = cause_forfeits(violation->cause);
    const bool is_bug = forfeits && !referee->entrants[role]->strategy->outside;
    if (is_bug || referee->culprit == ROLE_NONE ||
        (cause_forfeits(referee->violation.cause) && !forfeits)) {
        referee->culprit = role;
        referee->violation = *violation;
        referee->violation.cause = is_bug ? CAUSE_INTERNAL : violation->cause;
    }
}

/* All that a built-in player needs from the system is memory. */
static Cause cause_of_absence(const Entrant *entrant, const Error *error) {
    if (error->kind == ERROR_INTERRUPTED)
        return CAUSE_CANCELLED;
    return error->kind == ERROR_SYSTEM && !entrant->strategy->outside ? CAUSE_SHORTAGE
                                                                      : CAUSE_NO_START;
}

RARELY_CALLED static bool replace_player(Referee *referee, Role role) {
    Guard *guard = &referee->guards[role];
    guard_free(guard);
    Error error;
    Player *player = reserve_take_program(referee->entrants[role], &error);
    if (player)
        guard_init(guard, player, referee->rules->game);
    else
        violation_set(&guard->violation, cause_of_absence(referee->entrants[role], &error),
                      "%.500s", error.message);
    return player != NULL;
}

/* A program that had just played a pair's first game would know the dice of its second. So one that
 * is not trusted runs twice over, and each of the twins plays from one seat. */
static void change_twins(Referee *referee, uint64_t index) {
    if (referee->twins_seat == index % 2)
        return;
    referee->twins_seat = index % 2;
    for (Role role = ROLE_A; role <= ROLE_B; role++) {
        if (entrant_is_confined(referee->entrants[role]) &&
            !referee->entrants[role]->settings.restarts) {
            referee->twins = referee->twins ? referee->twins : memory_new(2, sizeof(Guard));
            const Guard playing = referee->guards[role];
            referee->guards[role] = referee->twins[role];
            referee->twins[role] = playing;
        }
    }
}

static ALWAYS_INLINE bool is_ready(const Referee *referee, Role role) {
    const Guard *guard = &referee->guards[role];
    return guard->player && guard->phase == GUARD_IDLE &&
           !referee->entrants[role]->settings.restarts;
}

/* A program may fail to start for want of what idle ones hold, such as a GPU's memory. */
static bool ask_name(Referee *referee, uint64_t index, Role role) {
    Guard *guard = &referee->guards[role];
    do {
        guard->player->whereabouts = (Whereabouts){index, 0, (char)('A' + role)};
        if (guard_name(guard))
            return true;
    } while (
        (guard->violation.cause == CAUSE_NO_START || guard->violation.cause == CAUSE_SHORTAGE) &&
        reserve_empty(referee->entrants[role]->settings.reserve) && replace_player(referee, role));
    return false;
}

/* Both are created before either is waited for. */
static ALWAYS_INLINE void seat_players(Referee *referee, uint64_t index) {
    referee->culprit = referee->loser = ROLE_NONE;
    if (!referee->plain && referee->record.game->roll)
        change_twins(referee, index);
    UNROLLED (Role role = ROLE_A; role <= ROLE_B; role++)
        if (!is_ready(referee, role) && !replace_player(referee, role))
            blame(referee, role);
    UNROLLED (Role role = ROLE_A; role <= ROLE_B; role++) {
        const Guard *guard = &referee->guards[role];
        if (referee->culprit == ROLE_NONE &&
            !(guard->named && guard->player->methods->name == builtin_name && referee->plain) &&
            !ask_name(referee, index, role))
            blame(referee, role);
    }
}

void referee_seat_players(Referee *referee, uint64_t index) {
    seat_players(referee, index);
    referee->is_seated = true;
}

static ALWAYS_INLINE bool start_player(Referee *referee, uint64_t index, unsigned side,
                                       uint64_t seed) {
    const Role role = referee_role(index, side);
    const GameStart start = {
        .side = (int)side,
        .opponent =
            referee->entrants[role]->settings.blind ? "opponent" : referee->guards[!role].name,
        .seed = seed,
        .tuned = referee->tuned[role],
    };
    if (guard_start_game(&referee->guards[role], &start))
        return true;
    blame(referee, role);
    return false;
}

static void start_clocks(Referee *referee, uint64_t index) {
    for (unsigned side = 0; side < 2; side++) {
        const Entrant *entrant = referee->entrants[referee_role(index, side)];
        referee->clocks.of[side] = has_control(entrant) ? clock_start(&entrant->settings.control,
                                                                      entrant->settings.time_margin)
                                                        : (Clock){0};
    }
}

/* Returns false. */
static bool end_early(Referee *referee, Ending ending, Role loser) {
    referee->record.ending = ending;
    referee->loser = loser;
    return false;
}

bool referee_fail_turn(Referee *referee, Role role, Move move) {
    if (referee->guards[role].violation.cause == CAUSE_OUT_OF_TIME)
        return end_early(referee, ENDING_TIME, role);
    blame(referee, role);
    if (referee->violation.cause != CAUSE_ILLEGAL_MOVE)
        return false;
    /* A refused move that the generator lists is arena's fault, whoever played it. */
    for (size_t i = record_legal_moves(&referee->record, referee->moves); i-- > 0;)
        if (referee->moves[i] == move)
            referee->violation.cause = CAUSE_INTERNAL;
    return false;
}

static void play_move(Referee *referee, Role role, const Reply *reply) {
    GameRecord *record = &referee->record;
    const Adjudication *adjudication = &referee->rules->adjudication;
    const unsigned side = record->state.turn.side;
    record_play(record, reply->move);
    if (!adjudication_is_set(adjudication) || record_is_over(record))
        return;
    record->ending = adjudication_judge(adjudication, &referee->streaks, record, side, reply);
    if (record->ending == ENDING_ADJUDICATED_LOSS)
        referee->loser = role;
}

bool referee_full_turn(Referee *referee, Role role, const Observer *observer, Reply *reply) {
    const State *state = &referee->record.state;
    const bool timed = referee->request.clocks || (observer && observer->timed);
    referee->request.barred_count = referee->record.barred_count;
    referee->guards[role].player->whereabouts.move = referee->record.moves + 1;
    const uint64_t asked = timed ? clock_nanoseconds() : 0;
    if (!guard_turn(&referee->guards[role], &referee->request, reply))
        return referee_fail_turn(referee, role, reply->move);
    if ((referee->waits = reply->pending))
        return false;
    referee->bad_pvs[role] += reply->bad_pv;
    if (timed && reply->nanoseconds == 0)
        reply->nanoseconds = clock_nanoseconds() - asked;
    if (referee->request.clocks &&
        !clock_charge(&referee->clocks.of[state->turn.side], (double)reply->nanoseconds * 1e-9))
        return end_early(referee, ENDING_TIME, role);
    if (reply->resigns)
        return end_early(referee, ENDING_RESIGNATION, role);
    if (reply->takes_back) {
        record_rewind(&referee->record, referee->record.moves - reply->takes_back);
        return true;
    }
    if (observer)
        observer->on_move(observer->context, state, role, reply);
    play_move(referee, role, reply);
    return true;
}

RARELY_CALLED static int points_after_loss(const Referee *referee, uint64_t index) {
    const Game *game = referee->rules->game;
    const State *state = &referee->record.state;
    const Ending ending = referee->culprit != ROLE_NONE ? ENDING_FORFEIT : referee->record.ending;
    const Role loser = ending == ENDING_FORFEIT ? referee->culprit : referee->loser;
    const unsigned side = referee_role(index, 1) == loser;
    if (ending == ENDING_TIME && game->can_win && !game->can_win(game, state, !side))
        return 0;
    const int staked =
        game->unstaked ? game->unstaked->most_points * game->largest_stake(game, state) : INT_MAX;
    int lost = staked < game->most_points ? staked : game->most_points; /* at worst */
    if (ending == ENDING_ADJUDICATED_LOSS)
        lost = game->unstaked && lost > 1 ? lost / game->unstaked->most_points : 1;
    else if (ending != ENDING_FORFEIT && game->most_loss)
        lost = game->most_loss(game, state, side);
    return loser == ROLE_A ? -lost : lost;
}

static ALWAYS_INLINE int points_for_a(const Referee *referee, uint64_t index) {
    if (referee->culprit != ROLE_NONE || referee->loser != ROLE_NONE)
        return points_after_loss(referee, index);
    return record_points(&referee->record) * (1 - 2 * (int)(index % 2));
}

static bool abandoned(const Referee *referee) {
    return referee->culprit != ROLE_NONE && !cause_forfeits(referee->violation.cause);
}

/* The game is decided, so a player that breaks down over its count loses nothing by that. It is
 * replaced for the next game. */
static void take_counts(Referee *referee, uint64_t index, GameResult *result) {
    const GameRecord *record = &referee->record;
    if (referee->culprit != ROLE_NONE || record->state.turn.phase != PHASE_OVER)
        return;
    const double sign = index % 2 ? -1 : 1; /* to which 0 is added, so that a draw is never -0 */
    result->margin = (float)(sign * record->game->margin(record->game, &record->state) + 0);
    referee->request.barred_count = 0;
    for (Role role = ROLE_A; role <= ROLE_B && referee->culprit == ROLE_NONE; role++) {
        Guard *guard = &referee->guards[role];
        if (!guard->player->methods->count)
            continue;
        double opinion = NAN;
        if (guard_count(guard, &referee->request, &opinion))
            result->opinions[role] = (float)(sign * opinion + 0);
        else if (!cause_forfeits(guard->violation.cause))
            blame(referee, role);
        const float lead = role == ROLE_A ? result->margin : -result->margin;
        result->unconfirmed |= isnan(result->opinions[role]) && lead <= 0;
    }
}

static void note_stakes(const Referee *referee, GameResult *result) {
    const GameRecord *record = &referee->record;
    result->stake = (uint16_t)record->game->largest_stake(record->game, &record->state);
    for (Role role = ROLE_A; role <= ROLE_B; role++) {
        const Guard *guard = &referee->guards[role];
        result->ignored_stakes[role] = guard->named && guard->player->ignores_stakes;
    }
}

static ALWAYS_INLINE void dismiss_player(Referee *referee, Role role, int points) {
    Guard *guard = &referee->guards[role];
    if (guard->phase == GUARD_PLAYING && !abandoned(referee) &&
        !guard_end_game(guard, &referee->record.state, points))
        blame(referee, role);
}

/* Whatever a player seemed to do wrong may have been the game's doing. Returns false. */
RARELY_CALLED static bool blame_game(Referee *referee, const char *failure) {
    referee->culprit = ROLE_NONE;
    return FAIL_VIOLATION(&referee->violation, CAUSE_GAME_FAILED, "%.500s", failure);
}

/* Returns false if the game cannot be dealt. A player that does not begin it is the culprit. */
static ALWAYS_INLINE bool begin_game(Referee *referee, uint64_t index) {
    GameRecord *record = &referee->record;
    if (!referee_start_record(referee, record->game, index))
        return false;
    referee->streaks = (Streaks){0};
    memset(referee->bad_pvs, 0, sizeof referee->bad_pvs);
    if (referee->request.clocks)
        start_clocks(referee, index);
    const uint64_t seeds[2] = {referee_seat_seed(referee, index, 0),
                               referee_seat_seed(referee, index, 1)};
    if (!referee->is_seated)
        seat_players(referee, index);
    referee->is_seated = false;
    if (referee->culprit != ROLE_NONE || !start_player(referee, index, 0, seeds[0]) ||
        !start_player(referee, index, 1, seeds[1]))
        record->hash = 0;
    return true;
}

bool referee_play(Referee *referee, uint64_t index, const Observer *observer, GameResult *result) {
    const GameRecord *record = &referee->record;
    if (!referee->waits && !begin_game(referee, index))
        return false;
    referee->waits = false;
    if (referee->culprit == ROLE_NONE && referee->plain && !observer)
        referee->play_plain(referee, index);
    else if (referee->culprit == ROLE_NONE)
        referee_play_moves(referee, record->game, index, observer, false);
    if (referee->waits)
        return false;

    const int points = points_for_a(referee, index);
    result->margin = result->opinions[ROLE_A] = result->opinions[ROLE_B] = NAN;
    result->unconfirmed = false;
    memcpy(result->bad_pvs, referee->bad_pvs, sizeof result->bad_pvs);
    if (record->game->margin)
        take_counts(referee, index, result);
    result->stake = 0;
    result->ignored_stakes[ROLE_A] = result->ignored_stakes[ROLE_B] = false;
    if (record->game->unstaked)
        note_stakes(referee, result);
    dismiss_player(referee, ROLE_A, points);
    dismiss_player(referee, ROLE_B, -points);
    const Role culprit = referee->culprit;
    const uint64_t hash =
        record->ending == ENDING_RULES ? record->hash : hash_add(record->hash, record->ending);
    result->hash = hash_mix(hash_add(hash, culprit));
    result->moves = record->moves;
    result->points = (int16_t)(culprit == ROLE_NONE ? points : points_after_loss(referee, index));
    result->forfeiter = culprit;
    result->ending = culprit == ROLE_NONE ? record_ending(record) : ENDING_FORFEIT;
    const char *failure = game_failure(record->game);
    return failure ? blame_game(referee, failure) : !abandoned(referee);
}

bool referee_explain(const Referee *referee, Error *error) {
    const Role culprit = referee->culprit;
    return violation_to_error(&referee->violation,
                              culprit == ROLE_NONE ? "arena" : referee->entrants[culprit]->name,
                              error);
}
