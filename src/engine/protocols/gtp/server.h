/* Any player, as an engine that speaks the Go Text Protocol. */
#pragma once

#include "engine/protocols/json/bot.h"
#include "engine/protocols/json/service.h"

typedef struct GtpServer GtpServer;

/* `bot` is open, for Go. Its game gives the rules that GTP has no command for. */
NEVER_NULL GtpServer *gtp_server_new(Bot *bot);
void gtp_server_free(GtpServer *server);

/* A LineResponder, whose context is the server. It never fails: any fault is a refusal. */
LineOutcome gtp_server_answer(void *context, const char *line, Text *response, Error *error);

/* Answers until `quit`, or the end of the input. */
bool gtp_serve(Bot *bot, int input, int output, Error *error);
