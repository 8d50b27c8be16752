/* A UCI engine that answers at once, with a legal move that follows from the game so far. Its
 * argument may name a bad habit, which most often shows on its second move of a game. It shares the
 * rules with arena, but nothing of the protocol. */
#include "games/chess/rules/notation.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    const char *habit;
    Chess position;
    bool is_960;
    uint64_t salt, hash;
    int turns; /* in this game */
} Engine;

static const char greeting[] = "Instant, for tests\n"
                               "id name Instant 1.0\n"
                               "option name Hash type spin default 16 min 1 max 1024\n"
                               "option name Threads type spin default 1 min 1 max 4096\n"
                               "option name Salt type spin default 0 min -5000 max 5000\n"
                               "option name Own Book type check default false\n"
                               "option name Style type combo default Solid var Solid var All Out\n"
                               "option name Eval File type string default <empty>\n"
                               "option name Log File type string default \n"
                               "option name Scale type spin default 0.75 min 0.1 max 2.0\n"
                               "option name Penalty type spin default -5 min -100 max -1\n"
                               "option name Clear Hash type button\n";

/* Only the first of these holds a score that counts. */
static const char chatter[] =
    "info depth 7 seldepth 9 multipv 1 score cp -31 nodes 5000000000 nps 3000000000 pv a2a3\r\n"
    "\r\n"
    "info depth 7 multipv 2 score cp -500 pv h2h4\n"
    "info depth 8 score cp 900 lowerbound\n"
    "info depth 1 seldepth  score cp  nodes  nps 0\n"
    "info string bestmove a1a1 depth 3 score mate 1\n"
    "warning: bestmove a1a1 is not a move\n";

static bool has(const Engine *engine, const char *habit) {
    return strcmp(engine->habit, habit) == 0;
}

static bool starts(const char *line, const char *words) {
    return strncmp(line, words, strlen(words)) == 0;
}

static void set_position(Engine *engine, char *line) {
    char *moves = strstr(line, " moves ");
    if (moves)
        *moves = '\0';
    engine->position = chess_start(CHESS_USUAL_START, engine->is_960);
    if (starts(line, "position fen ") &&
        !fen_parse(line + strlen("position fen "), engine->is_960, &engine->position, &(Error){0}))
        abort();
    engine->hash = hash_string(engine->salt, line);
    for (char *rest = moves ? moves + strlen(" moves ") : NULL; rest;) {
        Move move = 0;
        if (!notation_parse_uci(&engine->position, strsep(&rest, " "), &move))
            abort();
        if (has(engine, "only-queens") && chess_move_promotion(move))
            move = chess_move(chess_move_from(move), chess_move_to(move), PROMOTION_QUEEN);
        chess_apply(&engine->position, move);
        engine->hash = hash_add(engine->hash, move);
    }
}

/* Returns whether it has dealt with the turn. */
static bool misbehave(const Engine *engine) {
    if (has(engine, "dies")) {
        fputs("assertion failed\n", stderr);
        exit(3);
    }
    while (has(engine, "babbles"))
        fputs("no end of line ", stdout);
    while (has(engine, "freezes"))
        pause();
    if (has(engine, "late"))
        usleep(1500000);
    if (starts(engine->habit, "bestmove"))
        puts(engine->habit);
    return has(engine, "hangs") || starts(engine->habit, "bestmove");
}

static long limit_in(const char *line, const char *name, long usual) {
    const char *limit = strstr(line, name);
    return limit ? strtol(limit + strlen(name), NULL, 10) : usual;
}

/* What it says that it has searched. */
static void report(const Engine *engine, const char *line, const char *move) {
    long nodes = has(engine, "hasty") ? 6 : limit_in(line, " nodes ", 20000);
    if (has(engine, "coarse"))
        nodes += 4096 - nodes % 4096;
    if (has(engine, "whole-iterations"))
        nodes = nodes < 2125 ? 46 : 2125;
    if (starts(engine->habit, "info"))
        puts(engine->habit);
    if (has(engine, "modest")) {
        puts("info depth 1");
        return;
    }
    printf("info depth %ld seldepth 2 score %s nodes %ld nps 7000 pv %s\n",
           has(engine, "hasty") ? 1 : limit_in(line, " depth ", 1),
           starts(engine->habit, "mate ") ? engine->habit : "cp 0", nodes,
           has(engine, "fickle") ? "a1h8" : move);
}

/* It castles and promotes whenever it can, and writes e1h1 and a7a8Q. */
static void misspell(Chess position, const Move *moves, size_t count, char move[NOTATION_SIZE]) {
    position.is_960 = true;
    for (size_t i = 0; i < count; i++)
        if (chess_move_promotion(moves[i]) ||
            position.sides[position.turn.side] & chess_bit(chess_move_to(moves[i])))
            notation_format_uci(&position, moves[i], move);
    move[4] = (char)toupper(move[4]);
}

static void go(Engine *engine, const char *line) {
    if (has(engine, "overruns") && strstr(line, " nodes ")) {
        puts("info depth 9 nodes 99000000 score cp 1");
        return;
    }
    if (++engine->turns == 2 && misbehave(engine))
        return;
    Move moves[CHESS_MOVES_MAX];
    const size_t count = chess_generate(&engine->position, moves);
    char move[NOTATION_SIZE];
    notation_format_uci(&engine->position, moves[hash_mix(engine->hash) % count], move);
    if (has(engine, "misspells"))
        misspell(engine->position, moves, count, move);
    if (has(engine, "chatters")) {
        fputs("bestmove a1a1\n", stderr);
        printf("%sbest", chatter);
        fflush(stdout);
        usleep(200);
        printf("move \t%s \r\n", move);
        return;
    }
    report(engine, line, move);
    printf("bestmove %s\n", move);
    if (has(engine, "stutters"))
        printf("bestmove %s\n", move);
}

int main(int argc, char **argv) {
    Engine engine = {.habit = argc > 1 ? argv[1] : ""};
    char *line = NULL;
    size_t size = 0;
    while (getline(&line, &size, stdin) > 0 && !starts(line, "quit")) {
        line[strcspn(line, "\n")] = '\0';
        if (starts(line, "position"))
            set_position(&engine, line);
        else if (starts(line, "go"))
            go(&engine, line);
        else if (starts(line, "isready"))
            puts("readyok");
        else if (starts(line, "ucinewgame"))
            engine.turns = 0;
        else if (starts(line, "uci"))
            printf("%s%suciok\n", greeting,
                   has(&engine, "orthodox") ? "" : "option name UCI_Chess960 type check\n");
        else if (starts(line, "setoption name UCI_Chess960 value true"))
            engine.is_960 = true;
        else if (starts(line, "setoption name Salt value "))
            engine.salt = hash_string(0, line);
        fflush(stdout);
    }
    free(line);
    return 0;
}
