#include "games/common/scan.h"
#include "games/go/rules/notation.h"
#include "games/go/sgf.h"

#include <ctype.h>
#include <iconv.h>
#include <unistr.h>

/* ---- The syntax: a game as a stream of nodes and values ---- */

enum { ENCODING_NAME_MAX = 40 };

/* Reads the main line: at each fork, the first variation. */
typedef struct {
    const char *at, *end;
    const char *token; /* where the last thing read, or the fault, begins */
    char property[8];  /* the name that the last value came under, in capitals */
    char value[16];    /* in small letters, without blanks; a longer one is cut short */
} SgfScanner;

typedef enum { SGF_NODE, SGF_VALUE, SGF_END, SGF_BROKEN } SgfToken;

static const char *past_blanks(const char *at, const char *end) {
    while (at < end && isspace((unsigned char)*at))
        at++;
    return at;
}

/* The ';' of the root if a game begins at `at`, or else NULL. */
static const char *find_root(const char *at, const char *end) {
    if (at == end || *at != '(')
        return NULL;
    at = past_blanks(at + 1, end);
    return at < end && *at == ';' ? at : NULL;
}

/* The ']' that closes the '[' at `at`, or NULL. */
static const char *find_value_end(const char *at, const char *end) {
    for (bool escaped = false; at < end; at++) {
        if (*at == ']' && !escaped)
            return at;
        escaped = *at == '\\' && !escaped;
    }
    return NULL;
}

/* Moves `*at` from the '(' of a game past its ')'. If it is false, `*at` is what is not closed. */
static bool skip_game(const char **at, const char *end) {
    size_t depth = 0;
    for (const char *next = *at; next < end; next++) {
        const char *close = *next == '[' ? find_value_end(next, end) : next;
        depth = depth + (*next == '(') - (*next == ')');
        if (!close || (depth == 0 && *next == ')')) {
            *at = close ? next + 1 : next;
            return close != NULL;
        }
        next = close;
    }
    return false;
}

/* In Shift_JIS and its like, a byte of another character may look like ] or a backslash. So a game
 * that names its encoding, and is not plainly in UTF-8, is converted before it is read. Returns
 * that name, to be freed, or NULL. */
static char *find_encoding(const char *game, size_t length) {
    const char *name = memmem(game, length, "CA[", 3);
    const char *close = name ? memchr(name, ']', (size_t)(game + length - name)) : NULL;
    if (!close || close - name > ENCODING_NAME_MAX ||
        (!u8_check((const uint8_t *)game, length) && !memchr(game, '\033', length)))
        return NULL;
    AUTO_FREE char *given = str_format("%.*s", (int)(close - name - 3), name + 3);
    const char *trimmed = str_trim(given);
    /* Files go by these names but use the larger sets of Windows, as web pages do. */
    static const char *const wider[][2] = {{"Shift_JIS", "CP932"},
                                           {"SJIS", "CP932"},
                                           {"GB2312", "GB18030"},
                                           {"GBK", "GB18030"},
                                           {"EUC-KR", "CP949"}};
    for (size_t i = 0; i < COUNT_OF(wider); i++)
        if (str_same_name(trimmed, wider[i][0]))
            return str_copy(wider[i][1]);
    return *trimmed && !str_same_name(trimmed, "UTF-8") ? str_copy(trimmed) : NULL;
}

/* Converts as much as gives `room` bytes, and returns how many of the file's that took. */
static size_t convert(iconv_t converter, const char *text, size_t size, size_t room, Text *utf8) {
    char *input = (char *)(uintptr_t)text; // NOLINT(performance-no-int-to-ptr): iconv only reads
    text_clear(utf8);
    char *output = text_extend(utf8, room);
    iconv(converter, NULL, NULL, NULL, NULL);
    iconv(converter, &input, &size, &output, &room);
    text_truncate(utf8, utf8->length - room);
    return (size_t)(input - text);
}

/* Puts the game that begins `text` into `utf8`, and returns its length in the file; or else 0, with
 * what could be converted. */
static size_t convert_game(const char *encoding, const char *text, size_t size, Text *utf8,
                           Error *error) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return FAIL_INPUT(
            error, "CA[%s] names no encoding that is known here; save the file as UTF-8", encoding);
    size_t length = 0;
    for (size_t room = 4096; !length; room *= 2) {
        const size_t taken = convert(converter, text, size, room, utf8);
        const char *stop = utf8->bytes;
        if (skip_game(&stop, utf8->bytes + utf8->length)) {
            length = convert(converter, text, size, (size_t)(stop - utf8->bytes), utf8);
        } else if (utf8->length + MB_LEN_MAX < room) {
            error_set(error, ERROR_INPUT, "%s",
                      taken == size ? "a game is never closed; is the file cut short?"
                                    : "the text here is not in the encoding that CA names");
            break;
        }
    }
    iconv_close(converter);
    return length;
}

bool sgf_next_game(const char *text, size_t size, size_t *start, size_t *end) {
    size_t at = *end;
    while (at < size && !find_root(text + at, text + size))
        at++;
    if (at == size)
        return false;
    const char *stop = text + at;
    *start = at;
    *end = skip_game(&stop, text + size) ? (size_t)(stop - text) : size;
    AUTO_FREE char *encoding = find_encoding(text + at, *end - at);
    AUTO(Text) utf8 = {0};
    const size_t length =
        encoding ? convert_game(encoding, text + at, size - at, &utf8, &(Error){0}) : 0;
    *end = length ? at + length : *end;
    return true;
}

/* Starts within the root node. It fails unless `text` is one game with every bracket closed. */
static bool sgf_scan_start(SgfScanner *scanner, const char *text, size_t length, Error *error) {
    const char *end = text + length;
    *scanner = (SgfScanner){.end = end, .token = past_blanks(text, end)};
    const char *root = find_root(scanner->token, end);
    if (!root)
        return FAIL_INPUT(error, "a game in SGF begins with \"(;\"");
    if (!skip_game(&scanner->token, end))
        return FAIL_INPUT(error, "a %c here is never closed; is the file cut short?",
                          *scanner->token);
    scanner->token = past_blanks(scanner->token, end);
    if (scanner->token != end)
        return FAIL_INPUT(error, "text follows the ) that ends the game");
    scanner->token = root;
    scanner->at = root + 1;
    return true;
}

/* Old files spell names out, and then only the capitals count: AddBlack is AB. */
static void scan_property(SgfScanner *scanner) {
    const char *stop = scanner->at;
    bool has_capitals = false;
    for (; stop < scanner->end && isalpha((unsigned char)*stop); stop++)
        has_capitals |= isupper((unsigned char)*stop) != 0;
    size_t length = 0;
    for (const char *at = scanner->at; at < stop && length + 1 < sizeof scanner->property; at++)
        if (!has_capitals || isupper((unsigned char)*at))
            scanner->property[length++] = (char)toupper((unsigned char)*at);
    scanner->property[length] = '\0';
    scanner->at = past_blanks(stop, scanner->end);
}

static char printable(char character) {
    return isprint((unsigned char)character) ? character : (char)'?';
}

static void scan_value(SgfScanner *scanner) {
    const char *close = find_value_end(scanner->at, scanner->end);
    size_t length = 0;
    for (const char *at = scanner->at + 1; at < close && length + 1 < sizeof scanner->value; at++)
        if (!isspace((unsigned char)*at) && *at != '\\')
            scanner->value[length++] = (char)tolower((unsigned char)printable(*at));
    scanner->value[length] = '\0';
    scanner->at = close + 1;
}

/* The main line is all that comes before the first ')', and sgf_scan_start has seen one. */
static SgfToken sgf_scan(SgfScanner *scanner, Error *error) {
    scanner->token = scanner->at = past_blanks(scanner->at, scanner->end);
    while (*scanner->at == '(')
        scanner->token = scanner->at = past_blanks(scanner->at + 1, scanner->end);
    if (*scanner->at == ')')
        return SGF_END;
    if (*scanner->at == ';') {
        scanner->at++;
        scanner->property[0] = '\0';
        return SGF_NODE;
    }
    if (isalpha((unsigned char)*scanner->at))
        scan_property(scanner);
    if (*scanner->at == '[' && scanner->property[0]) {
        scan_value(scanner);
        return SGF_VALUE;
    }
    error_set(error, ERROR_INPUT,
              "expected a property such as B[dd], but found \"%c\"; a ] within a value is "
              "written \\]",
              printable(*scanner->token));
    return SGF_BROKEN;
}

/* ---- The meaning ---- */

typedef struct {
    SgfScanner scanner;
    Opening *line;
    Go now;            /* after the line's moves */
    uint64_t *keys;    /* of the position before each of them */
    unsigned handicap; /* as the file gives it, until its stones have been seen to */
    bool side_given;   /* by PL or by a move */
    size_t move_number;
} Reader;

static bool is_property(const SgfScanner *scanner, const char *name) {
    return str_equal(scanner->property, name);
}

/* Looks ahead, because the size may come after the stones. */
static bool read_root(Reader *reader, Error *error) {
    const GoRules rules = reader->now.rules;
    const SgfScanner root = reader->scanner;
    unsigned size = GO_SIZE_MAX;
    SgfToken token = SGF_VALUE;
    const SgfScanner *scanner = &reader->scanner;
    while ((token = sgf_scan(&reader->scanner, error)) == SGF_VALUE) {
        const char *at = scanner->value;
        if (is_property(scanner, "GM") && !str_equal(at, "1"))
            return FAIL_INPUT(error, "GM[%s] is not a game of Go, which is GM[1]", at);
        if (is_property(scanner, "HA") && *at &&
            !(scan_number(&at, 0, GO_POINTS_MAX, &reader->handicap) && scan_end(at)))
            return FAIL_INPUT(error, "HA[%s] is not a number of stones", scanner->value);
        if (is_property(scanner, "SZ") &&
            !(scan_number(&at, GO_SIZE_MIN, GO_SIZE_MAX, &size) &&
              (!scan_word(&at, ":") || scan_number(&at, size, size, &size)) && scan_end(at)))
            return FAIL_INPUT(error, "SZ[%s] is not a square board of size %d to %d",
                              scanner->value, GO_SIZE_MIN, GO_SIZE_MAX);
    }
    if (token == SGF_BROKEN)
        return false;
    reader->scanner = root;
    if (size != rules.size)
        return FAIL_INPUT(error, "this game is on a board of size %u, not %d; play go:size=%u",
                          size, rules.size, size);
    return !rules.handicap || reader->handicap == rules.handicap ||
           FAIL_INPUT(error,
                      "this game has a handicap of %u, not %d; leave out the option handicap",
                      reader->handicap, rules.handicap);
}

static void begin_afresh(Reader *reader, unsigned side) {
    go_begin_afresh(&reader->now, side);
    reader->line->count = 0;
}

/* Two letters: the column, and the row from the top. */
static bool scan_cell(const char **at, unsigned size, unsigned *cell) {
    const unsigned column = (unsigned)((*at)[0] - 'a');
    if (column >= size || (unsigned)((*at)[1] - 'a') >= size)
        return false;
    *cell = go_cell_at(size - 1 - (unsigned)((*at)[1] - 'a'), column);
    *at += 2;
    return true;
}

static bool fail_off_board(const Reader *reader, Error *error) {
    return FAIL_INPUT(error, "%s[%s] is not on a board of size %d, whose points are aa to %c%c",
                      reader->scanner.property, reader->scanner.value, reader->now.rules.size,
                      'a' + reader->now.rules.size - 1, 'a' + reader->now.rules.size - 1);
}

static bool is_between(unsigned value, unsigned a, unsigned b) {
    return (a <= value && value <= b) || (b <= value && value <= a);
}

/* The value is a point, or two corners of a rectangle. */
static bool read_setup(Reader *reader, unsigned colour, Error *error) {
    const unsigned size = reader->now.rules.size;
    const char *at = reader->scanner.value;
    if (!*at)
        return true;
    unsigned first = 0;
    const bool ok = scan_cell(&at, size, &first);
    unsigned last = first;
    if (!ok || (scan_word(&at, ":") && !scan_cell(&at, size, &last)) || *at)
        return fail_off_board(reader, error);
    for (unsigned cell = 0; cell < size * CELLS_STRIDE; cell++)
        if (is_between(cell / CELLS_STRIDE, first / CELLS_STRIDE, last / CELLS_STRIDE) &&
            is_between(cell % CELLS_STRIDE, first % CELLS_STRIDE, last % CELLS_STRIDE))
            go_put(&reader->now, cell, colour);
    begin_afresh(reader, reader->now.turn.side);
    return true;
}

static void give_turn(Reader *reader, unsigned side) {
    if (side != reader->now.turn.side || reader->now.passes >= 2)
        begin_afresh(reader, side);
    reader->side_given = true;
}

/* Takes the board as it is for the start of the line. Some servers give a handicap without its
 * stones, and mean the fixed points. */
static bool fix_start(Reader *reader, Error *error) {
    Go *now = &reader->now;
    if (reader->handicap >= 2 && now->turn.side == GO_WHITE &&
        cells_count(now->cells[GO_EMPTY]) == now->rules.size * now->rules.size) {
        if (reader->handicap > go_most_handicap(now->rules.size))
            return FAIL_INPUT(error, "HA[%u] has no fixed points on this board; list them with AB",
                              reader->handicap);
        go_put_handicap(now, reader->handicap);
    }
    reader->handicap = 0;
    *(Go *)&reader->line->start = *now;
    return go_require_liberties(now, error);
}

static bool read_move(Reader *reader, unsigned side, Error *error) {
    const char *at = reader->scanner.value;
    Move move = GO_PASS;
    if (*at && !str_equal(at, "tt") && !str_equal(at, "pass")) {
        unsigned cell = 0;
        if (!scan_cell(&at, reader->now.rules.size, &cell) || *at)
            return fail_off_board(reader, error);
        move = go_move_of(&reader->now, cell);
    }
    reader->move_number++;
    give_turn(reader, side);
    Opening *line = reader->line;
    if (line->count == 0 && !fix_start(reader, error))
        return false;
    const char *rule = reader->now.turn.phase == PHASE_OVER
                           ? "the game has reached its move limit; raise the option move-limit"
                           : go_check(&reader->now, move);
    if (!rule) {
        reader->keys[line->count] = go_key(&reader->now);
        line->moves[line->count++] = move;
        go_apply(&reader->now, move);
    }
    for (size_t i = 0; !rule && i < line->count; i++)
        if (reader->keys[i] == go_key(&reader->now) && move != GO_PASS &&
            reader->now.rules.ko != GO_KO_SIMPLE)
            rule = "it repeats an earlier position, which only ko=simple allows";
    return !rule || FAIL_INPUT(error, "move %zu, %s at %s, is illegal: %s", reader->move_number,
                               go_side_name(side), go_move_text(&reader->now, move).text, rule);
}

static bool read_value(Reader *reader, Error *error) {
    static const char *const setups[] = {[GO_BLACK] = "AB", [GO_WHITE] = "AW", [GO_EMPTY] = "AE"};
    const SgfScanner *scanner = &reader->scanner;
    if (is_property(scanner, "B") || is_property(scanner, "W"))
        return read_move(reader, is_property(scanner, "W"), error);
    for (unsigned colour = 0; colour < COUNT_OF(setups); colour++)
        if (is_property(scanner, setups[colour]))
            return read_setup(reader, colour, error);
    if (!is_property(scanner, "PL"))
        return true;
    const char *value = scanner->value;
    give_turn(reader, *value == 'w' || *value == '2');
    return (strlen(value) == 1 && strchr("bw12", *value)) ||
           FAIL_INPUT(error, "PL[%s] names no side; write PL[B] or PL[W]", value);
}

static bool read_main_line(Reader *reader, size_t most_moves, Error *error) {
    for (SgfToken token = SGF_NODE; token != SGF_END && reader->move_number < most_moves;
         token = sgf_scan(&reader->scanner, error))
        if (token == SGF_BROKEN || (token == SGF_VALUE && !read_value(reader, error)))
            return false;
    if (!reader->side_given && reader->handicap >= 2)
        give_turn(reader, GO_WHITE);
    return reader->line->count > 0 || fix_start(reader, error);
}

bool sgf_read(const Rules *rules, BookEntry *entry, Opening *opening, Error *error) {
    const GoRules own = go_of(&rules->initial)->rules;
    opening->moves =
        memory_reserve(opening->moves, &opening->capacity, own.move_limit, sizeof(Move));
    AUTO_FREE uint64_t *keys = memory_new(own.move_limit, sizeof *keys);
    Reader reader = {.line = opening, .now = go_empty(own), .keys = keys};
    AUTO_FREE char *encoding = find_encoding(entry->text, entry->length);
    AUTO(Text) utf8 = {0};
    if (encoding && !convert_game(encoding, entry->text, entry->length, &utf8, error)) {
        entry->lines_before = str_count(text_string(&utf8), utf8.length, '\n');
        return false;
    }
    const char *text = encoding ? utf8.bytes : entry->text;
    if (sgf_scan_start(&reader.scanner, text, encoding ? utf8.length : entry->length, error) &&
        read_root(&reader, error) && read_main_line(&reader, entry->most_moves, error))
        return true;
    entry->lines_before = str_count(text, (size_t)(reader.scanner.token - text), '\n');
    return false;
}
