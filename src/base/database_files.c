#include "base/database_files.h"

#include "base/str.h"

#include <arpa/inet.h>
#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { APPLICATION_ID_AT = 68 };

static const char sqlite_magic[16] = "SQLite format 3";

/* A descriptor that this process already has for the file, or -1. */
static int find_descriptor(const struct stat *file) {
    DIR *descriptors = opendir("/proc/self/fd");
    if (!descriptors)
        return -1;
    int found = -1;
    for (const struct dirent *entry = NULL; found < 0 && (entry = readdir(descriptors));) {
        const int descriptor = (int)strtol(entry->d_name, NULL, 10);
        struct stat status;
        if (fstat(descriptor, &status) == 0 && status.st_dev == file->st_dev &&
            status.st_ino == file->st_ino)
            found = descriptor;
    }
    closedir(descriptors);
    return found;
}

static DatabaseHeader read_header(int descriptor) {
    char header[APPLICATION_ID_AT + sizeof(uint32_t)] = "";
    const ssize_t got = pread(descriptor, header, sizeof header, 0);
    if (got <= 0)
        return got == 0 ? HEADER_EMPTY : HEADER_UNREADABLE;
    if (memcmp(header, sqlite_magic, sizeof sqlite_magic) != 0)
        return HEADER_OTHER;
    uint32_t application = 0;
    memcpy(&application, header + APPLICATION_ID_AT, sizeof application);
    return ntohl(application) == DATABASE_APPLICATION_ID ? HEADER_ARENA : HEADER_SQLITE;
}

/* A file that is open is read through the descriptor that it has; any other has no lock to lose. */
static DatabaseHeader peek(const char *path, int *held) {
    struct stat status;
    *held = -1;
    if (stat(path, &status) != 0)
        return HEADER_UNREADABLE;
    if (!S_ISREG(status.st_mode))
        return HEADER_OTHER;
    *held = find_descriptor(&status);
    if (*held >= 0)
        return read_header(*held);
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return HEADER_UNREADABLE;
    const DatabaseHeader header = read_header(descriptor);
    close(descriptor);
    return header;
}

DatabaseHeader database_files_header(const char *path) {
    int held = -1;
    return peek(path, &held);
}

/* The mark of a database that we have open may so far be only in its log. */
static bool is_database(const char *path, int *held) {
    const DatabaseHeader header = peek(path, held);
    return header == HEADER_ARENA || (header == HEADER_SQLITE && *held >= 0);
}

static bool is_side_file(const char *path) {
    static const char *const endings[] = {"-wal", "-shm", "-journal", "-lock"};
    char *real = realpath(path, NULL);
    char *name = real ? real : str_copy(path); /* it may be about to be made */
    char *ending = strrchr(name, '-');
    bool beside = false;
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        beside = beside || str_equal(ending, endings[i]);
    if (ending && beside) {
        *ending = '\0';
        beside = is_database(name, &(int){-1});
    }
    free(name);
    return beside;
}

bool database_files_include(const char *path) {
    int held = -1;
    if (is_database(path, &held))
        return true;
    /* The name by which it was opened gives away a hard link. */
    char *name = held >= 0 ? str_format("/proc/self/fd/%d", held) : str_copy(path);
    const bool beside = is_side_file(name);
    free(name);
    return beside;
}
