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

/* The strategy's `serve`. Any fault in a command is a refusal. The bot's game gives the rules that
 * GTP has no command for. */
bool gtp_serve(struct Bot *bot, int input, int output, Error *error);
