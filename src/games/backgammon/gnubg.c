/* `gnubg`: GNU Backgammon, asked for its moves through its `external` command. It listens on a
 * loopback port, since from 1.08 it has no Unix sockets, and has a private folder for its home. */
#include "engine/players/external_player.h"
#include "games/backgammon/rules/cube.h"
#include "process/command.h"
#include "process/net.h"
#include "process/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>

enum { WEIGHTS_SIZE_MAX = 64 << 20 };
enum { OPTION_PLIES, OPTION_WEIGHTS };

static char *find_gnubg(Error *error) {
    const char *chosen = getenv("ARENA_GNUBG");
    const bool given = chosen && *chosen;
    AUTO_FREE char *found = given ? str_copy(chosen) : shell_find_program("gnubg", getenv("PATH"));
    char *path = found && access(found, X_OK) == 0 ? realpath(found, NULL) : NULL;
    if (!path && given)
        error_set(error, ERROR_INPUT, "cannot run $ARENA_GNUBG, %s: %s", chosen, strerror(errno));
    else if (!path)
        error_set(error, ERROR_INPUT,
                  "GNU Backgammon is not installed; try apt install gnubg, or set $ARENA_GNUBG");
    return path;
}

/* Where it keeps its weights, its bear-off tables and its match equities; to be freed. */
static char *data_folder(const char *program) {
    return str_format("%.*s/../share/gnubg", (int)(strrchr(program, '/') - program), program);
}

/* The name under which gnubg reads weights of this kind, or NULL. */
static const char *weights_name(const char *path, Error *error) {
    static const float binary_mark = 472.3782F;
    static const char text_mark[] = "GNU Backgammon ";
    AUTO(Text) bytes = {0};
    if (!file_read(path, WEIGHTS_SIZE_MAX, &bytes, error))
        return NULL;
    if (bytes.length > sizeof text_mark &&
        memcmp(bytes.bytes, (const char *)&binary_mark, sizeof binary_mark) == 0)
        return "gnubg.wd";
    if (strncmp(text_string(&bytes), text_mark, strlen(text_mark)) == 0)
        return "gnubg.weights";
    error_set(error, ERROR_INPUT, "%s is neither a gnubg.wd nor a gnubg.weights", path);
    return NULL;
}

static bool gnubg_inspect(Entrant *entrant, Error *error) {
    AUTO_FREE char *program = find_gnubg(error);
    if (!program)
        return false;
    file_hash(program, &entrant->fingerprint);
    if (!entrant->options[OPTION_WEIGHTS].present)
        return true;
    AUTO_FREE char *path = entrant_path(entrant, entrant->options[OPTION_WEIGHTS].text);
    AUTO_FREE char *data = data_folder(program);
    if (!weights_name(path, error))
        return false;
    if (access(data, R_OK) != 0)
        return FAIL_INPUT(error, "other weights need gnubg's own data, which is not in %s", data);
    file_hash(path, &entrant->fingerprint);
    return true;
}

static bool gnubg_prepare(Entrant *entrant, Error *error) {
    entrant->shared = find_gnubg(error);
    return entrant->shared != NULL;
}

/* It reads weights only from among its data, so its folder gets links to all the rest of that. */
static void add_links(const Entrant *entrant, Text *command) {
    AUTO_FREE char *data = data_folder(entrant->shared);
    AUTO_FREE char *given = entrant_path(entrant, entrant->options[OPTION_WEIGHTS].text);
    AUTO_FREE char *path = file_real_path(given);
    const char *name = weights_name(path, &(Error){0});
    text_add(command, "ln -s ");
    text_add_shell_word(command, data);
    text_add(command, "/* . && rm -f gnubg.wd gnubg.weights && cp ");
    text_add_shell_word(command, path);
    text_format(command, " %s && ", name ? name : "gnubg.wd");
}

static bool launch_gnubg(ExternalPlayer *self, Violation *violation) {
    Error error;
    AUTO_FREE char *folder = scratch_make("gnubg", &error);
    if (!folder)
        return FAIL_VIOLATION(violation, CAUSE_SHORTAGE, "%s", error.message);
    AUTO(Text) command = {0};
    const bool other_weights = self->base.entrant->options[OPTION_WEIGHTS].present;
    if (other_weights)
        add_links(self->base.entrant, &command);
    text_add(&command, "HOME=\"$PWD\" LC_ALL=C exec ");
    text_add_shell_word(&command, self->base.entrant->shared);
    text_format(&command, " -t -q -r%s >/dev/null", other_weights ? " -P ." : "");
    const Launch launch = {
        .command = command.bytes, .directory = folder, .owns_directory = true, .logs_output = true};
    if (external_player_launch(self, launch, violation))
        return true;
    scratch_remove(folder);
    return false;
}

static int try_connect(const void *port) {
    const int connection = net_connect(NET_LOOPBACK, *(const uint16_t *)port, 0, &(Error){0});
    if (connection >= 0)
        fcntl(connection, F_SETFL, O_NONBLOCK);
    return connection;
}

static bool start_gnubg(ExternalPlayer *self, Violation *violation) {
    /* This socket holds a free port. The system gives that to nobody else meanwhile, but gnubg may
     * listen on it, since both reuse addresses and this one does not listen. */
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    AUTO_CLOSE const int holder = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (holder < 0 || setsockopt(holder, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) != 0 ||
        bind(holder, (struct sockaddr *)&address, sizeof address) != 0 ||
        getsockname(holder, (struct sockaddr *)&address, &(socklen_t){sizeof address}) != 0)
        return FAIL_VIOLATION(violation, CAUSE_SHORTAGE, "no port is free: %s", strerror(errno));
    const uint16_t port = ntohs(address.sin_port);
    const Entrant *entrant = self->base.entrant;
    const bool cube = entrant->rules->game->unstaked;
    text_format(&self->message, "set threads 1\nset beavers 0\nset jacoby %s\n",
                cube && cubeful(&entrant->rules->initial)->stakes.jacoby ? "on" : "off");
    const char *const settings[][2] = {{"type", "evaluation"},
                                       {"evaluation plies", entrant->options[OPTION_PLIES].text},
                                       {"evaluation cubeful", cube ? "on" : "off"},
                                       {"evaluation prune", "on"},
                                       {"evaluation noise", "0"}};
    for (int of_cube = 0; of_cube <= cube; of_cube++)
        for (size_t i = 0; i < COUNT_OF(settings); i++)
            text_format(&self->message, "set evaluation %s %s %s\n",
                        of_cube ? "cubedecision" : "chequerplay", settings[i][0], settings[i][1]);
    text_format(&self->message, "external " NET_LOOPBACK ":%u\n", port);
    return launch_gnubg(self, violation) &&
           external_player_connect(self, "read its settings", try_connect, &port, -1, violation);
}

static const char *gnubg_name(Player *player, Violation *violation) {
    ExternalPlayer *self = (ExternalPlayer *)player;
    self->alive = self->alive || start_gnubg(self, violation);
    return self->alive ? builtin_name(player, violation) : NULL;
}

/* A FIBS board, always from the side of the player on roll, even when the other is asked to take.
 * The score of the side that is asked comes second. */
static void write_board(const Cubeful *position, Text *line) {
    const Stakes *stakes = &position->stakes;
    const unsigned roller = cube_roller(position);
    const unsigned asked = position->board.turn.side;
    const uint8_t *own = position->board.checkers[roller];
    const uint8_t *enemy = position->board.checkers[!roller];
    const Dice dice = position->board.dice;
    const bool post_crawford = !stakes->crawford && (stakes->score[0] + 1 == stakes->length ||
                                                     stakes->score[1] + 1 == stakes->length);
    text_format(line, "board:me:opp:%d:%d:%d:%d", stakes->length, stakes->score[!asked],
                stakes->score[asked], -enemy[BAR]);

    for (int point = 1; point < BAR; point++)
        text_format(line, ":%d", own[point] - enemy[BAR - point]);
    text_format(line, ":%d:1:%d:%d:0:0:%d:%d:%d:%d:1:-1:0:25:%d:%d:0:0:0:0:0:%d\n", own[BAR],
                dice.high, dice.low, 1 << stakes->level, stakes->owner != !roller,
                stakes->owner != roller, position->offered, own[OFF], enemy[OFF], post_crawford);
}

static bool gnubg_turn(Player *player, const Request *request, Reply *reply, Violation *violation) {
    const State *state = request->state;
    ExternalPlayer *self = (ExternalPlayer *)player;
    /* Without the cube, it is told of money play with the cube in the centre. */
    Cubeful position = {.stakes.owner = CUBE_CENTRE};
    memcpy(&position, state, self->base.game->state_size);
    write_board(&position, &self->message);
    const char *answer = external_player_send_turn(self, "give a move", request, violation)
                             ? external_player_receive_line(self, violation)
                             : NULL;
    reply->nanoseconds = external_player_end_turn(self);
    Error error;
    return answer &&
           (game_parse_move(self->base.game, state, answer[strspn(answer, " ")] ? answer : "pass",
                            &reply->move, &error) ||
            FAIL_VIOLATION(violation, CAUSE_BAD_REPLY, "%.500s", error.message));
}

/* gnubg does not exit when its client hangs up, so there is nothing to wait for. */
static void gnubg_destroy(Player *player) {
    ExternalPlayer *program = (ExternalPlayer *)player;
    child_stop(&program->channel.child, 0, &program->channel.end);
    external_player_destroy(player);
}

static Player *gnubg_create(const Entrant *entrant, Error *error) {
    static const PlayerMethods methods = {
        gnubg_name,       builtin_start_game,           gnubg_turn,
        builtin_end_game, external_player_add_evidence, .destroy = gnubg_destroy};
    return external_player_new(sizeof(ExternalPlayer), &methods, entrant);
}

static const Option gnubg_options[] = {
    [OPTION_PLIES] = {"plies", OPTION_INTEGER, "0", .high = 4,
                      .help = "how many turns it looks ahead, as GNU Backgammon counts them"},
    [OPTION_WEIGHTS] = {"weights", OPTION_TEXT,
                        .help = "a gnubg.wd or gnubg.weights file, instead of its own"},
    {0},
};

const Strategy gnubg_strategy = {
    .name = "gnubg",
    .summary = "GNU Backgammon, if it is installed",
    .game = "backgammon",
    .options = gnubg_options,
    .outside = true,
    .separate = true,
    .knows_stakes = true,
    .inspect = gnubg_inspect,
    .prepare = gnubg_prepare,
    .release = free,
    .create = gnubg_create,
};
