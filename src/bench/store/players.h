/* The players that the database knows. */
#pragma once

#include "bench/store/store.h"

/* An object from each player's name to its place in the order of first appearance, which further
 * runs never change. NULL on failure. */
json_t *store_number_players(Store *store, Error *error);

/* The rows of `withdrawals`, oldest first. NULL on failure. */
json_t *store_load_withdrawals(Store *store, Error *error);
