#include "engine/loaded/oracle.h"

#include "process/channel.h"

/* Seconds. */
#define START_TIME 30.0
#define ANSWER_TIME 5.0

enum { LOG_SHOWN = 300, POSITIONS_KEPT = 1 << 15, QUESTIONS_KEPT = 1 << 17, WAYS = 8 };

/* Two tables, each with its keys apart: what is known of a position, and which position a question
 * has led to. A key of 0 is a free place. */
struct Oracle {
    LoadedGame *loaded;
    Channel channel;

    json_t *options;
    Text line;
    uint64_t salt;
    Description spare;
    uint64_t positions[POSITIONS_KEPT];
    Description known[POSITIONS_KEPT];
    uint64_t questions[QUESTIONS_KEPT];
    uint64_t leads[QUESTIONS_KEPT];
};

Oracle *oracle_new(LoadedGame *loaded) {
    Oracle *oracle = memory_new(1, sizeof *oracle);
    oracle->loaded = loaded;
    channel_init(&oracle->channel, NULL);
    oracle->channel.patience =
        CHANNEL_EXIT_GRACE; /* a game that is left without an answer has failed */
    return oracle;
}

void oracle_set_options(Oracle *oracle, const json_t *options) {
    oracle->options = json_deep_copy(options);
}

void oracle_free(Oracle *oracle) {
    channel_close(&oracle->channel);
    json_decref(oracle->options);
    for (size_t i = 0; i < POSITIONS_KEPT; i++)
        description_free(&oracle->known[i]);
    description_free(&oracle->spare);
    text_free(&oracle->line);
    free(oracle);
}

void oracle_forget(Oracle *oracle, bool process) {
    oracle->salt += HASH_GOLDEN;
    if (process)
        channel_close(&oracle->channel);
}

static void fail(const Oracle *oracle, GameFault fault, const Question *question,
                 const char *what) {
    const bool after = fault == FAULT_RULES;
    AUTO(Text) text = {0};
    if (!after)
        text_format(&text, "asked \"%s\": ", question->ask);
    text_add(&text, what);
    if (question->move)
        text_format(&text, "; %s \"%s\" in \"%s\"", after ? "after the move" : "the move was",
                    question->move, question->position);
    loaded_fail(oracle->loaded, fault, question->move || after ? NULL : question->position, "%s",
                text.bytes);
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

/* Sends `line`, starting the program if need be, and returns the object that it answers. */
static json_t *exchange(Oracle *oracle, Error *error) {
    const LoadedSource *source = oracle->loaded->source;
    Channel *channel = &oracle->channel;
    const Launch launch = {
        .command = source->argument, .directory = source->directory, .trail = source->trail};
    const bool has_answered = channel->child.group > 0;
    if (!has_answered && !channel_launch(channel, source->spawner, launch, error))
        return NULL;
    channel_begin(channel, has_answered ? ANSWER_TIME : START_TIME);
    json_auto_t *answer = NULL;
    ChannelStatus status = channel_send(channel, &oracle->line, false);
    if (status == CHANNEL_READY)
        status = channel_receive(channel, &answer, NULL, error);
    if (json_is_object(answer))
        return TAKE(answer);
    explain(channel, status, has_answered, error);
    return NULL;
}

json_t *oracle_ask(Oracle *oracle, Question question, Error *refusal) {
    const LoadedSource *source = oracle->loaded->source;
    if (loaded_has_failed(oracle->loaded))
        return NULL;
    if (!oracle->channel.child.group && !source->is_unchanged(source->context)) {
        loaded_fail(oracle->loaded, FAULT_BREAKDOWN, NULL,
                    "its files have changed while arena was using them");
        return NULL;
    }
    AUTO_FREE char *line =
        json_to_line(json_pack("{ss sO* ss* ss*}", "ask", question.ask, "options", oracle->options,
                               "position", question.position, "move", question.move));
    text_clear(&oracle->line);
    text_add(&oracle->line, line);
    text_add_char(&oracle->line, '\n');
    Error error;
    json_auto_t *answer = exchange(oracle, &error);
    const char *complaint = answer ? json_text_at(answer, "error") : error.message;
    if (!complaint)
        return TAKE(answer);
    if (answer && refusal)
        error_set(refusal, ERROR_INPUT, "%.400s", complaint);
    else
        fail(oracle, FAULT_BREAKDOWN, &question, complaint);
    return NULL;
}

static uint64_t key_of(const Oracle *oracle, const char *position, const char *move) {
    const uint64_t key = hash_string(oracle->salt, position ? position : "");
    return (move ? hash_string(key, move) : key) | UINT64_C(1) << 63;
}

/* Where `key` is, or else the place that it may take. With one place for each key, two common
 * positions would push each other out for ever. */
static size_t place_of(const uint64_t *keys, size_t count, uint64_t key) {
    const size_t first = key % (count / WAYS) * WAYS;
    for (size_t place = first; place < first + WAYS; place++)
        if (keys[place] == key || keys[place] == 0)
            return place;
    return first + (key >> 32) % WAYS;
}

static const Description *recall(const Oracle *oracle, uint64_t key) {
    const size_t place = place_of(oracle->positions, POSITIONS_KEPT, key);
    return oracle->positions[place] == key ? &oracle->known[place] : NULL;
}

static bool agree(const Description *a, const Description *b) {
    bool same = a->turn.side == b->turn.side && a->turn.phase == b->turn.phase &&
                a->score == b->score && a->moves.count == b->moves.count;
    for (size_t i = 0; same && i < a->moves.count; i++)
        same = a->moves.items[i] == b->moves.items[i] &&
               a->choices.items[i].chance.weight == b->choices.items[i].chance.weight;
    return same;
}

/* Returns the position's key, or 0. */
static uint64_t learn(Oracle *oracle, const Question *question, const json_t *answer) {
    Error error;
    const GameFault fault =
        answers_read_description(answer, &oracle->loaded->game, &oracle->spare, &error);
    if (fault != FAULT_NONE) {
        fail(oracle, fault, question, error.message);
        return 0;
    }
    const Description fresh = oracle->spare;
    const uint64_t key = key_of(oracle, description_position(&fresh), NULL);
    const size_t place = place_of(oracle->positions, POSITIONS_KEPT, key);
    if (oracle->positions[place] == key && !agree(&oracle->known[place], &fresh)) {
        loaded_fail(oracle->loaded, FAULT_RULES, description_position(&fresh), LOADED_CHANGING);
        return 0;
    }
    oracle->spare = oracle->known[place];
    oracle->known[place] = fresh;
    oracle->positions[place] = key;
    return key;
}

const Description *oracle_describe(Oracle *oracle, Question question, Error *refusal) {
    if (loaded_has_failed(oracle->loaded))
        return NULL;
    const uint64_t key = key_of(oracle, question.position, question.move);
    const size_t place = place_of(oracle->questions, QUESTIONS_KEPT, key);
    const Description *known =
        recall(oracle, oracle->questions[place] == key ? oracle->leads[place] : key);
    if (known)
        return known;
    json_auto_t *answer = oracle_ask(oracle, question, refusal);
    const uint64_t position = answer ? learn(oracle, &question, answer) : 0;
    if (!position)
        return NULL;
    oracle->questions[place] = key;
    oracle->leads[place] = position;
    return recall(oracle, position);
}
