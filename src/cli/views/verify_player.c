#include "bench/store/rows.h"
#include "cli/flags.h"
#include "cli/print.h"
#include "cli/views/views.h"
#include "engine/players/json/protocol.h"
#include "engine/referee/player_check.h"

#include <inttypes.h>

enum { PLAYER_CHECK_GAMES = 20, MOVES_SHOWN = 8 };

/* As the protocol writes them, which is how the player's author knows them. */
static json_t *legal_moves_json(const Game *game, const State *state) {
    AUTO_FREE Move *moves = game_new_moves(game);
    const size_t count = game_generate(game, state, moves);
    AUTO(Text) list = {0};
    for (size_t i = 0; i < count; i++) {
        text_add_char(&list, i ? ',' : '[');
        format_of(game)->add_move(game, state, moves[i], &list);
    }
    text_add_char(&list, ']');
    return json_loads(list.bytes, 0, NULL);
}

static json_t *fault_json(const Game *game, const PlayerCheck *check, const Fault *fault) {
    const Violation *violation = &fault->violation;
    json_t *value = json_object();
    columns_export(&forfeits_table, violation, value);
    if (*violation->position) {
        AUTO(Text) line = {0};
        protocol_write_turn(game, &(Request){.state = &fault->state}, NULL,
                            (Address){.text = &line});
        if (!check->has_own_protocol)
            json_put(value, "message", json_string(str_trim(line.bytes)));
        json_put(value, "legal_moves", legal_moves_json(game, &fault->state));
    }
    return value;
}

static void print_fault(const Game *game, const PlayerCheck *check, const Fault *fault) {
    json_auto_t *facts = fault_json(game, check, fault);
    const Violation *violation = &fault->violation;
    print_styled(STYLE_BOLD, "%s: %s", cause_name(violation->cause), violation->reason);
    if (*violation->position)
        position_print(game, &fault->state);
    if (json_text_at(facts, "message"))
        print_line("  message to %s: %s", fault->state.turn.side ? "white" : "black",
                   json_text_at(facts, "message"));
    summary_print_evidence(violation, "  ");
    const json_t *moves = json_object_get(facts, "legal_moves");
    for (size_t i = 0; i < json_array_size(moves) && i < MOVES_SHOWN; i++) {
        AUTO_FREE char *move = json_to_line(json_incref(json_array_get(moves, i)));
        print_line("  %-6s %s", i ? "" : "legal:", move);
    }
    if (json_array_size(moves) > MOVES_SHOWN)
        print_line("  %-6s and %zu more", "", json_array_size(moves) - MOVES_SHOWN);
    putchar('\n');
}

static void print_check(const Rules *rules, const char *player, uint64_t seed,
                        const PlayerCheck *check) {
    const bool failed = check->fault_count + check->lapses > 0;
    vector_for (manner, &check->manners) {
        if (manner->kept) {
            print_line("ok    %s", manner->title);
            continue;
        }
        print_styled(manner->optional ? STYLE_BOLD : STYLE_BAD, "%s  %s: no, so %s",
                     manner->optional ? "note" : "FAIL", manner->title, manner->stake);
        summary_print_violation(&manner->violation, "      ");
    }
    const Phrase lapses = phrase_format("%zu of the tests above failed; ", check->lapses);
    for (size_t i = 0; i < check->fault_count; i++)
        print_fault(rules->game, check, &check->faults[i]);
    print_styled(failed ? STYLE_BAD : STYLE_GOOD,
                 "%s  %s at %s: %s%zu of %s games forfeited; %s legal moves, the slowest in %s "
                 "(seed %" PRIu64 ")",
                 failed ? "FAIL" : "ok  ", *check->name ? check->name : player, rules->spec,
                 check->lapses ? lapses.text : "", check->fault_count,
                 number_count(check->games).text, number_count(check->moves).text,
                 number_duration(check->slowest).text, seed);
}

static json_t *check_json(const Rules *rules, const char *player, uint64_t seed,
                          const PlayerCheck *check) {
    json_t *manners = json_array();
    vector_for (manner, &check->manners) {
        json_t *value = json_pack("{ss sb sb}", "title", manner->title, "kept", manner->kept,
                                  "optional", manner->optional);
        if (!manner->kept)
            columns_export(&forfeits_table, &manner->violation, value);
        json_array_append_new(manners, value);
    }
    json_t *faults = json_array();
    for (size_t i = 0; i < check->fault_count; i++)
        json_array_append_new(faults, fault_json(rules->game, check, &check->faults[i]));
    return json_pack("{ss so so so so so sf so so}", "game", rules->spec, "player",
                     json_from_text(player), "name", json_from_text(check->name), "seed",
                     json_from_count(seed), "games", json_from_count(check->games), "moves",
                     json_from_count(check->moves), "slowest_seconds", check->slowest, "faults",
                     faults, "manners", manners);
}

Status verify_player(const Args *args, Error *error) {
    const char *game = args_required(args, "game", error);
    const char *player = args_text(args, "player");
    EntrantSettings settings;
    Rules rules;
    uint64_t seed = 0;
    uint64_t games = PLAYER_CHECK_GAMES;
    PlayerCheck check;
    if (!game || !args_rules(args, game, &rules, error) ||
        !player_flags_settings(args, &settings, error) || !args_seed(args, &seed, error) ||
        !args_count(args, "n", 1, INT32_MAX, &games, error) ||
        !player_check_run(player, &rules, &settings, seed, games, &check, error))
        return status_of(error);
    if (args_has(args, "json"))
        print_json(check_json(&rules, player, seed, &check));
    else
        print_check(&rules, player, seed, &check);
    return check.fault_count + check.lapses > 0 ? STATUS_FAILED : STATUS_DONE;
}
