/* Built-in functions that Oclgrind 21.10 computes wrongly. */
#ifndef CLEXPLORE_RECORDER_CORRECTIONS_H
#define CLEXPLORE_RECORDER_CORRECTIONS_H

#include "recorder/instructions.h"

namespace recorder
{

/* In `clamp(v, 0, n)`, one scalar stands for all lanes. For integers, Oclgrind reads what lies
 * behind it instead. */
inline void correct_scalar_arguments(const oclgrind::WorkItem &item, const llvm::CallInst &call,
                                     oclgrind::TypedValue result)
{
    StringRef name = builtin_name(call);
    if (name != "ldexp" && name != "min" && name != "max" && name != "clamp")
        return;
    oclgrind::TypedValue vector = item.getOperand(call.getArgOperand(0));
    oclgrind::TypedValue second = item.getOperand(call.getArgOperand(1));
    oclgrind::TypedValue last = item.getOperand(call.getArgOperand(call.arg_size() - 1));
    auto limited = [&](auto value, auto lowest, auto highest) {
        value = name == "min" ? value : std::max(value, lowest);
        return name == "max" ? value : std::min(value, highest);
    };
    for (unsigned lane = 0; lane < result.num; lane++) {
        if (name == "ldexp")
            result.setFloat(std::ldexp(vector.getFloat(lane), static_cast<int>(second.getSInt())),
                            lane);
        else if (is_signed(call))
            result.setSInt(limited(vector.getSInt(lane), second.getSInt(), last.getSInt()), lane);
        else
            result.setUInt(limited(vector.getUInt(lane), second.getUInt(), last.getUInt()), lane);
    }
}

/* Oclgrind may round a negative number down for `_rtp`, and up for `_rtn`. */
inline void correct_rounding(const oclgrind::WorkItem &item, const llvm::CallInst &call,
                             oclgrind::TypedValue result)
{
    StringRef name = builtin_name(call), mode = name.take_back(4);
    if (name.find("convert_") != 0 || (mode != "_rtp" && mode != "_rtn"))
        return;
    oclgrind::TypedValue reals = item.getOperand(call.getArgOperand(0));
    double lowest = is_signed(call) ? -std::ldexp(1, static_cast<int>(8 * result.size) - 1) : 0;
    for (unsigned lane = 0; lane < result.num; lane++) {
        double real = reals.getFloat(lane);
        double whole = mode == "_rtp" ? std::ceil(real) : std::floor(real);
        if (real < 0)
            result.setSInt(static_cast<int64_t>(std::max(whole, lowest)), lane);
    }
}

/* A copy of `result` still points at the work-item's own value. */
inline void correct_result(const oclgrind::WorkItem &item, const llvm::CallInst &call,
                           const oclgrind::TypedValue &result)
{
    if (call.arg_size() > 1 && result.num > 1 && call.getArgOperand(1)->getType()->isIntegerTy())
        correct_scalar_arguments(item, call, result);
    else if (call.arg_size() == 1 && call.getType()->isIntOrIntVectorTy() &&
             call.getArgOperand(0)->getType()->isFPOrFPVectorTy())
        correct_rounding(item, call, result);
}

} // namespace recorder

#endif
