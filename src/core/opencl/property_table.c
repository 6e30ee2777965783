#include "core/opencl/property.h"

#define WORD(constant, plain)                                                                      \
    {                                                                                              \
        constant, #constant, plain                                                                 \
    }

static const struct property_word device_types[] = {
    WORD(CL_DEVICE_TYPE_DEFAULT, "default"), WORD(CL_DEVICE_TYPE_CPU, "CPU"),
    WORD(CL_DEVICE_TYPE_GPU, "GPU"),         WORD(CL_DEVICE_TYPE_ACCELERATOR, "accelerator"),
    WORD(CL_DEVICE_TYPE_CUSTOM, "custom"),   {0}};
static const struct property_word float_abilities[] = {
    WORD(CL_FP_DENORM, "denormals"),
    WORD(CL_FP_INF_NAN, "inf and NaN"),
    WORD(CL_FP_ROUND_TO_NEAREST, "round to nearest"),
    WORD(CL_FP_ROUND_TO_ZERO, "round to zero"),
    WORD(CL_FP_ROUND_TO_INF, "round to infinity"),
    WORD(CL_FP_FMA, "fused multiply-add"),
    WORD(CL_FP_SOFT_FLOAT, "in software"),
    WORD(CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT, "exact divide and sqrt"),
    {0}};
static const struct property_word cache_types[] = {WORD(CL_NONE, "none"),
                                                   WORD(CL_READ_ONLY_CACHE, "read-only"),
                                                   WORD(CL_READ_WRITE_CACHE, "read and write"),
                                                   {0}};
static const struct property_word local_types[] = {WORD(CL_NONE, "none"),
                                                   WORD(CL_LOCAL, "dedicated"),
                                                   WORD(CL_GLOBAL, "part of global memory"),
                                                   {0}};
static const struct property_word execution_abilities[] = {
    WORD(CL_EXEC_KERNEL, "OpenCL kernels"), WORD(CL_EXEC_NATIVE_KERNEL, "native functions"), {0}};
static const struct property_word queue_abilities[] = {
    WORD(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, "out of order"),
    WORD(CL_QUEUE_PROFILING_ENABLE, "profiling"),
    WORD(CL_QUEUE_ON_DEVICE, "on the device"),
    WORD(CL_QUEUE_ON_DEVICE_DEFAULT, "default on the device"),
    {0}};
static const struct property_word partitions[] = {
    WORD(CL_NONE, "none"),
    WORD(CL_DEVICE_PARTITION_EQUALLY, "equally"),
    WORD(CL_DEVICE_PARTITION_BY_COUNTS, "by counts"),
    WORD(CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, "by shared cache"),
    {0}};
static const struct property_word affinities[] = {
    WORD(CL_DEVICE_AFFINITY_DOMAIN_NUMA, "NUMA node"),
    WORD(CL_DEVICE_AFFINITY_DOMAIN_L4_CACHE, "L4"),
    WORD(CL_DEVICE_AFFINITY_DOMAIN_L3_CACHE, "L3"),
    WORD(CL_DEVICE_AFFINITY_DOMAIN_L2_CACHE, "L2"),
    WORD(CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE, "L1"),
    WORD(CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE, "the next level"),
    {0}};
static const struct property_word svm_abilities[] = {
    WORD(CL_DEVICE_SVM_COARSE_GRAIN_BUFFER, "coarse buffers"),
    WORD(CL_DEVICE_SVM_FINE_GRAIN_BUFFER, "fine buffers"),
    WORD(CL_DEVICE_SVM_FINE_GRAIN_SYSTEM, "all host memory"),
    WORD(CL_DEVICE_SVM_ATOMICS, "atomics"),
    {0}};
static const struct property_word atomic_abilities[] = {
    WORD(CL_DEVICE_ATOMIC_ORDER_RELAXED, "relaxed"),
    WORD(CL_DEVICE_ATOMIC_ORDER_ACQ_REL, "acquire-release"),
    WORD(CL_DEVICE_ATOMIC_ORDER_SEQ_CST, "sequential"),
    WORD(CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM, "work-item scope"),
    WORD(CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP, "group scope"),
    WORD(CL_DEVICE_ATOMIC_SCOPE_DEVICE, "device scope"),
    WORD(CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES, "all-devices scope"),
    {0}};
static const struct property_word enqueue_abilities[] = {
    WORD(CL_DEVICE_QUEUE_SUPPORTED, "supported"),
    WORD(CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT, "replaceable default queue"),
    {0}};

/* Extensions go by number, since their names come and go between releases of the headers. */
static const struct property_word command_buffer_abilities[] = {
    {1, "CL_COMMAND_BUFFER_CAPABILITY_KERNEL_PRINTF_KHR", "printf"},
    {2, "CL_COMMAND_BUFFER_CAPABILITY_DEVICE_SIDE_ENQUEUE_KHR", "enqueue from the device"},
    {4, "CL_COMMAND_BUFFER_CAPABILITY_SIMULTANEOUS_USE_KHR", "simultaneous use"},
    {8, "CL_COMMAND_BUFFER_CAPABILITY_OUT_OF_ORDER_KHR", "out of order"},
    {16, "CL_COMMAND_BUFFER_CAPABILITY_MULTIPLE_QUEUE_KHR", "several queues"},
    {0}};
static const struct property_word handle_types[] = {
    {0x2055, "CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR", "file descriptor"},
    {0x2058, "CL_SEMAPHORE_HANDLE_SYNC_FD_KHR", "sync file"},
    {0x2060, "CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR", "file descriptor"},
    {0x2067, "CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR", "dma-buf"},
    {0}};
static const struct property_word unified_abilities[] = {
    {1, "CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL", "access"},
    {2, "CL_UNIFIED_SHARED_MEMORY_ATOMIC_ACCESS_INTEL", "atomics"},
    {4, "CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ACCESS_INTEL", "access at the same time as the host"},
    {8, "CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ATOMIC_ACCESS_INTEL",
     "atomics at the same time as the host"},
    {0}};
static const struct property_word semaphore_types[] = {
    {1, "CL_SEMAPHORE_TYPE_BINARY_KHR", "binary"}, {0}};

/* clang-format off */
#define CORE(code, since, group, format, label, meaning) \
    {code, since, #code, NULL, GROUP_##group, FORMAT_##format, NULL, label, meaning}
#define DECODED(code, since, group, format, words, label, meaning) \
    {code, since, #code, NULL, GROUP_##group, FORMAT_##format, words, label, meaning}
#define EXTENDED(code, name, since, extension, group, format, words, label, meaning) \
    {code, since, #name, #extension, GROUP_##group, FORMAT_##format, words, label, meaning}
#define NVIDIA(code, name, format, label, meaning) \
    {code, 0, #name, "cl_nv_device_attribute_query", GROUP_VENDOR, FORMAT_##format, NULL, label, meaning}
#define VECTOR_WIDTHS(upper, lower) \
    CORE(CL_DEVICE_PREFERRED_VECTOR_WIDTH_##upper, 10, NUMBERS, COUNT, "Preferred " #lower " width", \
         "The vector width that the driver advises for " #lower ". 1 means that scalar code is best, 0 that the type is missing."), \
    CORE(CL_DEVICE_NATIVE_VECTOR_WIDTH_##upper, 11, NUMBERS, COUNT, "Native " #lower " width", \
         "How many " #lower " values one hardware instruction works on.")

const struct property_info property_table[] = {
    CORE(CL_DEVICE_NAME, 10, IDENTITY, TEXT, "Name", "What the driver calls this device. Any part of it works with --device."),
    DECODED(CL_DEVICE_TYPE, 10, IDENTITY, FLAGS, device_types, "Type", "A GPU needs many thousands of work-items. A CPU is also fast with few work-items that each do more."),
    CORE(CL_DEVICE_VENDOR, 10, IDENTITY, TEXT, "Vendor", "Who made the hardware, or who wrote the driver."),
    CORE(CL_DEVICE_VENDOR_ID, 10, IDENTITY, HEX, "Vendor id", "The vendor's number on the PCI bus, or one given out by Khronos."),
    CORE(CL_DEVICE_VERSION, 10, IDENTITY, TEXT, "OpenCL version", "Which host calls exist. In 3.0, all that came after 1.2 is optional."),
    EXTENDED(0x105E, CL_DEVICE_NUMERIC_VERSION, 30, cl_khr_extended_versioning, IDENTITY, VERSION, NULL, "OpenCL version number", "The same version, in a form that programs can compare."),
    CORE(CL_DRIVER_VERSION, 10, IDENTITY, TEXT, "Driver version", "The release of the driver. Include it when you report a bug."),
    CORE(CL_DEVICE_PROFILE, 10, IDENTITY, TEXT, "Profile", "An embedded profile may lack 64-bit integers and round less exactly."),
    CORE(CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED, 30, IDENTITY, TEXT, "Conformance tests", "The date of the last Khronos test suite that this driver says it passed."),
    CORE(CL_DEVICE_AVAILABLE, 10, IDENTITY, TRUTH, "Available", "Whether the device can be used now."),

    CORE(CL_DEVICE_MAX_COMPUTE_UNITS, 10, COMPUTE, COUNT, "Compute units", "A work-group runs on one unit, so launch at least this many work-groups to use all units."),
    CORE(CL_DEVICE_MAX_CLOCK_FREQUENCY, 10, COMPUTE, MEGAHERTZ, "Clock", "The highest clock rate. It compares only devices of the same design."),
    CORE(CL_DEVICE_MAX_WORK_GROUP_SIZE, 10, COMPUTE, COUNT, "Largest work-group", "The product of the local sizes may not exceed this. A kernel that needs many registers may have a lower limit."),
    CORE(CL_DEVICE_MAX_WORK_ITEM_SIZES, 10, COMPUTE, SIZES, "Largest local sizes", "The limit of the local size in each dimension. It does not limit the global size."),
    CORE(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, 10, COMPUTE, COUNT, "Dimensions", "How many dimensions a range can have."),
    CORE(CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, 30, COMPUTE, COUNT, "Preferred group multiple", "Work-groups whose size is a multiple of this leave no part of the hardware idle."),
    CORE(CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, 0, COMPUTE, COUNT, "Multiple for a small kernel", "The preferred multiple that the driver reports for a one-line test kernel."),
    CORE(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT, 30, COMPUTE, TRUTH, "Uneven groups", "Whether OpenCL C 2.0 kernels may have a global size that the local size does not divide."),
    CORE(CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT, 30, COMPUTE, TRUTH, "Group functions", "Whether work_group_reduce_add and similar functions are built in."),
    CORE(CL_DEVICE_MAX_NUM_SUB_GROUPS, 21, COMPUTE, COUNT, "Sub-groups per group", "A sub-group is a part of a work-group that usually runs at the same time. 0 means that kernels cannot use them."),
    CORE(CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS, 21, COMPUTE, TRUTH, "Independent sub-groups", "Whether one sub-group may wait for another without a barrier."),
    EXTENDED(0x4108, CL_DEVICE_SUB_GROUP_SIZES_INTEL, 0, cl_intel_required_subgroup_size, COMPUTE, SIZES, NULL, "Sub-group sizes", "The sizes that a kernel may ask for with intel_reqd_sub_group_size."),
    CORE(CL_DEVICE_PARTITION_MAX_SUB_DEVICES, 12, COMPUTE, COUNT, "Sub-devices", "Into how many separate devices a host program can split this one."),
    DECODED(CL_DEVICE_PARTITION_PROPERTIES, 12, COMPUTE, CHOICES_64, partitions, "Ways to split", "How clCreateSubDevices can divide the compute units."),
    DECODED(CL_DEVICE_PARTITION_AFFINITY_DOMAIN, 12, COMPUTE, FLAGS, affinities, "Split along", "The caches or memory nodes along which the device can be split."),

    CORE(CL_DEVICE_GLOBAL_MEM_SIZE, 10, MEMORY, BYTES, "Global memory", "The space for all buffers and images together."),
    CORE(CL_DEVICE_MAX_MEM_ALLOC_SIZE, 10, MEMORY, BYTES, "Largest buffer", "The limit for a single buffer, often a quarter of global memory."),
    CORE(CL_DEVICE_LOCAL_MEM_SIZE, 10, MEMORY, BYTES, "Local memory", "The space for all the __local data of one work-group."),
    DECODED(CL_DEVICE_LOCAL_MEM_TYPE, 10, MEMORY, CHOICE, local_types, "Local memory type", "Copying into __local memory helps mainly where it is dedicated."),
    CORE(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, 10, MEMORY, BYTES, "Largest __constant buffer", "Larger read-only data must be __global const."),
    CORE(CL_DEVICE_MAX_CONSTANT_ARGS, 10, MEMORY, COUNT, "__constant arguments", "How many __constant pointers one kernel may take."),
    CORE(CL_DEVICE_MAX_PARAMETER_SIZE, 10, MEMORY, BYTES, "All arguments together", "The limit for a kernel's arguments. It matters when structs are passed by value."),
    CORE(CL_DEVICE_HOST_UNIFIED_MEMORY, 11, MEMORY, TRUTH, "Shares host memory", "If so, mapping a buffer can avoid a copy. If not, every transfer crosses a bus."),
    DECODED(CL_DEVICE_GLOBAL_MEM_CACHE_TYPE, 10, MEMORY, CHOICE, cache_types, "Cache", "Whether repeated accesses to global memory are served from a cache."),
    CORE(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, 10, MEMORY, BYTES, "Cache size", "Buffers smaller than this can look faster than memory really is."),
    CORE(CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE, 10, MEMORY, BYTES, "Cache line", "Memory moves in pieces of this size, so neighbouring accesses are cheap."),
    CORE(CL_DEVICE_ERROR_CORRECTION_SUPPORT, 10, MEMORY, TRUTH, "Error correction", "Whether the memory corrects flipped bits."),
    CORE(CL_DEVICE_ADDRESS_BITS, 10, MEMORY, BITS, "Addresses", "The width of pointers and of size_t inside a kernel."),
    CORE(CL_DEVICE_ENDIAN_LITTLE, 10, MEMORY, TRUTH, "Little-endian", "The order of bytes in a number. It shows when you cast between pointer types."),
    CORE(CL_DEVICE_MEM_BASE_ADDR_ALIGN, 10, MEMORY, BITS, "Buffer alignment", "Buffers and sub-buffers start at multiples of this. Note that it is in bits."),
    CORE(CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE, 10, MEMORY, BYTES, "Alignment for any type", "An address that is a multiple of this is aligned for every built-in type."),
    DECODED(CL_DEVICE_SVM_CAPABILITIES, 20, MEMORY, FLAGS, svm_abilities, "Shared virtual memory", "Whether host and kernel can use the same pointers, as linked structures need."),
    EXTENDED(0x4190, CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL, 0, cl_intel_unified_shared_memory, MEMORY, FLAGS, unified_abilities, "Unified host memory", "What a kernel can do through a pointer to memory that stays on the host."),
    EXTENDED(0x4191, CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL, 0, cl_intel_unified_shared_memory, MEMORY, FLAGS, unified_abilities, "Unified device memory", "What a kernel can do through a pointer to memory that stays on the device."),
    EXTENDED(0x4192, CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL, 0, cl_intel_unified_shared_memory, MEMORY, FLAGS, unified_abilities, "Unified shared memory", "What a kernel can do with memory that moves between the host and this device."),
    EXTENDED(0x4193, CL_DEVICE_CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL, 0, cl_intel_unified_shared_memory, MEMORY, FLAGS, unified_abilities, "Shared among devices", "What a kernel can do with memory that moves among several devices."),
    EXTENDED(0x4194, CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL, 0, cl_intel_unified_shared_memory, MEMORY, FLAGS, unified_abilities, "Plain host pointers", "What a kernel can do with memory that came from malloc."),
    DECODED(CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, 30, MEMORY, FLAGS, atomic_abilities, "Atomics", "The memory orders and scopes that C11-style atomic operations may name."),
    DECODED(CL_DEVICE_ATOMIC_FENCE_CAPABILITIES, 30, MEMORY, FLAGS, atomic_abilities, "Fences", "The memory orders and scopes that atomic_work_item_fence may name."),
    CORE(CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT, 20, MEMORY, BYTES, "Shared atomic alignment", "The best alignment for atomics that the host shares. 0 means the size of the type."),
    CORE(CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT, 20, MEMORY, BYTES, "Global atomic alignment", "The best alignment for atomics in global memory. 0 means the size of the type."),
    CORE(CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT, 20, MEMORY, BYTES, "Local atomic alignment", "The best alignment for atomics in local memory. 0 means the size of the type."),
    CORE(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, 20, MEMORY, BYTES, "Largest global variable", "The limit for a __global variable outside any function. 0 means there are none."),
    CORE(CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE, 20, MEMORY, BYTES, "Fast global variables", "How much of such variables the device keeps in faster storage."),

    DECODED(CL_DEVICE_SINGLE_FP_CONFIG, 10, NUMBERS, FLAGS, float_abilities, "float", "Devices that differ here can differ in the last bits of a result."),
    EXTENDED(0x1032, CL_DEVICE_DOUBLE_FP_CONFIG, 12, cl_khr_fp64, NUMBERS, FLAGS, float_abilities, "double", "With none, a kernel that uses double does not build."),
    EXTENDED(0x1033, CL_DEVICE_HALF_FP_CONFIG, 0, cl_khr_fp16, NUMBERS, FLAGS, float_abilities, "half", "How arithmetic on 16-bit floats behaves. vload_half and vstore_half work everywhere."),
    VECTOR_WIDTHS(CHAR, char), VECTOR_WIDTHS(SHORT, short), VECTOR_WIDTHS(INT, int), VECTOR_WIDTHS(LONG, long),
    VECTOR_WIDTHS(HALF, half), VECTOR_WIDTHS(FLOAT, float), VECTOR_WIDTHS(DOUBLE, double),

    CORE(CL_DEVICE_OPENCL_C_VERSION, 11, LANGUAGE, TEXT, "OpenCL C version", "The newest version before 3.0 that the compiler supports. Without -cl-std, kernels are built as the device's highest 1.x version."),
    EXTENDED(0x105F, CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR, 0, cl_khr_extended_versioning, LANGUAGE, VERSION, NULL, "OpenCL C version number", "The same version, in a form that programs can compare."),
    CORE(CL_DEVICE_OPENCL_C_ALL_VERSIONS, 30, LANGUAGE, VERSIONED_NAMES, "All OpenCL C versions", "The versions that -cl-std accepts."),
    CORE(CL_DEVICE_OPENCL_C_FEATURES, 30, LANGUAGE, VERSIONED_NAMES, "OpenCL C features", "The optional parts of OpenCL C 3.0. Each is a macro that #ifdef can test."),
    CORE(CL_DEVICE_COMPILER_AVAILABLE, 10, LANGUAGE, TRUTH, "Compiler", "Without one, the device runs only ready-made binaries."),
    CORE(CL_DEVICE_LINKER_AVAILABLE, 12, LANGUAGE, TRUTH, "Linker", "Whether a program can be built from separately compiled parts."),
    CORE(CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT, 30, LANGUAGE, TRUTH, "Generic pointers", "Whether one function can take __global, __local and private pointers alike."),
    CORE(CL_DEVICE_PRINTF_BUFFER_SIZE, 12, LANGUAGE, BYTES, "printf buffer", "What a launch prints beyond this may be lost."),
    EXTENDED(0x105B, CL_DEVICE_IL_VERSION, 21, cl_khr_il_program, LANGUAGE, TEXT, NULL, "Intermediate languages", "The precompiled forms, such as SPIR-V, that it accepts instead of source code."),
    EXTENDED(0x1061, CL_DEVICE_ILS_WITH_VERSION, 30, cl_khr_extended_versioning, LANGUAGE, VERSIONED_NAMES, NULL, "Their versions", "The intermediate languages, each with its version number."),
    EXTENDED(0x40E0, CL_DEVICE_SPIR_VERSIONS, 0, cl_khr_spir, LANGUAGE, TEXT, NULL, "SPIR versions", "The versions of SPIR, the format before SPIR-V, that it accepts."),
    CORE(CL_DEVICE_BUILT_IN_KERNELS, 12, LANGUAGE, TEXT, "Built-in kernels", "Kernels that are part of the device and need no source."),
    EXTENDED(0x1062, CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION, 30, cl_khr_extended_versioning, LANGUAGE, VERSIONED_NAMES, NULL, "Built-in kernel versions", "The built-in kernels, each with its version number."),
    CORE(CL_DEVICE_EXTENSIONS, 10, LANGUAGE, EXTENSIONS, "Extensions", "Optional features. Those for kernels define macros that #ifdef can test."),
    EXTENDED(0x1060, CL_DEVICE_EXTENSIONS_WITH_VERSION, 30, cl_khr_extended_versioning, LANGUAGE, VERSIONED_NAMES, NULL, "Extension versions", "The extensions, each with its version number."),

    CORE(CL_DEVICE_IMAGE_SUPPORT, 10, IMAGES, TRUTH, "Images", "Whether kernels can take images and samplers, which filter and handle edges."),
    CORE(CL_DEVICE_IMAGE2D_MAX_WIDTH, 10, IMAGES, COUNT, "2-D width", "The widest 2-D image, in pixels."),
    CORE(CL_DEVICE_IMAGE2D_MAX_HEIGHT, 10, IMAGES, COUNT, "2-D height", "The tallest 2-D image, in pixels."),
    CORE(CL_DEVICE_IMAGE3D_MAX_WIDTH, 10, IMAGES, COUNT, "3-D width", "The widest 3-D image, in pixels."),
    CORE(CL_DEVICE_IMAGE3D_MAX_HEIGHT, 10, IMAGES, COUNT, "3-D height", "The highest 3-D image, in pixels."),
    CORE(CL_DEVICE_IMAGE3D_MAX_DEPTH, 10, IMAGES, COUNT, "3-D depth", "The deepest 3-D image, in slices."),
    CORE(CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, 12, IMAGES, COUNT, "1-D pixels", "The longest 1-D image that can be made from a buffer."),
    CORE(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, 12, IMAGES, COUNT, "Images in an array", "How many layers an image array can have."),
    CORE(CL_DEVICE_MAX_SAMPLERS, 10, IMAGES, COUNT, "Samplers", "How many samplers one kernel may use."),
    CORE(CL_DEVICE_MAX_READ_IMAGE_ARGS, 10, IMAGES, COUNT, "read_only images", "How many images one kernel may read."),
    CORE(CL_DEVICE_MAX_WRITE_IMAGE_ARGS, 10, IMAGES, COUNT, "write_only images", "How many images one kernel may write."),
    CORE(CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS, 20, IMAGES, COUNT, "read_write images", "How many images one kernel may both read and write."),
    EXTENDED(0x104A, CL_DEVICE_IMAGE_PITCH_ALIGNMENT, 20, cl_khr_image2d_from_buffer, IMAGES, COUNT, NULL, "Row alignment", "Rows of an image made from a buffer are multiples of this many pixels."),
    EXTENDED(0x104B, CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT, 20, cl_khr_image2d_from_buffer, IMAGES, COUNT, NULL, "Start alignment", "An image made from a buffer starts at a multiple of this many pixels."),

    CORE(CL_DEVICE_PROFILING_TIMER_RESOLUTION, 10, QUEUES, NANOSECONDS, "Timer resolution", "The step of the clock that times kernels. 0 means that the device has no usable clock."),
    DECODED(CL_DEVICE_QUEUE_ON_HOST_PROPERTIES, 20, QUEUES, FLAGS, queue_abilities, "Host queues", "What a command queue can be asked to do. Timing kernels needs profiling."),
    DECODED(CL_DEVICE_QUEUE_PROPERTIES, 10, QUEUES, FLAGS, queue_abilities, "Queues", "What a command queue can be asked to do, under its OpenCL 1 name."),
    DECODED(CL_DEVICE_EXECUTION_CAPABILITIES, 10, QUEUES, FLAGS, execution_abilities, "Runs", "Whether a queue can also run plain functions of the host program."),
    DECODED(CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, 30, QUEUES, FLAGS, enqueue_abilities, "Kernels launch kernels", "Whether a kernel can call enqueue_kernel."),
    DECODED(CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES, 20, QUEUES, FLAGS, queue_abilities, "Device queues", "What the queues that kernels launch into can do."),
    CORE(CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE, 20, QUEUES, BYTES, "Best device queue size", "The size at which a queue on the device works best."),
    CORE(CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE, 20, QUEUES, BYTES, "Largest device queue", "It limits how many launches a kernel can leave waiting."),
    CORE(CL_DEVICE_MAX_ON_DEVICE_QUEUES, 20, QUEUES, COUNT, "Number of device queues", "How many queues on the device one context can have."),
    CORE(CL_DEVICE_MAX_ON_DEVICE_EVENTS, 20, QUEUES, COUNT, "Device events", "How many events kernels can hold at once."),
    CORE(CL_DEVICE_PIPE_SUPPORT, 30, QUEUES, TRUTH, "Pipes", "Whether kernels can send each other packets through a pipe."),
    CORE(CL_DEVICE_MAX_PIPE_ARGS, 20, QUEUES, COUNT, "Pipe arguments", "How many pipes one kernel may take."),
    CORE(CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS, 20, QUEUES, COUNT, "Pipe reservations", "How many blocks of packets a work-item may have reserved at once."),
    CORE(CL_DEVICE_PIPE_MAX_PACKET_SIZE, 20, QUEUES, BYTES, "Largest pipe packet", "The limit for one packet in a pipe."),
    CORE(CL_DEVICE_PREFERRED_INTEROP_USER_SYNC, 12, QUEUES, TRUTH, "Manual graphics sync", "Whether the host should itself order accesses to data shared with a graphics API."),
    EXTENDED(0x12A9, CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR, 0, cl_khr_command_buffer, QUEUES, FLAGS, command_buffer_abilities, "Command buffers", "What a recorded and replayed series of commands may do."),
    EXTENDED(0x12AA, CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR, 0, cl_khr_command_buffer, QUEUES, FLAGS, queue_abilities, "Command buffers need", "What a queue must have before commands can be recorded for it."),
    EXTENDED(0x204F, CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR, 0, cl_khr_external_memory, QUEUES, CHOICES_32, handle_types, "Imports memory by", "How a buffer can be made from another API's memory, such as Vulkan's."),
    EXTENDED(0x204C, CL_DEVICE_SEMAPHORE_TYPES_KHR, 0, cl_khr_semaphore, QUEUES, CHOICES_32, semaphore_types, "Semaphores", "The kinds of reusable signal that queues can wait for."),
    EXTENDED(0x204D, CL_DEVICE_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR, 0, cl_khr_external_semaphore, QUEUES, CHOICES_32, handle_types, "Imports semaphores by", "How a queue can wait for another API's work."),
    EXTENDED(0x204E, CL_DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR, 0, cl_khr_external_semaphore, QUEUES, CHOICES_32, handle_types, "Exports semaphores by", "How another API can wait for a queue's work."),

    EXTENDED(0x106A, CL_DEVICE_UUID_KHR, 0, cl_khr_device_uuid, VENDOR, UUID, NULL, "Device UUID", "Identifies this device. It is the same in Vulkan and CUDA."),
    EXTENDED(0x106B, CL_DRIVER_UUID_KHR, 0, cl_khr_device_uuid, VENDOR, UUID, NULL, "Driver UUID", "Names the driver's build, to tell whether two APIs can share memory."),
    EXTENDED(0x106C, CL_DEVICE_LUID_VALID_KHR, 0, cl_khr_device_uuid, VENDOR, TRUTH, NULL, "Has a LUID", "Whether the LUID and node mask mean anything. They do only on Windows."),
    EXTENDED(0x106D, CL_DEVICE_LUID_KHR, 0, cl_khr_device_uuid, VENDOR, UUID, NULL, "LUID", "Names the adapter for Direct3D."),
    EXTENDED(0x106E, CL_DEVICE_NODE_MASK_KHR, 0, cl_khr_device_uuid, VENDOR, HEX, NULL, "Node mask", "Which of several linked adapters this is, for Direct3D."),
    EXTENDED(0x410F, CL_DEVICE_PCI_BUS_INFO_KHR, 0, cl_khr_pci_bus_info, VENDOR, PCI_ADDRESS, NULL, "PCI address", "Where the card sits, as lspci shows it."),
    NVIDIA(0x4000, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, COUNT, "Compute capability", "The generation of the GPU, as CUDA's documentation counts."),
    NVIDIA(0x4001, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV, COUNT, "Its minor number", "The revision within that generation."),
    NVIDIA(0x4002, CL_DEVICE_REGISTERS_PER_BLOCK_NV, COUNT, "Registers per group", "A group's work-items share these, so many private variables mean smaller groups."),
    NVIDIA(0x4003, CL_DEVICE_WARP_SIZE_NV, COUNT, "Warp size", "This many work-items run at the same time. If they take different branches, the branches run one after the other."),
    NVIDIA(0x4004, CL_DEVICE_GPU_OVERLAP_NV, TRUTH, "Copies while computing", "Whether a transfer on one queue can overlap a kernel on another."),
    NVIDIA(0x4005, CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV, TRUTH, "Watchdog", "Whether kernels are stopped after a few seconds, as when the GPU drives a display."),
    NVIDIA(0x4006, CL_DEVICE_INTEGRATED_MEMORY_NV, TRUTH, "Integrated memory", "Whether the GPU uses the host's memory chips."),
    NVIDIA(0x4007, CL_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT_NV, COUNT, "Copy engines", "How many transfers can run at the same time."),
    NVIDIA(0x4008, CL_DEVICE_PCI_BUS_ID_NV, COUNT, "PCI bus", "The bus that the card sits on."),
    NVIDIA(0x4009, CL_DEVICE_PCI_SLOT_ID_NV, COUNT, "PCI slot", "The card's slot on that bus."),
    NVIDIA(0x400A, CL_DEVICE_PCI_DOMAIN_ID_NV, COUNT, "PCI domain", "The domain that the bus belongs to."),

    CORE(CL_PLATFORM_NAME, 10, PLATFORM, TEXT, "Platform", "One installed OpenCL implementation. Devices of different platforms share no buffers."),
    CORE(CL_PLATFORM_VENDOR, 10, PLATFORM, TEXT, "Platform vendor", "Who wrote the driver."),
    CORE(CL_PLATFORM_VERSION, 10, PLATFORM, TEXT, "Platform version", "The newest OpenCL that the driver knows. A device may have an older version."),
    EXTENDED(0x0906, CL_PLATFORM_NUMERIC_VERSION, 30, cl_khr_extended_versioning, PLATFORM, VERSION, NULL, "Platform version number", "The same version, in a form that programs can compare."),
    CORE(CL_PLATFORM_PROFILE, 10, PLATFORM, TEXT, "Platform profile", "An embedded profile may lack a compiler."),
    CORE(CL_PLATFORM_EXTENSIONS, 10, PLATFORM, EXTENSIONS, "Platform extensions", "The extensions that all of the platform's devices have."),
    EXTENDED(0x0907, CL_PLATFORM_EXTENSIONS_WITH_VERSION, 30, cl_khr_extended_versioning, PLATFORM, VERSIONED_NAMES, NULL, "Their version numbers", "The platform's extensions, each with its version number."),
    EXTENDED(0x0920, CL_PLATFORM_ICD_SUFFIX_KHR, 0, cl_khr_icd, PLATFORM, TEXT, NULL, "Function suffix", "How the names of this vendor's own host functions end."),
    CORE(CL_PLATFORM_HOST_TIMER_RESOLUTION, 21, PLATFORM, NANOSECONDS, "Host timer resolution", "The step of clGetHostTimer. 0 means that host and device clocks cannot be matched."),
    EXTENDED(0x2044, CL_PLATFORM_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR, 0, cl_khr_external_memory, PLATFORM, CHOICES_32, handle_types, "All import memory by", "How every device of the platform can import another API's memory."),
    EXTENDED(0x2036, CL_PLATFORM_SEMAPHORE_TYPES_KHR, 0, cl_khr_semaphore, PLATFORM, CHOICES_32, semaphore_types, "Semaphores of all", "The kinds of semaphore that every device of the platform has."),
    EXTENDED(0x2037, CL_PLATFORM_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR, 0, cl_khr_external_semaphore, PLATFORM, CHOICES_32, handle_types, "All import semaphores by", "How every device of the platform can wait for another API."),
    EXTENDED(0x2038, CL_PLATFORM_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR, 0, cl_khr_external_semaphore, PLATFORM, CHOICES_32, handle_types, "All export semaphores by", "How another API can wait for any device of the platform."),
};
/* clang-format on */

const size_t property_table_size = COUNT_OF(property_table);
