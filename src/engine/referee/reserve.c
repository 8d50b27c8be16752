#include "engine/referee/reserve.h"

#include "base/lock.h"
#include "engine/referee/builtin.h"
#include "engine/referee/entrant.h"

static const Entrant nobody;

static void put(Reserve *reserve, KeptPlayer kept) {
    if (kept.trail)
        kept.trail->users++;
    AUTO_LOCK(&reserve->lock);
    vector_add(&reserve->kept, kept);
}

/* The latest of that kind; or if `kind` is 0, the oldest of any, while more than `left` remain. */
static Player *take(Reserve *reserve, uint64_t kind, size_t left) {
    AUTO_LOCK(&reserve->lock);
    KeptPlayer *items = reserve->kept.items;
    size_t after = kind ? reserve->kept.count : reserve->kept.count > left;
    while (kind && after > 0 && items[after - 1].kind != kind)
        after--;
    const KeptPlayer kept = after ? items[after - 1] : (KeptPlayer){0};
    if (after)
        memmove(items + after - 1, items + after, (reserve->kept.count-- - after) * sizeof *items);
    if (!kind && reserve->kept.count == 0)
        vector_free(&reserve->kept);
    if (kept.trail)
        kept.trail->users--;
    return kept.player;
}

static bool drop_oldest(Reserve *reserve, size_t left) {
    Player *player = take(reserve, 0, left);
    if (player)
        player->methods->destroy(player);
    return player != NULL;
}

bool reserve_empty(Reserve *reserve) {
    bool had_any = false;
    while (reserve && drop_oldest(reserve, 0))
        had_any = true;
    return had_any;
}

/* ---- Programs ---- */

/* All that a program is started with. */
static uint64_t kind_of(const Entrant *entrant) {
    const EntrantSettings *settings = &entrant->settings;
    const char *const texts[] = {entrant->name,       entrant->spec,     entrant->rules->spec,
                                 settings->directory, settings->options, settings->version,
                                 settings->kept_lines};
    uint64_t hash =
        hash_add(settings->confinement.memory, time_control_is_timed(&settings->control));
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        hash = hash_string(hash_mix(hash), texts[i] ? texts[i] : "");
    return hash | 1;
}

/* NULL if it must have new programs. A confined one would meet one match's dice in the next. */
static Reserve *reserve_of(const Entrant *entrant) {
    const bool keeps =
        entrant->strategy->separate && !entrant_is_confined(entrant) && !entrant->settings.restarts;
    return keeps ? entrant->settings.reserve : NULL;
}

Player *reserve_take_program(const Entrant *entrant, Error *error) {
    Reserve *reserve = reserve_of(entrant);
    for (Player *player = NULL; reserve && (player = take(reserve, kind_of(entrant), 0));) {
        if (player->methods->move_to(player, entrant))
            return player;
        player->methods->destroy(player);
    }
    return entrant_create_player(entrant, error);
}

/* 0 if it is not there. */
static double figure_in(const char *path, const char *label) {
    AUTO_FREE char *text = proc_read("%s", path);
    const char *found = strstr(text, label);
    return found ? strtod(found + strlen(label), NULL) : 0;
}

/* Of the machine's, or of its container's. */
static bool has_half_of_memory(void) {
    const double most = figure_in("/sys/fs/cgroup/memory.max", "");
    return 2 * figure_in("/proc/meminfo", "MemAvailable:") >
               figure_in("/proc/meminfo", "MemTotal:") &&
           (most == 0 || 2 * figure_in("/sys/fs/cgroup/memory.stat", "anon ") < most);
}

void reserve_keep_program(const Entrant *entrant, Player *player) {
    Reserve *reserve = reserve_of(entrant);
    if (!reserve || !player->methods->move_to || !player->methods->move_to(player, &nobody)) {
        player->methods->destroy(player);
        return;
    }
    put(reserve, (KeptPlayer){kind_of(entrant), player, entrant->settings.trail});
    while (drop_oldest(reserve, has_half_of_memory() ? RESERVE_PROGRAMS_MAX : 0))
        continue;
}

/* ---- Built-in players ---- */

typedef struct {
    Builtin base;
    Reserve *reserve;
} Borrower;

static bool borrower_turn(Player *player, const Request *request, Reply *reply,
                          Violation *violation) {
    Borrower *self = (Borrower *)player;
    const Entrant *entrant = self->base.entrant;
    Error error;
    Player *lent = take(self->reserve, entrant->fingerprint | 1, 0);
    if (!lent && !(lent = entrant->strategy->create(entrant, &error)))
        return FAIL_VIOLATION(violation, CAUSE_SHORTAGE, "%.500s", error.message);
    ((Builtin *)lent)->rng = self->base.rng;
    const bool ok = lent->methods->turn(lent, request, reply, violation);
    self->base.rng = ((Builtin *)lent)->rng;
    put(self->reserve, (KeptPlayer){entrant->fingerprint | 1, lent, NULL});
    return ok;
}

Player *reserve_new_borrower(Reserve *reserve, const Entrant *entrant) {
    static const PlayerMethods methods = BUILTIN_METHODS(borrower_turn, builtin_destroy);
    Borrower *self = builtin_new(sizeof *self, &methods, entrant);
    self->reserve = reserve;
    return noise_add(&self->base.player, entrant);
}
