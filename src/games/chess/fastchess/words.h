/* The words of a command line of fastchess, sorted by flag. Each -flag is followed by one value,
 * or by any number of KEY=VALUE.
 *
 * A command line keeps its first error, and after one these functions give harmless results. So its
 * reader need ask only at the end. */
#pragma once

#include "base/ini.h"
#include "base/map.h"

enum { FASTCHESS_ENGINES_MAX = 100 };

/* A flag's values. */
typedef struct {
    const char *const *items; /* NULL if the flag was not given */
    size_t count;
    const char *owner; /* what its errors begin with, or NULL */
    Error *error;
} Words;

typedef struct {
    Map flags;
    Words engines[FASTCHESS_ENGINES_MAX];
    size_t engine_count;
    Error error;
} CommandLine;

/* Fills a zeroed one, and refuses unknown flags and keys. It points into `words`. */
void command_line_read(CommandLine *command, const char *const *words, size_t count);
void command_line_free(CommandLine *command);
CLEANUP_VALUE(CommandLine, command_line_free);

/* The flags that arena honours, such as "-engine", and then NULL. */
const char *fastchess_flag_at(size_t index);

/* The values of the last such flag, and of all of them together. */
Words words_of_last(CommandLine *command, const char *flag);
Words words_of_all(CommandLine *command, const char *flag);

#define WORD_LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Each reads the last value of `key`, or for NULL the flag's one value. The usual choice is the
 * first. */
const char *words_value(Words words, const char *key, const char *usual);
size_t words_choice(Words words, const char *key, const char *const *choices);
bool words_switch(Words words, const char *key, bool usual);
int64_t words_number(Words words, const char *key, int64_t usual, int64_t low, int64_t high);

/* Refuses a word that is no KEY=VALUE with one of `keys`. One that ends with a dot stands for all
 * that start so. */
void words_check_keys(Words words, const char *const *keys);

/* Adds a setting of a match to `section`, unless arena would refuse its value. */
PRINTF_LIKE(4)
void words_set(Words words, Section *section, const char *setting, const char *format, ...);

PRINTF_LIKE(2) void words_fail(Words words, const char *format, ...);

/* In the order of PgnField. */
#define PGN_KEYS "timeleft", "latency", "nodes", "seldepth", "nps", "hashfull", "tbhits", "pv"
