// World's members that add, remove, read and write whole bodies.
#pragma once

#include <carom/detail/core/float_mode.hpp>
#include <carom/detail/core/unshared.hpp>
#include <carom/detail/edit/bodies.hpp>
#include <carom/detail/edit/check.hpp>
#include <carom/world.hpp>

namespace carom::inline CAROM_WORLD_ABI {

template <class T> BodyId World<T>::add_circle(const CircleBody<T>& circle) {
    const detail::StandardFloatMode mode;
    if (!detail::Check(state_, "add_circle").circle(circle)) return {};
    const detail::u32 body = detail::claim_body(state_);
    detail::insert_circle(state_, body, circle);
    return state_.registry.id_at(body);
}

template <class T> BodyId World<T>::add_line(const LineBody<T>& line) {
    const detail::StandardFloatMode mode;
    if (!detail::Check(state_, "add_line").line(line)) return {};
    const detail::u32 body = detail::claim_body(state_);
    const Vec2<T> ends[] = {line.a, line.b};
    detail::insert_line<T>(state_, body, line, ends, false, false);
    return state_.registry.id_at(body);
}

template <class T> BodyId World<T>::add_chain(std::span<const Vec2<T>> points, bool closed, const LineBody<T>& like) {
    const detail::StandardFloatMode mode;
    const detail::Check check{state_, "add_chain"};
    if (!check.chain(like, closed) || !check.points(points, closed)) return {};
    const detail::u32 body = detail::claim_body(state_);
    detail::insert_line(state_, body, like, points, closed, true);
    return state_.registry.id_at(body);
}

template <class T> BodyId World<T>::add_box(Vec2<T> half_size, const LineBody<T>& like) {
    const detail::StandardFloatMode mode;
    using Limits = detail::Limits<T>;
    const detail::Check check{state_, "add_box"};
    LineBody<T> box = like;
    box.filled = true;
    if (!check.between("half_size.x", half_size.x, Limits::least_radius, Limits::range) ||
        !check.between("half_size.y", half_size.y, Limits::least_radius, Limits::range) || !check.chain(box, true))
        return {};
    const detail::u32 body = detail::claim_body(state_);
    const Vec2<T> corners[] = {-half_size, {half_size.x, -half_size.y}, half_size, {-half_size.x, half_size.y}};
    detail::insert_line<T>(state_, body, box, corners, true, true);
    return state_.registry.id_at(body);
}

template <class T> BodyId World<T>::add_arc(const Arc<T>& arc, const LineBody<T>& like) {
    const detail::StandardFloatMode mode;
    if (!detail::Check(state_, "add_arc").arc(arc, like)) return {};
    const detail::u32 body = detail::claim_body(state_);
    detail::insert_arc(state_, body, like, arc);
    return state_.registry.id_at(body);
}

template <class T> bool World<T>::remove(BodyId id) {
    if (!contains(id)) return false;
    const detail::StandardFloatMode mode;
    detail::remove_body(state_, id.index());
    return true;
}

template <class T> void World<T>::clear() {
    for (detail::u32 body = state_.registry.entries.size(); body > 0; --body) remove(state_.registry.id_at(body - 1));
}

template <class T> void World<T>::reserve(std::size_t bodies) {
    if (!detail::Check(state_, "reserve").between("bodies", static_cast<T>(bodies), 0, T(1e8))) return;
    const auto count = static_cast<detail::u32>(bodies);
    state_.registry.entries.reserve(count);
    state_.sim_proxies.places.reserve(count);
    state_.sims.each_column([&](auto& column, const auto&) { column.reserve(count); });
}

template <class T> const std::optional<CircleBody<T>> World<T>::circle(BodyId id) const {
    const detail::Entry<T>* const entry = state_.registry.find(id);
    if (entry == nullptr || entry->storage == detail::StorageKind::line) return std::nullopt;
    return detail::optional_of(detail::read_circle(state_, id.index()));
}

template <class T> const std::optional<LineBody<T>> World<T>::line(BodyId id) const {
    const detail::Entry<T>* const entry = state_.registry.find(id);
    if (entry == nullptr || entry->storage != detail::StorageKind::line) return std::nullopt;
    return detail::optional_of(detail::read_line(state_, *entry));
}

template <class T> const std::optional<Arc<T>> World<T>::arc(BodyId id) const {
    const detail::Entry<T>* const entry = state_.registry.find(id);
    if (entry == nullptr || !detail::is_arc(state_, *entry)) return std::nullopt;
    return detail::optional_of(state_.line_of(id.index()).arc);
}

template <class T> bool World<T>::set_circle(BodyId id, const CircleBody<T>& circle) {
    const detail::StandardFloatMode mode;
    const detail::Check check{state_, "set_circle"};
    if (check.circle_body(id) == nullptr || !check.circle(circle)) return false;
    detail::write_circle(state_, id.index(),
                         detail::overrule_target(state_, id.index(), detail::Pose<T>::of(circle)).onto(circle));
    return true;
}

template <class T> bool World<T>::set_line(BodyId id, const LineBody<T>& line) {
    const detail::StandardFloatMode mode;
    const detail::Check check{state_, "set_line"};
    const detail::Entry<T>* const entry = check.body(id);
    if (entry == nullptr) return false;
    if (entry->storage != detail::StorageKind::line)
        return check.fail(ErrorCode::wrong_body, id, "is a circle, not a line");
    if (!check.new_fields(state_.line_of(id.index()), line)) return false;
    detail::overrule_motor(state_, id.index(), line.hinge);
    detail::write_line(state_, id.index(),
                       detail::overrule_target(state_, id.index(), detail::Pose<T>::of(line)).onto(line));
    return true;
}

template <class T> bool World<T>::set_arc(BodyId id, const Arc<T>& arc) {
    const detail::StandardFloatMode mode;
    const detail::Check check{state_, "set_arc"};
    const detail::Entry<T>* const entry = check.body(id);
    if (entry == nullptr) return false;
    if (!detail::is_arc(state_, *entry)) return check.fail(ErrorCode::wrong_body, id, "is not an arc");
    if (!check.arc(arc, state_.line_of(id.index()).body)) return false;
    detail::write_arc(state_, id.index(), arc);
    return true;
}

template <class T> void World<T>::visit_circles(Visitor<BodyId, const CircleBody<T>&> visit) const {
    detail::each_body(state_, [&](BodyId id, const detail::Entry<T>& entry) {
        if (entry.storage != detail::StorageKind::line) visit(id, detail::read_circle(state_, id.index()));
    });
}

template <class T> void World<T>::visit_lines(Visitor<BodyId, const LineBody<T>&> visit) const {
    detail::each_body(state_, [&](BodyId id, const detail::Entry<T>& entry) {
        if (entry.storage != detail::StorageKind::line || detail::is_arc(state_, entry)) return;
        const std::uint64_t timeline = timeline_;
        for (detail::u32 index = state_.first_collider(entry);
             index != detail::none && contains(id) && timeline == timeline_;) {
            const detail::Collider<T>& collider = state_.geometry.colliders[index];
            LineBody<T> segment = detail::read_line(state_, state_.registry[id.index()]);
            segment.a = collider.a, segment.b = collider.b;
            index = collider.next;
            visit(id, segment);
        }
    });
}

template <class T> void World<T>::visit_arcs(Visitor<BodyId, const Arc<T>&, const LineBody<T>&> visit) const {
    detail::each_body(state_, [&](BodyId id, const detail::Entry<T>& entry) {
        if (detail::is_arc(state_, entry))
            visit(id, Arc<T>{state_.line_of(id.index()).arc}, detail::read_line(state_, entry));
    });
}

} // namespace carom::inline CAROM_WORLD_ABI
