/* arena.Game and arena.Position: the rules of the built-in games, for Python. _rules.pyi lists
 * what they offer. It keeps to the limited API, so one build serves Python 3.10 and later. */
#define Py_LIMITED_API 0x030A0000
#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "engine/game/registry.h"
#include "engine/players/json/protocol.h"
#include "games/backgammon/json.h"

/* ---- The games ----
 * The program's own list would bring in every player and command. mk/python.mk defines EACH_GAME
 * from the folders of src/games. */

#define DECLARE(name) extern const Game name##_game;
EACH_GAME(DECLARE)

#define LIST(name) &(const Module){.game = &(Accessories){.game = &name##_game}},
const Module *const modules[MODULES_MAX] = {
    &(const Module){.variants = {&(Accessories){&backgammon_game, .json_format = &class_format}}},
    EACH_GAME(LIST)};

/* ---- Objects ---- */

typedef struct {
    PyObject base;
    Rules rules;
    Move *moves, *barred; /* scratch space, which the interpreter's lock guards */
} GameObject;

/* It never changes. Where repetition matters, its state is followed by the key of each position so
 * far, its own last. */
typedef struct {
    PyVarObject base;
    GameObject *owner;
    size_t key_count;
    bool repeated; /* so often that the game is drawn */
    alignas(State) unsigned char bytes[];
} Position;

static PyTypeObject *position_type;
static PyObject *origin_name;

static void release(PyObject **object) {
    Py_XDECREF(*object);
}

#define AUTO_OBJECT __attribute__((cleanup(release))) PyObject

static void *raise_error(const Error *error) {
    AUTO_OBJECT *module = PyImport_ImportModule("arena._errors");
    AUTO_OBJECT *kind = module ? PyObject_GetAttrString(module, "InputError") : NULL;
    if (kind)
        PyErr_Format(kind, "%s", error->message);
    return NULL;
}

#define RAISE(error, ...) (error_set(error, ERROR_INPUT, __VA_ARGS__), raise_error(error))

static void free_object(PyObject *object) {
    PyTypeObject *type = Py_TYPE(object);
    PyObject_Free(object);
    Py_DECREF(type);
}

static PyObject *string_of(const Text *text) {
    return PyUnicode_FromString(text_string(text));
}

/* ---- Position ---- */

static const Game *game_of(const Position *self) {
    return self->owner->rules.game;
}

static State *state_of(Position *self) {
    return (State *)self->bytes;
}

static uint64_t *keys_of(Position *self) {
    return (uint64_t *)(self->bytes + game_state_room(game_of(self)));
}

static Phase phase_of(Position *self) {
    return self->repeated ? PHASE_OVER : state_of(self)->turn.phase;
}

/* `keys` are those of the positions before it. */
static PyObject *position_new(GameObject *owner, const State *state, const void *keys,
                              size_t key_count) {
    const Game *game = owner->rules.game;
    const bool has_key = game->repetition != REPETITION_FREE && state->turn.phase != PHASE_OVER;
    const size_t size = game_state_room(game) + (has_key ? key_count + 1 : 0) * sizeof(uint64_t);
    Position *self = (Position *)PyType_GenericAlloc(position_type, (Py_ssize_t)size);
    if (!self)
        return NULL;
    self->owner = (GameObject *)Py_NewRef((PyObject *)owner);
    game_copy(game, state_of(self), state);
    if (!has_key)
        return (PyObject *)self;
    uint64_t *own = keys_of(self);
    if (key_count > 0)
        memcpy(own, keys, key_count * sizeof *own);
    own[key_count] = game->key(game, state);
    self->key_count = key_count + 1;
    size_t times = 0;
    for (size_t i = 0; i <= key_count; i++)
        times += own[i] == own[key_count];
    self->repeated = game->repetition == REPETITION_THIRD_DRAWS && times >= 3;
    return (PyObject *)self;
}

static void position_free(PyObject *self) {
    Py_DECREF(((Position *)self)->owner);
    free_object(self);
}

static size_t find_barred(Position *self) {
    const Game *game = game_of(self);
    return game->repetition == REPETITION_FORBIDDEN
               ? game->barred(game, state_of(self), keys_of(self), self->key_count,
                              self->owner->barred)
               : 0;
}

typedef PyObject *MoveWriter(const Game *game, const State *state, Move move);

static PyObject *move_as_text(const Game *game, const State *state, Move move) {
    return PyUnicode_FromString(move_text(game, state, move).text);
}

/* With the spaces that Python's json module would write. */
static PyObject *move_as_json(const Game *game, const State *state, Move move) {
    AUTO(Text) compact = {0};
    format_of(game)->add_move(game, state, move, &compact);
    AUTO(Text) spaced = {0};
    for (const char *at = text_string(&compact); *at; at++)
        text_add_bytes(&spaced, *at == ',' ? ", " : at, *at == ',' ? 2 : 1);
    return string_of(&spaced);
}

static PyObject *list_moves(Position *self, MoveWriter *write) {
    Error error;
    if (phase_of(self) == PHASE_ROLL)
        return RAISE(&error, "the moves depend on the roll; first play one of chances()");
    AUTO_OBJECT *list = PyList_New(0); /* which may run Python code, and so comes first */
    if (!list || phase_of(self) == PHASE_OVER)
        return Py_XNewRef(list);
    const Game *game = game_of(self);
    Move *moves = self->owner->moves;
    const size_t count = barred_remove(self->owner->barred, find_barred(self), moves,
                                       game_generate(game, state_of(self), moves));
    for (size_t i = 0; i < count; i++) {
        AUTO_OBJECT *text = write(game, state_of(self), moves[i]);
        if (!text || PyList_Append(list, text) < 0)
            return NULL;
    }
    return Py_NewRef(list);
}

static PyObject *position_moves(PyObject *self, PyObject *unused) {
    return list_moves((Position *)self, move_as_text);
}

/* The moves for a player's function: as the protocol writes them, each an instance of `kind`, a
 * subclass of str, with `origin` as its attribute _from. This is much of what a turn costs. */
static PyObject *position_offer(PyObject *object, PyObject *const *arguments, Py_ssize_t count) {
    Position *self = (Position *)object;
    if (count != 2 || !PyType_Check(arguments[0]) ||
        !PyType_IsSubtype((PyTypeObject *)arguments[0], &PyUnicode_Type))
        return PyErr_Format(PyExc_TypeError, "_offer takes a subclass of str, and a position");
    const newfunc make = __extension__(newfunc) PyType_GetSlot(&PyUnicode_Type, Py_tp_new);
    const bool has_format = game_accessories(game_of(self))->json_format != NULL;
    AUTO_OBJECT *list = list_moves(self, has_format ? move_as_json : move_as_text);
    for (Py_ssize_t i = 0; list && i < PyList_Size(list); i++) {
        AUTO_OBJECT *text = PyTuple_Pack(1, PyList_GetItem(list, i));
        PyObject *move = text ? make((PyTypeObject *)arguments[0], text, NULL) : NULL;
        if (!move || PyList_SetItem(list, i, move) < 0 ||
            PyObject_SetAttr(move, origin_name, arguments[1]) < 0)
            return NULL;
    }
    return Py_XNewRef(list);
}

static PyObject *position_chances(PyObject *object, PyObject *unused) {
    Position *self = (Position *)object;
    const Game *game = game_of(self);
    Chance chances[CHANCES_MAX];
    const size_t count =
        phase_of(self) == PHASE_ROLL ? game->chances(game, state_of(self), chances) : 0;
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += chances[i].weight;
    AUTO_OBJECT *found = PyDict_New();
    for (size_t i = 0; found && i < count; i++) {
        AUTO_OBJECT *share = PyFloat_FromDouble(chances[i].weight / total);
        if (!share || PyDict_SetItemString(found, roll_text(game, chances[i].roll).text, share) < 0)
            return NULL;
    }
    return Py_XNewRef(found);
}

/* In the game's own notation, or as a player is sent it. */
static bool read_legal_move(Position *self, const char *text, Move *move, Error *error) {
    const Game *game = game_of(self);
    const char *rule = NULL;
    json_auto_t *sent = *text == '[' ? json_loads(text, 0, NULL) : NULL;
    if (!(sent ? format_of(game)->read_move(game, state_of(self), sent, move, &rule, error)
               : game_parse_move(game, state_of(self), text, move, error)))
        return false;
    rule = rule ? rule : game_check(game, state_of(self), *move);
    rule = rule ? rule : barred_check(self->owner->barred, find_barred(self), *move);
    return !rule || FAIL_INPUT(error, "%s", rule);
}

static bool advance(Position *self, const char *text, State *after, Error *error) {
    const Game *game = game_of(self);
    Move move = 0;
    Roll roll = 0;
    if (phase_of(self) == PHASE_OVER)
        return FAIL_INPUT(error, "the game is over");
    if (phase_of(self) == PHASE_MOVE) {
        if (!read_legal_move(self, text, &move, error))
            return false;
        game_after(game, after, state_of(self), move);
        return true;
    }
    if (!game->parse_roll(game, state_of(self), text, &roll, error))
        return FAIL_WITHIN(error, "one of chances() is due: ");
    game_after_roll(game, after, state_of(self), roll);
    return true;
}

/* str(value), which `*holder` keeps. NULL on failure. */
static const char *text_of(PyObject *value, PyObject **holder) {
    *holder = PyUnicode_Check(value) ? Py_NewRef(value) : PyObject_Str(value);
    Py_ssize_t size = 0;
    const char *text = *holder ? PyUnicode_AsUTF8AndSize(*holder, &size) : NULL;
    Error error;
    return !text || strlen(text) == (size_t)size ? text : RAISE(&error, "the text holds a NUL");
}

static PyObject *position_play(PyObject *object, PyObject *move) {
    Position *self = (Position *)object;
    AUTO_OBJECT *holder = NULL;
    const char *text = text_of(move, &holder);
    State after;
    Error error;
    if (!text)
        return NULL;
    if (advance(self, text, &after, &error))
        return position_new(self->owner, &after, keys_of(self), self->key_count);
    error_prefix(&error, "cannot play \"%.80s\": ", text);
    return raise_error(&error);
}

/* None for an illegal one. */
static PyObject *position_json_move(PyObject *object, PyObject *given) {
    Position *self = (Position *)object;
    AUTO_OBJECT *holder = NULL;
    const char *text = text_of(given, &holder);
    Move move = 0;
    Error error;
    if (!text)
        return NULL;
    return phase_of(self) == PHASE_MOVE && read_legal_move(self, text, &move, &error)
               ? move_as_json(game_of(self), state_of(self), move)
               : Py_NewRef(Py_None);
}

static PyObject *position_json(PyObject *object, PyObject *unused) {
    Position *self = (Position *)object;
    AUTO(Text) text = {0};
    format_of(game_of(self))->add_position(game_of(self), state_of(self), &text);
    return string_of(&text);
}

static PyObject *position_draw(PyObject *object, PyObject *unused) {
    Position *self = (Position *)object;
    AUTO(Text) picture = {0};
    game_of(self)->draw(game_of(self), state_of(self), &picture);
    return string_of(&picture);
}

static PyObject *position_side(PyObject *self, void *unused) {
    return PyLong_FromLong(state_of((Position *)self)->turn.side);
}

static PyObject *position_points(PyObject *object, void *unused) {
    Position *self = (Position *)object;
    if (phase_of(self) != PHASE_OVER)
        return Py_NewRef(Py_None);
    return PyLong_FromLong(self->repeated ? 0 : game_points_for(game_of(self), state_of(self), 0));
}

static PyObject *position_value(PyObject *object, void *unused) {
    Position *self = (Position *)object;
    return PyLong_FromLong(
        phase_of(self) == PHASE_OVER ? 0 : game_value_for(game_of(self), state_of(self), 0));
}

static PyObject *position_board(PyObject *object, void *unused) {
    Position *self = (Position *)object;
    const Game *game = game_of(self);
    Error error;
    if (!game->board)
        return RAISE(&error, "%s has no board of numbers", game->name);
    int8_t cells[BOARD_SIZE_MAX];
    const BoardShape shape = game->board(game, state_of(self), cells);
    const uint16_t *sizes = shape.sizes;
    AUTO_OBJECT *bytes =
        PyByteArray_FromStringAndSize((const char *)cells, (Py_ssize_t)board_size(shape));
    AUTO_OBJECT *flat = bytes ? PyMemoryView_FromObject(bytes) : NULL;
    const char *format = sizes[2] ? "s(iii)" : sizes[1] ? "s(ii)" : "s(i)";
    return flat ? PyObject_CallMethod(flat, "cast", format, "b", sizes[0], sizes[1], sizes[2])
                : NULL;
}

static PyObject *position_game(PyObject *self, void *unused) {
    return Py_NewRef((PyObject *)((Position *)self)->owner);
}

static PyObject *position_text(PyObject *object) {
    Position *self = (Position *)object;
    return PyUnicode_FromString(state_text(game_of(self), state_of(self)).text);
}

static PyObject *position_repr(PyObject *self) {
    AUTO_OBJECT *text = position_text(self);
    return text ? PyUnicode_FromFormat("%R.position(%R)", ((Position *)self)->owner, text) : NULL;
}

static Py_hash_t position_hash(PyObject *object) {
    Position *self = (Position *)object;
    return (Py_hash_t)(game_hash_state(game_of(self), state_of(self)) >> 1);
}

static PyObject *position_compare(PyObject *object, PyObject *with, int operation) {
    if (Py_TYPE(with) != position_type || (operation != Py_EQ && operation != Py_NE))
        return Py_NewRef(Py_NotImplemented);
    Position *self = (Position *)object;
    Position *other = (Position *)with;
    const bool same = game_of(self) == game_of(other) && self->repeated == other->repeated &&
                      game_same_state(game_of(self), state_of(self), state_of(other));
    return PyBool_FromLong(same == (operation == Py_EQ));
}

/* Its text would lose the way there. */
static PyObject *position_reduce(PyObject *object, PyObject *unused) {
    Position *self = (Position *)object;
    const size_t earlier = self->key_count - (self->key_count > 0);
    return Py_BuildValue("N(y#y#)", PyObject_GetAttrString((PyObject *)self->owner, "_restore"),
                         self->bytes, (Py_ssize_t)game_of(self)->state_size, keys_of(self),
                         (Py_ssize_t)(earlier * sizeof(uint64_t)));
}

/* ---- Game ---- */

static PyObject *game_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords) {
    char *names[] = {(char[]){"spec"}, NULL};
    const char *spec = NULL;
    Rules rules;
    Error error;
    if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "s:Game", names, &spec))
        return NULL;
    if (!rules_parse(spec, &rules, &error))
        return raise_error(&error);
    GameObject *self = (GameObject *)PyType_GenericAlloc(type, 0);
    if (self) {
        self->rules = rules;
        self->moves = game_new_moves(rules.game);
        self->barred = game_new_moves(rules.game);
    }
    return (PyObject *)self;
}

static void game_free(PyObject *self) {
    free(((GameObject *)self)->moves);
    free(((GameObject *)self)->barred);
    free_object(self);
}

static PyObject *game_start(PyObject *object, PyObject *arguments, PyObject *keywords) {
    char *names[] = {(char[]){"seed"}, NULL};
    GameObject *self = (GameObject *)object;
    unsigned long long seed = 0;
    if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "|K:start", names, &seed))
        return NULL;
    Rng rng = rng_seeded(seed);
    State state;
    rules_deal(&self->rules, &rng, &state);
    return position_new(self, &state, NULL, 0);
}

static PyObject *game_position(PyObject *object, PyObject *given) {
    GameObject *self = (GameObject *)object;
    AUTO_OBJECT *holder = NULL;
    const char *text = text_of(given, &holder);
    State state;
    Error error;
    if (!text)
        return NULL;
    return rules_parse_state(&self->rules, text, &state, &error)
               ? position_new(self, &state, NULL, 0)
               : raise_error(&error);
}

/* From the JSON of a take-turn's [position, dice], and the side to move. */
static PyObject *game_read(PyObject *object, PyObject *arguments) {
    GameObject *self = (GameObject *)object;
    const char *text = NULL;
    int side = 0;
    if (!PyArg_ParseTuple(arguments, "sp", &text, &side))
        return NULL;
    json_auto_t *turn = json_loads(text, 0, NULL);
    Message message = {0};
    Error error;
    return protocol_read_position(json_array_get(turn, 0), json_array_get(turn, 1), &self->rules,
                                  (unsigned)side, &message, &error)
               ? position_new(self, &message.state, NULL, 0)
               : raise_error(&error);
}

static PyObject *game_restore(PyObject *object, PyObject *arguments) {
    GameObject *self = (GameObject *)object;
    const char *bytes = NULL;
    const char *keys = NULL;
    Py_ssize_t size = 0;
    Py_ssize_t keys_size = 0;
    Error error;
    if (!PyArg_ParseTuple(arguments, "y#y#", &bytes, &size, &keys, &keys_size))
        return NULL;
    if ((size_t)size != self->rules.game->state_size)
        return RAISE(&error, "this is no pickled position of %s", self->rules.spec);
    State state = {.bytes = {0}};
    memcpy(state.bytes, bytes, (size_t)size);
    return position_new(self, &state, keys, (size_t)keys_size / sizeof(uint64_t));
}

static PyObject *game_spec(PyObject *self) {
    return PyUnicode_FromString(((GameObject *)self)->rules.spec);
}

static PyObject *game_repr(PyObject *self) {
    return PyUnicode_FromFormat("arena.Game('%s')", ((GameObject *)self)->rules.spec);
}

static PyObject *game_reduce(PyObject *self, PyObject *unused) {
    return Py_BuildValue("O(N)", Py_TYPE(self), game_spec(self));
}

static PyObject *game_repetition(PyObject *self, void *unused) {
    static const char *const names[] = {[REPETITION_FREE] = "free",
                                        [REPETITION_THIRD_DRAWS] = "draws",
                                        [REPETITION_FORBIDDEN] = "forbidden"};
    return PyUnicode_FromString(names[((GameObject *)self)->rules.game->repetition]);
}

/* ---- The module ---- */

static PyMethodDef position_methods[] = {
    {"moves", position_moves, METH_NOARGS, "The legal moves; none once the game is over."},
    {"chances", position_chances, METH_NOARGS,
     "{outcome: probability} when it is chance's turn, and otherwise {}."},
    {"play", position_play, METH_O, "The position after a move, or after an outcome of chance."},
    {"draw", position_draw, METH_NOARGS, "The board, as lines for a terminal."},
    {"_json", position_json, METH_NOARGS, NULL},
    {"_offer", (PyCFunction)(void (*)(void))position_offer, METH_FASTCALL, NULL},
    {"_json_move", position_json_move, METH_O, NULL},
    {"__reduce__", position_reduce, METH_NOARGS, NULL},
    {0},
};

static PyGetSetDef position_attributes[] = {
    {"side", position_side, .doc = "Who is to move, 0 or 1."},
    {"points", position_points, .doc = "None until the game is over; then what side 0 has won."},
    {"value", position_value, .doc = "How good the game's own heuristic finds it for side 0."},
    {"board", position_board, .doc = "A buffer of int8, as the side to move sees it."},
    {"game", position_game, .doc = "Its Game."},
    {0},
};

static PyMethodDef game_methods[] = {
    {"start", (PyCFunction)(void (*)(void))game_start, METH_VARARGS | METH_KEYWORDS,
     "The first position. Where there are many, as in Chess960, `seed` picks one."},
    {"position", game_position, METH_O, "The position that this text describes."},
    {"_read", game_read, METH_VARARGS, NULL},
    {"_restore", game_restore, METH_VARARGS, NULL},
    {"__reduce__", game_reduce, METH_NOARGS, NULL},
    {0},
};

static PyGetSetDef game_attributes[] = {{"_repetition", .get = game_repetition}, {0}};

/* Python's API holds functions as void pointers, which POSIX allows and ISO C does not. */
#define SLOT(name, function)                                                                       \
    { Py_tp_##name, __extension__(void *)(function) }

static PyType_Slot position_slots[] = {
    {Py_tp_doc, (char[]){"A position of a Game. It never changes, and can be hashed and pickled."}},
    {Py_tp_methods, position_methods},
    {Py_tp_getset, position_attributes},
    SLOT(dealloc, position_free),
    SLOT(str, position_text),
    SLOT(repr, position_repr),
    SLOT(hash, position_hash),
    SLOT(richcompare, position_compare),
    {0},
};

static PyType_Slot game_slots[] = {
    {Py_tp_doc, (char[]){"Game(spec): the rules of a built-in game, such as 'go:size=9'."}},
    {Py_tp_methods, game_methods},
    {Py_tp_getset, game_attributes},
    SLOT(new, game_new),
    SLOT(dealloc, game_free),
    SLOT(str, game_spec),
    SLOT(repr, game_repr),
    {0},
};

PyMODINIT_FUNC PyInit__rules(void);

PyMODINIT_FUNC PyInit__rules(void) {
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "arena._rules", .m_size = -1};
    static PyType_Spec game = {"arena.Game", sizeof(GameObject), 0, Py_TPFLAGS_DEFAULT, game_slots};
    static PyType_Spec position = {"arena.Position", sizeof(Position), 1,
                                   Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION,
                                   position_slots};
    origin_name = PyUnicode_InternFromString("_from");
    AUTO_OBJECT *module = origin_name ? PyModule_Create(&definition) : NULL;
    AUTO_OBJECT *game_type = module ? PyType_FromSpec(&game) : NULL;
    position_type = game_type ? (PyTypeObject *)PyType_FromSpec(&position) : NULL;
    return position_type && PyModule_AddType(module, (PyTypeObject *)game_type) == 0 &&
                   PyModule_AddType(module, position_type) == 0
               ? Py_NewRef(module)
               : NULL;
}
