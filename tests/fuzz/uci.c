/* The target for UCI in both directions. Each line is read as whatever its first word says, and
 * `want NAME=VALUE` stands for an --option. */
#include "fuzz/fuzz.h"
#include "games/chess/uci/messages.h"

/* `kept` has seen the earlier positions, and must spell this one as a fresh writer does. */
static void try_position(const char *rest, const Rules *rules, UciPosition *kept) {
    GameRecord record = record_new(rules->game);
    if (uci_read_position(rest, rules, &record, &(Error){0})) {
        const Request request = request_of_record(&record);
        const State reached = record.state;
        UciPosition fresh = {0};
        Text lines[2] = {{0}};
        uci_write_position(kept, rules->game, &request, &lines[0]);
        uci_write_position(&fresh, rules->game, &request, &lines[1]);
        REQUIRE(strcmp(lines[0].bytes, lines[1].bytes) == 0);
        if (!record_is_over(&record)) {
            REQUIRE(uci_read_position(lines[0].bytes + strlen("position"), rules, &record,
                                      &(Error){0}));
            REQUIRE(game_same_state(rules->game, &reached, &record.state));
        }
        text_free(&lines[0]);
        text_free(&lines[1]);
        uci_position_free(&fresh);
    }
    record_free(&record);
}

static void try_info(const char *rest, UciSearch *search, Text *text) {
    uci_read_info(rest, search);
    REQUIRE(search->score >= -SCORE_WIN && search->score < SCORE_WIN);
    if (!search->scored)
        return;
    UciSearch again = {0};
    uci_write_info(&(Reply){.score = search->score, .depth = search->depth, .scored = true}, text);
    uci_read_info(text->bytes, &again);
    REQUIRE(again.score == search->score && again.depth == search->depth);
}

static void try_wanted(const char *rest, const UciOptions *declared, bool is_960, Text *text) {
    PlayerOptions wanted = {0};
    if (player_options_parse(rest, &wanted, &(Error){0}) &&
        uci_options_write(declared, &wanted, is_960, text, &(Error){0}))
        REQUIRE(uci_options_threads(declared, &wanted) >= 0);
    player_options_free(&wanted);
}

void fuzz_uci(char *input, size_t size) {
    const bool is_960 = size % 2;
    Rules rules;
    REQUIRE(rules_parse(is_960 ? "chess:variant=960" : "chess", &rules, &(Error){0}));
    UciOptions declared = {0};
    UciPosition position = {0};
    UciSearch search = {0};
    Clocks clocks;
    Text text = {0};
    while (*input) {
        const char *rest = fuzz_take_line(&input);
        const UciWord first = uci_next_word(&rest);
        text_clear(&text);
        if (uci_word_is(first, "position")) {
            try_position(rest, &rules, &position);
        } else if (uci_word_is(first, "info")) {
            try_info(rest, &search, &text);
        } else if (uci_word_is(first, "option")) {
            uci_options_declare(&declared, rest);
        } else if (uci_word_is(first, "want")) {
            try_wanted(rest, &declared, is_960, &text);
        } else if (uci_word_is(first, "go")) {
            uci_read_go(rest, &clocks);
            uci_write_go(&clocks, is_960, &text);
        }
    }
    text_free(&text);
    uci_position_free(&position);
    uci_options_free(&declared);
}
