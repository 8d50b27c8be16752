#include "process/capture.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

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
