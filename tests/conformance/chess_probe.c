/* Shows test_chess_rules.py what the chess module makes of its input, as a line of JSON a case.
 *
 *     chess_probe position|game VARIANT FILE    each line is a FEN, and for a game ";" and moves
 *     chess_probe epd|pgn VARIANT FILE          the file is a book */
#include "base/file.h"
#include "base/str.h"
#include "games/chess/pgn.h"
#include "games/chess/rules/notation.h"

#include <jansson.h>
#include <stdlib.h>

/* A copy of a position, as the Game takes it. */
#define STATE_OF(position)                                                                         \
    (&(union {                                                                                     \
          Chess chess;                                                                             \
          State state;                                                                             \
      }){*(position)}                                                                              \
          .state)

enum { PLIES_MAX = 2000 };

static void require(bool ok, const Error *error) {
    if (ok)
        return;
    fprintf(stderr, "%s\n", error->message);
    exit(1);
}

static void print(json_t *answer) {
    json_dumpf(answer, stdout, 0);
    putchar('\n');
    json_decref(answer);
}

static json_t *fen_of(const Chess *position, FenStyle style) {
    char text[FEN_SIZE];
    fen_format(position, style, text);
    return json_string(text);
}

static json_t *uci_of(const Chess *position, Move move) {
    char text[NOTATION_SIZE];
    notation_format_uci(position, move, text);
    return json_string(text);
}

static json_int_t perft(const Chess *position, int depth) {
    Move moves[CHESS_MOVES_MAX];
    const size_t count = chess_generate(position, moves);
    json_int_t leaves = depth == 1 ? (json_int_t)count : 0;
    for (size_t i = 0; depth > 1 && i < count; i++) {
        Chess after = *position;
        chess_apply(&after, moves[i]);
        leaves += perft(&after, depth - 1);
    }
    return leaves;
}

typedef struct {
    const Chess *position;
    json_t *moves;
} Accepted;

static void note_if_legal(void *context, Move move) {
    const Accepted *accepted = context;
    if (!chess_check(accepted->position, move))
        json_array_append_new(accepted->moves, uci_of(accepted->position, move));
}

/* For each move: its two spellings, and what each of them is read as. */
static void show_position(const Chess *position) {
    Error error;
    Move moves[CHESS_MOVES_MAX];
    json_t *listed = json_array();
    for (size_t i = chess_generate(position, moves); i-- > 0;) {
        char uci[NOTATION_SIZE];
        char san[NOTATION_SIZE];
        Move from_uci = 0;
        Move from_san = 0;
        notation_format_uci(position, moves[i], uci);
        notation_format_san(position, moves[i], san);
        require(notation_parse(position, uci, &from_uci, &error), &error);
        require(notation_parse(position, san, &from_san, &error), &error);
        json_array_append_new(
            listed, json_pack("[s,s,b]", uci, san, from_uci == moves[i] && from_san == moves[i]));
    }
    Accepted accepted = {position, json_array()};
    chess_game_candidates(&chess_game, STATE_OF(position), note_if_legal, &accepted);
    print(json_pack("{s:o,s:o,s:o,s:I,s:b,s:s}", "xfen", fen_of(position, FEN_X), "listed", listed,
                    "accepted", accepted.moves, "perft3", perft(position, 3), "check",
                    chess_in_check(position), "ending",
                    chess_ending_names[chess_ending(position)]));
}

/* Plays until the moves run out or the game ends, as a referee would. */
static void show_game(Chess position, char *words) {
    Error error;
    uint64_t keys[PLIES_MAX + 1] = {chess_repetition_key(&position)};
    size_t plies = 0;
    int seen = 1;
    for (char *word = strtok(words, " ");
         word && plies < PLIES_MAX && seen < 3 && position.turn.phase != PHASE_OVER;
         word = strtok(NULL, " ")) {
        Move move = 0;
        require(notation_parse(&position, word, &move, &error), &error);
        chess_apply(&position, move);
        keys[++plies] = chess_repetition_key(&position);
        seen = 0;
        for (size_t back = 0; back <= position.quiet && back <= plies; back++)
            seen += keys[plies - back] == keys[plies];
    }
    const bool repeats = position.turn.phase != PHASE_OVER && seen == 3;
    print(json_pack("{s:o,s:i,s:s}", "final", fen_of(&position, FEN_SHREDDER), "plies", (int)plies,
                    "ending",
                    repeats ? "repetition" : chess_ending_names[chess_ending(&position)]));
}

static void show_line(const char *mode, bool is_960, char *line) {
    Error error;
    Chess position;
    if (str_equal(mode, "epd")) {
        require(fen_parse_epd(line, strlen(line), is_960, &position, &error), &error);
        print(json_pack("[o]", fen_of(&position, FEN_X)));
        return;
    }
    require(fen_parse(strsep(&line, ";"), is_960, &position, &error), &error);
    if (line)
        show_game(position, line);
    else
        show_position(&position);
}

static void show_pgn(const Text *book, bool is_960) {
    Error error;
    Rules rules;
    require(rules_parse(is_960 ? "chess:variant=960" : "chess", &rules, &error), &error);
    for (size_t start = 0, end = 0; pgn_next_game(book->bytes, book->length, &start, &end);) {
        BookEntry entry = {book->bytes + start, end - start, SIZE_MAX, 0};
        Opening line = {.start = rules.initial};
        require(pgn_read(&rules, &entry, &line, &error), &error);
        Chess position = *chess(&line.start);
        json_t *moves = json_array();
        for (size_t i = 0; i < line.count; i++) {
            json_array_append_new(moves, uci_of(&position, line.moves[i]));
            chess_apply(&position, line.moves[i]);
        }
        print(moves);
        free(line.moves);
    }
}

int main(int argc, char **argv) {
    Error error = {.message = "usage: chess_probe position|game|epd|pgn standard|960 FILE"};
    Text file = {0};
    require(argc == 4 && file_read(argv[3], SIZE_MAX / 2, &file, &error), &error);
    const bool is_960 = str_equal(argv[2], "960");
    if (str_equal(argv[1], "pgn"))
        show_pgn(&file, is_960);
    else
        for (char *rest = file.bytes, *line = NULL; (line = strsep(&rest, "\n"));)
            if (line[strspn(line, " \t\r")])
                show_line(argv[1], is_960, line);
    text_free(&file);
    return 0;
}
