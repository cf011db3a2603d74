// World's queries.
#pragma once

#include <carom/detail/aim/predict.hpp>
#include <carom/detail/core/float_mode.hpp>
#include <carom/detail/edit/check.hpp>
#include <carom/detail/query/casts.hpp>
#include <carom/detail/query/contacts.hpp>
#include <carom/detail/query/hash.hpp>
#include <carom/detail/query/regions.hpp>
#include <carom/detail/query/rest.hpp>
#include <carom/world.hpp>

namespace carom::inline CAROM_WORLD_ABI {

template <class T> void World<T>::visit_contacts(BodyId id, Visitor<const Touch<T>&> visit) const {
    const detail::StandardFloatMode mode;
    if (detail::Check(state_, "each_contact").body(id) != nullptr)
        detail::each_touch<T>(state_, id.index(), mode.in_games_mode(visit));
}

template <class T> void World<T>::visit_overlaps(BodyId sensor, Visitor<BodyId> visit) const {
    const detail::StandardFloatMode mode;
    if (detail::Check(state_, "each_overlap").body(sensor) != nullptr)
        detail::each_sensed(state_, sensor.index(), mode.in_games_mode(visit));
}

template <class T>
void World<T>::visit_disc(Vec2<T> center, T radius, Visitor<BodyId> visit, QueryFilter filter) const {
    const detail::StandardFloatMode mode;
    const detail::Check check{state_, "overlap_circle"};
    if (check.vector("center", center) && check.amount("radius", radius))
        detail::each_in_disc<T>(state_, {center, radius}, filter, mode.in_games_mode(visit));
}

template <class T>
void World<T>::visit_box(Vec2<T> lower, Vec2<T> upper, Visitor<BodyId> visit, QueryFilter filter) const {
    const detail::StandardFloatMode mode;
    constexpr T range = detail::Limits<T>::range;
    const detail::Check check{state_, "overlap_box"};
    if (check.vector("lower", lower) && check.between("upper.x", upper.x, lower.x, range) &&
        check.between("upper.y", upper.y, lower.y, range))
        detail::each_in_box<T>(state_, {lower, upper}, filter, mode.in_games_mode(visit));
}

template <class T> std::optional<CastHit<T>> World<T>::raycast(Vec2<T> from, Vec2<T> to, QueryFilter filter) const {
    const detail::StandardFloatMode mode;
    if (!detail::Check(state_, "raycast").cast({from, to, 0})) return std::nullopt;
    return detail::cast_first<T>(state_, {from, to, 0}, filter);
}

template <class T>
void World<T>::visit_ray(Vec2<T> from, Vec2<T> to, Visitor<const CastHit<T>&> visit, QueryFilter filter) const {
    const detail::StandardFloatMode mode;
    if (detail::Check(state_, "raycast_all").cast({from, to, 0}))
        detail::cast_all<T>(state_, {from, to, 0}, filter, mode.in_games_mode(visit));
}

template <class T>
std::optional<CastHit<T>> World<T>::cast_circle(Vec2<T> from, Vec2<T> to, T radius, QueryFilter filter) const {
    const detail::StandardFloatMode mode;
    if (!detail::Check(state_, "cast_circle").cast({from, to, radius})) return std::nullopt;
    return detail::cast_first<T>(state_, {from, to, radius}, filter);
}

template <class T>
std::optional<Nearest<T>> World<T>::nearest(Vec2<T> point, T max_distance, QueryFilter filter) const {
    const detail::StandardFloatMode mode;
    const detail::Check check{state_, "nearest"};
    if (!check.vector("point", point) || !check.amount("max_distance", max_distance)) return std::nullopt;
    return detail::find_nearest(state_, point, max_distance, filter);
}

template <class T> Path<T> World<T>::predict(BodyId id, Vec2<T> velocity, T duration, int max_bounces) const {
    const detail::StandardFloatMode mode;
    const detail::Check check{state_, "predict"};
    if (check.circle_body(id) == nullptr || !check.vector("velocity", velocity) ||
        !check.between("duration", duration, 0, 3600) ||
        !check.between("max_bounces", static_cast<T>(max_bounces), 0, T(1U << 31U)))
        return {};
    return detail::Aim<T>(state_, id.index(), velocity, static_cast<detail::u32>(max_bounces)).run(duration);
}

template <class T> bool World<T>::at_rest() const {
    const detail::StandardFloatMode mode;
    return detail::is_at_rest(state_);
}

template <class T> std::uint64_t World<T>::hash() const {
    const detail::StandardFloatMode mode;
    return detail::hash_state(state_);
}

} // namespace carom::inline CAROM_WORLD_ABI
