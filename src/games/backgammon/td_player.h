#pragma once

#include "engine/referee/entrant.h"
#include "games/backgammon/td/evaluator.h"

/* The evaluator behind an open entrant of the strategy `td`. Its weights may be changed while no
 * game is being played. */
static inline Evaluator *td_evaluator(const Entrant *entrant) {
    return entrant->shared;
}

/* The same goes for the evaluator itself. The entrant takes it over. */
void td_replace_evaluator(Entrant *entrant, Evaluator *evaluator);
