#include "core/clc/usage.h"

#include <stdlib.h>
#include <string.h>

enum { RANK_LIMIT = 3, BRACKET_LIMIT = 32, STRIDE_LIMIT = 1024 };

/* What is known of an integer expression. */
struct range {
    unsigned rank;
    unsigned axes;               /* a bit for each dimension whose id it comes from */
    size_t constant;             /* its value, if that is known and positive */
    size_t stride, local_stride; /* the factor on a global and on a local id; 0 without one */
};

struct scan {
    struct pool *pool;
    const struct outline *outline;
    const struct tokens *tokens;
    struct usage usage;
    struct name_map buffers, integers; /* to the usage of each such argument */
    struct name_map variables;         /* to the range of each */
    struct name_map visited;           /* functions */
    char pixel;
};

/* "numBodies" and "NUM_BODIES" both have the words num and bodies. */
static bool name_has_word(const char *name, const char *words)
{
    struct pool scratch = {0};
    struct strbuf spaced = {0};
    for (const char *at = name; *at; at++) {
        if (at > name && *at >= 'A' && *at <= 'Z' && at[-1] >= 'a' && at[-1] <= 'z')
            strbuf_add_char(&spaced, ' ');
        strbuf_add_char(&spaced, *at);
    }
    const char *lower = str_lower(&scratch, strbuf_finish(&spaced, &scratch));
    struct strings own = strings_split(&scratch, lower, " _.[]0123456789");
    bool found = false;
    for (size_t i = 0; i < own.count; i++)
        found |= str_among(own.items[i], words);
    pool_free(&scratch);
    return found;
}

enum role role_of_name(const char *name)
{
    static const struct {
        enum role role;
        const char *words;
    } rules[] = {
        {ROLE_OFFSET,
         "offset offsets offs off ofs start begin first base origin skip pad padding min lo low"},
        {ROLE_ITERATIONS, "iter iters niter niters iteration iterations maxiter repeat repeats "
                          "reps rounds passes loops steps nsteps"},
        {ROLE_RADIUS, "radius rad halo border filter mask window win kernel ksize taps channels"},
        {ROLE_STEP, "inc incx incy stage pass level shift bit bits log"},
        {ROLE_BLOCK, "block blk blksz blocksize tile tilesize ts local wg wgs lws workgroup group"},
        {ROLE_SIZE, "n m w h nx ny nz size sz count cnt len length width height depth rows cols "
                    "columns num number total dim dims "
                    "lda ldb ldc pitch elements"},
    };
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        if (name_has_word(name, rules[i].words))
            return rules[i].role;
    }
    return ROLE_UNKNOWN;
}

int axis_of_name(const char *name)
{
    static const char *const words[] = {"width w nx cols columns x", "height h ny rows y",
                                        "depth nz z"};
    for (int axis = 0; axis < 3; axis++) {
        if (name_has_word(name, words[axis]))
            return axis;
    }
    return NO_AXIS;
}

static struct argument_usage *argument_at(const struct scan *scan, size_t at, bool buffer)
{
    if (tokens_among(scan->tokens, at - 1, ". ->"))
        return NULL;
    return name_map_get(buffer ? &scan->buffers : &scan->integers, tokens_text(scan->tokens, at));
}

static struct range *variable_at(const struct scan *scan, size_t at)
{
    return name_map_get(&scan->variables, tokens_text(scan->tokens, at));
}

static struct range wider(struct range a, struct range b)
{
    return (struct range){.rank = MAX(a.rank, b.rank),
                          .axes = a.axes | b.axes,
                          .stride = MAX(a.stride, b.stride),
                          .local_stride = MAX(a.local_stride, b.local_stride)};
}

static struct range product(struct range a, struct range b)
{
    struct range range = wider(a, b);
    size_t factor = MAX(MAX(a.constant, b.constant), 1);
    range.rank = MIN(a.rank + b.rank, RANK_LIMIT);
    range.constant = MIN(a.constant * b.constant, STRIDE_LIMIT);
    /* A row's length, as in `y * 640 + x`, is no stride between neighbours. */
    range.stride = range.axes & 1 ? MIN(range.stride * factor, STRIDE_LIMIT) : range.stride;
    range.local_stride = MIN(range.local_stride * factor, STRIDE_LIMIT);
    return range;
}

static void widen_variable(struct scan *scan, const char *name, struct range range)
{
    struct range *variable = name_map_get(&scan->variables, name);
    if (variable)
        *variable = wider(*variable, range);
    else
        name_map_set(scan->pool, &scan->variables, name,
                     pool_copy(scan->pool, &range, 1, sizeof range));
}

int usage_asked_axis(const struct tokens *tokens, size_t at)
{
    int64_t axis = tokens_bracketed_count(tokens, at + 1);
    return axis < 3 ? (int)axis : NO_AXIS;
}

static struct range range_of(struct scan *scan, size_t from, size_t to, unsigned depth);

static struct range range_of_call(struct scan *scan, size_t at, size_t end, unsigned depth)
{
    const char *name = tokens_text(scan->tokens, at);
    if (str_among(name, "get_global_id get_group_id")) {
        int axis = usage_asked_axis(scan->tokens, at);
        bool is_global_x = str_equal(name, "get_global_id") && axis == 0;
        return (struct range){.rank = 1, .axes = 1U << MAX(axis, 0), .stride = is_global_x};
    }
    if (str_equal(name, "get_local_id"))
        return (struct range){.local_stride = 1};
    if (str_among(name, "get_global_size get_num_groups"))
        return (struct range){.rank = 1};
    if (!str_among(name, "mul24 mad24"))
        return range_of(scan, at + 2, end, depth + 1);
    size_t first = tokens_find(scan->tokens, at + 2, end, ",");
    size_t second = tokens_find(scan->tokens, first + 1, end, ",");
    return wider(product(range_of(scan, at + 2, first, depth + 1),
                         range_of(scan, first + 1, second, depth + 1)),
                 range_of(scan, second + 1, end, depth + 1));
}

/* One operand of a product: a name, a call, a bracket or an element, with any casts before it. */
static struct range range_of_factor(struct scan *scan, size_t from, size_t to, unsigned depth)
{
    struct range range = {0};
    struct number value;
    if (to > from && scan->tokens->items[to - 1].kind != LEXEME_NAME &&
        tokens_value(scan->tokens, from, to, &value) && value.kind == NUMBER_INTEGER)
        return (struct range){.constant = (size_t)MIN(value.bits, STRIDE_LIMIT)};
    for (size_t at = from; at < to; at++) {
        const struct range *variable = variable_at(scan, at);
        const struct argument_usage *argument = argument_at(scan, at, false);
        bool is_name = tokens_is_name(scan->tokens, at);
        size_t opening = at + is_name;
        bool is_call = opening < to && tokens_is(scan->tokens, opening, "(");
        if (is_call || (opening < to && tokens_is(scan->tokens, opening, "["))) {
            size_t end = MIN(tokens_closing(scan->tokens, opening), to);
            if (!is_call) /* guessed data stays below a buffer's width */
                range.rank = MAX(range.rank, 1);
            else
                range = wider(range, is_name ? range_of_call(scan, at, end, depth)
                                             : range_of(scan, at + 1, end, depth + 1));
            at = end;
        } else if (argument && argument->role <= ROLE_SIZE) {
            range.rank = MAX(range.rank, MAX(argument->rank, 1));
        } else if (variable) {
            range = wider(range, *variable);
        }
    }
    return range;
}

/* An integer that multiplies an id is a stride, and so a size. */
static void note_stride(struct scan *scan, size_t from, size_t to, struct range other)
{
    struct argument_usage *argument = to == from + 1 ? argument_at(scan, from, false) : NULL;
    if (argument && argument->role == ROLE_UNKNOWN && other.axes)
        argument->role = ROLE_SIZE;
}

static struct range range_of(struct scan *scan, size_t from, size_t to, unsigned depth)
{
    struct range total = {0};
    struct range term = {0};
    const char *sign = "+";
    for (size_t previous = from; from < to && depth < BRACKET_LIMIT;) {
        size_t end = tokens_find(scan->tokens, from, to, "+ - * / % & | ? : , < > <= >= == !=");
        struct range factor = range_of_factor(scan, from, end, depth);
        if (str_equal(sign, "*")) {
            note_stride(scan, from, end, term);
            note_stride(scan, previous, from - 1, factor);
            term = product(term, factor);
        } else if (str_equal(sign, "/")) {
            term.rank = term.rank > factor.rank ? term.rank - factor.rank : MIN(term.rank, 1);
            term.stride = term.local_stride = term.constant = 0;
        } else if (str_among(sign, "% &")) {
            term = factor;
        } else {
            total = wider(total, term);
            term = factor;
        }
        sign = tokens_text(scan->tokens, end);
        previous = from;
        from = end + 1;
    }
    return wider(total, term);
}

/* `x < n`: the variable goes as far as its limit, and integers in the limit are sizes. */
static void note_limit(struct scan *scan, size_t sign, size_t body_end)
{
    size_t end = tokens_find(scan->tokens, sign + 1, body_end, "; && || ? ,");
    struct range *variable = variable_at(scan, sign - 1);
    struct range limited = variable ? *variable : (struct range){0};
    bool bounds_loop = tokens_is(scan->tokens, end, ";");
    if (tokens_is(scan->tokens, sign - 1, ")") && sign >= 4)
        limited = range_of(scan, sign - 4, sign, 0);
    if (!limited.axes && !bounds_loop)
        return;
    struct range limit = range_of(scan, sign + 1, end, 0);
    for (size_t at = sign + 1; at < end; at++) {
        struct argument_usage *argument = argument_at(scan, at, false);
        if (!argument || argument->role > ROLE_SIZE)
            continue;
        argument->role = ROLE_SIZE;
        if (limit.rank == 1 && limited.rank > 1 && limited.axes & (limited.axes - 1))
            argument->rank = limited.rank;
        else if (limit.rank == 1 && limited.axes && !(limited.axes & (limited.axes - 1)))
            argument->axis = __builtin_ctz(limited.axes);
    }
    if (limited.axes == 1 && limited.rank == 1 && scan->usage.dimensions == 1)
        scan->usage.id_rank = MAX(scan->usage.id_rank, limit.rank);
    if (variable) {
        variable->rank = MAX(variable->rank, limit.rank);
        variable->stride = MIN(variable->stride, 1); /* its limit is the size */
    }
}

struct access usage_access(const struct tokens *tokens, size_t at)
{
    size_t end = at;
    while (tokens_is(tokens, end + 1, ".") || tokens_is(tokens, end + 1, "["))
        end = tokens_is(tokens, end + 1, ".") ? end + 2 : tokens_closing(tokens, end + 1);
    const char *next = tokens_text(tokens, end + 1);
    bool updates = str_among(next, "+= -= *= /= %= &= |= ^= <<= >>= ++ --") ||
                   tokens_among(tokens, at - 1, "& ++ --");
    return (struct access){!str_equal(next, "="), updates || str_equal(next, "=")};
}

static void note_access(struct argument_usage *buffer, bool reads, bool writes, unsigned line)
{
    if (reads && !buffer->is_read)
        buffer->read_line = line;
    if (writes && !buffer->is_written)
        buffer->write_line = line;
    buffer->is_read |= reads;
    buffer->is_written |= writes;
}

static void note_index(struct argument_usage *buffer, struct range range)
{
    buffer->has_free_index = true;
    buffer->rank = MAX(buffer->rank, range.rank);
    buffer->follows_id |= range.axes != 0;
    buffer->stride = MAX(buffer->stride, range.stride);
    buffer->local_stride = MAX(buffer->local_stride, range.local_stride);
}

/* `vload4(i, p)` and `vstore4(v, i, p)` use p[4 * i] and the three after it. */
static void note_vector_call(struct scan *scan, size_t at)
{
    const char *name = tokens_text(scan->tokens, at);
    bool stores = str_starts(name, "vstore");
    size_t end = tokens_closing(scan->tokens, at + 1);
    size_t index = stores ? tokens_find(scan->tokens, at + 2, end, ",") + 1 : at + 2;
    struct argument_usage *buffer =
        tokens_is(scan->tokens, end - 2, ",") ? argument_at(scan, end - 1, true) : NULL;
    struct range lanes = {.constant = MIN(strtoul(name + strcspn(name, "123468"), NULL, 10), 16)};
    if (buffer)
        note_index(buffer, product(range_of(scan, index, end - 2, 0), lanes));
}

/* `*p`, or `atomic_add(p, …)`. */
static bool is_first_element(const struct scan *scan, size_t at)
{
    const char *next = tokens_text(scan->tokens, at + 1);
    if (tokens_is(scan->tokens, at - 1, "("))
        return str_starts(tokens_text(scan->tokens, at - 2), "atom") && str_among(next, ", )");
    return tokens_is(scan->tokens, at - 1, "*") && !str_among(next, "[ ++ -- ->");
}

static void note_buffer(struct scan *scan, size_t at, struct argument_usage *buffer)
{
    const struct tokens *tokens = scan->tokens;
    unsigned line = tokens->items[at].line;
    if (is_first_element(scan, at)) {
        struct access access = usage_access(tokens, at);
        buffer->constant_reach = MAX(buffer->constant_reach, 1);
        note_access(buffer, access.reads, access.writes || tokens_is(tokens, at - 1, "("), line);
        return;
    }
    if (!tokens_is(tokens, at + 1, "[")) {
        const char *call = tokens_is(tokens, at - 1, "(") ? tokens_text(scan->tokens, at - 2) : "";
        if (str_starts(call, "read_image") || str_starts(call, "write_image"))
            buffer->pixel = strstr(call, "image")[strlen("image")];
        buffer->is_passed_on = true;
        note_access(buffer, !str_starts(call, "write_image"), !str_starts(call, "read_image"),
                    line);
        return;
    }
    int64_t index = tokens_bracketed_count(tokens, at + 1);
    if (index >= 0 && index < INT32_MAX)
        buffer->constant_reach = MAX(buffer->constant_reach, (size_t)index + 1);
    else
        note_index(buffer, range_of(scan, at + 2, tokens_closing(tokens, at + 1), 0));
    struct access access = usage_access(tokens, at);
    note_access(buffer, access.reads, access.writes, line);
}

static void note_local_array(struct scan *scan, size_t at, size_t body_end)
{
    size_t bracket = tokens_find(scan->tokens, at, body_end, "[ ; = * ,");
    for (size_t rank = 0; rank < 2 && tokens_is(scan->tokens, bracket, "["); rank++) {
        int64_t extent = tokens_bracketed_count(scan->tokens, bracket);
        if (extent < 2)
            return;
        scan->usage.tile[rank] = (size_t)extent;
        bracket = tokens_closing(scan->tokens, bracket) + 1;
    }
}

/* What holds for a kernel and all that it calls. */
static void scan_calls(struct scan *scan, const struct function *function, unsigned depth)
{
    if (depth > BRACKET_LIMIT ||
        !name_map_add(scan->pool, &scan->visited, function->name, function))
        return;
    for (size_t at = function->body; at < function->body_end; at++) {
        const char *name = tokens_text(scan->tokens, at);
        if (str_among(name, "local __local")) {
            scan->usage.uses_groups = true;
            if (!scan->usage.tile[0])
                note_local_array(scan, at, function->body_end);
        }
        if (!tokens_is_call(scan->tokens, at))
            continue;
        scan->usage.uses_groups |=
            str_among(name, "barrier work_group_barrier get_local_id get_group_id");
        if (str_starts(name, "read_image") || str_starts(name, "write_image"))
            scan->pixel = strstr(name, "image")[strlen("image")];
        if (str_among(name, "get_global_id get_local_id get_group_id get_global_linear_id")) {
            unsigned dimensions = (unsigned)MAX(usage_asked_axis(scan->tokens, at), 0) + 1;
            scan->usage.asks_any_axis |= usage_asked_axis(scan->tokens, at) == NO_AXIS;
            if (dimensions > scan->usage.dimensions)
                scan->usage.dimension_line = scan->tokens->items[at].line;
            scan->usage.dimensions = MAX(scan->usage.dimensions, dimensions);
        }
        const struct function *callee = outline_function(scan->outline, name);
        if (callee)
            scan_calls(scan, callee, depth + 1);
    }
}

static void scan_body(struct scan *scan, const struct function *function)
{
    struct name_map limited = {0};
    for (size_t at = function->body; at < function->body_end; at++) {
        if (tokens_among(scan->tokens, at + 1, "< <="))
            name_map_add(scan->pool, &limited, tokens_text(scan->tokens, at), function);
    }
    for (size_t at = function->body; at < function->body_end; at++) {
        struct argument_usage *buffer = argument_at(scan, at, true);
        const char *text = tokens_text(scan->tokens, at);
        if (buffer) {
            note_buffer(scan, at, buffer);
        } else if (str_among(text, "= +=") && tokens_is_name(scan->tokens, at - 1)) {
            size_t end = tokens_find(scan->tokens, at + 1, function->body_end, "; ,");
            struct range range = range_of(scan, at + 1, end, 0);
            if (str_equal(text, "+=") && range.rank == 1 && !range.axes &&
                !name_map_get(&limited, tokens_text(scan->tokens, at - 1)))
                range.rank = 2; /* it goes down a row at a time */
            widen_variable(scan, tokens_text(scan->tokens, at - 1), range);
        } else if (str_among(text, "< <= > >=")) {
            note_limit(scan, at, function->body_end);
        } else if (str_among(text, "/ %") && argument_at(scan, at + 1, false)) {
            const struct range *divided = variable_at(scan, at - 1);
            scan->usage.splits_id |= divided && divided->axes;
        } else if (str_starts(text, "vload") || str_starts(text, "vstore")) {
            note_vector_call(scan, at);
        }
    }
    /* In a loop, an index may be advanced below the line that uses it. */
    for (size_t at = function->body; at < function->body_end; at++) {
        struct argument_usage *buffer = argument_at(scan, at, true);
        if (buffer && buffer->has_free_index && tokens_is(scan->tokens, at + 1, "["))
            buffer->rank = MAX(
                buffer->rank, range_of(scan, at + 2, tokens_closing(scan->tokens, at + 1), 0).rank);
    }
}

struct usage usage_scan(struct pool *pool, const struct outline *outline,
                        const struct kernel *kernel)
{
    struct scan scan = {.pool = pool, .outline = outline, .tokens = &outline->code.tokens};
    const struct function *function = outline_function(outline, kernel->name);
    scan.usage.id_rank = 1;
    scan.usage.dimensions = function ? 0 : 1;
    scan.usage.arguments = pool_alloc(pool, kernel->argument_count, sizeof *scan.usage.arguments);
    for (size_t i = 0; i < kernel->argument_count; i++) {
        const struct argument *argument = &kernel->arguments[i];
        scan.usage.arguments[i] = (struct argument_usage){.role = role_of_name(argument->name),
                                                          .axis = axis_of_name(argument->name),
                                                          .is_passed_on = !function,
                                                          .is_read = !function};
        scan.usage.uses_groups |= argument->kind == ARGUMENT_LOCAL;
        if (argument_takes_buffer(argument->kind) || argument_is_integer(argument))
            name_map_add(pool, argument_is_integer(argument) ? &scan.integers : &scan.buffers,
                         argument->name, &scan.usage.arguments[i]);
    }
    if (function) {
        scan_calls(&scan, function, 0);
        scan_body(&scan, function);
    }
    for (size_t i = 0; i < kernel->argument_count; i++) {
        if (!scan.usage.arguments[i].pixel)
            scan.usage.arguments[i].pixel = (char)(scan.pixel ? scan.pixel : 'f');
    }
    return scan.usage;
}
