// fails: Oclgrind
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

static const char *source =
    "__kernel void add(__global const int *a,\n"
    "                  __global const int *b,\n"
    "                  __global int *sum, int n)\n"
    "{\n"
    "    int i = get_global_id(0);\n"
    "    if (i < n)\n"
    "        sum[i] = a[i] + b[i];\n"
    "}\n";

static void check(cl_int status, const char *what)
{
    if (status != CL_SUCCESS) {
        fprintf(stderr, "%s failed: error %d\n", what, status);
        exit(1);
    }
}

static int *read_numbers(int n)
{
    int *numbers = calloc(n, sizeof(int));
    for (int i = 0; i < n; i++)
        if (scanf("%d", &numbers[i]) != 1)
            exit(2);
    return numbers;
}

static void print_numbers(const char *name, const int *numbers, int n)
{
    printf("%s:", name);
    for (int i = 0; i < n; i++)
        printf(" %d", numbers[i]);
    printf("\n");
}

static void set_arguments(cl_kernel add, cl_mem a, cl_mem b,
                          cl_mem sum, int n)
{
    check(clSetKernelArg(add, 0, sizeof(cl_mem), &a), "a");
    check(clSetKernelArg(add, 1, sizeof(cl_mem), &b), "b");
    check(clSetKernelArg(add, 2, sizeof(cl_mem), &sum), "sum");
    check(clSetKernelArg(add, 3, sizeof(int), &n), "n");
}

int main(void)
{
    int n;
    if (scanf("%d", &n) != 1)
        return 2;
    int *a = read_numbers(n);
    int *b = read_numbers(n);
    int *c = read_numbers(n);
    int *d = calloc(n, sizeof(int));

    cl_int status;
    cl_platform_id platform;
    check(clGetPlatformIDs(1, &platform, NULL), "platform");

    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                          (cl_context_properties)platform, 0};
    cl_context context = clCreateContextFromType(properties, CL_DEVICE_TYPE_CPU,
                                                 NULL, NULL, &status);
    check(status, "context");
    cl_device_id devices[8];
    size_t size;
    check(clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof devices, devices,
                           &size), "devices");
    cl_uint count = size > sizeof devices[0] ? 2 : 1;
    cl_program program = clCreateProgramWithSource(context, 1, &source,
                                                   NULL, &status);
    check(clBuildProgram(program, 0, NULL, "", NULL, NULL), "build");
    cl_kernel kernel = clCreateKernel(program, "add", &status);
    check(status, "kernel");

    // If there is only one device, it gets both queues.
    cl_device_id last = devices[count - 1];
    cl_command_queue first = clCreateCommandQueue(context, devices[0],
                                                  0, &status);
    check(status, "first queue");
    cl_command_queue second = clCreateCommandQueue(context, last,
                                                   0, &status);
    check(status, "second queue");

    size_t bytes = n * sizeof(int), global = n;
    cl_mem a_mem = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes,
                                  a, &status);
    check(status, "buffer a");
    cl_mem b_mem = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes,
                                  b, &status);
    check(status, "buffer b");
    cl_mem c_mem = clCreateBuffer(context, CL_MEM_READ_WRITE, bytes,
                                  NULL, &status);
    check(status, "buffer c");
    cl_mem t_mem = clCreateBuffer(context, CL_MEM_READ_WRITE, bytes,
                                  NULL, &status);
    check(status, "buffer t");
    cl_mem d_mem = clCreateBuffer(context, CL_MEM_READ_WRITE, bytes,
                                  NULL, &status);
    check(status, "buffer d");

    // The first queue computes t = a + b. clFlush sends it off.
    cl_event t_done;
    set_arguments(kernel, a_mem, b_mem, t_mem, n);
    check(clEnqueueNDRangeKernel(first, kernel, 1, NULL, &global, NULL,
                                 0, NULL, &t_done), "launch t");
    check(clFlush(first), "flush");

    // Meanwhile the second queue copies c. Then it computes d = t + c.
    check(clEnqueueWriteBuffer(second, c_mem, CL_FALSE, 0, bytes, c,
                               1, &t_done, NULL), "write");
    set_arguments(kernel, t_mem, c_mem, d_mem, n);
    check(clEnqueueNDRangeKernel(second, kernel, 1, NULL, &global, NULL,
                                 0, NULL, NULL), "launch d");
    check(clEnqueueReadBuffer(second, d_mem, CL_TRUE, 0, bytes, d,
                              0, NULL, NULL), "read");
    print_numbers("d", d, n);

    clReleaseEvent(t_done);
    clReleaseMemObject(a_mem);
    clReleaseMemObject(b_mem);
    clReleaseMemObject(c_mem);
    clReleaseMemObject(t_mem);
    clReleaseMemObject(d_mem);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    clReleaseCommandQueue(first);
    clReleaseCommandQueue(second);
    clReleaseContext(context);
    free(a);
    free(b);
    free(c);
    free(d);
    return 0;
}
