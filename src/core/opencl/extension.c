#include "core/opencl/property.h"

/* A name that ends in _ stands for all that start with it. The first match wins. */
static const struct {
    const char *name;
    const char *meaning;
} extensions[] = {
    {"cl_khr_fp64", "kernels can use double"},
    {"cl_khr_fp16", "kernels can compute with half"},
    {"cl_khr_icd", "the driver can be installed together with other drivers"},
    {"cl_khr_byte_addressable_store", "kernels can write single chars and shorts"},
    {"cl_khr_global_int32_base_atomics", "atomic add, exchange and compare on __global ints"},
    {"cl_khr_global_int32_extended_atomics", "atomic min, max and bit operations on __global ints"},
    {"cl_khr_local_int32_base_atomics", "atomic add, exchange and compare on __local ints"},
    {"cl_khr_local_int32_extended_atomics", "atomic min, max and bit operations on __local ints"},
    {"cl_khr_int64_base_atomics", "atomic add, exchange and compare on longs"},
    {"cl_khr_int64_extended_atomics", "atomic min, max and bit operations on longs"},
    {"cl_ext_float_atomics", "atomic add, min and max on floats"},
    {"cl_khr_3d_image_writes", "kernels can write to 3-D images"},
    {"cl_khr_depth_images", "images that hold a depth buffer"},
    {"cl_khr_image2d_from_buffer", "a buffer can be viewed as a 2-D image"},
    {"cl_khr_mipmap_image", "images with several levels of detail"},
    {"cl_khr_srgb_image_writes", "kernels can write to sRGB images"},
    {"cl_khr_subgroups", "the work-items of a sub-group can vote, reduce and broadcast"},
    {"cl_khr_subgroup_", "more operations among the work-items of a sub-group"},
    {"cl_intel_subgroups", "shuffles and block reads among the work-items of a sub-group"},
    {"cl_intel_required_subgroup_size", "a kernel can ask for a sub-group size"},
    {"cl_intel_unified_shared_memory", "host and kernels can share plain pointers"},
    {"cl_khr_integer_dot_product", "fast dot products of 8-bit vectors"},
    {"cl_khr_extended_bit_ops", "functions that insert, extract and reverse bits"},
    {"cl_khr_expect_assume", "kernels can give the optimiser hints"},
    {"cl_khr_spir", "takes programs precompiled to SPIR"},
    {"cl_khr_il_program", "takes programs precompiled to SPIR-V"},
    {"cl_khr_spirv_", "understands more of SPIR-V"},
    {"cl_khr_extended_versioning", "reports versions as numbers"},
    {"cl_khr_command_buffer", "commands can be recorded once and replayed cheaply"},
    {"cl_khr_command_buffer_", "more options for recorded commands"},
    {"cl_khr_create_command_queue", "queues can be created with a list of properties"},
    {"cl_khr_suggested_local_work_size", "the host can ask which local size the driver would pick"},
    {"cl_khr_priority_hints", "queues can have priorities"},
    {"cl_khr_throttle_hints", "queues can trade speed for power"},
    {"cl_khr_device_uuid", "the device can be matched with the same device in Vulkan or CUDA"},
    {"cl_khr_pci_bus_info", "reports where the card sits on the PCI bus"},
    {"cl_khr_gl_", "shares data or events with OpenGL"},
    {"cl_khr_egl_", "shares data or events with EGL"},
    {"cl_khr_semaphore", "reusable signals between queues"},
    {"cl_khr_external_semaphore", "queues can wait for Vulkan and other APIs"},
    {"cl_khr_external_semaphore_", "a way to pass semaphores between APIs"},
    {"cl_khr_external_memory", "buffers can be made from another API's memory"},
    {"cl_khr_external_memory_", "a way to pass memory between APIs"},
    {"cl_nv_compiler_options", "build options such as -cl-nv-verbose, which reports registers"},
    {"cl_nv_device_attribute_query", "reports warp size, registers and compute capability"},
    {"cl_nv_pragma_unroll", "#pragma unroll works on loops"},
    {"cl_nv_copy_opts", "NVIDIA's hints for copies; nothing changes for kernels"},
    {"cl_nv_create_buffer", "buffers can be placed in pinned host memory"},
    {"cl_nv_kernel_attribute", "the host can tune NVIDIA's settings of a kernel"},
    {"cl_pocl_content_size", "only the used part of a buffer has to be copied"},
    {"cl_pocl_pinned_buffers", "buffers can keep a fixed address on the device"},
    {"cl_ext_buffer_device_address",
     "the host can learn a buffer's address, to pass pointers in data"},
    {"cl_exp_", "an experiment that may still change or go away"},
    {"cl_amd_", "an extension by AMD; kernels that need it run only there"},
    {"cl_intel_", "an extension by Intel; kernels that need it may not run elsewhere"},
    {"cl_nv_", "an extension by NVIDIA; kernels that need it run only there"},
    {"cl_arm_", "an extension by Arm; kernels that need it run only there"},
    {"cl_pocl_", "an extension by PoCL; programs that need it run only there"},
    {"cl_khr_", "an optional part of the standard; see the Khronos extension specification"},
    {"cl_ext_", "an extension that several vendors share"},
};

const char *extension_meaning(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        const char *known = extensions[i].name;
        if (str_ends(known, "_") ? str_starts(name, known) : str_equal(name, known))
            return extensions[i].meaning;
    }
    return "a vendor's own extension";
}
