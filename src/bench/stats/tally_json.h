/* A tally as it is stored, apart from the totals that have columns of their own. */
#pragma once

#include "base/json.h"
#include "bench/stats/tally.h"

json_t *tally_to_json(const Tally *tally);
void tally_from_json(const json_t *json, Tally *tally);

/* [[smallest value of a bucket, count], ...], without the empty buckets. */
json_t *histogram_to_json(const Histogram *histogram);
void histogram_from_json(const json_t *json, Histogram *histogram);
