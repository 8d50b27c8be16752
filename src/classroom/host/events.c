#include "classroom/host/host_internal.h"

json_t *event_one_game(Host *host, Error *error) {
    Contestant *client = &host->contestants[0];
    Contestant *local = host_add_local(host, host->plan->config.local, "Lou", error);
    HostedGame game;
    if (!local || !hosted_game_play(host, local, client, &game, error))
        return NULL;
    if (client->cheated) {
        Contestant *stand_in = host_add_local(host, "random", "Malnati", error);
        if (!stand_in || !hosted_game_play_on(host, &game, stand_in, error))
            return NULL;
    }
    return json_pack("{so}", "winner-name", json_from_text(game.winner->name));
}

/* `beat[i * count + j]` says that i won its game with j. A cheat keeps none of its wins, and every
 * honest player has one over it. */
static size_t count_wins(const Host *host, const bool *beat, size_t player) {
    size_t wins = 0;
    for (size_t other = 0; other < host->count && !host->contestants[player].cheated; other++)
        wins += beat[player * host->count + other] || host->contestants[other].cheated;
    return wins;
}

/* Most wins first, and then in order of arrival. */
static json_t *standings(const Host *host, const bool *beat) {
    json_t *table = json_array();
    for (size_t losses = 0; losses < host->count; losses++) {
        const size_t wins = host->count - 1 - losses;
        for (size_t player = 0; player < host->count; player++)
            if (count_wins(host, beat, player) == wins)
                json_array_append_new(
                    table, json_pack("[o o o]", json_from_text(host->contestants[player].name),
                                     json_from_count(wins), json_from_count(losses)));
    }
    return table;
}

json_t *event_round_robin(Host *host, Error *error) {
    const size_t count = host->count;
    Contestant *players = host->contestants;
    bool *beat = memory_new(count * count, sizeof *beat);
    bool ok = true;
    for (size_t one = 0; one < count; one++) {
        for (size_t other = one + 1; ok && other < count; other++) {
            HostedGame game;
            ok = hosted_game_play(host, &players[one], &players[other], &game, error);
            beat[game.winner == &players[one] ? one * count + other : other * count + one] = true;
        }
    }
    json_t *table = ok ? standings(host, beat) : NULL;
    free(beat);
    return table;
}

static bool pad_with_fillers(Host *host, Error *error) {
    for (size_t number = 1; host->count & (host->count - 1); number++) {
        char name[32];
        snprintf(name, sizeof name, "Filler %zu", number);
        if (!host_add_local(host, "random", name, error))
            return false;
    }
    return true;
}

/* The first half of the field meets the second, so no two fillers meet in the first round. */
json_t *event_elimination(Host *host, Error *error) {
    Contestant *field[HOST_CLIENTS_MAX] = {host->contestants};
    if (!pad_with_fillers(host, error))
        return NULL;
    for (size_t i = 1; i < host->count; i++)
        field[i] = &host->contestants[i];
    for (size_t half = host->count / 2; half > 0; half /= 2) {
        for (size_t i = 0; i < half; i++) {
            HostedGame game;
            if (!hosted_game_play(host, field[i], field[half + i], &game, error))
                return NULL;
            field[i] = game.winner;
        }
    }
    const bool has_champion = field[0]->entrant->strategy->outside && !field[0]->cheated;
    return has_champion ? json_from_text(field[0]->name) : json_false();
}
