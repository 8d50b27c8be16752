#include "base/clock.h"
#include "base/file.h"
#include "base/output.h"
#include "base/str.h"
#include "base/version.h"
#include "cli/help.h"
#include "cli/print.h"
#include "cli/views/live_runner.h"
#include "cli/views/suite_view.h"
#include "games/chess/fastchess/commentary.h"
#include "games/chess/fastchess/fastchess.h"
#include "process/log_file.h"
#include "process/scratch.h"
#include "process/spawner.h"

#include <errno.h>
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
    FILE *pgn, *log;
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
        self->line.pgn_nodes |= saved.pgn_nodes;
        self->line.pgn_selective_depth |= saved.pgn_selective_depth;
    }
    fastchess_free(&saved);
    self->database = str_copy(json_text_at(self->config, "database"));
    return ok;
}

/* A file of fastchess's own may be all that is left of a test, so it is replaced only if named. */
static bool save_config(const Tournament *self, const Args *args, Error *error) {
    const char *path = self->line.save_to ? self->line.save_to : CONFIG_DEFAULT;
    json_t *before = read_config(path, &(Error){0});
    const bool foreign = !before && !self->line.save_to && access(path, F_OK) == 0;
    json_decref(before);
    if (foreign) {
        print_warning("%s is not arena's, and is left alone; arena resume goes on after a stop",
                      path);
        return true;
    }
    json_t *words = json_array();
    for (size_t i = 0; i < args->operand_count; i++)
        json_array_append_new(words, json_from_text(args->operands[i]));
    char *text = json_to_line(json_pack("{sI so ss so}", "arena_suite", (json_int_t)self->suite->id,
                                        "database", json_from_text(self->database), "uuid",
                                        self->suite->uuid, "words", words));
    static const FileKind kind = {"a config.json", .start = "{", .updated = true};
    const bool ok = output_write(path, &kind, text, strlen(text), error);
    free(text);
    return ok;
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

static bool open_output(const Tournament *self, const char *path, const char *mode, FILE **file,
                        Error *error) {
    if (!path)
        return true;
    if (file_is_same(path, self->database) ||
        (self->line.book && file_is_same(path, self->line.book)))
        return FAIL_INPUT(error, "%s is the book or the database, and cannot be written to", path);
    return file_make_parents(path, error) &&
           ((*file = fopen(path, mode)) ||
            FAIL_INPUT(error, "cannot write %s: %s", path, strerror(errno)));
}

/* The file is only ever added to, so the forfeits can share it. */
static bool log_engines(const Fastchess *line, const Args *args, Error *error) {
    spawner_set_log(args->spawner, log_file_open(line->log, error));
    return spawner_log(args->spawner) != NULL;
}

static bool take_up(Tournament *self, const Args *args, LiveRunner *live, Error *error) {
    if (!self->config)
        return suite_begin(&live->runner, self->suite, error) &&
               (self->line.throwaway || save_config(self, args, error));
    self->suite = live_runner_take_suite(
        live, args, (int64_t)json_count_at(self->config, "arena_suite"), error);
    return self->suite && (str_equal(self->suite->uuid, json_text_at(self->config, "uuid")) ||
                           FAIL_INPUT(error, "%s no longer has the tournament of %s",
                                      self->database, self->line.resume_from));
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
    ok = ok && live_runner_open(&live, &flags, self->config ? STORE_UPDATE : STORE_CREATE, error) &&
         open_output(self, line->pgn, "ae", &self->pgn, error) &&
         open_output(self, line->log, "ae", &self->log, error) &&
         (!line->logs_engines || log_engines(line, args, error)) &&
         take_up(self, args, &live, error) &&
         (!line->replaces_pgn || ftruncate(fileno(self->pgn), 0) == 0 || errno == EINVAL ||
          FAIL_SYSTEM(error, "cannot empty %s: %s", line->pgn, strerror(errno))) &&
         commentary_play(live.runner, self->suite, line, self->pgn, self->log, error);
    const Status status = ok ? conclude(self, &live, &flags, start, error) : status_of(error);
    live_runner_close(&live);
    args_free(&flags);
    for (size_t i = 0; i < COUNT_OF(words); i++)
        free(words[i]);
    return status;
}

static void tournament_free(Tournament *self) {
    if (self->pgn)
        fclose(self->pgn);
    if (self->log)
        fclose(self->log);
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
    Tournament self = {0};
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
