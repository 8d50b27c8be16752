/* What must hold for every registered game, over positions from seeded random play. */
#include "engine/game/registry.h"
#include "engine/game/verify.h"
#include "support/support.h"

enum { POSITIONS = 1500, MUTATIONS = 24 };

typedef struct {
    Rules rules;
    const Game *game;
    State state;
    Move *moves;
    size_t count;
    Rng rng;
} Visit;

static void in_game(const char *spec, void (*examine)(Visit *visit)) {
    Visit visit = {.rules = must_parse_rules(spec)};
    const Game *game = visit.game = visit.rules.game;
    visit.moves = game_new_moves(game);
    visit.rng = rng_seeded(7);
    visit.state.turn.phase = PHASE_OVER;
    for (uint64_t i = 0; i < POSITIONS; i++) {
        if (visit.state.turn.phase == PHASE_OVER)
            rules_deal(&visit.rules, &visit.rng, &visit.state);
        game_roll_if_due(game, &visit.state, &visit.rng);
        visit.count = game_generate(game, &visit.state, visit.moves);
        assert_in_range(visit.count, 1, game->most_moves);
        examine(&visit);
        game_apply(game, &visit.state, visit.moves[rng_below(&visit.rng, visit.count)]);
    }
    free(visit.moves);
}

static void in_every_game(void (*examine)(Visit *visit)) {
    for (const Game *const *game = game_registry; *game; game++)
        in_game((*game)->name, examine);
    if (!game_of_spec("backgammon"))
        return;
    in_game("backgammon:cube=on,jacoby=on", examine);
    in_game("backgammon:match=5", examine);
}

static void compare_with_brute_force(Visit *visit) {
    Verification result = {0};
    verify_position(visit->game, &visit->state, &result);
    assert_int_equal(result.flaw_count, 0);
}

static void the_generator_lists_what_the_checker_accepts(void **unused) {
    in_every_game(compare_with_brute_force);
}

static void draw_both_ways(Visit *visit) {
    Move *scratch = game_new_moves(visit->game);
    for (int i = 0; visit->game->random_move && i < 50; i++) {
        Rng twin = visit->rng;
        assert_int_equal(game_random_move(visit->game, &visit->state, scratch, &twin),
                         visit->moves[rng_below(&visit->rng, visit->count)]);
        assert_int_equal(twin.state, visit->rng.state);
    }
    free(scratch);
}

static void a_move_drawn_without_the_list_is_the_same_move(void **unused) {
    in_every_game(draw_both_ways);
}

static bool is_listed(const Visit *visit, Move move) {
    for (size_t i = 0; i < visit->count; i++)
        if (visit->moves[i] == move)
            return true;
    return false;
}

static bool result_is_listed(const Visit *visit, Move move) {
    State after;
    game_after(visit->game, &after, &visit->state, move);
    for (size_t i = 0; i < visit->count; i++) {
        State other;
        game_after(visit->game, &other, &visit->state, visit->moves[i]);
        if (game_same_state(visit->game, &after, &other))
            return true;
    }
    return false;
}

static void judge_mutations(Visit *visit) {
    for (int i = 0; i < MUTATIONS; i++) {
        Move move = visit->moves[rng_below(&visit->rng, visit->count)];
        const Move change = (Move)1 << rng_below(&visit->rng, i % 2 ? 64 : 12);
        move = i % 3 == 0 ? move ^ change : i % 3 == 1 ? move + change : move - change;
        const bool accepted = !game_check(visit->game, &visit->state, move);
        if (accepted && visit->game->moves_by_result)
            assert_true(result_is_listed(visit, move));
        else
            assert_int_equal(accepted, is_listed(visit, move));
        char text[MOVE_TEXT_SIZE];
        game_format_move(visit->game, &visit->state, move, text);
        assert_true(text[0]);
    }
}

static void mutated_moves_are_accepted_exactly_when_legal(void **unused) {
    in_every_game(judge_mutations);
}

static void reread_state(const Visit *visit, const State *state) {
    char text[STATE_TEXT_SIZE];
    char again[STATE_TEXT_SIZE];
    game_format_state(visit->game, state, text);
    const State read = must_parse_state(&visit->rules, text);
    game_format_state(visit->game, &read, again);
    assert_string_equal(text, again);
    assert_int_equal(read.turn.phase, state->turn.phase);
    if (!visit->game->roll) /* a Position ID does not say which colour is on roll */
        assert_memory_equal(&read, state, visit->game->state_size);
}

static void reread(Visit *visit) {
    const Move move = visit->moves[rng_below(&visit->rng, visit->count)];
    State after;
    game_after(visit->game, &after, &visit->state, move);
    reread_state(visit, &visit->state);
    reread_state(visit, &after);
    for (size_t i = 0; i < visit->count && i < 50; i++) {
        char text[MOVE_TEXT_SIZE];
        game_format_move(visit->game, &visit->state, visit->moves[i], text);
        assert_int_equal(must_parse_move(&visit->rules, &visit->state, text), visit->moves[i]);
    }
}

static void states_and_moves_survive_text(void **unused) {
    in_every_game(reread);
}

static void check_declarations(Visit *visit) {
    const Game *game = visit->game;
    for (size_t i = game->state_size; i < game_state_room(game); i++)
        assert_int_equal(visit->state.bytes[i], 0);
    if (game->value)
        assert_true(abs(game->value(game, &visit->state)) < VALUE_LIMIT);
    State after;
    game_after(game, &after, &visit->state, visit->moves[0]);
    if (after.turn.phase == PHASE_OVER)
        assert_true(abs(game->points(game, &after)) <= game->most_points);
    Text picture = {0};
    game->draw(game, &visit->state, &picture);
    assert_true(picture.length > 0 && picture.bytes[picture.length - 1] == '\n');
    text_free(&picture);
}

static void games_keep_within_what_they_declare(void **unused) {
    in_every_game(check_declarations);
}

static void check_index(Visit *visit) {
    const Game *game = visit->game;
    const State *root = &visit->rules.initial;
    if (!game->index_size || game->index_size(game, root) == 0)
        return;
    const uint64_t index = game->index_of(game, root, &visit->state);
    assert_true(index < game->index_size(game, root));
    State rebuilt = *root;
    assert_int_equal(game->index_seek(game, root, index, &rebuilt), index);
    assert_int_equal(game->index_of(game, root, &rebuilt), index);
    for (size_t i = 0; i < visit->count; i++) {
        State after;
        game_after(game, &after, &visit->state, visit->moves[i]);
        State rebuilt_after;
        game_after(game, &rebuilt_after, &rebuilt, visit->moves[i]);
        assert_int_equal(game->index_of(game, root, &rebuilt_after),
                         game->index_of(game, root, &after));
        assert_true(!game->index_descends || game->index_of(game, root, &after) < index);
    }
}

static void an_index_leads_back_to_its_position(void **unused) {
    in_every_game(check_index);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_generator_lists_what_the_checker_accepts),
        cmocka_unit_test(a_move_drawn_without_the_list_is_the_same_move),
        cmocka_unit_test(mutated_moves_are_accepted_exactly_when_legal),
        cmocka_unit_test(states_and_moves_survive_text),
        cmocka_unit_test(games_keep_within_what_they_declare),
        cmocka_unit_test(an_index_leads_back_to_its_position),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
