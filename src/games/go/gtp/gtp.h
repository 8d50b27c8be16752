/* The Go Text Protocol: a command is a line, and its response starts with "=" or "?" and ends at an
 * empty line. */
#pragma once

#include "engine/players/external_player.h"

/* genmove, but with no pass while the other side has dead stones on the board. */
#define GTP_CLEANUP "kgs-genmove_cleanup"

typedef struct {
    Text text; /* without the sign and the number; each line trimmed */
    bool begun, refused, ended;
} GtpResponse;

/* Takes in the next line. Returns what is wrong with it, or NULL. */
const char *gtp_read_line(GtpResponse *response, const char *line);

/* Reads B+3.5, W+2 or 0 as Black's lead; NAN for anything else. A remark may follow. */
double gtp_read_score(const char *text);

typedef struct {
    ExternalPlayer base;
    GtpResponse response; /* the latest */
    char task[128];
    Text known; /* its commands, each between line feeds */
} GtpEngine;

/* ---- As the controller ---- */

/* Starts the program, and learns its commands. */
bool gtp_launch(GtpEngine *engine, Violation *violation);
void gtp_add_evidence(Player *player, Violation *violation);
void gtp_destroy(Player *player);

bool gtp_knows(const GtpEngine *engine, const char *command);

/* Each sends a command and waits for its response, which may be a refusal. The first allows the
 * time of a move, the second the time of starting up, and the third is on the clock. */
PRINTF_LIKE(3) bool gtp_ask(GtpEngine *engine, Violation *violation, const char *format, ...);
bool gtp_ask_patiently(GtpEngine *engine, const char *command, Violation *violation);
bool gtp_ask_move(GtpEngine *engine, const char *command, const Request *request,
                  Violation *violation);

/* Fails, with this cause, if the latest response was a refusal. */
bool gtp_agreed(const GtpEngine *engine, Cause cause, Violation *violation);

static inline const char *gtp_answer(const GtpEngine *engine) {
    return text_string(&engine->response.text);
}



/* ---- As an engine ---- */

/* The strategy's `serve`. Any fault in a command is a refusal. The bot's game gives the rules that
 * GTP has no command for. */
bool gtp_serve(struct Bot *bot, int input, int output, Error *error);
