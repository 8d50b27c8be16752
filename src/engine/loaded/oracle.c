#include "engine/loaded/oracle.h"

#include "process/channel.h"

/* Seconds. */
#define START_TIME 30.0
#define ANSWER_TIME 5.0

enum { LOG_SHOWN = 300, POSITIONS_KEPT = 1 << 16 };

struct Oracle {
    Oracle *_Atomic next;
    atomic_bool taken; /* it passes to another thread when this one ends */
    Channel channel;
    Map known; /* the Description of each position */
};

static void release(void *oracle) {
    ((Oracle *)oracle)->taken = false;
}

bool oracles_open(Program *program, Error *error) {
    return pthread_key_create(&program->own_oracle, release) == 0 ||
           FAIL_SYSTEM(error, "too many games are loaded");
}

static Oracle *oracle_of(const Game *game) {
    Program *program = program_of(game);
    Oracle *own = pthread_getspecific(program->own_oracle);
    if (own)
        return own;
    for (own = program->oracles; own && atomic_exchange(&own->taken, true);)
        own = own->next;
    if (!own) {
        own = memory_new(1, sizeof *own);
        own->taken = true;
        channel_init(&own->channel, NULL);
        own->channel.patience = CHANNEL_EXIT_GRACE; /* a game left without an answer has failed */
        own->next = atomic_exchange(&program->oracles, own);
    }
    pthread_setspecific(program->own_oracle, own);
    return own;
}

static void forget(Oracle *oracle) {
    vector_for (entry, &oracle->known)
        description_free(entry->value);
    map_free(&oracle->known);
}

void oracles_close(Program *program) {
    pthread_key_delete(program->own_oracle);
    while (program->oracles) {
        AUTO_FREE Oracle *oracle = program->oracles;
        program->oracles = oracle->next;
        channel_close(&oracle->channel);
        forget(oracle);
    }
}

void oracle_forget(const Game *game, bool process) {
    forget(oracle_of(game));
    if (process)
        channel_close(&oracle_of(game)->channel);
}

/* An ERROR_INPUT is a fault in the rules, and names the position that the question led to. */
static void fail(const Game *game, const Question *question, Error *error) {
    const bool after = error->kind == ERROR_INPUT;
    if (!after)
        error_prefix(error, "asked \"%s\": ", question->ask);
    if (question->move)
        error_append(error, "; %s \"%s\" in \"%s\"", after ? "after the move" : "the move was",
                     question->move, question->position);
    loaded_fail(loaded_of(game), after ? FAULT_RULES : FAULT_BREAKDOWN,
                question->move || after ? NULL : question->position, "%s", error->message);
}

/* Ends the program, and says what it did in place of answering. */
static void explain(Channel *channel, ChannelStatus status, bool has_answered, Error *error) {
    char said[128];
    stream_quote(&channel->stream, said, sizeof said);
    if (status == CHANNEL_READY || channel->stream.malformed)
        error_set(error, ERROR_SYSTEM,
                  "it said \"%s\", which is not one JSON object on a line (print all else on "
                  "stderr)",
                  said);
    else if (status == CHANNEL_LATE)
        error_set(error, ERROR_SYSTEM, "it did not answer within %g s%s", channel->deadline.limit,
                  has_answered ? "" : "; does it flush its output?");
    else if (interrupt_requested())
        error_set(error, ERROR_INTERRUPTED, "interrupted");
    else if (status == CHANNEL_CLOSED)
        error_set(error, ERROR_SYSTEM, "it %s", channel_fate(channel).text);
    channel_kill(channel);
    const char *log = str_trim(channel->end.tail.text);
    if (status == CHANNEL_CLOSED && !has_answered && !*log)
        error_append(error, " without a word (in Python, call arena.serve_game)");
    if (*log)
        error_append(error, "; its stderr ends \"%s\"",
                     log + (strlen(log) > LOG_SHOWN ? strlen(log) - LOG_SHOWN : 0));
}

/* Starts the program if need be, and returns the object that it answers. */
static json_t *exchange(const Game *game, const Question *question, Error *error) {
    const LoadedSource *source = loaded_of(game)->source;
    Channel *channel = &oracle_of(game)->channel;
    const Launch launch = {
        .command = source->argument, .directory = source->directory, .trail = source->trail};
    const bool has_answered = channel->child.group > 0;
    if (!has_answered && !channel_launch(channel, source->spawner, launch, error))
        return NULL;
    /* The options are copied, since Jansson marks what it is writing. */
    AUTO_FREE char *object =
        json_to_line(json_pack("{ss so* ss* ss*}", "ask", question->ask, "options",
                               json_deep_copy(program_of(game)->options), "position",
                               question->position, "move", question->move));
    AUTO(Text) line = {0};
    text_format(&line, "%s\n", object);
    channel_begin(channel, has_answered ? ANSWER_TIME : START_TIME);
    json_auto_t *answer = NULL;
    ChannelStatus status = channel_send(channel, &line, false);
    if (status == CHANNEL_READY)
        status = channel_receive(channel, &answer, NULL, true, error);
    if (json_is_object(answer))
        return TAKE(answer);
    explain(channel, status, has_answered, error);
    return NULL;
}

json_t *oracle_ask(const Game *game, Question question, Error *refusal) {
    LoadedGame *loaded = loaded_of(game);
    if (!loaded_has_failed(loaded) && !oracle_of(game)->channel.child.group &&
        !loaded->source->is_unchanged(loaded->source->context))
        loaded_fail(loaded, FAULT_BREAKDOWN, NULL,
                    "its files have changed while arena was using them");
    if (loaded_has_failed(loaded))
        return NULL;
    Error error;
    json_auto_t *answer = exchange(game, &question, &error);
    const char *complaint = json_text_at(answer, "error");
    if (answer && !complaint)
        return TAKE(answer);
    if (complaint && refusal) {
        error_set(refusal, ERROR_INPUT, "%.400s", complaint);
        return NULL;
    }
    if (complaint)
        str_fit(error.message, sizeof error.message, complaint);
    error.kind = ERROR_SYSTEM;
    fail(game, &question, &error);
    return NULL;
}

static bool agree(const Description *a, const Description *b) {
    bool same = a->turn.side == b->turn.side && a->turn.phase == b->turn.phase &&
                a->score == b->score && a->moves.count == b->moves.count;
    for (size_t i = 0; same && i < a->moves.count; i++)
        same = a->moves.items[i] == b->moves.items[i] &&
               a->choices.items[i].chance.weight == b->choices.items[i].chance.weight;
    return same;
}

const Description *oracle_describe(const Game *game, Question question, Error *refusal) {
    if (loaded_has_failed(loaded_of(game)))
        return NULL;
    Oracle *oracle = oracle_of(game);
    if (oracle->known.count == POSITIONS_KEPT)
        forget(oracle);
    const Description *from =
        question.position ? map_find(&oracle->known, question.position) : NULL;
    const Move move = question.move ? answers_encode_move(question.move) : MOVE_NONE;
    Choice *way = NULL;
    for (size_t i = 0; from && question.move && !way && i < from->moves.count; i++)
        way = from->moves.items[i] == move ? &from->choices.items[i] : NULL;
    if (question.move ? way && way->lead : from != NULL)
        return way ? way->lead : from;

    json_auto_t *answer = oracle_ask(game, question, refusal);
    AUTO(Description) fresh = {0};
    Error error;
    if (answer && !answers_read_description(answer, game, &fresh, &error))
        fail(game, &question, &error);
    if (!answer || loaded_has_failed(loaded_of(game)))
        return NULL;
    Description *kept = map_at(&oracle->known, description_position(&fresh), Description);
    if (!description_position(kept)) {
        *kept = fresh;
        fresh = (Description){0};
    } else if (!agree(kept, &fresh)) {
        loaded_fail(loaded_of(game), FAULT_RULES, description_position(kept), LOADED_CHANGING);
        return NULL;
    }
    if (way)
        way->lead = kept;
    return kept;
}
