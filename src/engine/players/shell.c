#include "engine/players/shell.h"

#include "base/file.h"
#include "process/supervisor.h"

static void hash_file(void *fingerprint, const char *directory, const char *path, bool installed) {
    file_hash(path, fingerprint);
}

bool shell_inspect(Entrant *entrant, Error *error) {
    if (strlen(entrant->argument) >= COMMAND_SIZE)
        return FAIL_INPUT(error, "the command of %s: is longer than the limit of %d bytes",
                          entrant->strategy->name, COMMAND_SIZE - 1);
    const ShellVisitor visitor = {.file = hash_file, .context = &entrant->fingerprint};
    return shell_visit(entrant->argument, entrant->settings.directory, &visitor, error) ||
           FAIL_WITHIN(error, "player \"%.200s\": ", entrant->spec);
}
