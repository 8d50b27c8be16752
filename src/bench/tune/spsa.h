/* Simultaneous perturbation stochastic approximation, with fishtest's schedule. For each pair of
 * games every parameter is nudged up for one player and down for the other, or the reverse, by the
 * toss of a coin. It then moves towards the winner's value. Nothing here plays a game. */
#pragma once

#include "base/number.h"
#include "base/rng.h"

typedef struct {
    char *name;
    bool whole; /* it is sent as a whole number, though its value stays real */
    double start, low, high;
    double c_end; /* the size of the last nudge */
    double r_end; /* the last step, in nudges, for each game that the winner is ahead */
} Parameter;

/* How far pair `pair` of `pairs` has come, as multiples of c_end and of r_end * c_end. */
typedef struct {
    double nudge, step;
} Gains;

Gains spsa_gains(uint64_t pair, uint64_t pairs);

/* One parameter in one pair. */
typedef struct {
    double tried[2]; /* by A and by B */
    double step;     /* for each game that A wins more than B */
} Trial;

Trial spsa_trial(const Parameter *parameter, double value, Gains gains, Rng *rng);

/* Gives c_end and r_end their defaults for a tuning of so many pairs, if they are 0. */
void parameter_settle(Parameter *parameter, uint64_t pairs);

double parameter_clip(const Parameter *parameter, double value);

/* As a player is given it: whole, or to about a ten-thousandth of its range. */
double parameter_round(const Parameter *parameter, double value);
