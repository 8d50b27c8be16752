/* Books in PGN and EPD. One scanner serves both to find the games of a PGN file and to read them,
 * so the two cannot disagree. */
#include "engine/game/span.h"
#include "games/chess/pgn.h"
#include "games/chess/rules/notation.h"

typedef enum {
    TOKEN_END,
    TOKEN_TAG,
    TOKEN_WORD, /* a move, its number or a mark */
    TOKEN_RESULT,
    TOKEN_OPEN,
    TOKEN_CLOSE,
    TOKEN_BROKEN_TAG,
    TOKEN_BROKEN_COMMENT,
} TokenKind;

typedef struct {
    TokenKind kind;
    Span text;
} Token;

static bool is_line_end(char character) {
    return character == '\n' || character == '\r';
}

/* A comment that is left open must not swallow the games after it. */
static bool skip_comment(Span *rest) {
    for (; rest->at < rest->end; rest->at++) {
        Span ahead = {rest->at + 1, rest->end};
        if (*rest->at == '}')
            return span_skip(rest, "}");
        if (is_line_end(*rest->at) && span_skip(&ahead, "[Event \""))
            break;
    }
    return false;
}

/* A tag ends at a ] that follows a second quote. Not every writer escapes quotes and backslashes,
 * so one that seems escaped will do if it is the last in the line. */
static bool skip_tag(Span *rest) {
    const char *end = NULL;
    size_t quotes = 0;
    for (bool escaped = false; rest->at < rest->end && !is_line_end(*rest->at);) {
        const char character = *rest->at++;
        const bool may_close = character == '"' && ++quotes > 1;
        while (may_close && span_skip(rest, " "))
            continue;
        if (may_close && span_skip(rest, "]")) {
            end = rest->at;
            if (!escaped)
                break;
        }
        escaped = character == '\\' && !escaped;
    }
    rest->at = end ? end : rest->at;
    return end != NULL;
}

static ALWAYS_INLINE TokenKind skip_word(Span *rest) {
    static const bool ends_word[256] = {
        [' '] = true,    ['\t'] = true, ['\n'] = true, ['\r'] = true, ['\f'] = true,
        ['\x1A'] = true, ['{'] = true,  [';'] = true,  ['['] = true,  ['('] = true,
        [')'] = true,    ['$'] = true,  ['*'] = true,
    };
    Span word = {rest->at, rest->at + 1};
    while (word.end < rest->end && !ends_word[(unsigned char)*word.end] && word.end[-1] != '.')
        word.end++;
    rest->at = word.end;
    const size_t length = span_length(word);
    if (length == 3 && word.at[1] == '-')
        return span_is(word, "1-0") || span_is(word, "0-1") ? TOKEN_RESULT : TOKEN_WORD;
    return length > 4 && (span_is(word, "1/2-1/2") || span_is(word, "½-½")) ? TOKEN_RESULT
                                                                            : TOKEN_WORD;
}

/* The next token that is not a comment. */
static ALWAYS_INLINE Token take_token(Span *rest) {
    const char *first = rest->at;
    for (span_skip_blanks(rest); rest->at < rest->end; span_skip_blanks(rest)) {
        const char *start = rest->at;
        TokenKind kind = TOKEN_WORD;
        /* A % makes a comment only at a line's start, where a byte order mark takes no room. */
        if (*start == ';' ||
            (*start == '%' && (start == first || is_line_end(start[-1]) || start[-1] == '\xBF'))) {
            while (rest->at < rest->end && !is_line_end(*rest->at))
                rest->at++;
            continue;
        }
        if (*start == '{') {
            if (skip_comment(rest))
                continue;
            kind = TOKEN_BROKEN_COMMENT;
        } else if (*start == '[') {
            kind = skip_tag(rest) ? TOKEN_TAG : TOKEN_BROKEN_TAG;
        } else if (*start == '(' || *start == ')' || *start == '*') {
            kind = *start == '(' ? TOKEN_OPEN : *start == ')' ? TOKEN_CLOSE : TOKEN_RESULT;
            rest->at++;
        } else {
            kind = skip_word(rest);
        }
        return (Token){kind, {start, rest->at}};
    }
    return (Token){TOKEN_END, *rest};
}

static Span name_of(Span tag) {
    tag.at++;
    span_skip_blanks(&tag);
    Span name = {tag.at, tag.at};
    while (name.end != tag.end && *name.end > ' ' && *name.end != '"')
        name.end++;
    return name;
}

static bool is_tag(Token token) {
    return token.kind == TOKEN_TAG || token.kind == TOKEN_BROKEN_TAG;
}

bool pgn_next_game(const char *text, size_t length, size_t *start, size_t *end) {
    Span rest = {text + *end, text + length};
    Token token = take_token(&rest);
    if (token.kind == TOKEN_END)
        return false;
    *start = (size_t)(token.text.at - text);

    /* A game of nothing but tags ends where its first tag comes again. */
    const Span first_name = name_of(token.text);
    while (is_tag(token)) {
        *end = (size_t)(token.text.end - text);
        token = take_token(&rest);
        const Span name = is_tag(token) ? name_of(token.text) : (Span){0};
        if (name.at && span_length(name) == span_length(first_name) &&
            memcmp(name.at, first_name.at, span_length(name)) == 0)
            return true;
    }
    for (size_t depth = 0; token.kind != TOKEN_END && !is_tag(token);) {
        *end = (size_t)(token.text.end - text);
        if (token.kind == TOKEN_RESULT && depth == 0)
            break;
        depth += token.kind == TOKEN_OPEN;
        depth -= token.kind == TOKEN_CLOSE && depth > 0;
        token = take_token(&rest);
    }
    return true;
}

typedef struct {
    Span rest;
    Token token; /* the one in hand, and so the one at fault */
    Chess now;   /* after the line's moves */
    bool has_fen;
    Opening *line;
    Error *error;
} Reader;

/* False if it does not fit, or holds a NUL. */
static bool copy_span(Span span, char *buffer, size_t size) {
    if (span_length(span) >= size || memchr(span.at, '\0', span_length(span)))
        return false;
    *(char *)mempcpy(buffer, span.at, span_length(span)) = '\0';
    return true;
}

static bool is_among(const char *name, const char *const *names) {
    while (*names && !str_same_name(name, *names))
        names++;
    return *names != NULL;
}

/* Engines have fixed room for pieces, and some exit if they are given more. */
static bool check_material(const Chess *position, Error *error) {
    for (unsigned side = WHITE; side <= BLACK; side++) {
        const uint64_t own = position->sides[side];
        const uint64_t queens = position->diagonals & position->straights;
        const uint64_t kinds[] = {position->knights, position->diagonals ^ queens,
                                  position->straights ^ queens, queens};
        unsigned pawns = bits_count(own & position->pawns);
        for (size_t i = 0; i < COUNT_OF(kinds); i++) {
            const unsigned count = bits_count(own & kinds[i]);
            const unsigned usual = i + 1 < COUNT_OF(kinds) ? 2 : 1;
            pawns += count > usual ? count - usual : 0;
        }
        if (pawns > 8)
            return FAIL_INPUT(error,
                              "%s has %u pawns and promoted pieces, where a game has 8 at most",
                              chess_side_name(side), pawns);
    }
    return true;
}

static bool read_tag(Reader *reader) {
    static const char *const usual[] = {"",  "?", "standard", "normal", "chess", "from position",
                                        NULL};
    static const char *const shuffled[] = {"chess960",      "chess 960",      "960",
                                           "frc",           "dfrc",           "fischerandom",
                                           "fischerrandom", "fischer random", NULL};
    const Span tag = reader->token.text;
    const Span name = name_of(tag);
    const char *last_quote = memrchr(name.end, '"', (size_t)(tag.end - name.end));
    Span quoted = {name.end, last_quote ? last_quote : name.end};
    span_skip_blanks(&quoted);
    if (reader->token.kind != TOKEN_TAG || !span_skip(&quoted, "\""))
        return FAIL_INPUT(reader->error, "%.*s is not a tag; write it as [Name \"value\"]",
                          SPAN_SHOWN(tag));
    if (!span_is(name, "FEN") && !span_is(name, "Variant"))
        return true;
    char value[2 * FEN_SIZE];
    if (!copy_span(quoted, value, sizeof value))
        return FAIL_INPUT(reader->error, "the %.*s tag is too long, or is not text",
                          SPAN_SHOWN(name));
    if (span_is(name, "Variant")) {
        const char *variant = str_trim(value);
        if (is_among(variant, shuffled))
            return reader->now.is_960 ||
                   FAIL_INPUT(reader->error,
                              "this is Chess960, for which the game is chess:variant=960");
        return is_among(variant, usual) ||
               FAIL_INPUT(reader->error, "the variant \"%.40s\" is neither chess nor Chess960",
                          variant);
    }
    if (reader->has_fen)
        return FAIL_INPUT(reader->error, "this game has a second FEN tag; end each game with *");
    reader->has_fen = true;
    return (fen_parse(value, reader->now.is_960, &reader->now, reader->error) &&
            check_material(&reader->now, reader->error)) ||
           FAIL_WITHIN(reader->error, "in the FEN tag: ");
}

/* A move's number, a numeric annotation, a judgement such as !? or +/-, or a half of "e.p.". */
static bool is_aside(const char *word) {
    const char *number = word + (*word == '$');
    const char *after = number + strspn(number, "0123456789");
    const bool castles = *word == '0' && word[1] == '0';
    return (!after[strspn(after, ".")] && !castles) ||
           (!word[strspn(word, "!?+-=/#")] && strcmp(word, "--") != 0) || strcmp(word, "e.") == 0 ||
           strcmp(word, "p.") == 0 || strcmp(word, "…") == 0;
}

static bool read_word(Reader *reader) {
    Opening *line = reader->line;
    char word[24];
    if (!copy_span(reader->token.text, word, sizeof word))
        return FAIL_INPUT(reader->error, "\"%.*s\" is not a move; is this a PGN file?",
                          SPAN_SHOWN(reader->token.text));
    if (line->count >= 2 && reader->now.turn.side == WHITE && strcmp(word, "1.") == 0)
        return FAIL_INPUT(reader->error, "the moves start again at 1; end each game with *");
    if (is_aside(word))
        return true;
    /* A word stops at its first dot, so this much of "e.p." may cling to a move. */
    const size_t length = strlen(word);
    if (length > 2 && strcmp(word + length - 2, "e.") == 0)
        word[length - 2] = '\0';
    if (reader->now.turn.phase == PHASE_OVER)
        return FAIL_INPUT(reader->error, "\"%s\" comes after the game has ended by %s", word,
                          chess_ending_names[chess_ending(&reader->now)]);
    Move move = 0;
    if (!notation_parse_san(&reader->now, word, &move, reader->error))
        return FAIL_WITHIN(reader->error, "move %d: ", reader->now.move_number);
    line->moves = memory_reserve(line->moves, &line->capacity, line->count + 1, sizeof move);
    line->moves[line->count++] = move;
    chess_apply(&reader->now, move);
    return true;
}

/* Without tags, numbers or results, nothing says whether a new line is a new game. */
static bool has_bare_lines(Span rest) {
    const Span whole = rest;
    for (Token token; (token = take_token(&rest)).kind != TOKEN_END;)
        if (token.kind != TOKEN_WORD || token.text.end[-1] == '.')
            return false;
    return memchr(whole.at, '\n', span_length(whole));
}

static bool read_game(Reader *reader, size_t most_moves) {
    static const char *const flaws[] = {[TOKEN_TAG] = "a tag comes after the moves",
                                        [TOKEN_BROKEN_TAG] = "a tag comes after the moves",
                                        [TOKEN_CLOSE] = "a ) closes no variation",
                                        [TOKEN_BROKEN_COMMENT] = "the { of a comment has no }"};
    if (has_bare_lines(reader->rest))
        return FAIL_INPUT(reader->error,
                          "these lines may be one game or several; end each game with *");
    while (is_tag(reader->token = take_token(&reader->rest)))
        if (!read_tag(reader))
            return false;
    *(Chess *)&reader->line->start = reader->now;
    for (; reader->line->count < most_moves; reader->token = take_token(&reader->rest)) {
        const TokenKind kind = reader->token.kind;
        if (kind == TOKEN_END || kind == TOKEN_RESULT)
            break;
        if (flaws[kind])
            return FAIL_INPUT(reader->error, "%s", flaws[kind]);
        if (kind == TOKEN_WORD && !read_word(reader))
            return false;
        for (size_t depth = kind == TOKEN_OPEN; depth > 0;) {
            const TokenKind within = take_token(&reader->rest).kind;
            if (within == TOKEN_END)
                return FAIL_INPUT(reader->error, "the ( of a variation has no )");
            depth = depth + (within == TOKEN_OPEN) - (within == TOKEN_CLOSE);
        }
    }
    return true;
}

bool pgn_read(const Rules *rules, BookEntry *entry, Opening *opening, Error *error) {
    const Span text = {entry->text, entry->text + entry->length};
    Reader reader = {
        text, {.text = text}, *chess(&rules->initial), .line = opening, .error = error};
    if (read_game(&reader, entry->most_moves))
        return true;
    entry->lines_before = 0;
    for (const char *at = entry->text; at < reader.token.text.at; at++)
        entry->lines_before += *at == '\n' || (*at == '\r' && at[1] != '\n');
    return false;
}

static bool read_epd(const Rules *rules, BookEntry *entry, Opening *opening, Error *error) {
    Chess *start = (Chess *)&opening->start;
    return fen_parse_epd(entry->text, entry->length, chess(&rules->initial)->is_960, start,
                         error) &&
           check_material(start, error);
}

/* PGN begins with a tag, a comment, a move's number or a move. */
const BookFormat *chess_book_format(const char *text, size_t size) {
    static const BookFormat epd = {book_next_line, read_epd};
    static const BookFormat pgn = {pgn_next_game, pgn_read};
    static const char *const beginnings[] = {"[", "{", ";", "%", "1."};
    Span rest = {text, text + size};
    span_skip_blanks(&rest);
    for (size_t i = 0; i < COUNT_OF(beginnings); i++)
        if (span_skip(&rest, beginnings[i]))
            return &pgn;
    const Chess start = chess_start(CHESS_USUAL_START, false);
    char word[NOTATION_SIZE];
    return copy_span(take_token(&rest).text, word, sizeof word) &&
                   notation_parse_san(&start, word, &(Move){0}, &(Error){0})
               ? &pgn
               : &epd;
}
