/* Lists the device that the user chose before the others of its platform, so that a program which
 * takes the first one runs there. A lesson can also hide a type of device. */
#include "capture/layer.h"

/* NULL if the program does not ask for its type. */
static cl_device_id chosen_device(cl_platform_id platform, cl_device_type wanted)
{
    cl_device_id all[LOG_DEVICES] = {0};
    cl_device_type type = 0;
    next.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, LOG_DEVICES, all, NULL);
    cl_device_id device = all[shared_log->first_device % LOG_DEVICES];
    if (device)
        next.clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    return wanted == CL_DEVICE_TYPE_DEFAULT || (wanted & type) ? device : NULL;
}

static bool is_hidden(cl_device_type type)
{
    return type && type == shared_log->hidden_type;
}

static cl_int CL_API_CALL get_devices(cl_platform_id platform, cl_device_type type, cl_uint room,
                                      cl_device_id *devices, cl_uint *count)
{
    if (is_hidden(type)) {
        if (count)
            *count = 0;
        return CL_DEVICE_NOT_FOUND;
    }
    cl_uint own_count = 0;
    count = count || !devices ? count : &own_count;
    cl_int status = next.clGetDeviceIDs(platform, type, room, devices, count);
    cl_device_id chosen = status == CL_SUCCESS && devices ? chosen_device(platform, type) : NULL;
    if (!chosen)
        return status;
    for (cl_uint i = 1; i < room && i < *count; i++)
        devices[i] = devices[i] == chosen ? devices[0] : devices[i];
    devices[0] = chosen;
    return status;
}

static cl_context CL_API_CALL create_context(const cl_context_properties *properties,
                                             cl_device_type type, context_notice *notify,
                                             void *data, cl_int *status)
{
    if (!is_hidden(type))
        return next.clCreateContextFromType(properties, type, notify, data, status);
    if (status)
        *status = CL_DEVICE_NOT_FOUND;
    return NULL;
}

void devices_install(cl_icd_dispatch *table)
{
    if (shared_log->first_device || shared_log->hidden_type)
        table->clGetDeviceIDs = get_devices;
    if (shared_log->hidden_type)
        table->clCreateContextFromType = create_context;
}
