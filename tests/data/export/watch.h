/* Put into an exported host.c after its includes, with each OpenCL call defined as one of the macros
 * below. It logs the calls and allocations to stderr, and makes call number $FAIL_AT fail. */
static bool fails(const char *call)
{
    static int calls;
    bool now = ++calls == atoi(getenv("FAIL_AT"));
    fprintf(stderr, "@%s %s\n", now ? "fail" : "call", call);
    return now;
}

static void note(bool happened, const char *what)
{
    if (happened)
        fprintf(stderr, "@%s\n", what);
}

#define GIVES_STATUS(call, ...)                                                                    \
    (fails(#call) ? CL_OUT_OF_HOST_MEMORY                                                          \
                  : (note(strstr(#call, "Enqueue") && strstr(#__VA_ARGS__, "&event"), "new Event"), \
                     call(__VA_ARGS__)))
#define GIVES_POINTER(call, ...)                                                                   \
    (fails(#call) ? (status = CL_OUT_OF_HOST_MEMORY, NULL) : call(__VA_ARGS__))
#define RELEASES(call, object) (call(object), fails(#call) ? CL_OUT_OF_HOST_MEMORY : CL_SUCCESS)

#define allocate_zeros(size) (note(true, "new memory"), allocate_zeros(size))
#define read_text(path) (note(true, "new memory"), read_text(path))
#define free(memory) (note(memory != NULL, "free memory"), free(memory))
