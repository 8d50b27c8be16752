#include "engine/loaded/oracle.h"

#include "engine/loaded/conversation.h"

enum { POSITIONS_KEPT = 1 << 15, QUESTIONS_KEPT = 1 << 17, WAYS = 8 };

/* Two tables, each with its keys apart: what is known of a position, and which position a question
 * has led to. A key of 0 is a free place. */
struct Oracle {
    LoadedGame *loaded;
    Conversation conversation;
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
    return oracle;
}

void oracle_free(Oracle *oracle) {
    conversation_end(&oracle->conversation);
    for (size_t i = 0; i < POSITIONS_KEPT; i++)
        description_free(&oracle->known[i]);
    description_free(&oracle->spare);
    text_free(&oracle->line);
    free(oracle);
}

void oracle_forget(Oracle *oracle, bool process) {
    oracle->salt += HASH_GOLDEN;
    if (process)
        conversation_end(&oracle->conversation);
}

static void fail(const Oracle *oracle, GameFault fault, const Question *question,
                 const char *what) {
    const bool after = fault == FAULT_RULES;
    Text text = {0};
    if (!after)
        text_format(&text, "asked \"%s\": ", question->ask);
    text_add(&text, what);
    if (question->move)
        text_format(&text, "; %s \"%s\" in \"%s\"", after ? "after the move" : "the move was",
                    question->move, question->position);
    loaded_fail(oracle->loaded, fault, question->move || after ? NULL : question->position, "%s",
                text.bytes);
    text_free(&text);
}

static json_t *exchange(Oracle *oracle, const Question *question) {
    const LoadedSource *source = oracle->loaded->source;
    if (loaded_has_failed(oracle->loaded))
        return NULL;
    if (!oracle->conversation.started && !source->is_unchanged(source->context)) {
        loaded_fail(oracle->loaded, FAULT_BREAKDOWN, NULL,
                    "its files have changed while arena was using them");
        return NULL;
    }
    char *line = json_to_line(json_pack("{ss sO* ss* ss*}", "ask", question->ask, "options",
                                        question->options, "position", question->position, "move",
                                        question->move));
    text_clear(&oracle->line);
    text_add(&oracle->line, line);
    text_add_char(&oracle->line, '\n');
    free(line);
    Error error;
    json_t *answer = conversation_ask(&oracle->conversation, source, &oracle->line, &error);
    if (!answer)
        fail(oracle, FAULT_BREAKDOWN, question, error.message);
    return answer;
}

static json_t *ask(Oracle *oracle, const Question *question, Error *refusal) {
    json_t *answer = exchange(oracle, question);
    const char *complaint = json_text_at(answer, "error");
    if (!complaint)
        return answer;
    if (refusal)
        error_set(refusal, ERROR_INPUT, "%.400s", complaint);
    else
        fail(oracle, FAULT_BREAKDOWN, question, complaint);
    json_decref(answer);
    return NULL;
}

json_t *oracle_ask(Oracle *oracle, const Question *question) {
    return ask(oracle, question, NULL);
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
                a->score == b->score && a->count == b->count;
    for (size_t i = 0; same && i < a->count; i++)
        same = a->moves[i] == b->moves[i] &&
               a->choices[i].chance.weight == b->choices[i].chance.weight;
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

const Description *oracle_describe(Oracle *oracle, const Question *question, Error *refusal) {
    if (loaded_has_failed(oracle->loaded))
        return NULL;
    const uint64_t key = key_of(oracle, question->position, question->move);
    const size_t place = place_of(oracle->questions, QUESTIONS_KEPT, key);
    const Description *known =
        recall(oracle, oracle->questions[place] == key ? oracle->leads[place] : key);
    if (known)
        return known;
    json_t *answer = ask(oracle, question, refusal);
    const uint64_t position = answer ? learn(oracle, question, answer) : 0;
    json_decref(answer);
    if (!position)
        return NULL;
    oracle->questions[place] = key;
    oracle->leads[place] = position;
    return recall(oracle, position);
}
