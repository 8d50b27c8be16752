#include "base/interrupt.h"

#include "base/memory.h"

#include <signal.h>
#include <stdatomic.h>

static atomic_bool requested;

static void on_signal(int number) {
    (void)number;
    requested = true;
}

void interrupt_catch(void) {
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    const struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        struct sigaction before;
        sigaction(signals[i], NULL, &before);
        const bool under_nohup = signals[i] == SIGHUP && before.sa_handler == SIG_IGN;
        if (!under_nohup)
            sigaction(signals[i], &action, NULL);
    }
}

bool interrupt_requested(void) {
    return atomic_load_explicit(&requested, memory_order_relaxed);
}
