/* For outside players that want the cube: the class's format, in which a board also has a "cube", a
 * cube decision comes with the dice [], and its answer is a word. */
#pragma once

#include "engine/players/json/format.h"

extern const JsonFormat cube_json_format;
