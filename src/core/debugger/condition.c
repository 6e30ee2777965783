#include "core/debugger/condition.h"

#include "core/clc/lexer.h"
#include "core/debugger/state.h"
#include "core/plan/groups.h"

#include <stdio.h>
#include <string.h>

enum { MOST_COMPONENTS = 1024 };

enum query { GLOBAL_ID, LOCAL_ID, GROUP_ID, GLOBAL_SIZE, LOCAL_SIZE, NUM_GROUPS, QUERY_COUNT };

static const char *const query_names[QUERY_COUNT] = {"get_global_id",  "get_local_id",
                                                     "get_group_id",   "get_global_size",
                                                     "get_local_size", "get_num_groups"};

/* What a name stands for. */
struct operand {
    const struct condition *condition;
    const char *name;
    uint32_t region; /* RECORDED_NONE for a query */
    enum query query;
    const struct recorded_type *pointer; /* if the region is one, and the array is its target */
    const struct recorded_type *shape;   /* of one subscript's result; NULL if it takes none */
    struct type element;
};

struct condition {
    const struct timeline *timeline;
    const struct expr *expr;
    struct operand *operands;
    size_t operand_count;
    size_t moment, item;
};

static size_t answer(const struct condition *condition, enum query query, size_t axis)
{
    const struct recording *recording = timeline_recording(condition->timeline);
    const struct recorded_group *group = &recording->groups[0];
    struct shape grid = groups_grid(&recording->range.global, &recording->range.local);
    size_t values[QUERY_COUNT][3];
    recording_global_id(recording, group, condition->item, values[GLOBAL_ID]);
    recording_local_id(group, condition->item, values[LOCAL_ID]);
    groups_id(&grid, group->number, values[GROUP_ID]);
    values[GLOBAL_SIZE][axis] = recording->range.global.extent[axis];
    values[LOCAL_SIZE][axis] = group->size[axis];
    values[NUM_GROUPS][axis] = grid.extent[axis];
    return values[query][axis];
}

static bool load_scalar(const struct condition *condition, struct cell cell, enum scalar scalar,
                        struct number *out)
{
    struct pool scratch = {0};
    struct recorded_type type = {RECORDED_SCALAR, "", scalars[scalar].size, scalar};
    cell.size = type.size;
    bool is_set = cell_leaf_number(
        state_value(&scratch, condition->timeline, condition->moment, condition->item, cell),
        (struct cell_leaf){0, &type}, out);
    pool_free(&scratch);
    return is_set;
}

static bool fetch(const void *context, size_t index, size_t component, struct number *out)
{
    const struct operand *operand = context;
    const struct condition *condition = operand->condition;
    if (operand->region == RECORDED_NONE) {
        *out = number_unsigned(answer(condition, operand->query, index));
        return true;
    }
    struct cell cell = {operand->region};
    if (operand->pointer &&
        !(load_scalar(condition, cell, sizeof(size_t) == 8 ? SCALAR_ULONG : SCALAR_UINT, out) &&
          recording_pointer(timeline_recording(condition->timeline), operand->pointer->space,
                            out->bits, &cell.region, &cell.offset)))
        return false;
    const struct component *part = &operand->element.components[component];
    cell.offset += (int64_t)(index * operand->element.size + part->offset);
    return load_scalar(condition, cell, part->scalar, out);
}

static void add_components(struct pool *pool, const struct recording *recording,
                           const struct recorded_type *type, const char *name, size_t offset,
                           struct type *out)
{
    const char *dot = *name ? "." : "";
    if (type->kind == RECORDED_SCALAR || type->kind == RECORDED_VECTOR) {
        struct type lanes = type_vector(
            pool, type->scalar, type->kind == RECORDED_SCALAR ? 1 : (unsigned)MIN(type->count, 16));
        for (size_t i = 0; i < lanes.component_count; i++) {
            const struct component *lane = &lanes.components[i];
            *POOL_APPEND(pool, out->components, out->component_count) = (struct component){
                pool_format(pool, "%s%s%s", name, *lane->name ? dot : "", lane->name), lane->scalar,
                offset + lane->offset};
        }
    }
    for (size_t i = 0; type->kind == RECORDED_STRUCT && i < type->field_count; i++)
        add_components(pool, recording, &recording->types[type->fields[i].type],
                       pool_format(pool, "%s%s%s", name, dot, type->fields[i].name),
                       offset + type->fields[i].offset, out);
    for (size_t i = 0; type->kind == RECORDED_ARRAY && i < MIN(type->count, MOST_COMPONENTS) &&
                       out->component_count < MOST_COMPONENTS;
         i++)
        add_components(pool, recording, &recording->types[type->element],
                       pool_format(pool, "%s[%zu]", name, i),
                       offset + i * recording->types[type->element].size, out);
}

static const struct operand *find_operand(const struct condition *condition, const char *name)
{
    for (size_t i = 0; i < condition->operand_count; i++) {
        if (str_equal(condition->operands[i].name, name))
            return &condition->operands[i];
    }
    return NULL;
}

static void add_region(struct pool *pool, struct condition *condition, uint32_t region)
{
    const struct recording *recording = timeline_recording(condition->timeline);
    const struct recorded_type *type = &recording->types[recording->regions[region].type];
    struct operand operand = {condition, recording->regions[region].name, region};
    if (find_operand(condition, operand.name))
        return;
    if (type->kind == RECORDED_POINTER || type->kind == RECORDED_ARRAY) {
        operand.pointer = type->kind == RECORDED_POINTER ? type : NULL;
        type = operand.shape = &recording->types[type->element];
    }
    while (type->kind == RECORDED_ARRAY)
        type = &recording->types[type->element];
    operand.element = (struct type){type->name, type->size, type->kind == RECORDED_STRUCT};
    add_components(pool, recording, type, "", 0, &operand.element);
    if (operand.element.component_count)
        *POOL_APPEND(pool, condition->operands, condition->operand_count) = operand;
}

static void list_operands(struct pool *pool, struct condition *condition, uint32_t function,
                          struct place place)
{
    struct cells lists[] = {
        state_variables(pool, timeline_recording(condition->timeline), function, place),
        state_memories(pool, condition->timeline)};
    for (size_t list = 0; list < COUNT_OF(lists); list++) {
        for (size_t i = 0; i < lists[list].count; i++)
            add_region(pool, condition, lists[list].items[i].region);
    }
    for (enum query query = 0; query < QUERY_COUNT; query++)
        *POOL_APPEND(pool, condition->operands, condition->operand_count) =
            (struct operand){condition, query_names[query], RECORDED_NONE, query,
                             .element = type_vector(pool, SCALAR_ULONG, 1)};
}

struct rewriter {
    struct pool *pool;
    const struct condition *condition;
    const char *at;
    struct strbuf out;
    struct expr_error *error;
    bool has_failed;
    size_t depth;
};

static void refuse(struct rewriter *rewriter, const char *id, const char *message, const char *fix)
{
    if (!rewriter->has_failed) {
        rewriter->error->id = id;
        snprintf(rewriter->error->message, sizeof rewriter->error->message, "%s", message);
        snprintf(rewriter->error->fix, sizeof rewriter->error->fix, "%s", fix ? fix : "");
    }
    rewriter->has_failed = true;
    rewriter->at = "";
}

static void rewrite(struct rewriter *rewriter);

/* Copies what stands in the next pair of such brackets. False if none opens here. */
static bool rewrite_bracket(struct rewriter *rewriter, const char *pair)
{
    if (*str_skip_blanks(rewriter->at) != pair[0])
        return false;
    rewriter->at = str_skip_blanks(rewriter->at) + 1;
    strbuf_add_char(&rewriter->out, '(');
    rewrite(rewriter);
    strbuf_add_char(&rewriter->out, ')');
    if (*rewriter->at == pair[1])
        rewriter->at++;
    else
        refuse(rewriter, "input-bad-expression", label_format("a '%c' is missing", pair[1]).text,
               NULL);
    return true;
}

/* `x` becomes x[0], `m[a][b]` becomes m[(a) * 8 + (b)], and `p->x` becomes p[0].x. */
static void rewrite_operand(struct rewriter *rewriter, const struct operand *operand)
{
    const struct recording *recording = timeline_recording(rewriter->condition->timeline);
    const char *next = str_skip_blanks(rewriter->at), *example = NULL;
    bool is_arrow = operand->shape && str_starts(next, "->");
    strbuf_format(&rewriter->out, "%s[", operand->name);
    if (operand->region == RECORDED_NONE)
        example = rewrite_bracket(rewriter, "()") ? NULL : "(0)";
    else
        strbuf_add_char(&rewriter->out, '0');
    for (const struct recorded_type *shape = is_arrow ? NULL : operand->shape; shape && !example;
         shape = shape->kind == RECORDED_ARRAY ? &recording->types[shape->element] : NULL) {
        strbuf_format(&rewriter->out, "+%zu*", shape->size / MAX(operand->element.size, 1));
        if (!rewrite_bracket(rewriter, "[]"))
            example = operand->shape->kind == RECORDED_ARRAY ? "[0][0]" : "[0]";
    }
    strbuf_add(&rewriter->out, is_arrow ? "]." : "]");
    if (is_arrow)
        rewriter->at = str_skip_blanks(next + 2);
    if (example)
        refuse(rewriter, "input-bad-expression",
               label_format("'%.40s' is not a number", operand->name).text,
               label_format("write %.40s%s", operand->name, example).text);
    else if (operand->element.component_count > 1 && !is_arrow &&
             *str_skip_blanks(rewriter->at) != '.')
        refuse(rewriter, "input-bad-expression",
               label_format("'%.40s' has several components", operand->name).text,
               label_format("name one, as in .%.40s", operand->element.components[0].name).text);
}

/* In a fill, these names are the element's place. Here they can only be variables. */
static void check_name(struct rewriter *rewriter, const char *name)
{
    if (str_among(name, "i col row slice lane"))
        refuse(rewriter, "input-unknown-name", label_format("nothing is named '%s'", name).text,
               NULL);
}

/* Up to a closing bracket that was not opened here. */
static void rewrite(struct rewriter *rewriter)
{
    if (++rewriter->depth > EXPR_DEPTH_LIMIT)
        refuse(rewriter, "input-bad-expression", "the condition has too many brackets", NULL);
    for (size_t open = 0; *rewriter->at && (open || !strchr(")]", *rewriter->at));) {
        enum lexeme kind;
        size_t length = lexer_next(rewriter->at, &kind);
        const char *word = pool_slice(rewriter->pool, rewriter->at, length);
        bool is_name = kind == LEXEME_NAME && !str_ends(strbuf_text(&rewriter->out), ".");
        const struct operand *operand = is_name ? find_operand(rewriter->condition, word) : NULL;
        rewriter->at += length;
        open += (size_t)((*word == '(' || *word == '[') - (*word == ')' || *word == ']'));
        if (operand) {
            rewrite_operand(rewriter, operand);
            continue;
        }
        strbuf_add(&rewriter->out, word);
        if (is_name)
            check_name(rewriter, word);
    }
    rewriter->depth--;
}

struct condition *condition_compile(struct pool *pool, const struct timeline *timeline,
                                    const struct plan *plan, uint32_t function, struct place place,
                                    const char *text, struct expr_error *error)
{
    struct condition *condition = pool_alloc(pool, 1, sizeof *condition);
    condition->timeline = timeline;
    list_operands(pool, condition, function, place);
    struct expr_array *arrays = pool_alloc(pool, condition->operand_count, sizeof *arrays);
    for (size_t i = 0; i < condition->operand_count; i++) {
        const struct operand *operand = &condition->operands[i];
        size_t count = operand->region == RECORDED_NONE ? 3 : (size_t)1 << 31;
        arrays[i] = (struct expr_array){operand->name, &operand->element, count, operand, fetch};
    }
    struct expr_scope *scope = pool_alloc(pool, 1, sizeof *scope);
    *scope = (struct expr_scope){plan ? plan->constants : NULL, plan ? plan->constant_count : 0,
                                 arrays, condition->operand_count, true};
    struct rewriter rewriter = {pool, condition, .at = text, .error = error};
    rewrite(&rewriter);
    strbuf_add(&rewriter.out, rewriter.at);
    const char *rewritten = strbuf_finish(&rewriter.out, pool);
    condition->expr = rewriter.has_failed ? NULL : expr_compile(pool, rewritten, scope, error);
    return condition->expr ? condition : NULL;
}

bool condition_holds(struct condition *condition, size_t moment, size_t item)
{
    struct number value;
    struct expr_error ignored;
    condition->moment = moment;
    condition->item = item;
    return expr_evaluate(condition->expr, (struct expr_element){0, 1, 1}, &value, &ignored) &&
           number_to_real(value) != 0;
}
