/* The tables of a program: its functions, loops, regions and sites, from the unoptimised code. */
#ifndef CLEXPLORE_RECORDER_TABLES_H
#define CLEXPLORE_RECORDER_TABLES_H

#include "recorder/lines.h"
#include "recorder/type_table.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Regex.h>

namespace recorder
{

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
        types.close_pointers();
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
        tables.types = types.rows.data();
        tables.type_count = types.rows.size();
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
    TypeTable types;
    Texts texts;
    std::deque<std::vector<uint32_t>> lists;
    std::map<uint32_t, Sources> site_sources;
    std::multimap<const llvm::Value *, uint32_t> givers; /* of parameters and functions' values */
    llvm::DenseMap<const llvm::DIScope *, unsigned> scope_ends;

    /* ---- Regions ---- */

    uint32_t add_region(const llvm::Value &value, const llvm::Type *type, enum space space,
                        const llvm::DIVariable *variable, uint32_t function)
    {
        region added = {"", space, NONE, oclgrind::getTypeSize(type), NONE};
        added.function = function;
        added.address = space == SPACE_PRIVATE ? PRIVATE_ADDRESS(regions.size()) : 0;
        if (variable) {
            const auto *local = dyn_cast<llvm::DILocalVariable>(variable);
            added.name = texts.keep(variable->getName());
            added.type = types.row_of(variable->getType());
            added.first_line = variable->getLine();
            added.last_line = scope_ends.lookup(variable->getScope());
            added.is_parameter = local && local->isParameter();
        }
        if (added.type == NONE || types.rows[added.type].size > added.size)
            added.type = types.add_opaque(added.size);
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
        facts.row = append(functions, {texts.keep(split_mangled(function.getName()).first), nullptr,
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
        added.name = kind == EVENT_LINE || name.find("llvm.") == 0 ? "" : texts.keep(name);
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
        const recorded_type *type = variable ? &types.rows[variable->type] : nullptr;
        while (type && (type->kind == RECORDED_POINTER || type->kind == RECORDED_ARRAY))
            type = &types.rows[type->element];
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
        sites[own.operation].name = texts.keep(name);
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
            unsigned line = line_before(program, block);
            if (loop && loop->getHeader() == &block) {
                uint32_t round = add_loop_site(EVENT_ROUND, *loop);
                loops[loop_row(*loop)].site = loop_sites[loop].round = round;
                line = is_one_line(program, *loop) ? 0 : line;
            }
            for (const Instruction &instruction : block) {
                InstructionSites own = instructions.lookup(&instruction);
                own.starts_block = &instruction == &block.front();
                if (unsigned next = stopping_line(program, instruction); next && next != line) {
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

} // namespace recorder

#endif
