/* host ITEMS ROUNDS: a minimal OpenCL host for work(in, out, k, rounds), on the first device. It
 * reads requests from stdin and answers each with nanoseconds:
 *   build PATH   building, and a first pass
 *   pass         making and writing the buffers, one launch, and reading the result
 *   kernel       the median of many launches, by their events */
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { LAUNCHES = 21 };

struct host {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    cl_kernel kernel;
    size_t items;
    cl_int rounds;
    float *in;
    cl_int *out;
};

static void check(cl_int status)
{
    if (status != CL_SUCCESS) {
        fprintf(stderr, "host: OpenCL error %d\n", status);
        exit(EXIT_FAILURE);
    }
}

static cl_ulong now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (cl_ulong)now.tv_sec * 1000000000 + (cl_ulong)now.tv_nsec;
}

static void build(struct host *host, const char *path)
{
    char source[4096] = "";
    FILE *file = fopen(path, "r");
    check(file && fread(source, 1, sizeof source - 1, file) ? CL_SUCCESS : CL_INVALID_VALUE);
    fclose(file);
    cl_int status;
    cl_program program =
        clCreateProgramWithSource(host->context, 1, (const char *[]){source}, NULL, &status);
    check(status);
    check(clBuildProgram(program, 1, &host->device, "", NULL, NULL));
    if (host->kernel)
        check(clReleaseKernel(host->kernel));
    host->kernel = clCreateKernel(program, "work", &status);
    check(status);
    check(clReleaseProgram(program));
}

static int compare_times(const void *a, const void *b)
{
    return (*(const cl_ulong *)a > *(const cl_ulong *)b) -
           (*(const cl_ulong *)a < *(const cl_ulong *)b);
}

/* Returns the launches' median time. */
static cl_ulong pass(const struct host *host, size_t launches)
{
    size_t bytes = host->items * sizeof(float);
    const void *contents[] = {host->in, host->out};
    cl_mem buffers[2];
    cl_ulong times[LAUNCHES];
    cl_int status;
    for (cl_uint i = 0; i < 2; i++) {
        buffers[i] = clCreateBuffer(host->context, i ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY, bytes,
                                    NULL, &status);
        check(status);
        check(clEnqueueWriteBuffer(host->queue, buffers[i], CL_TRUE, 0, bytes, contents[i], 0, NULL,
                                   NULL));
        check(clSetKernelArg(host->kernel, i, sizeof(cl_mem), &buffers[i]));
    }
    check(clSetKernelArg(host->kernel, 2, sizeof(cl_int), &(cl_int){1}));
    check(clSetKernelArg(host->kernel, 3, sizeof host->rounds, &host->rounds));
    for (size_t i = 0; i < launches; i++) {
        cl_event event;
        cl_ulong start;
        check(clEnqueueNDRangeKernel(host->queue, host->kernel, 1, NULL, &host->items, NULL, 0,
                                     NULL, &event));
        check(clWaitForEvents(1, &event));
        check(
            clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL));
        check(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof start, &times[i],
                                      NULL));
        check(clReleaseEvent(event));
        times[i] -= start;
    }
    check(
        clEnqueueReadBuffer(host->queue, buffers[1], CL_TRUE, 0, bytes, host->out, 0, NULL, NULL));
    check(clReleaseMemObject(buffers[0]));
    check(clReleaseMemObject(buffers[1]));
    qsort(times, launches, sizeof *times, compare_times);
    return times[launches / 2];
}

int main(int argc, char **argv)
{
    static struct host host;
    cl_platform_id platform;
    cl_int status;
    check(argc == 3 ? CL_SUCCESS : CL_INVALID_VALUE);
    host.items = strtoul(argv[1], NULL, 10);
    host.rounds = (cl_int)strtol(argv[2], NULL, 10);
    host.in = calloc(host.items, sizeof *host.in);
    host.out = calloc(host.items, sizeof *host.out);
    check(host.in && host.out ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY);
    for (size_t i = 0; i < host.items; i++)
        host.in[i] = (float)i;
    check(clGetPlatformIDs(1, &platform, NULL));
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &host.device, NULL));
    host.context = clCreateContext(NULL, 1, &host.device, NULL, NULL, &status);
    check(status);
    host.queue =
        clCreateCommandQueue(host.context, host.device, CL_QUEUE_PROFILING_ENABLE, &status);
    check(status);
    for (char line[4096]; fgets(line, sizeof line, stdin); fflush(stdout)) {
        line[strcspn(line, "\n")] = '\0';
        int times_kernel = strcmp(line, "kernel") == 0;
        cl_ulong began = now_ns();
        if (strncmp(line, "build ", strlen("build ")) == 0)
            build(&host, line + strlen("build "));
        cl_ulong median = pass(&host, times_kernel ? LAUNCHES : 1);
        printf("%llu\n", (unsigned long long)(times_kernel ? median : now_ns() - began));
    }
    return EXIT_SUCCESS;
}
