/* Which runs are being played right now. A process claims run N by locking byte N of an empty file
 * beside the database, so the kernel ends the claim however the process ends. */
#pragma once

#include "bench/store/sql.h"

bool claims_take(Store *store, int64_t id, Error *error);
