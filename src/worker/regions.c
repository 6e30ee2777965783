/* The sub-buffers that `region.NAME` asks for. Each lives as long as the pass's buffers. */
#include "worker/execution.h"

#include <string.h>

struct sub_buffer {
    cl_mem whole, part;
    size_t region[2];
};

cl_mem regions_get(struct execution *execution, const struct binding *binding)
{
    cl_mem whole = execution->mems[binding->buffer];
    for (size_t i = 0; i < execution->sub_buffer_count; i++) {
        const struct sub_buffer *known = &execution->sub_buffers[i];
        if (known->whole == whole &&
            memcmp(known->region, binding->region, sizeof known->region) == 0)
            return known->part;
    }
    /* The buffer may itself be a sub-buffer between canary zones, and those cannot be nested. */
    cl_mem parent = NULL;
    size_t origin = 0;
    clGetMemObjectInfo(whole, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem), &parent, NULL);
    clGetMemObjectInfo(whole, CL_MEM_OFFSET, sizeof origin, &origin, NULL);
    cl_mem part;
    cl_int status;
    execution->worker->call_log.makes = "part";
    CREATE(execution->worker, part, status, clCreateSubBuffer,
           (parent ? parent : whole, 0, CL_BUFFER_CREATE_TYPE_REGION,
            &(cl_buffer_region){origin + binding->region[0], binding->region[1]}, &status),
           "%s, 0, CL_BUFFER_CREATE_TYPE_REGION, {%zu, %zu}, &status",
           execution->plan->buffers[binding->buffer].name, binding->region[0], binding->region[1]);
    if (!execution_check(execution, status, "clCreateSubBuffer", binding->argument))
        return NULL;
    *POOL_APPEND(&execution->scratch, execution->sub_buffers, execution->sub_buffer_count) =
        (struct sub_buffer){whole, part, {binding->region[0], binding->region[1]}};
    return part;
}

void regions_release(struct execution *execution)
{
    for (size_t i = 0; i < execution->sub_buffer_count; i++)
        CALL(execution->worker, clReleaseMemObject, (execution->sub_buffers[i].part), "part");
    execution->sub_buffers = NULL;
    execution->sub_buffer_count = 0;
}
