/* Statistics as JSON. */
#pragma once

#include "base/json.h"
#include "bench/stats/tally.h"

/* As the members `key`, STEM_low and STEM_high of `object`. */
void estimate_put(json_t *object, const char *key, const char *stem, Estimate estimate);
Estimate estimate_at(const json_t *object, const char *key, const char *stem);

/* As wins, draws and losses. Returns `object`. */
json_t *scoreline_put(json_t *object, Scoreline record);

/* A tally as it is stored, apart from the totals that have columns of their own. */
json_t *tally_to_json(const Tally *tally);
void tally_from_json(const json_t *json, Tally *tally);

/* [[smallest value of a bucket, count], ...], without the empty buckets. */
json_t *histogram_to_json(const Histogram *histogram);
void histogram_from_json(const json_t *json, Histogram *histogram);
