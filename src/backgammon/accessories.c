#include "engine/game/accessories.h"

#include "classroom/class_format.h"

const Accessories backgammon_accessories = {
    .game = &backgammon_game,
    .json_format = &class_format,
};
