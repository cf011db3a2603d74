// A fingerprint of all that a game can read from a world, but for tags and the error handler.
#pragma once

#include <carom/detail/store/read.hpp>

namespace carom::detail::inline CAROM_ABI {

class Hasher {
public:
    template <class... Values> void add(const Values&... values) { (add_one(values), ...); }
    [[nodiscard]] u64 value() const { return state_; }

private:
    template <class Value> void add_one(const Value& value) {
        if constexpr (Scalar<Value>) {
            add_word(magnitude_bits(value) == 0 ? 0 : bits_of(value)); // the two zeros are equal
        } else if constexpr (requires { value.x; }) {
            add(value.x, value.y);
        } else {
            add_word(static_cast<u64>(value));
        }
    }
    void add_word(u64 word) {
        state_ = (state_ ^ word) * 0x9e3779b97f4a7c15U;
        state_ = (state_ ^ (state_ >> 29U)) + 0x2545f4914f6cdd1dU;
    }

    u64 state_ = 0x6361726f6dU;
};

template <Scalar T> void hash_body(const State<T>& state, u32 body, Hasher& hasher) {
    const Entry<T>& entry = state.registry[body];
    if (entry.storage == StorageKind::line) {
        const LineBody<T>& line = state.geometry.lines[entry.where].body;
        hasher.add(0, line.radius, line.position, line.angle, line.velocity, line.angular_velocity, line.restitution,
                   line.friction, line.surface_speed, line.sensor, line.active, line.infinite, line.one_way,
                   line.category, line.mask);
        state.each_collider(entry, [&](u32 collider) {
            hasher.add(state.geometry.colliders[collider].a, state.geometry.colliders[collider].b);
        });
    } else {
        const CircleBody<T> circle = read_circle(state, body);
        hasher.add(1, circle.position, circle.radius, circle.angle, circle.velocity, circle.angular_velocity,
                   circle.mass, circle.inertia_factor, circle.restitution, circle.friction, circle.rolling_resistance,
                   circle.gravity_scale, circle.linear_damping, circle.angular_damping, circle.deceleration,
                   circle.sensor, circle.active, circle.fixed_rotation, circle.remove_on_hit, circle.category,
                   circle.mask, circle.sense_mask, state.traits_of(body).force);
    }
    const KinematicTarget<T> target = body < state.targets.size() ? state.targets[body] : KinematicTarget<T>{};
    if (target.moves) hasher.add(2, target.position);
    if (target.turns) hasher.add(3, target.angle, target.max_spin);
}

template <Scalar T> u64 hash_state(const State<T>& state) {
    Hasher hasher;
    const Settings<T>& settings = state.settings;
    hasher.add(settings.gravity, settings.sleep, settings.restitution_mix, settings.friction_mix,
               settings.impact_budget, settings.max_pairs);
    for (u32 body = 0; body < state.registry.entries.size(); ++body) {
        hasher.add(state.registry[body].generation, state.registry[body].storage == StorageKind::vacant);
        if (state.registry[body].storage != StorageKind::vacant) hash_body(state, body, hasher);
    }
    for (const u32 body : state.registry.vacant) hasher.add(body);
    for (const u64 pair : state.overlaps) hasher.add(pair);
    return hasher.value();
}

} // namespace carom::detail::inline CAROM_ABI
