#include "process/command.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <libgen.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>

/* ---- Looking at one ---- */

#define OPERATORS ";&|()<>\n"

/* Words that come before a program, and words that the shell acts on by itself. */
static const char openers[] = " exec command if then else elif while until do ! { ";
static const char builtins[] = " . : cd case for eval exit export read set trap ulimit umask"
                               " unset wait alias echo printf test true false kill ";

typedef struct {
    Text text;    /* without its quotes */
    bool expands; /* only the shell knows what it stands for */
} Word;

static void Word_cleanup(Word *word) {
    text_free(&word->text);
}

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
    const char *home = getenv("HOME");
    if (at[0] == '~' && at[1] == '/' && home) {
        text_add(&word->text, home);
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

/* `use` is R_OK or X_OK. */
static bool is_file(const char *path, int use) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, use) == 0;
}

char *shell_find_program(const char *name, const char *folders) {
    for (const char *at = folders; at; at = strchr(at, ':') ? strchr(at, ':') + 1 : NULL) {
        const int length = (int)strcspn(at, ":");
        AUTO_FREE char *path =
            length ? str_format("%.*s/%s", length, at, name) : str_format("./%s", name);
        if (is_file(path, X_OK))
            return TAKE(path);
    }
    return NULL;
}

/* A file may also end a word, as in --weights=FILE or plugin:FILE. */
static void take_files(Walk *walk, const char *word) {
    const ShellVisitor *visitor = walk->visitor;
    bool found = false;
    for (const char *at = word; !found && at; at = strpbrk(at, "=:")) {
        at += *at == '=' || *at == ':';
        AUTO_FREE char *path = file_path_in(walk->directory, at);
        found = is_file(path, R_OK);
        if (found)
            visitor->file(visitor->context, walk->directory, path, false);
    }
}

static bool is_listed(const char *word, const char *list) {
    AUTO_FREE char *padded = str_format(" %s ", word);
    return strstr(list, padded) != NULL;
}

static bool is_assignment(const char *word) {
    return strcspn(word, "=") < strcspn(word, "/");
}

static bool refuse_program(const Walk *walk, const char *name, Error *error) {
    AUTO_FREE char *path = file_path_in(walk->directory, name);
    const bool is_here = access(path, F_OK) == 0;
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
    return *interpreter != '/' || is_file(interpreter, X_OK) ||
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
    const bool found = path && is_file(path, X_OK);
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

static bool walk_command(Walk *walk, const char *at, Error *error) {
    AUTO(Word) word = {0};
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
        if (!(at = read_word(at, &word)))
            return FAIL_INPUT(error, "a quote is not closed");
        const char *text = text_string(&word.text);
        const bool is_descriptor = (*at == '<' || *at == '>') && !text[strspn(text, "0123456789")];
        walk->first = walk->first && *at != '('; /* it defines a function */
        if (redirection == '<')
            take_files(walk, text);
        if (!redirection && !is_descriptor && !take_word(walk, &word, error))
            return false;
        redirection = '\0';
    }
    return true;
}

bool shell_visit(const char *command, const char *directory, const ShellVisitor *visitor,
                 Error *error) {
    Walk walk = {.visitor = visitor, .directory = file_path_in(directory, "."), .first = true};
    const bool ok = (access(walk.directory, X_OK) == 0 ||
                     FAIL_INPUT(error, "cannot enter %s: %s", walk.directory, strerror(errno))) &&
                    walk_command(&walk, command, error);
    free(walk.directory);
    return ok;
}

char *shell_script(const char *command) {
    AUTO(Word) word = {0};
    const char *at = read_word(command, &word);
    const char *first = text_string(&word.text);
    const bool names_program = *first && !word.expands && !is_assignment(first) &&
                               !is_listed(first, openers) && !is_listed(first, builtins);
    while (at && *(at += strspn(at, " \t<>")) && !strchr(OPERATORS, *at))
        at = read_word(at, &word);
    return str_format("%s%s", names_program && at && !*at ? "exec " : "", command);
}

/* ---- Running a helper ---- */

/* Returns 0 or an error number. */
static int start(const Invocation *invocation, int output, pid_t *child) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    if (invocation->with_stderr)
        posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    else
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    if (invocation->directory)
        posix_spawn_file_actions_addchdir_np(&actions, invocation->directory);
    char *const *arguments = NULL; /* exec's type is older than const; it changes nothing */
    memcpy(&arguments, &invocation->arguments, sizeof arguments);
    const int cause = posix_spawnp(child, arguments[0], &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

int capture_run(const Invocation *invocation, Text *output) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return -1;
    pid_t child = 0;
    const int cause = start(invocation, ends[1], &child);
    close(ends[1]);
    char chunk[4096];
    for (ssize_t got = 0; !cause && (got = read(ends[0], chunk, sizeof chunk)) > 0;)
        text_add_bytes(output, chunk, (size_t)got);
    close(ends[0]);
    errno = cause;
    int status = 0;
    if (cause || waitpid(child, &status, 0) < 0)
        return -1;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

/* ---- Variables ---- */

void environment_filter(const char *pattern, bool keep) {
    char **kept = environ;
    for (char **variable = environ; *variable; variable++)
        if ((fnmatch(pattern, *variable, FNM_EXTMATCH) == 0) == keep)
            *kept++ = *variable;
    *kept = NULL;
}

/* With these a program that uses MPI would take itself for one of arena's ranks, and every copy of
 * one that uses OpenMP would tie itself to the same CPU. */
void environment_leave_job(void) {
    environment_filter("@(OMPI|PMIX|PMI|MV2_COMM_WORLD)_*", false);
    environment_filter("SLURM_@(STEP|SRUN_|PMI|PROCID|LOCALID|GTIDS|MPI_TYPE|TASK_PID)*", false);
    environment_filter("@(OMP_PROC_BIND|OMP_PLACES|GOMP_CPU_AFFINITY|KMP_AFFINITY)=*", false);
    if (getenv("OMP_NUM_THREADS")) /* it counts arena's workers, and a player is on one of them */
        setenv("OMP_NUM_THREADS", "1", 1);
}

/* Before the user's own options, which therefore win. */
static void add_option(const char *variable, const char *option, uint64_t number,
                       const char *unit) {
    const char *given = getenv(variable);
    AUTO_FREE char *all = str_format("%s%" PRIu64 "%s%s%s", option, number, unit, given ? " " : "",
                                     given ? given : "");
    setenv(variable, all, 1);
}

/* Left alone, each sizes its heap by the machine. A heap gets what the runtime itself leaves. An
 * option that a runtime does not know stops it, so these are the ones that all versions have. */
void environment_tell_runtimes(uint64_t memory) {
    const uint64_t total = memory >> 20;
    const uint64_t heap = total > 128 ? total * 7 / 8 - 48 : total / 2;
    add_option("JAVA_TOOL_OPTIONS", "-Xmx", heap * 9 / 10, "m");
    add_option("NODE_OPTIONS", "--max-old-space-size=", heap, "");
    if (!getenv("GOMEMLIMIT"))
        add_option("GOMEMLIMIT", "", heap, "MiB");
}

char *environment_python_folder(void) {
    static const char *const places[] = {"../share/arena/python", "python", "../../python"};
    AUTO_FREE char *program = realpath("/proc/self/exe", NULL);
    const char *home = program ? dirname(program) : NULL;
    for (size_t i = 0; home && i < COUNT_OF(places); i++) {
        AUTO_FREE char *path = str_format("%s/%s/arena/__init__.py", home, places[i]);
        AUTO_FREE char *module = realpath(path, NULL);
        if (module)
            return str_copy(dirname(dirname(module)));
    }
    return NULL;
}

void environment_add_python(const char *folder) {
    const char *given = getenv("PYTHONPATH");
    if (!folder)
        return;
    AUTO_FREE char *path = given && *given ? str_format("%s:%s", given, folder) : str_copy(folder);
    setenv("PYTHONPATH", path, 1);
}
