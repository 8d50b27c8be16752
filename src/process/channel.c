#include "process/channel.h"

#include "process/command.h"
#include "process/net.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <sys/resource.h>

#define POLL_SECONDS 0.005
#define AWAKE_SECONDS 250e-6

void channel_init(Channel *channel, LogFile *log) {
    *channel = (Channel){.child = CHILD_NONE,
                         .socket = -1,
                         .stream = {.by_lines = true},
                         .talk = {.file = log, .errors = -1}};
}

static bool is_cancelled(const Channel *channel) {
    return ((channel->stop && atomic_load_explicit(channel->stop, memory_order_relaxed)) ||
            interrupt_requested()) &&
           channel->deadline.watch.seconds >= channel->patience;
}

static int input_of(const Channel *channel) {
    return channel->socket >= 0 ? channel->socket : channel->child.input;
}

static int output_of(const Channel *channel) {
    return channel->socket >= 0 ? channel->socket : channel->child.output;
}

/* Writes as much as there is room for. Returns whether any is left. */
static bool write_some(Channel *channel) {
    Text *outbox = &channel->outbox;
    while (channel->sent < outbox->length && !channel->deaf) {
        const ssize_t count =
            write(input_of(channel), outbox->bytes + channel->sent, outbox->length - channel->sent);
        if (count >= 0) {
            channel->sent += (size_t)count;
        } else if (errno == EAGAIN) {
            return true;
        } else if (errno != EINTR) {
            /* What it wrote before that may explain more, so the failure is left to the read. */
            channel->deaf = true;
            channel->deadline = deadline_start(CHANNEL_EXIT_GRACE, 0);
        }
    }
    text_clear(outbox);
    channel->sent = 0;
    return false;
}

/* Waits for the program to exit, reading its stderr, and returns the seconds that are left. */
static double await_exit(Channel *channel, double seconds) {
    const double until = clock_seconds() + seconds;
    while (channel->child.control >= 0 && seconds > 0 &&
           !talk_wait(&channel->talk, channel->child.control, POLLIN, seconds))
        seconds = fmax(0, until - clock_seconds());
    return seconds;
}

/* The child goes first, or the log would fill with its complaints about the hang-up. */
void channel_kill(Channel *channel) {
    child_stop(&channel->child, 0, &channel->end);
    net_close(&channel->socket);
    talk_finish(&channel->talk, &channel->end);
}

void channel_close(Channel *channel) {
    /* What has been posted goes out whole, for as long as the program goes on reading. */
    for (double until = clock_seconds() + CHANNEL_EXIT_GRACE;
         !interrupt_requested() && write_some(channel) && clock_seconds() < until;)
        if (talk_wait(&channel->talk, input_of(channel), POLLOUT, POLL_SECONDS))
            until = clock_seconds() + CHANNEL_EXIT_GRACE;
    if (!interrupt_requested()) {
        net_close(&channel->socket);
        net_close(&channel->child.input);
        const double grace =
            channel->talk.file ? await_exit(channel, CHANNEL_EXIT_GRACE) : CHANNEL_EXIT_GRACE;
        child_stop(&channel->child, grace, &channel->end);
    }
    channel_kill(channel);
    stream_free(&channel->stream);
    channel->stream.by_lines = true;
    text_free(&channel->outbox);
    channel->sent = 0;
    channel->deaf = false;
    channel->end = (ChildEnd){0};
}

/* Its input stays open for now, or it might exit for that reason instead. */
Phrase channel_fate(Channel *channel) {
    const char *closed = channel->socket >= 0 ? "hung up"
                         : channel->deaf      ? "closed its input"
                                              : "closed its output";
    if (!is_cancelled(channel))
        await_exit(channel, CHANNEL_EXIT_GRACE);
    channel_kill(channel);
    return child_fate(&channel->end, closed);
}

bool channel_launch(Channel *channel, const Spawner *spawner, Launch launch, Error *error) {
    if (!talk_launch(&channel->talk, &launch, error))
        return false;
    AUTO_FREE char *script = shell_script(launch.command);
    launch.command = script;
    const bool launched = spawner_launch(spawner, &launch, &channel->child, error);
    if (launch.errors)
        close(launch.errors);
    return launched;
}

void channel_begin(Channel *channel, double seconds) {
    channel->heard_at = 0;
    channel->deadline = deadline_start(seconds, channel->child.group);
}

/* For when what was awaited has not come: CHANNEL_READY if it is worth waiting for. */
static ChannelStatus may_wait(Channel *channel) {
    if (is_cancelled(channel))
        return CHANNEL_CLOSED;
    if (!deadline_give_up(&channel->deadline))
        return CHANNEL_READY;
    return channel->deaf ? CHANNEL_CLOSED : CHANNEL_LATE;
}

ChannelStatus channel_connect(Channel *channel, Connector *try_connect, const void *context,
                              int watched) {
    ChannelStatus status = CHANNEL_READY;
    while (status == CHANNEL_READY && (channel->socket = try_connect(context)) < 0) {
        if (net_ran_short())
            return CHANNEL_SHORT;
        if (talk_wait(&channel->talk, channel->child.control, POLLIN, 0))
            return CHANNEL_CLOSED;
        if ((status = may_wait(channel)) == CHANNEL_READY)
            talk_wait(&channel->talk, watched, POLLIN,
                      fmin(POLL_SECONDS, deadline_pause(&channel->deadline)));
    }
    return status;
}

static void add_to_outbox(Channel *channel, const Text *message) {
    talk_add(&channel->talk, TALK_SENT, text_string(message), message->length);
    text_add_bytes(&channel->outbox, text_string(message), message->length);
}

void channel_post(Channel *channel, const Text *message) {
    add_to_outbox(channel, message);
    write_some(channel);
}

ChannelStatus channel_send(Channel *channel, const Text *message, bool restarts) {
    if (is_cancelled(channel))
        return CHANNEL_CLOSED;
    add_to_outbox(channel, message);
    /* Read before the write, which may hand arena's core straight to the program. */
    Stopwatch fresh = stopwatch_start();
    for (; write_some(channel); fresh = stopwatch_start()) {
        const ChannelStatus status = may_wait(channel);
        if (status != CHANNEL_READY)
            return status;
        talk_wait(&channel->talk, input_of(channel), POLLOUT, deadline_pause(&channel->deadline));
    }
    if (restarts && !channel->deaf && !channel->deadline.missed)
        deadline_restart(&channel->deadline, fresh);
    return CHANNEL_READY;
}

/* An idle core can take longer to wake than a program does to reply, so arena first waits awake.
 * It does so ever more rarely while the program is too slow for that, or others need the core. */
static bool comes_at_once(Channel *channel) {
    struct rusage before, after;
    if (channel->waits++ % (1 + channel->rarity) != 0 || getrusage(RUSAGE_THREAD, &before) != 0)
        return false;
    const double until = clock_seconds() + AWAKE_SECONDS;
    bool came = false;
    while (!came && clock_seconds() < until && sched_yield() == 0)
        came = talk_wait(&channel->talk, output_of(channel), POLLIN, 0);
    const bool paid =
        came && !getrusage(RUSAGE_THREAD, &after) && after.ru_nivcsw == before.ru_nivcsw;
    channel->rarity = paid ? channel->rarity / 2 : (2 * channel->rarity + 1) % 1024;
    return came;
}

/* Feeds the stream whatever comes in that time. Returns whether anything did. */
static bool refill(Channel *channel, double seconds) {
    if (!(seconds > 0 && comes_at_once(channel)) &&
        !talk_wait(&channel->talk, output_of(channel), POLLIN, seconds))
        return false;
    Stopwatch watch = channel->deadline.watch; /* a copy: the deadline goes by its own readings */
    channel->heard_at = stopwatch_read(&watch);
    char chunk[STREAM_CHUNK];
    const ssize_t got = read(output_of(channel), chunk, sizeof chunk);
    if (got < 0 && (errno == EAGAIN || errno == EINTR))
        return false;
    const size_t size = got > 0 ? (size_t)got : 0;
    talk_add(&channel->talk, TALK_HEARD, chunk, size);
    stream_feed(&channel->stream, chunk, size);
    return true;
}

ChannelStatus channel_receive(Channel *channel, json_t **value, const char **line, bool waits,
                              Error *error) {
    StreamStatus next = STREAM_MORE;
    while ((next = value ? stream_next(&channel->stream, value, error)
                         : stream_next_line(&channel->stream, line, error)) == STREAM_MORE) {
        const ChannelStatus status = waits ? may_wait(channel) : CHANNEL_READY;
        if (status != CHANNEL_READY)
            return status;
        write_some(channel);
        if (!refill(channel, waits ? deadline_pause(&channel->deadline) : 0) && !waits)
            return may_wait(channel);
        if (!waits && is_cancelled(channel)) /* one that never stops writing must not keep arena */
            return CHANNEL_CLOSED;
    }
    return next == STREAM_READY                          ? CHANNEL_READY
           : next == STREAM_END || is_cancelled(channel) ? CHANNEL_CLOSED
                                                         : CHANNEL_GARBLED;
}

void channel_await_either(Channel *const channels[2], pthread_mutex_t *lock) {
    struct pollfd events[6];
    nfds_t count = 0;
    double seconds = 1;
    for (Channel *const *at = channels; at < channels + 2; at++) {
        if (!*at)
            continue;
        events[count++] = (struct pollfd){output_of(*at), POLLIN, 0};
        events[count++] = (struct pollfd){(*at)->outbox.length ? input_of(*at) : -1, POLLOUT, 0};
        events[count++] = (struct pollfd){(*at)->talk.errors, POLLIN, 0};
        seconds = fmin(seconds, deadline_pause(&(*at)->deadline));
    }
    if (lock)
        pthread_mutex_unlock(lock);
    poll(events, count, (int)ceil(seconds * 1000));
    if (lock)
        pthread_mutex_lock(lock);
}

bool channel_is_closed(const Channel *channel) {
    struct pollfd events[] = {{output_of(channel), POLLRDHUP, 0},
                              {channel->child.control, POLLIN, 0}};
    return poll(events, COUNT_OF(events), 0) != 0;
}
