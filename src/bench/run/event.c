#include "bench/run/event.h"

#include "base/lock.h"

void sink_tell(const Sink *sink, Event event) {
    static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP; /* a sink may warn */
    AUTO_LOCK(&lock);
    if (sink && sink->hear)
        sink->hear(sink->context, &event);
}

void sink_say(const Sink *sink, EventKind kind, const char *format, ...) {
    AUTO(Text) text = {0};
    PASS_FORMAT(format, text_format_list, &text);
    sink_tell(sink, (Event){kind, .text = text.bytes});
}
