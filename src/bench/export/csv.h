/* Rows of CSV (RFC 4180) from JSON objects, safe to open in a spreadsheet. */
#pragma once

#include "base/json.h"

#include <stdio.h>

/* `columns` is NULL-terminated. */
void csv_write_heading(FILE *out, const char *const *columns);

/* Text that a spreadsheet would run as a formula gets an apostrophe before it. */
void csv_write_row(FILE *out, const char *const *columns, const json_t *row);
