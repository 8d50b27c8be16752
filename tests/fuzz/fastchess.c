/* The target for a command line of fastchess, with a word on each line. */
#include "games/chess/fastchess/fastchess.h"
#include "bench/suite/suite_file.h"
#include "fuzz/fuzz.h"

/* Whatever is accepted must be a sound suite, and the same one each time. */
void fuzz_fastchess(char *input, size_t size) {
    const char **words = memory_new(size + 1, sizeof *words);
    size_t count = 0;
    while (*input)
        words[count++] = fuzz_take_line(&input);
    Fastchess line;
    Error error = {ERROR_NONE, ""};
    if (fastchess_parse(words, count, &line, &error)) {
        Fastchess again;
        REQUIRE(fastchess_parse(words, count, &again, &error));
        REQUIRE(fastchess_same_games(&line, &again));
        REQUIRE(line.suite.sections.count >= 4 || line.resume_from);
        SuiteFile file = {.ini = again.suite};
        REQUIRE(suite_file_check(&file, &error));
        suite_file_free(&file);
    } else {
        REQUIRE(error.kind == ERROR_INPUT && *error.message);
    }
    fastchess_free(&line);
    free(words);
}
