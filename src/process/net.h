/* Sockets. Functions that make one return -1 on failure. */
#pragma once

#include "base/error.h"

#include <stdint.h>

#define NET_LOOPBACK "127.0.0.1"
#define NET_PATIENCE 5.0 /* seconds for a server that may be starting */

/* A non-blocking listener. If `*port` is 0 the system picks one, which is written back. */
int net_listen(const char *host, uint16_t *port, Error *error);

/* A non-blocking connection, if one is waiting. */
int net_accept(int listener);

/* A blocking connection. A refused one is tried again for `patience` seconds. */
int net_connect(const char *host, uint16_t port, double patience, Error *error);

/* The same to "HOST:PORT", "[::1]:PORT", a port of this machine, or the path of a Unix socket,
 * which starts from `directory` unless that is NULL. */
int net_connect_to(const char *address, const char *directory, double patience, Error *error);

/* Closes any descriptor but -1, and leaves -1. */
void net_close(int *descriptor);

/* Whether the call that has just failed lacked descriptors or memory, so that waiting is no use. */
bool net_ran_short(void);

/* Sends bytes with descriptors over a Unix socket, or with `receives` gets them. */
enum { NET_DESCRIPTORS_MAX = 8 };
bool net_pass(int socket, void *bytes, size_t size, int *descriptors, size_t count, bool receives);
