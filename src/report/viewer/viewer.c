#include "report/viewer/viewer.h"

#include "base/output.h"
#include "engine/game/registry.h"
#include "report/page.h"

EMBED_TEXT(viewer_style, "src/report/viewer/viewer.css");
EMBED_TEXT(viewer_script, "src/report/viewer/viewer.js");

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
        if (ply->note.present)
            json_put(frame, "time", json_string(number_duration(ply->note.seconds).text));
        if (ply->note.scored)
            json_put(frame, "score", json_integer(ply->note.score));
        if (ply->note.depth > 0)
            json_put(frame, "depth", json_integer(ply->note.depth));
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

void viewer_add_game(Viewer *viewer, Text *html, const ViewedGame *viewed) {
    const char *board = game_accessories(viewed->game)->script;
    if (board && !strstr(text_string(&viewer->boards), board))
        text_format(&viewer->boards, "\"%s\": %s,", viewed->game->name, board);
    viewer->used = true;
    const Role first = referee_role(viewed->stored->index, 0);
    AUTO_FREE char *opening = transcript_opening_words(viewed->game, viewed->transcript);
    AUTO_FREE char *data = json_to_line(json_pack(
        "{ss* s[oo] so so so so so}", "board", board ? viewed->game->name : NULL, "names",
        json_from_text(viewed->names[first]), json_from_text(viewed->names[!first]), "opening",
        json_from_text(*opening ? opening : NULL), "frames", frames_of(viewed), "result",
        result_of(viewed), "details", details_of(viewed), "judge", json_from_text(viewed->judge)));
    html_add(html,
             "<div class=viewer tabindex=-1><h3>%s</h3><noscript>Stepping through the game needs "
             "JavaScript.</noscript><script type=application/json>",
             viewed->title);
    for (const char *at = data; *at; at++) /* only a '<' can end a script early */
        *at == '<' ? text_add(html, "\\u003c") : text_add_char(html, *at);
    text_add(html, "</script></div>\n");
}

void viewer_finish(Viewer *viewer, Text *html) {
    if (viewer->used)
        text_format(html,
                    "<style>\n%s</style>\n<script>\n\"use strict\";\n{\nconst boards = "
                    "{%s};\n%s}\n</script>\n",
                    viewer_style, text_string(&viewer->boards), viewer_script);
    text_free(&viewer->boards);
}

bool viewer_write_page(const ViewedGame *viewed, const char *path, Error *error) {
    AUTO(Text) html = {0};
    html_add(&html,
             HTML_START
             "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; "
             "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
             "<title>%s</title></head><body style='margin: 0 12px; background: #f8f7f3'>\n",
             viewed->title);
    Viewer viewer = {0};
    viewer_add_game(&viewer, &html, viewed);
    viewer_finish(&viewer, &html);
    text_add(&html, "</body></html>\n");
    static const FileKind file = {"a page that arena wrote", .start = HTML_START};
    return output_write(path, &file, html.bytes, html.length, error);
}
