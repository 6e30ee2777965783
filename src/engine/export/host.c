/* Puts host.c together. */
#include "engine/export/export_parts.h"

#include "base/path.h"

#include <string.h>

static const char checks[] =
    "/* After a failure that has been reported, cleans up and ends the program. */\n"
    "static void require(bool worked)\n"
    "{\n"
    "    if (!worked) {\n"
    "        release_all();\n"
    "        exit(EXIT_FAILURE);\n"
    "    }\n"
    "}\n"
    "\n"
    "/* Every OpenCL call gives a status: as its result, or through its last argument. */\n"
    "static void check(cl_int status, const char *call)\n"
    "{\n"
    "    require(succeeded(status, call));\n"
    "}\n"
    "\n"
    "/* A queued command runs some time later. Its event tells when it has finished. */\n"
    "static void await_event(cl_event event)\n"
    "{\n"
    "    cl_int status = clWaitForEvents(1, &event);\n"
    "    check(clReleaseEvent(event), \"clReleaseEvent\");\n"
    "    check(status, \"clWaitForEvents\");\n"
    "}\n\n";

static const char setting_up[] =
    "/* A platform is an installed driver. Any of them may have the kind of device that is wanted. "
    "*/\n"
    "static cl_device_id find_device(cl_device_type type)\n"
    "{\n"
    "    enum { MOST = 32 };\n"
    "    cl_platform_id platforms[MOST];\n"
    "    cl_uint platforms_found;\n"
    "    check(clGetPlatformIDs(MOST, platforms, &platforms_found), \"clGetPlatformIDs\");\n"
    "    for (cl_uint p = 0; p < platforms_found && p < MOST; p++) {\n"
    "        cl_device_id devices[MOST];\n"
    "        cl_uint devices_found;\n"
    "        cl_int status = clGetDeviceIDs(platforms[p], type, MOST, devices, &devices_found);\n"
    "        if (status == CL_DEVICE_NOT_FOUND || !succeeded(status, \"clGetDeviceIDs\"))\n"
    "            continue;\n"
    "        for (cl_uint d = 0; d < devices_found && d < MOST; d++) {\n"
    "            if (is_suitable(devices[d]))\n"
    "                return devices[d];\n"
    "        }\n"
    "    }\n"
    "    return NULL;\n"
    "}\n"
    "\n"
    "/* Takes a GPU, or else a CPU, or else whatever there is. */\n"
    "static void choose_device(bool only_cpu)\n"
    "{\n"
    "    if (!only_cpu)\n"
    "        device = find_device(CL_DEVICE_TYPE_GPU);\n"
    "    if (!device)\n"
    "        device = find_device(CL_DEVICE_TYPE_CPU);\n"
    "    if (!device && !only_cpu)\n"
    "        device = find_device(CL_DEVICE_TYPE_ALL);\n"
    "    if (!device)\n"
    "        fputs(\"No platform has a suitable device.\\n\", stderr);\n"
    "    require(device != NULL);\n"
    "\n"
    "    char name[1024];\n"
    "    check(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL), "
    "\"clGetDeviceInfo\");\n"
    "    printf(\"Device: %s\\n\", name);\n"
    "}\n"
    "\n"
    "/* A context holds programs and buffers. A queue takes commands to the device, in order. */\n"
    "static void create_queue(void)\n"
    "{\n"
    "    cl_int status;\n"
    "    context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);\n"
    "    check(status, \"clCreateContext\");\n"
    "    queue = clCreateCommandQueue(context, device, 0, &status);\n"
    "    check(status, \"clCreateCommandQueue\");\n"
    "}\n\n";

static const char building[] =
    "/* The status says only that a build failed. The log says where and why. */\n"
    "static void print_build_log(void)\n"
    "{\n"
    "    size_t size;\n"
    "    cl_int status = clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, "
    "&size);\n"
    "    check(status, \"clGetProgramBuildInfo\");\n"
    "    char *text = allocate_zeros(size + 1);\n"
    "    require(text != NULL);\n"
    "    status = clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, text, NULL);\n"
    "    fprintf(stderr, \"The build log of %s:\\n%s\\n\", SOURCE_FILE, text);\n"
    "    free(text);\n"
    "    check(status, \"clGetProgramBuildInfo\");\n"
    "}\n"
    "\n"
    "/* The driver compiles the kernel source now, for this very device. */\n"
    "static void build_program(void)\n"
    "{\n"
    "    cl_int status;\n"
    "    char *source = read_text(SOURCE_FILE);\n"
    "    require(source != NULL);\n"
    "    const char *pieces[] = {source};\n"
    "    program = clCreateProgramWithSource(context, 1, pieces, NULL, &status);\n"
    "    free(source);\n"
    "    check(status, \"clCreateProgramWithSource\");\n"
    "\n"
    "    status = clBuildProgram(program, 1, &device, BUILD_OPTIONS, NULL, NULL);\n"
    "    if (!succeeded(status, \"clBuildProgram\"))\n"
    "        print_build_log();\n"
    "    require(status == CL_SUCCESS);\n"
    "\n";

static const char reading_options[] = "int main(int argc, char **argv)\n"
                                      "{\n"
                                      "    struct options options;\n"
                                      "    if (!read_options(argc, argv, &options))\n"
                                      "        return EXIT_FAILURE;\n";

static void heading(struct strbuf *out, const char *title)
{
    static const char rule[] = "------------------------------------------------------------------"
                               "--------------------------";
    strbuf_format(out, "/* %s %s */\n\n", title, rule + strlen(title));
}

static void add_part(struct strbuf *out, const char *title, const struct strbuf *part)
{
    if (!part->length)
        return;
    heading(out, title);
    strbuf_add(out, strbuf_text(part));
}

static const char *title_of(struct exporter *exporter)
{
    const char *title = experiment_get(exporter->input->experiment, EXPERIMENT_KEY("title"));
    return c_brief(exporter->pool,
                   title && *title ? title : path_name(exporter->input->source->files[0].path));
}

static void add_introduction(struct exporter *exporter, struct strbuf *out)
{
    const struct export_input *input = exporter->input;
    /* Without the description, which tells of sizes that the run may not have had. */
    c_comment(out, 0,
              "%s\n\nThis OpenCL host program was written by `clexplore export`, from a run on "
              "%s. `make run` builds and runs it. To read it, start with main, at the end.",
              title_of(exporter), input->device->name);
    c_lines(out,
            "#define CL_TARGET_OPENCL_VERSION 120\n#include <CL/cl.h>\n\n"
            "#include <math.h>\n#include <stdbool.h>\n#include <stdio.h>\n#include <stdlib.h>\n"
            "#include <string.h>\n\n#include \"support.h\"\n");
}

static void add_constants(struct exporter *exporter, struct strbuf *out)
{
    const struct plan *plan = exporter->input->plan;
    strbuf_format(out, "#define SOURCE_FILE \"kernel.cl\"\n#define BUILD_OPTIONS %s\n\n%s",
                  c_string(exporter->pool, exporter->options), strbuf_text(&exporter->types));
    if (exporter->params.length)
        strbuf_format(out, "/* The parameters. */\n%s\n", strbuf_text(&exporter->params));
    if (exporter->sizes.length)
        strbuf_format(
            out,
            "/* Each buffer's size, in elements and in the bytes that OpenCL asks for. */\n%s\n",
            strbuf_text(&exporter->sizes));
    for (size_t i = 0; i < plan->buffer_count; i++) {
        if (plan->buffers[i].kind != ARGUMENT_VALUE)
            continue;
        c_comment(out, 0, "The experiment's buffer %s is not here: only its expressions read it.",
                  plan->buffers[i].name);
        strbuf_add(out, "\n");
    }
}

static void add_objects(struct exporter *exporter, struct strbuf *out)
{
    c_lines(out, "/* All that the program creates. Each is NULL until then. */\n"
                 "static cl_device_id device;\nstatic cl_context context;\n"
                 "static cl_command_queue queue;\nstatic cl_program program;");
    for (size_t i = 0; i < exporter->kernel_stems.count; i++)
        c_lines(out, "static cl_kernel kernel_%s;", exporter->kernel_stems.items[i]);
    for (size_t i = 0; i < exporter->samplers.count; i++)
        c_lines(out, "static cl_sampler sampler_%s;", exporter->samplers.items[i]);
    if (exporter->sends.length)
        c_lines(out, "\n/* A buffer exists twice: as an array on the host, and as an object for "
                     "the device. */");
    for (size_t i = 0; i < exporter->input->plan->buffer_count; i++) {
        const struct host_buffer *buffer = &exporter->buffers[i];
        if (plan_buffer_on_device(buffer->plan))
            c_lines(out, "static %s *host_%s;\nstatic cl_mem device_%s;", buffer->type.name,
                    buffer->stem, buffer->stem);
    }
    strbuf_add(out, "\n");
}

static void release(struct strbuf *out, const char *call, const char *prefix, const char *stem)
{
    c_lines(out, "    if (%s%s)\n        worked &= succeeded(%s(%s%s), \"%s\");", prefix, stem,
            call, prefix, stem, call);
}

static void add_release(struct exporter *exporter, struct strbuf *out)
{
    size_t buffer_count = exporter->input->plan->buffer_count;
    c_lines(out, "/* Lets the device finish, and gives back whatever has been created so far. */\n"
                 "static bool release_all(void)\n{\n    bool worked = true;");
    release(out, "clFinish", "", "queue");
    for (size_t i = 0; i < buffer_count; i++) {
        if (plan_buffer_on_device(exporter->buffers[i].plan))
            release(out, "clReleaseMemObject", "device_", exporter->buffers[i].stem);
    }
    for (size_t i = 0; i < exporter->samplers.count; i++)
        release(out, "clReleaseSampler", "sampler_", exporter->samplers.items[i]);
    for (size_t i = 0; i < exporter->kernel_stems.count; i++)
        release(out, "clReleaseKernel", "kernel_", exporter->kernel_stems.items[i]);
    release(out, "clReleaseProgram", "", "program");
    release(out, "clReleaseCommandQueue", "", "queue");
    release(out, "clReleaseContext", "", "context");
    for (size_t i = 0; i < buffer_count; i++) {
        if (plan_buffer_on_device(exporter->buffers[i].plan))
            c_lines(out, "    free(host_%s);", exporter->buffers[i].stem);
    }
    c_lines(out, "    return worked;\n}\n");
}

static void add_suitability(struct exporter *exporter, struct strbuf *out)
{
    const struct {
        bool is_needed;
        const char *type, *name, *property;
    } needs[] = {
        {true, "cl_bool", "is_available", "CL_DEVICE_AVAILABLE"},
        {exporter->uses_doubles, "cl_device_fp_config", "has_doubles",
         "CL_DEVICE_DOUBLE_FP_CONFIG"},
        {exporter->uses_images, "cl_bool", "has_images", "CL_DEVICE_IMAGE_SUPPORT"},
    };
    struct strings names = {0};
    c_lines(out, "/* Whether a device has what this program needs. */\n"
                 "static bool is_suitable(cl_device_id candidate)\n{\n    cl_int status;");
    for (size_t i = 0; i < COUNT_OF(needs); i++) {
        if (!needs[i].is_needed)
            continue;
        c_lines(out,
                "    %s %s;\n    status = clGetDeviceInfo(candidate, %s, sizeof %s, &%s, NULL);\n"
                "    check(status, \"clGetDeviceInfo\");",
                needs[i].type, needs[i].name, needs[i].property, needs[i].name, needs[i].name);
        strings_add(exporter->pool, &names, needs[i].name);
    }
    c_lines(out, "    return %s;\n}\n", strings_join(exporter->pool, &names, " && "));
}

static void add_build(struct exporter *exporter, struct strbuf *out)
{
    strbuf_add(out, building);
    for (size_t i = 0; i < exporter->kernels.count; i++) {
        const char *name = exporter->kernels.items[i];
        const char *stem = exporter->kernel_stems.items[i];
        c_lines(
            out,
            "    kernel_%s = clCreateKernel(program, %s, &status);\n"
            "    check(status, \"clCreateKernel for %s\");",
            stem,
            c_string(exporter->pool, str_equal(name, MAIN_STAND_IN) ? exporter->main_name : name),
            stem);
    }
    c_lines(out, "}\n");
}

static void call_for_buffers(struct exporter *exporter, struct strbuf *out, const char *verb,
                             bool (*applies)(const struct plan_buffer *))
{
    for (size_t i = 0; i < exporter->input->plan->buffer_count; i++) {
        if (applies(exporter->buffers[i].plan))
            c_lines(out, "    %s_%s();", verb, exporter->buffers[i].stem);
    }
}

static void add_main(struct exporter *exporter, struct strbuf *out)
{
    c_lines(out,
            "%s    puts(%s);\n\n    choose_device(options.only_cpu);\n    create_queue();\n"
            "    build_program();\n",
            reading_options, c_string(exporter->pool, title_of(exporter)));
    call_for_buffers(exporter, out, "fill", plan_buffer_on_device);
    call_for_buffers(exporter, out, "send", plan_buffer_on_device);
    strbuf_add(out, exporter->sends.length ? "\n" : "");
    for (size_t i = 0; i < exporter->step_stems.count; i++)
        c_lines(out, "    run_%s();", exporter->step_stems.items[i]);
    strbuf_add(out, "\n");
    call_for_buffers(exporter, out, "fetch", plan_buffer_is_output);
    call_for_buffers(exporter, out, "show", plan_buffer_is_output);
    strbuf_add(out, exporter->fetches.length ? "    if (options.save) {\n" : "");
    for (size_t i = 0; i < exporter->input->plan->buffer_count; i++) {
        const struct host_buffer *buffer = &exporter->buffers[i];
        if (plan_buffer_is_output(buffer->plan))
            c_lines(out, "        require(write_bytes(\"%s.out\", host_%s, BYTES_%s));",
                    buffer->stem, buffer->stem, buffer->upper);
    }
    strbuf_add(out, exporter->fetches.length ? "    }\n\n" : "");
    c_lines(out, "    return release_all() ? EXIT_SUCCESS : EXIT_FAILURE;\n}");
}

void export_host(struct exporter *exporter)
{
    struct strbuf out = {0};
    add_introduction(exporter, &out);
    add_constants(exporter, &out);
    add_objects(exporter, &out);
    heading(&out, "Cleaning up, and checking calls");
    add_release(exporter, &out);
    strbuf_add(&out, checks);
    heading(&out, "Choosing a device");
    add_suitability(exporter, &out);
    strbuf_add(&out, setting_up);
    heading(&out, "Building the kernels");
    add_build(exporter, &out);
    add_part(&out, "Filling the host's arrays", &exporter->fills);
    add_part(&out, "Sending them to the device", &exporter->sends);
    add_part(&out, "Running the kernels", &exporter->steps);
    add_part(&out, "Fetching what they may have changed", &exporter->fetches);
    add_part(&out, "Showing the start of each result", &exporter->shows);
    heading(&out, "All of it, in order");
    add_main(exporter, &out);
    export_add_text(exporter, "host.c", strbuf_finish(&out, exporter->pool));
}
