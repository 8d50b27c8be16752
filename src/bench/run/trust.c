#include "bench/run/trust.h"

#include <fcntl.h>
#include <inttypes.h>
#include <uuid/uuid.h>

/* Of two processes that make one at once, the first wins. */
static void make_key(const char *path) {
    AUTO_FREE char *draft = str_format("%s.XXXXXX", path);
    AUTO_CLOSE const int file =
        file_make_parents(path, &(Error){0}) ? mkostemp(draft, O_CLOEXEC) : -1;
    uuid_t key;
    uuid_generate_random(key);
    if (write(file, key, sizeof key) == sizeof key)
        (void)!link(draft, path);
    unlink(draft);
}

static bool read_key(bool make, uuid_t key) {
    const char *state = getenv("XDG_STATE_HOME");
    const char *home = getenv("HOME");
    AUTO_FREE char *path = state && *state == '/' ? file_path_in(state, "arena/key")
                           : home && *home == '/' ? file_path_in(home, ".local/state/arena/key")
                                                  : NULL;
    if (path && make && access(path, F_OK) != 0)
        make_key(path);
    AUTO_CLOSE const int file = path ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    return read(file, key, sizeof(uuid_t)) == sizeof(uuid_t);
}

/* Of all that decides what is run, and where. A name-based UUID is a cut-down SHA-1 of its
 * namespace, which is the key, and the text. Returns false if there is no key. */
static bool sign(const Run *run, bool make_a_key, char signature[UUID_SIZE]) {
    uuid_t key;
    *signature = '\0';
    if (!read_key(make_a_key, key))
        return false;
    const Plan *plan = &run->plan;
    json_t *texts =
        json_pack("[o o o o]", json_from_text(run->uuid), json_from_text(plan->game_source),
                  json_from_text(plan->directory), json_from_text(plan->sandbox_read));
    for (const PlayerPlan *player = plan->players; player < plan->players + 2; player++) {
        const char *const parts[] = {player->spec,        player->directory,
                                     player->options,     player->rev,
                                     player->build,       player->source,
                                     player->cache_entry, player->sandbox ? "confined" : NULL};
        for (size_t i = 0; i < COUNT_OF(parts); i++)
            json_array_append_new(texts, json_from_text(parts[i]));
    }
    AUTO_FREE char *text = json_to_line(texts);
    uuid_t hash;
    uuid_generate_sha1(hash, key, text, strlen(text));
    uuid_unparse_lower(hash, signature);
    return true;
}

void trust_sign(Run *run) {
    sign(run, true, run->signature);
}

static bool is_own(const Run *run) {
    char signature[UUID_SIZE];
    return sign(run, false, signature) && str_equal(signature, run->signature);
}

static void list_commands(const Plan *plan, bool with_players, Text *list) {
    if (plan->game_source)
        text_format(list, "; \"%s\", in %s", plan->game_source,
                    plan->directory ? plan->directory : ".");
    for (const PlayerPlan *player = plan->players; with_players && player < plan->players + 2;
         player++) {
        if (!spec_is_built_in(player->spec) || player->build || player->source)
            text_format(list, "; \"%s\", in %s", player->spec, plan_folder_of(plan, player));
        if (player->build)
            text_format(list, ", built by \"%s\"", player->build);
    }
}

bool trust_may_pick(const Run *run) {
    AUTO(Text) commands = {0};
    list_commands(&run->plan, true, &commands);
    return *run->signature ? is_own(run) : commands.length == 0;
}

bool trust_check(const Run *run, bool with_players, Error *error) {
    AUTO(Text) commands = {0};
    list_commands(&run->plan, with_players, &commands);
    return commands.length == 0 || is_own(run) ||
           FAIL_INPUT(error,
                      "you did not play run %" PRId64
                      " here; add --trust if this is safe to run:%s",
                      run->id, commands.bytes + 1);
}
