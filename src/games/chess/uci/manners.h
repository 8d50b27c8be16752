/* Tries an engine on each part of UCI that a match relies on, for `arena verify --player`. */
#pragma once

#include "engine/referee/player_check.h"

/* A strategy's `try_manners`. */
bool uci_try_manners(const Entrant *entrant, Manners *manners, Error *error);
