#include "bench/store/schema.h"

#include "base/str.h"

/* Each is defined beside the code that reads and writes its tables. */
/* clang-format off */
#define EACH_PART(PART) \
    PART(runs) \
    PART(suites) \
    PART(trainings) \
    PART(benchmarks) \
    PART(games)
/* clang-format on */

#define DECLARE(name) extern const char name##_schema[];
EACH_PART(DECLARE)

static const char views[] =
    "CREATE VIEW results AS"
    "  SELECT id AS run, started_at, label, game, a, b, status, games, wins, draws, losses, score,"
    "         score_low, score_high, elo, 1.0 * points / games AS points_per_game, verdict, seed"
    "  FROM runs;"
    "CREATE VIEW speeds AS"
    "  SELECT id AS run, started_at, git_commit, cpu, game, a, b, threads,"
    "         games / seconds AS games_per_second, move_ns_a, move_ns_b, generate_ns_mean,"
    "         generate_ns_median, generate_ns_p99, generate_moves"
    "  FROM runs WHERE games > 0;"
    "CREATE VIEW forfeit_causes AS"
    "  SELECT game, CASE role WHEN 'a' THEN a ELSE b END AS player, cause, count(*) AS forfeits"
    "  FROM forfeits JOIN runs ON runs.id = run_id GROUP BY 1, 2, 3;";

bool schema_create(Store *store, Error *error) {
    char *marks = str_format("PRAGMA application_id = %d; PRAGMA user_version = %d",
                             SCHEMA_APPLICATION_ID, SCHEMA_VERSION);
#define LIST(name) name##_schema,
    const char *const scripts[] = {EACH_PART(LIST) views, marks};
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(scripts); i++)
        ok = sql_script(store, scripts[i], error);
    free(marks);
    return ok;
}
