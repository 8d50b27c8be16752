#include "process/watchdog.h"

#include "base/clock.h"
#include "base/memory.h"

#include <pthread.h>
#include <signal.h>
#include <string.h>

enum { STATUS_BROKEN = 4, STACK_SIZE = 64 << 10 };

_Thread_local Watch watchdog_watch;

static const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};

/* Any new call writes over this mark, so one that finds it still there is the same call. */
static const WatchedCall seen;

static struct {
    pthread_once_t once;
    pthread_mutex_t lock;
    pthread_key_t farewell;
    Watch *watches;
    struct sigaction before[COUNT_OF(crashes)];
    atomic_flag ending;
} dog = {.once = PTHREAD_ONCE_INIT, .lock = PTHREAD_MUTEX_INITIALIZER, .ending = ATOMIC_FLAG_INIT};

/* The heap and stdio may be in any state, so it uses neither. */
static _Noreturn void end_process(const WatchedCall *call, const char *what, const char *detail) {
    while (atomic_flag_test_and_set(&dog.ending))
        pause();
    const char *parts[] = {"arena: ", call->owner, " failed: its function ", call->function, what,
                           detail,    "\n"};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (write(STDERR_FILENO, parts[i], strlen(parts[i])) < 0)
            break;
    quick_exit(STATUS_BROKEN);
}

static void on_crash(int number) {
    const WatchedCall *call = watchdog_watch.call;
    if (call)
        end_process(call == &seen ? watchdog_watch.overdue : call,
                    " crashed: ", sigdescr_np(number));
    for (size_t i = 0; i < COUNT_OF(crashes); i++)
        sigaction(crashes[i], &dog.before[i], NULL);
    raise(number);
}

static void look_at(Watch *watch) {
    const WatchedCall *call = watch->call;
    if (call == &seen && ++watch->seconds >= WATCHDOG_SECONDS)
        end_process(watch->overdue, " did not return", " within 5 s");
    if (call && call != &seen) {
        watch->overdue = call;
        watch->seconds = 0;
        atomic_compare_exchange_strong(&watch->call, &call, &seen);
    }
}

/* It counts its own rounds, so time for which arena was suspended is left out. */
static void *patrol(void *unused) {
    for (;;) {
        clock_sleep(1);
        pthread_mutex_lock(&dog.lock);
        for (Watch *watch = dog.watches; watch; watch = watch->next)
            look_at(watch);
        pthread_mutex_unlock(&dog.lock);
    }
    return NULL;
}

static void discharge(void *ended) {
    Watch *watch = ended;
    pthread_mutex_lock(&dog.lock);
    Watch **link = &dog.watches;
    while (*link != watch)
        link = &(*link)->next;
    *link = watch->next;
    pthread_mutex_unlock(&dog.lock);
    if (watch->stack)
        sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    free(watch->stack);
}

static void start(void) {
    pthread_key_create(&dog.farewell, discharge);
    const struct sigaction action = {.sa_handler = on_crash, .sa_flags = SA_ONSTACK};
    for (size_t i = 0; i < COUNT_OF(crashes); i++)
        sigaction(crashes[i], &action, &dog.before[i]);
    pthread_t thread;
    if (pthread_create(&thread, NULL, patrol, NULL) == 0)
        pthread_detach(thread);
}

/* Endless recursion leaves no room on the thread's own stack for the handler. */
static void *lend_stack(void) {
    stack_t stack;
    if (sigaltstack(NULL, &stack) != 0 || !(stack.ss_flags & SS_DISABLE))
        return NULL;
    stack = (stack_t){.ss_sp = memory_new(1, STACK_SIZE), .ss_size = STACK_SIZE};
    sigaltstack(&stack, NULL);
    return stack.ss_sp;
}

void watchdog_enlist_now(void) {
    pthread_once(&dog.once, start);
    Watch *watch = &watchdog_watch;
    watch->enlisted = true;
    watch->stack = lend_stack();
    pthread_setspecific(dog.farewell, watch);
    pthread_mutex_lock(&dog.lock);
    watch->next = dog.watches;
    dog.watches = watch;
    pthread_mutex_unlock(&dog.lock);
}
