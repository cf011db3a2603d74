// The kinds of section, and how the tables of store/fields.hpp become records and optional sections.
#pragma once

#include <carom/detail/save/archive.hpp>
#include <carom/detail/store/field_table.hpp>

namespace carom::detail::inline CAROM_ABI {

enum class Presence : u8 {
    required,       // always written, and a save without it is refused
    always_written, // because release 1.0 requires it, though a save without it is read as if it were empty
    optional,       // left out when it is empty, and read as its defaults when it is absent
};

template <Presence Kind> struct SectionName {
    static constexpr Presence presence = Kind;
    const char* letters;
    bool skippable = false; // an older release that ignores it loses nothing that it could use
};

using RequiredSection = SectionName<Presence::required>;
using AlwaysWrittenSection = SectionName<Presence::always_written>;
using OptionalSection = SectionName<Presence::optional>;

/// An optional section is left out if this is true of all its parts.
template <class Part> bool has_nothing_to_save(const Part& part) {
    if constexpr (requires { part.empty(); }) {
        return part.empty();
    } else {
        return part == Part{};
    }
}

/// The record of a struct that has a table holds its InRecord fields, in the order of their rows.
template <class Archive, HasFieldTable Struct> void transfer(Archive& archive, Struct& value) {
    each_field<Struct>([&]<class Row>(const Row& field) CAROM_INLINE_LAMBDA {
        using Value = typename Row::Value;
        if constexpr (HasFieldTable<Value>)
            static_assert(row_counts<Value>.rows == row_counts<Value>.in_record,
                          "a nested struct is saved whole, so all of its fields must be InRecord");
        if constexpr (Row::in_record) archive(value.*field.member);
    });
}

/// The data of a section for one field of a struct that a world has once, such as its settings. It is just the value.
template <class Struct, class Row> struct SingleField {
    Struct& owner;
    Row field;

    [[nodiscard]] bool empty() const { return field.holds_default(owner); }
};

template <class Archive, class Struct, class Row> void transfer(Archive& archive, SingleField<Struct, Row>& part) {
    archive(part.owner.*part.field.member);
}

/// The data of a section for one field of many bodies. It is a list of (index, value) for the bodies whose value is not
/// the default, in the order of their records. A Record has the index in `body` and the struct in `fields`.
template <class Record, class Row> struct FieldColumn {
    Buffer<Record>& records;
    Row field;

    [[nodiscard]] u32 size() const {
        u32 count = 0;
        for (const Record& record : records) count += field.holds_default(record.fields) ? 0U : 1U;
        return count;
    }
    [[nodiscard]] bool empty() const { return size() == 0; }
};

template <class Record, class Row> void transfer(Writer& writer, FieldColumn<Record, Row>& column) {
    writer(column.size());
    for (const Record& record : column.records)
        if (!column.field.holds_default(record.fields)) writer(record.body, record.fields.*column.field.member);
}

/// The records must have been read already. The reader fails on an index that has no record, or that is out of order.
template <class Record, class Row> void transfer(Reader& reader, FieldColumn<Record, Row>& column) {
    u32 count = 0;
    reader(count);
    Record* record = column.records.begin();
    for (; count > 0 && !reader.failed(); --count) {
        u32 body = 0;
        reader(body);
        while (record != column.records.end() && record->body != body) ++record;
        if (!reader.require(record != column.records.end())) return;
        reader(record->fields.*column.field.member);
        ++record;
    }
}

/// Calls `visit(name, part)` for each InSection field of a struct.
template <HasFieldTable Struct, class Visit> void each_field_section(Struct& owner, const Visit& visit) {
    each_field<Struct>([&]<class Row>(const Row& field) {
        if constexpr (Row::in_section) {
            SingleField<Struct, Row> part{owner, field};
            visit(OptionalSection{field.saved.name}, part);
        }
    });
}

/// The same for a list of records.
template <class Record, class Visit> void each_field_section(Buffer<Record>& records, const Visit& visit) {
    each_field<decltype(Record::fields)>([&]<class Row>(const Row& field) {
        if constexpr (Row::in_section) {
            FieldColumn<Record, Row> part{records, field};
            visit(OptionalSection{field.saved.name}, part);
        }
    });
}

} // namespace carom::detail::inline CAROM_ABI
