#include "core/opencl/clerror.h"

static const struct clerror {
    int32_t code;
    const char *name;
    const char *explanation;
} errors[] = {
    {0, "CL_SUCCESS", "it worked"},
    {-1, "CL_DEVICE_NOT_FOUND", "the platform has no device of that kind"},
    {-2, "CL_DEVICE_NOT_AVAILABLE", "the device is switched off, or reserved by another program"},
    {-3, "CL_COMPILER_NOT_AVAILABLE", "the driver has no compiler and runs only binaries"},
    {-4, "CL_MEM_OBJECT_ALLOCATION_FAILURE",
     "the device has too little free memory for the buffers"},
    {-5, "CL_OUT_OF_RESOURCES",
     "the kernel accessed memory that is not its own, or needs more registers or local memory than "
     "the "
     "device has"},
    {-6, "CL_OUT_OF_HOST_MEMORY", "the driver ran out of the computer's memory"},
    {-7, "CL_PROFILING_INFO_NOT_AVAILABLE",
     "the queue does not record times, or the command has not finished"},
    {-8, "CL_MEM_COPY_OVERLAP", "the source and the destination of a copy overlap"},
    {-9, "CL_IMAGE_FORMAT_MISMATCH", "the two images have different pixel formats"},
    {-10, "CL_IMAGE_FORMAT_NOT_SUPPORTED", "the device has no images with this pixel format"},
    {-11, "CL_BUILD_PROGRAM_FAILURE", "the source does not compile"},
    {-12, "CL_MAP_FAILURE", "the buffer could not be mapped into the host's memory"},
    {-13, "CL_MISALIGNED_SUB_BUFFER_OFFSET",
     "a sub-buffer does not start at a multiple of the device's base alignment"},
    {-14, "CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST",
     "an earlier command that this one waited for has failed"},
    {-15, "CL_COMPILE_PROGRAM_FAILURE", "the source does not compile"},
    {-16, "CL_LINKER_NOT_AVAILABLE", "the driver has no linker"},
    {-17, "CL_LINK_PROGRAM_FAILURE",
     "a function is declared but defined nowhere, or defined twice"},
    {-18, "CL_DEVICE_PARTITION_FAILED", "the device could not be split in that way"},
    {-19, "CL_KERNEL_ARG_INFO_NOT_AVAILABLE",
     "the driver kept no names and types of the kernel's arguments"},
    {-30, "CL_INVALID_VALUE",
     "an argument of the call is out of range, or the driver does not know what was asked for"},
    {-31, "CL_INVALID_DEVICE_TYPE", "the device type is not valid"},
    {-32, "CL_INVALID_PLATFORM", "the platform is not one that the loader returned"},
    {-33, "CL_INVALID_DEVICE", "the device does not belong to this platform or context"},
    {-34, "CL_INVALID_CONTEXT",
     "the context was released, or the objects belong to different contexts"},
    {-35, "CL_INVALID_QUEUE_PROPERTIES", "the device has no queue with these properties"},
    {-36, "CL_INVALID_COMMAND_QUEUE",
     "the queue is broken, often because an earlier kernel accessed memory that is not its own"},
    {-37, "CL_INVALID_HOST_PTR", "the host pointer does not match the buffer's flags"},
    {-38, "CL_INVALID_MEM_OBJECT", "the buffer or image is not valid, or was released"},
    {-39, "CL_INVALID_IMAGE_FORMAT_DESCRIPTOR",
     "this channel order and channel type do not make a pixel format"},
    {-40, "CL_INVALID_IMAGE_SIZE", "the image is larger than the device allows"},
    {-41, "CL_INVALID_SAMPLER", "the sampler is not valid, or was released"},
    {-42, "CL_INVALID_BINARY", "the binary was not built for this device"},
    {-43, "CL_INVALID_BUILD_OPTIONS", "the compiler does not know one of the build options"},
    {-44, "CL_INVALID_PROGRAM", "the program is not valid, or was released"},
    {-45, "CL_INVALID_PROGRAM_EXECUTABLE", "the program has not been built for this device"},
    {-46, "CL_INVALID_KERNEL_NAME", "the program has no kernel of that name"},
    {-47, "CL_INVALID_KERNEL_DEFINITION",
     "the kernel's arguments differ between the devices that it was built for"},
    {-48, "CL_INVALID_KERNEL", "the kernel is not valid, or was released"},
    {-49, "CL_INVALID_ARG_INDEX", "the kernel has no argument with this index"},
    {-50, "CL_INVALID_ARG_VALUE", "the value does not suit this kind of argument"},
    {-51, "CL_INVALID_ARG_SIZE",
     "the value's size is not that of the argument's type, or a __local argument has size 0"},
    {-52, "CL_INVALID_KERNEL_ARGS", "an argument of the kernel has not been set"},
    {-53, "CL_INVALID_WORK_DIMENSION", "a range must have 1, 2 or 3 dimensions"},
    {-54, "CL_INVALID_WORK_GROUP_SIZE",
     "the local size must divide the global size, stay within the kernel's limit and match a "
     "required size"},
    {-55, "CL_INVALID_WORK_ITEM_SIZE",
     "the local size is too large for the device in one dimension"},
    {-56, "CL_INVALID_GLOBAL_OFFSET",
     "the offset plus the global size is more than the device can count"},
    {-57, "CL_INVALID_EVENT_WAIT_LIST", "the list of events to wait for is malformed"},
    {-58, "CL_INVALID_EVENT", "the event is not valid, or was released"},
    {-59, "CL_INVALID_OPERATION", "the device cannot do this, or not in the present state"},
    {-60, "CL_INVALID_GL_OBJECT", "the OpenGL object is not valid or cannot be shared"},
    {-61, "CL_INVALID_BUFFER_SIZE",
     "a buffer is empty, or larger than the device's largest allocation"},
    {-62, "CL_INVALID_MIP_LEVEL", "the texture has no such level of detail"},
    {-63, "CL_INVALID_GLOBAL_WORK_SIZE", "a global size is 0, or more than the device can count"},
    {-64, "CL_INVALID_PROPERTY", "a property is unknown, has a wrong value or is given twice"},
    {-65, "CL_INVALID_IMAGE_DESCRIPTOR", "the image's kind, size and pitch do not match"},
    {-66, "CL_INVALID_COMPILER_OPTIONS", "the compiler does not know one of the options"},
    {-67, "CL_INVALID_LINKER_OPTIONS", "the linker does not know one of the options"},
    {-68, "CL_INVALID_DEVICE_PARTITION_COUNT",
     "the parts ask for more compute units than the device has"},
    {-69, "CL_INVALID_PIPE_SIZE", "the pipe's packets are empty or too large"},
    {-70, "CL_INVALID_DEVICE_QUEUE", "the queue is not a valid queue on the device"},
    {-71, "CL_INVALID_SPEC_ID", "the program has no specialisation constant with that number"},
    {-72, "CL_MAX_SIZE_RESTRICTION_EXCEEDED",
     "an argument is larger than the limit that the kernel declares"},
    {-1000, "CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR",
     "the OpenGL context cannot be shared with this device"},
    {-1001, "CL_PLATFORM_NOT_FOUND_KHR", "the loader found no driver that works"},
    {-9999, "NVIDIA error -9999", "the kernel accessed memory that is not its own"},
};

static const struct clerror *find(int32_t code)
{
    for (size_t i = 0; i < COUNT_OF(errors); i++) {
        if (errors[i].code == code)
            return &errors[i];
    }
    return NULL;
}

struct label clerror_name(int32_t code)
{
    const struct clerror *error = find(code);
    return error ? label_format("%s", error->name) : label_format("OpenCL error %d", code);
}

const char *clerror_explanation(int32_t code)
{
    const struct clerror *error = find(code);
    return error ? error->explanation : "this code belongs to a vendor's extension";
}
