#include "bench/match/controls.h"

#include "base/str.h"
#include "bench/match/spec.h"

#define MOVE_TIME_MARGIN 0.1 /* seconds */

TimeControl controls_of(const PlayerSpec *player) {
    TimeControl control;
    return player->time_control && time_control_parse(player->time_control, &control, &(Error){0})
               ? control
               : (TimeControl){0};
}

double controls_margin(const PlayerSpec *player) {
    if (player->time_margin > 0 || SPEC_GIVEN(player, time_margin))
        return player->time_margin;
    return controls_of(player).move_time > 0 ? MOVE_TIME_MARGIN : 0;
}

Clocks controls_clocks(const MatchSpec *spec, uint64_t index) {
    Clocks clocks;
    for (unsigned side = 0; side < 2; side++) {
        const PlayerSpec *player = &spec->players[referee_role(index, side)];
        const TimeControl control = controls_of(player);
        clocks.of[side] = clock_start(&control, controls_margin(player));
    }
    return clocks;
}

bool controls_are_timed(const MatchSpec *spec) {
    const TimeControl a = controls_of(&spec->players[ROLE_A]);
    const TimeControl b = controls_of(&spec->players[ROLE_B]);
    return time_control_is_timed(&a) || time_control_is_timed(&b);
}

bool controls_drop_idle(MatchSpec *spec) {
    bool dropped = false;
    for (Role role = ROLE_A; role <= ROLE_B; role++) {
        PlayerSpec *player = &spec->players[role];
        if (!spec_is_built_in(player->spec))
            continue;
        dropped |= player->time_control != NULL;
        str_replace(&player->time_control, NULL);
        player->time_margin = player->start_time = 0;
        player->given &= ~SPEC_BIT(player, time_margin);
    }
    return dropped;
}

bool controls_refuse_idle(Error *error) {
    return FAIL_INPUT(error, "the time control has no outside player to apply to; built-in players "
                             "are budgeted by count, as in mcts:sims=1000 or minimax:depth=6");
}

bool controls_check(const Entrant *entrant, Error *error) {
    return !entrant->strategy->needs_control || time_control_is_set(&entrant->settings.control) ||
           FAIL_INPUT(error,
                      "player \"%.200s\" needs a clock or a limit, such as --tc 10+0.1 or --tc "
                      "nodes=5000",
                      entrant->name);
}
