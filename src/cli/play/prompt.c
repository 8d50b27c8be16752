#include "cli/play/prompt.h"

#include "base/str.h"
#include "base/utf8.h"
#include "cli/print.h"

#include <stdarg.h>
#include <string.h>
#include <unistd.h>

/* False at the end of the input. Of a line that is too long, only enough is kept to show that. */
static bool read_line(Text *line) {
    static Decoder decoder; /* of stdin, which is the whole process's */
    int byte = 0;
    do {
        if (line->length > ANSWER_SIZE)
            text_truncate(line, ANSWER_SIZE);
        byte = getchar();
        decoder_feed(&decoder, &(char){(char)byte}, byte != EOF, byte == EOF, line);
    } while (byte != EOF && !memchr(text_string(line), '\n', line->length));
    if (strncmp(text_string(line), BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        text_drop_front(line, strlen(BYTE_ORDER_MARK));
    return line->length > 0;
}

bool prompt_ask(char answer[ANSWER_SIZE], const char *format, ...) {
    for (;;) {
        va_list arguments;
        va_start(arguments, format);
        vprintf(format, arguments);
        va_end(arguments);
        Text line = {0};
        const bool answered = fflush(stdout) == 0 && read_line(&line);
        const bool fits = strcspn(text_string(&line), "\n") < ANSWER_SIZE;
        if (answered)
            str_fit(answer, ANSWER_SIZE, str_trim(line.bytes));
        text_free(&line);
        if (!answered) {
            putchar('\n');
            return false;
        }
        if (!isatty(STDIN_FILENO)) /* as a terminal would, so that a transcript reads the same */
            print_line("%.200s", answer);
        if (fits)
            return !str_same_name(answer, "quit") && !str_same_name(answer, "exit");
        print_line("That is longer than %d characters.", ANSWER_SIZE - 1);
    }
}
