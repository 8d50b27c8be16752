/* Specs of the form `name[:key=value,...]`, for games and players alike. */
#pragma once

#include "base/str.h"

enum { OPTIONS_MAX = 8, OPTION_TEXT_SIZE = 1024, SPEC_NAME_SIZE = 64 };

typedef enum {
    OPTION_INTEGER, /* low..high */
    OPTION_SWITCH,  /* on or off; the bare key means on */
    OPTION_CHOICE,  /* one of `choices` */
    OPTION_REAL,    /* low..high; 55% is 0.55 */
    OPTION_TEXT,    /* anything without a comma; its owner judges it */
} OptionType;

typedef struct OptionValue OptionValue;

/* Options come in arrays that end with {0}. A row begins with the first three members. */
typedef struct { // NOLINT(clang-analyzer-optin.performance.Padding): see above
    const char *key;
    OptionType type;
    const char *fallback; /* the default, as a user would write it; NULL for none */
    const char *help;
    int64_t low, high;
    const char *const *choices; /* NULL-terminated */
    /* In place of `fallback`, for a number or a switch whose default depends on earlier ones. */
    double (*usual)(const OptionValue *values);
    bool of_stakes; /* it means nothing to a player that ignores the stakes */
} Option;

struct OptionValue {
    bool present;                /* given, or taken from the default */
    int64_t integer;             /* also 0 or 1 for a switch, and the index of a choice */
    double real;                 /* for OPTION_REAL */
    char text[OPTION_TEXT_SIZE]; /* the value in its standard spelling */
};

/* Copies the name at the front of `spec`, and returns what follows its colon ("" if nothing). */
const char *option_split_spec(const char *spec, char name[SPEC_NAME_SIZE]);

/* Reads `key=value,...` into `values`, which parallel `options` (NULL for none). `owner` names
 * the game or player in errors. */
bool option_parse(const Option *options, const char *owner, const char *text,
                  OptionValue values[OPTIONS_MAX], Error *error);

/* Writes the one standard spelling of a spec: options in declared order, defaults left out. */
void option_write_spec(const Option *options, const char *name, const OptionValue *values,
                       Text *spec);
