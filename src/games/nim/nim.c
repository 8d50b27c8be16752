/* Nim. A Move is `heap << 8 | objects taken`, with heaps from 0; it is written "2:3" for three
 * objects from the second heap. A position reads "1-3-5-7 p1". */
#include "engine/game/registry.h"
#include "games/common/table.h"

enum { HEAPS_MAX = 16, HEAP_SIZE_MAX = 99, BATCH = 8 };

typedef struct {
    Turn turn;
    bool misere;
    uint8_t heap_count;
    uint16_t objects; /* in all the heaps */
    uint8_t heaps[HEAPS_MAX];
} Nim;

static const Nim *nim(const State *state) {
    return (const Nim *)state;
}

static void count_objects(Nim *position) {
    position->objects = 0;
    for (unsigned heap = 0; heap < position->heap_count; heap++)
        position->objects += position->heaps[heap];
    position->turn.phase = position->objects ? PHASE_MOVE : PHASE_OVER;
}

static bool scan_heaps(const char **at, Nim *position, Error *error) {
    memset(position->heaps, 0, sizeof position->heaps);
    position->heap_count = 0;
    unsigned size = 0;
    while (position->heap_count < HEAPS_MAX && scan_number(at, 0, HEAP_SIZE_MAX, &size)) {
        position->heaps[position->heap_count++] = (uint8_t)size;
        scan_any(at, "-,");
    }
    count_objects(position);
    return (position->heap_count > 0 && !scan_any(at, "0123456789")) ||
           FAIL_INPUT(error, "write 1 to %d heaps of 0 to %d objects, as 1-3-5-7", HEAPS_MAX,
                      HEAP_SIZE_MAX);
}

static bool nim_setup(const Game *game, const OptionValue *options, State *state, Error *error) {
    const char *at = options[0].text;
    ((Nim *)state)->misere = options[1].integer;
    return (scan_heaps(&at, (Nim *)state, error) &&
            (scan_end(at) || FAIL_INPUT(error, "\"%.20s\" is not a heap; write 1-3-5-7", at))) ||
           FAIL_WITHIN(error, "option \"heaps\" of nim: ");
}

/* Writes whole batches and keeps what it needs, so that a small heap costs no branch. */
static size_t nim_generate(const Game *game, const State *state, Move *moves) {
    const unsigned heap_count = nim(state)->heap_count;
    size_t count = 0;
    for (Move heap = 0; heap < heap_count; heap++) {
        const unsigned size = nim(state)->heaps[heap];
        unsigned written = 0;
        do {
#pragma GCC unroll 8
            for (unsigned i = 0; i < BATCH; i++)
                moves[count + written + i] = (heap << 8) + written + i + 1;
            written += BATCH;
        } while (written < size);
        count += size;
    }
    return count;
}

static const char *nim_check(const Game *game, const State *state, Move move) {
    const Move heap = move >> 8;
    const Move taken = move & 0xFF;
    if (heap >= nim(state)->heap_count)
        return "there is no such heap";
    if (taken == 0)
        return "at least one object must be taken";
    return taken > nim(state)->heaps[heap] ? "that heap does not hold so many" : NULL;
}

static void nim_candidates(const Game *game, const State *state, MoveVisitor *visit,
                           void *context) {
    game_visit_range(0, (Move)(nim(state)->heap_count + 1) << 8, visit, context);
}

static void nim_apply(const Game *game, State *state, Move move) {
    Nim *position = (Nim *)state;
    position->heaps[move >> 8] -= (uint8_t)move;
    position->objects -= (uint8_t)move;
    position->turn = (Turn){!position->turn.side, position->objects ? PHASE_MOVE : PHASE_OVER};
}

static int nim_points(const Game *game, const State *state) {
    return (state->turn.side == 0) == nim(state)->misere ? 1 : -1;
}

/* Knows only the endings, where at most one heap has several objects. The rule of the XOR would
 * make every searcher perfect, and leave no ladder to climb. */
static int nim_value(const Game *game, const State *state) {
    unsigned large = 0;
    for (unsigned heap = 0; heap < nim(state)->heap_count; heap++)
        large += nim(state)->heaps[heap] > 1;
    if (large > 1)
        return 0;
    const bool mover_wins = large == 1 || nim(state)->objects % 2 != nim(state)->misere;
    return mover_wins == (state->turn.side == 0) ? 1000 : -1000;
}

static void nim_format_state(const Game *game, const State *state, char text[STATE_TEXT_SIZE]) {
    size_t length = 0;
    for (unsigned heap = 0; heap < nim(state)->heap_count; heap++)
        length += (size_t)snprintf(text + length, STATE_TEXT_SIZE - length, "%s%d", heap ? "-" : "",
                                   nim(state)->heaps[heap]);
    snprintf(text + length, STATE_TEXT_SIZE - length, " p%d", state->turn.side + 1);
}

static bool nim_parse_state(const Game *game, const char *text, State *state, Error *error) {
    return scan_heaps(&text, (Nim *)state, error) && scan_mover(text, &state->turn.side, error);
}

static void nim_format_move(const Game *game, const State *state, Move move,
                            char text[MOVE_TEXT_SIZE]) {
    snprintf(text, MOVE_TEXT_SIZE, "%" PRIu64 ":%" PRIu64, (move >> 8) + 1, move & 0xFF);
}

static bool nim_parse_move(const Game *game, const State *state, const char *text, Move *move,
                           Error *error) {
    const char *at = text;
    unsigned heap = 0;
    unsigned taken = 0;
    const bool has_heap = scan_number(&at, 1, UINT8_MAX, &heap);
    scan_any(&at, ":-,x");
    if (!has_heap || !scan_number(&at, 0, UINT8_MAX, &taken) || !scan_end(at))
        return FAIL_INPUT(error, "\"%.60s\" is not a move; write 2:3 to take 3 from heap 2", text);
    *move = (heap - 1) << 8 | taken;
    return true;
}

static void nim_draw(const Game *game, const State *state, Text *picture) {
    for (unsigned heap = 0; heap < nim(state)->heap_count; heap++) {
        text_format(picture, "Heap %2u: %2d ", heap + 1, nim(state)->heaps[heap]);
        text_repeat(picture, "|", nim(state)->heaps[heap]);
        text_add_char(picture, '\n');
    }
    text_format(picture, "Whoever takes the last object %s.\n",
                nim(state)->misere ? "loses" : "wins");
}

static BoardShape nim_board(const Game *game, const State *state, int8_t cells[BOARD_SIZE_MAX]) {
    memcpy(cells, nim(state)->heaps, HEAPS_MAX);
    return (BoardShape){{HEAPS_MAX}};
}

/* The heaps are the digits of a number, each in the base that the root's heap allows. */
static uint64_t nim_index_size(const Game *game, const State *root) {
    uint64_t size = 1;
    for (unsigned heap = 0; heap < nim(root)->heap_count; heap++)
        if (__builtin_mul_overflow(size, nim(root)->heaps[heap] + 1U, &size))
            return 0;
    return size;
}

static uint64_t nim_index_of(const Game *game, const State *root, const State *state) {
    if (nim(state)->heap_count != nim(root)->heap_count)
        return INDEX_NONE;
    uint64_t index = 0;
    for (unsigned heap = nim(root)->heap_count; heap-- > 0;) {
        if (nim(state)->heaps[heap] > nim(root)->heaps[heap])
            return INDEX_NONE;
        index = index * (nim(root)->heaps[heap] + 1U) + nim(state)->heaps[heap];
    }
    return index;
}

static uint64_t nim_index_seek(const Game *game, const State *root, uint64_t index, State *state) {
    uint64_t rest = index;
    for (unsigned heap = 0; heap < nim(root)->heap_count; heap++) {
        const unsigned base = nim(root)->heaps[heap] + 1U;
        ((Nim *)state)->heaps[heap] = (uint8_t)(rest % base);
        rest /= base;
    }
    count_objects((Nim *)state);
    return index;
}

static const Option nim_options[] = {
    {"heaps", OPTION_TEXT, "1-3-5-7", .help = "the sizes of up to 16 heaps, each at most 99"},
    {"misere", OPTION_SWITCH, "off", .help = "whoever takes the last object loses"},
    {0},
};

GAME_LOOPS(nim_game)

const Game nim_game = {
    .name = "nim",
    .summary = "take any number of objects from one heap; the last one wins",
    .instructions =
        "Take turns to remove one or more objects from a single heap. Whoever takes the\n"
        "last object wins, or loses if the option misere is on.\n"
        "Write a move as the heap and how many to take: 2:3 takes 3 from heap 2.\n",
    .options = nim_options,
    .state_size = sizeof(Nim),
    .most_moves = HEAPS_MAX * HEAP_SIZE_MAX + BATCH,
    .most_points = 1,
    REQUIRED_ENTRIES(nim),
    .candidates = nim_candidates,
    .value = nim_value,
    .index_size = nim_index_size,
    .index_of = nim_index_of,
    .index_seek = nim_index_seek,
    .index_descends = true,
    .loops = nim_game_loops,
};

GAME_MODULE(nim, .clear_lead = 0);
