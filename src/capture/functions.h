/* The OpenCL functions that the layer watches. All others go straight to the loader. */
#ifndef CLEXPLORE_CAPTURE_FUNCTIONS_H
#define CLEXPLORE_CAPTURE_FUNCTIONS_H

/* Each row has the function's form, its type, its name, its parameters and their names. A CALL or
 * an ENQUEUE returns its status; a MAKE or a MAP stores it. An ENQUEUE and a MAP have a wait list.
 */
// clang-format off
#define WATCHED_FUNCTIONS(ROW) \
    ROW(CALL, cl_int, clGetPlatformIDs, (cl_uint room, cl_platform_id *platforms, cl_uint \
        *count), (room, platforms, count)) \
    ROW(CALL, cl_int, clGetPlatformInfo, (cl_platform_id platform, QUERY), (platform, what, size, \
        value, size_ret)) \
    ROW(CALL, cl_int, clGetDeviceIDs, (cl_platform_id platform, cl_device_type type, cl_uint \
        room, cl_device_id *devices, cl_uint *count), (platform, type, room, devices, count)) \
    ROW(CALL, cl_int, clGetDeviceInfo, (cl_device_id device, QUERY), (device, what, size, value, \
        size_ret)) \
    ROW(MAKE, cl_context, clCreateContext, (const cl_context_properties *properties, cl_uint \
        count, const cl_device_id *devices, context_notice *notify, void *data, cl_int *status), \
        (properties, count, devices, notify, data, status)) \
    ROW(MAKE, cl_context, clCreateContextFromType, (const cl_context_properties *properties, \
        cl_device_type type, context_notice *notify, void *data, cl_int *status), (properties, \
        type, notify, data, status)) \
    ROW(CALL, cl_int, clRetainContext, (cl_context context), (context)) \
    ROW(CALL, cl_int, clReleaseContext, (cl_context context), (context)) \
    ROW(MAKE, cl_command_queue, clCreateCommandQueue, (cl_context context, cl_device_id device, \
        cl_command_queue_properties properties, cl_int *status), (context, device, properties, \
        status)) \
    ROW(MAKE, cl_command_queue, clCreateCommandQueueWithProperties, (cl_context context, \
        cl_device_id device, const cl_queue_properties *properties, cl_int *status), (context, \
        device, properties, status)) \
    ROW(CALL, cl_int, clRetainCommandQueue, (cl_command_queue queue), (queue)) \
    ROW(CALL, cl_int, clReleaseCommandQueue, (cl_command_queue queue), (queue)) \
    ROW(CALL, cl_int, clGetCommandQueueInfo, (cl_command_queue queue, QUERY), (queue, what, size, \
        value, size_ret)) \
    ROW(MAKE, cl_mem, clCreateBuffer, (cl_context context, cl_mem_flags flags, size_t size, void \
        *host, cl_int *status), (context, flags, size, host, status)) \
    ROW(MAKE, cl_mem, clCreateBufferWithProperties, (cl_context context, const cl_mem_properties \
        *properties, cl_mem_flags flags, size_t size, void *host, cl_int *status), (context, \
        properties, flags, size, host, status)) \
    ROW(MAKE, cl_mem, clCreateSubBuffer, (cl_mem buffer, cl_mem_flags flags, \
        cl_buffer_create_type type, const void *region, cl_int *status), (buffer, flags, type, \
        region, status)) \
    ROW(MAKE, cl_mem, clCreateImage, (cl_context context, cl_mem_flags flags, const \
        cl_image_format *format, const cl_image_desc *description, void *host, cl_int *status), \
        (context, flags, format, description, host, status)) \
    ROW(MAKE, cl_mem, clCreateImageWithProperties, (cl_context context, const cl_mem_properties \
        *properties, cl_mem_flags flags, const cl_image_format *format, const cl_image_desc \
        *description, void *host, cl_int *status), (context, properties, flags, format, \
        description, host, status)) \
    ROW(MAKE, cl_mem, clCreateImage2D, (cl_context context, cl_mem_flags flags, const \
        cl_image_format *format, size_t width, size_t height, size_t row_pitch, void *host, \
        cl_int *status), (context, flags, format, width, height, row_pitch, host, status)) \
    ROW(MAKE, cl_mem, clCreateImage3D, (cl_context context, cl_mem_flags flags, const \
        cl_image_format *format, size_t width, size_t height, size_t depth, size_t row_pitch, \
        size_t slice_pitch, void *host, cl_int *status), (context, flags, format, width, height, \
        depth, row_pitch, slice_pitch, host, status)) \
    ROW(CALL, cl_int, clRetainMemObject, (cl_mem buffer), (buffer)) \
    ROW(CALL, cl_int, clReleaseMemObject, (cl_mem buffer), (buffer)) \
    ROW(CALL, cl_int, clGetMemObjectInfo, (cl_mem buffer, QUERY), (buffer, what, size, value, \
        size_ret)) \
    ROW(CALL, cl_int, clGetImageInfo, (cl_mem image, QUERY), (image, what, size, value, \
        size_ret)) \
    ROW(MAKE, cl_sampler, clCreateSampler, (cl_context context, cl_bool normalized, \
        cl_addressing_mode addressing, cl_filter_mode filter, cl_int *status), (context, \
        normalized, addressing, filter, status)) \
    ROW(MAKE, cl_sampler, clCreateSamplerWithProperties, (cl_context context, const \
        cl_sampler_properties *properties, cl_int *status), (context, properties, status)) \
    ROW(CALL, cl_int, clRetainSampler, (cl_sampler sampler), (sampler)) \
    ROW(CALL, cl_int, clReleaseSampler, (cl_sampler sampler), (sampler)) \
    ROW(CALL, cl_int, clGetSamplerInfo, (cl_sampler sampler, QUERY), (sampler, what, size, value, \
        size_ret)) \
    ROW(MAKE, cl_program, clCreateProgramWithSource, (cl_context context, cl_uint count, const \
        char **strings, const size_t *lengths, cl_int *status), (context, count, strings, \
        lengths, status)) \
    ROW(MAKE, cl_program, clCreateProgramWithBinary, (cl_context context, cl_uint count, const \
        cl_device_id *devices, const size_t *lengths, const unsigned char **binaries, cl_int \
        *statuses, cl_int *status), (context, count, devices, lengths, binaries, statuses, \
        status)) \
    ROW(MAKE, cl_program, clCreateProgramWithIL, (cl_context context, const void *code, size_t \
        length, cl_int *status), (context, code, length, status)) \
    ROW(CALL, cl_int, clBuildProgram, (cl_program program, cl_uint count, const cl_device_id \
        *devices, const char *options, program_notice *notify, void *data), (program, count, \
        devices, options, notify, data)) \
    ROW(CALL, cl_int, clCompileProgram, (cl_program program, cl_uint count, const cl_device_id \
        *devices, const char *options, cl_uint header_count, const cl_program *headers, const \
        char **names, program_notice *notify, void *data), (program, count, devices, options, \
        header_count, headers, names, notify, data)) \
    ROW(MAKE, cl_program, clLinkProgram, (cl_context context, cl_uint count, const cl_device_id \
        *devices, const char *options, cl_uint input_count, const cl_program *inputs, \
        program_notice *notify, void *data, cl_int *status), (context, count, devices, options, \
        input_count, inputs, notify, data, status)) \
    ROW(CALL, cl_int, clRetainProgram, (cl_program program), (program)) \
    ROW(CALL, cl_int, clReleaseProgram, (cl_program program), (program)) \
    ROW(CALL, cl_int, clGetProgramInfo, (cl_program program, QUERY), (program, what, size, value, \
        size_ret)) \
    ROW(CALL, cl_int, clGetProgramBuildInfo, (cl_program program, cl_device_id device, QUERY), \
        (program, device, what, size, value, size_ret)) \
    ROW(MAKE, cl_kernel, clCreateKernel, (cl_program program, const char *name, cl_int *status), \
        (program, name, status)) \
    ROW(CALL, cl_int, clCreateKernelsInProgram, (cl_program program, cl_uint room, cl_kernel \
        *kernels, cl_uint *count), (program, room, kernels, count)) \
    ROW(MAKE, cl_kernel, clCloneKernel, (cl_kernel kernel, cl_int *status), (kernel, status)) \
    ROW(CALL, cl_int, clRetainKernel, (cl_kernel kernel), (kernel)) \
    ROW(CALL, cl_int, clReleaseKernel, (cl_kernel kernel), (kernel)) \
    ROW(CALL, cl_int, clSetKernelArg, (cl_kernel kernel, cl_uint index, size_t size, const void \
        *value), (kernel, index, size, value)) \
    ROW(CALL, cl_int, clSetKernelArgSVMPointer, (cl_kernel kernel, cl_uint index, const void \
        *pointer), (kernel, index, pointer)) \
    ROW(CALL, cl_int, clSetKernelExecInfo, (cl_kernel kernel, cl_uint what, size_t size, const \
        void *value), (kernel, what, size, value)) \
    ROW(CALL, cl_int, clGetKernelInfo, (cl_kernel kernel, QUERY), (kernel, what, size, value, \
        size_ret)) \
    ROW(CALL, cl_int, clGetKernelWorkGroupInfo, (cl_kernel kernel, cl_device_id device, QUERY), \
        (kernel, device, what, size, value, size_ret)) \
    ROW(MAKE, cl_event, clCreateUserEvent, (cl_context context, cl_int *status), (context, \
        status)) \
    ROW(CALL, cl_int, clSetUserEventStatus, (cl_event event, cl_int state), (event, state)) \
    ROW(CALL, cl_int, clSetEventCallback, (cl_event event, cl_int state, event_notice *notify, \
        void *data), (event, state, notify, data)) \
    ROW(CALL, cl_int, clWaitForEvents, (cl_uint count, const cl_event *events), (count, events)) \
    ROW(CALL, cl_int, clRetainEvent, (cl_event event), (event)) \
    ROW(CALL, cl_int, clReleaseEvent, (cl_event event), (event)) \
    ROW(CALL, cl_int, clGetEventInfo, (cl_event event, QUERY), (event, what, size, value, \
        size_ret)) \
    ROW(CALL, cl_int, clGetEventProfilingInfo, (cl_event event, QUERY), (event, what, size, \
        value, size_ret)) \
    ROW(CALL, cl_int, clFlush, (cl_command_queue queue), (queue)) \
    ROW(CALL, cl_int, clFinish, (cl_command_queue queue), (queue)) \
    ROW(ENQUEUE, cl_int, clEnqueueNDRangeKernel, (cl_command_queue queue, cl_kernel kernel, \
        cl_uint rank, const size_t *offset, const size_t *global, const size_t *local, WAITS), \
        (queue, kernel, rank, offset, global, local, wait_count, wait_list, event)) \
    ROW(ENQUEUE, cl_int, clEnqueueTask, (cl_command_queue queue, cl_kernel kernel, WAITS), \
        (queue, kernel, wait_count, wait_list, event)) \
    ROW(ENQUEUE, cl_int, clEnqueueReadBuffer, (cl_command_queue queue, cl_mem buffer, cl_bool \
        blocking, size_t offset, size_t size, void *host, WAITS), (queue, buffer, blocking, \
        offset, size, host, wait_count, wait_list, event)) \
    ROW(ENQUEUE, cl_int, clEnqueueWriteBuffer, (cl_command_queue queue, cl_mem buffer, cl_bool \
        blocking, size_t offset, size_t size, const void *host, WAITS), (queue, buffer, blocking, \
        offset, size, host, wait_count, wait_list, event)) \
    ROW(ENQUEUE, cl_int, clEnqueueReadBufferRect, (cl_command_queue queue, cl_mem buffer, cl_bool \
        blocking, const size_t *origin, const size_t *host_origin, const size_t *region, size_t \
        row_pitch, size_t slice_pitch, size_t host_row_pitch, size_t host_slice_pitch, void \
        *host, WAITS), (queue, buffer, blocking, origin, host_origin, region, row_pitch, \
        slice_pitch, host_row_pitch, host_slice_pitch, host, wait_count, wait_list, event)) \
    ROW(ENQUEUE, cl_int, clEnqueueWriteBufferRect, (cl_command_queue queue, cl_mem buffer, \
        cl_bool blocking, const size_t *origin, const size_t *host_origin, const size_t *region, \
        size_t row_pitch, size_t slice_pitch, size_t host_row_pitch, size_t host_slice_pitch, \
        const void *host, WAITS), (queue, buffer, blocking, origin, host_origin, region, \
        row_pitch, slice_pitch, host_row_pitch, host_slice_pitch, host, wait_count, wait_list, \
        event)) \
    ROW(ENQUEUE, cl_int, clEnqueueFillBuffer, (cl_command_queue queue, cl_mem buffer, const void \
        *pattern, size_t pattern_size, size_t offset, size_t size, WAITS), (queue, buffer, \
        pattern, pattern_size, offset, size, wait_count, wait_list, event)) \
    ROW(ENQUEUE, cl_int, clEnqueueCopyBuffer, (cl_command_queue queue, cl_mem from, cl_mem to, \
        size_t from_offset, size_t to_offset, size_t size, WAITS), (queue, from, to, from_offset, \
        to_offset, size, wait_count, wait_list, event)) \
    ROW(ENQUEUE, cl_int, clEnqueueCopyBufferRect, (cl_command_queue queue, cl_mem from, cl_mem \
        to, const size_t *from_origin, const size_t *to_origin, const size_t *region, size_t \
        from_row_pitch, size_t from_slice_pitch, size_t to_row_pitch, size_t to_slice_pitch, \
        WAITS), (queue, from, to, from_origin, to_origin, region, from_row_pitch, \
        from_slice_pitch, to_row_pitch, to_slice_pitch, wait_count, wait_list, event)) \
    ROW(ENQUEUE, cl_int, clEnqueueReadImage, (cl_command_queue queue, cl_mem image, cl_bool \
        blocking, const size_t *origin, const size_t *region, size_t row_pitch, size_t \
        slice_pitch, void *host, WAITS), (queue, image, blocking, origin, region, row_pitch, \
        slice_pitch, host, wait_count, wait_list, event)) \
    ROW(ENQUEUE, cl_int, clEnqueueWriteImage, (cl_command_queue queue, cl_mem image, cl_bool \
        blocking, const size_t *origin, const size_t *region, size_t row_pitch, size_t \
        slice_pitch, const void *host, WAITS), (queue, image, blocking, origin, region, \
        row_pitch, slice_pitch, host, wait_count, wait_list, event)) \
    ROW(ENQUEUE, cl_int, clEnqueueFillImage, (cl_command_queue queue, cl_mem image, const void \
        *colour, const size_t *origin, const size_t *region, WAITS), (queue, image, colour, \
        origin, region, wait_count, wait_list, event)) \
    ROW(ENQUEUE, cl_int, clEnqueueCopyImage, (cl_command_queue queue, cl_mem from, cl_mem to, \
        const size_t *from_origin, const size_t *to_origin, const size_t *region, WAITS), (queue, \
        from, to, from_origin, to_origin, region, wait_count, wait_list, event)) \
    ROW(ENQUEUE, cl_int, clEnqueueCopyImageToBuffer, (cl_command_queue queue, cl_mem from, cl_mem \
        to, const size_t *origin, const size_t *region, size_t offset, WAITS), (queue, from, to, \
        origin, region, offset, wait_count, wait_list, event)) \
    ROW(ENQUEUE, cl_int, clEnqueueCopyBufferToImage, (cl_command_queue queue, cl_mem from, cl_mem \
        to, size_t offset, const size_t *origin, const size_t *region, WAITS), (queue, from, to, \
        offset, origin, region, wait_count, wait_list, event)) \
    ROW(MAP, void *, clEnqueueMapBuffer, (cl_command_queue queue, cl_mem buffer, cl_bool \
        blocking, cl_map_flags flags, size_t offset, size_t size, WAITS, cl_int *status), (queue, \
        buffer, blocking, flags, offset, size, wait_count, wait_list, event, status)) \
    ROW(MAP, void *, clEnqueueMapImage, (cl_command_queue queue, cl_mem image, cl_bool blocking, \
        cl_map_flags flags, const size_t *origin, const size_t *region, size_t *row_pitch, size_t \
        *slice_pitch, WAITS, cl_int *status), (queue, image, blocking, flags, origin, region, \
        row_pitch, slice_pitch, wait_count, wait_list, event, status)) \
    ROW(ENQUEUE, cl_int, clEnqueueUnmapMemObject, (cl_command_queue queue, cl_mem buffer, void \
        *host, WAITS), (queue, buffer, host, wait_count, wait_list, event)) \
    ROW(ENQUEUE, cl_int, clEnqueueMigrateMemObjects, (cl_command_queue queue, cl_uint count, \
        const cl_mem *buffers, cl_mem_migration_flags flags, WAITS), (queue, count, buffers, \
        flags, wait_count, wait_list, event)) \
    ROW(ENQUEUE, cl_int, clEnqueueSVMMemcpy, (cl_command_queue queue, cl_bool blocking, void *to, \
        const void *from, size_t size, WAITS), (queue, blocking, to, from, size, wait_count, \
        wait_list, event)) \
    ROW(ENQUEUE, cl_int, clEnqueueSVMMemFill, (cl_command_queue queue, void *to, const void \
        *pattern, size_t pattern_size, size_t size, WAITS), (queue, to, pattern, pattern_size, \
        size, wait_count, wait_list, event)) \
    ROW(ENQUEUE, cl_int, clEnqueueMarkerWithWaitList, (cl_command_queue queue, WAITS), (queue, \
        wait_count, wait_list, event)) \
    ROW(ENQUEUE, cl_int, clEnqueueBarrierWithWaitList, (cl_command_queue queue, WAITS), (queue, \
        wait_count, wait_list, event))
// clang-format on

#define FUNCTION_ID(form, type, name, parameters, arguments) FUNCTION_##name,
enum watched_function { FUNCTION_NONE, WATCHED_FUNCTIONS(FUNCTION_ID) FUNCTION_COUNT };

#endif
