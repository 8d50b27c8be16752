/* What processes that share a database tell each other. Each claim is a lock on one byte of an
 * empty file beside it, so the kernel ends the claim however the process ends. */
#pragma once

#include "bench/store/sql.h"

/* That this process is playing the run. */
bool claims_take(Store *store, int64_t id, Error *error);

/* Whether some other process is playing the suite. */
bool claims_suite_is_live(Store *store, int64_t id);

/* That it alone writes and checkpoints. It waits for its turn. */
bool claims_take_writing(Store *store, Error *error);
void claims_release_writing(Store *store);

/* That it reads the file without SQLite's locks, so that nothing may be moved there from the log
 * until it has closed. */
void claims_freeze(Store *store);
bool claims_is_frozen(Store *store);
