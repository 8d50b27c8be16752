#include "engine/guard.h"

#include "base/str.h"

void guard_init(Guard *guard, Player *player, const Game *game) {
    *guard = (Guard){.player = player, .game = game};
}

void guard_free(Guard *guard) {
    if (guard->player)
        guard->player->methods->destroy(guard->player);
    *guard = (Guard){0};
}

/* Closes the case on a player whose violation has been written. Returns false. */
static bool convict(Guard *guard) {
    guard->phase = GUARD_BROKEN;
    if (guard->player->methods->add_evidence)
        guard->player->methods->add_evidence(guard->player, &guard->violation);
    return false;
}

/* Blames the caller, unless there is an earlier violation to keep. Returns false. */
static bool refuse(Guard *guard, const char *reason) {
    if (guard->phase != GUARD_BROKEN)
        violation_set(&guard->violation, CAUSE_SEQUENCE, "%s", reason);
    guard->phase = GUARD_BROKEN;
    return false;
}

bool guard_name(Guard *guard) {
    if (guard->phase == GUARD_BROKEN)
        return false;
    const char *name = guard->player->methods->name(guard->player, &guard->violation);
    if (!name)
        return convict(guard);
    if (guard->named && strcmp(name, guard->name) == 0)
        return true;
    if (guard->named) {
        violation_set(&guard->violation, CAUSE_NAME_CHANGED,
                      "its name changed from \"%.200s\" to \"%.200s\"", guard->name, name);
        return convict(guard);
    }
    if (strlen(name) >= sizeof guard->name) {
        violation_set(&guard->violation, CAUSE_BAD_REPLY, "its name is longer than %d bytes",
                      PLAYER_NAME_SIZE - 1);
        return convict(guard);
    }
    str_fit(guard->name, sizeof guard->name, name);
    guard->named = true;
    return true;
}

bool guard_start_game(Guard *guard, const GameStart *start) {
    if (guard->phase != GUARD_IDLE)
        return refuse(guard, "start-game came before the last game's end-game");
    guard->phase = GUARD_PLAYING;
    return guard->player->methods->start_game(guard->player, start, &guard->violation) ||
           convict(guard);
}

bool guard_end_game(Guard *guard, const State *state, int points) {
    if (guard->phase != GUARD_PLAYING)
        return refuse(guard, "end-game came outside a game");
    guard->phase = GUARD_IDLE;
    return guard->player->methods->end_game(guard->player, state, points, &guard->violation) ||
           convict(guard);
}

void guard_refuse_turn(Guard *guard) {
    refuse(guard, guard->phase == GUARD_PLAYING ? "take-turn came with no move to make"
                                                : "take-turn came outside a game");
}

void guard_fail_turn(Guard *guard, const State *state, const Move *move, const char *rule) {
    Violation *violation = &guard->violation;
    if (rule) {
        violation_set(violation, CAUSE_ILLEGAL_MOVE, "%s", rule);
        guard->game->format_move(state, *move, violation->reply);
    }
    guard->game->format_state(state, violation->position);
    convict(guard);
}
