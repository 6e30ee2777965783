/* The recipe of each program: its sources, headers and options. It follows a program through
 * compiling and linking, and through a binary that the program takes and later loads. */
#include "capture/layer.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_DEVICES = 64 };

static struct program_facts *facts_of(cl_program program)
{
    struct object *object = object_find(program, OBJECT_PROGRAM);
    return object ? &object->program : NULL;
}

static void add_field(struct bytes *recipe, enum recipe_field field, const char *text)
{
    bytes_add(recipe, &(char){(char)field}, 1);
    bytes_add(recipe, text ? text : "", text ? strlen(text) + 1 : 1);
}

static bool is_whole(const struct bytes *recipe)
{
    return recipe->size && !recipe->is_broken;
}

static cl_program CL_API_CALL create_with_source(cl_context context, cl_uint count,
                                                 const char **strings, const size_t *lengths,
                                                 cl_int *status)
{
    cl_program program = next.clCreateProgramWithSource(context, count, strings, lengths, status);
    struct object *object = object_add(program, OBJECT_PROGRAM);
    if (!object)
        return program;
    struct bytes *source = &object->program.source;
    bytes_add(source, &(char){RECIPE_SOURCE}, 1);
    for (cl_uint i = 0; i < count; i++)
        bytes_add(source, strings[i],
                  lengths && lengths[i] ? strnlen(strings[i], lengths[i]) : strlen(strings[i]));
    bytes_add(source, "", 1);
    return program;
}

static struct file_name binary_path(const unsigned char *binary, size_t size)
{
    uint64_t hash = log_hash(0, binary, size);
    struct file_name path = log_path("binary-%016" PRIx64, hash);
    if (*shared_log->binaries)
        snprintf(path.text, sizeof path.text, "%s/%016" PRIx64, shared_log->binaries, hash);
    return path;
}

static cl_program CL_API_CALL create_with_binary(cl_context context, cl_uint count,
                                                 const cl_device_id *devices, const size_t *lengths,
                                                 const unsigned char **binaries, cl_int *statuses,
                                                 cl_int *status)
{
    cl_program program = next.clCreateProgramWithBinary(context, count, devices, lengths, binaries,
                                                        statuses, status);
    struct object *object = object_add(program, OBJECT_PROGRAM);
    size_t size;
    void *recipe = object ? log_map(binary_path(binaries[0], lengths[0]).text, &size) : NULL;
    if (recipe) {
        bytes_add(&object->program.recipe, recipe, size);
        munmap(recipe, size);
    }
    return program;
}

static cl_int CL_API_CALL get_info(cl_program program, QUERY)
{
    cl_int status = next.clGetProgramInfo(program, what, size, value, size_ret);
    const struct program_facts *facts = what == CL_PROGRAM_BINARIES ? facts_of(program) : NULL;
    size_t sizes[MOST_DEVICES] = {0};
    if (status != CL_SUCCESS || !value || !facts || !is_whole(&facts->recipe) ||
        next.clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof sizes, sizes, NULL))
        return status;
    unsigned char **binaries = value;
    for (size_t i = 0; i < MOST_DEVICES && i < size / sizeof *binaries; i++) {
        if (sizes[i] && binaries[i])
            log_write(binary_path(binaries[i], sizes[i]).text, facts->recipe.data,
                      facts->recipe.size);
    }
    return status;
}

/* Before the call, whose callback may already make kernels. NULL if there is nothing to add to. */
static struct bytes *begin_recipe(cl_program program, const char *options)
{
    struct program_facts *facts = facts_of(program);
    if (!facts || !is_whole(&facts->source))
        return NULL;
    char folder[4096];
    facts->recipe.size = 0;
    facts->saved_as = 0;
    bytes_add(&facts->recipe, facts->source.data, facts->source.size);
    add_field(&facts->recipe, RECIPE_OPTIONS, options);
    add_field(&facts->recipe, RECIPE_FOLDER, getcwd(folder, sizeof folder));
    return &facts->recipe;
}

static cl_int CL_API_CALL build(cl_program program, cl_uint count, const cl_device_id *devices,
                                const char *options, program_notice *notify, void *data)
{
    begin_recipe(program, options);
    return next.clBuildProgram(program, count, devices, options, notify, data);
}

static cl_int CL_API_CALL compile(cl_program program, cl_uint count, const cl_device_id *devices,
                                  const char *options, cl_uint header_count,
                                  const cl_program *headers, const char **names,
                                  program_notice *notify, void *data)
{
    struct bytes *recipe = begin_recipe(program, options);
    for (cl_uint i = 0; recipe && headers && names && i < header_count; i++) {
        const struct program_facts *header = facts_of(headers[i]);
        if (!header || !is_whole(&header->source))
            continue;
        add_field(recipe, RECIPE_HEADER_NAME, names[i]);
        add_field(recipe, RECIPE_HEADER, header->source.data + 1);
    }
    return next.clCompileProgram(program, count, devices, options, header_count, headers, names,
                                 notify, data);
}

static cl_program CL_API_CALL link_programs(cl_context context, cl_uint count,
                                            const cl_device_id *devices, const char *options,
                                            cl_uint input_count, const cl_program *inputs,
                                            program_notice *notify, void *data, cl_int *status)
{
    cl_program program = next.clLinkProgram(context, count, devices, options, input_count, inputs,
                                            notify, data, status);
    struct object *object = object_add(program, OBJECT_PROGRAM);
    if (!object)
        return program;
    struct bytes *recipe = &object->program.recipe;
    for (cl_uint i = 0; i < input_count; i++) {
        const struct program_facts *input = facts_of(inputs[i]);
        if (input && is_whole(&input->recipe))
            bytes_add(recipe, input->recipe.data, input->recipe.size);
        else
            recipe->is_broken = true;
    }
    add_field(recipe, RECIPE_LINK_OPTIONS, options);
    return program;
}

uint64_t program_recipe(cl_program program)
{
    struct program_facts *facts = facts_of(program);
    if (!facts || !is_whole(&facts->recipe))
        return 0;
    if (facts->saved_as)
        return facts->saved_as;
    uint64_t hash = log_hash(0, facts->recipe.data, facts->recipe.size);
    struct file_name path = log_path("recipe-%016" PRIx64, hash);
    if (access(path.text, F_OK) != 0)
        log_write(path.text, facts->recipe.data, facts->recipe.size);
    facts->saved_as = hash;
    return hash;
}

void program_save_log(cl_program program, size_t call)
{
    cl_device_id devices[MOST_DEVICES] = {0};
    if (!facts_of(program))
        return;
    next.clGetProgramInfo(program, CL_PROGRAM_DEVICES, sizeof devices, devices, NULL);
    for (size_t i = 0, size = 0; i < MOST_DEVICES && devices[i] && size < 3; i++) {
        next.clGetProgramBuildInfo(program, devices[i], CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
        char *text = size < 3 ? NULL : calloc(size, 1);
        if (text && next.clGetProgramBuildInfo(program, devices[i], CL_PROGRAM_BUILD_LOG, size,
                                               text, NULL) == CL_SUCCESS)
            log_write(log_path("build-log-%zu", call).text, text, size);
        free(text);
    }
}

void programs_install(cl_icd_dispatch *table)
{
    table->clCreateProgramWithSource = create_with_source;
    table->clCreateProgramWithBinary = create_with_binary;
    table->clGetProgramInfo = get_info;
    table->clBuildProgram = build;
    table->clCompileProgram = compile;
    table->clLinkProgram = link_programs;
}
