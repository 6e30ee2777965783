/* loop_host SOURCE SIDE LAUNCHES: what a careful programmer would write for kernels/heat.cl. It
 * uses no events and waits only at the end. It prints the nanoseconds of each of several passes. */
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { PASSES = 9 };

static void check(cl_int status)
{
    if (status != CL_SUCCESS) {
        fprintf(stderr, "loop_host: OpenCL error %d\n", status);
        exit(EXIT_FAILURE);
    }
}

static long long now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

static cl_kernel build(cl_context context, cl_device_id device, const char *path)
{
    char source[4096] = "";
    FILE *file = fopen(path, "r");
    check(file && fread(source, 1, sizeof source - 1, file) ? CL_SUCCESS : CL_INVALID_VALUE);
    fclose(file);
    cl_int status;
    cl_program program =
        clCreateProgramWithSource(context, 1, (const char *[]){source}, NULL, &status);
    check(status);
    check(clBuildProgram(program, 1, &device, "", NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "diffuse", &status);
    check(status);
    return kernel;
}

int main(int argc, char **argv)
{
    cl_platform_id platform;
    cl_device_id device;
    cl_int status;
    check(argc == 4 ? CL_SUCCESS : CL_INVALID_VALUE);
    const size_t side = strtoul(argv[2], NULL, 10);
    const size_t launches = strtoul(argv[3], NULL, 10);
    const size_t bytes = side * side * sizeof(float);
    check(clGetPlatformIDs(1, &platform, NULL));
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(status);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
    check(status);
    cl_kernel kernel = build(context, device, argv[1]);
    check(clSetKernelArg(kernel, 2, sizeof(cl_int), &(cl_int){(cl_int)side}));
    check(clSetKernelArg(kernel, 3, sizeof(cl_float), &(cl_float){0.125F}));
    cl_mem buffers[2];
    for (size_t i = 0; i < 2; i++) {
        buffers[i] = clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, NULL, &status);
        check(status);
    }
    for (int pass = 0; pass < PASSES; pass++) {
        check(clEnqueueFillBuffer(queue, buffers[0], &(cl_float){100}, sizeof(cl_float), 0, bytes,
                                  0, NULL, NULL));
        check(clFinish(queue));
        long long began = now_ns();
        for (size_t i = 0; i < launches; i++) {
            check(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffers[i % 2]));
            check(clSetKernelArg(kernel, 1, sizeof(cl_mem), &buffers[1 - i % 2]));
            check(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, (const size_t[]){side, side}, NULL,
                                         0, NULL, NULL));
        }
        check(clFinish(queue));
        printf("%lld\n", now_ns() - began);
    }
    return EXIT_SUCCESS;
}
