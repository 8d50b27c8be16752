/* The controller's end of GTP. */
#include "games/go/gtp/gtp.h"

#include <ctype.h>

#define BLANKS " \t\r"
#define TASK_START "answer "

enum { RESPONSE_SIZE_MAX = 1 << 16 };

const char *gtp_read_line(GtpResponse *response, const char *line) {
    line += strspn(line, BLANKS);
    response->ended = !*line && response->begun;
    if (!*line)
        return NULL;
    if (!response->begun && *line != '=' && *line != '?')
        return "a response starts with = or ?";
    if (!response->begun) {
        response->begun = true;
        response->refused = *line++ == '?';
        line += strspn(line, "0123456789");
        line += strspn(line, BLANKS);
    } else if (response->text.length > 0) {
        text_add_char(&response->text, '\n');
    }
    size_t length = strlen(line);
    while (length > 0 && strchr(BLANKS, line[length - 1]))
        length--;
    text_add_bytes(&response->text, line, length);
    return response->text.length > RESPONSE_SIZE_MAX ? "the response is too long" : NULL;
}

double gtp_read_score(const char *text) {
    const int winner = toupper((unsigned char)text[0]);
    const bool won = (winner == 'B' || winner == 'W') && text[1] == '+';
    char number[32];
    str_fit(number, sizeof number, text + (won ? 2 : 0));
    number[strcspn(number, " \t\r\n")] = '\0';
    double lead = 0;
    if (!number_parse_real(number, 0, won ? POINTS_LIMIT : 0, &lead, &(Error){0}))
        return NAN;
    return winner == 'W' ? 0 - lead : lead;
}

static bool receive(GtpEngine *engine, Violation *violation) {
    GtpResponse *response = &engine->response;
    for (const char *line = NULL;
         (line = external_player_receive_line(&engine->base, violation));) {
        const char *flaw = gtp_read_line(response, line);
        if (flaw)
            return FAIL_VIOLATION(violation, CAUSE_BAD_REPLY, "it did not %s: %s", engine->task,
                                  flaw);
        if (response->ended)
            return true;
    }
    if (response->begun && violation->cause == CAUSE_TIMEOUT)
        violation_append(violation, "; a response must end with an empty line");
    return false;
}

/* Ends the command that is in the message, and returns its task. */
static const char *finish_command(GtpEngine *engine) {
    snprintf(engine->task, sizeof engine->task, TASK_START "\"%.100s\"",
             text_string(&engine->base.message));
    text_add_char(&engine->base.message, '\n');
    text_clear(&engine->response.text);
    engine->response = (GtpResponse){.text = engine->response.text};
    return engine->task;
}

bool gtp_ask(GtpEngine *engine, Violation *violation, const char *format, ...) {
    PASS_FORMAT(format, text_format_list, &engine->base.message);
    return external_player_send(&engine->base, finish_command(engine), violation) &&
           receive(engine, violation);
}

bool gtp_ask_patiently(GtpEngine *engine, const char *command, Violation *violation) {
    text_add(&engine->base.message, command);
    return external_player_send_patiently(&engine->base, finish_command(engine), violation) &&
           receive(engine, violation);
}

bool gtp_ask_move(GtpEngine *engine, const char *command, const Request *request,
                  Violation *violation) {
    text_format(&engine->base.message, "%s %c", command, "bw"[request->state->turn.side]);
    return external_player_send_turn(&engine->base, finish_command(engine), request, violation) &&
           receive(engine, violation);
}

bool gtp_agreed(const GtpEngine *engine, Cause cause, Violation *violation) {
    return !engine->response.refused ||
           FAIL_VIOLATION(violation, cause, "it refused %s", engine->task + strlen(TASK_START));
}

bool gtp_launch(GtpEngine *engine, Violation *violation) {
    const Launch launch = {.command = engine->base.base.entrant->argument};
    if (!external_player_launch(&engine->base, launch, violation) ||
        !gtp_ask_patiently(engine, "list_commands", violation))
        return false;
    text_format(&engine->known, "\n%s\n", engine->response.refused ? "" : gtp_answer(engine));
    return true;
}

bool gtp_knows(const GtpEngine *engine, const char *command) {
    char line[64];
    snprintf(line, sizeof line, "\n%s\n", command);
    return strstr(text_string(&engine->known), line) != NULL;
}

/* The link would quote only the empty line that ends a response. */
void gtp_add_evidence(Player *player, Violation *violation) {
    const GtpEngine *engine = (GtpEngine *)player;
    external_player_add_evidence(player, violation);
    if (!engine->response.begun)
        return;
    violation->reply[0] = engine->response.refused ? '?' : '=';
    violation->reply[1] = ' ';
    str_fit(violation->reply + 2, sizeof violation->reply - 2, gtp_answer(engine));
}

void gtp_destroy(Player *player) {
    GtpEngine *engine = (GtpEngine *)player;
    text_add(&engine->base.message, "quit\n");
    if (engine->base.channel.child.input >= 0)
        external_player_send(&engine->base, "quit", &(Violation){0});
    text_free(&engine->response.text);
    text_free(&engine->known);
    external_player_destroy(player);
}
