#include "engine/jobs/disassembly.h"

#include "engine/platform/packages.h"

#include <limits.h>
#include <string.h>

#define ANY_LOCAL_SIZE "0-0-0"

/* PoCL compiles a kernel again for each local size. This is its name for the step's version. */
static struct label pocl_variant(const struct plan_step *step)
{
    const size_t *local = step->range.local.extent, *global = step->range.global.extent;
    if (!step->range.local.rank)
        return label_format(ANY_LOCAL_SIZE);
    return label_format("%zu-%zu-%zu%s%s", local[0], local[1], local[2],
                        ndrange_has_offset(&step->range) ? "" : "-goffs0",
                        MAX(global[0], MAX(global[1], global[2])) < USHRT_MAX ? "-smallgrid" : "");
}

static void build_with_lines(struct disassembly *work)
{
    struct pool *pool = &work->job.pool;
    const struct device *device = runner_device(work->planner);
    struct strings environment = {0}, variants = {0};
    struct findings repeated = {0};
    work->plan = runner_resolve(work->planner, &work->experiment, &repeated);
    findings_free(&repeated);
    runner_stop_worker(work->planner);
    work->options.binary_options = ""; /* rusticl 22 crashes with -g, and Oclgrind needs none */
    if (device_is_pocl(device)) {
        work->options.binary_options = "-g";
        for (size_t i = 0; i < work->plan.step_count; i++)
            strings_add_once(pool, &variants,
                             pool_text(pool, pocl_variant(&work->plan.steps[i]).text));
        strings_add(
            pool, &environment,
            pool_format(pool, "POCL_BINARY_SPECIALIZE_WG=%s", strings_join(pool, &variants, ",")));
    } else if (str_contains_nocase(device->platform->name, "NVIDIA")) {
        work->options.binary_options = "-nv-line-info -cl-nv-verbose";
        strings_add(pool, &environment, "CUDA_CACHE_DISABLE=1"); /* a cached build logs nothing */
    }
    work->builder = runner_create(job_as_parent(&work->job), device, &environment);
    runner_start(work->builder, &work->experiment, &work->options);
}

static bool has_variant(const struct binary_parts *parts, const struct plan_step *step)
{
    for (size_t i = 0; i < parts->count; i++) {
        if (str_equal(parts->items[i].kernel, step->kernel) &&
            str_equal(parts->items[i].variant, pocl_variant(step).text))
            return true;
    }
    return false;
}

/* The step that runs this native code, or NULL. PoCL's binary has all that its cache holds. */
static const struct plan_step *step_of(const struct plan *plan, const struct binary_parts *parts,
                                       const struct binary_part *part)
{
    for (const struct plan_step *step = plan->steps; step < plan->steps + plan->step_count;
         step++) {
        if (str_equal(part->kernel, step->kernel) &&
            str_equal(part->variant,
                      has_variant(parts, step) ? pocl_variant(step).text : ANY_LOCAL_SIZE))
            return step;
    }
    return NULL;
}

static void take_binary(struct disassembly *work, const struct program *program)
{
    struct pool *pool = &work->job.pool;
    struct binary_parts all = binary_split(pool, program->binary, program->binary_size);
    for (size_t i = 0; i < all.count; i++) {
        if (!all.items[i].kernel || step_of(&work->plan, &all, &all.items[i]))
            *POOL_APPEND(pool, work->parts.items, work->parts.count) = all.items[i];
    }
    if (!all.count)
        findings_add(&work->job.findings, "driver-binary-unknown", SEVERITY_ERROR, NOWHERE,
                     "the driver's binary (%s) is not PTX, LLVM bitcode, SPIR-V or an ELF file, so "
                     "it cannot be shown",
                     units_bytes(program->binary_size).text);
    struct strings seen = {0};
    for (size_t i = 0; i < work->plan.step_count; i++) {
        const char *kernel = work->plan.steps[i].kernel;
        struct register_use use = registers_from_log(program->log, kernel);
        if (use.is_known && !strings_has(&seen, kernel))
            *POOL_APPEND(pool, work->kernels, work->kernel_count) =
                (struct kernel_registers){kernel_shown_name(kernel), use};
        strings_add(pool, &seen, kernel);
    }
}

static void add_listing(struct disassembly *work, const struct binary_part *part, const char *text)
{
    struct pool *pool = &work->job.pool;
    struct assembly listing =
        assembly_read(pool, part->kind, text, &runner_good_build(work->builder)->source);
    const struct plan_step *step = step_of(&work->plan, &work->parts, part);
    if (step)
        listing.title = pool_format(
            pool, "%s of %s, for %s", listing.title, kernel_shown_name(step->kernel),
            str_equal(part->variant, ANY_LOCAL_SIZE)
                ? "any local size"
                : label_format("groups of %s", shape_text(&step->range.local).text).text);
    *POOL_APPEND(pool, work->listings, work->listing_count) = listing;
}

/* A pattern for the source's own functions, by each name that the compiler may give them. */
static const char *own_functions(struct disassembly *work)
{
    const struct compilation *build = runner_good_build(work->builder);
    struct strbuf names = {0};
    for (size_t i = 0; i < build->program.kernel_count; i++)
        strbuf_format(&names, "%s%s", i ? "|" : "", build->program.kernels[i].name);
    for (size_t i = 0; i < build->outline.function_count; i++) {
        const char *name = build->outline.functions[i].name;
        strbuf_format(&names, "|(" POCL_PREFIX ")?%s|_Z%zu%s.*", name, strlen(name), name);
    }
    return strbuf_finish(&names, &work->job.pool);
}

/* NULL when there is no other to try. LLVM's tools cannot read a later version's bitcode, so the
 * same version comes first. llvm-dis would print PoCL's whole library too, and drop all source
 * lines because it finds a fault in that library. */
static const char *command_for(struct disassembly *work, size_t attempt)
{
    const struct binary_part *part = &work->parts.items[work->part];
    unsigned version = part->kind == CODE_LLVM ? binary_llvm_version(part) : 0;
    if (attempt > (version != 0))
        return NULL;
    if (part->kind == CODE_LLVM)
        return pool_format(&work->job.pool, "llvm-extract%s -S --rfunc=^(%s)$ -o - -",
                           version && !attempt ? label_format("-%u", version).text : "",
                           own_functions(work));
    return part->kind == CODE_SPIRV ? "spirv-dis --no-indent -"
                                    : "objdump -dl --no-show-raw-insn /dev/stdin";
}

static void report_tool(struct disassembly *work, const struct binary_part *part)
{
    struct pool *pool = &work->job.pool;
    const struct tool *tool = work->tool;
    struct findings own = {0};
    if (tool->is_missing)
        findings_add(&own, "driver-tool-missing", SEVERITY_WARNING, NOWHERE,
                     "the %s cannot be shown, because %s is not installed",
                     code_kind_title(part->kind), tool->name);
    else
        findings_add(&own, "driver-tool-failed", SEVERITY_WARNING, NOWHERE,
                     "the %s cannot be shown, because %s failed: %s", code_kind_title(part->kind),
                     tool->name, tool->why_not);
    if (part->kind == CODE_LLVM)
        findings_suggest(&own, packages_install_llvm(pool, binary_llvm_version(part)));
    else if (tool->is_missing)
        findings_suggest(&own, packages_install(pool, part->kind == CODE_SPIRV ? PACKAGE_SPIRV_TOOLS
                                                                               : PACKAGE_BINUTILS));
    findings_merge(&work->job.findings, &own);
    findings_free(&own);
}

static void take_tool_output(struct disassembly *work)
{
    const struct binary_part *part = &work->parts.items[work->part];
    bool tries_again = !work->tool->output && command_for(work, work->attempt + 1);
    if (work->tool->output)
        add_listing(work, part, work->tool->output);
    else if (!tries_again)
        report_tool(work, part);
    work->attempt = tries_again ? work->attempt + 1 : 0;
    work->part += !tries_again;
    job_free(&work->tool->job);
    work->tool = NULL;
}

static void read_next_part(struct disassembly *work)
{
    struct job *job = &work->job;
    for (; work->part < work->parts.count; work->part++) {
        const struct binary_part *part = &work->parts.items[work->part];
        if (part->kind != CODE_PTX) {
            work->tool = tool_start(job_as_parent(job), command_for(work, work->attempt),
                                    part->bytes, part->size);
            return;
        }
        add_listing(work, part, pool_slice(&job->pool, part->bytes, part->size));
    }
    for (size_t i = 0; !work->listing_count && i < job->findings.count; i++) {
        if (str_starts(job->findings.items[i].id, "driver-tool-"))
            job->findings.items[i].severity = SEVERITY_ERROR;
    }
    job_finish(job);
}

static void start(struct job *job)
{
    struct disassembly *work = (struct disassembly *)job;
    runner_start(work->planner, &work->experiment, &work->options);
}

static void advance(struct job *job)
{
    struct disassembly *work = (struct disassembly *)job;
    if (work->tool) {
        take_tool_output(work);
        read_next_part(work);
        return;
    }
    struct attempt build = runner_attempt(work->builder ? work->builder : work->planner);
    if (!work->builder || build.error)
        findings_merge(&job->findings, build.findings);
    if (build.error) {
        job_finish(job);
    } else if (!work->builder) {
        build_with_lines(work);
    } else {
        runner_stop_worker(work->builder);
        take_binary(work, &runner_good_build(work->builder)->program);
        read_next_part(work);
    }
}

static struct label progress(const struct job *job)
{
    return label_format("%s", ((const struct disassembly *)job)->tool ? "disassembling"
                                                                      : "compiling the listing");
}

static void release(struct job *job)
{
    struct disassembly *work = (struct disassembly *)job;
    experiment_free(&work->experiment);
    plan_free(&work->plan);
}

const struct job_type disassembly_type = {JOB_UNTIMED,          .has_own_pane = true,
                                          .start = start,       .advance = advance,
                                          .progress = progress, .release = release};

struct disassembly *disassembly_start(struct job_owner owner, const struct device *device,
                                      const struct experiment *experiment,
                                      const struct run_options *options)
{
    struct disassembly *work = job_create(sizeof *work, &disassembly_type, owner);
    work->experiment = experiment_copy(experiment);
    work->options = *options;
    work->options.build_only = true;
    work->planner = runner_create(job_as_parent(&work->job), device, NULL);
    job_start(&work->job);
    return work;
}

const char *kernel_registers_text(struct pool *pool, const struct kernel_registers *kernel)
{
    const struct register_use *use = &kernel->use;
    return pool_format(
        pool, "%s: %s register%s for each work-item, %s", kernel->kernel,
        units_count(use->registers).text, plural(use->registers),
        use->spill_bytes
            ? label_format("%s bytes spilled to memory", units_count(use->spill_bytes).text).text
            : "no spills");
}
