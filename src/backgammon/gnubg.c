/* `gnubg`: GNU Backgammon, asked for cubeless moves through its `external` command. It listens on
 * a Unix socket in a private folder, which is also its home. */
#include "base/file.h"
#include "base/str.h"
#include "engine/games/backgammon/backgammon.h"
#include "engine/protocols/external_player.h"
#include "engine/protocols/shell.h"
#include "process/net.h"
#include "process/scratch.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { SOCKET_PATH_SIZE = 108 };

/* Debian's folder for games is often not on the PATH. */
static char *find_gnubg(Error *error) {
    const char *chosen = getenv("ARENA_GNUBG");
    if (chosen && *chosen) {
        char *path = access(chosen, X_OK) == 0 ? realpath(chosen, NULL) : NULL;
        if (!path)
            error_set(error, ERROR_INPUT, "cannot run $ARENA_GNUBG, %s: %s", chosen,
                      strerror(errno));
        return path;
    }
    char *found = shell_find_program("gnubg", getenv("PATH"));
    if (!found)
        found = shell_find_program("gnubg", "/usr/games:/usr/local/games");
    char *path = found ? realpath(found, NULL) : NULL;
    free(found);
    if (!path)
        error_set(error, ERROR_INPUT,
                  "GNU Backgammon is not installed; try apt install gnubg, or set $ARENA_GNUBG");
    return path;
}

static bool gnubg_inspect(Entrant *entrant, Error *error) {
    char *program = find_gnubg(error);
    if (!program)
        return false;
    file_hash(program, &entrant->fingerprint);
    free(program);
    return true;
}

static bool gnubg_prepare(Entrant *entrant, Error *error) {
    entrant->shared = find_gnubg(error);
    return entrant->shared != NULL;
}

static bool launch_gnubg(ExternalPlayer *self, const char *folder, Violation *violation) {
    Text command = {0};
    text_add(&command, "HOME=\"$PWD\" LC_ALL=C exec ");
    text_add_shell_word(&command, self->base.entrant->shared);
    text_add(&command, " -t -q -r >/dev/null");
    const Launch launch = {
        .command = command.bytes, .directory = folder, .owns_directory = true, .logs_output = true};
    const bool launched = external_player_launch(self, launch, violation);
    if (!launched)
        scratch_remove(folder);
    text_free(&command);
    return launched;
}

static int try_connect(const void *folder) {
    char path[SOCKET_PATH_SIZE];
    snprintf(path, sizeof path, "%s/socket", (const char *)folder);
    return net_connect_local(path);
}

static const char *gnubg_name(Player *player, Violation *violation) {
    ExternalPlayer *self = (ExternalPlayer *)player;
    if (self->link.alive)
        return builtin_name(player, violation);
    text_format(&self->message,
                "set threads 1\n"
                "set jacoby off\n"
                "set evaluation chequerplay type evaluation\n"
                "set evaluation chequerplay evaluation plies %s\n"
                "set evaluation chequerplay evaluation cubeful off\n"
                "set evaluation chequerplay evaluation prune on\n"
                "set evaluation chequerplay evaluation noise 0\n"
                "external ./socket\n", /* without a slash it would be a TCP address */
                self->base.entrant->options[0].text);
    Error error;
    char *folder = scratch_make("gnubg", true, &error);
    self->link.alive = (folder || FAIL_VIOLATION(violation, CAUSE_SHORTAGE, "%s", error.message)) &&
                       launch_gnubg(self, folder, violation) &&
                       external_player_send_all(self, "read its settings", violation) &&
                       link_connect(&self->link, try_connect, folder, -1, violation);
    free(folder);
    return self->link.alive ? builtin_name(player, violation) : NULL;
}

static void add_field(Text *line, int count) {
    text_add(line, count < 0 ? ":-" : ":");
    if (abs(count) >= 10)
        text_add_char(line, '1');
    text_add_char(line, (char)('0' + abs(count) % 10));
}

/* A FIBS board from the mover's side. A money game in which both sides may double, and neither
 * has, is the one setting in which gnubg talks of nothing but the move. */
static void write_board(const Backgammon *position, Text *line) {
    const uint8_t *own = position->checkers[position->turn.side];
    const uint8_t *enemy = position->checkers[!position->turn.side];
    const Dice dice = position->dice;
    text_add(line, "board:me:opp:0:0:0");
    add_field(line, -enemy[BAR]);
    for (int point = 1; point < BAR; point++)
        add_field(line, own[point] - enemy[BAR - point]);
    text_format(line, ":%d:1:%d:%d:0:0:1:1:1:0:1:-1:0:25:%d:%d:0:0:0:0:0:0\n", own[BAR], dice.high,
                dice.low, own[OFF], enemy[OFF]);
}

static bool gnubg_turn(Player *player, const Request *request, Reply *reply, Violation *violation) {
    const State *state = request->state;
    ExternalPlayer *self = (ExternalPlayer *)player;
    write_board(backgammon(state), &self->message);
    const char *answer = external_player_send_turn(self, "give a move", request, violation)
                             ? link_receive_line(&self->link, violation)
                             : NULL;
    reply->nanoseconds = link_turn_nanoseconds(&self->link);
    Error error;
    return answer && (backgammon_parse_move(&backgammon_game, state,
                                            answer[strspn(answer, " ")] ? answer : "pass",
                                            &reply->move, &error) ||
                      FAIL_VIOLATION(violation, CAUSE_BAD_REPLY, "%.500s", error.message));
}

/* gnubg does not exit when its client hangs up, so there is nothing to wait for. */
static void gnubg_destroy(Player *player) {
    Link *link = &((ExternalPlayer *)player)->link;
    child_stop(&link->child, 0, &link->end);
    external_player_destroy(player);
}

static Player *gnubg_create(const Entrant *entrant, Error *error) {
    static const PlayerMethods methods = {gnubg_name,
                                          builtin_start_game,
                                          gnubg_turn,
                                          builtin_end_game,
                                          external_player_add_evidence,
                                          gnubg_destroy,
                                          NULL};
    return external_player_new(sizeof(ExternalPlayer), &methods, entrant);
}

static const Option gnubg_options[] = {
    {.key = "plies",
     .type = OPTION_INTEGER,
     .fallback = "0",
     .high = 4,
     .help = "how many turns it looks ahead, as GNU Backgammon counts them"},
    {0},
};

const Strategy gnubg_strategy = {
    .name = "gnubg",
    .summary = "GNU Backgammon, if it is installed",
    .game = "backgammon",
    .options = gnubg_options,
    .outside = true,
    .separate = true,
    .inspect = gnubg_inspect,
    .prepare = gnubg_prepare,
    .release = free,
    .create = gnubg_create,
};
