/* Small services on NUL-terminated strings. */
#pragma once

#include "base/error.h"
#include "base/memory.h"

/* A copy to be freed; NULL for NULL. */
char *str_copy(const char *string);

/* Frees `*owned` and puts a copy of `string`, which may be NULL, in its place. */
void str_replace(char **owned, const char *string);

NEVER_NULL PRINTF_LIKE(1) char *str_format(const char *format, ...);

/* Copies as much of `string` as fits in `size` bytes, without cutting a UTF-8 character. */
void str_fit(char *buffer, size_t size, const char *string);

/* Cuts white space off both ends, in place, and returns the new start. */
char *str_trim(char *string);

/* Puts a space for each zero among `size` bytes, so that a string can hold them all. */
void str_blank_zeros(char *bytes, size_t size);

/* How many of `size` bytes are `character`. */
size_t str_count(const char *bytes, size_t size, char character);

/* NULL equals only NULL. */
bool str_equal(const char *a, const char *b);

/* Equality as people mean it for names and keys: case is ignored, and '_' and ' ' are '-'. */
bool str_same_name(const char *a, const char *b);
