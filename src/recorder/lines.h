/* The lines of the text that a work-item comes to. */
#ifndef CLEXPLORE_RECORDER_LINES_H
#define CLEXPLORE_RECORDER_LINES_H

#include "recorder/instructions.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IntrinsicInst.h>

namespace recorder
{

/* 0 in a header that only the compiler has read, whose lines the text does not have. */
inline unsigned line_of(const Instruction &instruction)
{
    const llvm::DILocation *at = instruction.getDebugLoc().get();
    return at && at->getFilename() == "input.cl" ? at->getLine() : 0;
}

/* The line that a work-item visibly comes to; 0 for a declaration, and for the jumps that
 * the compiler puts at closing braces. */
inline unsigned stopping_line(const oclgrind::Program &program, const Instruction &instruction)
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
inline unsigned line_before(const oclgrind::Program &program, const llvm::BasicBlock &block,
                            unsigned depth = 4)
{
    std::set<unsigned> lines;
    for (const llvm::BasicBlock *earlier : llvm::predecessors(&block)) {
        unsigned line = 0;
        for (auto at = earlier->rbegin(); !line && at != earlier->rend(); ++at)
            line = stopping_line(program, *at);
        lines.insert(line || !depth ? line : line_before(program, *earlier, depth - 1));
    }
    return lines.size() == 1 ? *lines.begin() : 0;
}

/* A loop that is all on one line must still come to it in each round. */
inline bool is_one_line(const oclgrind::Program &program, const llvm::Loop &loop)
{
    std::set<unsigned> lines = {0};
    for (const llvm::BasicBlock *block : loop.blocks()) {
        for (const Instruction &instruction : *block)
            lines.insert(stopping_line(program, instruction));
    }
    return lines.size() <= 2;
}

} // namespace recorder

#endif
