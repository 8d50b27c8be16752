/* Where the generator shifts whole sets of bits, this walks from point to point by row and column,
 * so that a mistake in one is not repeated in the other. */
#include "games/go/rules/position.h"

enum { OFF_BOARD = GO_EMPTY + 1, DIRECTIONS = 4 };

typedef struct {
    int row, column;
} Point;

/* A look along one chain. */
typedef struct {
    const Go *position;
    unsigned colour;
    uint32_t seen[GO_SIZE_MAX]; /* a bit for each column of each row */
} Walk;

static Point point_of(const Go *position, Move move) {
    const int number = (int)move - 1;
    return (Point){number / position->rules.size, number % position->rules.size};
}

static Point neighbour(Point point, int direction) {
    static const Point steps[DIRECTIONS] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    return (Point){point.row + steps[direction].row, point.column + steps[direction].column};
}

static unsigned colour_at(const Go *position, Point point) {
    const int size = position->rules.size;
    if (point.row < 0 || point.row >= size || point.column < 0 || point.column >= size)
        return OFF_BOARD;
    return go_colour_on(position, go_cell_at((unsigned)point.row, (unsigned)point.column));
}

static bool finds_liberty(Walk *walk, Point from) {
    walk->seen[from.row] |= 1U << from.column;
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        const Point next = neighbour(from, direction);
        const unsigned colour = colour_at(walk->position, next);
        if (colour == OFF_BOARD || walk->seen[next.row] >> next.column & 1)
            continue;
        if (colour == GO_EMPTY || (colour == walk->colour && finds_liberty(walk, next)))
            return true;
    }
    return false;
}

/* Whether the chain of `colour` through `stone` has a liberty other than `filled`. */
static bool has_liberty(const Go *position, Point stone, unsigned colour, Point filled) {
    Walk walk = {.position = position, .colour = colour};
    walk.seen[filled.row] = 1U << filled.column;
    return finds_liberty(&walk, stone);
}

const char *go_check(const Go *position, Move move) {
    const unsigned side = position->turn.side;
    if (move == GO_PASS)
        return NULL;
    if (move > (Move)position->rules.size * position->rules.size)
        return "a stone must go on the board";
    const Point point = point_of(position, move);
    if (colour_at(position, point) != GO_EMPTY)
        return "a stone must go on an empty point";
    if (move == position->ko)
        return "a ko may not be retaken at once";
    if (has_liberty(position, point, side, point))
        return NULL;
    bool alone = true;
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        const Point next = neighbour(point, direction);
        const unsigned colour = colour_at(position, next);
        if (colour == 1 - side && !has_liberty(position, next, colour, point))
            return NULL;
        alone &= colour != side;
    }
    if (!position->rules.suicide)
        return "suicide is forbidden: a stone must capture, or leave its chain a liberty";
    return alone ? "the suicide of a single stone is forbidden" : NULL;
}

Move go_find_breathless(const Go *position) {
    for (Move move = 1; move <= (Move)position->rules.size * position->rules.size; move++) {
        const Point stone = point_of(position, move);
        const unsigned colour = colour_at(position, stone);
        if (colour != GO_EMPTY && !has_liberty(position, stone, colour, stone))
            return move;
    }
    return 0;
}
