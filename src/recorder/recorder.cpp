/* The recorder: a plugin that turns Oclgrind's callbacks into calls of a sink. It is C++ because
 * Oclgrind's interface is. It is compiled with -fno-access-control, since that interface has no way
 * to choose work-groups or to stop a launch. Those two places are marked "private". */
#include <llvm/ADT/DenseMap.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>
#include <llvm/Support/Regex.h>

#include <oclgrind/Context.h>
#include <oclgrind/Kernel.h>
#include <oclgrind/KernelInvocation.h>
#include <oclgrind/Memory.h>
#include <oclgrind/Plugin.h>
#include <oclgrind/Program.h>
#include <oclgrind/WorkGroup.h>
#include <oclgrind/WorkItem.h>

#include <cmath>
#include <deque>
#include <mutex>

#define EXPORTED __attribute__((visibility("default")))

extern "C" {
#include "recorder/sink.h"

EXPORTED struct recorder_sink *RECORDER_SINK_SYMBOL;
EXPORTED void initializePlugins(oclgrind::Context *context);
EXPORTED void releasePlugins(oclgrind::Context *context);
}

namespace
{

using llvm::dyn_cast;
using llvm::dyn_cast_or_null;
using llvm::Instruction;
using llvm::isa;
using llvm::StringRef;
using oclgrind::Memory;
using oclgrind::TypedValue;
using oclgrind::WorkGroup;
using oclgrind::WorkItem;

constexpr uint32_t NONE = RECORDED_NONE;

/* ---- Reading single instructions ---- */

/* "sqrt" and "f" of "_Z4sqrtf". */
std::pair<StringRef, StringRef> split_mangled(StringRef symbol)
{
    size_t length = 0;
    if (!symbol.consume_front("_Z") || symbol.consumeInteger(10, length))
        return {symbol, ""};
    return {symbol.take_front(length), symbol.substr(length)};
}

bool starts_with_any(StringRef name, std::initializer_list<const char *> starts)
{
    return llvm::any_of(starts, [&](const char *start) { return name.find(start) == 0; });
}

const llvm::Function *callee_of(const Instruction &instruction)
{
    const auto *call = dyn_cast<llvm::CallInst>(&instruction);
    return call ? dyn_cast<llvm::Function>(call->getCalledOperand()->stripPointerCasts()) : nullptr;
}

/* Empty unless it calls a built-in function. */
StringRef builtin_name(const Instruction &instruction)
{
    const llvm::Function *callee = callee_of(instruction);
    return callee && callee->isDeclaration() ? split_mangled(callee->getName()).first : "";
}

enum scalar integer_scalar(uint64_t bits, bool is_signed)
{
    enum scalar sized = bits <= 8    ? SCALAR_CHAR
                        : bits <= 16 ? SCALAR_SHORT
                        : bits <= 32 ? SCALAR_INT
                                     : SCALAR_LONG;
    return static_cast<enum scalar>(sized + !is_signed);
}

enum scalar real_scalar(uint64_t bits)
{
    return bits == 16 ? SCALAR_HALF : bits == 32 ? SCALAR_FLOAT : SCALAR_DOUBLE;
}

enum scalar scalar_of(const llvm::Type *type, bool is_signed)
{
    unsigned bits = type->getScalarSizeInBits();
    return type->isFPOrFPVectorTy() ? real_scalar(bits)
                                    : integer_scalar(bits ? bits : 64, bits && is_signed);
}

unsigned lanes_of(const llvm::Type *type)
{
    const auto *vector = dyn_cast<llvm::FixedVectorType>(type);
    return vector ? vector->getNumElements() : type->isIntegerTy() || type->isFloatingPointTy();
}

bool is_signed(const Instruction &instruction)
{
    if (const llvm::Function *callee = callee_of(instruction)) {
        auto [name, overload] = split_mangled(callee->getName());
        StringRef first = overload.find("Dv") == 0 ? overload.split('_').second : overload;
        if (starts_with_any(name, {"convert_", "read_image"}))
            return !starts_with_any(name, {"convert_u", "read_imageu"});
        return first.empty() || !StringRef("htjm").contains(first[0]);
    }
    if (const auto *comparison = dyn_cast<llvm::ICmpInst>(&instruction))
        return !comparison->isUnsigned();
    switch (instruction.getOpcode()) {
    case Instruction::Add:
    case Instruction::Sub:
    case Instruction::Mul:
        return instruction.hasNoSignedWrap() || instruction.getType()->isVectorTy();
    case Instruction::UDiv:
    case Instruction::URem:
    case Instruction::LShr:
    case Instruction::UIToFP:
    case Instruction::FPToUI:
        return false;
    default:
        return true;
    }
}

const char *comparison_sign(llvm::CmpInst::Predicate predicate)
{
    StringRef name = llvm::CmpInst::getPredicateName(predicate).take_back(2);
    return name == "eq"   ? "=="
           : name == "lt" ? "<"
           : name == "le" ? "<="
           : name == "gt" ? ">"
           : name == "ge" ? ">="
                          : "!=";
}

std::pair<enum operation, StringRef> builtin_operation(StringRef name)
{
    if (starts_with_any(name, {"llvm.fmuladd"}))
        return {OPERATION_MULTIPLY_ADD, "*+"};
    if (starts_with_any(name, {"llvm.", "__", "vload", "vstore", "atom", "write_image", "prefetch",
                               "async_", "printf", "mem_fence", "read_mem_", "write_mem_"}))
        return {OPERATION_NONE, ""};
    return {name == "fma" || name == "mad"        ? OPERATION_MULTIPLY_ADD
            : starts_with_any(name, {"convert_"}) ? OPERATION_CONVERT
            : starts_with_any(name, {"get_"})     ? OPERATION_QUERY
                                                  : OPERATION_BUILTIN,
            name};
}

std::pair<enum operation, StringRef> operation_of(const Instruction &instruction)
{
    static const struct {
        enum operation operation;
        const char *sign;
        std::vector<unsigned> opcodes;
    } table[] = {{OPERATION_ADD, "+", {Instruction::Add, Instruction::FAdd}},
                 {OPERATION_ADD, "-", {Instruction::Sub, Instruction::FSub, Instruction::FNeg}},
                 {OPERATION_MULTIPLY, "*", {Instruction::Mul, Instruction::FMul}},
                 {OPERATION_DIVIDE, "/", {Instruction::SDiv, Instruction::UDiv, Instruction::FDiv}},
                 {OPERATION_DIVIDE, "%", {Instruction::SRem, Instruction::URem, Instruction::FRem}},
                 {OPERATION_BITS, "&", {Instruction::And}},
                 {OPERATION_BITS, "|", {Instruction::Or}},
                 {OPERATION_BITS, "^", {Instruction::Xor}},
                 {OPERATION_BITS, "<<", {Instruction::Shl}},
                 {OPERATION_BITS, ">>", {Instruction::LShr, Instruction::AShr}},
                 {OPERATION_CONVERT,
                  "cast",
                  {Instruction::FPToSI, Instruction::FPToUI, Instruction::SIToFP,
                   Instruction::UIToFP, Instruction::FPExt, Instruction::FPTrunc}}};
    for (const auto &row : table) {
        if (llvm::is_contained(row.opcodes, instruction.getOpcode()))
            return {row.operation, row.sign};
    }
    if (const auto *comparison = dyn_cast<llvm::CmpInst>(&instruction))
        return {OPERATION_COMPARE, comparison_sign(comparison->getPredicate())};
    StringRef name = builtin_name(instruction);
    return name.empty() ? std::make_pair(OPERATION_NONE, name) : builtin_operation(name);
}

bool can_be_undefined(const Instruction &instruction, const site &described)
{
    if (isa<llvm::OverflowingBinaryOperator>(instruction))
        return instruction.hasNoSignedWrap() && described.operation != OPERATION_BITS;
    return instruction.getType()->isIntOrIntVectorTy() &&
           (described.operation == OPERATION_DIVIDE ||
            (described.operation == OPERATION_CONVERT && described.operand >= SCALAR_HALF));
}

/* The first operand that is a real constant, or NaN. */
double real_constant_of(const Instruction &instruction)
{
    for (const llvm::Value *operand : instruction.operands()) {
        const auto *constant = dyn_cast<llvm::Constant>(operand);
        if (constant && constant->getType()->isVectorTy())
            constant = constant->getSplatValue();
        if (const auto *real = dyn_cast_or_null<llvm::ConstantFP>(constant))
            return real->getValueAPF().convertToDouble();
    }
    return NAN;
}

bool is_private_pointer(const llvm::Type *type)
{
    return type->isPointerTy() && type->getPointerAddressSpace() == oclgrind::AddrSpacePrivate;
}

enum space space_of(unsigned address_space)
{
    return address_space == oclgrind::AddrSpaceGlobal     ? SPACE_GLOBAL
           : address_space == oclgrind::AddrSpaceConstant ? SPACE_CONSTANT
           : address_space == oclgrind::AddrSpaceLocal    ? SPACE_LOCAL
                                                          : SPACE_PRIVATE;
}

/* ---- The tables of a program ---- */

/* The sites of one instruction, in the order of their events. */
struct InstructionSites {
    bool starts_block = false, is_checked = false, uses_image = false;
    bool moves_private_pointer = false;
    uint32_t line = NONE;
    uint32_t arguments = NONE; /* the first; the call and the result follow the last */
    uint32_t barrier = NONE, read = NONE, operation = NONE, write = NONE, undefined = NONE;
    uint32_t returns = NONE, end = NONE;
    uint32_t value = NONE; /* the one of them that gives its value */
    uint32_t region = NONE;
};

/* A struct that a function gets by value, or that it builds in its caller's memory to return it. */
struct StructArgument {
    const llvm::Argument *argument;
    uint32_t region, site;
};

struct FunctionFacts {
    uint32_t row = NONE;
    llvm::LoopInfo loops;
    std::vector<StructArgument> by_value;
    StructArgument returned = {nullptr, NONE, NONE};
};

struct LoopSites {
    uint32_t row, round, leave;
};

class Tables
{
  public:
    llvm::DenseMap<const Instruction *, InstructionSites> instructions;
    std::map<const llvm::Function *, FunctionFacts> function_facts;
    llvm::DenseMap<const llvm::Loop *, LoopSites> loop_sites;
    llvm::DenseMap<const llvm::Value *, uint32_t> region_rows;
    std::vector<region> regions;

    Tables(const oclgrind::Program &program, const llvm::Module &module) : program(program)
    {
        for (const llvm::Function &function : module) {
            if (!function.isDeclaration())
                add_function(function);
        }
        for (const llvm::GlobalVariable &global : module.globals())
            add_global(global);
        while (!open_pointers.empty()) {
            auto [row, target] = open_pointers.back();
            open_pointers.pop_back();
            uint32_t element = type_row(target);
            types[row].element = element;
        }
        for (const llvm::Function &function : module) {
            if (!function.isDeclaration())
                add_code(function);
        }
        for (const auto &[row, sources] : site_sources) {
            sites[row].inputs = list_of(sources.values, sources.own);
            sites[row].address_inputs = list_of(sources.addresses, NONE);
        }
    }

    recording view(const llvm::Function *kernel)
    {
        recording tables = {};
        tables.kernel = function_facts[kernel].row;
        tables.sites = sites.data();
        tables.site_count = sites.size();
        tables.functions = functions.data();
        tables.function_count = functions.size();
        tables.loops = loops.data();
        tables.loop_count = loops.size();
        tables.types = types.data();
        tables.type_count = types.size();
        tables.regions = regions.data();
        tables.region_count = regions.size();
        return tables;
    }

  private:
    using Values = std::vector<const llvm::Value *>;
    struct Sources {
        Values values, addresses;
        uint32_t own = NONE; /* an earlier site of the same instruction */
    };

    const oclgrind::Program &program;
    /* as_uint4(v) and (global uint4 *)p leave no trace in the compiled code. */
    const bool may_drop_signs =
        llvm::Regex("as_(u?[a-z]* *#|u(int|long)[0-9])|[*] *[)]").match(program.getSource());
    std::vector<site> sites;
    std::vector<recorded_function> functions;
    std::vector<recorded_loop> loops;
    std::vector<recorded_type> types;
    std::deque<std::string> texts;
    std::deque<std::vector<uint32_t>> lists;
    std::deque<std::vector<recorded_field>> field_lists;
    std::map<uint32_t, Sources> site_sources;
    std::multimap<const llvm::Value *, uint32_t> givers; /* of parameters and functions' values */
    llvm::DenseMap<const llvm::DIType *, uint32_t> type_rows;
    llvm::DenseMap<const llvm::DIScope *, unsigned> scope_ends;
    std::vector<std::pair<uint32_t, const llvm::DIType *>> open_pointers;

    template <typename Row> static uint32_t append(std::vector<Row> &table, const Row &row)
    {
        table.push_back(row);
        return static_cast<uint32_t>(table.size() - 1);
    }

    const char *keep(StringRef text)
    {
        return texts.emplace_back(text.str()).c_str();
    }

    /* ---- Types ---- */

    uint32_t add_type(recorded_type_kind kind, StringRef name, size_t size,
                      enum scalar scalar = SCALAR_INT, uint32_t element = NONE, size_t count = 0)
    {
        return append(types, {kind, keep(name), size, scalar, element, count});
    }

    uint32_t add_basic_type(const llvm::DIType &type, unsigned encoding)
    {
        uint64_t bits = type.getSizeInBits();
        bool has_sign =
            encoding == llvm::dwarf::DW_ATE_signed || encoding == llvm::dwarf::DW_ATE_signed_char;
        return add_type(RECORDED_SCALAR, type.getName(), bits / 8,
                        encoding == llvm::dwarf::DW_ATE_float ? real_scalar(bits)
                                                              : integer_scalar(bits, has_sign));
    }

    uint32_t add_derived_type(const llvm::DIDerivedType &type)
    {
        const llvm::DIType *base = type.getBaseType();
        if (type.getTag() != llvm::dwarf::DW_TAG_pointer_type) {
            uint32_t row = type_row(base);
            recorded_type named = types[row];
            if (type.getName().empty() || *named.name || named.kind == RECORDED_ARRAY ||
                named.kind == RECORDED_POINTER)
                return row;
            named.name = keep(type.getName());
            return append(types, named);
        }
        if (base && base->getName().find("opencl_") == 0)
            return add_type(RECORDED_OPAQUE, base->getName().split('_').second, sizeof(size_t));
        uint32_t row = add_type(RECORDED_POINTER, "", sizeof(size_t));
        auto address_space = type.getDWARFAddressSpace();
        types[row].space = space_of(address_space ? *address_space : 0);
        open_pointers.emplace_back(row, base); /* its target may hold it */
        return row;
    }

    uint32_t add_array_type(const llvm::DICompositeType &type)
    {
        uint32_t row = type_row(type.getBaseType());
        for (unsigned i = type.getElements().size(); i--;) {
            const auto *range = llvm::cast<llvm::DISubrange>(type.getElements()[i]);
            const auto *length = range->getCount().dyn_cast<llvm::ConstantInt *>();
            size_t count = length && !length->isNegative() ? length->getZExtValue() : 0;
            row = type.isVector() ? add_type(RECORDED_VECTOR, "", type.getSizeInBits() / 8,
                                             types[row].scalar, row, count)
                                  : add_type(RECORDED_ARRAY, "", count * types[row].size,
                                             types[row].scalar, row, types[row].size ? count : 0);
        }
        return row;
    }

    uint32_t add_struct_type(const llvm::DICompositeType &type)
    {
        std::vector<recorded_field> &fields = field_lists.emplace_back();
        for (const llvm::DINode *element : type.getElements()) {
            if (const auto *member = dyn_cast<llvm::DIDerivedType>(element))
                fields.push_back({keep(member->getName()), type_row(member->getBaseType()),
                                  member->getOffsetInBits() / 8});
        }
        uint32_t row = add_type(RECORDED_STRUCT, type.getName(), type.getSizeInBits() / 8);
        types[row].fields = fields.data();
        types[row].field_count = fields.size();
        return row;
    }

    uint32_t add_any_type(const llvm::DIType *type)
    {
        if (const auto *basic = dyn_cast_or_null<llvm::DIBasicType>(type))
            return add_basic_type(*basic, basic->getEncoding());
        if (const auto *derived = dyn_cast_or_null<llvm::DIDerivedType>(type))
            return add_derived_type(*derived);
        const auto *composite = dyn_cast_or_null<llvm::DICompositeType>(type);
        if (!composite || composite->isForwardDecl())
            return add_type(RECORDED_OPAQUE, type ? type->getName() : "void", 0);
        if (type->getTag() == llvm::dwarf::DW_TAG_enumeration_type)
            return add_basic_type(*type, llvm::dwarf::DW_ATE_signed);
        return type->getTag() == llvm::dwarf::DW_TAG_array_type ? add_array_type(*composite)
                                                                : add_struct_type(*composite);
    }

    uint32_t type_row(const llvm::DIType *type)
    {
        auto known = type_rows.find(type);
        if (known != type_rows.end())
            return known->second;
        uint32_t row = add_any_type(type);
        return type_rows[type] = row;
    }

    /* ---- Regions ---- */

    uint32_t add_region(const llvm::Value &value, const llvm::Type *type, enum space space,
                        const llvm::DIVariable *variable, uint32_t function)
    {
        region added = {"", space, NONE, oclgrind::getTypeSize(type), NONE};
        added.function = function;
        added.address = space == SPACE_PRIVATE ? PRIVATE_ADDRESS(regions.size()) : 0;
        if (variable) {
            const auto *local = dyn_cast<llvm::DILocalVariable>(variable);
            added.name = keep(variable->getName());
            added.type = type_row(variable->getType());
            added.first_line = variable->getLine();
            added.last_line = scope_ends.lookup(variable->getScope());
            added.is_parameter = local && local->isParameter();
        }
        if (added.type == NONE || types[added.type].size > added.size)
            added.type = add_type(RECORDED_OPAQUE, "", added.size);
        return region_rows[&value] = append(regions, added);
    }

    void add_global(const llvm::GlobalVariable &global)
    {
        llvm::SmallVector<llvm::DIGlobalVariableExpression *, 1> described;
        global.getDebugInfo(described);
        const llvm::DIGlobalVariable *variable =
            described.empty() ? nullptr : described[0]->getVariable();
        const auto *scope =
            variable ? dyn_cast_or_null<llvm::DILocalScope>(variable->getScope()) : nullptr;
        uint32_t owner = NONE;
        for (const auto &[function, facts] : function_facts) {
            if (scope && scope->getSubprogram() == function->getSubprogram())
                owner = facts.row;
        }
        add_region(global, global.getValueType(), space_of(global.getAddressSpace()), variable,
                   owner);
    }

    void add_function(const llvm::Function &function)
    {
        const llvm::DISubprogram *described = function.getSubprogram();
        FunctionFacts &facts = function_facts[&function];
        facts.row = append(functions, {keep(split_mangled(function.getName()).first), nullptr,
                                       described ? described->getLine() : 0});
        facts.loops.analyze(llvm::DominatorTree(const_cast<llvm::Function &>(function)));
        llvm::DenseMap<const llvm::Value *, const llvm::DIVariable *> variables;
        for (const Instruction &instruction : llvm::instructions(function)) {
            if (const auto *declaration = dyn_cast<llvm::DbgDeclareInst>(&instruction))
                variables[declaration->getAddress()] = declaration->getVariable();
            const llvm::DILocation *at = instruction.getDebugLoc().get();
            for (const llvm::DIScope *scope = at ? at->getScope() : nullptr;
                 scope && isa<llvm::DILocalScope>(scope); scope = scope->getScope())
                scope_ends[scope] = std::max(scope_ends[scope], at->getLine());
        }
        for (const llvm::Argument &argument : function.args()) {
            const llvm::DIVariable *variable = variables.lookup(&argument);
            if (argument.hasByValAttr())
                facts.by_value.push_back({&argument,
                                          add_region(argument, argument.getParamByValType(),
                                                     SPACE_PRIVATE, variable, facts.row),
                                          NONE});
            else if (argument.hasStructRetAttr() && variable)
                facts.returned = {&argument,
                                  add_region(argument, argument.getParamStructRetType(),
                                             SPACE_PRIVATE, variable, facts.row),
                                  NONE};
        }
        for (const Instruction &instruction : llvm::instructions(function)) {
            if (const auto *room = dyn_cast<llvm::AllocaInst>(&instruction))
                instructions[room].region =
                    add_region(*room, room->getAllocatedType(), SPACE_PRIVATE,
                               variables.lookup(room), facts.row);
        }
    }

    /* ---- Sites ---- */

    /* 0 in a header that only the compiler has read, whose lines the text does not have. */
    static unsigned line_of(const Instruction &instruction)
    {
        const llvm::DILocation *at = instruction.getDebugLoc().get();
        return at && at->getFilename() == "input.cl" ? at->getLine() : 0;
    }

    /* The line that a work-item visibly comes to; 0 for a declaration, and for the jumps that
     * the compiler puts at closing braces. */
    unsigned stopping_line(const Instruction &instruction) const
    {
        unsigned line = isa<llvm::DbgInfoIntrinsic>(instruction) ? 0 : line_of(instruction);
        const auto *jump = dyn_cast<llvm::BranchInst>(&instruction);
        if (!line || !jump || jump->isConditional())
            return isa<llvm::PHINode>(instruction) ? 0 : line;
        const char *text = program.getSourceLine(line);
        StringRef rest = StringRef(text ? text : "").substr(instruction.getDebugLoc().getCol() - 1);
        return starts_with_any(rest, {"break", "continue", "return", "goto"}) ? line : 0;
    }

    /* The line on which all ways into the block end; 0 if they differ. */
    unsigned line_before(const llvm::BasicBlock &block, unsigned depth = 4) const
    {
        std::set<unsigned> lines;
        for (const llvm::BasicBlock *earlier : llvm::predecessors(&block)) {
            unsigned line = 0;
            for (auto at = earlier->rbegin(); !line && at != earlier->rend(); ++at)
                line = stopping_line(*at);
            lines.insert(line || !depth ? line : line_before(*earlier, depth - 1));
        }
        return lines.size() == 1 ? *lines.begin() : 0;
    }

    /* A loop that is all on one line must still come to it in each round. */
    bool is_one_line(const llvm::Loop &loop) const
    {
        std::set<unsigned> lines = {0};
        for (const llvm::BasicBlock *block : loop.blocks()) {
            for (const Instruction &instruction : *block)
                lines.insert(stopping_line(instruction));
        }
        return lines.size() <= 2;
    }

    uint32_t add_site(event_kind kind, const Instruction &at, const llvm::Type *type = nullptr,
                      Sources sources = {{}, {}, NONE})
    {
        const FunctionFacts &facts = function_facts[at.getFunction()];
        const llvm::Loop *loop = facts.loops.getLoopFor(at.getParent());
        StringRef name = builtin_name(at);
        bool has_sign = is_signed(at);
        site added = {kind, nullptr, line_of(at)};
        added.column = added.line ? at.getDebugLoc().getCol() : 0;
        added.function = facts.row;
        added.loop = loop ? loop_row(*loop) : NONE;
        added.callee = NONE;
        added.name = kind == EVENT_LINE || name.find("llvm.") == 0 ? "" : keep(name);
        added.scalar = type ? scalar_of(type, has_sign) : SCALAR_INT;
        added.lanes = type ? lanes_of(type) : 0;
        added.operand =
            at.getNumOperands() ? scalar_of(at.getOperand(0)->getType(), has_sign) : SCALAR_INT;
        added.constant = type ? real_constant_of(at) : NAN;
        uint32_t row = append(sites, added);
        site_sources[row] = std::move(sources);
        return row;
    }

    uint32_t loop_row(const llvm::Loop &loop)
    {
        if (!loop_sites.count(&loop)) {
            uint32_t parent = loop.getParentLoop() ? loop_row(*loop.getParentLoop()) : NONE;
            const llvm::DebugLoc end = loop.getLocRange().getEnd();
            loop_sites[&loop] = {append(loops, {parent, NONE, end ? end.getLine() : 0}), NONE,
                                 NONE};
        }
        return loop_sites[&loop].row;
    }

    uint32_t add_loop_site(event_kind kind, const llvm::Loop &loop)
    {
        uint32_t row = add_site(kind, *loop.getHeader()->getTerminator());
        if (const llvm::DebugLoc start = loop.getStartLoc(); start && sites[row].line) {
            sites[row].line = start.getLine();
            sites[row].column = start.getCol();
        }
        return row;
    }

    void add_call(const llvm::CallInst &call, const llvm::Function &callee, InstructionSites &own)
    {
        own.arguments = static_cast<uint32_t>(sites.size());
        for (const llvm::Argument &parameter : callee.args()) {
            const llvm::Value *given = call.getArgOperand(parameter.getArgNo());
            givers.emplace(
                &parameter,
                parameter.hasByValAttr()
                    ? add_site(EVENT_READ, call, nullptr, {{}, {given}, NONE})
                    : add_site(EVENT_ARGUMENT, call, given->getType(), {{given}, {}, NONE}));
        }
        add_site(EVENT_CALL, call);
        own.value = add_site(EVENT_RESULT, call, call.getType(), {{&callee}, {}, NONE});
        for (uint32_t row = own.arguments; row <= own.value; row++)
            sites[row].callee = function_facts[&callee].row;
    }

    void add_return(const llvm::ReturnInst &instruction, InstructionSites &own)
    {
        const llvm::Function *function = instruction.getFunction();
        const llvm::Value *value = instruction.getReturnValue();
        if (function_facts[function].returned.argument) {
            own.read = add_site(EVENT_READ, instruction);
            own.write = add_site(EVENT_WRITE, instruction, nullptr, {{}, {}, own.read});
        }
        own.returns =
            value ? add_site(EVENT_RETURN, instruction, value->getType(), {{value}, {}, NONE})
                  : add_site(EVENT_RETURN, instruction);
        givers.emplace(function, own.returns);
        own.end = add_site(EVENT_END, instruction);
    }

    /* The variable that a pointer was computed from, unless it was cast on the way. */
    const region *variable_behind(const llvm::Value *pointer) const
    {
        if (auto known = region_rows.find(pointer); known != region_rows.end())
            return &regions[known->second];
        const auto *user = dyn_cast<llvm::User>(pointer);
        bool pads_three_lanes =
            isa<llvm::BitCastOperator>(pointer) &&
            lanes_of(user->getOperand(0)->getType()->getPointerElementType()) == 3;
        return isa<llvm::GEPOperator, llvm::LoadInst>(pointer) || pads_three_lanes
                   ? variable_behind(user->getOperand(0))
                   : nullptr;
    }

    /* The compiled code does not tell whether a vector has a sign. Vectors convert to no other type
     * by themselves, so any variable in the expression tells it. */
    bool is_signed_vector(const llvm::Value *value, unsigned depth = 8) const
    {
        const auto *instruction = dyn_cast<Instruction>(value);
        if (!instruction || !depth)
            return false;
        if (isa<llvm::BinaryOperator, llvm::ShuffleVectorInst>(instruction))
            return is_signed_vector(instruction->getOperand(0), depth - 1) ||
                   (!instruction->isShift() &&
                    is_signed_vector(instruction->getOperand(1), depth - 1));
        if (!isa<llvm::LoadInst>(instruction))
            return starts_with_any(builtin_name(*instruction), {"convert_int", "convert_long"});
        const region *variable = variable_behind(instruction->getOperand(0));
        const recorded_type *type = variable ? &types[variable->type] : nullptr;
        while (type && (type->kind == RECORDED_POINTER || type->kind == RECORDED_ARRAY))
            type = &types[type->element];
        return type && type->kind == RECORDED_VECTOR &&
               (type->scalar == SCALAR_INT || type->scalar == SCALAR_LONG);
    }

    void add_operation(const Instruction &instruction, const Values &operands,
                       InstructionSites &own)
    {
        auto [operation, name] = operation_of(instruction);
        if (operation == OPERATION_NONE)
            return;
        own.value = own.operation =
            add_site(EVENT_OPERATION, instruction, instruction.getType(), {operands, {}, own.read});
        sites[own.operation].operation = operation;
        sites[own.operation].name = keep(name);
        own.is_checked =
            can_be_undefined(instruction, sites[own.operation]) ||
            ((operation == OPERATION_ADD || operation == OPERATION_MULTIPLY) &&
             instruction.getType()->isVectorTy() && instruction.getType()->isIntOrIntVectorTy() &&
             !may_drop_signs && is_signed_vector(&instruction));
    }

    void add_builtin(const llvm::CallInst &call, StringRef name, InstructionSites &own)
    {
        Values values, addresses;
        bool is_indexed = starts_with_any(name, {"vload", "vstore"});
        bool has_data_first = starts_with_any(name, {"vstore"});
        own.uses_image = starts_with_any(name, {"read_image", "write_image"});
        for (const llvm::Use &argument : call.args()) {
            unsigned index = argument.getOperandNo();
            bool is_address = argument->getType()->isPointerTy() ||
                              (is_indexed && !(has_data_first && !index)) ||
                              (own.uses_image && (name[0] == 'r' || index == 1));
            (is_address ? addresses : values).push_back(argument);
        }
        bool is_wait = name == "wait_group_events";
        if (is_wait || name == "barrier" || name == "work_group_barrier")
            own.barrier = add_site(EVENT_BARRIER, call);
        if (is_wait ||
            starts_with_any(name, {"vload", "atom", "read_image", "llvm.memcpy", "llvm.memmove"}))
            own.value = own.read = add_site(
                EVENT_READ, call, own.uses_image ? nullptr : call.getType(), {{}, addresses, NONE});
        if (own.barrier == NONE)
            add_operation(call, values, own);
        bool only_reads = starts_with_any(
            name, {"vload", "read_image", "get_", "printf", "async_", "prefetch", "llvm.lifetime"});
        const llvm::Type *written = has_data_first           ? call.getArgOperand(0)->getType()
                                    : name.find("atom") == 0 ? call.getType()
                                                             : nullptr;
        if (!addresses.empty() && !only_reads)
            own.write = add_site(EVENT_WRITE, call, written, {values, addresses, own.read});
    }

    void add_instruction(const Instruction &instruction, InstructionSites &own)
    {
        const llvm::Function *callee = callee_of(instruction);
        if (const auto *load = dyn_cast<llvm::LoadInst>(&instruction)) {
            own.value = own.read = add_site(EVENT_READ, instruction, load->getType(),
                                            {{}, {load->getPointerOperand()}, NONE});
            own.moves_private_pointer = is_private_pointer(load->getType());
        } else if (const auto *store = dyn_cast<llvm::StoreInst>(&instruction)) {
            const llvm::Value *value = store->getValueOperand();
            own.write = add_site(EVENT_WRITE, instruction, value->getType(),
                                 {{value}, {store->getPointerOperand()}, NONE});
            own.moves_private_pointer = is_private_pointer(value->getType());
        } else if (const auto *returning = dyn_cast<llvm::ReturnInst>(&instruction)) {
            add_return(*returning, own);
        } else if (!callee) {
            add_operation(instruction, Values(instruction.op_begin(), instruction.op_end()), own);
        } else if (!callee->isDeclaration()) {
            add_call(llvm::cast<llvm::CallInst>(instruction), *callee, own);
        } else if (!isa<llvm::DbgInfoIntrinsic>(instruction)) {
            add_builtin(llvm::cast<llvm::CallInst>(instruction), builtin_name(instruction), own);
        }
        if (own.is_checked || own.uses_image) { /* the sink finds it right after the other */
            own.undefined = static_cast<uint32_t>(sites.size() - 1);
            add_site(EVENT_UNDEFINED, instruction);
        }
    }

    void add_code(const llvm::Function &function)
    {
        FunctionFacts &facts = function_facts[&function];
        for (StructArgument &copy : facts.by_value) {
            copy.site = add_site(EVENT_WRITE, function.front().front(), nullptr,
                                 {{copy.argument}, {}, NONE});
            sites[copy.site].line = sites[copy.site].column = 0;
            sites[copy.site].name = "";
        }
        llvm::DenseMap<const llvm::Loop *, unsigned> blocks_seen;
        for (const llvm::BasicBlock &block : function) {
            const llvm::Loop *loop = facts.loops.getLoopFor(&block);
            unsigned line = line_before(block);
            if (loop && loop->getHeader() == &block) {
                uint32_t round = add_loop_site(EVENT_ROUND, *loop);
                loops[loop_row(*loop)].site = loop_sites[loop].round = round;
                line = is_one_line(*loop) ? 0 : line;
            }
            for (const Instruction &instruction : block) {
                InstructionSites own = instructions.lookup(&instruction);
                own.starts_block = &instruction == &block.front();
                if (unsigned next = stopping_line(instruction); next && next != line) {
                    own.line = add_site(EVENT_LINE, instruction);
                    line = next;
                }
                add_instruction(instruction, own);
                instructions[&instruction] = own;
            }
            for (; loop; loop = loop->getParentLoop()) {
                if (++blocks_seen[loop] == loop->getNumBlocks()) {
                    uint32_t leave = add_loop_site(EVENT_LEAVE, *loop);
                    loop_sites[loop].leave = leave;
                }
            }
        }
    }

    /* Looks through what has no site of its own, such as a cast or the computing of an address. */
    void find_givers(const llvm::Value *value, std::set<const llvm::Value *> &seen,
                     std::vector<uint32_t> &found) const
    {
        if (!seen.insert(value).second)
            return;
        for (auto [giver, end] = givers.equal_range(value); giver != end; ++giver)
            found.push_back(giver->second);
        const auto *instruction = dyn_cast<Instruction>(value);
        if (!instruction)
            return;
        if (uint32_t row = instructions.lookup(instruction).value; row != NONE) {
            found.push_back(row);
            return;
        }
        for (const llvm::Value *operand : instruction->operands())
            find_givers(operand, seen, found);
    }

    site_list list_of(const Values &values, uint32_t own)
    {
        std::vector<uint32_t> &found = lists.emplace_back();
        std::set<const llvm::Value *> seen;
        if (own != NONE)
            found.push_back(own);
        for (const llvm::Value *value : values)
            find_givers(value, seen, found);
        return {found.data(), found.size()};
    }
};

/* ---- Following a launch ---- */

/* An access of the instruction under way. Oclgrind tells of it before it tells of that. */
struct Pending {
    const Memory *memory;
    size_t address, size;
    bool is_write, is_valid;
    unsigned flags;
    size_t at; /* in `old_bytes` */
};

/* The work-group that a thread is running. */
struct Running {
    Running() noexcept = default;

    sink_group *group = nullptr;
    recording_detail detail = DETAIL_FAULTS;
    oclgrind::Size3 size;
    bool is_stopped = false;
    unsigned instructions = 0;
    std::vector<Pending> pending;
    std::vector<unsigned char> old_bytes;
    /* For each work-item, the region behind each of the simulator's private buffers. */
    std::vector<std::vector<uint32_t>> private_regions;
    std::map<std::pair<unsigned, uint32_t>, uint32_t> hidden_regions; /* see enter_function */
};

thread_local Running thread_running;

class Recorder : public oclgrind::Plugin
{
  public:
    using Plugin::Plugin;

    bool isThreadSafe() const override
    {
        const recorder_sink *next = RECORDER_SINK_SYMBOL;
        return !next || !next->is_armed || next->is_parallel;
    }

    void kernelBegin(const oclgrind::KernelInvocation *begun) override
    {
        if (!RECORDER_SINK_SYMBOL || !RECORDER_SINK_SYMBOL->is_armed)
            return;
        sink = RECORDER_SINK_SYMBOL;
        launch = const_cast<oclgrind::KernelInvocation *>(begun);
        is_described = false;
        const oclgrind::Kernel *kernel = launch->getKernel();
        if (sink->is_first_launch || !tables)
            tables = std::make_unique<Tables>(*kernel->getProgram(),
                                              *kernel->getFunction()->getParent());
        if (!sink->groups)
            return;
        launch->m_workGroups.clear(); /* private */
        for (size_t i = 0; i < sink->group_count; i++)
            launch->m_workGroups.emplace_back(sink->groups[i], launch->getNumGroups());
    }

    void kernelEnd(const oclgrind::KernelInvocation * /*ended*/) override
    {
        sink = nullptr;
    }

    void workGroupBegin(const WorkGroup *group) override
    {
        if (!sink)
            return;
        describe_launch(*group);
        oclgrind::Size3 id = group->getGroupID(), grid = launch->getNumGroups();
        Running &running = thread_running = Running();
        running.size = group->getGroupSize();
        const size_t size[] = {running.size.x, running.size.y, running.size.z};
        running.group =
            sink->begin_group(sink, id.x + grid.x * (id.y + grid.y * id.z), size, &running.detail);
        if (running.detail == DETAIL_VALUES)
            running.private_regions.resize(size[0] * size[1] * size[2]);
    }

    void workGroupComplete(const WorkGroup * /*group*/) override
    {
        if (sink && !sink->end_group(thread_running.group, !thread_running.is_stopped))
            launch->m_workGroups.clear(); /* private */
    }

    /* Oclgrind gives up inside an image function that does not suit the image's channels. */
    void log(oclgrind::MessageType /*type*/, const char *message) override
    {
        const WorkItem *item = sink ? launch->getCurrentWorkItem() : nullptr;
        if (!item || !strstr(message, "Unsupported image channel data type"))
            return;
        Step step = step_of(*item, *item->getCurrentInstruction());
        if (step.sites.uses_image)
            check_image(step);
    }

    void memoryLoad(const Memory *memory, const WorkItem * /*item*/, size_t address,
                    size_t size) override
    {
        note_access(memory, address, size, false, 0);
    }

    void memoryStore(const Memory *memory, const WorkItem * /*item*/, size_t address, size_t size,
                     const uint8_t * /*bytes*/) override
    {
        note_access(memory, address, size, true, 0);
    }

    void memoryAtomicLoad(const Memory *memory, const WorkItem * /*item*/,
                          oclgrind::AtomicOp /*operation*/, size_t address, size_t size) override
    {
        note_access(memory, address, size, false, EVENT_IS_ATOMIC);
    }

    void memoryAtomicStore(const Memory *memory, const WorkItem * /*item*/,
                           oclgrind::AtomicOp /*operation*/, size_t address, size_t size) override
    {
        note_access(memory, address, size, true, EVENT_IS_ATOMIC);
    }

    void memoryLoad(const Memory *memory, const WorkGroup *group, size_t address,
                    size_t size) override
    {
        report_copy(*memory, *group, address, size, nullptr);
    }

    void memoryStore(const Memory *memory, const WorkGroup *group, size_t address, size_t size,
                     const uint8_t *bytes) override
    {
        report_copy(*memory, *group, address, size, bytes);
    }

    void instructionExecuted(const WorkItem *item, const Instruction *instruction,
                             const TypedValue &result) override
    {
        constexpr unsigned INSTRUCTIONS_BETWEEN_QUESTIONS = 4096;
        if (!sink)
            return;
        Running &running = thread_running;
        if (running.detail != DETAIL_FAULTS || !running.pending.empty() ||
            isa<llvm::BinaryOperator, llvm::FPToSIInst, llvm::FPToUIInst, llvm::CallInst>(
                instruction))
            report(step_of(*item, *instruction), result);
        if (++running.instructions % INSTRUCTIONS_BETWEEN_QUESTIONS == 0 &&
            !sink->goes_on(running.group))
            stop(running, const_cast<WorkItem &>(*item));
    }

  private:
    /* One execution of an instruction. */
    struct Step {
        Running &running;
        const WorkItem &item;
        unsigned number;
        const Instruction &instruction;
        const InstructionSites &sites;
    };

    recorder_sink *sink = nullptr; /* during a launch that it wants */
    oclgrind::KernelInvocation *launch = nullptr;
    std::unique_ptr<Tables> tables;
    std::mutex describing;
    bool is_described = false;

    Step step_of(const WorkItem &item, const Instruction &instruction) const
    {
        Running &running = thread_running;
        oclgrind::Size3 id = item.getLocalID();
        auto number = static_cast<unsigned>(id.x + running.size.x * (id.y + running.size.y * id.z));
        return {running, item, number, instruction,
                tables->instructions.find(&instruction)->second};
    }

    /* Only a work-group knows the addresses of local memory. They are the same in all. */
    void describe_launch(const WorkGroup &group)
    {
        std::lock_guard<std::mutex> lock(describing);
        if (std::exchange(is_described, true))
            return;
        const oclgrind::Kernel *kernel = launch->getKernel();
        std::vector<uint64_t> addresses(kernel->getNumArguments());
        for (region &variable : tables->regions)
            variable.address = variable.space == SPACE_PRIVATE ? variable.address : 0;
        for (auto entry = kernel->values_begin(); entry != kernel->values_end(); ++entry) {
            const llvm::Type *type = entry->first->getType();
            if (!type->isPointerTy() || is_private_pointer(type))
                continue;
            bool is_local = type->getPointerAddressSpace() == oclgrind::AddrSpaceLocal;
            size_t address =
                is_local ? group.getLocalMemoryAddress(entry->first) : entry->second.getPointer();
            if (const auto *argument = dyn_cast<llvm::Argument>(entry->first)) {
                bool is_image = kernel->getArgumentAccessQualifier(argument->getArgNo()) !=
                                CL_KERNEL_ARG_ACCESS_NONE;
                addresses[argument->getArgNo()] =
                    is_image && address ? image_at(entry->second).address : address;
                continue;
            }
            region &variable = tables->regions[tables->region_rows.lookup(entry->first)];
            variable.address = address;
            variable.initial =
                is_local ? nullptr : m_context->getGlobalMemory()->getPointer(address);
        }
        recording program = tables->view(kernel->getFunction());
        sink->begin_launch(sink, &program, addresses.data());
    }

    /* Oclgrind passes an image, or a sampler, as a pointer to an object of its own. */
    template <typename Object> static const Object &object_at(const TypedValue &value)
    {
        return **reinterpret_cast<const Object *const *>(value.data);
    }

    static const oclgrind::Image &image_at(const TypedValue &value)
    {
        return object_at<oclgrind::Image>(value);
    }

    void stop(Running &running, WorkItem &item)
    {
        auto &group = const_cast<WorkGroup &>(*item.getWorkGroup());
        running.is_stopped = true;
        item.m_state = WorkItem::FINISHED; /* private, like the next three */
        group.m_running.clear();
        delete std::exchange(group.m_barrier, nullptr);
        launch->m_workGroups.clear();
    }

    /* An image is read one channel at a time, so neighbouring accesses are joined. */
    void note_access(const Memory *memory, size_t address, size_t size, bool is_write,
                     unsigned flags)
    {
        if (!sink)
            return;
        Running &running = thread_running;
        if (running.detail != DETAIL_VALUES &&
            memory->getAddressSpace() == oclgrind::AddrSpacePrivate)
            return;
        bool is_valid = memory->isAddressValid(address, size);
        Pending *last = running.pending.empty() ? nullptr : &running.pending.back();
        if (last && last->is_valid && is_valid && last->memory == memory &&
            last->is_write == is_write && last->address + last->size == address)
            last->size += size;
        else
            running.pending.push_back(
                {memory, address, size, is_write, is_valid, flags, running.old_bytes.size()});
        if (is_valid) {
            const auto *bytes = static_cast<const unsigned char *>(memory->getPointer(address));
            running.old_bytes.insert(running.old_bytes.end(), bytes, bytes + size);
        }
    }

    void report_copy(const Memory &memory, const WorkGroup &group, size_t address, size_t size,
                     const uint8_t *written)
    {
        if (!sink)
            return;
        InstructionSites wait = tables->instructions.lookup(group.getCurrentBarrier());
        const void *old =
            memory.isAddressValid(address, size) ? memory.getPointer(address) : nullptr;
        sink_access access = {written ? wait.write : wait.read,
                              space_of(memory.getAddressSpace()),
                              address,
                              size,
                              old && written ? written : old,
                              old,
                              EVENT_IS_COPY};
        if (access.site != NONE)
            sink->access(thread_running.group, 0, &access);
    }

    static uint32_t &private_region(const Step &step, size_t address)
    {
        std::vector<uint32_t> &regions = step.running.private_regions[step.number];
        size_t buffer = step.item.getPrivateMemory()->extractBuffer(address);
        regions.resize(std::max(regions.size(), buffer + 1), NONE);
        return regions[buffer];
    }

    /* An index below 0 borrows from the buffer's number, so the nearest buffer is the right one. */
    static uint64_t lasting_address(const Step &step, uint64_t address)
    {
        const std::vector<uint32_t> &regions = step.running.private_regions[step.number];
        uint64_t buffer = (address + (UINT64_C(1) << 31)) >> 32;
        return buffer < regions.size() && regions[buffer] != NONE
                   ? PRIVATE_ADDRESS(regions[buffer]) + (address - (buffer << 32))
                   : 0;
    }

    void report_accesses(const Step &step, bool of_writes) const
    {
        uint32_t site = of_writes ? step.sites.write : step.sites.read;
        for (const Pending &pending : step.running.pending) {
            if (pending.is_write != of_writes || site == NONE || step.sites.barrier != NONE)
                continue;
            const void *old = pending.is_valid ? &step.running.old_bytes[pending.at] : nullptr;
            sink_access access = {site,
                                  space_of(pending.memory->getAddressSpace()),
                                  pending.address,
                                  pending.size,
                                  old && of_writes ? pending.memory->getPointer(pending.address)
                                                   : old,
                                  old,
                                  pending.flags};
            uint64_t pointer = 0;
            if (access.space == SPACE_PRIVATE)
                access.address = lasting_address(step, access.address);
            if (old && step.sites.moves_private_pointer && step.running.detail == DETAIL_VALUES) {
                memcpy(&pointer, access.bytes, sizeof(size_t));
                pointer = lasting_address(step, pointer);
                access.bytes = &pointer;
            }
            sink->access(step.running.group, step.number, &access);
        }
    }

    /* For the copies of structs that Oclgrind makes without telling. */
    void report_struct(const Step &step, uint32_t site, size_t address, size_t size) const
    {
        const Memory *memory = step.item.getPrivateMemory();
        const void *bytes =
            memory->isAddressValid(address, size) ? memory->getPointer(address) : nullptr;
        sink_access access = {site, SPACE_PRIVATE, lasting_address(step, address),
                              size, bytes,         bytes};
        sink->access(step.running.group, step.number, &access);
    }

    void report_event(const Step &step, uint32_t site, int64_t offset = 0) const
    {
        sink->event(step.running.group, step.number, site, offset, nullptr, 0);
    }

    void report_value(const Step &step, uint32_t site, const TypedValue &value) const
    {
        sink->event(step.running.group, step.number, site, 0, value.data,
                    size_t{value.size} * value.num);
    }

    /* A struct that is returned lies in the caller's memory from the start. Until the return, that
     * memory counts as the function's own variable. */
    void enter_function(const Step &step, const FunctionFacts &facts) const
    {
        for (const StructArgument &copy : facts.by_value) {
            size_t address = step.item.getOperand(copy.argument).getPointer();
            private_region(step, address) = copy.region;
            report_struct(step, copy.site, address, tables->regions[copy.region].size);
        }
        if (!facts.returned.argument)
            return;
        const Memory *memory = step.item.getPrivateMemory();
        size_t address = step.item.getOperand(facts.returned.argument).getPointer();
        size_t size = tables->regions[facts.returned.region].size;
        if (memory->isAddressValid(address, size) && memory->getBuffer(address)->size == size)
            step.running.hidden_regions[{step.number, facts.returned.region}] =
                std::exchange(private_region(step, address), facts.returned.region);
    }

    void hand_back_struct(const Step &step, const StructArgument &returned) const
    {
        auto hidden = step.running.hidden_regions.extract({step.number, returned.region});
        if (!hidden)
            return;
        size_t address = step.item.getOperand(returned.argument).getPointer();
        size_t size = tables->regions[returned.region].size;
        report_struct(step, step.sites.read, address, size);
        private_region(step, address) = hidden.mapped();
        report_struct(step, step.sites.write, address, size);
    }

    void enter_block(const Step &step) const
    {
        const llvm::BasicBlock *block = step.instruction.getParent();
        const FunctionFacts &facts = tables->function_facts.find(block->getParent())->second;
        if (block == &block->getParent()->getEntryBlock()) {
            if (step.running.detail == DETAIL_VALUES)
                enter_function(step, facts);
            return;
        }
        const llvm::Loop *from = facts.loops.getLoopFor(step.item.getPreviousBlock());
        const llvm::Loop *to = facts.loops.getLoopFor(block);
        for (; from && !from->contains(to); from = from->getParentLoop())
            report_event(step, tables->loop_sites.lookup(from).leave);
        if (to && to->getHeader() == block)
            report_event(step, tables->loop_sites.lookup(to).round, from == to);
    }

    void report_call(const Step &step) const
    {
        const llvm::Function *callee = callee_of(step.instruction);
        for (const llvm::Argument &parameter : callee->args()) {
            if (step.running.detail != DETAIL_VALUES)
                break;
            uint32_t site = step.sites.arguments + parameter.getArgNo();
            TypedValue given =
                step.item.getOperand(step.instruction.getOperand(parameter.getArgNo()));
            if (parameter.hasByValAttr())
                report_struct(step, site, given.getPointer(),
                              oclgrind::getTypeSize(parameter.getParamByValType()));
            else
                report_value(step, site, given);
        }
        report_event(step, step.sites.value - 1);
    }

    void report_return(const Step &step) const
    {
        if (step.item.getState() == WorkItem::FINISHED) {
            report_event(step, step.sites.end);
            return;
        }
        const Instruction *call = step.item.getCurrentInstruction(); /* it is back already */
        TypedValue value = call->getType()->isVoidTy() ? TypedValue{} : step.item.getOperand(call);
        bool has_values = step.running.detail == DETAIL_VALUES;
        if (has_values && step.sites.read != NONE)
            hand_back_struct(
                step, tables->function_facts.find(step.instruction.getFunction())->second.returned);
        report_value(step, step.sites.returns, value);
        if (has_values)
            report_value(step, tables->instructions.lookup(call).value, value);
    }

    void check_image(const Step &step) const
    {
        const auto &call = llvm::cast<llvm::CallInst>(step.instruction);
        const oclgrind::Image &image = image_at(step.item.getOperand(call.getArgOperand(0)));
        bool has_sampler = call.getArgOperand(1)->getType()->isPointerTy();
        const llvm::Value *place = call.getArgOperand(has_sampler ? 2 : 1);
        TypedValue coordinates = step.item.getOperand(place);
        image_use use = {SAMPLER_NEAREST,
                         image.format.image_channel_data_type,
                         place->getType()->isFPOrFPVectorTy(),
                         std::min(coordinates.num, 3U),
                         {image.desc.image_width, image.desc.image_height, image.desc.image_depth}};
        if (has_sampler)
            use.sampler = static_cast<uint32_t>(
                object_at<llvm::ConstantInt>(step.item.getOperand(call.getArgOperand(1)))
                    .getZExtValue());
        for (unsigned axis = 0; axis < use.rank; axis++)
            use.coordinates[axis] = use.has_real_coordinates
                                        ? coordinates.getFloat(axis)
                                        : static_cast<double>(coordinates.getSInt(axis));
        sink->check_image(step.running.group, step.number, step.sites.undefined, &use);
    }

    void check_operation(const Step &step) const
    {
        const Instruction &instruction = step.instruction;
        sink->check_operation(step.running.group, step.number, step.sites.undefined,
                              step.item.getOperand(instruction.getOperand(0)).data,
                              isa<llvm::BinaryOperator>(instruction)
                                  ? step.item.getOperand(instruction.getOperand(1)).data
                                  : nullptr);
    }

    void report_control(const Step &step) const
    {
        if (step.sites.barrier != NONE)
            report_event(step, step.sites.barrier,
                         step.sites.read == NONE
                             ? step.item.getOperand(step.instruction.getOperand(0)).getSInt()
                             : CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        else if (step.sites.arguments != NONE)
            report_call(step);
        else if (step.sites.returns != NONE)
            report_return(step);
    }

    void report(const Step &step, const TypedValue &result) const
    {
        const InstructionSites &sites = step.sites;
        bool has_events = step.running.detail != DETAIL_FAULTS;
        if (has_events && sites.starts_block)
            enter_block(step);
        if (has_events && sites.line != NONE)
            report_event(step, sites.line);
        if (sites.region != NONE && step.running.detail == DETAIL_VALUES)
            private_region(step, result.getPointer()) = sites.region;
        report_accesses(step, false);
        if (has_events && sites.operation != NONE)
            report_value(step, sites.operation, result);
        report_accesses(step, true);
        step.running.pending.clear();
        step.running.old_bytes.clear();
        if (sites.is_checked)
            check_operation(step);
        if (sites.uses_image)
            check_image(step);
        if (has_events)
            report_control(step);
    }
};

std::map<oclgrind::Context *, std::unique_ptr<Recorder>> recorders;

} // namespace

/* With this variable Oclgrind keeps the names of variables when it builds. If it is set before the
 * plugins are loaded, Oclgrind also starts its own prompt. */
void initializePlugins(oclgrind::Context *context)
{
    context->registerPlugin((recorders[context] = std::make_unique<Recorder>(context)).get());
    setenv("OCLGRIND_INTERACTIVE", "1", 1);
}

void releasePlugins(oclgrind::Context *context)
{
    unsetenv("OCLGRIND_INTERACTIVE");
    context->unregisterPlugin(recorders[context].get());
    recorders.erase(context);
}
