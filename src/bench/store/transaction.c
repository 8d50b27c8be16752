#include "bench/store/transaction.h"

#include "bench/store/claims.h"
#include "bench/store/upgrade.h"

bool transaction_begin(Store *store, Error *error) {
    if (store->depth++ > 0)
        return true;
    const bool ok = claims_take_writing(store, error) && sql_begin(store, error) &&
                    (store->current || upgrade_database(store, error));
    return ok || transaction_end(store, false, error);
}

bool transaction_end(Store *store, bool ok, Error *error) {
    if (--store->depth > 0)
        return ok;
    const bool committed = sql_end(store, ok, error);
    store->current = store->current || committed;
    claims_release_writing(store);
    return committed;
}
