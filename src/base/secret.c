#include "base/secret.h"

#include "base/map.h"
#include "base/str.h"

#include <ctype.h>
#include <pthread.h>
#include <regex.h>

#define PREFIX "ARENA_SECRET_"

/* How its name ends. A pattern for the rest would be tried from every letter of a long word. */
#define NAME "(key|token|secret|auth|credentials?|passw(or)?d)"
#define VALUE "(\"[^\"]+\"|'[^']+'|[^[:space:]\"'&;|,]+)"

/* The ways to write one, and which group of each has its name and its value. */
static const struct {
    const char *pattern;
    size_t name, value;
    bool after_flag; /* only if the name begins with a dash */
} forms[] = {
    {NAME "(=|: +)" VALUE, 1, 4, false},
    {NAME " +" VALUE, 1, 3, true},
    {"(bearer|basic) +" VALUE, 1, 2, false},
    {"(://)[^/:@ ]+:([^/@ ]+)@", 1, 2, false},
    {"\\<(sk|gh[opsu]|github_pat|hf|glpat|xox[abp])[-_][[:alnum:]_-]{20,}", 1, 0, false},
};

enum { GROUPS = 6, KEY_LENGTH_LEAST = 8, WORD_LENGTH_MOST = 15, SCRUBBED_LENGTH_LEAST = 4 };

static Map secrets; /* by variable; each value is a string */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* Returns false if the variable stands for another value. */
static bool remember(const char *variable, const char *value) {
    pthread_mutex_lock(&lock);
    map_put_string(&secrets, variable, value);
    const bool same = str_equal(map_find(&secrets, variable), value);
    pthread_mutex_unlock(&lock);
    return same;
}

/* A number, a plain word or a path is a setting, like sort-key=value, and tells players apart. */
static bool is_secret(const char *name, const char *value) {
    if (*value == '$')
        return false;
    if (strstr(name, "PASSW"))
        return true;
    const size_t length = strlen(value);
    return length >= KEY_LENGTH_LEAST && !strchr("/.~", *value) &&
           value[strspn(value, "0123456789.")] &&
           (length > WORD_LENGTH_MOST || strpbrk(value, "0123456789"));
}

/* The whole of the word that ends in `match`. */
static regmatch_t word_of(const char *text, regmatch_t match) {
    while (match.rm_so > 0 && isalpha((unsigned char)text[match.rm_eo - 1]) &&
           (isalnum((unsigned char)text[match.rm_so - 1]) || strchr("_.-", text[match.rm_so - 1])))
        match.rm_so--;
    return match;
}

static char *name_at(const char *text, regmatch_t match) {
    char *name = str_format("%.*s", match.rm_eo - match.rm_so, text + match.rm_so);
    for (char *at = name; *at; at++)
        *at = isalnum((unsigned char)*at) ? (char)toupper((unsigned char)*at) : '_';
    if (!name[strspn(name, "_")]) /* as in an address */
        str_replace(&name, "PASSWORD");
    return name;
}

static void add_variable(Text *hidden, const char *name, const char *value) {
    for (int count = 1;; count++) {
        AUTO_FREE char *variable =
            str_format(PREFIX "%s%.0d", name + strspn(name, "_"), count > 1 ? count : 0);
        if (remember(variable, value)) {
            text_format(hidden, "${%s}", variable);
            return;
        }
    }
}

static char *hide_form(size_t form, const char *text) {
    static regex_t compiled[COUNT_OF(forms)];
    if (compiled[form].re_nsub == 0)
        regcomp(&compiled[form], forms[form].pattern, REG_EXTENDED | REG_ICASE);
    Text hidden = {0};
    for (regmatch_t groups[GROUPS]; regexec(&compiled[form], text, GROUPS, groups, 0) == 0;) {
        const regmatch_t found = groups[forms[form].value];
        const int quote = strchr("\"'", text[found.rm_so]) != NULL;
        const regmatch_t word = word_of(text, groups[forms[form].name]);
        if (forms[form].after_flag && text[word.rm_so] != '-') { /* the next word may be one */
            text_add_bytes(&hidden, text, (size_t)found.rm_so);
            text += found.rm_so;
            continue;
        }
        AUTO_FREE char *name = name_at(text, word);
        AUTO_FREE char *value =
            str_format("%.*s", found.rm_eo - found.rm_so - 2 * quote, text + found.rm_so + quote);
        text_add_bytes(&hidden, text, (size_t)found.rm_so + (size_t)quote);
        if (is_secret(name, value))
            add_variable(&hidden, name, value);
        else
            text_add(&hidden, value);
        text += found.rm_eo - quote;
    }
    text_add(&hidden, text);
    return text_take(&hidden);
}

char *secret_hide(const char *text) {
    char *hidden = str_copy(text);
    for (size_t form = 0; form < COUNT_OF(forms); form++) {
        AUTO_FREE char *before = hidden;
        hidden = hide_form(form, before);
    }
    return hidden;
}

char *secret_reveal(const char *text, Error *error) {
    AUTO(Text) revealed = {0};
    for (const char *at; (at = strstr(text, "${" PREFIX)) && strchr(at, '}');
         text = strchr(at, '}') + 1) {
        AUTO_FREE char *variable = str_format("%.*s", (int)strcspn(at + 2, "}"), at + 2);
        if (getenv(variable))
            remember(variable, getenv(variable));
        pthread_mutex_lock(&lock);
        const char *value = map_find(&secrets, variable);
        pthread_mutex_unlock(&lock);
        if (!value) {
            error_set(error, ERROR_INPUT,
                      "arena stores no key, token or password; put this one in the variable %.100s",
                      variable);
            return NULL;
        }
        text_format(&revealed, "%.*s%s", (int)(at - text), text, value);
    }
    text_add(&revealed, text);
    return text_take(&revealed);
}

void secret_scrub(char *text) {
    pthread_mutex_lock(&lock);
    vector_for (secret, &secrets) {
        const size_t length = strlen(secret->value);
        for (char *at = text; length >= SCRUBBED_LENGTH_LEAST && (at = strstr(at, secret->value));
             at += length)
            memset(at, '*', length);
    }
    pthread_mutex_unlock(&lock);
}

json_t *secrets_to_json(void) {
    json_t *json = json_object();
    vector_for (secret, &secrets)
        json_put(json, secret->key, json_from_text(secret->value));
    return json;
}

void secrets_from_json(json_t *json) {
    const char *variable = NULL;
    json_t *value = NULL;
    json_object_foreach (json, variable, value)
        remember(variable, json_string_value(value));
}
