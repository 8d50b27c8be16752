/* `noise=P`: any player, weakened by playing a random move instead with chance P. */
#pragma once

#include "engine/referee/strategy.h"

extern const Option noise_option;

/* Takes over `inner`. */
Player *noise_wrap(Player *inner, const Entrant *entrant);
