/* Reading games of Go in SGF. */
#include "games/go/go_support.h"
#include "games/go/sgf.h"

static bool read_entry(GoRules own, BookEntry *entry, Opening *line, Error *error) {
    Rules rules = {.game = &go_game};
    *(Go *)&rules.initial = go_empty(own);
    *line = (Opening){.start = rules.initial};
    return sgf_read(&rules, entry, line, error);
}

static Opening line_of(GoRules rules, const char *text) {
    Opening line;
    Error error;
    if (!read_entry(rules, &(BookEntry){text, strlen(text), SIZE_MAX, 0}, &line, &error))
        fail_msg("%s: %s", text, error.message);
    return line;
}

static void assert_reads(const char *options, const char *text, const char *start,
                         const char *moves) {
    const Opening line = line_of(start_of(options).rules, text);
    assert_position(*go_of(&line.start), start);
    assert_moves(go_of(&line.start), line.moves, line.count, moves);
    free(line.moves);
}

static void games_are_found_among_other_text(void **unused) {
    const char *text = "\xEF\xBB\xBF"
                       "From: a (friend)\r\n"
                       "(;C[(;not \\] a game)\r\n\\\\](;B[aa])(;B[bb]))\r\n"
                       "and ( ;W[cc])(;B[";
    static const char *const games[] = {"(;C[(;not \\] a game)\r\n\\\\](;B[aa])(;B[bb]))",
                                        "( ;W[cc])", "(;B["};
    size_t start = 0;
    size_t end = 0;
    for (size_t i = 0; i < COUNT_OF(games); i++) {
        assert_true(sgf_next_game(text, strlen(text), &start, &end));
        assert_int_equal(end - start, strlen(games[i]));
        assert_memory_equal(text + start, games[i], end - start);
    }
    assert_false(sgf_next_game(text, strlen(text), &start, &end));
}

static void points_count_from_the_top_left_and_include_i(void **unused) {
    const Opening line = line_of(start_of("").rules, "(;B[as];W[ia];B[tt];W[sa];B[])");
    assert_moves(go_of(&line.start), line.moves, line.count, "A1 J19 pass T19 pass");
    free(line.moves);
}

static void the_main_line_is_read_as_it_is_found(void **unused) {
    static const char *const texts[] = {
        "(;SZ[3];B[aa];W[bb];B[cb])",
        "(;SZ[3];B[aa](;W[bb](;B[cb])(;B[cc]))(;W[ab];B[zz]))",
        " (\r\n; SZ [ 3 ]\r\n;B\r\n[aa] C[;W[cc\\] \\\\]\r\n;W[b\\\r\nb]BL[3];B[cb]\r\n)\r\n",
        "(;GaMe[1]SiZe[3:3];Black[aa];White[bb]LB[aa:1][bb:2];Black[cb])",
        "(;sz[3]HA[0]AB[]PB[\xFF\xFE];b[AA];;w[BB];MULTIGOGM[1]b[CB])",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_reads("size=3", texts[i], ".../.../... b", "A3 B2 C2");
}

static void setup_makes_the_start(void **unused) {
    assert_reads("size=3", "(;AB[aa:bb]AW[cc]SZ[3];AE[ba]PL[W])", "X../XX./..O w", "");
    assert_reads("size=3", "(;SZ[3]AB[aa][bb];W[cc];B[])", "X../.X./... w", "C1 pass");
    assert_reads("size=3", "(;SZ[3]HA[2]AB[aa][bb])", "X../.X./... w", "");
    assert_reads("size=3", "(;SZ[3]HA[2]AB[aa][bb]PL[B])", "X../.X./... b", "");
    assert_reads("size=7", "(;SZ[7]HA[2];W[aa])",
                 "......./......./....X../......./..X..../......./....... w", "A7");
}

static void what_turns_cannot_express_begins_afresh(void **unused) {
    assert_reads("size=3", "(;SZ[3]HA[2];B[aa];B[bb];W[cc])", "X../.../... b", "B2 C1");
    assert_reads("size=3", "(;SZ[3];B[aa];AW[bb];W[cc])", "X../.O./... w", "C1");
    assert_reads("size=3", "(;SZ[3];B[aa];W[];B[];W[cc])", "X../.../... w", "C1");
}

static void faults_are_explained_with_their_line(void **unused) {
    static const struct {
        const char *options, *text;
        size_t line;
        const char *message;
    } cases[] = {
        {"", "", 0, "begins with"},
        {"", "(;B[aa]\n;W[bb]", 0, "( here is never closed"},
        {"", "(;B[aa]\n;C[x\\])", 1, "[ here is never closed"},
        {"", "(;B[aa])\n(;B[aa])", 1, "text follows"},
        {"", "(;\n\nC[a [1] b])", 2, "written \\]"},
        {"", "(;[aa])", 0, "expected a property"},
        {"", "(;\r\nGM[6])", 1, "not a game of Go"},
        {"", "(;SZ[19:9])", 0, "not a square board"},
        {"", "(;SZ[25])", 0, "size 2 to 19"},
        {"", "(;AB[aa]SZ[9])", 0, "play go:size=9"},
        {"size=9", "(;B[aa])", 0, "play go:size=19"},
        {"handicap=2", "(;B[aa])", 0, "handicap of 0, not 2"},
        {"", "(;HA[two])", 0, "not a number"},
        {"", "(;HA[10];W[aa])", 0, "list them with AB"},
        {"", "(;PL[x])", 0, "names no side"},
        {"size=9", "(;SZ[9]\n;B[aj])", 1, "B[aj] is not on a board of size 9"},
        {"", "(;AW[aa]\n[a\x1b])", 1, "AW[a?] is not on"},
        {"", "(;AB[aa]AW[ab][ba])", 0, "A19 has no liberty"},
        {"", "(;B[aa]\n;W[bb]\n;B[bb])", 2, "move 3, Black at B18, is illegal"},
        {"move-limit=1", "(;B[aa];W[bb])", 0, "move-limit"},
        {"size=5", "(;SZ[5]AB[be][cd][de]AW[ad][bd];B[ae];W[ce]\n;B[be])", 1, "repeats"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Opening line;
        BookEntry entry = {cases[i].text, strlen(cases[i].text), SIZE_MAX, 99};
        Error error;
        if (read_entry(start_of(cases[i].options).rules, &entry, &line, &error))
            fail_msg("%s was accepted", cases[i].text);
        assert_contains(error.message, cases[i].message);
        assert_int_equal(entry.lines_before, cases[i].line);
        free(line.moves);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(games_are_found_among_other_text),
        cmocka_unit_test(points_count_from_the_top_left_and_include_i),
        cmocka_unit_test(the_main_line_is_read_as_it_is_found),
        cmocka_unit_test(setup_makes_the_start),
        cmocka_unit_test(what_turns_cannot_express_begins_afresh),
        cmocka_unit_test(faults_are_explained_with_their_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
