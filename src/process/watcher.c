#include "process/watcher.h"

#include "base/file.h"
#include "base/hash.h"
#include "process/net.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/un.h>

bool trail_open(Trail *trail, int launches) {
    if (trail->file <= 0)
        trail->file = memfd_create("trail", MFD_CLOEXEC);
    if (fcntl(trail->file, F_SETFL, O_APPEND) != 0)
        return false;
    trail->launches += launches;
    return true;
}

void trail_close(Trail *trail) {
    if (trail->file > 0)
        close(trail->file);
    *trail = (Trail){0};
}

/* A record is a Use up to the end of its path, and is appended in one write. */
bool trail_next(Trail *trail, Use *use) {
    const ssize_t head = offsetof(Use, path);
    const ssize_t got = trail->file > 0 ? pread(trail->file, use, sizeof *use, trail->taken) : 0;
    const char *end = got > head ? memchr(use->path, '\0', (size_t)(got - head)) : NULL;
    trail->taken += end ? end + 1 - (char *)use : 0;
    return end != NULL;
}

/* ---- The filter ---- */

typedef enum { STAT, OPEN, OPEN_HOW, RUN, WRITE, LIST, BIND, CONNECT, LEAVE } Action;

/* Arguments are numbered from 1, and 0 is none. With two paths, it is the one that is made. */
typedef struct {
    const char *name;
    Action action;
    unsigned path, folder, flags;
} Call;

static const Call calls[] = {
    {"openat", OPEN, 2, 1, 3},     {"newfstatat", STAT, 2, 1, 4},  {"statx", STAT, 2, 1, 3},
    {"open", OPEN, 1, 0, 2},       {"openat2", OPEN_HOW, 2, 1, 3}, {"fstatat64", STAT, 2, 1, 4},
    {"stat", STAT, 1, 0, 0},       {"lstat", STAT, 1, 0, 0},       {"stat64", STAT, 1, 0, 0},
    {"access", STAT, 1, 0, 0},     {"faccessat", STAT, 2, 1, 0},   {"faccessat2", STAT, 2, 1, 0},
    {"execve", RUN, 1, 0, 0},      {"execveat", RUN, 2, 1, 0},     {"getdents64", LIST, 0, 1, 0},
    {"getdents", LIST, 0, 1, 0},   {"creat", WRITE, 1, 0, 0},      {"truncate", WRITE, 1, 0, 0},
    {"rename", WRITE, 2, 0, 0},    {"renameat", WRITE, 4, 3, 0},   {"renameat2", WRITE, 4, 3, 0},
    {"link", WRITE, 2, 0, 0},      {"linkat", WRITE, 4, 3, 0},     {"symlink", WRITE, 2, 0, 0},
    {"symlinkat", WRITE, 3, 2, 0}, {"mkdir", WRITE, 1, 0, 0},      {"mkdirat", WRITE, 2, 1, 0},
    {"mknod", WRITE, 1, 0, 0},     {"mknodat", WRITE, 2, 1, 0},    {"unlink", WRITE, 1, 0, 0},
    {"unlinkat", WRITE, 2, 1, 0},  {"rmdir", WRITE, 1, 0, 0},      {"bind", BIND, 0, 0, 0},
    {"connect", CONNECT, 0, 0, 0}, {"chroot", LEAVE, 0, 0, 0},     {"pivot_root", LEAVE, 0, 0, 0},
    {"setns", LEAVE, 0, 0, 0},
};

/* Returns the listener, or -1. libseccomp 2.5 cannot load a filter with the flag that keeps signals
 * from breaking off a call while it is held, which Linux has from 5.19 on. */
static int load_filter(void) {
    enum { WAIT_KILLABLE = 1 << 5 };
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    seccomp_attr_set(filter, SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_ALLOW);
    seccomp_arch_add(filter, SCMP_ARCH_X86);
    /* It would open files unseen, and runtimes do without it as on an older kernel. */
    bool ok = seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(io_uring_setup), 0) == 0;
    for (const Call *call = calls; ok && call < calls + COUNT_OF(calls); call++) {
        const struct scmp_arg_cmp no_fstat = {call->flags - 1, SCMP_CMP_MASKED_EQ, AT_EMPTY_PATH,
                                              0};
        ok = seccomp_rule_add_array(filter, SCMP_ACT_NOTIFY,
                                    seccomp_syscall_resolve_name(call->name),
                                    call->action == STAT && call->flags, &no_fstat) == 0;
    }
    struct sock_filter code[BPF_MAXINSNS];
    AUTO_CLOSE const int file = memfd_create("filter", 0);
    const ssize_t size =
        ok && seccomp_export_bpf(filter, file) == 0 ? pread(file, code, sizeof code, 0) : 0;
    seccomp_release(filter);
    const struct sock_fprog program = {(unsigned short)((size_t)size / sizeof *code), code};
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    const int flags = SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    const long listener =
        syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags | WAIT_KILLABLE, &program);
    return (int)(listener >= 0 ? listener
                               : syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program));
}

/* A held call can be let go on only from Linux 5.5, and pidfd_getfd came just after. */
void watcher_submit(int socket) {
    const bool can_continue = syscall(SYS_pidfd_getfd, -1, 0, 0) < 0 && errno != ENOSYS;
    int listener = can_continue ? load_filter() : -1;
    net_pass(socket, &(char){0}, 1, &listener, listener >= 0, false);
}

/* ---- Noting ---- */

static void note(Watcher *watcher, UseKind kind, const char *path) {
    static const char passing[] = "@(/@(proc|sys|run|var/run)?(/*)|/dev?(/!(shm/*))|*/__pycache__*|"
                                  "*/hsperfdata_*|/etc/@(ld.so.cache|passwd|group|hosts|resolv*))";
    AUTO_FREE char *key = str_format("%d%s", kind, path);
    if (!map_add(&watcher->noted, key) || fnmatch(passing, path, FNM_EXTMATCH) == 0 ||
        file_is_within(path, watcher->scratch) || strlen(path) >= PATH_MAX)
        return;
    Use use = {kind, file_stamp(path), ""};
    const char *end = stpcpy(use.path, path);
    if (write(watcher->trail, &use, (size_t)(end + 1 - (char *)&use)) < 0)
        _exit(EXIT_FAILURE); /* rather than let it play on unseen */
}

void watcher_begin(Watcher *watcher, int socket) {
    watcher->listener = -1;
    net_pass(socket, &(char){0}, 1, &watcher->listener, 1, true);
    if (watcher->listener < 0)
        note(watcher, USE_UNSEEN, "this system does not let arena watch it");
}

static bool peek(Watcher *watcher, pid_t thread, uint64_t address, void *bytes, size_t size) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it is another process's
    const struct iovec there = {(void *)(uintptr_t)address, size};
    if (process_vm_readv(thread, &(struct iovec){bytes, size}, 1, &there, 1, 0) > 0)
        return true;
    if (errno != EFAULT && errno != ESRCH)
        note(watcher, USE_UNSEEN, "this system does not let arena watch it");
    return false;
}

/* To be freed; NULL if the call must fail. A link stays as it is named, since it may be turned to
 * another file. */
static char *absolute_path(pid_t thread, int folder, char *name) {
    char start[PATH_MAX] = "";
    AUTO_FREE char *link = folder == AT_FDCWD ? str_format("/proc/%d/cwd", thread)
                                              : str_format("/proc/%d/fd/%d", thread, folder);
    if (*name != '/' && (readlink(link, start, sizeof start - 1) < 0 || *start != '/'))
        return NULL;
    AUTO(Text) path = {0};
    text_add(&path, start[1] ? start : "");
    for (const char *part = NULL; (part = strsep(&name, "/"));) {
        if (*part && !str_equal(part, "."))
            text_format(&path, "/%s", part);
        if (str_equal(part, "..") && realpath(path.bytes, start)) {
            text_clear(&path);
            text_add(&path, start[1] ? start : "");
        }
    }
    return path.length ? text_take(&path) : str_copy("/");
}

static UseKind kind_of_open(uint64_t flags) {
    return flags & (O_WRONLY | O_TRUNC | O_APPEND | O_EXCL) ? USE_WRITE
           : flags & (O_RDWR | O_CREAT)                     ? USE_UPDATE
                                                            : USE_READ;
}

static void note_file(Watcher *watcher, const Call *call, pid_t thread, const uint64_t *arguments) {
    char name[PATH_MAX + 1] = "";
    uint64_t flags = call->action == OPEN ? arguments[call->flags] : 0;
    if ((call->path && !peek(watcher, thread, arguments[call->path], name, PATH_MAX)) ||
        (call->action == OPEN_HOW &&
         !peek(watcher, thread, arguments[call->flags], &flags, sizeof flags)))
        return;
    AUTO_FREE char *path =
        absolute_path(thread, call->folder ? (int)arguments[call->folder] : AT_FDCWD, name);
    if (!path)
        return;
    uint64_t *looked_at = &watcher->looked_at[(size_t)thread % COUNT_OF(watcher->looked_at)];
    const uint64_t hash = hash_string(0, path);
    *looked_at = call->action == STAT || *looked_at == hash ? hash : 0;
    if (call->action == LIST)
        note(watcher, *looked_at ? USE_SEARCH : USE_LIST, path);
    else
        note(watcher, call->action == WRITE ? USE_WRITE : kind_of_open(flags), path);
}

/* The program may talk to arena, to the system's own services, and to itself. One that has left
 * its port to the kernel may have any of those that the kernel gives out. */
static void note_address(Watcher *watcher, Action action, pid_t thread, const uint64_t *arguments) {
    enum { FIRST_GIVEN_PORT = 32768 };
    union {
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
        struct sockaddr_un local;
        char bytes[sizeof(struct sockaddr_un) + 1];
    } to = {.bytes = ""};
    if (!peek(watcher, thread, arguments[2], &to, MIN((uint32_t)arguments[3], sizeof to.local)))
        return;
    const int family = to.local.sun_family;
    const int port = family == AF_UNIX ? -1 : ntohs(to.v4.sin_port);
    const char *path = to.local.sun_path + !*to.local.sun_path;
    AUTO_FREE char *key = family == AF_UNIX ? str_copy(path) : str_format("%d", port);
    if (family != AF_UNIX && family != AF_INET && family != AF_INET6)
        return;
    if (action == BIND) {
        map_add(&watcher->addresses, key);
        return;
    }
    const bool is_here = family == AF_UNIX ||
                         (family == AF_INET ? ntohl(to.v4.sin_addr.s_addr) >> 24 == IN_LOOPBACKNET
                                            : IN6_IS_ADDR_LOOPBACK(&to.v6.sin6_addr) ||
                                                  (IN6_IS_ADDR_V4MAPPED(&to.v6.sin6_addr) &&
                                                   to.v6.sin6_addr.s6_addr[12] == IN_LOOPBACKNET));
    if (!is_here || !(port == watcher->port || map_find(&watcher->addresses, key) ||
                      (port >= FIRST_GIVEN_PORT && map_find(&watcher->addresses, "0")) ||
                      fnmatch("@(*/@(nscd|systemd|sss)/*|/dev/log)", key, FNM_EXTMATCH) == 0))
        note(watcher, USE_UNSEEN, "it connects to a server");
}

void watcher_serve(Watcher *watcher) {
    struct seccomp_notif held = {0};
    if (ioctl(watcher->listener, SECCOMP_IOCTL_NOTIF_RECV, &held) != 0)
        return;
    const pid_t thread = (pid_t)held.pid;
    uint64_t arguments[1 + COUNT_OF(held.data.args)] = {0};
    memcpy(arguments + 1, held.data.args, sizeof held.data.args);
    AUTO_FREE char *name = seccomp_syscall_resolve_num_arch(held.data.arch, held.data.nr);
    const Call *call = calls;
    while (call + 1 < calls + COUNT_OF(calls) && !str_equal(call->name, name))
        call++;
    if (call->action == LEAVE)
        note(watcher, USE_UNSEEN, "it runs in a container");
    else if (call->action == BIND || call->action == CONNECT)
        note_address(watcher, call->action, thread, arguments);
    else
        note_file(watcher, call, thread, arguments);
    /* The kernel itself opens the interpreter of a script. */
    char program[PATH_MAX] = "";
    AUTO_FREE char *link = str_format("/proc/%d/exe", thread);
    if (call->action == OPEN && readlink(link, program, sizeof program - 1) > 0)
        note(watcher, USE_READ, program);
    ioctl(watcher->listener, SECCOMP_IOCTL_NOTIF_SEND,
          &(struct seccomp_notif_resp){.id = held.id, .flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE});
}
