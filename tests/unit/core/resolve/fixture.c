#include "fixture.h"

static void add_property(struct pool *pool, struct device *device, uint32_t code, const void *bytes,
                         size_t size)
{
    struct property *property =
        POOL_APPEND(pool, device->properties.items, device->properties.count);
    *property = (struct property){.bytes = pool_copy(pool, bytes, size, 1), .size = size};
    while (property_table[property->row].code != code)
        property->row++;
}

static struct device *made_up_device(struct pool *pool)
{
    static const uint64_t numbers[][2] = {
        {CL_DEVICE_MAX_WORK_GROUP_SIZE, 256},       {CL_DEVICE_ADDRESS_BITS, 32},
        {CL_DEVICE_GLOBAL_MEM_SIZE, 1 << 20},       {CL_DEVICE_MAX_MEM_ALLOC_SIZE, 1 << 19},
        {CL_DEVICE_LOCAL_MEM_SIZE, 4096},           {CL_DEVICE_MAX_CONSTANT_ARGS, 1},
        {CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, 4096}, {CL_DEVICE_IMAGE_SUPPORT, 1},
        {CL_DEVICE_IMAGE2D_MAX_WIDTH, 128},         {CL_DEVICE_IMAGE2D_MAX_HEIGHT, 128}};
    static const size_t item_sizes[] = {256, 256, 64};
    struct device *device = pool_alloc(pool, 1, sizeof *device);
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        add_property(pool, device, (uint32_t)numbers[i][0], &numbers[i][1], sizeof(uint64_t));
    add_property(pool, device, CL_DEVICE_MAX_WORK_ITEM_SIZES, item_sizes, sizeof item_sizes);
    return device;
}

/* Reads "global const float *a" as a driver would. */
static struct argument made_up_argument(struct pool *pool, const char *text)
{
    static const char *const kind_words[ARGUMENT_KIND_COUNT] = {
        "", "sampler_t", "queue_t", "local", "global", "constant", "image2d_t", "image3d_t"};
    static struct component body[] = {
        {"id", SCALAR_INT, 0}, {"at.x", SCALAR_FLOAT, 8}, {"at.y", SCALAR_FLOAT, 12}};
    struct strings words = strings_split(pool, str_replace_all(pool, text, "__", ""), " *\n");
    struct argument argument = {.name = words.items[words.count - 1],
                                .declared = words.items[words.count - 2],
                                .write_only = strings_has(&words, "write_only")};
    for (enum argument_kind kind = 0; kind < ARGUMENT_KIND_COUNT; kind++) {
        if (strings_has(&words, kind_words[kind]))
            argument.kind = kind;
    }
    argument.read_only = strings_has(&words, "const") || strings_has(&words, "read_only") ||
                         argument.kind == ARGUMENT_CONSTANT;
    if (str_ends(argument.declared, "_t") || str_equal(argument.declared, "void"))
        argument.type.name = "";
    else if (!type_from_name(pool, argument.declared, &argument.type))
        argument.type = (struct type){argument.declared, 16, true, body, COUNT_OF(body)};
    return argument;
}

static struct program made_up_program(const char *source)
{
    struct program program = {0};
    struct pool *pool = &program.pool;
    while ((source = strstr(source, "kernel void "))) {
        source += strlen("kernel void ");
        struct kernel *kernel = POOL_APPEND(pool, program.kernels, program.kernel_count);
        kernel->name = pool_slice(pool, source, str_name_length(source));
        source = strchr(source, '(') + 1;
        struct strings list =
            strings_split(pool, pool_slice(pool, source, strcspn(source, ")")), ",");
        for (size_t i = 0; i < list.count; i++)
            *POOL_APPEND(pool, kernel->arguments, kernel->argument_count) =
                made_up_argument(pool, list.items[i]);
    }
    return program;
}

static struct shape measure(void *context, const char *path, const struct type *type,
                            struct findings *findings)
{
    (void)context, (void)path, (void)type, (void)findings;
    return (struct shape){2, {6, 4, 1}};
}

static void clear(struct fixture *fixture)
{
    experiment_free(&fixture->experiment);
    outline_free(&fixture->outline);
    program_free(&fixture->program);
    plan_free(&fixture->plan);
    findings_free(&fixture->findings);
    pool_free(&fixture->pool);
}

int fixture_set_up(void **state)
{
    *state = test_calloc(1, sizeof(struct fixture));
    return 0;
}

int fixture_tear_down(void **state)
{
    clear(*state);
    test_free(*state);
    return 0;
}

const struct plan *fixture_resolve(struct fixture *fixture, const char *source,
                                   const char *settings)
{
    static struct source_file file = {.path = "k.cl"};
    static struct source_span span = {1, 0, 1};
    static const struct source compiled = {
        .files = &file, .file_count = 1, .spans = &span, .span_count = 1};
    static const struct devices no_others;
    clear(fixture);
    fixture->experiment = experiment_for_source(file.path);
    struct strings assignments = strings_split(&fixture->pool, settings, ";");
    for (size_t i = 0; i < assignments.count; i++)
        assert_true(
            experiment_assign(&fixture->experiment, assignments.items[i], &fixture->findings));
    fixture->outline = outline_scan(source, "");
    fixture->program = made_up_program(source);
    fixture->input = (struct resolve_input){.experiment = &fixture->experiment,
                                            .source = &compiled,
                                            .outline = &fixture->outline,
                                            .program = &fixture->program,
                                            .device = made_up_device(&fixture->pool),
                                            .devices = &no_others,
                                            .measure = measure};
    return fixture_resolve_again(fixture);
}

const struct plan *fixture_resolve_again(struct fixture *fixture)
{
    plan_free(&fixture->plan);
    findings_free(&fixture->findings);
    fixture->plan = resolve(&fixture->input, &fixture->findings);
    return &fixture->plan;
}

const char *fixture_findings(struct fixture *fixture)
{
    struct strings all = {0};
    for (size_t i = 0; i < fixture->findings.count; i++) {
        const struct finding *finding = &fixture->findings.items[i];
        strings_add(&fixture->pool, &all,
                    finding->place.field
                        ? pool_format(&fixture->pool, "%s %s", finding->id, finding->place.field)
                        : finding->id);
    }
    return strings_join(&fixture->pool, &all, "; ");
}
