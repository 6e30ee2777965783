/* Preloaded over the real OpenCL loader. Appends a line to the file $TRACE_CALLS for each call
 * that builds, creates or moves a buffer, or launches: the call, the buffer's size, and its flags.
 */
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#define REAL(function) (__extension__(__typeof__(&function)) dlsym(RTLD_NEXT, #function))

static void trace(const char *call, size_t bytes, cl_bitfield flags, cl_bool blocking)
{
    const char *path = getenv("TRACE_CALLS");
    FILE *file = path ? fopen(path, "ae") : NULL;
    if (file) {
        fprintf(file, "%s %zu %llu %u\n", call, bytes, (unsigned long long)flags, blocking);
        fclose(file);
    }
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices,
                      const char *options, void(CL_CALLBACK *notify)(cl_program, void *),
                      void *data)
{
    trace(__func__, 0, 0, CL_FALSE);
    return REAL(clBuildProgram)(program, count, devices, options, notify, data);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                      cl_int *status)
{
    trace(__func__, size, flags, CL_FALSE);
    return REAL(clCreateBuffer)(context, flags, size, host, status);
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                            size_t size, const void *host, cl_uint waits, const cl_event *wait_list,
                            cl_event *event)
{
    trace(__func__, size, 0, blocking);
    return REAL(clEnqueueWriteBuffer)(queue, buffer, blocking, offset, size, host, waits, wait_list,
                                      event);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                           size_t size, void *host, cl_uint waits, const cl_event *wait_list,
                           cl_event *event)
{
    trace(__func__, size, 0, blocking);
    return REAL(clEnqueueReadBuffer)(queue, buffer, blocking, offset, size, host, waits, wait_list,
                                     event);
}

void *clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                         cl_map_flags flags, size_t offset, size_t size, cl_uint waits,
                         const cl_event *wait_list, cl_event *event, cl_int *status)
{
    trace(__func__, size, flags, blocking);
    return REAL(clEnqueueMapBuffer)(queue, buffer, blocking, flags, offset, size, waits, wait_list,
                                    event, status);
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem buffer, void *mapped, cl_uint waits,
                               const cl_event *wait_list, cl_event *event)
{
    size_t size = 0;
    REAL(clGetMemObjectInfo)(buffer, CL_MEM_SIZE, sizeof size, &size, NULL);
    trace(__func__, size, 0, CL_FALSE);
    return REAL(clEnqueueUnmapMemObject)(queue, buffer, mapped, waits, wait_list, event);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint rank,
                              const size_t *offset, const size_t *global, const size_t *local,
                              cl_uint waits, const cl_event *wait_list, cl_event *event)
{
    trace(__func__, 0, 0, CL_FALSE);
    return REAL(clEnqueueNDRangeKernel)(queue, kernel, rank, offset, global, local, waits,
                                        wait_list, event);
}
