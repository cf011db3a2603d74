// What a table of fields is made of. The tables themselves are in store/fields.hpp.
#pragma once

#include <carom/detail/math/scalar.hpp>

#include <cstddef>
#include <utility>

namespace carom::detail::inline CAROM_ABI {

// The valid values of a field. edit/check.hpp has a test for each of these types.

struct AnyValue {};    // for a flag, a set of bits, an id, a tag or a pointer
struct AnyFinite {};   // for a number
struct NestedTable {}; // for a struct that has a table of its own
template <Scalar T> struct Between { T low, high; };
template <Scalar T> struct ZeroOrBetween { T low, high; };
template <Scalar T> struct EachAxisWithin { T limit; };
struct AtLeast {
    u32 low;
};
template <class Enum> struct UpTo { Enum last; };

// Where a field is saved.

/// The field is part of its struct's record, whose layout never changes once it is released.
struct InRecord {};

/// The field came later than its struct's record, and has an optional section to itself. While it holds its default it
/// is neither saved nor hashed, so a world that does not use it keeps its bytes and its hash.
struct InSection {
    const char* name; // four letters that no other section has
};

/// The field is a pointer, which would mean nothing to another process. It is not hashed either.
struct NotSaved {};

/// Returns the number whose little-endian bytes are these four letters.
constexpr u32 spell(const char* letters) {
    u32 word = 0;
    for (u32 index = 0; index < 4; ++index) word |= u32{static_cast<u8>(letters[index])} << 8 * index;
    return word;
}

/// A call reports only its first bad field. The passes run in this order, and each takes its rows from top to bottom.
enum class CheckPass : u8 {
    ends, // a line's `a` and `b`, which a chain ignores
    early,
    late, // for every row that names no pass
};

/// One row of a table.
template <class Struct, class Type, class Range, class Saved> struct Field {
    using Value = Type;
    static constexpr bool in_record = std::is_same_v<Saved, InRecord>;
    static constexpr bool in_section = std::is_same_v<Saved, InSection>;
    static_assert(in_record || in_section || std::is_pointer_v<Value>, "every field but a pointer must be saved");

    const char* name; // as an error message gives it
    Value Struct::*member;
    Range range;
    Saved saved;
    CheckPass pass;

    [[nodiscard]] constexpr bool holds_default(const Struct& of) const { return of.*member == Struct{}.*member; }
};

/// A specialisation has `list(row)`, which calls `row(name, member, range, saved)` for each field, and `record_size`,
/// the number of fields in the struct's released record.
template <class Struct> struct FieldTable {};

template <class Struct>
concept HasFieldTable = requires {
    FieldTable<Struct>::record_size;
};

/// Turns the calls that a table makes into Fields, for a visitor.
template <class Visit> struct RowMaker {
    const Visit& visit;

    template <class Struct, class Value, class Range, class Saved>
    CAROM_INLINE constexpr void operator()(const char* name, Value Struct::*member, Range range, Saved saved,
                                           CheckPass pass = CheckPass::late) const {
        visit(Field<Struct, Value, Range, Saved>{name, member, range, saved, pass});
    }
};

struct RowCounts {
    u32 members = 0; // a member with two rows counts once
    u32 rows = 0;
    u32 in_record = 0;
};

template <class Struct> constexpr RowCounts count_rows() {
    const Struct probe{};
    const void* seen[64] = {};
    RowCounts counts;
    const auto count = [&](const auto& field) {
        const void* const address = &(probe.*field.member);
        bool is_new = true;
        for (u32 index = 0; index < counts.members; ++index) is_new = is_new && seen[index] != address;
        if (is_new) seen[counts.members++] = address;
        ++counts.rows;
        if (field.in_record) ++counts.in_record;
    };
    FieldTable<Struct>::list(RowMaker<decltype(count)>{count});
    return counts;
}

template <class Struct> inline constexpr RowCounts row_counts = count_rows<Struct>();

/// Stands for a field of any type, in an expression that is never evaluated.
struct AnyField {
    std::size_t position;
    template <class Value> operator Value() const;
};

/// An aggregate accepts at most one initialiser for each of its fields.
template <class Struct, std::size_t... Positions> constexpr bool has_more_fields(std::index_sequence<Positions...>) {
    return requires { Struct{AnyField{Positions}..., AnyField{}}; };
}

/// True if the rows of a table name different members, and the struct has no others.
template <class Struct>
inline constexpr bool has_row_for_each_field =
    row_counts<Struct>.rows == row_counts<Struct>.members &&
    !has_more_fields<Struct>(std::make_index_sequence<row_counts<Struct>.members>{});

/// Calls `visit(field)` for each row of a struct's table. It does not compile unless the table is complete.
template <HasFieldTable Struct, class Visit> CAROM_INLINE constexpr void each_field(const Visit& visit) {
    static_assert(has_row_for_each_field<Struct>, "each field needs exactly one row in its table in store/fields.hpp");
    static_assert(row_counts<Struct>.in_record == FieldTable<Struct>::record_size,
                  "a released record never changes, so a new field must be saved InSection");
    FieldTable<Struct>::list(RowMaker<Visit>{visit});
}

} // namespace carom::detail::inline CAROM_ABI
