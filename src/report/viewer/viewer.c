#include "report/viewer/viewer.h"

#include "engine/game/registry.h"

static json_t *frame_of(const Game *game, const State *state) {
    json_t *frame = json_pack("{so si}", "position", json_from_text(state_text(game, state).text),
                              "side", state->turn.side);
    if (!game_accessories(game)->script) {
        AUTO(Text) picture = {0};
        game->draw(game, state, &picture);
        json_put(frame, "picture", json_from_text(text_string(&picture)));
    }
    return frame;
}

static json_t *move_json(const Game *game, const Ply *ply, Move move) {
    return json_from_text(move_text(game, &ply->before, move).text);
}

static json_t *frames_of(const ViewedGame *viewed) {
    const Game *game = viewed->game;
    json_t *frames = json_array();
    for (size_t i = 0; i < viewed->transcript->count; i++) {
        const Ply *ply = &viewed->transcript->plies[i];
        json_t *frame = frame_of(game, &ply->before);
        json_put(frame, "move", move_json(game, ply, ply->move));
        const MoveNote note = viewed->hides_notes[ply->role] ? (MoveNote){0} : ply->note;
        if (note.present)
            json_put(frame, "time", json_string(number_duration(note.seconds).text));
        if (note.scored)
            json_put(frame, "score", json_integer(note.score));
        if (note.depth > 0)
            json_put(frame, "depth", json_integer(note.depth));
        if (viewed->reviews && viewed->reviews[i].verdict) {
            json_put(frame, "verdict", json_string(viewed->reviews[i].verdict));
            json_put(frame, "best", move_json(game, ply, viewed->reviews[i].best));
            json_put(frame, "cost", json_real(viewed->reviews[i].cost));
        }
        json_array_append_new(frames, frame);
    }
    json_array_append_new(frames, frame_of(game, &viewed->transcript->end));
    return frames;
}

static json_t *result_of(const ViewedGame *viewed) {
    const GameResult *result = &viewed->stored->record.result;
    const int points = abs(result->points);
    AUTO(Text) words = {0};
    if (result->forfeiter != ROLE_NONE)
        text_format(&words, "%s forfeits: %s. ", viewed->names[result->forfeiter],
                    cause_name(viewed->stored->violation.cause));
    if (points == 0)
        text_add(&words, "A draw");
    else
        text_format(&words, "%s wins", viewed->names[result->points > 0 ? ROLE_A : ROLE_B]);
    if (points != 0 && !isnan(result->margin))
        text_format(&words, " by %g", fabsf(result->margin));
    else if (points != 0 && viewed->game->most_points > 1)
        text_format(&words, " %d point%s", points, points == 1 ? "" : "s");
    if (result->forfeiter == ROLE_NONE &&
        !str_equal(viewed->stored->ending, ending_name(NULL, ENDING_RULES)))
        text_format(&words, " (%s)", viewed->stored->ending);
    text_add_char(&words, '.');
    return json_from_text(words.bytes);
}

static json_t *details_of(const ViewedGame *viewed) {
    const Violation *violation = &viewed->stored->violation;
    if (!viewed->with_evidence || viewed->stored->record.result.forfeiter == ROLE_NONE)
        return json_null();
    return json_pack("{so so so so}", "Why", json_from_text(violation->reason), "Its reply",
                     json_from_text(violation->reply), "The last lines to it (>) and from it (<)",
                     json_from_text(violation->exchanges), "Its stderr",
                     json_from_text(violation->log));
}

static void add_game(Page *page, const ViewedGame *viewed) {
    Text *html = &page->body;
    const char *board = game_accessories(viewed->game)->script;
    page->has_games = true;
    if (page->kind == PAGE_GAME)
        html_add(&page->title, "%s", viewed->title);
    if (board && !strstr(text_string(&page->boards), board))
        text_format(&page->boards, "\"%s\": %s,", viewed->game->name, board);
    const Role first = referee_role(viewed->stored->index, 0);
    AUTO_FREE char *opening = transcript_opening_words(viewed->game, viewed->transcript);
    AUTO_FREE char *data = json_to_line(json_pack(
        "{ss* s[oo] so so so so so}", "board", board ? viewed->game->name : NULL, "names",
        json_from_text(viewed->names[first]), json_from_text(viewed->names[!first]), "opening",
        json_from_text(*opening ? opening : NULL), "frames", frames_of(viewed), "result",
        result_of(viewed), "details", details_of(viewed), "judge", json_from_text(viewed->judge)));
    html_add(
        html,
        "<div class='card viewer' tabindex=-1><h3>%s</h3><noscript>Stepping through the game needs "
        "JavaScript.</noscript><script type=application/json>",
        viewed->title);
    for (const char *at = data; *at; at++) /* only a '<' can end a script early */
        *at == '<' ? text_add(html, "\\u003c") : text_add_char(html, *at);
    text_add(html, "</script></div>\n");
}

typedef struct {
    Page *page;
    ViewedGame viewed;
    Replay replay;
} Showing;

static bool show(void *context, const StoredGame *stored, Error *error) {
    Showing *showing = context;
    if (!replay_stored_game(&showing->replay, stored, error))
        return false;
    showing->viewed.game = showing->replay.rules.game;
    showing->viewed.stored = stored;
    showing->viewed.transcript = &showing->replay.transcript;
    add_game(showing->page, &showing->viewed);
    return true;
}

bool viewer_add_stored(Page *page, ViewedGame viewed, const Runner *runner, const Run *run,
                       Store *store, GameFilter filter, Error *error) {
    Showing showing = {page, .viewed = viewed};
    filter.run = run->id;
    filter.limit = 1;
    const bool ok = replay_open(&showing.replay, runner, run, error) &&
                    store_each_game(store, &filter, show, &showing, error);
    replay_close(&showing.replay);
    return ok;
}

bool viewer_write_page(const ViewedGame *viewed, const char *path, Error *error) {
    AUTO(Page) page = {PAGE_GAME, .user_named = true};
    add_game(&page, viewed);
    return page_write(&page, path, NULL, error);
}
