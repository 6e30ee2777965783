#include "core/protocol/channel.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { LONGEST_MESSAGE = 1 << 28 };

union descriptor_room {
    struct cmsghdr header;
    char bytes[CMSG_SPACE(sizeof(int))];
};

static void replace_fd(int *owned, int fd)
{
    if (*owned >= 0)
        close(*owned);
    *owned = fd;
}

struct channel channel_open(int fd)
{
    return (struct channel){.fd = fd, .fd_to_send = -1, .fd_received = -1};
}

void channel_close(struct channel *channel)
{
    replace_fd(&channel->fd, -1);
    replace_fd(&channel->fd_to_send, -1);
    replace_fd(&channel->fd_received, -1);
    strbuf_free(&channel->in);
    strbuf_free(&channel->out);
}

void channel_queue(struct channel *channel, unsigned type, uint32_t number, struct wire *payload,
                   int fd)
{
    struct message_header header = {CHANNEL_VERSION, (uint16_t)type, number, payload->out.length};
    strbuf_add_bytes(&channel->out, &header, sizeof header);
    strbuf_add_bytes(&channel->out, payload->out.data, payload->out.length);
    strbuf_free(&payload->out);
    if (fd >= 0)
        replace_fd(&channel->fd_to_send, fd);
}

bool channel_flush(struct channel *channel)
{
    while (channel->out.length) {
        struct iovec bytes = {channel->out.data, channel->out.length};
        struct msghdr message = {.msg_iov = &bytes, .msg_iovlen = 1};
        union descriptor_room room = {.bytes = {0}};
        if (channel->fd_to_send >= 0) {
            room.header = (struct cmsghdr){.cmsg_len = CMSG_LEN(sizeof(int)),
                                           .cmsg_level = SOL_SOCKET,
                                           .cmsg_type = SCM_RIGHTS};
            memcpy(room.bytes + CMSG_LEN(0), &channel->fd_to_send, sizeof(int));
            message.msg_control = &room;
            message.msg_controllen = sizeof room;
        }
        ssize_t sent = sendmsg(channel->fd, &message, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return errno == EAGAIN;
        if (sent > 0) {
            replace_fd(&channel->fd_to_send, -1);
            strbuf_splice(&channel->out, 0, (size_t)sent, NULL, 0);
        }
    }
    return true;
}

bool channel_fill(struct channel *channel)
{
    char chunk[1 << 16];
    struct iovec bytes = {chunk, sizeof chunk};
    union descriptor_room room = {.bytes = {0}};
    struct msghdr message = {
        .msg_iov = &bytes, .msg_iovlen = 1, .msg_control = &room, .msg_controllen = sizeof room};
    ssize_t received = recvmsg(channel->fd, &message, MSG_CMSG_CLOEXEC);
    if (received <= 0)
        return received < 0 && (errno == EAGAIN || errno == EINTR);
    if (message.msg_controllen >= CMSG_LEN(sizeof(int)) && room.header.cmsg_type == SCM_RIGHTS) {
        int fd;
        memcpy(&fd, room.bytes + CMSG_LEN(0), sizeof fd);
        replace_fd(&channel->fd_received, fd);
    }
    strbuf_add_bytes(&channel->in, chunk, (size_t)received);
    return true;
}

enum channel_status channel_take(struct channel *channel, struct message_header *header,
                                 struct wire *payload)
{
    if (channel->consumed)
        strbuf_splice(&channel->in, 0, channel->consumed, NULL, 0);
    channel->consumed = 0;
    if (channel->in.length < sizeof *header)
        return CHANNEL_EMPTY;
    memcpy(header, channel->in.data, sizeof *header);
    if (header->version != CHANNEL_VERSION || header->length > LONGEST_MESSAGE)
        return CHANNEL_GARBLED;
    if (channel->in.length - sizeof *header < header->length)
        return CHANNEL_EMPTY;
    channel->consumed = sizeof *header + (size_t)header->length;
    *payload = (struct wire){
        .reading = true, .at = channel->in.data + sizeof *header, .left = (size_t)header->length};
    return CHANNEL_MESSAGE;
}
