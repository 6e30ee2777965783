#include "core/compile/language.h"

#include <string.h>

#define GENERIC "__opencl_c_generic_address_space"

static const struct addition {
    const char *prefixes;
    const char *feature; /* OpenCL C 3.0 leaves it to the device; NULL if all have it */
} additions[] = {
    {"work_group_reduce_ work_group_scan_ work_group_broadcast work_group_all work_group_any",
     "__opencl_c_work_group_collective_functions"},
    {"to_global to_local to_private get_fence __generic", GENERIC},
    {"enqueue_kernel get_default_queue ndrange_ clk_event_t", "__opencl_c_device_enqueue"},
    {"sub_group_ get_sub_group_ get_num_sub_groups get_max_sub_group_size", "__opencl_c_subgroups"},
    {"work_group_barrier get_enqueued_local_size get_global_linear_id get_local_linear_id ctz "
     "memory_order memory_scope atomic_fetch_ atomic_load atomic_store atomic_exchange atomic_init "
     "atomic_compare_exchange_ atomic_flag atomic_work_item_fence atomic_int atomic_uint "
     "atomic_long atomic_ulong atomic_float ATOMIC_VAR_INIT"},
};

static const struct addition *addition_of(const char *name)
{
    for (size_t i = 0; name && i < COUNT_OF(additions); i++) {
        for (const char *at = additions[i].prefixes; *at;
             at = str_skip_blanks(at + str_name_length(at))) {
            if (strncmp(name, at, str_name_length(at)) == 0)
                return &additions[i];
        }
    }
    return NULL;
}

static bool offers(const struct device *device, const char *feature)
{
    const struct property *features =
        properties_find(&device->properties, CL_DEVICE_OPENCL_C_FEATURES);
    struct versioned_name each;
    for (size_t i = 0; features && property_versioned_name(features, i, &each); i++) {
        if (str_equal(each.name, feature))
            return true;
    }
    if (str_equal(feature, GENERIC) && device->driver && driver_is(device->driver, "rusticl"))
        return true; /* it runs generic pointers, although it does not list them */
    if (str_ends(feature, "_subgroups"))
        return device_has(device, FEATURE_SUBGROUPS) ||
               strstr(device_text(device, CL_DEVICE_EXTENSIONS), "cl_intel_subgroups");
    return device->type != DEVICE_SIMULATOR &&
           str_starts(device_text(device, CL_DEVICE_OPENCL_C_VERSION), "OpenCL C 2.");
}

static bool mixes_address_spaces(const char *quote)
{
    return strstr(quote, "changes address space") && !strstr(quote, "__constant");
}

bool language_may_help(const char *quote)
{
    static const char *const phrases[] = {"must reside in constant address space",
                                          "must reside in the constant address space",
                                          "OpenCL C version",
                                          "OpenCL version",
                                          "requires OpenCL",
                                          "'read_write'",
                                          "'__read_write'",
                                          "cannot be declared static",
                                          "blocks support disabled"};
    for (size_t i = 0; quote && i < COUNT_OF(phrases); i++) {
        if (strstr(quote, phrases[i]))
            return true;
    }
    return quote && (mixes_address_spaces(quote) || addition_of(build_unknown_name(quote).text));
}

bool language_can_be_tried(const struct build *build, const struct findings *errors)
{
    bool may_help = false;
    for (size_t i = 0; i < errors->count; i++) {
        const char *quote = errors->items[i].quote;
        if (!language_may_help(quote) || errors->items[i].severity != SEVERITY_ERROR)
            continue;
        const struct addition *addition = addition_of(build_unknown_name(quote).text);
        if (addition && addition->feature && !offers(build->device, addition->feature))
            return false;
        /* Oclgrind builds generic pointers, but cannot run them. */
        if (mixes_address_spaces(quote) && build->device->type == DEVICE_SIMULATOR)
            return false;
        may_help = true;
    }
    return may_help && !strstr(build->source->options, "-cl-std=");
}

static const char *needs(struct pool *pool, const struct build *build, const char *feature)
{
    const char *options = build->source->options;
    bool has_option = strstr(options, "-cl-std=CL2") || strstr(options, "-cl-std=CL3");
    const char *option = "OpenCL C 2.0, which --options -cl-std=CL2.0 chooses";
    if (!feature || offers(build->device, feature))
        return has_option ? NULL : option;
    const char *where = "no device on this machine lists it";
    for (size_t i = build->devices ? build->devices->count : 0; i-- > 0;) {
        const struct device *device = build->devices->items[i];
        if (offers(device, feature))
            where = pool_format(pool, "device %s has it: use -d %zu", device_label(pool, device),
                                device->id);
    }
    return pool_format(pool, "%s%sa device with %s; %s", has_option ? "" : option,
                       has_option ? "" : ", and ", feature, where);
}

const char *language_fix_for_name(struct pool *pool, const struct build *build, const char *name)
{
    const struct addition *addition = addition_of(name);
    const char *needed = addition ? needs(pool, build, addition->feature) : NULL;
    return needed ? pool_format(pool, "%s needs %s", name, needed) : NULL;
}

const char *language_generic_pointers(struct pool *pool, const struct build *build)
{
    const char *needed = needs(pool, build, GENERIC);
    return needed ? pool_format(pool, "A generic pointer needs %s", needed) : NULL;
}

/* Mesa 22.3 builds work_group_reduce_min, and reduces only 8 work-items. */
void language_report_unlisted(const struct build *build, struct findings *findings)
{
    const struct tokens *tokens = &build->outline->code.tokens;
    for (size_t at = 0; at < tokens->count; at++) {
        const struct token *call = &tokens->items[at];
        if (!str_starts(call->text, "work_group_") || !tokens_is_call(tokens, at) ||
            outline_function(build->outline, call->text))
            continue;
        const struct addition *addition = addition_of(call->text);
        if (!addition || !addition->feature || offers(build->device, addition->feature))
            continue;
        findings_add(
            findings, "build-unlisted-feature", SEVERITY_WARNING,
            source_place(build->source, call->line, 0),
            "this device builds %s but does not list that feature, so the result may be wrong",
            call->text);
        findings_suggest(findings, language_fix_for_name(&findings->pool, build, call->text));
        return;
    }
}
