// A struct with a table of fields, as a body has once a later release has given it some more.
#pragma once

#include <carom/detail/store/fields.hpp>

namespace test {

struct Latch {
    float strength = 0;
    carom::Vec2<float> offset{};

    friend bool operator==(const Latch&, const Latch&) = default;
};

// The gadget of the first release.
struct OldGadget {
    float size = 1;
    carom::Tag tag{};
};

struct Gadget {
    float size = 1;
    carom::Tag tag{};
    float glow = 0;
    float hum = 0;
    std::uint32_t lives = 3;
    Latch latch{};

    friend bool operator==(const Gadget&, const Gadget&) = default;
};

} // namespace test

namespace carom::detail::inline CAROM_ABI {

template <> struct FieldTable<test::Latch> {
    static constexpr u32 record_size = 2;

    template <class Row> static constexpr void list(const Row& row) {
        row("latch.strength", &test::Latch::strength, ValidValues<float>::amount, InRecord{});
        row("latch.offset", &test::Latch::offset, ValidValues<float>::vector, InRecord{});
    }
};

template <> struct FieldTable<test::OldGadget> {
    static constexpr u32 record_size = 2;

    template <class Row> static constexpr void list(const Row& row) {
        row("size", &test::OldGadget::size, ValidValues<float>::amount, InRecord{});
        row("tag", &test::OldGadget::tag, AnyValue{}, InRecord{});
    }
};

template <> struct FieldTable<test::Gadget> {
    static constexpr u32 record_size = 2;

    template <class Row> static constexpr void list(const Row& row) {
        row("size", &test::Gadget::size, ValidValues<float>::amount, InRecord{});
        row("tag", &test::Gadget::tag, AnyValue{}, InRecord{});
        row("glow", &test::Gadget::glow, ValidValues<float>::share, InSection{"GLOW"});
        row("hum", &test::Gadget::hum, ValidValues<float>::share, InSection{"HUMM"});
        row("lives", &test::Gadget::lives, AtLeast{2}, InSection{"LIVE"});
        row("latch", &test::Gadget::latch, NestedTable{}, InSection{"LTCH"});
    }
};

} // namespace carom::detail::inline CAROM_ABI
