#include "base/clock.h"
#include "base/file.h"
#include "base/output.h"
#include "base/str.h"
#include "base/version.h"
#include "cli/help.h"
#include "cli/print.h"
#include "cli/views/live_runner.h"
#include "cli/views/suite_view.h"
#include "games/chess/fastchess/fastchess.h"
#include "games/chess/pgn.h"
#include "process/scratch.h"
#include "process/spawner.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#define CONFIG_DEFAULT "config.json"

enum { CONFIG_SIZE_MAX = 16 << 20 };

/* The file of -config holds only the words of the command, and where its games are stored. */
typedef struct {
    Fastchess line;
    json_t *config;
    const char **saved_words; /* point into `config` */
    char *database, *scratch;
    Suite *suite;
    const char *config_path; /* to be written, or NULL */
    int pgn;                 /* or -1 */
    LogFile *log;
} Tournament;

static json_t *read_config(const char *path, Error *error) {
    char *text = file_read_text(path, CONFIG_SIZE_MAX, error);
    json_t *config = text ? json_loads(text, 0, NULL) : NULL;
    if (text && !json_count_at(config, "arena_suite")) {
        error_set(error, ERROR_INPUT, "%s was not written by arena, so it cannot resume from it",
                  path);
        json_decref(config);
        config = NULL;
    }
    free(text);
    return config;
}

/* The saved words stand in for those that were left out. */
static bool recall(Tournament *self, Error *error) {
    const char *path = self->line.resume_from;
    if (!(self->config = read_config(path, error)))
        return false;
    const json_t *words = json_object_get(self->config, "words");
    const size_t count = json_array_size(words);
    self->saved_words = memory_new(count + 1, sizeof(char *));
    for (size_t i = 0; i < count; i++) {
        const char *word = json_string_value(json_array_get(words, i));
        self->saved_words[i] = word ? word : "";
    }
    Fastchess saved;
    const bool ok =
        (fastchess_parse(self->saved_words, count, &saved, error) ||
         FAIL_WITHIN(error, "%s: ", path)) &&
        (self->line.suite.count == 0 || fastchess_same_games(&self->line, &saved) ||
         FAIL_INPUT(error, "%s is of a tournament with other settings; give -config alone", path));
    const Fastchess given = self->line;
    self->line.book = saved.book;
    self->line.replaces_pgn = false;
    if (given.suite.count == 0) {
        self->line.concurrency = given.concurrency ? given.concurrency : saved.concurrency;
        self->line.pgn = given.pgn ? given.pgn : saved.pgn;
    }
    if (str_equal(self->line.pgn, saved.pgn)) { /* whose games are known again by their text */
        self->line.pgn_nodes = saved.pgn_nodes;
        self->line.pgn_selective_depth = saved.pgn_selective_depth;
    }
    fastchess_free(&saved);
    self->database = str_copy(json_text_at(self->config, "database"));
    return ok;
}

#define OWN_CONFIG "{\"arena_suite\""

/* A file of fastchess's own may be all that is left of a test, so it is replaced only if named. */
static const FileKind own_config = {"arena's", .start = OWN_CONFIG};
static const FileKind any_config = {"a config.json",
                                    .start = "@(" OWN_CONFIG "|{*([[:space:]])\"resign\")"};

static bool save_config(const Tournament *self, const Args *args, Error *error) {
    json_t *words = json_array();
    for (size_t i = 0; i < args->operand_count; i++)
        json_array_append_new(words, json_from_text(args->operands[i]));
    AUTO_FREE char *text = json_to_line(
        json_pack("{sI so ss so}", "arena_suite", (json_int_t)self->suite->id, "database",
                  json_from_text(self->database), "uuid", self->suite->uuid, "words", words));
    return output_write(self->config_path, &any_config, text, strlen(text), error);
}

static bool plan(Tournament *self, const Args *args, Error *error) {
    SuiteFile file = {.ini = self->line.suite, .folder = getcwd(NULL, 0)};
    self->line.suite = (Ini){0};
    if (suite_file_check(&file, error))
        self->suite = plan_suite(&file, suite_view_overrides(args), error);
    suite_file_free(&file);
    if (!self->suite ||
        (self->line.throwaway && !(self->scratch = scratch_make("fastchess", false, error))))
        return false;
    self->database =
        self->scratch ? file_path_in(self->scratch, "arena.db") : str_copy(args_database(args));
    return true;
}

static bool claim_config(Tournament *self, Error *error) {
    if (self->config || self->line.throwaway)
        return true;
    if (self->line.save_to)
        return output_claim(self->config_path = self->line.save_to, &any_config, error);
    if (output_claim(CONFIG_DEFAULT, &own_config, &(Error){0}))
        self->config_path = CONFIG_DEFAULT;
    else
        print_warning(CONFIG_DEFAULT " is not arena's, and is left alone; -config outname=FILE "
                                     "names another file to resume from");
    return true;
}

/* No file is made or changed until all have been found fit. */
static bool open_outputs(Tournament *self, const Args *args, Error *error) {
    const Fastchess *line = &self->line;
    file_note_input(self->database);
    if (line->book)
        file_note_input(line->book);
    if (line->resume_from)
        file_note_input(line->resume_from);
    if (!claim_config(self, error) || !output_claim(line->pgn, &pgn_format.file, error) ||
        (line->log && !(self->log = log_file_open(line->log, error))))
        return false;
    if (line->logs_engines)
        spawner_set_log(args->spawner, self->log); /* which takes it over */
    if (!line->pgn)
        return true;
    if (!file_make_parents(line->pgn, error))
        return false;
    self->pgn = str_equal(line->pgn, "-")
                    ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)
                    : open(line->pgn, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    return self->pgn >= 0 || FAIL_INPUT(error, "cannot write %s: %s", line->pgn, strerror(errno));
}

static bool begin(Tournament *self, const Args *args, LiveRunner *live, Error *error) {
    const Fastchess *line = &self->line;
    if (!suite_begin(&live->runner, self->suite, error))
        return false;
    if (line->replaces_pgn && !str_equal(line->pgn, "-") && ftruncate(self->pgn, 0) != 0 &&
        errno != EINVAL)
        return FAIL_SYSTEM(error, "cannot empty %s: %s", line->pgn, strerror(errno));
    return !self->config_path || save_config(self, args, error);
}

static bool take_up(Tournament *self, const Args *args, LiveRunner *live, Error *error) {
    self->suite = live_runner_take_suite(
        live, args, (int64_t)json_count_at(self->config, "arena_suite"), error);
    if (!self->suite)
        return false;
    if (!str_equal(self->suite->uuid, json_text_at(self->config, "uuid")))
        return FAIL_INPUT(error, "%s no longer has the tournament of %s", self->database,
                          self->line.resume_from);
    return commentary_complete_pgn(live->runner.store, self->suite, &self->line, self->pgn, error);
}

/* As with fastchess, a test that fails is no failure of the command. */
static Status conclude(const Tournament *self, LiveRunner *live, const Args *flags, double start,
                       Error *error) {
    const Suite *suite = self->suite;
    if (suite->count > 1)
        suite_view_finish(live, flags, self->suite, error);
    if (suite->withdrawal_count > 0)
        error_set(error, ERROR_SYSTEM, "%s", suite->withdrawals[0].reason);
    if (error->kind != ERROR_NONE)
        return status_of(error);
    const int64_t seconds = (int64_t)(clock_seconds() - start);
    print_line("Finished match");
    print_line("Total Time: %02" PRId64 ":%02" PRId64 ":%02" PRId64 " (hours:minutes:seconds)",
               seconds / 3600, seconds / 60 % 60, seconds % 60);
    return STATUS_DONE;
}

static Status play(Tournament *self, const Args *args, Error *error) {
    static const Flag trust[] = {FLAG_TRUST, {0}};
    static const Command as_arena = {.name = "fastchess", .flags = {runner_flags, trust}};
    const Fastchess *line = &self->line;
    char *words[] = {str_copy(as_arena.name), str_copy("--quiet"), str_copy("--trust"),
                     str_format("--threads=%" PRId64, line->concurrency ? line->concurrency : 1),
                     str_format("--db=%s", self->database)};
    Args flags;
    LiveRunner live = {0};
    const double start = clock_seconds();
    bool ok = args_parse(&as_arena, COUNT_OF(words), words, &flags, error);
    flags.spawner = args->spawner;
    flags.loader = args->loader;
    flags.builder = args->builder;
    ok = ok && open_outputs(self, args, error) &&
         live_runner_open(&live, &flags, self->config ? STORE_UPDATE : STORE_CREATE, error) &&
         (self->config ? take_up(self, &flags, &live, error) : begin(self, args, &live, error)) &&
         commentary_play(live.runner, self->suite, line, self->pgn, self->log, error);
    const Status status = ok ? conclude(self, &live, &flags, start, error) : status_of(error);
    live_runner_close(&live);
    args_free(&flags);
    for (size_t i = 0; i < COUNT_OF(words); i++)
        free(words[i]);
    return status;
}

static void tournament_free(Tournament *self) {
    if (self->pgn >= 0)
        close(self->pgn);
    Error lost;
    if (!self->line.logs_engines && !log_file_close(self->log, &lost))
        print_warning("%s", lost.message);
    if (self->scratch)
        scratch_remove(self->scratch);
    suite_free(self->suite);
    fastchess_free(&self->line);
    json_decref(self->config);
    free(self->saved_words);
    free(self->scratch);
    free(self->database);
}

static bool is_request(const Args *args, const char *word) {
    return args->operand_count > 0 && *args->operands[0] == '-' &&
           str_equal(args->operands[0] + strspn(args->operands[0], "-"), word);
}

static Status fastchess_run(const Args *args, Error *error) {
    if (is_request(args, "help") || is_request(args, "h")) {
        help_print_command(args);
        return STATUS_DONE;
    }
    /* OpenBench takes the first number for that of fastchess. */
    if (is_request(args, "version") || is_request(args, "v")) {
        puts("the command line of fastchess 1.8.2, in arena " ARENA_VERSION);
        return STATUS_DONE;
    }
    Tournament self = {.pgn = -1};
    const bool ok = fastchess_parse((const char *const *)args->operands, args->operand_count,
                                    &self.line, error) &&
                    (self.line.resume_from ? recall(&self, error) : plan(&self, args, error));
    if (ok && self.line.wants_engine_lines)
        print_warning("-pgnout match_line: engines' own lines are not copied into the PGN");
    const Status status = ok ? play(&self, args, error) : status_of(error);
    if (status == STATUS_INTERRUPTED && self.line.throwaway)
        error_set(error, ERROR_INTERRUPTED, "interrupted");
    tournament_free(&self);
    return status;
}

const Command fastchess_command = {
    .name = "fastchess",
    .group = TO_COMPARE,
    .operands = "ARGS",
    .most_operands = SIZE_MAX,
    .summary = "run a command line of fastchess, and print its results in the same form",
    .example = "arena fastchess -engine cmd=./new -engine cmd=./old -each tc=10+0.1 -rounds 100",
    .foreign_flag_at = fastchess_flag_at,
    .seats_players = true,
    .run = fastchess_run,
};
