/* Reading compilers' binaries, listings and logs. */
#include "unit.h"

#include "core/assembly/assembly.h"
#include "core/assembly/registers.h"

/* The compiler got two lines of defines, and then this file. */
static const char text[] = "kernel void k(global int *a)\n{\n    a[0] = abs(a[1]);\n}\n";
static const struct source source = {.files = &(struct source_file){"dir/a.cl", text},
                                     .file_count = 1,
                                     .spans = &(struct source_span){3, 0, 1},
                                     .span_count = 1};

static const char ptx[] =
    ".version 8.0\n.target sm_90\n\n.entry k(\n)\n{\n\t.local .b8 depot[4];\n"
    "\t.loc\t2 5 3\n\tld.global.u32 %r1, [%rd1+4];\n"
    "\t.loc\t1 900 1, function_name $L__info_string0, inlined_at 2 5 9\n\tabs.s32 %r2, %r1;\n"
    "\t.loc\t2 6 1\n\tret;\n\n}\n\t.file\t1 \"/usr/cl_kernel.h\"\n\t.file\t2 \"/home/<kernel>\"\n"
    "\t.section\t.debug_str\n\t{\n$L__info_string0:\n.b8 97,0\n\t}\n";

static const char llvm[] =
    "; ModuleID = 'x'\ndefine void @k(ptr %a) #1 !dbg !2 {\n"
    "  call void @llvm.dbg.value(metadata ptr %a), !dbg !5\n"
    "  %1 = call i32 @abs(i32 1), !dbg !6, !tbaa !9\n  ret void\n}\n\nattributes #1 = { }\n"
    "!1 = !DIFile(filename: \"cache/tempfile_x.cl\", directory: \"/a/b\")\n"
    "!2 = distinct !DISubprogram(name: \"k\", scope: !1, file: !1, line: 3)\n"
    "!3 = !DIFile(filename: \"opencl-c.h\", directory: \"/tempfile\")\n"
    "!4 = distinct !DISubprogram(name: \"abs\", scope: !3, file: !3, line: 4)\n"
    "!5 = !DILocation(line: 5, column: 3, scope: !2)\n"
    "!6 = !DILocation(line: 4, column: 1, scope: !4, inlinedAt: !5)\n";

static const char native[] =
    "\nx: file format elf64-x86-64\n\n0000000000001000 <_pocl_kernel_k_workgroup>:\n    "
    "1000:\tnop\n\n"
    "0000000000001010 <_pocl_kernel_k>:\n_pocl_kernel_k():\n"
    "/c/tempfile_x.cl:5 (discriminator 1)\n    1010:\tneg %eax\n/usr/x.h:4\n    1012:\tret\n";

static const char log_text[] =
    "ptxas info    : 0 bytes gmem\n"
    "ptxas info    : Compiling entry function 'k2' for 'sm_90'\n"
    "ptxas info    : Function properties for k2\n"
    "ptxas         .     96 bytes stack frame, 88 bytes spill stores, 120 bytes spill loads\n"
    "ptxas info    : Used 255 registers, used 1 barriers, 96 bytes cumulative stack size\n"
    "ptxas info    : Function properties for helper\n"
    "    8 bytes stack frame, 4 bytes spill stores, 4 bytes spill loads\n"
    "ptxas info    : Compiling entry function 'k' for 'sm_90'\n"
    "ptxas info    : Function properties for k\n"
    "    0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads\n"
    "ptxas info    : Used 10 registers, 368 bytes cmem[0]\n";

static const char pocl[] = "poclbin\0..\x0b\0\0\0/program.bc\x05\0\0\0BC\xc0\xde!"
                           "..\x0d\0\0\0/k/0-0-0/k.so\x04\0\0\0\177ELF";

static const char *read_as_text(struct pool *pool, enum code_kind kind, const char *input)
{
    struct assembly listing = assembly_read(pool, kind, input, &source);
    return assembly_text(pool, &listing);
}

static void ptx_gets_the_lines_of_the_users_file(void **state)
{
    assert_string_equal(read_as_text(*state, CODE_PTX, ptx),
                        ".version 8.0\n.target sm_90\n\n.entry k(\n)\n{\n  .local .b8 depot[4];\n"
                        "// a.cl:3  a[0] = abs(a[1]);\n  ld.global.u32 %r1, [%rd1+4];\n"
                        "  abs.s32 %r2, %r1;\n// a.cl:4  }\n  ret;\n}\n");
}

static void code_from_a_compilers_header_belongs_to_the_line_that_calls_it(void **state)
{
    assert_string_equal(read_as_text(*state, CODE_LLVM, llvm),
                        "define void @k(ptr %a) #1 {\n; a.cl:3  a[0] = abs(a[1]);\n"
                        "  %1 = call i32 @abs(i32 1)\n  ret void\n}\n");
}

static void native_code_shows_one_copy_of_a_kernel(void **state)
{
    struct assembly listing = assembly_read(*state, CODE_NATIVE, native, &source);
    assert_string_equal(assembly_text(*state, &listing),
                        "<_pocl_kernel_k>:\n# a.cl:3  a[0] = abs(a[1]);\n"
                        "1010:  neg %eax\n1012:  ret\n");
    assert_int_equal(listing.lines[2].line, 3);
    assert_int_equal(listing.lines[3].line, 0);
}

static void each_kernel_has_its_own_registers_and_spills(void **state)
{
    (void)state;
    struct register_use small = registers_from_log(log_text, "k");
    struct register_use large = registers_from_log(log_text, "k2");
    assert_true(small.is_known && small.registers == 10 && small.spill_bytes == 0);
    assert_true(large.is_known && large.registers == 255 && large.spill_bytes == 88);
    assert_false(registers_from_log(log_text, "helper").is_known);
    assert_false(registers_from_log("", "k").is_known);
}

static void a_binary_is_known_by_its_contents(void **state)
{
    static const char rusticl[] = "\1\0\0\0\x10\0\0\0\4\0\0\0\x03\x02\x23\x07............extra";
    struct binary_parts parts = binary_split(*state, pocl, sizeof pocl - 1);
    assert_int_equal(parts.count, 2);
    assert_true(parts.items[0].kind == CODE_LLVM && parts.items[0].size == 5);
    assert_string_equal(parts.items[1].variant, "0-0-0");
    parts = binary_split(*state, rusticl, sizeof rusticl - 1);
    assert_true(parts.items[0].kind == CODE_SPIRV && parts.items[0].size == 16);
    assert_int_equal(binary_split(*state, ptx, sizeof ptx).items[0].size, strlen(ptx));
    assert_int_equal(binary_split(*state, "unknown", 7).count, 0);
}

static void damaged_input_gives_only_parts_and_lines_that_exist(void **state)
{
    const char *const samples[CODE_KIND_COUNT] = {ptx, llvm, llvm, native};
    struct chance chance = {13};
    for (int round = 0; round < 1000; round++) {
        size_t size = sizeof pocl - 1;
        const char *bytes = chance_mutate(&chance, *state, pocl, &size);
        struct binary_parts parts = binary_split(*state, bytes, size);
        for (size_t i = 0; i < parts.count; i++)
            assert_true(parts.items[i].bytes + parts.items[i].size <= bytes + size);
        enum code_kind kind = (enum code_kind)chance_below(&chance, CODE_KIND_COUNT);
        struct assembly listing = assembly_read(
            *state, kind, chance_mutate_text(&chance, *state, samples[kind]), &source);
        for (size_t i = 0; i < listing.count; i++)
            assert_true(listing.lines[i].line <= 4);
        registers_from_log(chance_mutate_text(&chance, *state, log_text), "k");
    }
}

UNIT_TESTS(POOL_TEST(ptx_gets_the_lines_of_the_users_file),
           POOL_TEST(code_from_a_compilers_header_belongs_to_the_line_that_calls_it),
           POOL_TEST(native_code_shows_one_copy_of_a_kernel),
           POOL_TEST(each_kernel_has_its_own_registers_and_spills),
           POOL_TEST(a_binary_is_known_by_its_contents),
           POOL_TEST(damaged_input_gives_only_parts_and_lines_that_exist))
