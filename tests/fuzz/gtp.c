/* The target for all that a GTP engine says. Each response is also read as a move and a score. */
#include "games/go/gtp/gtp.h"
#include "fuzz/fuzz.h"
#include "games/go/rules/notation.h"

static void try_answer(const char *answer) {
    REQUIRE(!strstr(answer, "\n\n") && !strstr(answer, "\r\n") && !strstr(answer, "\n "));
    const double lead = gtp_read_score(answer);
    REQUIRE(isnan(lead) || fabs(lead) <= POINTS_LIMIT);
    REQUIRE(!(lead > 0) || strchr("Bb", *answer));
    REQUIRE(!(lead < 0) || strchr("Ww", *answer));
    const Go board = go_empty((GoRules){.size = 9});
    Move move = 0;
    Move again = 0;
    if (go_parse_move(&board, answer, &move, &(Error){0}))
        REQUIRE(go_parse_move(&board, go_move_text(&board, move).text, &again, &(Error){0}) &&
                again == move && move <= 81);
}

void fuzz_gtp(char *input, size_t size) {
    GtpResponse response = {0};
    while (*input && !gtp_read_line(&response, fuzz_take_line(&input))) {
        REQUIRE(response.begun || !(response.ended || response.refused || response.text.length));
        if (response.ended) {
            try_answer(text_string(&response.text));
            text_free(&response.text);
            response = (GtpResponse){0};
        }
    }
    text_free(&response.text);
}
