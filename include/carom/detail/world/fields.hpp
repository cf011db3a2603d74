// World's members that read and write one field of a body. The common cases are inline, even under `extern template`.
#pragma once

#include <carom/detail/core/float_mode.hpp>
#include <carom/detail/edit/bodies.hpp>
#include <carom/detail/edit/check.hpp>
#include <carom/world.hpp>

namespace carom::detail::inline CAROM_ABI {

/// All zero, with an error, for a bad id.
template <Scalar T> CAROM_INLINE Pose<T> checked_pose(const State<T>& state, const char* function, BodyId id) {
    const Entry<T>* const entry = Check(state, function).body(id);
    return entry != nullptr ? read_pose(state, *entry) : Pose<T>{};
}

} // namespace carom::detail::inline CAROM_ABI

namespace carom::inline CAROM_WORLD_ABI {

template <class T> inline Vec2<T> World<T>::position(BodyId id) const {
    return detail::checked_pose(state_, "position", id).position;
}
template <class T> inline Vec2<T> World<T>::velocity(BodyId id) const {
    return detail::checked_pose(state_, "velocity", id).velocity;
}
template <class T> inline T World<T>::angle(BodyId id) const { return detail::checked_pose(state_, "angle", id).angle; }
template <class T> inline T World<T>::angular_velocity(BodyId id) const {
    return detail::checked_pose(state_, "angular_velocity", id).angular_velocity;
}
template <class T> inline T World<T>::radius(BodyId id) const {
    return detail::checked_pose(state_, "radius", id).radius;
}
template <class T> inline bool World<T>::active(BodyId id) const {
    return detail::checked_pose(state_, "active", id).active;
}

template <class T> inline Tag World<T>::tag(BodyId id) const {
    const detail::Entry<T>* const entry = detail::Check(state_, "tag").body(id);
    return entry != nullptr ? entry->tag : Tag{};
}

template <class T> bool World<T>::set_tag(BodyId id, Tag tag) {
    if (detail::Check(state_, "set_tag").body(id) == nullptr) return false;
    state_.registry[id.index()].tag = tag;
    return true;
}

// `edit(check, pose)` writes its value to a copy of the pose, and returns true if the value is good.
template <class T>
template <class Edit>
bool World<T>::edit_pose(const char* function, BodyId id, detail::Written field, const Edit& edit) {
    const detail::StandardFloatMode mode;
    const detail::Check check{state_, function};
    const detail::Entry<T>* const entry = check.body(id);
    if (entry == nullptr) return false;
    detail::Pose<T> pose = detail::read_pose(state_, *entry);
    if (!edit(check, pose)) return false;
    detail::write_pose(state_, id.index(), detail::overrule_target(state_, id.index(), pose, field));
    return true;
}

template <class T> bool World<T>::set_position(BodyId id, Vec2<T> position) {
    const detail::Entry<T>* const entry = state_.registry.find(id);
    if (entry != nullptr && entry->storage == detail::StorageKind::sim && entry->mass > 0) {
        const detail::StandardFloatMode mode;
        if (!detail::Check(state_, "set_position").vector("position", position)) return false;
        detail::teleport_sim(state_, entry->where, position);
        return true;
    }
    return edit_pose("set_position", id, detail::Written::place, [&](const auto& check, auto& pose) {
        pose.position = position;
        return check.vector("position", position);
    });
}

template <class T> inline bool World<T>::set_velocity(BodyId id, Vec2<T> velocity) {
    constexpr T range = detail::Limits<T>::range;
    const detail::Entry<T>* const entry = state_.registry.find(id);
    if (entry != nullptr && entry->storage == detail::StorageKind::sim && detail::is_within(velocity.x, range) &&
        detail::is_within(velocity.y, range)) {
        detail::BodySim<T>& sim = state_.sims[entry->where];
        if (!sim.is(detail::sim_asleep | detail::sim_massless)) {
            // Asking for the mode waits for all earlier arithmetic, which slowed a steered crowd by a sixth.
            if (detail::is_plainly_steering(sim.velocity, velocity)) {
                detail::note_steering(state_, id.index(), sim);
            } else {
                const detail::StandardFloatMode mode;
                detail::note_velocity_set(state_, id.index(), sim, sim.velocity, velocity);
            }
            sim.velocity = velocity;
            state_.pair_status.coast.seconds = 0;
            return true;
        }
    }
    return change_velocity(id, velocity);
}

template <class T> CAROM_NOINLINE bool World<T>::change_velocity(BodyId id, Vec2<T> velocity) {
    return edit_pose("set_velocity", id, detail::Written::place, [&](const auto& check, auto& pose) {
        pose.velocity = velocity;
        return check.vector("velocity", velocity);
    });
}

template <class T> bool World<T>::set_angle(BodyId id, T angle) {
    return edit_pose("set_angle", id, detail::Written::angle, [&](const auto& check, auto& pose) {
        pose.angle = angle;
        return check.finite("angle", angle);
    });
}

template <class T> bool World<T>::set_angular_velocity(BodyId id, T angular_velocity) {
    return edit_pose("set_angular_velocity", id, detail::Written::spin, [&](const auto& check, auto& pose) {
        pose.angular_velocity = angular_velocity;
        return check.number("angular_velocity", angular_velocity);
    });
}

template <class T> bool World<T>::set_radius(BodyId id, T radius) {
    return edit_pose("set_radius", id, detail::Written::other, [&](const auto& check, auto& pose) {
        pose.radius = radius;
        const detail::Entry<T>& entry = state_.registry[id.index()];
        if (entry.storage != detail::StorageKind::line) return check.circle_radius(radius);
        return check.new_fields(state_.line_of(id.index()), pose.onto(detail::read_line(state_, entry)));
    });
}

template <class T> bool World<T>::set_active(BodyId id, bool active) {
    return edit_pose("set_active", id, detail::Written::other, [&](const auto&, auto& pose) {
        pose.active = active;
        return true;
    });
}

// These two are only for drawing, and stay in the game's floating-point mode: asking for it would double their time.
template <class T> Vec2<T> World<T>::interpolated_position(BodyId id, T alpha) const {
    const detail::Check check{state_, "interpolated_position"};
    const detail::Entry<T>* const entry = check.body(id);
    if (entry == nullptr || !check.share("alpha", alpha)) return {};
    const Vec2<T> start = detail::start_position(state_, *entry);
    const Vec2<T> end = detail::read_pose(state_, *entry).position;
    return alpha == 1 ? end : start + (end - start) * alpha;
}

template <class T> T World<T>::interpolated_angle(BodyId id, T alpha) const {
    const detail::Check check{state_, "interpolated_angle"};
    const detail::Entry<T>* const entry = check.body(id);
    if (entry == nullptr || !check.share("alpha", alpha)) return 0;
    const T start = detail::start_angle(state_, *entry);
    const T end = detail::read_pose(state_, *entry).angle;
    return alpha == 1 ? end : start + detail::mul(end - start, alpha);
}

} // namespace carom::inline CAROM_WORLD_ABI
