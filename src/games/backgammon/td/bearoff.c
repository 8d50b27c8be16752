#include "games/backgammon/td/bearoff.h"

#include <math.h>

enum { FACES = 6, FIRST_FULL = BEAROFF_POSITIONS - BEAROFF_FULL };

/* Positions are ordered by their checkers on the 1 point and above, then on the 2 point and above,
 * and so on. No step raises any of those counts, so every step leads to an earlier position. */
size_t bearoff_index(const uint8_t *checkers) {
    static const uint16_t before[HOME_END][CHECKERS + 1] = {
        {0, 1, 7, 28, 84, 210, 462, 924, 1716, 3003, 5005, 8008, 12376, 18564, 27132, 38760},
        {0, 1, 6, 21, 56, 126, 252, 462, 792, 1287, 2002, 3003, 4368, 6188, 8568, 11628},
        {0, 1, 5, 15, 35, 70, 126, 210, 330, 495, 715, 1001, 1365, 1820, 2380, 3060},
        {0, 1, 4, 10, 20, 35, 56, 84, 120, 165, 220, 286, 364, 455, 560, 680},
        {0, 1, 3, 6, 10, 15, 21, 28, 36, 45, 55, 66, 78, 91, 105, 120},
        {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15},
    };
    size_t index = 0;
    unsigned above = 0;
    UNROLLED (unsigned point = HOME_END; point > OFF; point--) {
        above += checkers[point];
        index += before[point - 1][above];
    }
    return index;
}

/* Turns a position into the one whose index is one higher. */
static void advance(uint8_t checkers[HOME_END + 1]) {
    unsigned rear = HOME_END;
    while (rear > OFF && !checkers[rear])
        rear--;
    if (rear > OFF && rear < HOME_END) {
        checkers[rear]--;
        checkers[rear + 1]++;
        return;
    }
    const uint8_t carried = checkers[HOME_END];
    checkers[HOME_END] = 0;
    for (rear = HOME_END - 1; rear > OFF && !checkers[rear];)
        rear--;
    checkers[rear]--;
    checkers[rear + 1] = carried + 1;
}

/* Where one step of each die can lead. */
typedef struct {
    size_t count[FACES];
    uint16_t to[FACES][HOME_END];
} Steps;

static Steps steps_from(uint8_t checkers[HOME_END + 1]) {
    Steps steps = {0};
    bool rearmost = true;
    for (unsigned from = HOME_END; from > OFF; from--) {
        if (!checkers[from])
            continue;
        for (unsigned die = 1; die <= (rearmost ? FACES : from); die++) {
            const unsigned to = from > die ? from - die : OFF;
            checkers[from]--, checkers[to]++;
            steps.to[die - 1][steps.count[die - 1]++] = (uint16_t)bearoff_index(checkers);
            checkers[from]++, checkers[to]--;
        }
        rearmost = false;
    }
    return steps;
}

/* The work towards one goal, which the positions before `first` have reached. */
typedef struct {
    size_t first;
    float *chances; /* a row for each position from `first` on */
    float means[BEAROFF_POSITIONS];
    uint16_t best[BEAROFF_POSITIONS][STEPS_MAX - 1][FACES]; /* after 1, 2 and 3 steps of a die */
} Goal;

/* The best end of a step of `die` and then `more` steps of `next`. */
static ALWAYS_INLINE uint16_t best_end(const Goal *goal, const Steps *steps, size_t die,
                                       size_t more, size_t next) {
    uint16_t best = 0;
    float lowest = INFINITY;
    for (size_t i = 0; i < steps->count[die]; i++) {
        const uint16_t to = steps->to[die][i];
        const uint16_t end = more ? goal->best[to][more - 1][next] : to;
        best = goal->means[end] < lowest ? end : best;
        lowest = goal->means[end] < lowest ? goal->means[end] : lowest;
    }
    return best;
}

static ALWAYS_INLINE void solve(Goal *goal, size_t rolls, size_t position, const Steps *steps) {
    float sums[BEAROFF_ROLLS] = {0};
    float mean = 0;
    for (size_t high = 0; high < FACES; high++) {
        for (size_t more = 0; more < STEPS_MAX - 1; more++)
            goal->best[position][more][high] = best_end(goal, steps, high, more, high);
        for (size_t low = 0; low <= high; low++) {
            const uint16_t one = best_end(goal, steps, high, low == high ? STEPS_MAX - 1 : 1, low);
            const uint16_t other = low == high ? one : best_end(goal, steps, low, 1, high);
            const size_t end = goal->means[other] < goal->means[one] ? other : one;
            const float ways = low == high ? 1 : 2;
            mean += ways * goal->means[end];
            if (end < goal->first)
                sums[0] += ways;
            else
                for (size_t n = 0; n < rolls; n++)
                    sums[n] += ways * goal->chances[(end - goal->first) * rolls + n];
        }
    }
    goal->means[position] = 1 + mean / 36;
    for (size_t n = 1; n < rolls; n++) /* what is dropped would be slow, subnormal numbers */
        goal->chances[(position - goal->first) * rolls + n] =
            sums[n - 1] < 1e-15F ? 0 : sums[n - 1] * (1.0F / 36);
}

void bearoff_compute(Bearoff *table) {
    AUTO_FREE Goal *goals = memory_new(2, sizeof *goals);
    goals[0].first = 1;
    goals[0].chances = table->all_off[1];
    goals[1].first = FIRST_FULL;
    goals[1].chances = table->first_off[0];
    table->all_off[0][0] = 1;
    uint8_t checkers[HOME_END + 1] = {[OFF] = CHECKERS};
    for (size_t position = 1; position < BEAROFF_POSITIONS; position++) {
        advance(checkers);
        const Steps steps = steps_from(checkers);
        solve(&goals[0], BEAROFF_ROLLS, position, &steps);
        if (position >= FIRST_FULL)
            solve(&goals[1], BEAROFF_FIRST_ROLLS, position, &steps);
    }
}

/* The chance that a side needs fewer rolls than the other plus `start` (1 if it rolls first). */
static float chance_sooner(const float *own, const float *other, size_t other_rolls, size_t start) {
    float done = 0;
    float chance = 0;
    for (size_t n = 1; n < other_rolls; n++) {
        done += own[n - 1 + start];
        chance += done * other[n];
    }
    return chance;
}

BearoffChances bearoff_chances(const Bearoff *table, const Board *board) {
    const size_t index[2] = {bearoff_index(board->checkers[MOVER]),
                             bearoff_index(board->checkers[WAITER])};
    float gammons[2] = {0};
    for (size_t side = MOVER; side <= WAITER; side++)
        if (index[!side] >= FIRST_FULL)
            gammons[side] = chance_sooner(table->all_off[index[side]],
                                          table->first_off[index[!side] - FIRST_FULL],
                                          BEAROFF_FIRST_ROLLS, side == WAITER);
    const float win = chance_sooner(table->all_off[index[MOVER]], table->all_off[index[WAITER]],
                                    BEAROFF_ROLLS, 0);
    return (BearoffChances){fminf(win, 1), gammons[MOVER], gammons[WAITER]};
}
