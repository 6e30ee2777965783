/* Program-scope variables keep their values from one launch to the next, and OpenCL has no call
 * that resets them. So each pass gets a new copy of the program. */
#include "worker/execution.h"

static bool renew_kernel(struct execution *execution, cl_program program, cl_kernel *kernel)
{
    char name[1024] = {0};
    cl_int status;
    clGetKernelInfo(*kernel, CL_KERNEL_FUNCTION_NAME, sizeof name - 1, name, NULL);
    cl_kernel renewed = clCreateKernel(program, name, &status);
    if (!execution_check(execution, status, "clCreateKernel", name))
        return false;
    clReleaseKernel(*kernel);
    *kernel = renewed;
    return true;
}

bool variables_reset(struct execution *execution)
{
    struct worker_state *worker = execution->worker;
    if (!worker->has_variables || !worker->renewals++)
        return true;
    worker_state_report(worker, PHASE_BUILD, 0, -1);
    /* On PoCL, programs with the same code share one loaded library, and with it the variables. */
    const char *text = pool_format(&execution->scratch, "%s\n\ntypedef int clx_copy%zu;\n",
                                   execution->partial_text ? execution->partial_text : worker->text,
                                   worker->renewals);
    cl_int status;
    cl_program program = clCreateProgramWithSource(worker->context, 1, &text, NULL, &status);
    if (program)
        status = OWN_CALL(worker, clBuildProgram,
                          (program, 1, &worker->id, worker->options, NULL, NULL));
    bool done = execution_check(execution, status, "clBuildProgram", "a new copy of the program");
    if (execution->partial_text)
        done = done && renew_kernel(execution, program, &worker->partial);
    for (size_t i = 0; done && !execution->partial_text && i < worker->program.kernel_count; i++)
        done = renew_kernel(execution, program, &worker->kernels[i]);
    if (program)
        clReleaseProgram(program);
    return done;
}

bool variables_allow_start(struct execution *execution)
{
    return !execution->worker->has_variables || !execution->plan->start.launches ||
           findings_input_error(
               &execution->result.findings, "input-cannot-resume", NOWHERE,
               "this launch cannot run by itself: it would not see what the earlier "
               "ones left in the program-scope or static variables");
}

void variables_warn_if_unshared(struct execution *execution)
{
    const struct plan *plan = execution->plan;
    if (!execution->worker->has_variables || !device_is_pocl(execution->worker->device))
        return;
    for (size_t step = 1; step < plan->step_count; step++) {
        if (str_equal(plan->steps[step].kernel, plan->steps[0].kernel))
            continue;
        findings_add(&execution->result.findings, "driver-variables-not-shared", SEVERITY_WARNING,
                     NOWHERE,
                     "PoCL may give each kernel its own copy of a program-scope variable, so one "
                     "kernel may not see what another wrote");
        findings_fix(&execution->result.findings,
                     "if the kernels share a value, pass it in a __global buffer");
        return;
    }
}
