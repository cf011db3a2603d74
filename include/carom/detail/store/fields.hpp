// One table for each struct that a game fills in. The tables drive the checks of arguments, the hash and the save, and
// the library does not compile while a field has no row.
//
// A row gives the field's name, its member, its valid values and where it is saved. The order of the rows is the order
// in which the fields are hashed and saved, so a new row goes last, with a section name of its own:
//
//     row("bounciness", &Body::bounciness, Valid::share, InSection{"CBNC"});
//
// A new field of a circle also needs a place in a sim: see `store_circle` and `circle_of` in store/read.hpp.
#pragma once

#include <carom/bodies.hpp>
#include <carom/detail/store/field_table.hpp>
#include <carom/detail/tuning.hpp>
#include <carom/joint.hpp>
#include <carom/settings.hpp>

namespace carom::detail::inline CAROM_ABI {

template <Scalar T> struct ValidValues {
    static constexpr AnyValue any{};
    static constexpr AnyFinite finite{};
    static constexpr EachAxisWithin<T> vector{Limits<T>::range};
    static constexpr Between<T> number{-Limits<T>::range, Limits<T>::range};
    static constexpr Between<T> amount{0, Limits<T>::range};
    static constexpr Between<T> share{0, 1};
    static constexpr Between<T> circle_radius{Limits<T>::least_radius, Limits<T>::range};
    static constexpr ZeroOrBetween<T> mass{Limits<T>::least_mass, Limits<T>::most_mass};
    static constexpr Between<T> inertia_factor{T(1e-6), T(1e6)};
    static constexpr UpTo<Mix> mix{Mix::multiply};
    static constexpr ZeroOrBetween<T> inertia{Limits<T>::least_inertia, Limits<T>::most_impulse};
    static constexpr Between<T> strength{0, Limits<T>::most_impulse}; // a force, a torque or a stiffness
    static constexpr EachAxisWithin<T> moment{Limits<T>::most_impulse};
    static constexpr Between<T> sweep{0, T(6.2832)}; // a full turn, however it was rounded
};

template <Scalar T> struct FieldTable<CircleBody<T>> {
    using Body = CircleBody<T>;
    using Valid = ValidValues<T>;
    static constexpr u32 record_size = 22;

    template <class Row> CAROM_INLINE static constexpr void list(const Row& row) {
        row("position", &Body::position, Valid::vector, InRecord{}, CheckPass::early);
        row("radius", &Body::radius, Valid::circle_radius, InRecord{});
        row("angle", &Body::angle, Valid::finite, InRecord{}, CheckPass::early);
        row("velocity", &Body::velocity, Valid::vector, InRecord{}, CheckPass::early);
        row("angular_velocity", &Body::angular_velocity, Valid::number, InRecord{}, CheckPass::early);
        row("mass", &Body::mass, Valid::mass, InRecord{});
        row("inertia_factor", &Body::inertia_factor, Valid::inertia_factor, InRecord{});
        row("restitution", &Body::restitution, Valid::share, InRecord{}, CheckPass::early);
        row("friction", &Body::friction, Valid::amount, InRecord{}, CheckPass::early);
        row("rolling_resistance", &Body::rolling_resistance, Valid::amount, InRecord{});
        row("gravity_scale", &Body::gravity_scale, Valid::number, InRecord{});
        row("linear_damping", &Body::linear_damping, Valid::amount, InRecord{});
        row("angular_damping", &Body::angular_damping, Valid::amount, InRecord{});
        row("deceleration", &Body::deceleration, Valid::amount, InRecord{});
        row("sensor", &Body::sensor, Valid::any, InRecord{});
        row("active", &Body::active, Valid::any, InRecord{});
        row("fixed_rotation", &Body::fixed_rotation, Valid::any, InRecord{});
        row("remove_on_hit", &Body::remove_on_hit, Valid::any, InRecord{});
        row("category", &Body::category, Valid::any, InRecord{});
        row("mask", &Body::mask, Valid::any, InRecord{});
        row("sense_mask", &Body::sense_mask, Valid::any, InRecord{});
        row("tag", &Body::tag, Valid::any, InRecord{});
        row("angular_deceleration", &Body::angular_deceleration, Valid::amount, InSection{"CADC"});
        row("group", &Body::group, Valid::any, InSection{"CGRP"});
        row("kick", &Body::kick, Valid::amount, InSection{"CKCK"});
    }
};

template <Scalar T> struct FieldTable<Hinge<T>> {
    using Struct = Hinge<T>;
    using Valid = ValidValues<T>;
    static constexpr u32 record_size = 9;

    template <class Row> CAROM_INLINE static constexpr void list(const Row& row) {
        row("hinge.inertia", &Struct::inertia, Valid::inertia, InRecord{});
        row("hinge.damping", &Struct::damping, Valid::amount, InRecord{});
        row("hinge.min_angle", &Struct::min_angle, Valid::number, InRecord{});
        row("hinge.max_angle", &Struct::max_angle, Valid::number, InRecord{});
        row("hinge.stiffness", &Struct::stiffness, Valid::strength, InRecord{});
        row("hinge.rest_angle", &Struct::rest_angle, Valid::number, InRecord{});
        row("hinge.motor_speed", &Struct::motor_speed, Valid::number, InRecord{});
        row("hinge.max_torque", &Struct::max_torque, Valid::strength, InRecord{});
        row("hinge.imbalance", &Struct::imbalance, Valid::moment, InRecord{});
    }
};

template <Scalar T> struct FieldTable<Arc<T>> {
    using Struct = Arc<T>;
    using Valid = ValidValues<T>;
    static constexpr u32 record_size = 3;

    template <class Row> CAROM_INLINE static constexpr void list(const Row& row) {
        row("arc.radius", &Struct::radius, Valid::circle_radius, InRecord{});
        row("arc.from", &Struct::from, Valid::number, InRecord{});
        row("arc.sweep", &Struct::sweep, Valid::sweep, InRecord{});
    }
};

template <Scalar T> struct FieldTable<LineBody<T>> {
    using Body = LineBody<T>;
    using Valid = ValidValues<T>;
    static constexpr u32 record_size = 17;

    template <class Row> CAROM_INLINE static constexpr void list(const Row& row) {
        row("a", &Body::a, Valid::vector, InRecord{}, CheckPass::ends);
        row("b", &Body::b, Valid::vector, InRecord{}, CheckPass::ends);
        row("radius", &Body::radius, Valid::amount, InRecord{});
        row("position", &Body::position, Valid::vector, InRecord{}, CheckPass::early);
        row("angle", &Body::angle, Valid::finite, InRecord{}, CheckPass::early);
        row("velocity", &Body::velocity, Valid::vector, InRecord{}, CheckPass::early);
        row("angular_velocity", &Body::angular_velocity, Valid::number, InRecord{}, CheckPass::early);
        row("restitution", &Body::restitution, Valid::share, InRecord{}, CheckPass::early);
        row("friction", &Body::friction, Valid::amount, InRecord{}, CheckPass::early);
        row("surface_speed", &Body::surface_speed, Valid::number, InRecord{});
        row("sensor", &Body::sensor, Valid::any, InRecord{});
        row("active", &Body::active, Valid::any, InRecord{});
        row("infinite", &Body::infinite, Valid::any, InRecord{});
        row("one_way", &Body::one_way, Valid::any, InRecord{});
        row("category", &Body::category, Valid::any, InRecord{});
        row("mask", &Body::mask, Valid::any, InRecord{});
        row("tag", &Body::tag, Valid::any, InRecord{});
        row("group", &Body::group, Valid::any, InSection{"LGRP"});
        row("kick", &Body::kick, Valid::amount, InSection{"LKCK"});
        row("filled", &Body::filled, Valid::any, InSection{"LFIL"});
        row("hinge", &Body::hinge, NestedTable{}, InSection{"LHNG"});
    }
};

template <Scalar T> struct FieldTable<Joint<T>> {
    using Struct = Joint<T>;
    using Valid = ValidValues<T>;
    static constexpr u32 record_size = 10;

    template <class Row> CAROM_INLINE static constexpr void list(const Row& row) {
        row("a", &Struct::a, Valid::any, InRecord{});
        row("b", &Struct::b, Valid::any, InRecord{});
        row("anchor", &Struct::anchor, Valid::vector, InRecord{});
        row("length", &Struct::length, Valid::amount, InRecord{});
        row("rope", &Struct::rope, Valid::any, InRecord{});
        row("stiffness", &Struct::stiffness, Valid::strength, InRecord{});
        row("damping", &Struct::damping, Valid::strength, InRecord{});
        row("break_force", &Struct::break_force, Valid::strength, InRecord{});
        row("collide", &Struct::collide, Valid::any, InRecord{});
        row("tag", &Struct::tag, Valid::any, InRecord{});
    }
};

template <Scalar T> struct FieldTable<Settings<T>> {
    using Struct = Settings<T>;
    using Valid = ValidValues<T>;
    static constexpr u32 record_size = 6;

    template <class Row> CAROM_INLINE static constexpr void list(const Row& row) {
        row("gravity", &Struct::gravity, Valid::vector, InRecord{});
        row("sleep", &Struct::sleep, Valid::any, InRecord{});
        row("restitution_mix", &Struct::restitution_mix, Valid::mix, InRecord{});
        row("friction_mix", &Struct::friction_mix, Valid::mix, InRecord{});
        row("impact_budget", &Struct::impact_budget, AtLeast{1}, InRecord{});
        row("max_pairs", &Struct::max_pairs, AtLeast{1}, InRecord{});
        row("on_error", &Struct::on_error, Valid::any, NotSaved{});
        row("error_context", &Struct::error_context, Valid::any, NotSaved{});
        row("substep_budget", &Struct::substep_budget, AtLeast{tuning::tier_substeps[0]}, InSection{"SSUB"});
    }
};

} // namespace carom::detail::inline CAROM_ABI
