#pragma once

#include "engine/entrant.h"
#include "engine/td/evaluator.h"

/* The evaluator behind an open entrant of the strategy `td`. Its weights may be changed while no
 * game is being played. */
static inline Evaluator *td_evaluator(const Entrant *entrant) {
    return entrant->shared;
}
