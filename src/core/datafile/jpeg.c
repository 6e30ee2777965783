/* JPEG files, through libjpeg. A camera stores the pixels as its sensor lay, and says in an Exif
 * tag how to turn them. */
#include "core/datafile/picture.h"

#include <libexif/exif-data.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <jerror.h>
#include <jpeglib.h>

enum { EXIF_MARKER = JPEG_APP0 + 1, LONGEST_MARKER = 0xffff, QUALITY = 95 };

struct errors {
    struct jpeg_error_mgr manager; /* first, since libjpeg hands back a pointer to it */
    jmp_buf way_out;
    char reason[JMSG_LENGTH_MAX];
};

/* How to get from a stored position to the upright one: first the swap, and then the mirrors. */
struct turn {
    bool swaps_axes, mirrors_x, mirrors_y;
};

static void stop(j_common_ptr codec)
{
    struct errors *errors = (struct errors *)codec->err;
    codec->err->format_message(codec, errors->reason);
    longjmp(errors->way_out, 1);
}

/* libjpeg only warns about missing or damaged pixels, and invents grey ones in their place. */
static void stop_at_damage(j_common_ptr codec, int level)
{
    int code = codec->err->msg_code;
    if (level < 0 && code != JWRN_EXTRANEOUS_DATA && code != JWRN_JFIF_MAJOR &&
        code != JWRN_ADOBE_XFORM && code != JWRN_NOT_SEQUENTIAL)
        stop(codec);
}

static struct jpeg_error_mgr *catch_errors(struct errors *errors)
{
    jpeg_std_error(&errors->manager);
    errors->manager.error_exit = stop;
    errors->manager.emit_message = stop_at_damage;
    return &errors->manager;
}

/* From 1 to 8 as Exif numbers them; 0 without the tag. */
static unsigned read_orientation(const struct jpeg_decompress_struct *jpeg)
{
    unsigned orientation = 0;
    for (jpeg_saved_marker_ptr at = jpeg->marker_list; at && !orientation; at = at->next) {
        ExifData *exif = exif_data_new_from_data(at->data, at->data_length);
        ExifEntry *tag =
            exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : NULL;
        if (tag && tag->format == EXIF_FORMAT_SHORT && tag->size >= sizeof(ExifShort))
            orientation = exif_get_short(tag->data, exif_data_get_byte_order(exif));
        exif_data_unref(exif);
    }
    return orientation;
}

static struct turn read_turn(struct decoding *decoding, const struct jpeg_decompress_struct *jpeg)
{
    static const struct turn turns[] = {
        [2] = {false, true, false}, [3] = {false, true, true}, [4] = {false, false, true},
        [5] = {true, false, false}, [6] = {true, true, false}, [7] = {true, true, true},
        [8] = {true, false, true}};
    unsigned orientation = read_orientation(jpeg);
    if (orientation >= COUNT_OF(turns))
        decoding_warn(decoding, "input-picture-bad-orientation", 0, NULL,
                      "its orientation tag is %u, and only 1 to 8 have a meaning; it is not turned",
                      orientation);
    else if (orientation > 1)
        decoding_note(decoding, "input-picture-turned", 0,
                      "it is turned upright, as its orientation tag (%u) says", orientation);
    return turns[orientation < COUNT_OF(turns) ? orientation : 0];
}

/* Adobe's programs store the light that each ink leaves, and the others store the ink. */
static void inks_to_colours(const JSAMPLE *inks, bool is_adobe, unsigned char *colours)
{
    int flip = is_adobe ? 0 : UINT8_MAX;
    for (size_t c = 0; c < 3; c++)
        colours[c] =
            (unsigned char)(((inks[c] ^ flip) * (inks[3] ^ flip) + UINT8_MAX / 2) / UINT8_MAX);
}

static void place_row(const struct jpeg_decompress_struct *jpeg, const JSAMPLE *row, size_t line,
                      struct turn turn, struct picture *picture)
{
    for (size_t column = 0; column < jpeg->output_width; column++) {
        size_t x = turn.swaps_axes ? line : column;
        size_t y = turn.swaps_axes ? column : line;
        x = turn.mirrors_x ? picture->width - 1 - x : x;
        y = turn.mirrors_y ? picture->height - 1 - y : y;
        const JSAMPLE *from = row + column * (size_t)jpeg->output_components;
        unsigned char *to = picture->samples + (y * picture->width + x) * picture->channels;
        if (jpeg->out_color_space == JCS_CMYK)
            inks_to_colours(from, jpeg->saw_Adobe_marker, to);
        else
            memcpy(to, from, picture->channels);
    }
}

static bool read_picture(struct jpeg_decompress_struct *jpeg, struct decoding *decoding)
{
    jpeg_create_decompress(jpeg);
    jpeg_mem_src(jpeg, decoding->bytes, decoding->length);
    jpeg_save_markers(jpeg, EXIF_MARKER, LONGEST_MARKER);
    jpeg_read_header(jpeg, TRUE);
    if (jpeg->out_color_space == JCS_UNKNOWN)
        return decoding_fail(decoding, "input-data-bad-jpeg", 0,
                             "its %d channels are not grey, RGB or CMYK", jpeg->num_components);
    if (jpeg->out_color_space == JCS_CMYK)
        decoding_note(decoding, "input-picture-inks-converted", 0,
                      "its four inks (CMYK) are converted to red, green and blue, without a "
                      "colour profile");
    struct turn turn = read_turn(decoding, jpeg);
    struct picture picture = {turn.swaps_axes ? jpeg->image_height : jpeg->image_width,
                              turn.swaps_axes ? jpeg->image_width : jpeg->image_height,
                              jpeg->out_color_space == JCS_GRAYSCALE ? 1 : 3, UINT8_MAX, NULL};
    if (!picture_accept(decoding, &picture))
        return false;
    if (!decoding->into)
        return true;
    jpeg_start_decompress(jpeg);
    picture.samples = pool_alloc(&decoding->scratch, picture_bytes(&picture), 1);
    JSAMPROW row =
        pool_alloc(&decoding->scratch, jpeg->output_width, (size_t)jpeg->output_components);
    for (size_t line = 0; line < jpeg->output_height; line++) {
        jpeg_read_scanlines(jpeg, &row, 1);
        place_row(jpeg, row, line, turn, &picture);
    }
    return picture_store(decoding, &picture);
}

static bool try_reading(struct jpeg_decompress_struct *jpeg, struct errors *errors,
                        struct decoding *decoding)
{
    if (!setjmp(errors->way_out))
        return read_picture(jpeg, decoding);
    if (errors->manager.msg_code == JWRN_JPEG_EOF)
        return decoding_fail(decoding, "input-data-truncated", 0,
                             "it is incomplete: the file ends before the picture does");
    return decoding_fail(decoding, "input-data-bad-jpeg", 0, "it cannot be read as a JPEG file: %s",
                         errors->reason);
}

bool jpeg_decode(struct decoding *decoding)
{
    struct errors errors;
    struct jpeg_decompress_struct jpeg = {.err = catch_errors(&errors)};
    bool done = try_reading(&jpeg, &errors, decoding);
    jpeg_destroy_decompress(&jpeg);
    return done;
}

static bool try_writing(struct jpeg_compress_struct *jpeg, struct errors *errors,
                        const struct picture *picture, FILE *to)
{
    if (setjmp(errors->way_out))
        return false;
    jpeg_create_compress(jpeg);
    jpeg_stdio_dest(jpeg, to);
    jpeg->image_width = (JDIMENSION)MIN(picture->width, UINT32_MAX);
    jpeg->image_height = (JDIMENSION)MIN(picture->height, UINT32_MAX);
    jpeg->input_components = (int)picture->channels;
    jpeg->in_color_space = picture->channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(jpeg);
    jpeg_set_quality(jpeg, QUALITY, TRUE);
    jpeg_start_compress(jpeg, TRUE);
    while (jpeg->next_scanline < jpeg->image_height) {
        JSAMPROW row = picture->samples + jpeg->next_scanline * picture->width * picture->channels;
        jpeg_write_scanlines(jpeg, &row, 1);
    }
    jpeg_finish_compress(jpeg);
    return true;
}

const char *jpeg_encode(struct encoding *encoding)
{
    if (encoding->type->components[0].scalar == SCALAR_USHORT)
        return "a JPEG has only 8 bits for each sample; use .png";
    struct picture picture;
    const char *failure =
        picture_render(encoding, encoding->type->component_count > 2 ? 3 : 1, &picture);
    if (failure)
        return failure;
    struct errors errors;
    struct jpeg_compress_struct jpeg = {.err = catch_errors(&errors)};
    FILE *stream = open_memstream(&encoding->out.data, &encoding->out.length);
    bool done = stream && try_writing(&jpeg, &errors, &picture, stream);
    jpeg_destroy_compress(&jpeg);
    if (stream)
        fclose(stream);
    free(picture.samples);
    strbuf_format(&encoding->remark,
                  "%sJPEG changes the values a little, and has no alpha; .png keeps both",
                  encoding->remark.length ? "; " : "");
    return done ? NULL
                : "a JPEG can be at most 65,500 pixels wide and high; give the buffer a shape";
}
