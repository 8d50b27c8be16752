#include "process/shell.h"

#include "base/file.h"
#include "base/str.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define OPERATORS ";&|()<>\n"

/* Words that come before a program, and words that the shell acts on by itself. */
static const char openers[] = " exec command if then else elif while until do ! { ";
static const char builtins[] = " . : cd case for eval exit export read set trap ulimit umask"
                               " unset wait alias echo printf test true false kill ";

typedef struct {
    Text text;    /* without its quotes */
    bool expands; /* only the shell knows what it stands for */
} Word;

typedef struct {
    const ShellVisitor *visitor;
    char *directory; /* follows `cd` */
    bool first;      /* no program has been met yet */
    enum { WANT_PROGRAM, WANT_FOLDER, WANT_ARGUMENT } wants;
} Walk;

/* Returns the end of the word that starts at `at`, or NULL if a quote is left open. wordexp would
 * do this, but it refuses pipes and redirections. */
static const char *read_word(const char *at, Word *word) {
    text_clear(&word->text);
    word->expands = false;
    if (at[0] == '~' && at[1] == '/' && getenv("HOME")) {
        text_add(&word->text, getenv("HOME"));
        at++;
    }
    char quote = '\0';
    for (; *at && (quote || !strchr(" \t" OPERATORS, *at)); at++) {
        if (quote ? *at == quote : *at == '\'' || *at == '"') {
            quote = (char)(quote ? '\0' : *at);
            continue;
        }
        if (*at == '\\' && at[1] && quote != '\'')
            at++;
        else if (quote != '\'' && strchr(quote ? "$`" : "$`*?[~", *at))
            word->expands = true;
        text_add_char(&word->text, *at);
    }
    return quote ? NULL : at;
}

static bool is_program(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

char *shell_find_program(const char *name, const char *folders) {
    for (const char *at = folders; at; at = strchr(at, ':') ? strchr(at, ':') + 1 : NULL) {
        const int length = (int)strcspn(at, ":");
        char *path = length ? str_format("%.*s/%s", length, at, name) : str_format("./%s", name);
        if (is_program(path))
            return path;
        free(path);
    }
    return NULL;
}

static bool is_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, R_OK) == 0;
}

/* A file may also end a word, as in --weights=FILE or plugin:FILE. */
static void take_files(Walk *walk, const char *word) {
    const ShellVisitor *visitor = walk->visitor;
    bool found = false;
    for (const char *at = word; !found && at; at = strpbrk(at, "=:")) {
        at += *at == '=' || *at == ':';
        char *path = file_path_in(walk->directory, at);
        found = is_file(path);
        if (found)
            visitor->file(visitor->context, walk->directory, path, false);
        free(path);
    }
    if (!found && visitor->word)
        visitor->word(visitor->context, walk->directory, word);
}

static bool is_listed(const char *word, const char *list) {
    char *padded = str_format(" %s ", word);
    const bool listed = strstr(list, padded) != NULL;
    free(padded);
    return listed;
}

static bool is_assignment(const char *word) {
    return strcspn(word, "=") < strcspn(word, "/");
}

static bool refuse_program(const Walk *walk, const char *name, Error *error) {
    char *path = file_path_in(walk->directory, name);
    const bool is_here = access(path, F_OK) == 0;
    free(path);
    if (strchr(name, '/') && is_here)
        return FAIL_INPUT(error, "%s is not executable; use chmod +x, or name its interpreter",
                          name);
    if (is_here)
        return FAIL_INPUT(error, "there is no program \"%s\" on the PATH; write ./%s", name, name);
    return FAIL_INPUT(error, "there is no program \"%s\"%s", name,
                      strchr(name, '/') ? "" : " on the PATH");
}

/* Of a script whose first line it cannot follow, the shell would say only "not found". */
static bool check_interpreter(const char *path, const char *name, Error *error) {
    char line[256] = "";
    AUTO_CLOSE const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0 || read(file, line, sizeof line - 1) < 2 || strncmp(line, "#!", 2) != 0)
        return true;
    line[strcspn(line, "\n")] = '\0';
    char *interpreter = line + 2 + strspn(line + 2, " \t");
    if (fnmatch("@(+([! \t])|*/@(env|sh|bash|dash)[ \t]*)\r", interpreter, FNM_EXTMATCH) == 0)
        return FAIL_INPUT(error,
                          "%s has Windows line endings (CRLF), so it cannot run; save it with "
                          "LF, or run dos2unix on it",
                          name);
    interpreter[strcspn(interpreter, " \t")] = '\0';
    return *interpreter != '/' || is_program(interpreter) ||
           FAIL_INPUT(error, "the first line of %s names %s, and there is no such program", name,
                      interpreter);
}

/* Only the first program must exist already: it might build the others, or change the PATH. */
static bool take_program(Walk *walk, const Word *word, Error *error) {
    const char *name = text_string(&word->text);
    if (is_assignment(name)) {
        walk->first = walk->first && strncmp(name, "PATH=", 5) != 0;
        take_files(walk, name);
        return true;
    }
    if (is_listed(name, openers))
        return true;
    walk->wants = str_equal(name, "cd") ? WANT_FOLDER : WANT_ARGUMENT;
    const bool may_be_missing =
        !walk->first || word->expands || is_listed(name, builtins) || !getenv("PATH");
    walk->first = false;
    AUTO_FREE char *path = strchr(name, '/') ? file_path_in(walk->directory, name)
                                             : shell_find_program(name, getenv("PATH"));
    const bool found = path && is_program(path);
    if (found)
        walk->visitor->file(walk->visitor->context, walk->directory, path, !strchr(name, '/'));
    return may_be_missing ||
           (found ? check_interpreter(path, name, error) : refuse_program(walk, name, error));
}

static bool take_word(Walk *walk, const Word *word, Error *error) {
    if (walk->wants == WANT_PROGRAM)
        return take_program(walk, word, error);
    if (walk->wants == WANT_FOLDER) {
        char *entered = file_path_in(walk->directory, text_string(&word->text));
        free(walk->directory);
        walk->directory = entered;
    }
    take_files(walk, text_string(&word->text));
    walk->wants = WANT_ARGUMENT;
    return true;
}

static bool walk_command(Walk *walk, const char *at, Word *word, Error *error) {
    char redirection = '\0';
    while (*(at += strspn(at, " \t")) && *at != '#') {
        if (strchr(OPERATORS, *at)) {
            if (*at == '<' || *at == '>')
                redirection = *at;
            else if (!redirection)
                walk->wants = WANT_PROGRAM;
            at++;
            continue;
        }
        if (!(at = read_word(at, word)))
            return FAIL_INPUT(error, "a quote is not closed");
        const char *text = text_string(&word->text);
        const bool is_descriptor = (*at == '<' || *at == '>') && !text[strspn(text, "0123456789")];
        walk->first = walk->first && *at != '('; /* it defines a function */
        if (redirection == '<')
            take_files(walk, text);
        if (!redirection && !is_descriptor && !take_word(walk, word, error))
            return false;
        redirection = '\0';
    }
    return true;
}

bool shell_visit(const char *command, const char *directory, const ShellVisitor *visitor,
                 Error *error) {
    Walk walk = {.visitor = visitor, .directory = file_path_in(directory, "."), .first = true};
    Word word = {0};
    const bool ok = (access(walk.directory, X_OK) == 0 ||
                     FAIL_INPUT(error, "cannot enter %s: %s", walk.directory, strerror(errno))) &&
                    walk_command(&walk, command, &word, error);
    text_free(&word.text);
    free(walk.directory);
    return ok;
}

char *shell_script(const char *command) {
    Word word = {0};
    const char *at = read_word(command, &word);
    const char *first = text_string(&word.text);
    const bool names_program = *first && !word.expands && !is_assignment(first) &&
                               !is_listed(first, openers) && !is_listed(first, builtins);
    while (at && *(at += strspn(at, " \t<>")) && !strchr(OPERATORS, *at))
        at = read_word(at, &word);
    text_free(&word.text);
    return str_format("%s%s", names_program && at && !*at ? "exec " : "", command);
}
