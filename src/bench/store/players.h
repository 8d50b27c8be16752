/* The players that the database knows. */
#pragma once

#include "bench/store/store.h"

/* An object from each player's name, in order of first appearance, to the array of the games that
 * it has been entered in. NULL on failure. */
json_t *store_load_players(Store *store, Error *error);

/* The rows of `withdrawals`, oldest first. NULL on failure. */
json_t *store_load_withdrawals(Store *store, Error *error);
