/* Targets for what `arena bot` is told as a GTP or a UCI engine, or about many games. The input is
 * its stdin. */
#include "bench/runner/bot_server.h"
#include "fuzz/fuzz.h"
#include "games/chess/uci/engine.h"
#include "games/go/gtp/gtp.h"

#include <sys/mman.h>
#include <unistd.h>

typedef bool Server(Bot *bot, int input, int output, Error *error);

/* Returns all that it answered, to be freed. */
static char *converse(Server *serve, const char *game, const char *commands, size_t size) {
    const int input = memfd_create("input", 0);
    const int output = memfd_create("output", 0);
    REQUIRE(pwrite(input, commands, size, 0) == (ssize_t)size);
    Error error;
    Bot bot = {.wants = WANTS_GAME, .player = "random", .seeds = rng_seeded(1)};
    REQUIRE(bot_open_named(&bot, game, &error));
    serve(&bot, input, output, &error);
    bot_close(&bot);
    const off_t length = lseek(output, 0, SEEK_END);
    char *answers = memory_new((size_t)length + 1, 1);
    REQUIRE(pread(output, answers, (size_t)length, 0) == length);
    close(input);
    close(output);
    return answers;
}

/* Each response starts with = or ?, and ends at its only empty line. */
void fuzz_gtp_server(char *input, size_t size) {
    char *answers = converse(gtp_serve, "go:size=5", input, size);
    for (const char *response = answers; *response;) {
        const char *end = strstr(response, "\n\n");
        REQUIRE(end && strchr("=?", *response));
        response = end + 2;
    }
    free(answers);
}

/* Each line starts with one of an engine's words, whatever a command has had it quote. */
void fuzz_uci_server(char *input, size_t size) {
    char *answers = converse(uci_serve, "chess", input, size);
    for (char *rest = answers; *rest;) {
        const char *line = fuzz_take_line(&rest);
        const UciWord first = uci_next_word(&line);
        REQUIRE(uci_word_is(first, "id") || uci_word_is(first, "option") ||
                uci_word_is(first, "uciok") || uci_word_is(first, "readyok") ||
                uci_word_is(first, "info") || uci_word_is(first, "bestmove"));
    }
    free(answers);
}

/* Each line is JSON, in whatever order the games' messages come. */
void fuzz_many_server(char *input, size_t size) {
    char *answers = converse(bot_serve, "tic-tac-toe", input, size);
    for (char *rest = answers; *rest;) {
        json_auto_t *line = json_loads(fuzz_take_line(&rest), JSON_DECODE_ANY, NULL);
        REQUIRE(line != NULL);
    }
    free(answers);
}
