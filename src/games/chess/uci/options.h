/* The options that an engine declares, and the commands that set them. */
#pragma once

#include "base/text.h"
#include "base/vector.h"
#include "engine/referee/player_options.h"

typedef enum { UCI_STRING, UCI_CHECK, UCI_SPIN, UCI_COMBO, UCI_BUTTON } UciOptionType;

typedef struct {
    char *name;
    UciOptionType type;
    double usual, low, high; /* of a spin */
    bool fractional;         /* one of those has a decimal point */
    bool names_empty;        /* its default is "<empty>", so it knows that word */
    Strings choices;         /* of a combo */
} UciOption;

enum { UCI_OPTIONS_MAX = 10000 };

typedef VECTOR(UciOption) UciOptions;

/* Takes note of what follows the word `option`, unless it has no name or there are too many. */
void uci_options_declare(UciOptions *options, const char *rest);
void uci_options_free(UciOptions *options);

/* Adds a `setoption` line for each wanted option, and for Chess960. Refuses what the engine has not
 * declared, with the nearest thing that it has. */
bool uci_options_write(const UciOptions *options, const PlayerOptions *wanted, bool is_960,
                       Text *text, Error *error);

/* How many threads the engine will think on; 0 if it does not say. */
int uci_options_threads(const UciOptions *options, const PlayerOptions *wanted);
