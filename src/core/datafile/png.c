/* libpng's full interface, because its simple one corrects gamma and so changes the samples. */
#include "core/datafile/picture.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_SIDE = 1000000 }; /* libpng's default, so other programs have it too */

struct input {
    struct decoding *decoding;
    size_t at;
};

static void stop(png_structp png, png_const_charp message)
{
    *(struct label *)png_get_error_ptr(png) = label_format("%s", message);
    png_longjmp(png, 1);
}

static void ignore_warning(png_structp png, png_const_charp message)
{
    (void)png;
    (void)message;
}

static void read_bytes(png_structp png, png_bytep into, size_t length)
{
    struct input *input = png_get_io_ptr(png);
    if (length > input->decoding->length - input->at)
        png_error(png, "the file is incomplete");
    memcpy(into, input->decoding->bytes + input->at, length);
    input->at += length;
}

static bool read_picture(png_structp png, png_infop info, struct decoding *decoding)
{
    if (setjmp(png_jmpbuf(png)))
        return decoding_fail(decoding, "input-data-bad-png", 0, "it is not a valid PNG file: %s",
                             ((struct label *)png_get_error_ptr(png))->text);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX); /* its message names no limit */
    png_read_info(png, info);
    if (MAX(png_get_image_width(png, info), png_get_image_height(png, info)) > LONGEST_SIDE)
        return decoding_fail(
            decoding, "input-data-too-large", 0,
            "it has %u×%u pixels, and the limit for a PNG is 1,000,000 wide or high; use .npy",
            (unsigned)png_get_image_width(png, info), (unsigned)png_get_image_height(png, info));
    png_set_expand(png);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    struct picture picture = {png_get_image_width(png, info), png_get_image_height(png, info),
                              png_get_channels(png, info),
                              png_get_bit_depth(png, info) == 16 ? UINT16_MAX : UINT8_MAX, NULL};
    if (!picture_accept(decoding, &picture))
        return false;
    if (!decoding->into)
        return true;
    picture.samples = pool_alloc(&decoding->scratch, picture_bytes(&picture), 1);
    for (size_t row = 0; row < (size_t)passes * picture.height; row++)
        png_read_row(png, picture.samples + row % picture.height * png_get_rowbytes(png, info),
                     NULL);
    return picture_store(decoding, &picture);
}

bool png_decode(struct decoding *decoding)
{
    struct label reason = {{0}};
    struct input input = {decoding, 0};
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &reason, stop, ignore_warning);
    png_infop info = png_create_info_struct(png);
    png_set_read_fn(png, &input, read_bytes);
    bool done = info ? read_picture(png, info, decoding)
                     : decoding_fail(decoding, "input-data-bad-png", 0, "libpng could not start");
    png_destroy_read_struct(&png, &info, NULL);
    return done;
}

static void write_bytes(png_structp png, png_bytep bytes, size_t length)
{
    strbuf_add_bytes(png_get_io_ptr(png), bytes, length);
}

static void flush_nothing(png_structp png)
{
    (void)png;
}

static bool write_picture(png_structp png, png_infop info, const struct picture *picture)
{
    static const int colours[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA,
                                  PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGB_ALPHA};
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_IHDR(png, info, (png_uint_32)MIN(picture->width, UINT32_MAX),
                 (png_uint_32)MIN(picture->height, UINT32_MAX),
                 picture->brightest > UINT8_MAX ? 16 : 8, colours[picture->channels - 1],
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, info);
    for (size_t row = 0; row < picture->height; row++)
        png_write_row(png, picture->samples + row * (picture_bytes(picture) / picture->height));
    png_write_end(png, info);
    return true;
}

const char *png_encode(struct encoding *encoding)
{
    struct picture picture;
    const char *failure = picture_render(encoding, 0, &picture);
    if (failure)
        return failure;
    struct label reason = {{0}};
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, &reason, stop, ignore_warning);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, &encoding->out, write_bytes, flush_nothing);
    bool done = info && write_picture(png, info, &picture);
    png_destroy_write_struct(&png, &info);
    free(picture.samples);
    return done ? NULL
                : "a PNG can be at most 1,000,000 pixels wide and high; give the buffer a shape";
}
