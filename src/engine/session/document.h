/* A source file that is open in the editor. It never overwrites a change by another program without
 * being told to, and its unsaved text is always in a journal. */
#ifndef CLEXPLORE_SESSION_DOCUMENT_H
#define CLEXPLORE_SESSION_DOCUMENT_H

#include "core/editing/file_form.h"
#include "engine/session/journal.h"

struct document {
    /* For others to read, and to edit the buffer. */
    struct text_buffer buffer;
    char *path;
    struct file_form form; /* of the file, as it was last read or saved */
    bool is_modified;
    struct journal journal;
    const char *journal_failure; /* why the unsaved text is not safe; or NULL */

    /* For others to set: what a rescue opens along with the text. */
    char *opened;

    /* Its own. */
    struct pool form_pool;
    uint64_t base, stamp; /* a hash of the bytes that the text is based on; the last stamp seen */
};

/* NULL, with the reason in `pool`, if it cannot be read. With `rescued`, which may be NULL, it
 * opens with that text even then. */
struct document *document_open(struct pool *pool, const char *path,
                               const struct journal_contents *rescued, const char **failure);
/* NULL is allowed. The journal of a modified one stays, for the next start. */
void document_free(struct document *document);

/* Takes the file's text as it is now, as a step that can be undone. */
void document_revert(struct document *document);

/* Looks for a change by another program, and tells each once. A text that is not modified follows.
 */
enum document_news { DOCUMENT_SAME, DOCUMENT_READ_AGAIN, DOCUMENT_IN_CONFLICT };
enum document_news document_look(struct document *document);

struct save_permissions {
    bool overwrites;   /* another program's change, of which it keeps a backup */
    bool becomes_utf8; /* if the encoding lacks a character */
};

struct save_result {
    enum { SAVE_DONE, SAVE_IN_CONFLICT, SAVE_LACKS_CHARACTER, SAVE_FAILED } verdict;
    size_t line;         /* of that character */
    const char *failure; /* in words */
    const char *backup;  /* or NULL */
};

struct save_result document_save(struct pool *pool, struct document *document,
                                 struct save_permissions may);
/* Returns NULL, or else why the text could not be written to that new file. */
const char *document_save_copy(const struct document *document, const char *path);

#endif
