/* Text as people save it, and text that is safe to show. Inside the program all text is UTF-8. */
#ifndef CLEXPLORE_BASE_TEXT_H
#define CLEXPLORE_BASE_TEXT_H

#include "base/strbuf.h"

#include <iconv.h>
#include <stdint.h>

#define TEXT_REPLACEMENT 0xfffdU

/* Reads one character and returns its length, at least 1. A byte that starts no valid
 * sequence gives TEXT_REPLACEMENT. `text` must end in a NUL. */
size_t utf8_read(const char *text, uint32_t *character);
void utf8_add(struct strbuf *out, uint32_t character);

/* iconv's name for the bytes if they are UTF-16, or else NULL. With a mark, it is "UTF-16". */
const char *text_utf16_name(const char *bytes, size_t length);

/* Adds the converted bytes up to the first that cannot be converted. Returns how many are left. */
size_t text_convert(struct strbuf *out, iconv_t converter, const char *bytes, size_t length);

/* Turns UTF-8, UTF-16 or Windows-1252 with any line ends into UTF-8 with \n. Returns NULL if the
 * bytes are no text. */
char *text_decode_verbatim(struct pool *pool, const char *bytes, size_t length);

/* Without byte order marks and zero-width spaces, and with every other kind of space as a blank. */
char *text_plain(struct pool *pool, const char *text);

/* Both of the above. */
char *text_decode(struct pool *pool, const char *bytes, size_t length);

/* Valid UTF-8, with each character replaced by what `map` returns for it. 0 leaves it out. */
char *text_map(struct pool *pool, const char *text, uint32_t (*map)(uint32_t character));

/* What to show for `character`: itself, or a visible stand-in if a terminal would obey it. */
uint32_t text_visible(uint32_t character);

/* Valid UTF-8 whose only control characters are \n and \t. */
char *text_printable(struct pool *pool, const char *text);

/* Valid UTF-8, with control characters kept. */
char *text_valid(struct pool *pool, const char *text);
size_t text_characters(const char *text);

#endif
