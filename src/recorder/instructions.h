/* What a single instruction of the compiled code does, in the terms of a recording. */
#ifndef CLEXPLORE_RECORDER_INSTRUCTIONS_H
#define CLEXPLORE_RECORDER_INSTRUCTIONS_H

#include "recorder/oclgrind_headers.h"

#include <llvm/IR/Instructions.h>
#include <llvm/IR/Operator.h>

#include <cmath>

extern "C" {
#include "recorder/sink.h"
}

namespace recorder
{

using llvm::dyn_cast;
using llvm::dyn_cast_or_null;
using llvm::Instruction;
using llvm::isa;
using llvm::StringRef;

/* "sqrt" and "f" of "_Z4sqrtf". */
inline std::pair<StringRef, StringRef> split_mangled(StringRef symbol)
{
    size_t length = 0;
    if (!symbol.consume_front("_Z") || symbol.consumeInteger(10, length))
        return {symbol, ""};
    return {symbol.take_front(length), symbol.substr(length)};
}

inline bool starts_with_any(StringRef name, std::initializer_list<const char *> starts)
{
    return llvm::any_of(starts, [&](const char *start) { return name.find(start) == 0; });
}

inline const llvm::Function *callee_of(const Instruction &instruction)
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

inline enum scalar integer_scalar(uint64_t bits, bool is_signed)
{
    enum scalar sized = bits <= 8    ? SCALAR_CHAR
                        : bits <= 16 ? SCALAR_SHORT
                        : bits <= 32 ? SCALAR_INT
                                     : SCALAR_LONG;
    return static_cast<enum scalar>(sized + !is_signed);
}

inline enum scalar real_scalar(uint64_t bits)
{
    return bits == 16 ? SCALAR_HALF : bits == 32 ? SCALAR_FLOAT : SCALAR_DOUBLE;
}

inline enum scalar scalar_of(const llvm::Type *type, bool is_signed)
{
    unsigned bits = type->getScalarSizeInBits();
    return type->isFPOrFPVectorTy() ? real_scalar(bits)
                                    : integer_scalar(bits ? bits : 64, bits && is_signed);
}

inline unsigned lanes_of(const llvm::Type *type)
{
    const auto *vector = dyn_cast<llvm::FixedVectorType>(type);
    return vector ? vector->getNumElements() : type->isIntegerTy() || type->isFloatingPointTy();
}

inline bool is_signed(const Instruction &instruction)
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

inline const char *comparison_sign(llvm::CmpInst::Predicate predicate)
{
    StringRef name = llvm::CmpInst::getPredicateName(predicate).take_back(2);
    return name == "eq"   ? "=="
           : name == "lt" ? "<"
           : name == "le" ? "<="
           : name == "gt" ? ">"
           : name == "ge" ? ">="
                          : "!=";
}

inline std::pair<enum operation, StringRef> builtin_operation(StringRef name)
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

inline std::pair<enum operation, StringRef> operation_of(const Instruction &instruction)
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

inline bool can_be_undefined(const Instruction &instruction, const site &described)
{
    if (isa<llvm::OverflowingBinaryOperator>(instruction))
        return instruction.hasNoSignedWrap() && described.operation != OPERATION_BITS;
    return instruction.getType()->isIntOrIntVectorTy() &&
           (described.operation == OPERATION_DIVIDE ||
            (described.operation == OPERATION_CONVERT && described.operand >= SCALAR_HALF));
}

/* The first operand that is a real constant, or NaN. */
inline double real_constant_of(const Instruction &instruction)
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

inline bool is_private_pointer(const llvm::Type *type)
{
    return type->isPointerTy() && type->getPointerAddressSpace() == oclgrind::AddrSpacePrivate;
}

inline enum space space_of(unsigned address_space)
{
    return address_space == oclgrind::AddrSpaceGlobal     ? SPACE_GLOBAL
           : address_space == oclgrind::AddrSpaceConstant ? SPACE_CONSTANT
           : address_space == oclgrind::AddrSpaceLocal    ? SPACE_LOCAL
                                                          : SPACE_PRIVATE;
}

} // namespace recorder

#endif
