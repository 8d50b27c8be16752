#include "bench/runner/bot_server.h"

#include "base/clock.h"
#include "base/lock.h"
#include "engine/referee/reserve.h"
#include "process/cores.h"
#include "process/stream.h"

#include <search.h>

enum { SLOW_TURN_NS = 100000 }; /* of CPU time, which a busy machine does not stretch */
enum { QUICK_TURNS_MAX = 32 };  /* in one line, so that arena need not wait for all of its batch */

typedef struct {
    int64_t id;
    json_t *turn; /* that is yet to be answered */
    Bot bot;      /* which borrows the server's entrant */
} BotGame;

typedef struct {
    Bot *bot;
    int output;
    Reserve lenders;
    void *games; /* a tree for tsearch */
    int cores;
    bool is_slow; /* so that turns wait in `asked` for the end of their batch */
    VECTOR(BotGame *) asked;
    size_t turns;          /* in this batch; */
    uint64_t began, spent; /* the CPU time when the first came, and what they took */
    Text replies;
    StreamStatus status; /* of the latest reading or writing */
} Server;

static int by_id(const void *a, const void *b) {
    return (*(const int64_t *)a > *(const int64_t *)b) -
           (*(const int64_t *)a < *(const int64_t *)b);
}

static void game_free(void *node) {
    BotGame *game = node;
    guard_free(&game->bot.seat.guard);
    record_free(&game->bot.record);
    json_decref(game->turn);
    free(game);
}

static BotGame *game_new(Server *server, int64_t id) {
    BotGame *game = memory_new_unset(sizeof *game);
    game->id = id;
    game->turn = NULL;
    game->bot = *server->bot;
    Bot *bot = &game->bot;
    bot->player = NULL;
    guard_init(&bot->seat.guard, reserve_new_borrower(&server->lenders, bot->seat.entrant),
               bot->rules.game);
    bot->record = record_new(bot->rules.game);
    bot->seeds = rng_seeded(rng_next(&server->bot->seeds));
    tsearch(game, &server->games, by_id);
    return game;
}

/* Adds to a batch. */
static bool answer_turn(BotGame *game, Text *replies, Error *error) {
    json_auto_t *turn = TAKE(game->turn);
    text_add(replies, ",{\"id\":");
    text_add_integer(replies, game->id);
    const size_t brace = replies->length;
    const bool ok = bot_answer(&game->bot, turn, replies, error);
    replies->bytes[brace] = ok ? ',' : '\0';
    return ok;
}

static bool send_line(Server *server, const Text *line, Error *error) {
    return (server->status = stream_write(server->output, line, error)) != STREAM_BAD;
}

static bool send_replies(Server *server, Text *replies, Error *error) {
    protocol_end_batch(replies);
    const bool ok = send_line(server, replies, error);
    text_clear(replies);
    return ok;
}

static bool answer_on_all_cores(Server *server, Error *error) {
    pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    bool ok = true;
#pragma omp parallel for schedule(dynamic) num_threads(server->cores) if (server->asked.count > 1)
    for (size_t i = 0; i < server->asked.count; i++) {
        AUTO(Text) reply = {0};
        Error own;
        const uint64_t began = clock_cpu_nanoseconds();
        const bool answered = answer_turn(server->asked.items[i], &reply, &own);
        AUTO_LOCK(&lock);
        server->spent += clock_cpu_nanoseconds() - began;
        if (ok && !(ok = answered && send_replies(server, &reply, &own)))
            *error = own;
    }
    return ok;
}

/* Each batch goes by what the last took. */
static bool answer_turns(Server *server, Error *error) {
    if (server->turns == 0)
        return true;
    server->spent = server->is_slow ? 0 : clock_cpu_nanoseconds() - server->began;
    const bool ok = !server->is_slow || answer_on_all_cores(server, error);
    server->is_slow = server->spent > SLOW_TURN_NS * server->turns;
    server->turns = server->asked.count = 0;
    return ok && (server->replies.length == 0 || send_replies(server, &server->replies, error));
}

/* Only when no game is going can the server change to another kind of game. */
static bool take_message(Server *server, json_t *message, Error *error) {
    int64_t id = 0;
    AUTO(Text) answer = {0};
    if (!(server->bot->wants & WANTS_MANY) ||
        !lenient_is_integer(json_object_get(message, "id"), 0, SEED_MAX, &id)) {
        if (server->games)
            return lenient_expected("an \"id\"", message, error);
        reserve_empty(&server->lenders);
        const bool ok = bot_answer(server->bot, message, &answer, error);
        text_add_char(&answer, '\n');
        return ok && send_line(server, &answer, error);
    }
    const bool is_turn = lenient_member(message, "take-turn") != NULL;
    const char *named = is_turn ? NULL : json_string_value(lenient_member(message, "game"));
    if (named && !bot_plays(server->bot, named)) {
        reserve_empty(&server->lenders);
        if (server->games)
            return FAIL_INPUT(error, "games of two kinds are in flight");
        if (!bot_open_named(server->bot, named, error))
            return false;
    }
    BotGame *const *found = tfind(&id, &server->games, by_id);
    BotGame *game = found ? *found : game_new(server, id);
    if (game->turn && !answer_turns(server, error))
        return false;
    if (is_turn) {
        game->turn = json_incref(message);
        server->began = server->turns++ ? server->began : clock_cpu_nanoseconds();
        if (server->is_slow)
            vector_add(&server->asked, game);
        return server->is_slow ||
               (answer_turn(game, &server->replies, error) &&
                (server->turns < QUICK_TURNS_MAX || answer_turns(server, error)));
    }
    const bool ok = bot_answer(&game->bot, message, &answer, error);
    if (game->bot.seat.guard.phase == GUARD_IDLE) {
        tdelete(game, &server->games, by_id);
        game_free(game);
    }
    return ok;
}

bool bot_serve(Bot *bot, int input, int output, Error *error) {
    bot->wants |= bot->wants && !bot->seat.entrant->strategy->outside ? WANTS_MANY : 0;
    Server server = {.bot = bot, .output = output, .cores = cores_present(), .is_slow = true};
    AUTO(Stream) stream = {.batched = bot->wants & WANTS_MANY};
    bool ok = true;
    while (ok && server.status == STREAM_READY) {
        json_auto_t *message = NULL;
        if ((server.status = stream_next(&stream, &message, error)) == STREAM_MORE &&
            (ok = answer_turns(&server, error)))
            server.status = stream_read(&stream, input, &message, NULL, error);
        ok = ok && (!message || take_message(&server, message, error));
    }
    if (!ok && error->kind == ERROR_INPUT)
        error_prefix(error, "line %zu: ", stream.place.lines + 1);
    tdestroy(server.games, game_free);
    reserve_empty(&server.lenders);
    vector_free(&server.asked);
    text_free(&server.replies);
    return ok && server.status == STREAM_END;
}
