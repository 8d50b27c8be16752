/* A setting of a match is a member of MatchSpec or PlayerSpec, and a row of `setting_table`. From
 * the row come its flags, help, suite keys, JSON, part in the repeat command and test for reuse.
 * Its owner's `given` has a bit for each row that was set, be that to zero. */
#pragma once

#include "base/json.h"
#include "base/number.h"
#include "bench/match/spec_types.h"

typedef enum {
    SETTING_TEXT,    /* char * */
    SETTING_PATH,    /* char *, taken from the spec's directory */
    SETTING_LINES,   /* char *; it can be repeated, and each value adds a line */
    SETTING_COUNT,   /* int or uint64_t */
    SETTING_RANGE,   /* CountRange */
    SETTING_SIZE,    /* uint64_t, in bytes */
    SETTING_SWITCH,  /* bool */
    SETTING_CHOICE,  /* an enum or a bool */
    SETTING_SECONDS, /* double */
    SETTING_REAL,    /* double */
    SETTING_BOOK,    /* Book * */
    SETTING_TEST,    /* SequentialTest */
} SettingType;

/* Where a setting is written, which decides its forms. */
typedef enum {
    IN_MATCH = 1,  /* NAME, a-NAME and b-NAME: arena match, and a section with an A and a B */
    IN_SUITE = 2,  /* NAME: arena run, and other sections */
    IN_GATE = 4,   /* NAME, new-NAME and old-NAME */
    IN_PLAYER = 8, /* NAME, if it is by player: [player NAME] */
    IN_TUNE = 16,  /* NAME: arena tune, and its file */
} SettingPlace;

/* Under which heading --help and the manual page list it. */
typedef enum { GROUP_GAMES, GROUP_OPENINGS, GROUP_TEST, GROUP_PLAYERS, GROUP_STORAGE } SettingGroup;

/* What a stored run must have, to stand in for a planned one. */
typedef enum { REUSE_SAME, REUSE_AT_LEAST, REUSE_AT_MOST, REUSE_ANY } SettingReuse;

typedef struct {
    const char *name;      /* of its flag and suite key; NULL if users do not set it */
    const char *value;     /* as --help shows it; NULL for a switch */
    const char *help;      /* one line */
    const char *gate_help; /* or NULL, for the same */
    const char *key;       /* in JSON; NULL if it is only a way to set another row's member */
    SettingType type;
    SettingGroup group;
    SettingReuse reuse;
    const char *difference; /* why a run cannot be reused, or NULL for plain words */
    size_t offset, size;
    double low, high;           /* of a number; `high` is also a text's most bytes, or 0 */
    const char *const *choices; /* by value; a NULL cannot be chosen */
    size_t choice_count;
    /* Checks the text further, or sets what follows from it. May be NULL. */
    bool (*then)(MatchSpec *spec, const char *text, Error *error);
    unsigned not_in; /* SettingPlaces */
    bool by_player;  /* a member of PlayerSpec */
    bool personal;   /* and with no form for both players at once */
    bool always;     /* the repeat command gives it even if it is 0 */
} Setting;

/* In the order of the stored JSON. Ends with a row of size 0. */
extern const Setting setting_table[];
/* The headings, by SettingGroup, and then NULL. */
extern const char *const setting_groups[];

/* The bit in `given` of the first row for the member at that offset. */
uint64_t setting_bit(bool by_player, size_t offset);

#define SPEC_BIT(owner, member)                                                                    \
    setting_bit(_Generic(*(owner), PlayerSpec                                                      \
                         : true, default                                                           \
                         : false),                                                                 \
                offsetof(__typeof__(*(owner)), member))

/* Whether the user set this member of a MatchSpec or a PlayerSpec; and setting it as they would. */
#define SPEC_GIVEN(owner, member) (((owner)->given & SPEC_BIT(owner, member)) != 0)
#define SPEC_GIVE(owner, member, value)                                                            \
    ((owner)->member = (value), (owner)->given |= SPEC_BIT(owner, member))

/* Sets it only if they did not. */
#define SPEC_DEFAULT(owner, member, value)                                                         \
    ((owner)->member = SPEC_GIVEN(owner, member) ? (owner)->member : (value))

/* One way to write a setting. */
typedef struct {
    char name[32];
    const char *help;
    const Setting *setting;
    Role role; /* ROLE_NONE for the match, or both players */
} SettingForm;

enum { SETTING_FORMS_MAX = 128 };

typedef struct {
    SettingForm items[SETTING_FORMS_MAX];
    size_t count;
} SettingForms;

/* Group by group, and in the order to apply them: the form for both players comes first. */
void setting_forms(SettingPlace place, SettingForms *forms);
/* NULL if there is none. */
const SettingForm *setting_find(const SettingForms *forms, const char *name);
/* An empty `text` turns a switch on. */
bool setting_apply(const SettingForm *form, const char *text, MatchSpec *spec, Error *error);

/* An `owner` is the MatchSpec or PlayerSpec that has the setting's member. */
json_t *setting_to_json(const Setting *setting, const void *owner);
void setting_from_json(const Setting *setting, const json_t *object, void *owner);
/* The text, or the name of the choice; NULL for other types. */
const char *setting_text(const Setting *setting, const void *owner);
/* Whether it is other than zero; whether the user gave it; and noting whether they did. */
bool setting_is_set(const Setting *setting, const void *owner);
bool setting_is_given(const Setting *setting, const void *owner);
void setting_mark(const Setting *setting, void *owner, bool given);

NumberText setting_range_text(CountRange range);
/* Copies the value in `from`, if it is set or was given. Lines are added to those that `owner` has.
 */
void setting_take(const Setting *setting, void *owner, const void *from);
void setting_clear(const Setting *setting, void *owner);
/* Adds to `reasons`, after a semicolon if need be, why `have` cannot stand in for `want`, if so.
 * `player` is their name, or NULL if they are matches. */
void setting_compare(const Setting *setting, const void *have, const void *want, const char *player,
                     Text *reasons);
