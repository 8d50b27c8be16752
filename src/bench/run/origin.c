#include "bench/run/origin.h"

#include "base/field.h"
#include "base/file.h"
#include "base/version.h"
#include "process/command.h"

#include <time.h>
#include <uuid/uuid.h>

static void ask_git(Origin *origin) {
    static const char *const head[] = {"git", "rev-parse", "--verify", "--quiet", "HEAD", NULL};
    static const char *const status[] = {"git",         "--no-optional-locks",  "status",
                                         "--porcelain", "--untracked-files=no", NULL};
    AUTO(Text) output = {0};
    if (capture_run(&(Invocation){.arguments = head}, &output) == 0 && output.bytes) {
        str_fit(origin->commit, sizeof origin->commit, str_trim(output.bytes));
        text_clear(&output);
        capture_run(&(Invocation){.arguments = status}, &output);
        origin->dirty = output.length > 0;
    }
}

Origin origin_current(void) {
    Origin origin = {.version = ARENA_VERSION};
    origin_set_time(&origin);
    ask_git(&origin);
    gethostname(origin.host, sizeof origin.host - 1);
    AUTO(FILE) *cpus = fopen("/proc/cpuinfo", "re");
    for (char line[256]; cpus && !*origin.cpu && fgets(line, sizeof line, cpus);)
        if (strncmp(line, "model name", 10) == 0 && strchr(line, ':'))
            str_fit(origin.cpu, sizeof origin.cpu, str_trim(strchr(line, ':') + 1));
    return origin;
}

void origin_set_time(Origin *origin) {
    const time_t now = time(NULL);
    struct tm utc;
    strftime(origin->started_at, sizeof origin->started_at, "%FT%TZ", gmtime_r(&now, &utc));
}

static const JsonField fields[] = {
    {"started_at", FIELD(Origin, BUFFER, started_at)},
    {"arena_version", FIELD(Origin, BUFFER, version)},
    {"git_commit", FIELD(Origin, BUFFER, commit)},
    {"git_dirty", FIELD(Origin, SWITCH, dirty)},
    {"host", FIELD(Origin, BUFFER, host)},
    {"cpu", FIELD(Origin, BUFFER, cpu)},
    {0},
};

void origin_put(const Origin *origin, json_t *object) {
    fields_write(fields, origin, object);
    if (!*origin->commit)
        json_object_update_new(object, json_pack("{sn sn}", "git_commit", "git_dirty"));
}

Origin origin_from_json(const json_t *object) {
    Origin origin = {0};
    fields_read(fields, &origin, object);
    return origin;
}

void origin_new_uuid(char uuid[UUID_SIZE]) {
    uuid_t bytes;
    uuid_generate_random(bytes);
    uuid_unparse_lower(bytes, uuid);
}
