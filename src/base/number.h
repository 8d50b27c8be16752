/* Numbers as people write them, and as they like to read them. */
#pragma once

#include "base/str.h"

/* Reads a whole number in low..high: 10000, 10,000, 10_000, 10k, 2.5M, 1G or 1e4. */
bool number_parse_integer(const char *text, int64_t low, int64_t high, int64_t *value,
                          Error *error);

/* Reads a finite decimal number in low..high; 55% is 0.55. */
bool number_parse_real(const char *text, double low, double high, double *value, Error *error);

/* Reads a time in low..high seconds: 5, 5s, 200ms, 2m or 1.5h. */
bool number_parse_seconds(const char *text, double low, double high, double *value, Error *error);

/* Reads a size in low..high bytes: 512M, 512MB, 1.5G or 2GiB. Each unit is 1,024 of the last. */
bool number_parse_size(const char *text, uint64_t low, uint64_t high, int64_t *value, Error *error);

typedef struct {
    int least, most;
} CountRange;

/* Reads 4 or 0-4, within 0..high. */
bool number_parse_range(const char *text, int high, CountRange *range, Error *error);

/* Reads on/off, yes/no, true/false or 1/0. */
bool number_parse_switch(const char *text, bool *value, Error *error);

Phrase number_count(uint64_t count);    /* 1,234,567 */
Phrase number_duration(double seconds); /* 85 ns, 1.25 ms, 3m 20s */
Phrase number_size(uint64_t bytes);     /* 512 MB, 1.5 GB */
Phrase number_exact(double value);      /* the shortest text that reads back as `value` */
Phrase number_range(CountRange range);  /* 4, 0-4 */
Phrase number_hex(uint64_t value);      /* 16 digits */
