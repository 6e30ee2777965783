#include "core/datafile/picture.h"

#include "core/value/values.h"

#include <math.h>
#include <string.h>

size_t picture_bytes(const struct picture *picture)
{
    return picture->width * picture->height * picture->channels *
           (picture->brightest > UINT8_MAX ? 2 : 1);
}

void picture_put(struct picture *picture, size_t position, unsigned sample)
{
    if (picture->brightest > UINT8_MAX) {
        picture->samples[2 * position] = (unsigned char)(sample >> 8);
        position = 2 * position + 1;
    }
    picture->samples[position] = (unsigned char)(sample & 0xff);
}

static double picture_get(const struct picture *picture, size_t position)
{
    const unsigned char *samples = picture->samples;
    return picture->brightest > UINT8_MAX ? samples[2 * position] << 8 | samples[2 * position + 1]
                                          : samples[position];
}

/* Changes a pixel with `from` channels into one with `to`, in place. */
static void convert_channels(double pixel[4], size_t from, size_t to, double opaque)
{
    double alpha = from % 2 ? opaque : pixel[from - 1];
    if (from <= 2)
        pixel[1] = pixel[2] = pixel[0];
    else if (to <= 2 && (pixel[0] != pixel[1] || pixel[0] != pixel[2]))
        pixel[0] = 0.299 * pixel[0] + 0.587 * pixel[1] + 0.114 * pixel[2]; /* luma, by BT.601 */
    pixel[to == 2 ? 1 : 3] = alpha;
}

bool picture_accept(struct decoding *decoding, const struct picture *picture)
{
    if (decoding->type->component_count > 4)
        return decoding_fail(decoding, "input-data-type-mismatch", 0,
                             "a pixel has 1 to 4 channels, and a %s has %zu components",
                             decoding->type->name, decoding->type->component_count);
    if (picture->channels > 2 && decoding->type->component_count <= 2)
        findings_add(decoding->findings, "input-picture-read-as-grey", SEVERITY_NOTE,
                     (struct place){.file = decoding->path},
                     "this colour picture is read as grey, one %s for each pixel; for its colours, "
                     "use a type such as uchar3 or float4",
                     decoding->type->name);
    const struct scalar_info *scalar = &scalars[decoding->type->components[0].scalar];
    if (picture->brightest > UINT8_MAX &&
        (scalar->size == 1 || (scalar->size == 2 && scalar->is_real)))
        decoding_note(decoding, "input-data-narrowed", 0,
                      "this picture has 16 bits for each sample, and a %s holds fewer; use ushort "
                      "or float to keep them all",
                      scalar->name);
    if (picture->channels % 2 == 0 && decoding->type->component_count % 2)
        decoding_note(decoding, "input-picture-alpha-left-out", 0,
                      "this picture's alpha is left out: a %s has no component for it",
                      decoding->type->name);
    if (size_multiply(picture->width, picture->height) > PICTURE_PIXEL_LIMIT)
        return decoding_fail(decoding, "input-data-too-large", 0, "it has more than %s pixels",
                             units_count(PICTURE_PIXEL_LIMIT).text);
    return decoding_set_shape(decoding, (struct shape){2, {picture->width, picture->height, 1}});
}

/* Returns NULL, or else why it does not fit. A photograph has 50 million samples, so the two usual
 * types take a short way. */
static const char *store_sample(struct decoding *decoding, size_t pixel, size_t channel,
                                double value)
{
    const struct type *type = decoding->type;
    const struct component *part = &type->components[channel];
    unsigned char *to = (unsigned char *)decoding->into + pixel * type->size + part->offset;
    if (part->scalar == SCALAR_UCHAR && value <= UINT8_MAX)
        *to = (unsigned char)value;
    else if (part->scalar == SCALAR_FLOAT)
        memcpy(to, &(float){(float)value}, sizeof(float));
    else
        return values_store(&decoding->scratch, type, decoding->into,
                            pixel * type->component_count + channel, number_real(value));
    return NULL;
}

bool picture_store(struct decoding *decoding, const struct picture *picture)
{
    const struct type *type = decoding->type;
    for (size_t i = 0; i < picture->width * picture->height; i++) {
        double pixel[4] = {0};
        for (size_t c = 0; c < picture->channels; c++) {
            pixel[c] = picture_get(picture, i * picture->channels + c);
            if (pixel[c] > picture->brightest)
                return decoding_fail(decoding, "input-data-bad-sample", 0,
                                     "pixel %zu, %zu is %g, above the header's largest value %u",
                                     i % picture->width, i / picture->width, pixel[c],
                                     picture->brightest);
        }
        convert_channels(pixel, picture->channels, type->component_count, picture->brightest);
        for (size_t c = 0; c < type->component_count; c++) {
            double value = scalars[type->components[c].scalar].is_real
                               ? pixel[c] / picture->brightest
                               : round(pixel[c]);
            const char *failure = store_sample(decoding, i, c, value);
            if (failure)
                return decoding_fail(decoding, "input-data-value-does-not-fit", 0,
                                     "pixel %zu, %zu: %s", i % picture->width, i / picture->width,
                                     failure);
        }
    }
    return true;
}

struct value_range {
    double low, high;
};

/* The values that become black and white. Alpha is never scaled, and does not count. */
static struct value_range choose_range(struct encoding *encoding, double opaque)
{
    size_t lanes = encoding->type->component_count;
    struct value_range range = {0, opaque};
    size_t clamped = 0;
    for (size_t i = 0, count = shape_count(encoding->shape) * lanes; i < count; i++) {
        double value =
            number_to_real(type_load(encoding->type, encoding->elements, i / lanes, i % lanes));
        bool is_alpha = lanes % 2 == 0 && i % lanes == lanes - 1;
        if (encoding->clamps || is_alpha || !isfinite(value))
            clamped += !(value >= 0 && value <= opaque);
        else
            range = (struct value_range){fmin(range.low, value), fmax(range.high, value)};
    }
    if (range.low < 0 || range.high > opaque)
        strbuf_format(&encoding->remark, "the values were scaled: black is %g and white is %g%s",
                      range.low, range.high, clamped ? "; " : "");
    if (clamped)
        strbuf_format(&encoding->remark, "%zu value%s outside 0 to %g %s clamped to that range",
                      clamped, plural(clamped), opaque, clamped == 1 ? "was" : "were");
    return range;
}

const char *picture_render(struct encoding *encoding, size_t channels, struct picture *picture)
{
    const struct type *type = encoding->type;
    size_t count = shape_count(encoding->shape);
    size_t lanes = type->component_count;
    *picture = (struct picture){encoding->shape->extent[0], count / encoding->shape->extent[0],
                                channels ? channels : lanes, UINT8_MAX, NULL};
    if (lanes > 4 || type->is_struct)
        return "a picture needs scalars, or vectors of 2 to 4 components";
    if (type->components[0].scalar == SCALAR_USHORT)
        picture->brightest = UINT16_MAX;

    double opaque = scalars[type->components[0].scalar].is_real ? 1 : picture->brightest;
    struct value_range range = choose_range(encoding, opaque);
    picture->samples = xcalloc(picture_bytes(picture), 1);
    for (size_t i = 0; i < count; i++) {
        double pixel[4] = {0};
        for (size_t c = 0; c < lanes; c++)
            pixel[c] = number_to_real(type_load(type, encoding->elements, i, c));
        convert_channels(pixel, lanes, picture->channels, opaque);
        for (size_t c = 0; c < picture->channels; c++) {
            bool is_alpha = picture->channels % 2 == 0 && c == picture->channels - 1;
            double part =
                is_alpha ? pixel[c] / opaque : (pixel[c] - range.low) / (range.high - range.low);
            picture_put(picture, i * picture->channels + c,
                        (unsigned)round(fmin(fmax(part, 0), 1) * picture->brightest));
        }
    }
    return NULL;
}
