#include "bench/match/trust.h"

#include "base/file.h"
#include "base/str.h"

#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

/* To be freed; NULL if the user has no home. */
static char *list_path(void) {
    const char *state = getenv("XDG_STATE_HOME");
    const char *home = getenv("HOME");
    if (state && *state == '/')
        return file_path_in(state, "arena/played");
    return home && *home == '/' ? file_path_in(home, ".local/state/arena/played") : NULL;
}

/* The whole text, and no hash of it, which a sender might match. */
static char *line_for(const Run *run) {
    const MatchSpec *spec = &run->spec;
    char *json =
        json_to_line(json_pack("[oooo]", json_from_text(run->uuid), json_from_text(spec->game),
                               json_from_text(spec->game_source), json_from_text(spec->directory)));
    char *line = str_format("%s\n", json);
    free(json);
    return line;
}

void trust_note_played(const Run *run) {
    char *path = run->spec.game_source ? list_path() : NULL;
    const int list = path && file_make_parents(path, &(Error){0})
                         ? open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600)
                         : -1;
    free(path);
    if (list < 0)
        return;
    char *line = line_for(run);
    dprintf(list, "%s", line);
    free(line);
    close(list);
}

static bool was_played(const Run *run) {
    char *path = list_path();
    FILE *list = path ? fopen(path, "re") : NULL;
    free(path);
    if (!list)
        return false;
    char *wanted = line_for(run);
    char *line = NULL;
    bool found = false;
    for (size_t room = 0; !found && getline(&line, &room, list) > 0;)
        found = str_equal(line, wanted);
    free(line);
    free(wanted);
    fclose(list);
    return found;
}

bool trust_lend(Run *run, GameLoader *loader, bool insists, Error *error) {
    const MatchSpec *spec = &run->spec;
    if (spec->game_source && !insists && !was_played(run))
        return FAIL_INPUT(error,
                          "you did not play run %" PRId64 " here; add --trust if its game is safe "
                          "to run: \"%s\", in %s",
                          run->id, spec->game_source, spec->directory ? spec->directory : ".");
    /* Without a source, a command where the name belongs would pass for what a user wrote. */
    run->spec.loader = spec->game_source ? loader : NULL;
    return true;
}
