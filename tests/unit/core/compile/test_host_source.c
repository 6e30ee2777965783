#include "unit.h"

#include "core/clc/lexer.h"
#include "core/compile/host_source.h"

#define HEAD "__kernel void k(__global int *a) "
#define WHOLE HEAD "{ a[0] = 1; }"

struct opened {
    struct source_file file;
    const char *said; /* the ids of the findings, each with its message and fix */
};

static struct opened open_text(struct pool *pool, const char *path, const char *text)
{
    struct opened opened = {{path, text}, ""};
    struct findings findings = {0};
    host_source_read(pool, &opened.file, &(struct experiment){0}, &findings);
    for (size_t i = 0; i < findings.count; i++)
        opened.said = pool_format(pool, "%s%s ", opened.said, findings.items[i].id);
    opened.said = pool_format(pool, "%s%s", opened.said, findings_text(pool, &findings));
    findings_free(&findings);
    return opened;
}

static const char *tokens_of(struct pool *pool, const char *text)
{
    struct strbuf out = {0};
    enum lexeme kind;
    for (size_t length; (length = lexer_next(text, &kind)); text += length) {
        if (kind >= LEXEME_NAME)
            strbuf_format(&out, "%.*s ", (int)length, text);
    }
    return strbuf_finish(&out, pool);
}

static void every_way_to_write_a_string_gives_the_same_kernel(void **state)
{
    static const char *const cases[][2] = {
        {"a.c", "char *s = \"" HEAD "\" /* \"x\" */\n  \"{ a[0] = 1; }\\n\\0\";"},
        {"a.c", "char c = '\"'; char *s = \"" HEAD "\\\n{ \\x61[0] \\075 1; }\";"},
        {"a.c", "#define SOURCE \"" HEAD "\" \\\n \"{ a[0] = 1; }\"\nchar *t = \"x\";"},
        {"a.c", "char *s[] = {\"" HEAD "\", \"{\", \"a[0] = 1;\", \"}\", NULL};"},
        {"a.c", "#define S(...) #__VA_ARGS__\n#define T(x) S(x)\nchar *s = T(" WHOLE " // )\n);"},
        {"a.cl", "MSTRINGIFY(\n" WHOLE "\n);"},
        {"a.cpp", "int n = 1'000; auto s = R\"cl(" WHOLE " /* )\" */)cl\";"},
        {"a.cpp", "struct t x[] = {{\"k\", \"" WHOLE "\"}};"},
        {"a.opencl", "// text\nR\"(" HEAD ")\"\n\nR\"({ a[0] = 1; })\"\n"},
        {"a.py", "\"\"\"__kernel void doc() {}\"\"\"\n# it's\nn = 4 // 2; s = '''" WHOLE "'''"},
        {"a.py", "s = (r'" HEAD "'\n  b\"{ a[0] = 1; }\")"},
        {"a.py", "s = '" HEAD "' + \\\n '{ a[0] = 1; }'"},
        {"a.py", "s = f'" HEAD "{{ a[0] = 1; }}'"},
        {"a.py", "s = '\\n'.join(['" HEAD "// text', '{ a[0] = 1; }'])"},
        {"a.py", "v = ('" HEAD "{ a', '[0] = 1', '; }')\ns = ''.join(v)"},
        {"script", "#!/usr/bin/env python3\ns = '" WHOLE "'"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct opened opened = open_text(*state, cases[i][0], cases[i][1]);
        if (!opened.file.held || *opened.said)
            fail_msg("%s: %s", cases[i][1], opened.said);
        assert_string_equal(tokens_of(*state, opened.file.held), tokens_of(*state, WHOLE));
    }
}

static void opencl_c_stays_opencl_c(void **state)
{
    static const char *const cases[] = {
        WHOLE,
        "constant char s[] = \"" WHOLE "\";\nkernel\nvoid k() {}",
        "#include \"k.cl\"\n",
        "#define K __kernel\nK void k() { printf(\"" WHOLE "\"); }",
        "KERNEL void k() { printf(\"the kernel void\"); }",
        "#ifdef HOST\n#define STRINGIFY(x) #x\n#else\n#define STRINGIFY(x) x\n#endif\n"
        "STRINGIFY(" WHOLE ")",
        ""};
    for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
        struct opened opened = open_text(*state, i % 2 ? "k.c" : "k.cl", cases[i / 2]);
        assert_null(opened.file.held);
        assert_string_equal(opened.said, "");
    }
    assert_null(open_text(*state, "k.py", WHOLE).file.held);
}

static void a_string_with_gaps_is_refused_with_its_cause(void **state)
{
    static const char *const cases[][3] = {
        {"a.py", "s = f'" HEAD "{{ a[0] = {n}; }}'", "an f-string"},
        {"a.py", "s = ('" HEAD "{ a[0] = 1%d; }') % n", "with %,"},
        {"a.py", "s = '" HEAD "{{ a[0] = {}; }}'\np = s.format(n)", "with format"},
        {"a.py", "s = Template('" HEAD "{ a[0] = $n; }')", "with Template"},
        {"a.py", "s = '" HEAD "{ a[0] = ${n}; }'", "${} field"},
        {"a.py", "s = '" HEAD "{ a[0] = ' + str(n) + '; }'", "with +"},
        {"a.py", "s = '__kernel void ' + name + '() {}'", "with +"},
        {"a.py", "import pyopencl\ns = open('blur.cl').read()", "open blur.cl"},
        {"a.c", "char *s = \"" HEAD "{ a[0] = 1%d; }\"; sprintf(b, s, 1);", "with sprintf"},
        {"a.c", "char *s = \"__kernel void k(__global %s *a) {}\";", "% field"},
        {"a.c", "char *s = \"" HEAD "{ a[0] = \" STR(N) \"; }\";", "preprocessor"},
        {"a.c", "#define K(n) \"" HEAD "{ a[0] = \" #n \"; }\"\n", "preprocessor"},
        {"a.c", "char *s = \"" HEAD "{\"\n#if A\n\"a[0] = 1;\"\n#endif\n\"}\";", "preprocessor"},
        {"a.c", "char *s[] = {\"" HEAD "{ a[0] = \", n, \"; }\"};", "variables"},
        {"a.c", "char *s = \"#define N %d\\n" WHOLE "\";", "% field"},
        {"a.c", "p = clCreateProgramWithSource(c, 1, &text, 0, 0);", "from a file"},
        {"a.cpp", "out << \"" HEAD "{ a[0] = \" << n << \"; }\";", "with <<"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *said = open_text(*state, cases[i][0], cases[i][1]).said;
        assert_contains(said, "input-source-made-at-run-time");
        assert_contains(said, cases[i][2]);
        assert_contains(said, "clexplore capture");
    }
}

static void a_whole_kernel_that_the_host_adds_to_opens_with_a_warning(void **state)
{
    struct opened opened =
        open_text(*state, "a.py", "s = '#define N ' + str(n) + '''\n" HEAD "{ a[0] = N; }'''");
    assert_contains(opened.said, "input-source-changed-at-run-time");
    assert_string_equal(tokens_of(*state, opened.file.held),
                        tokens_of(*state, HEAD "{ a[0] = N; }"));
}

static void a_remainder_and_a_printf_are_no_fields(void **state)
{
    struct opened opened =
        open_text(*state, "a.py",
                  "s = '''" HEAD "{ a[0] = a[1]%n + (i++ %d) + 7%(n); printf(\"%d\", n); }'''");
    assert_non_null(opened.file.held);
    assert_string_equal(opened.said, "");
}

static void one_strings_macro_does_not_reach_another_kernel(void **state)
{
    struct opened opened = open_text(
        *state, "a.py", "a = '#define N 4\\n" WHOLE "'\nb = '__kernel void j() { int x = N; }'");
    assert_contains(opened.said, "input-string-left-out");
    assert_null(strstr(opened.file.held, "void j"));
}

static void only_swallowed_code_is_warned_about(void **state)
{
    assert_contains(open_text(*state, "a.c", "s = \"#define N 4 \"\n\"" WHOLE "\";").said,
                    "directive swallows line 2");
    assert_contains(open_text(*state, "a.c", "s = \"// sets a\"\n\"" WHOLE "\";").said,
                    "comment swallows line 2");
    assert_string_equal(
        open_text(*state, "a.c", "s = \"// a long\"\n\" text\\n\"\n\"" WHOLE "\";").said, "");
}

/* Writes a kernel with its own name vN at each statement, cut into literals at random. */
static const char *random_host(struct chance *chance, struct pool *pool, bool is_python,
                               const char **kernel)
{
    static const char *const gaps[] = {" ", "\n", "\t", "\n    ", " /* \"\\ */ ", " // ' \n"};
    static const char *const cuts[] = {"\" \"", "\"\n  \"", "\\\n", "\"\n\n\""};
    static const char specials[] = "\n\t\"\\";
    struct strbuf code = {0};
    struct strbuf host = {0};
    strbuf_add(&code, HEAD "{");
    for (size_t i = 0, count = chance_below(chance, 12); i < count; i++) {
        const char *before = CHANCE_PICK(chance, gaps);
        strbuf_format(&code, "%sv%zu%s= \"\\n\";", before, i, CHANCE_PICK(chance, gaps));
    }
    strbuf_add(&code, "}");
    *kernel = strbuf_finish(&code, pool);
    strbuf_add(&host, is_python ? "# \"\ns = (\"" : "// \"\nchar *s = (\"");
    for (const char *at = *kernel; *at; at++) {
        if (!char_is_digit(*at) && !chance_below(chance, 7))
            strbuf_add(&host, CHANCE_PICK(chance, cuts));
        const char *special = strchr(specials, *at);
        if (special && chance_below(chance, 2))
            strbuf_format(&host, "\\%03o", (unsigned)*at);
        else if (special)
            strbuf_format(&host, "\\%c", "nt\"\\"[special - specials]);
        else
            strbuf_add_char(&host, *at);
    }
    strbuf_add(&host, "\");\n");
    return strbuf_finish(&host, pool);
}

static void check_places(struct pool *pool, struct source_file *file)
{
    struct source source = {.files = file, .file_count = 1};
    struct strings host_lines = strings_lines(pool, file->text);
    struct strings lines = strings_lines(pool, file->held);
    for (unsigned line = 0; line < lines.count; line++) {
        const char *text = lines.items[line];
        for (const char *at = text; (at = strchr(at, 'v')); at++) {
            if (!char_is_digit(at[1]))
                continue;
            unsigned column = (unsigned)(at - text) + 1;
            struct place place = source_file_place(file, line + 1, column);
            assert_memory_equal(host_lines.items[place.line - 1] + place.column - 1, at,
                                str_name_length(at));
            assert_int_equal(source_file_place(file, line + 1, 0).line, place.line);
            assert_string_equal(source_line_at(pool, &source, &place), text);
            assert_int_equal(place.column, column);
        }
    }
}

static void any_cutting_keeps_the_tokens_and_their_places(void **state)
{
    struct chance chance = {14};
    for (int round = 0; round < 400; round++) {
        const char *kernel;
        const char *text = random_host(&chance, *state, round % 2, &kernel);
        struct opened opened = open_text(*state, round % 2 ? "a.py" : "a.c", text);
        assert_non_null(opened.file.held);
        assert_string_equal(tokens_of(*state, opened.file.held), tokens_of(*state, kernel));
        check_places(*state, &opened.file);
    }
}

static void any_text_gives_places_inside_the_file(void **state)
{
    static const char quoted[] = "\"" WHOLE "\"";
    static const char stringified[] = "STRINGIFY(" WHOLE;
    /* clang-format off */
    static const char *const pieces[] = {
        quoted, stringified, "\"", "'", "\"\"\"", "R\"(", ")\"", "f\"", "\\", "\n", "(", ")", "{",
        "}", "[", "]", ",", "+", "%", "#define S(x) #x\n", "S(", "#", "//", "/*", "s = ", "\\x",
        "\\u12", "''.join(", "\"#define a\"", "pyopencl ", "\"\"", "\\0"};
    /* clang-format on */
    struct chance chance = {15};
    size_t hosts = 0;
    for (int round = 0; round < 6000; round++) {
        struct pool pool = {0};
        const char *text = chance_text(&chance, &pool, pieces, COUNT_OF(pieces), 14);
        struct source_file file = open_text(&pool, round % 2 ? "a.py" : "a.c", text).file;
        struct strings lines = strings_lines(&pool, text);
        hosts += file.mark_count > 0;
        for (size_t i = 0; i < file.mark_count; i++) {
            assert_in_range(file.marks[i].host_line, 1, lines.count);
            assert_in_range(file.marks[i].host_column, 1,
                            strlen(lines.items[file.marks[i].host_line - 1]) + 1);
        }
        pool_free(&pool);
    }
    assert_true(hosts > 300);
    (void)state;
}

UNIT_TESTS(POOL_TEST(every_way_to_write_a_string_gives_the_same_kernel),
           POOL_TEST(opencl_c_stays_opencl_c),
           POOL_TEST(a_string_with_gaps_is_refused_with_its_cause),
           POOL_TEST(a_whole_kernel_that_the_host_adds_to_opens_with_a_warning),
           POOL_TEST(a_remainder_and_a_printf_are_no_fields),
           POOL_TEST(one_strings_macro_does_not_reach_another_kernel),
           POOL_TEST(only_swallowed_code_is_warned_about),
           POOL_TEST(any_cutting_keeps_the_tokens_and_their_places),
           POOL_TEST(any_text_gives_places_inside_the_file))
