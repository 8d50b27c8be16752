#include "games/common/marks.h"

#include "games/common/scan.h"

#include <limits.h>

enum { FREE_DIGIT = 2, BASE = 3 };

static int first_sides_lead(const uint64_t marks[2]) {
    return (int)bits_count(marks[0]) - (int)bits_count(marks[1]);
}

void marks_format_grid(const uint64_t marks[2], unsigned rows, unsigned columns, unsigned side,
                       char *text) {
    for (uint64_t first = marks[0], second = marks[1]; rows > 0; rows--, *text++ = '/')
        for (unsigned column = 0; column < columns; column++, first >>= 1, second >>= 1)
            *text++ = ".xo"[(first & 1) + 2 * (second & 1)];
    memcpy(text - 1, side ? " p2" : " p1", sizeof " p1");
}

bool marks_parse_grid(const char *text, unsigned cells, uint64_t marks[2], uint8_t *side,
                      Error *error) {
    enum { NO_CELL, CELL_X, CELL_O, CELL_FREE = 4 };
    static const uint8_t kinds[UCHAR_MAX + 1] = {
        ['x'] = CELL_X,    ['X'] = CELL_X,    ['o'] = CELL_O,   ['O'] = CELL_O,
        ['.'] = CELL_FREE, ['-'] = CELL_FREE, ['_'] = CELL_FREE};
    uint64_t read[2] = {0};
    for (unsigned cell = 0; cell < cells; cell++) {
        if (kinds[(unsigned char)*text] == NO_CELL) {
            text = scan_past_blanks(text);
            text = scan_past_blanks(text + (*text == '/' || *text == '|' || *text == ','));
        }
        const uint64_t kind = kinds[(unsigned char)*text++];
        read[0] |= (kind & 1) << cell;
        read[1] |= (kind >> 1 & 1) << cell;
        if (kind == NO_CELL)
            return FAIL_INPUT(error,
                              "cell %u is not x, o or a dot; write all %u, top row first, with / "
                              "between the rows",
                              cell + 1, cells);
    }
    memcpy(marks, read, sizeof read);
    return marks_scan_mover(text, marks, side, error);
}

bool marks_scan_mover(const char *at, const uint64_t marks[2], uint8_t *side, Error *error) {
    const int lead = first_sides_lead(marks);
    *side = lead > 0;
    if (!scan_mover(at, side, error))
        return false;
    return lead == 0 || lead == (*side ? 1 : -1) ||
           FAIL_INPUT(error, "p%d cannot be to move when p1 has %u cells and p2 has %u", *side + 1,
                      bits_count(marks[0]), bits_count(marks[1]));
}

unsigned marks_starter(const uint64_t marks[2], unsigned side) {
    return side ^ (bits_count(marks[0] | marks[1]) & 1);
}

uint64_t marks_index_size(unsigned cells) {
    uint64_t size = 1;
    while (cells-- > 0)
        size *= BASE;
    return size;
}

/* A digit is 0 for the starter's cell, 1 for the other side's, and FREE_DIGIT. */
uint64_t marks_index_of(const uint64_t marks[2], unsigned side, unsigned cells) {
    const unsigned starter = marks_starter(marks, side);
    uint64_t index = 0;
    while (cells-- > 0)
        index = index * BASE + FREE_DIGIT - 2 * (marks[starter] >> cells & 1) -
                (marks[!starter] >> cells & 1);
    return index;
}

bool marks_index_at(uint64_t index, unsigned cells, uint64_t marks[2], uint8_t *side) {
    marks[0] = marks[1] = 0;
    for (unsigned cell = 0; cell < cells; cell++, index /= BASE) {
        marks[0] |= (uint64_t)(index % BASE == 0) << cell;
        marks[1] |= (uint64_t)(index % BASE == 1) << cell;
    }
    const int lead = first_sides_lead(marks);
    *side = lead == 1;
    return lead == 0 || lead == 1;
}
