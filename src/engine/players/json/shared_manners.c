/* What `arena verify --player` tries on a program that wants "many". */
#include "engine/players/json/shared_player.h"
#include "engine/referee/guard.h"
#include "engine/referee/player_check.h"

enum { GAMES = 8 };

/* Plays `count` games at once, from number `first`, and adds up their hashes. */
static bool play_together(SharedPlayer *shared, Referee *referees, size_t first, size_t count,
                          uint64_t *hashes, Violation *violation) {
    Channel *const channels[2] = {&shared_program(shared)->base.channel};
    for (size_t begun = 0, over = 0; over < count;) {
        Referee *referee = begun < count ? &referees[first + begun++] : shared_receive(shared);
        if (shared->guard.phase == GUARD_BROKEN) {
            *violation = shared->guard.violation;
            return false;
        }
        if (!referee) {
            shared_send(shared);
            channel_await_either(channels, NULL);
            continue;
        }
        const uint64_t index = (uint64_t)(referee - referees);
        Guard *guard = &referee->guards[ROLE_A];
        if (!guard->player)
            guard_init(guard, seat_new(shared, index, &referee->record.state, referee),
                       referee->rules->game);
        GameResult result = {0};
        referee_play(referee, index, NULL, &result);
        if (referee->culprit != ROLE_NONE) {
            *violation = referee->violation;
            return false;
        }
        referee->waits ? seat_submit(guard->player) : guard_free(guard);
        over += !referee->waits;
        *hashes += result.hash;
    }
    return true;
}

bool shared_try_manners(const Entrant *entrant, Manners *manners, Error *error) {
    AUTO(Guard) guard = {0};
    SharedPlayer *shared =
        guard_open(&guard, entrant, &(Error){0}) ? shared_adopt(&guard, entrant) : NULL;
    if (!shared)
        return guard.named || cause_forfeits(guard.violation.cause) ||
               violation_to_error(&guard.violation, entrant->name, error);
    AUTO(Entrant) *opponent = entrant_open("random", entrant->rules, NULL, error);
    AUTO_FREE Referee *referees = memory_new(GAMES, sizeof *referees);
    for (size_t i = 0; i < GAMES; i++)
        referee_init(&referees[i], entrant, opponent, 1);
    Manner *many = &manners->items[manners->count++];
    *many =
        (Manner){.title = "plays many games at once", .stake = "its matches will be slow, or lost"};
    uint64_t together = 0;
    uint64_t singly = 0;
    many->kept = play_together(shared, referees, 0, GAMES, &together, &many->violation);
    for (size_t i = 0; many->kept && i < GAMES; i++)
        many->kept = play_together(shared, referees, i, 1, &singly, &many->violation);
    if (many->kept)
        manners->items[manners->count++] =
            (Manner){"plays the same games one at a time",
                     "its matches will not repeat",
                     true,
                     together == singly,
                     {CAUSE_BAD_REPLY,
                      .reason = "its moves depend on more than the game so far and its seed"}};
    for (size_t i = 0; i < GAMES; i++)
        referee_free(&referees[i]);
    shared_free(shared);
    return true;
}
