#include "engine/session/journal.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "base/units.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <time.h>
#include <unistd.h>

#define FILE_HEADING "; Unsaved text of "
#define OPENED_HEADING "; opened as "
#define BASE_HEADING "; based on its contents "
#define LARGEST_JOURNAL (32 * MEBIBYTE)

static bool append(struct journal *journal, const char *text)
{
    size_t length = strlen(text);
    errno = ENOSPC; /* what a short write means */
    journal->size += length;
    return write(journal->fd, text, length) == (ssize_t)length;
}

/* "@ FROM TO LENGTH", and then the bytes that take the place of those from FROM to TO. */
bool journal_add(struct journal *journal, struct text_change change)
{
    struct pool scratch = {0};
    bool is_added =
        journal->path && journal->size + change.added_length < LARGEST_JOURNAL - MEBIBYTE &&
        append(journal, pool_format(&scratch, "@ %zu %zu %zu\n%s\n", change.range.from,
                                    change.range.to, change.added_length, change.added));
    journal->size = is_added ? journal->size : LARGEST_JOURNAL; /* nothing may follow a gap */
    pool_free(&scratch);
    return is_added;
}

static const char *start_in(struct pool *pool, const char *folder, struct journal *journal,
                            const struct journal_contents *contents)
{
    char *path =
        path_join(pool, folder,
                  pool_format(pool, JOURNAL_PREFIX "%011lld-XXXXXX.txt", (long long)time(NULL)));
    file_unlock(file_lock_deep(path));
    *journal = (struct journal){.fd = mkostemps(path, strlen(".txt"), O_CLOEXEC)};
    if (journal->fd < 0)
        return strerror(errno);
    text_replace(&journal->path, path);
    flock(journal->fd, LOCK_EX | LOCK_NB); /* for as long as this process lives */
    const char *headings = pool_format(
        pool, FILE_HEADING "%s\n" OPENED_HEADING "%s\n" BASE_HEADING "%" PRIx64 "\n",
        str_replace_all(pool, path_absolute(pool, contents->file), "\n", " "),
        str_replace_all(pool, path_absolute(pool, contents->opened), "\n", " "), contents->base);
    if (append(journal, headings) &&
        journal_add(journal, (struct text_change){{0, 0}, contents->text, strlen(contents->text)}))
        return NULL;
    const char *failure = strerror(errno);
    journal_close(journal, false);
    return failure;
}

const char *journal_start(struct journal *journal, const struct journal_contents *contents)
{
    struct pool scratch = {0};
    struct journal fresh;
    const char *folder = path_user_state(&scratch, "unsaved");
    const char *failure = folder && !start_in(&scratch, folder, &fresh, contents)
                              ? NULL
                              : start_in(&scratch, path_absolute(&scratch, "."), &fresh, contents);
    if (!failure) {
        journal_close(journal, false);
        *journal = fresh;
    }
    pool_free(&scratch);
    return failure;
}

void journal_close(struct journal *journal, bool keeps_file)
{
    if (!journal->path)
        return;
    if (!keeps_file)
        unlink(journal->path);
    close(journal->fd);
    free(journal->path);
    *journal = (struct journal){0};
}

static bool is_being_written(const char *path)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    bool is_locked = fd >= 0 && flock(fd, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    if (fd >= 0)
        close(fd);
    return is_locked;
}

static const char *read_heading(struct pool *pool, char **at, const char *heading)
{
    char *end = strchr(*at, '\n');
    if (!end || !str_starts(*at, heading))
        return NULL;
    const char *value = *at + strlen(heading);
    *at = end + 1;
    return pool_slice(pool, value, (size_t)(end - value));
}

static bool replay_change(char **at, const char *end, struct strbuf *text)
{
    if (**at != '@')
        return false;
    size_t from = strtoull(*at + 1, at, 10);
    size_t to = strtoull(*at, at, 10);
    size_t length = strtoull(*at, at, 10);
    if (**at != '\n' || from > to || to > text->length || length >= (size_t)(end - *at - 1))
        return false;
    strbuf_splice(text, from, to - from, *at + 1, length);
    *at += length + 2;
    return true;
}

bool journal_read(struct pool *pool, const char *path, struct journal_contents *contents)
{
    char *at;
    size_t length;
    if (is_being_written(path) || file_read(pool, path, LARGEST_JOURNAL, &at, &length))
        return false;
    const char *end = at + length;
    contents->file = read_heading(pool, &at, FILE_HEADING);
    contents->opened = read_heading(pool, &at, OPENED_HEADING);
    const char *base = read_heading(pool, &at, BASE_HEADING);
    struct strbuf text = {0};
    bool has_text = false;
    while (contents->file && contents->opened && base && replay_change(&at, end, &text))
        has_text = true;
    contents->base = base ? strtoull(base, NULL, 16) : 0;
    contents->text = text_valid(pool, strbuf_text(&text));
    strbuf_free(&text);
    return has_text;
}
