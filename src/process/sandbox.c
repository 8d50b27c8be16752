#include "process/sandbox.h"

#include "process/command.h"
#include "process/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <linux/nsfs.h>
#include <sched.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <sys/wait.h>

#define DISK_DEFAULT (UINT64_C(256) << 20)
#define MEMORY_DEFAULT (UINT64_C(4) << 30)

/* Paths in the sandbox. */
#define OWN_FOLDER "/player"
#define PYTHON_FOLDER "/run/arena"
#define NOWHERE "/hidden"

enum { TASKS_MAX = 512 }; /* Java starts two threads for each core */

static const char system_folders[] =
    "/usr\n/bin\n/sbin\n/lib\n/lib32\n/lib64\n/etc\n/sys/devices/system/cpu\n";

static const char *const writable_places[] = {OWN_FOLDER, "/tmp", "/dev/shm"};

static const char passed_variables[] = "@(PATH|LANG|LC_+([A-Z])|TZ|ARENA_GAME|PYTHONPATH|JAVA_HOME|"
                                       "JAVA_TOOL_OPTIONS|NODE_OPTIONS|GOMEMLIMIT|"
                                       "OMP_NUM_THREADS|CC|CXX|CFLAGS|CXXFLAGS|CPPFLAGS|LDFLAGS)=*";

/* A compiler may need more than its program does, but must not take all that the machine has. */
Limits sandbox_limits(const Confinement *confinement) {
    if (!confinement->sandbox)
        return (Limits){.memory = confinement->builds ? 0 : confinement->memory};
    const uint64_t least = confinement->builds || !confinement->memory ? MEMORY_DEFAULT : 0;
    return (Limits){confinement->memory > least ? confinement->memory : least, TASKS_MAX,
                    confinement->disk ? confinement->disk : DISK_DEFAULT};
}

/* ---- What it shows ---- */

static Strings shown_paths(const Confinement *confinement) {
    AUTO_FREE char *lines =
        str_format("%s%s", system_folders, confinement->shown ? confinement->shown : "");
    Strings paths = {0};
    for (char *rest = lines; rest && *rest;)
        vector_add(&paths, str_copy(strsep(&rest, "\n")));
    return paths;
}

static bool holds(const char *folder, const char *real_path) {
    AUTO_FREE char *real = folder ? realpath(folder, NULL) : NULL;
    return file_is_within(real_path, real);
}

bool sandbox_reveals(const Confinement *confinement, const char *folder, const char *path) {
    AUTO_FREE char *real = file_real_path(path);
    AUTO(Strings) shown = shown_paths(confinement);
    vector_for (each, &shown)
        if (holds(*each, real))
            return true;
    return holds(folder, real);
}

void sandbox_rename_folder(Text *text, const char *words, const char *folder,
                           const char *stand_in) {
    const size_t length = strlen(folder);
    for (const char *at = NULL; length > 1 && (at = strstr(words, folder)); words = at + length)
        text_format(text, "%.*s%s", (int)(at - words), words,
                    strchr("/\"' :;,)\n", at[length]) ? stand_in : folder);
    text_add(text, words);
}

static bool is_shown(const Strings *shown, const char *path) {
    vector_for (each, shown)
        if (file_is_within(path, *each) || file_is_within(*each, path))
            return true;
    return false;
}

/* A path that the sandbox lacks leads nowhere in it, and would only tell where the user keeps
 * things. One starts a word, or follows a flag such as -I. */
static char *without_hidden_paths(const char *variable, const Strings *shown) {
    const char *ends =
        fnmatch("*([A-Z_])@(PATH|HOME)=*", variable, FNM_EXTMATCH) == 0 ? ":" : " :,";
    Text text = {0};
    for (const char *at = variable; *at;) {
        const bool starts_path = *at == '/' && (strchr(" =:,'\"", at[-1]) || at[-2] == '-');
        AUTO_FREE char *path = starts_path ? str_format("%.*s", (int)strcspn(at, ends), at) : NULL;
        if (path && !is_shown(shown, path)) {
            text_add(&text, NOWHERE);
            at += strlen(path);
        } else {
            text_add_char(&text, *at++);
        }
    }
    return text_take(&text);
}

static void confine_environment(const Strings *shown) {
    environment_filter(passed_variables, true);
    for (char **variable = environ; *variable; variable++)
        *variable = without_hidden_paths(*variable, shown);
    environment_add_python(PYTHON_FOLDER);
    setenv("HOME", "/tmp", 1);
}

/* ---- Bubblewrap's command line ---- */

static void add_words(Strings *words, const char *const *more) {
    for (; *more; more++)
        vector_add(words, str_copy(*more));
}

#define ADD(words, ...) add_words(words, (const char *const[]){__VA_ARGS__, NULL})

static Strings begin_command(const Confinement *confinement, bool is_old) {
    Strings words = {0};
    ADD(&words, "bwrap", "--unshare-all", "--unshare-user", "--cap-drop", "ALL", "--uid", "1000",
        "--gid", "1000", "--hostname", "sandbox", "--die-with-parent", "--proc", "/proc", "--dev",
        "/dev");
    if (!is_old)
        ADD(&words, "--disable-userns");
    AUTO_FREE char *size = str_format("%" PRIu64, sandbox_limits(confinement).disk);
    for (size_t i = 0; i < COUNT_OF(writable_places); i++) {
        if (!is_old)
            ADD(&words, "--size", size);
        ADD(&words, "--tmpfs", writable_places[i]);
    }
    AUTO(Strings) shown = shown_paths(confinement);
    vector_for (path, &shown)
        ADD(&words, "--ro-bind-try", *path, *path);
    return words;
}

/* Process 1 is bubblewrap itself, which would tell where it is installed. */
static void end_command(Strings *words, const char *script, const char *argument) {
    ADD(words, "--tmpfs", "/proc/1", "--remount-ro", "/proc/1", "--remount-ro", "/dev",
        "--remount-ro", "/", "--chdir", OWN_FOLDER, "/bin/sh", "-c", script, argument);
    vector_add(words, NULL);
}

static void add_file(Strings *words, const char *path, const char *contents) {
    const int file = memfd_create("file", 0);
    if (pwrite(file, contents, strlen(contents), 0) >= 0)
        ADD(words, "--ro-bind-data", phrase_format("%d", file).text, path);
}

/* /etc lists the machine's people and their homes, and root or a group may read secrets in it. */
static void hide_private_settings(Strings *words) {
    add_file(words, "/etc/passwd", "player:x:1000:1000::/tmp:/bin/sh\n");
    add_file(words, "/etc/group", "player:x:1000:\n");
    AUTO(FTS) *walk = scratch_walk("/etc");
    for (FTSENT *entry = NULL; walk && (entry = fts_read(walk));) {
        const char *path = entry->fts_path;
        if ((entry->fts_info != FTS_F && entry->fts_info != FTS_D) ||
            (entry->fts_statp->st_mode & S_IROTH
                 ? fnmatch("/etc/@(passwd-|group-|sub[ug]id*|fstab)", path, FNM_EXTMATCH)
                 : access(path, R_OK)) != 0)
            continue;
        if (entry->fts_info == FTS_F)
            ADD(words, "--ro-bind", "/dev/null", path);
        else
            ADD(words, "--tmpfs", path, "--remount-ro", path);
        fts_set(walk, entry, FTS_SKIP);
    }
}

void sandbox_exec(const Sandbox *sandbox, const char *command) {
    static const char script[] =
        "echo >&3 && read -r trouble <&3 && case $trouble in "
        "'') exec /bin/sh -c \"$0\" 3>&-;; *) echo \"$trouble\" >&2; exit 1; esac";
    AUTO_FREE char *program = shell_find_program("bwrap", getenv("PATH"));
    AUTO(Strings) words = begin_command(sandbox->confinement, sandbox->is_old);
    hide_private_settings(&words);
    AUTO_FREE char *python = environment_python_folder();
    AUTO(FTS) *walk = python ? scratch_walk(python) : NULL;
    for (FTSENT *entry = NULL; walk && (entry = fts_read(walk));)
        if (entry->fts_info == FTS_F && entry->fts_level == 2) /* a mount would tell its path */
            ADD(&words, "--file", phrase_format("%d", open(entry->fts_path, O_RDONLY)).text,
                phrase_format(PYTHON_FOLDER "%s", entry->fts_path + strlen(python)).text);
    AUTO_FREE char *folder = getcwd(NULL, 0);
    AUTO(Text) renamed = {0};
    sandbox_rename_folder(&renamed, command, folder ? folder : "", OWN_FOLDER);
    end_command(&words, script, renamed.bytes);
    AUTO(Strings) shown = shown_paths(sandbox->confinement);
    confine_environment(&shown);
    execvp(program ? program : "bwrap", words.items);
}

/* ---- Whether it works here ---- */

/* A fact about the machine, which every match would ask again. */
static _Atomic enum { BUBBLEWRAP_UNTRIED, BUBBLEWRAP_NEW, BUBBLEWRAP_OLD } bubblewrap;

static int try_sandbox(bool is_old, Text *output) {
    AUTO(Strings) words = begin_command(&(Confinement){.sandbox = true}, is_old);
    end_command(&words, "", NULL);
    text_clear(output);
    const Invocation invocation = {(const char *const *)words.items, .with_stderr = true};
    const int status = capture_run(&invocation, output);
    if (status == 0)
        bubblewrap = is_old ? BUBBLEWRAP_OLD : BUBBLEWRAP_NEW;
    return status;
}

bool sandbox_check(Error *error) {
    AUTO(Text) output = {0};
    int status = bubblewrap == BUBBLEWRAP_UNTRIED ? try_sandbox(false, &output) : 0;
    if (strstr(text_string(&output), "Unknown option"))
        status = try_sandbox(true, &output);
    if (status == 0)
        return limits_can_measure(error);
    const char *said = status < 0 ? strerror(errno) : text_string(&output);
    const char *cure =
        status < 0 ? "install it, as with sudo apt install bubblewrap"
        : strstr(said, "uid map") || strstr(said, "RTM_NEWADDR")
            ? "on Ubuntu 24.04 and later AppArmor forbids it user namespaces, so give it the "
              "profile in the manual's page sandbox.md"
            : "it needs the right to make user namespaces, which a container or the sysctl "
              "user.max_user_namespaces may deny";
    return FAIL_SYSTEM(
        error,
        "the sandbox needs bubblewrap, but bwrap does not run here (%.*s); %s; or, if "
        "you trust these programs, set sandbox = off (--no-sandbox)",
        (int)strcspn(said, "\n"), said, cure);
}

bool sandbox_is_old(void) {
    return bubblewrap == BUBBLEWRAP_OLD;
}

/* ---- From outside ---- */

/* The caller's id as it is outside the sandbox, or 0 if bubblewrap has failed. */
static pid_t take_call(int line) {
    alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(struct ucred))] = "";
    struct msghdr message = {.msg_iov = &(struct iovec){&(char){0}, 1},
                             .msg_iovlen = 1,
                             .msg_control = control,
                             .msg_controllen = sizeof control};
    struct ucred caller = {0};
    if (recvmsg(line, &message, 0) > 0)
        memcpy(&caller, control + CMSG_LEN(0), sizeof caller);
    return caller.pid;
}

/* What --disable-userns and --size would have done. Whoever made the namespaces may join them, and
 * has every right there; but there is no way back. */
static bool join_and_tighten(pid_t shell, uint64_t disk) {
    AUTO_FREE char *path = str_format("/proc/%d/ns/mnt", shell);
    AUTO_FREE char *size = str_format("size=%" PRIu64, disk);
    AUTO_CLOSE const int mounts = open(path, O_RDONLY);
    AUTO_CLOSE const int users = ioctl(mounts, NS_GET_USERNS);
    if (setns(users, CLONE_NEWUSER) != 0)
        return false;
    AUTO_CLOSE const int nesting = open("/proc/sys/user/max_user_namespaces", O_WRONLY);
    if (write(nesting, "0", 1) != 1 || setns(mounts, CLONE_NEWNS) != 0)
        return false;
    for (size_t i = 0; i < COUNT_OF(writable_places); i++)
        if (mount("", writable_places[i], "", MS_REMOUNT | MS_NOSUID | MS_NODEV, size) != 0)
            return false;
    return true;
}

static bool tighten(pid_t shell, uint64_t disk) {
    const pid_t helper = fork();
    if (helper == 0)
        _exit(join_and_tighten(shell, disk) ? 0 : errno);
    int status = 0;
    if (helper < 0 || waitpid(helper, &status, 0) < 0)
        return false;
    errno = WEXITSTATUS(status);
    return status == 0;
}

/* The kernel's limit on processes holds between the supervisor's looks. It is higher than that
 * one's, so that it is the supervisor that ends the program, and can say why. Before Linux 5.14 it
 * counted all of the user's, in any namespace. */
static void set_kernel_limits(pid_t shell) {
    prlimit(shell, RLIMIT_CORE, &(struct rlimit){0, 0}, NULL);
    struct utsname system;
    if (uname(&system) == 0 && strverscmp(system.release, "5.14") >= 0)
        prlimit(shell, RLIMIT_NPROC, &(struct rlimit){2 * TASKS_MAX, 2 * TASKS_MAX}, NULL);
}

bool sandbox_open(Sandbox *sandbox, int line) {
    const pid_t shell = take_call(line);
    AUTO_FREE char *path = str_format("/proc/%d/cwd", shell);
    const int copy = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (copy < 0 || (sandbox->is_old && !tighten(shell, sandbox_limits(sandbox->confinement).disk)))
        return false;
    set_kernel_limits(shell);
    Error error;
    if (scratch_copy(sandbox->folder, path, &sandbox->copied, &error)) {
        snprintf(sandbox->copy, sizeof sandbox->copy, "/proc/self/fd/%d/", copy);
        dprintf(line, "\n");
    } else {
        dprintf(line, "its folder does not %s the sandbox: %s\n",
                errno == ENOSPC ? "fit in the disk of" : "go into", error.message);
    }
    return true;
}

int sandbox_keep_changes(Sandbox *sandbox) {
    if (!*sandbox->copy)
        return 0;
    if (scratch_measure(sandbox->copy) > sandbox_limits(sandbox->confinement).disk)
        return EFBIG;
    scratch_repeat_removals(sandbox->copy, sandbox->folder, &sandbox->copied);
    return scratch_copy(sandbox->copy, sandbox->folder, &sandbox->copied, &(Error){0}) ? 0 : errno;
}
