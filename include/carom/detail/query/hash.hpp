// The hash of a world, which covers all that a game can read from it except tags and the error handler. A world that
// uses nothing new must keep its hash from one release to the next, so new state adds nothing while it is unused.
#pragma once

#include <carom/detail/store/read.hpp>

namespace carom::detail::inline CAROM_ABI {

class Hasher {
public:
    template <class... Values> CAROM_INLINE void add(const Values&... values) { (add_one(values), ...); }
    [[nodiscard]] u64 value() const { return state_; }

private:
    template <class Value> CAROM_INLINE void add_one(const Value& value) {
        if constexpr (Scalar<Value>) {
            add_word(magnitude_bits(value) == 0 ? 0 : bits_of(value)); // +0 and -0 hash alike
        } else if constexpr (HasFieldTable<Value>) {
            add_fields(value);
        } else if constexpr (std::is_same_v<Value, Tag>) {
            // A tag may be a pointer, which differs between processes that are in step.
        } else if constexpr (std::is_same_v<Value, BodyId>) {
            add_word(value.to_bits());
        } else if constexpr (requires { value.x; }) {
            add(value.x, value.y);
        } else {
            add_word(static_cast<u64>(value));
        }
    }

    template <class Struct> CAROM_INLINE void add_fields(const Struct& value) {
        each_field<Struct>([&]<class Row>(const Row& field) CAROM_INLINE_LAMBDA {
            if constexpr (Row::in_record) {
                // The ends of a line are hashed with its segments.
                if (field.pass != CheckPass::ends) add_one(value.*field.member);
            } else if constexpr (Row::in_section) {
                // The section's name keeps two such fields with the same value from hashing alike.
                if (!field.holds_default(value)) add(spell(field.saved.name), value.*field.member);
            }
        });
    }

    void add_word(u64 word) {
        state_ = (state_ ^ word) * 0x9e3779b97f4a7c15U;
        state_ = (state_ ^ (state_ >> 29U)) + 0x2545f4914f6cdd1dU;
    }

    u64 state_ = 0x6361726f6dU;
};

/// Comes before each part of a body, so that different parts with the same numbers hash differently.
enum class HashedPart : u8 { line, circle, move_target, turn_target, arc, torque, drag, joints };

template <Scalar T> void hash_body(const State<T>& state, u32 body, Hasher& hasher) {
    const Entry<T>& entry = state.registry[body];
    if (entry.storage == StorageKind::line) {
        hasher.add(HashedPart::line, state.geometry.lines[entry.where].body);
        state.each_collider(entry, [&](u32 collider) {
            hasher.add(state.geometry.colliders[collider].a, state.geometry.colliders[collider].b);
        });
        if (is_arc(state, entry)) hasher.add(HashedPart::arc, state.line_of(body).arc);
    } else {
        hasher.add(HashedPart::circle, read_circle(state, body), state.traits_of(body).force);
    }
    if (const T torque = torque_on(state, body); torque != 0) hasher.add(HashedPart::torque, torque);
    if (const Drag<T>* const drag = state.joints.drag_of(body))
        hasher.add(HashedPart::drag, drag->target, drag->max_force);
    const KinematicTarget<T> target = body < state.targets.size() ? state.targets[body] : KinematicTarget<T>{};
    if (target.moves) hasher.add(HashedPart::move_target, target.position);
    if (target.turns) hasher.add(HashedPart::turn_target, target.angle, target.max_spin);
}

/// The ids count even when every joint has gone, since they decide the next ones.
template <Scalar T> void hash_joints(const Joints<T>& joints, Hasher& hasher) {
    hasher.add(HashedPart::joints, joints.entries.size());
    for (const JointEntry<T>& entry : joints.entries) {
        hasher.add(entry.generation, entry.is_live());
        if (entry.is_live()) hasher.add(entry.joint, entry.load.tension);
        if (entry.load.unpaid > 0) hasher.add(entry.load.unpaid);
    }
    for (const u32 index : joints.vacant) hasher.add(index);
}

template <Scalar T> u64 hash_state(const State<T>& state) {
    Hasher hasher;
    hasher.add(state.settings);
    for (u32 body = 0; body < state.registry.entries.size(); ++body) {
        hasher.add(state.registry[body].generation, state.registry[body].storage == StorageKind::vacant);
        if (state.registry[body].storage != StorageKind::vacant) hash_body(state, body, hasher);
    }
    for (const u32 body : state.registry.vacant) hasher.add(body);
    for (const u64 pair : state.overlaps) hasher.add(pair);
    if (!state.joints.entries.empty()) hash_joints(state.joints, hasher);
    return hasher.value();
}

} // namespace carom::detail::inline CAROM_ABI
