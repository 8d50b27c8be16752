/* A member of a struct, described once: from that it is parsed from what a user writes, and goes to
 * and from JSON, and so SQL. Settings, columns and stored documents are all tables of these. */
#pragma once

#include "base/json.h"
#include "base/number.h"

#include <math.h>

/* What the member is, and what null reads as. */
typedef enum {
    FIELD_OTHER,   /* only `get` and `set` know it */
    FIELD_STRING,  /* a char * that its struct owns; NULL */
    FIELD_BUFFER,  /* an array of char; "" */
    FIELD_INTEGER, /* of any width; 0 */
    FIELD_SIZE,    /* the same, in bytes */
    FIELD_RANGE,   /* a CountRange; 0 */
    FIELD_HASH,    /* a uint64_t; 0 */
    FIELD_SWITCH,  /* a bool; off */
    FIELD_CHOICE,  /* an index into `choices`; that of NULL there, or else 0 */
    FIELD_REAL,    /* a double or a float; NAN */
    FIELD_SECONDS, /* a double; NAN */
} FieldType;

typedef struct {
    FieldType type;
    size_t offset, size; /* of the member, or of one item of it */
    size_t count;        /* of those items, if it is an array; or 0 */
    double low, high;    /* for parsing a number; `high` is also a string's most bytes, or 0 */
    const char *const *choices;
    size_t choice_count;
    /* In the place of the type's own. They are given the member. */
    json_t *(*get)(const void *member);
    void (*set)(void *member, const json_t *value);
    bool optional; /* it is left out while it is as null would read */
} Field;

/* These fill in the member `field` of a row. */
// NOLINTBEGIN(bugprone-macro-parentheses,bugprone-sizeof-expression): types, and pointers
#define FIELD(Struct, kind, member)                                                                \
    .field.type = FIELD_##kind, .field.offset = offsetof(Struct, member),                          \
    .field.size = sizeof(((Struct *)0)->member)
#define FIELD_ARRAY(Struct, kind, member)                                                          \
    .field.type = FIELD_##kind, .field.offset = offsetof(Struct, member),                          \
    .field.size = sizeof(*((Struct *)0)->member), .field.count = COUNT_OF(((Struct *)0)->member)
// NOLINTEND(bugprone-macro-parentheses,bugprone-sizeof-expression)
#define FIELD_CHOICES(names) .field.choices = (names), .field.choice_count = COUNT_OF(names)
#define FIELD_FROM(least, most) .field.low = (least), .field.high = (most)
#define FIELD_BY(getter, setter) .field.get = (getter), .field.set = (setter)
#define FIELD_OPTIONAL .field.optional = true

/* An `owner` is the struct. These three are inline for the rows of games, which are many. */
static inline int64_t field_integer(const Field *field, const void *owner) {
    union {
        int8_t byte;
        int16_t half;
        int32_t word;
        int64_t whole;
    } as = {0};
    const size_t size = field->size;
    memcpy(&as, (const char *)owner + field->offset, size < sizeof as ? size : sizeof as);
    return size == 1 ? as.byte : size == 2 ? as.half : size == 4 ? as.word : as.whole;
}

static inline double field_real(const Field *field, const void *owner) {
    const void *member = (const char *)owner + field->offset;
    return field->size == sizeof(float) ? *(const float *)member : *(const double *)member;
}

/* Whether it is optional, and `owner` has nothing for it. */
static inline bool field_is_empty(const Field *field, const void *owner) {
    return field->optional &&
           (field->type == FIELD_REAL     ? isnan(field_real(field, owner))
            : field->type == FIELD_BUFFER ? !((const char *)owner)[field->offset]
            : field->type == FIELD_CHOICE ? !field->choices[field_integer(field, owner)]
                                          : !field_integer(field, owner));
}

/* Whether all of its bytes are zero. */
bool field_is_zero(const Field *field, const void *owner);

/* NULL for FIELD_OTHER without a `get`. */
json_t *field_get(const Field *field, const void *owner);
void field_set(const Field *field, void *owner, const json_t *value);

/* Leaves the member as it was if it fails. An empty `text` turns a switch on. */
bool field_parse(const Field *field, void *owner, const char *text, Error *error);

/* A member of a JSON object. A table of them ends with {0}. */
typedef struct {
    const char *key;
    Field field;
} JsonField;

/* Adds them to `object`, and returns it. */
json_t *fields_write(const JsonField *fields, const void *owner, json_t *object);

/* Leaves alone those that `object` lacks. */
void fields_read(const JsonField *fields, void *owner, const json_t *object);
