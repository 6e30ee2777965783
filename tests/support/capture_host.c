/* A host program for the tests of capture. Its first argument names what it does. It prints its
 * results, so that a test can compare them with and without capture. */
#include <CL/cl.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { COUNT = 1024, BYTES = COUNT * sizeof(int) };

static const char *source =
    "kernel void add(global int *x, int k) { x[get_global_id(0)] += k; }\n"
    "kernel void sum(global const int *a, global const int *b, global int *out)\n"
    "{ size_t i = get_global_id(0); out[i] = a[i] + 2 * b[i]; }\n"
    "kernel void twice(global int *a, global int *b)\n"
    "{ size_t i = get_global_id(0); a[i] += 1; b[i] *= 3; }\n"
    "kernel void shift(global int *a, global int *b)\n"
    "{ size_t i = get_global_id(0); a[i + 256] += 1; b[i] *= 3; }\n"
    "kernel void far(global int *x, long at) { x[at] = 1; }\n"
    "typedef struct { char c; float f; long l; int2 v; } mixed;\n"
    "kernel void values(global long *out, mixed m, float4 v, float odd, ulong big,\n"
    "                   local int *tile, global int *none, constant int *table)\n"
    "{ int l = get_local_id(0); tile[l] = table[l] + get_global_id(1); "
    "barrier(CLK_LOCAL_MEM_FENCE);\n"
    "  size_t i = get_global_id(0) - get_global_offset(0) + 8 * (get_global_id(1) - 5);\n"
    "  long all[8] = {m.c, as_int(m.f), m.l, m.v.y, as_int(v.x), as_int(odd), big, none == 0};\n"
    "  out[i] = all[i % 8] ^ (i < 8 ? 0 : tile[3 - l]); }\n"
    "kernel void look(read_only image2d_t in, sampler_t s, write_only image2d_t out)\n"
    "{ int2 p = (int2)(get_global_id(0), get_global_id(1));\n"
    "  write_imagef(out, p, read_imagef(in, s, convert_float2(p) / 4).xxyz); }\n";

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static char **words;

#define CHECK(call) check(call, __LINE__)
#define SET(kernel, index, type, ...)                                                              \
    CHECK(clSetKernelArg(kernel, index, sizeof(type), &(type){__VA_ARGS__}))

static void check(cl_int status, int line)
{
    if (status != CL_SUCCESS) {
        fprintf(stderr, "error %d in line %d\n", status, line);
        exit(9);
    }
}

static int number_at(int index)
{
    return (int)strtol(words[index], NULL, 10);
}

static cl_program from_text(const char *text)
{
    return clCreateProgramWithSource(context, 1, &text, NULL, NULL);
}

static cl_program built(const char *text, const char *options)
{
    cl_program program = from_text(text);
    CHECK(clBuildProgram(program, 0, NULL, options, NULL, NULL));
    return program;
}

static cl_kernel kernel_named(const char *name)
{
    static cl_program program;
    program = program ? program : built(source, "");
    return clCreateKernel(program, name, NULL);
}

static cl_mem ramp(cl_mem_flags flags)
{
    int data[COUNT];
    for (int i = 0; i < COUNT; i++)
        data[i] = i;
    return clCreateBuffer(context, flags | CL_MEM_COPY_HOST_PTR, BYTES, data, NULL);
}

static cl_mem part(cl_mem whole, size_t first, size_t count)
{
    return clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION,
                             &(cl_buffer_region){first * sizeof(int), count * sizeof(int)}, NULL);
}

static void launch(cl_command_queue on, cl_kernel kernel, size_t items)
{
    CHECK(clEnqueueNDRangeKernel(on, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
}

static void print(cl_mem buffer)
{
    unsigned data[COUNT];
    unsigned hash = 0;
    CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, BYTES, data, 0, NULL, NULL));
    for (int i = 0; i < COUNT; i++)
        hash = hash * 31 + data[i];
    printf("%u %u %u\n", data[0], data[COUNT - 1], hash);
}

static cl_kernel adding(cl_mem buffer, int k)
{
    cl_kernel kernel = kernel_named("add");
    SET(kernel, 0, cl_mem, buffer);
    SET(kernel, 1, int, k);
    return kernel;
}

static void run_once(cl_program program, const char *name)
{
    cl_kernel kernel = clCreateKernel(program, name, NULL);
    cl_mem x = ramp(0);
    SET(kernel, 0, cl_mem, x);
    launch(queue, kernel, COUNT);
    print(x);
}

/* Launches add, add, sum, add, add, sum. */
static void loop(void)
{
    cl_mem x = ramp(0);
    cl_mem out = ramp(0);
    cl_kernel sum = kernel_named("sum");
    SET(sum, 0, cl_mem, x);
    SET(sum, 1, cl_mem, ramp(CL_MEM_HOST_NO_ACCESS));
    SET(sum, 2, cl_mem, out);
    for (int round = 1; round <= 4; round++) {
        launch(queue, adding(x, round), COUNT);
        if (round % 2 == 0)
            launch(queue, sum, COUNT);
    }
    print(out);
    cl_event event;
    cl_ulong stamp;
    cl_command_queue_properties properties;
    CHECK(clEnqueueMarkerWithWaitList(queue, 0, NULL, &event));
    CHECK(clFinish(queue));
    clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL);
    if (words[0])
        printf(
            "%d %d\n", (int)properties,
            clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof stamp, &stamp, NULL));
    fprintf(stderr, "done\n");
    exit(words[0] ? number_at(0) : 0);
}

static void values(void)
{
    typedef struct {
        cl_char c;
        cl_float f;
        cl_long l;
        cl_int2 v;
    } mixed;
    cl_kernel kernel = kernel_named("values");
    cl_mem out = ramp(0);
    SET(kernel, 0, cl_mem, out);
    SET(kernel, 1, mixed, -7, 0.1F, INT64_MIN + 1, {{1, -2}});
    SET(kernel, 2, cl_float4, {-0.0F, 1e-40F, 3, 4});
    SET(kernel, 3, uint32_t, 0x7fc12345);
    SET(kernel, 4, cl_ulong, UINT64_MAX - 1);
    CHECK(clSetKernelArg(kernel, 5, 4 * sizeof(int), NULL));
    SET(kernel, 6, cl_mem, NULL);
    SET(kernel, 7, cl_mem, ramp(CL_MEM_READ_ONLY));
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 2, (size_t[]){0, 5}, (size_t[]){8, 2},
                                 (size_t[]){4, 1}, 0, NULL, NULL));
    print(out);
}

static void sharing(void)
{
    cl_mem whole = ramp(0);
    int *mapped =
        clEnqueueMapBuffer(queue, whole, CL_TRUE, CL_MAP_WRITE, 0, BYTES, 0, NULL, NULL, NULL);
    mapped[0] = 77;
    CHECK(clEnqueueUnmapMemObject(queue, whole, mapped, 0, NULL, NULL));
    cl_kernel twice = kernel_named("twice");
    SET(twice, 0, cl_mem, whole);
    SET(twice, 1, cl_mem, whole);
    launch(queue, twice, COUNT);
    cl_kernel shift = kernel_named("shift");
    SET(shift, 0, cl_mem, part(whole, 256, 512));
    SET(shift, 1, cl_mem, part(whole, 512, 512));
    launch(queue, shift, 256);
    launch(queue, adding(part(whole, 768, 128), 5), 128);
    print(whole);
}

static void images(void)
{
    unsigned char pixels[8][12][4];
    float results[8][8][4];
    for (size_t i = 0; i < sizeof pixels; i++)
        ((unsigned char *)pixels)[i] = (unsigned char)(i * 7);
    cl_image_desc size = {CL_MEM_OBJECT_IMAGE2D, 8, 8, .image_row_pitch = sizeof *pixels};
    cl_kernel kernel = kernel_named("look");
    SET(kernel, 0, cl_mem,
        clCreateImage(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                      &(cl_image_format){CL_BGRA, CL_UNORM_INT8}, &size, pixels, NULL));
    SET(kernel, 1, cl_sampler,
        clCreateSampler(context, CL_TRUE, CL_ADDRESS_REPEAT, CL_FILTER_LINEAR, NULL));
    size.image_row_pitch = 0;
    cl_mem out = clCreateImage(context, CL_MEM_WRITE_ONLY, &(cl_image_format){CL_RGBA, CL_FLOAT},
                               &size, NULL, NULL);
    SET(kernel, 2, cl_mem, out);
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, (size_t[]){8, 8}, NULL, 0, NULL, NULL));
    CHECK(clEnqueueReadImage(queue, out, CL_TRUE, (size_t[]){0, 0, 0}, (size_t[]){8, 8, 1}, 0, 0,
                             results, 0, NULL, NULL));
    printf("%a %a\n", results[1][2][0], results[7][7][3]);
}

/* The launch waits for a write that waits for the host, and another queue overwrites its result. */
static void events(void)
{
    static int fives[COUNT];
    for (int i = 0; i < COUNT; i++)
        fives[i] = 5;
    cl_command_queue any_order =
        clCreateCommandQueue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
    cl_mem x = ramp(0);
    cl_event gate = clCreateUserEvent(context, NULL);
    cl_event written;
    cl_event launched;
    CHECK(clEnqueueWriteBuffer(any_order, x, CL_FALSE, 0, BYTES, fives, 1, &gate, &written));
    CHECK(clEnqueueNDRangeKernel(any_order, adding(x, 2), 1, NULL, &(size_t){COUNT}, NULL, 1,
                                 &written, &launched));
    CHECK(clFlush(any_order));
    CHECK(clEnqueueFillBuffer(queue, x, &(int){-1}, sizeof(int), 0, BYTES / 2, 1, &launched, NULL));
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    print(x);
}

static void *add_often(void *kernel)
{
    cl_command_queue own = clCreateCommandQueue(context, device, 0, NULL);
    for (int i = 0; i < 50; i++)
        launch(own, kernel, COUNT);
    CHECK(clFinish(own));
    return NULL;
}

static void threads(void)
{
    pthread_t all[4];
    cl_mem buffers[4];
    for (int i = 0; i < 4; i++) {
        buffers[i] = ramp(0);
        pthread_create(&all[i], NULL, add_often, adding(buffers[i], i + 1));
    }
    for (int i = 0; i < 4; i++) {
        pthread_join(all[i], NULL);
        print(buffers[i]);
    }
}

static void *add_to_shared(void *kernel)
{
    for (int i = 0; i < 25; i++)
        launch(queue, kernel, 1);
    return NULL;
}

/* Slow steps that lose a result if two overlap, or change it if two swap. Then the same from four
 * threads in one queue. At last, what a launch's event tells. */
static void order(void)
{
    const char *text = "kernel void slow(volatile global uint *x, uint factor)\n"
                       "{ uint old = x[0]; for (int i = 0; i < 2000000; i++) x[1] = i;\n"
                       "  x[0] = old * factor + 1; }";
    cl_program program = built(text, "");
    cl_mem x = ramp(0);
    cl_kernel kernels[4];
    for (int i = 0; i < 4; i++) {
        kernels[i] = clCreateKernel(program, "slow", NULL);
        SET(kernels[i], 0, cl_mem, x);
        SET(kernels[i], 1, int, 1);
    }
    cl_event event = NULL;
    cl_kernel first = clCreateKernel(built(text, "-DOTHER"), "slow", NULL);
    SET(first, 0, cl_mem, x);
    for (int i = 0; i < 12; i++) {
        SET(first, 1, int, 2 * i + 3);
        CHECK(clEnqueueNDRangeKernel(queue, first, 1, NULL, &(size_t){1}, NULL, 0, NULL,
                                     i == 2 ? &event : NULL));
        CHECK(clEnqueueCopyBuffer(queue, x, x, 0, (size_t)(i + 2) * sizeof(int), sizeof(int), 0,
                                  NULL, NULL));
    }
    print(x);
    pthread_t all[4];
    for (int i = 0; i < 4; i++)
        pthread_create(&all[i], NULL, add_to_shared, kernels[i]);
    for (int i = 0; i < 4; i++)
        pthread_join(all[i], NULL);
    print(x);
    cl_command_queue owner;
    cl_command_type type;
    cl_ulong stamp;
    CHECK(clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE, sizeof(cl_command_queue), &owner, NULL));
    CHECK(clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL));
    printf("%d %d %d\n", owner == queue, type == CL_COMMAND_NDRANGE_KERNEL,
           clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof stamp, &stamp, NULL));
    CHECK(clReleaseEvent(event));
    CHECK(clReleaseCommandQueue(queue));
}

static void linked(void)
{
    cl_program header = from_text("typedef struct { int a; } box;\nint scaled(box b);\n");
    const char *name = "lib/box.h";
    cl_program units[] = {
        from_text("#include \"lib/box.h\"\nstatic int own(void) { return K; }\n"
                  "int scaled(box b) { return b.a * own(); }\n"),
        from_text("#include \"lib/box.h\"\nstatic int own(void) { return K + 1; }\n"
                  "kernel void use(global int *x)\n"
                  "{ box b = {x[get_global_id(0)]}; x[get_global_id(0)] = scaled(b) + own(); }\n")};
    CHECK(clCompileProgram(units[0], 0, NULL, "-DK=3", 1, &header, &name, NULL, NULL));
    CHECK(clCompileProgram(units[1], 0, NULL, "-D K=10", 1, &header, &name, NULL, NULL));
    run_once(clLinkProgram(context, 0, NULL, "", 2, units, NULL, NULL, NULL), "use");
}

static void headers(void)
{
    run_once(built("#include \"sub/outer.h\"\n"
                   "kernel void use(global T *x) { x[get_global_id(0)] = OUTER + N; }\n",
                   "-I include -DN=4 -D T=int -cl-mad-enable"),
             "use");
}

static void cached(void)
{
    static unsigned char binary[1 << 22];
    unsigned char *pointer = binary;
    size_t size;
    FILE *file = fopen("cache.bin", "rb");
    if (file) {
        size = fread(binary, 1, sizeof binary, file);
    } else {
        cl_program first =
            built("kernel void use(global int *x) { x[get_global_id(0)] *= K; }", "-DK=6");
        CHECK(clGetProgramInfo(first, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
        CHECK(clGetProgramInfo(first, CL_PROGRAM_BINARIES, sizeof pointer, &pointer, NULL));
        file = fopen("cache.bin", "wb");
        fwrite(binary, 1, size, file);
    }
    fclose(file);
    cl_program program = clCreateProgramWithBinary(context, 1, &device, &size,
                                                   &(const unsigned char *){binary}, NULL, NULL);
    CHECK(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    run_once(program, "use");
}

/* The launch with the given number writes far outside its buffer. All are enqueued before it runs.
 */
static void crash(void)
{
    cl_kernel kernel = kernel_named("far");
    cl_event gate = clCreateUserEvent(context, NULL);
    SET(kernel, 0, cl_mem, ramp(0));
    CHECK(clEnqueueBarrierWithWaitList(queue, 1, &gate, NULL));
    for (int number = 1; number <= number_at(0) + 3; number++) {
        SET(kernel, 1, cl_long, number == number_at(0) ? INT64_C(1) << 44 : 0);
        launch(queue, kernel, 1);
    }
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    clFinish(queue);
}

static void svm(void)
{
    cl_kernel kernel = adding(NULL, 1);
    CHECK(clSetKernelArgSVMPointer(kernel, 0, clSVMAlloc(context, CL_MEM_READ_WRITE, BYTES, 0)));
    launch(queue, kernel, COUNT);
    CHECK(clFinish(queue));
}

static void mistakes(void)
{
    int data[COUNT + 1];
    cl_kernel kernel = kernel_named("add");
    cl_mem x = ramp(0);
    SET(kernel, 0, cl_mem, x);
    clSetKernelArg(kernel, 1, sizeof(int64_t), &(int64_t){1});
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){COUNT}, NULL, 0, NULL, NULL);
    for (int i = 0; i < 3; i++)
        clEnqueueNDRangeKernel(queue, adding(x, 1), 1, NULL, &(size_t){1000}, &(size_t){64}, 0,
                               NULL, NULL);
    clEnqueueReadBuffer(queue, x, CL_TRUE, 0, sizeof data, data, 0, NULL, NULL);
    kernel_named("ad");
    clBuildProgram(from_text("kernel void k(global int *x) { x[0] = y; }"), 0, NULL, "", NULL,
                   NULL);
    double numbers[COUNT];
    for (int i = 0; i < COUNT; i++)
        numbers[i] = i / 7.0;
    kernel = clCreateKernel(
        built("kernel void halve(global float *x) { x[get_global_id(0)] /= 2; }", ""), "halve",
        NULL);
    SET(kernel, 0, cl_mem,
        clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof numbers, numbers, NULL));
    launch(queue, kernel, COUNT);
    CHECK(clFinish(queue));
}

/* As programs do that must also start without OpenCL. */
static void opened(void)
{
    void *address = dlsym(dlopen("libOpenCL.so", RTLD_NOW), "clEnqueueTask");
    cl_int (*enqueue)(cl_command_queue, cl_kernel, cl_uint, const cl_event *, cl_event *);
    memcpy(&enqueue, &address, sizeof address);
    cl_mem x = ramp(0);
    CHECK(enqueue(queue, adding(x, 3), 0, NULL, NULL));
    print(x);
}

static double seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* many LAUNCHES ITEMS BATCH: prints the seconds for the launches after the first. */
static void many(void)
{
    size_t items = (size_t)number_at(1);
    cl_mem x = clCreateBuffer(context, 0, items * sizeof(int), NULL, NULL);
    cl_kernel kernel = adding(x, 0);
    launch(queue, kernel, items);
    CHECK(clFinish(queue));
    double began = seconds();
    for (int i = 1, count = number_at(0), batch = number_at(2); i <= count; i++) {
        SET(kernel, 0, cl_mem, x);
        SET(kernel, 1, int, i);
        launch(queue, kernel, items);
        if (i % batch == 0 || i == count)
            CHECK(clFinish(queue));
    }
    printf("%.6f\n", seconds() - began);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } all[] = {{"loop", loop},     {"values", values},   {"sharing", sharing},
               {"images", images}, {"events", events},   {"threads", threads},
               {"linked", linked}, {"headers", headers}, {"cached", cached},
               {"crash", crash},   {"svm", svm},         {"mistakes", mistakes},
               {"opened", opened}, {"many", many},       {"order", order}};
    cl_platform_id platform;
    CHECK(clGetPlatformIDs(1, &platform, NULL));
    CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, 0, NULL);
    words = argv + 2;
    for (size_t i = 0; argc > 1 && i < sizeof all / sizeof *all; i++) {
        if (strcmp(argv[1], all[i].name) == 0) {
            all[i].run();
            return 0;
        }
    }
    return 2;
}
