#include "process/proc.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool proc_read(char text[PROC_TEXT_SIZE], const char *path_format, ...) {
    va_list arguments;
    va_start(arguments, path_format);
    vsnprintf(text, PROC_TEXT_SIZE, path_format, arguments);
    va_end(arguments);
    const int file = open(text, O_RDONLY | O_CLOEXEC);
    const ssize_t got = file < 0 ? 0 : read(file, text, PROC_TEXT_SIZE - 1);
    if (file >= 0)
        close(file);
    text[got > 0 ? got : 0] = '\0';
    return got > 0;
}

pid_t proc_next_id(DIR *folder) {
    pid_t id = 0;
    for (const struct dirent *entry = NULL; id <= 0 && (entry = readdir(folder));)
        id = (pid_t)strtol(entry->d_name, NULL, 10);
    return id;
}

pid_t proc_parent_of(pid_t process) {
    char text[PROC_TEXT_SIZE];
    proc_read(text, "/proc/%d/stat", process);
    const char *rest = strrchr(text, ')'); /* "pid (name) state parent ..." */
    return rest && strlen(rest) > 4 ? (pid_t)strtol(rest + 4, NULL, 10) : 0;
}
