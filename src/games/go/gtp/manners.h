/* What `arena verify --player` asks of a GTP engine, besides whole games. */
#pragma once

#include "engine/referee/player_check.h"

bool gtp_try_manners(const Entrant *entrant, Manners *manners, Error *error);
