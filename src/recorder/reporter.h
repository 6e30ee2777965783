/* Tells the sink what one execution of an instruction did. */
#ifndef CLEXPLORE_RECORDER_REPORTER_H
#define CLEXPLORE_RECORDER_REPORTER_H

#include "recorder/tables.h"

namespace recorder
{

using oclgrind::Memory;
using oclgrind::TypedValue;
using oclgrind::WorkItem;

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

/* One execution of an instruction. */
struct Step {
    Running &running;
    const WorkItem &item;
    unsigned number;
    const Instruction &instruction;
    const InstructionSites &sites;
};

/* Oclgrind passes an image, or a sampler, as a pointer to an object of its own. */
template <typename Object> const Object &object_at(const TypedValue &value)
{
    return **reinterpret_cast<const Object *const *>(value.data);
}

inline const oclgrind::Image &image_at(const TypedValue &value)
{
    return object_at<oclgrind::Image>(value);
}

class Reporter
{
  protected:
    recorder_sink *sink = nullptr; /* during a launch that it wants */
    std::unique_ptr<Tables> tables;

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
        sink_access access = {site, SPACE_PRIVATE, lasting_address(step, address), size, bytes};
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

} // namespace recorder

#endif
