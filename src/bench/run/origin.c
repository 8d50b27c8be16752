#include "bench/run/origin.h"

#include "base/str.h"
#include "base/version.h"
#include "process/command.h"

#include <string.h>
#include <time.h>
#include <unistd.h>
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

static void read_cpu_name(Origin *origin) {
    FILE *file = fopen("/proc/cpuinfo", "re");
    char line[256];
    while (file && !origin->cpu[0] && fgets(line, sizeof line, file)) {
        char *colon = strchr(line, ':');
        if (colon && strncmp(line, "model name", 10) == 0)
            str_fit(origin->cpu, sizeof origin->cpu, str_trim(colon + 1));
    }
    if (file)
        fclose(file);
}

Origin origin_current(void) {
    Origin origin = {.version = ARENA_VERSION};
    origin_set_time(&origin);
    ask_git(&origin);
    gethostname(origin.host, sizeof origin.host - 1);
    read_cpu_name(&origin);
    return origin;
}

void origin_set_time(Origin *origin) {
    const time_t now = time(NULL);
    struct tm utc;
    strftime(origin->started_at, sizeof origin->started_at, "%FT%TZ", gmtime_r(&now, &utc));
}

void origin_put(const Origin *origin, json_t *object) {
    const bool in_git = origin->commit[0];
    json_put(object, "started_at", json_from_text(origin->started_at));
    json_put(object, "arena_version", json_from_text(origin->version));
    json_put(object, "git_commit", json_from_text(in_git ? origin->commit : NULL));
    json_put(object, "git_dirty", in_git ? json_boolean(origin->dirty) : json_null());
    json_put(object, "host", json_from_text(origin->host));
    json_put(object, "cpu", json_from_text(origin->cpu));
}

Origin origin_from_json(const json_t *object) {
    Origin origin = {.dirty = json_flag_at(object, "git_dirty")};
    json_fit_at(object, "started_at", origin.started_at, sizeof origin.started_at);
    json_fit_at(object, "arena_version", origin.version, sizeof origin.version);
    json_fit_at(object, "git_commit", origin.commit, sizeof origin.commit);
    json_fit_at(object, "host", origin.host, sizeof origin.host);
    json_fit_at(object, "cpu", origin.cpu, sizeof origin.cpu);
    return origin;
}

void origin_new_uuid(char uuid[UUID_SIZE]) {
    uuid_t bytes;
    uuid_generate_random(bytes);
    uuid_unparse_lower(bytes, uuid);
}
