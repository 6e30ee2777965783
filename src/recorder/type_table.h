/* The types of a program, from LLVM's debug info. */
#ifndef CLEXPLORE_RECORDER_TYPE_TABLE_H
#define CLEXPLORE_RECORDER_TYPE_TABLE_H

#include "recorder/rows.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/DebugInfoMetadata.h>

namespace recorder
{

class TypeTable
{
  public:
    std::vector<recorded_type> rows;

    uint32_t row_of(const llvm::DIType *type)
    {
        auto known = known_rows.find(type);
        if (known != known_rows.end())
            return known->second;
        uint32_t row = add_any_type(type);
        return known_rows[type] = row;
    }

    uint32_t add_opaque(size_t size)
    {
        return add_type(RECORDED_OPAQUE, "", size);
    }

    /* Adds what the pointers point to. */
    void close_pointers()
    {
        while (!open_pointers.empty()) {
            auto [row, target] = open_pointers.back();
            open_pointers.pop_back();
            uint32_t element = row_of(target);
            rows[row].element = element;
        }
    }

  private:
    Texts texts;
    std::deque<std::vector<recorded_field>> field_lists;
    llvm::DenseMap<const llvm::DIType *, uint32_t> known_rows;
    std::vector<std::pair<uint32_t, const llvm::DIType *>> open_pointers;

    uint32_t add_type(recorded_type_kind kind, StringRef name, size_t size,
                      enum scalar scalar = SCALAR_INT, uint32_t element = NONE, size_t count = 0)
    {
        return append(rows, {kind, texts.keep(name), size, scalar, element, count});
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
            uint32_t row = row_of(base);
            recorded_type named = rows[row];
            if (type.getName().empty() || *named.name || named.kind == RECORDED_ARRAY ||
                named.kind == RECORDED_POINTER)
                return row;
            named.name = texts.keep(type.getName());
            return append(rows, named);
        }
        if (base && base->getName().find("opencl_") == 0)
            return add_type(RECORDED_OPAQUE, base->getName().split('_').second, sizeof(size_t));
        uint32_t row = add_type(RECORDED_POINTER, "", sizeof(size_t));
        auto address_space = type.getDWARFAddressSpace();
        rows[row].space = space_of(address_space ? *address_space : 0);
        open_pointers.emplace_back(row, base); /* its target may hold it */
        return row;
    }

    uint32_t add_array_type(const llvm::DICompositeType &type)
    {
        uint32_t row = row_of(type.getBaseType());
        for (unsigned i = type.getElements().size(); i--;) {
            const auto *range = llvm::cast<llvm::DISubrange>(type.getElements()[i]);
            const auto *length = range->getCount().dyn_cast<llvm::ConstantInt *>();
            size_t count = length && !length->isNegative() ? length->getZExtValue() : 0;
            row = type.isVector() ? add_type(RECORDED_VECTOR, "", type.getSizeInBits() / 8,
                                             rows[row].scalar, row, count)
                                  : add_type(RECORDED_ARRAY, "", count * rows[row].size,
                                             rows[row].scalar, row, rows[row].size ? count : 0);
        }
        return row;
    }

    uint32_t add_struct_type(const llvm::DICompositeType &type)
    {
        std::vector<recorded_field> &fields = field_lists.emplace_back();
        for (const llvm::DINode *element : type.getElements()) {
            if (const auto *member = dyn_cast<llvm::DIDerivedType>(element))
                fields.push_back({texts.keep(member->getName()), row_of(member->getBaseType()),
                                  member->getOffsetInBits() / 8});
        }
        uint32_t row = add_type(RECORDED_STRUCT, type.getName(), type.getSizeInBits() / 8);
        rows[row].fields = fields.data();
        rows[row].field_count = fields.size();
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
};

} // namespace recorder

#endif
