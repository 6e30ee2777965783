// Names that are fine in OpenCL C, and keywords, macros or the program's own names on the host.
typedef struct {
    int errno, stdin, EOF, padding, _Exit, cl_int;
    char a_b;
    struct inner { int b; } a;
} type;

__kernel void main(__global int *status, __global int *Status, __global int *queue,
                   __global type *context, __global int *errno, __global int *stdout, int n, int N,
                   int event, type check, int cost$, int größe)
{
    size_t i = get_global_id(0);
    status[i] = n, Status[i] = N, queue[i] += event, errno[i] = check.EOF, stdout[i] = check.a.b;
    context[i].errno += check.padding + cost$ + größe;
}

__kernel void main_kernel(__global char *program, __global const char *device)
{
    program[get_global_id(0)] = device[get_global_id(0)];
}
