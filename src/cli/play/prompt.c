#include "cli/play/prompt.h"

#include "base/str.h"
#include "cli/output.h"

#include <stdarg.h>
#include <string.h>
#include <unistd.h>

/* Returns the line's length, of which only the start may have fitted; -1 at the end of the input.
 * Leaving out NULs and the bytes of BOMs is all that UTF-16 needs, as long as it spells ASCII. */
static long read_line(char line[ANSWER_SIZE]) {
    long length = 0;
    int byte = 0;
    while ((byte = getchar()) != EOF && byte != '\n') {
        if (byte == 0 || (length == 0 && strchr("\xEF\xBB\xBF\xFE\xFF", byte)))
            continue;
        if (length < ANSWER_SIZE - 1)
            line[length] = (char)byte;
        length++;
    }
    line[length < ANSWER_SIZE ? length : ANSWER_SIZE - 1] = '\0';
    return byte == EOF && length == 0 ? -1 : length;
}

bool prompt_ask(char answer[ANSWER_SIZE], const char *format, ...) {
    char line[ANSWER_SIZE];
    for (;;) {
        va_list arguments;
        va_start(arguments, format);
        vprintf(format, arguments);
        va_end(arguments);
        const long length = fflush(stdout) == 0 ? read_line(line) : -1;
        if (length < 0) {
            putchar('\n');
            return false;
        }
        str_fit(answer, ANSWER_SIZE, str_trim(line));
        if (!isatty(STDIN_FILENO)) /* as a terminal would, so that a transcript reads the same */
            output_line("%.200s", answer);
        if (length < ANSWER_SIZE)
            return !str_same_name(answer, "quit") && !str_same_name(answer, "exit");
        output_line("That is longer than %d characters.", ANSWER_SIZE - 1);
    }
}
