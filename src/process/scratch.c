#include "process/scratch.h"

#include "base/number.h"
#include "base/rng.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/sendfile.h>
#include <sys/stat.h>

enum { BLOCK_SIZE = 4096 };

char *scratch_make(const char *purpose, Error *error) {
    const char *parent = getenv("TMPDIR");
    if (!parent || !*parent)
        parent = "/tmp";
    AUTO_FREE char *folder = str_format("%s/arena-%s-XXXXXX", parent, purpose);
    if (mkdtemp(folder))
        return TAKE(folder);
    error_set(error, ERROR_SYSTEM, "cannot make a scratch folder in %s: %s; set TMPDIR", parent,
              strerror(errno));
    return NULL;
}

FTS *scratch_walk(const char *folder) {
    AUTO_FREE char *root = str_copy(folder);
    return fts_open((char *[]){root, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
}

void scratch_remove(const char *folder) {
    AUTO(FTS) *walk = scratch_walk(folder);
    for (const FTSENT *entry = NULL; walk && (entry = fts_read(walk));)
        if (entry->fts_info != FTS_D)
            remove(entry->fts_path);
}

static bool is_unreadable(const FTSENT *entry) {
    errno = entry->fts_errno;
    return entry->fts_info == FTS_DNR || entry->fts_info == FTS_NS || entry->fts_info == FTS_ERR;
}

static bool is_unchanged(const struct stat *now, const struct stat *before) {
    return now->st_mode == before->st_mode && now->st_size == before->st_size &&
           now->st_mtim.tv_sec == before->st_mtim.tv_sec &&
           now->st_mtim.tv_nsec == before->st_mtim.tv_nsec;
}

static bool copy_file(const char *from, const char *to, mode_t mode) {
    AUTO_CLOSE const int source = open(from, O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
    AUTO_CLOSE const int copy = source < 0 ? -1 : open(to, O_WRONLY | O_CREAT | O_EXCL, S_IRUSR);
    ssize_t count = copy < 0 ? -1 : 1;
    while (count > 0)
        count = sendfile(copy, source, NULL, 1 << 30);
    return count == 0 && fchmod(copy, mode & ACCESSPERMS) == 0;
}

static bool copy_link(const char *from, const char *to) {
    char target[PATH_MAX] = "";
    return readlink(from, target, sizeof target - 1) > 0 && symlink(target, to) == 0;
}

/* `draft` is a free name beside the copies. Pipes and sockets hold nothing, and are left out. */
static bool copy_entry(const FTSENT *entry, const char *to, const char *draft) {
    const struct stat *status = entry->fts_statp;
    struct stat present;
    if (entry->fts_info == FTS_D)
        return (lstat(to, &present) == 0 && S_ISDIR(present.st_mode)) ||
               mkdir(to, (status->st_mode & ACCESSPERMS) | S_IRWXU) == 0;
    if (entry->fts_info == FTS_DEFAULT)
        return true;
    return (entry->fts_info == FTS_F ? copy_file(entry->fts_path, draft, status->st_mode)
                                     : copy_link(entry->fts_path, draft)) &&
           utimensat(AT_FDCWD, draft, (struct timespec[]){status->st_atim, status->st_mtim},
                     AT_SYMLINK_NOFOLLOW) == 0 &&
           rename(draft, to) == 0;
}

bool scratch_copy(const char *from, const char *to, Map *copied, Error *error) {
    AUTO_FREE char *root = str_format("%s/.", from);
    AUTO_FREE char *draft = str_format("%s/.arena-%s", to, number_hex(rng_fresh_seed()).text);
    AUTO(FTS) *walk = scratch_walk(root);
    for (const FTSENT *entry = NULL; walk && (entry = fts_read(walk));) {
        const char *name = entry->fts_path + strlen(from) + 1;
        AUTO_FREE char *twin = str_format("%s/%s", to, name);
        struct stat *known = map_at(copied, name, struct stat);
        const bool is_done = entry->fts_info == FTS_DP ||
                             (entry->fts_info != FTS_D && is_unchanged(entry->fts_statp, known));
        if (is_unreadable(entry) || !(is_done || copy_entry(entry, twin, draft))) {
            const int cause = errno;
            unlink(draft);
            errno = cause;
            return FAIL_SYSTEM(error, "cannot copy %.200s: %s", name, strerror(cause));
        }
        *known = *entry->fts_statp;
    }
    return walk || FAIL_SYSTEM(error, "cannot copy the folder: %s", strerror(errno));
}

/* From the last, so that a folder is empty when its turn comes, unless someone has added to it. */
void scratch_repeat_removals(const char *copy, const char *original, const Map *copied) {
    for (size_t i = copied->count; i-- > 0;) {
        const struct stat *before = copied->items[i].value;
        AUTO_FREE char *twin = str_format("%s/%s", copy, copied->items[i].key);
        AUTO_FREE char *path = str_format("%s/%s", original, copied->items[i].key);
        struct stat now;
        if (lstat(twin, &now) == 0 && S_ISDIR(now.st_mode) == S_ISDIR(before->st_mode))
            continue;
        if (lstat(path, &now) == 0 && (S_ISDIR(now.st_mode) || is_unchanged(&now, before)))
            remove(path);
    }
}

/* A file counts for its length, holes and all, and once for each of its names. */
uint64_t scratch_measure(const char *folder) {
    AUTO(FTS) *walk = scratch_walk(folder);
    uint64_t blocks = 0;
    for (const FTSENT *entry = NULL; walk && (entry = fts_read(walk));) {
        const struct stat *status = entry->fts_statp;
        if (is_unreadable(entry) || blocks > UINT32_MAX)
            return UINT64_MAX;
        if (entry->fts_info == FTS_D || entry->fts_info == FTS_F)
            chmod(entry->fts_path,
                  status->st_mode | (entry->fts_info == FTS_D ? S_IRWXU : S_IRUSR));
        if (entry->fts_info != FTS_DP)
            blocks += status->st_size ? ((uint64_t)status->st_size - 1) / BLOCK_SIZE + 1 : 1;
    }
    return walk ? blocks * BLOCK_SIZE : UINT64_MAX;
}
