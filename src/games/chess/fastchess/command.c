#include "cli/command.h"
#include "base/clock.h"
#include "base/version.h"
#include "bench/store/suites.h"
#include "bench/suite/planner.h"
#include "cli/print.h"
#include "cli/views/views.h"
#include "games/chess/fastchess/fastchess.h"
#include "process/scratch.h"
#include "process/spawner.h"

#include <errno.h>
#include <inttypes.h>

#define CONFIG_DEFAULT "config.json"

enum { CONFIG_SIZE_MAX = 16 << 20 };

/* The file of -config holds only the words of the command, and where its games are stored. */
typedef struct {
    Fastchess line;
    json_t *config;

    char *database, *scratch;
    Suite *suite;
    const char *config_path; /* to be written, or NULL */
    char pgn_name[64];       /* if that is left to arena */
    Outlet outlet;
} Tournament;

/* `line` points into `words`. */
static bool parse_words(const json_t *words, Fastchess *line, Error *error) {
    const size_t count = json_array_size(words);
    AUTO_FREE const char **items = memory_new(count + 1, sizeof *items);
    for (size_t i = 0; i < count; i++)
        if (!(items[i] = json_string_value(json_array_get(words, i))))
            items[i] = "";
    return fastchess_parse(items, count, line, error);
}

/* With more that name the file for the PGN, unless `pgn` is NULL. */
static json_t *words_given(const Args *args, const char *pgn) {
    json_t *words = json_array();
    for (size_t i = 0; i < args->operand_count; i++)
        json_array_append_new(words, json_from_text(args->operands[i]));
    if (pgn) {
        AUTO_FREE char *file = str_format("file=%s", pgn);
        json_array_append_new(words, json_string("-pgnout"));
        json_array_append_new(words, json_from_text(file));
    }
    return words;
}

/* If the words that are given ask for no games, they follow the saved ones. */
static bool recall(Tournament *self, const Args *args, Error *error) {
    Fastchess *line = &self->line;
    const char *path = line->resume_from;
    AUTO_FREE char *text = file_read_text(path, CONFIG_SIZE_MAX, error);
    if (!text)
        return false;
    self->config = json_loads(text, 0, NULL);
    if (!json_count_at(self->config, "arena_suite"))
        return FAIL_INPUT(error, "%s was not written by arena, so it cannot resume from it", path);
    self->database = str_copy(json_text_at(self->config, "database"));
    json_t *words = json_object_get(self->config, "words");
    AUTO(Fastchess) saved = {0};
    if (!parse_words(words, &saved, error))
        return FAIL_WITHIN(error, "%s: ", path);
    if (line->suite.sections.count > 0 && !fastchess_same_games(line, &saved))
        return FAIL_INPUT(error, "%s is of a tournament with other settings; give -config alone",
                          path);
    if (line->suite.sections.count == 0) {
        json_auto_t *given = words_given(args, NULL);
        json_array_extend(words, given);
        fastchess_free(line);
        if (!parse_words(words, line, error))
            return false;
    }
    if (str_equal(line->pgn, ""))
        line->pgn = saved.pgn ? saved.pgn : "";
    if (str_equal(line->pgn, saved.pgn)) /* whose games are known again by their text */
        line->detail = saved.detail;
    line->replaces_pgn = line->replaces_log = false;
    return true;
}

#define OWN_CONFIG "{\"arena_suite\""

/* A file of fastchess's own may be all that is left of a test, so it is replaced only if named. */
static const FileKind own_config = {"arena's", .start = OWN_CONFIG};
static const FileKind any_config = {"a config.json",
                                    .start = "@(" OWN_CONFIG "|{*([[:space:]])\"resign\")"};

static bool plan(Tournament *self, const Args *args, Error *error) {
    AUTO(SuiteFile) file = {.ini = self->line.suite, .folder = getcwd(NULL, 0)};
    self->line.suite = (Ini){0};
    if (suite_file_check(&file, error))
        self->suite = suite_plan(args->runner, &file, NULL, error);
    if (!self->suite ||
        (self->line.throwaway && !(self->scratch = scratch_make("fastchess", error))))
        return false;
    self->database =
        self->scratch ? file_path_in(self->scratch, "arena.db") : str_copy(args_database(args));
    return true;
}

static bool empty_file(const char *path, Error *error) {
    return str_equal(path, "-") || truncate(path, 0) == 0 || errno == EINVAL ||
           FAIL_SYSTEM(error, "cannot empty %s: %s", path, strerror(errno));
}

/* No file is made or changed until all have been found fit. */
static bool open_outputs(Tournament *self, const Args *args, Error *error) {
    Fastchess *line = &self->line;
    if (str_equal(line->pgn, "")) {
        strftime(self->pgn_name, sizeof self->pgn_name, "fastchess_%Y%m%d_%H%M%S.pgn",
                 localtime_r(&(time_t){time(NULL)}, &(struct tm){0}));
        line->pgn = self->pgn_name;
    }
    const char *inputs[] = {self->database, line->book, line->resume_from};
    for (size_t i = 0; i < COUNT_OF(inputs); i++)
        if (inputs[i])
            file_note_input(inputs[i]);
    if (!self->config && !line->throwaway) {
        self->config_path = line->save_to;
        if (!line->save_to && output_claim(CONFIG_DEFAULT, &own_config, &(Error){0}))
            self->config_path = CONFIG_DEFAULT;
        else if (!line->save_to)
            print_warning(CONFIG_DEFAULT " is not arena's, and is left alone; -config outname=FILE "
                                         "names another file to resume from");
        else if (!output_claim(line->save_to, &any_config, error))
            return false;
    }
    if (!output_claim(line->pgn, &pgn_format.file, error) ||
        (line->log && !(self->outlet.log = log_file_open(line->log, error))))
        return false;
    if (line->logs_engines)
        spawner_set_log(args->runner->spawner, self->outlet.log); /* which takes it over */
    return (!line->log || !line->replaces_log || empty_file(line->log, error)) &&
           (!line->pgn || pgn_file_open(&self->outlet, error));
}

static bool fastchess_resumed(Store *store, int64_t id, const json_t *words, Error *error) {
    AUTO(Fastchess) line = {0};
    Outlet outlet = {.line = &line};
    if (!parse_words(words, &line, error))
        return false;
    if (!line.pgn || access(line.pgn, F_OK) != 0) /* it has been put away */
        return true;
    if (!output_claim(line.pgn, &pgn_format.file, error) || !pgn_file_open(&outlet, error))
        return false;
    AUTO(Suite) *suite = store_load_entries(store, id, error);
    const bool ok = suite && pgn_file_complete(&outlet, store, suite, error);
    close(outlet.pgn);
    return ok;
}

static bool begin(Tournament *self, const Args *args, Error *error) {
    const Fastchess *line = &self->line;
    if (!suite_begin(args->runner, self->suite, error))
        return false;
    if (line->replaces_pgn && !empty_file(line->pgn, error))
        return false;
    if (line->pgn) { /* so that `arena resume`, from whatever folder, can complete it */
        AUTO_FREE char *path = file_real_path(line->pgn);
        json_t *words = words_given(args, path);
        json_array_insert_new(words, 0, json_string(args->command->name));
        if (!store_set_command(args->runner->store, self->suite->id, words, error))
            return false;
    }
    json_t *words = words_given(args, *self->pgn_name ? self->pgn_name : NULL);
    AUTO_FREE char *text = json_to_line(
        json_pack("{sI so ss so}", "arena_suite", (json_int_t)self->suite->id, "database",
                  json_from_text(self->database), "uuid", self->suite->uuid, "words", words));
    return !self->config_path ||
           output_write(self->config_path, &any_config, text, strlen(text), error);
}

static bool take_up(Tournament *self, const Args *args, Error *error) {
    self->suite =
        suite_take_up(args->runner, (int64_t)json_count_at(self->config, "arena_suite"), error);
    if (!self->suite)
        return false;
    if (!str_equal(self->suite->uuid, json_text_at(self->config, "uuid")))
        return FAIL_INPUT(error, "%s no longer has the tournament of %s", self->database,
                          self->line.resume_from);
    return pgn_file_complete(&self->outlet, args->runner->store, self->suite, error);
}

/* As with fastchess, a test that fails is no failure of the command. */
static Status conclude(const Tournament *self, const Args *args, double start, Error *error) {
    const Suite *suite = self->suite;
    const bool broken_off = self->outlet.broken_off;
    const char *config = self->config ? self->line.resume_from : self->config_path;
    if (broken_off)
        print_line("Tournament was interrupted.%s%s",
                   config ? " To resume the tournament, run: arena fastchess -config file=" : "",
                   config ? config : "");
    else if (suite->entries.count > 1)
        suite_view_results(args, self->suite, error);
    if (!broken_off && suite->withdrawals.count > 0)
        error_set(error, ERROR_SYSTEM, "%s", suite->withdrawals.items[0].reason);
    if (error->kind != ERROR_NONE)
        return status_of(error);
    const int64_t seconds = (int64_t)(clock_seconds() - start);
    print_line("Finished match");
    print_line("Total Time: %02" PRId64 ":%02" PRId64 ":%02" PRId64 " (hours:minutes:seconds)",
               seconds / 3600, seconds / 60 % 60, seconds % 60);
    return broken_off ? STATUS_FAILED : STATUS_DONE;
}

static Status play(Tournament *self, const Args *args, Error *error) {
    Runner *runner = args->runner;
    runner->database = self->database;
    runner->trusts = true; /* as fastchess does the file of -config */
    const double start = clock_seconds();
    commentary_watch(&self->outlet);
    const bool ok = open_outputs(self, args, error) &&
                    runner_begin(runner, (int)self->line.concurrency,
                                 self->config ? STORE_UPDATE : STORE_CREATE, error) &&
                    (self->config ? take_up : begin)(self, args, error) &&
                    commentary_play(runner, self->suite, &self->outlet, error);
    const Status status = ok ? conclude(self, args, start, error) : status_of(error);
    commentary_watch(NULL);
    store_close(TAKE(runner->store)); /* before a scratch folder goes */
    return status;
}

static void tournament_free(Tournament *self) {
    if (self->outlet.pgn >= 0)
        close(self->outlet.pgn);
    Error lost;
    if (!self->line.logs_engines && !log_file_close(self->outlet.log, &lost))
        print_warning("%s", lost.message);
    if (self->scratch)
        scratch_remove(self->scratch);
    suite_free(self->suite);
    fastchess_free(&self->line);
    json_decref(self->config);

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
    Tournament self = {.outlet = {.line = &self.line, .pgn = -1}};
    const bool ok = fastchess_parse((const char *const *)args->operands, args->operand_count,
                                    &self.line, error) &&
                    (self.line.resume_from ? recall(&self, args, error) : plan(&self, args, error));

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
    .summary = "run a command line of fastchess, and print its results in the same form",
    .example = "arena fastchess -engine cmd=./new -engine cmd=./old -each tc=10+0.1 -rounds 100",
    .foreign_flag_at = fastchess_flag_at,
    .seats_players = true,
    .run = fastchess_run,
    .resumed = fastchess_resumed,
};
