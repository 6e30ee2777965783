/* Typed, numbered messages over a socket, each with at most one file descriptor. */
#ifndef CLEXPLORE_PROTOCOL_CHANNEL_H
#define CLEXPLORE_PROTOCOL_CHANNEL_H

#include "core/protocol/wire.h"

#include <stdint.h>

/* The worker's end of the socket. */
enum { CHANNEL_WORKER_FD = 3 };

/* Raise it when a message changes, so that a mismatched worker is named and not misread. */
enum { CHANNEL_VERSION = 5 };

struct message_header {
    uint16_t version;
    uint16_t type;
    uint32_t number; /* a reply has that of its request */
    uint64_t length;
};

struct channel {
    int fd;
    struct strbuf in, out;
    size_t consumed;             /* of `in`, by the message last taken */
    int fd_to_send, fd_received; /* owned; -1 if there is none */
};

struct channel channel_open(int fd);
void channel_close(struct channel *channel);

/* Queues a message and frees `payload`. The channel takes over `fd`, unless that is -1. */
void channel_queue(struct channel *channel, unsigned type, uint32_t number, struct wire *payload,
                   int fd);

/* Each does what it can without waiting, unless the socket blocks. False once the peer is gone. */
bool channel_flush(struct channel *channel);
bool channel_fill(struct channel *channel);

enum channel_status { CHANNEL_MESSAGE, CHANNEL_EMPTY, CHANNEL_GARBLED };

/* The payload stays valid until the next call. The caller gives it a pool. */
enum channel_status channel_take(struct channel *channel, struct message_header *header,
                                 struct wire *payload);

#endif
