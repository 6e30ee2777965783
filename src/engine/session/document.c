#include "engine/session/document.h"

#include "base/file.h"
#include "core/compile/source_file.h"

#include <stdlib.h>
#include <string.h>

static uint64_t hash_of(const struct file_form *form)
{
    return str_hash(0, form->bytes, form->length);
}

/* After a failure, the form is that of an empty file. */
static const char *read_form(struct pool *pool, const char *path, struct file_form *form)
{
    char *bytes;
    size_t length;
    const char *failure = file_read(pool, path, SOURCE_SIZE_LIMIT, &bytes, &length);
    if (!failure && file_form_read(pool, bytes, length, form))
        return NULL;
    file_form_read(pool, "", 0, form);
    return failure ? failure : "it is not text";
}

static void keep_journal(struct document *document, const struct text_change *change)
{
    const char *text = document->buffer.text.data;
    document->is_modified = !str_equal(text, document->form.text);
    if (!document->is_modified) {
        journal_close(&document->journal, false);
        document->journal_failure = NULL;
    } else if (!change || !journal_add(&document->journal, *change)) {
        document->journal_failure =
            journal_start(&document->journal,
                          &(struct journal_contents){
                              document->path, document->opened ? document->opened : document->path,
                              document->base, text});
    }
}

static void on_change(void *document, struct text_change change)
{
    keep_journal(document, &change);
}

/* Takes over the pool that the form lies in. */
static void adopt_form(struct document *document, struct pool *pool, struct file_form form)
{
    pool_free(&document->form_pool);
    document->form_pool = *pool;
    *pool = (struct pool){0};
    document->form = form;
    document->base = hash_of(&form);
}

struct document *document_open(struct pool *pool, const char *path,
                               const struct journal_contents *rescued, const char **failure)
{
    struct document *document = xcalloc(1, sizeof *document);
    text_replace(&document->path, path);
    document->stamp = file_stamp(path);
    *failure = pool_text_or_null(pool, read_form(&document->form_pool, path, &document->form));
    if (*failure && !rescued) {
        document_free(document);
        return NULL;
    }
    document->base = rescued ? rescued->base : hash_of(&document->form);
    text_buffer_init(&document->buffer, document->form.text);
    document->buffer.changed = on_change;
    document->buffer.context = document;
    if (rescued) {
        text_replace(&document->opened, rescued->opened);
        text_buffer_set(&document->buffer, rescued->text);
        document->base = document->is_modified ? document->base : hash_of(&document->form);
        document->stamp = 0; /* the next look tells whether the file has changed since */
    }
    return document;
}

void document_free(struct document *document)
{
    if (!document)
        return;
    journal_close(&document->journal, true);
    text_buffer_free(&document->buffer);
    pool_free(&document->form_pool);
    free(document->path);
    free(document->opened);
    free(document);
}

void document_revert(struct document *document)
{
    struct pool pool = {0};
    struct file_form form;
    if (!read_form(&pool, document->path, &form))
        adopt_form(document, &pool, form);
    text_buffer_set(&document->buffer, document->form.text);
    keep_journal(document, NULL);
    pool_free(&pool);
}

/* A file that is gone has no change that could be lost. */
static bool was_changed_by_others(const struct document *document)
{
    struct pool scratch = {0};
    struct file_form form;
    bool has_changed = read_form(&scratch, document->path, &form)
                           ? file_exists(document->path)
                           : hash_of(&form) != document->base;
    pool_free(&scratch);
    return has_changed;
}

enum document_news document_look(struct document *document)
{
    uint64_t seen = document->stamp;
    document->stamp = file_stamp(document->path);
    if (seen == document->stamp || !was_changed_by_others(document))
        return DOCUMENT_SAME;
    if (document->is_modified)
        return DOCUMENT_IN_CONFLICT;
    document_revert(document);
    return was_changed_by_others(document) ? DOCUMENT_IN_CONFLICT : DOCUMENT_READ_AGAIN;
}

/* Returns as file_form_write. */
static size_t encode(const struct document *document, bool may_become_utf8, struct strbuf *bytes)
{
    size_t line = file_form_write(&document->form, document->buffer.text.data, bytes);
    if (!line || !may_become_utf8)
        return line;
    struct file_form utf8 = file_form_as_utf8(&document->form);
    strbuf_free(bytes);
    return file_form_write(&utf8, document->buffer.text.data, bytes);
}

static struct save_result write_bytes(struct pool *pool, const struct document *document,
                                      const struct strbuf *bytes, bool may_overwrite)
{
    struct save_result result = {SAVE_DONE};
    bool is_in_conflict = was_changed_by_others(document);
    if (is_in_conflict && !may_overwrite)
        return (struct save_result){SAVE_IN_CONFLICT};
    if (bytes->length > SOURCE_SIZE_LIMIT)
        result.failure = pool_format(pool, "it would be larger than the limit of %s",
                                     units_bytes(SOURCE_SIZE_LIMIT).text);
    else if (is_in_conflict)
        result.failure = file_back_up(pool, document->path, &result.backup);
    if (!result.failure &&
        (document->is_modified || is_in_conflict || !file_exists(document->path)))
        result.failure = file_write_deep(document->path, strbuf_text(bytes), bytes->length);
    result.verdict = result.failure ? SAVE_FAILED : SAVE_DONE;
    return result;
}

struct save_result document_save(struct pool *pool, struct document *document,
                                 struct save_permissions may)
{
    struct strbuf bytes = {0};
    struct save_result result = {SAVE_LACKS_CHARACTER, encode(document, may.becomes_utf8, &bytes)};
    if (!result.line) {
        int lock = file_lock(document->path);
        result = write_bytes(pool, document, &bytes, may.overwrites);
        file_unlock(lock);
    }
    struct pool saved = {0};
    struct file_form form;
    if (result.verdict == SAVE_DONE &&
        file_form_read(&saved, pool_copy(&saved, strbuf_text(&bytes), bytes.length + 1, 1),
                       bytes.length, &form)) {
        adopt_form(document, &saved, form);
        text_buffer_set(&document->buffer, form.text); /* without a mark that was typed first */
        keep_journal(document, NULL);
    }
    pool_free(&saved);
    strbuf_free(&bytes);
    return result;
}

const char *document_save_copy(const struct document *document, const char *path)
{
    struct strbuf bytes = {0};
    encode(document, true, &bytes);
    const char *failure = file_exists(path) ? "that file exists"
                                            : file_write(path, strbuf_text(&bytes), bytes.length);
    strbuf_free(&bytes);
    return failure;
}
