// What touches or overlaps a given body now. It goes by the shapes, so it is right for sleepers and straight after an
// edit.
#pragma once

#include <carom/detail/core/small_list.hpp>
#include <carom/detail/query/shapes_near.hpp>
#include <carom/detail/rules/surface.hpp>
#include <carom/detail/store/read.hpp>

namespace carom::detail::inline CAROM_ABI {

/// One shape of a body and one of a neighbour, of which at least one is a circle.
template <Scalar T> struct Neighbour {
    Touch<T> touch;
    T gap;    // in radii of the smaller circle
    u32 wall; // the collider of the one that is not the circle, or `none` for a sim
    u32 circle_body;
    bool is_inside = false; // the circle's centre is within a filled chain, and `wall` is its nearest edge
};

/// True for the end of an arc whose face a circle lies beside. That end is then no surface of its own. `collider` may
/// be `none`.
template <Scalar T> bool is_hidden_end(const State<T>& state, u32 collider, Vec2<T> center) {
    if (collider == none || !state.geometry.colliders[collider].is(collider_arc_end)) return false;
    const u32 face = state.line_of(state.geometry.colliders[collider].body).first_collider;
    return state.geometry.colliders[face].wall.separation(center, 0).beyond == 0;
}

/// The neighbours of an active body that are a filled chain and a circle with its centre in that. A search for
/// `sensors` asks only whether they overlap, and is spared the search for the nearest edge.
template <Scalar T>
CAROM_NOINLINE void
each_inside_neighbour(const State<T>& state, u32 body, bool sensors,
                      FunctionRef<void(const Neighbour<Exactly<T>>&, const CollisionFilter&)> visit) {
    const Entry<T>& entry = state.registry[body];
    const QueryFilter filter{entry.filter.mask, state.registry.id_at(body), sensors};
    const auto report = [&](u32 circle_body, u32 chain) {
        const Pose<T> circle = read_pose(state, state.registry[circle_body]);
        const Exit<T> exit = sensors ? Exit<T>{} : Outline<T>(state, chain).nearest_exit(circle.position);
        const Separation<T> apart{-exit.normal, -(exit.depth + circle.radius), 0};
        const u32 other = circle_body == body ? chain : circle_body;
        visit({{state.registry.id_at(other), state.registry[other].tag, apart.point(circle.position, circle.radius),
                circle_body == body ? exit.normal : apart.normal},
               apart.gap / circle.radius,
               exit.collider,
               circle_body,
               true},
              state.registry[other].filter);
    };
    if (entry.storage != StorageKind::line)
        return each_filled_at(state, read_pose(state, entry).position, filter, [&](u32 chain) { report(body, chain); });
    if (!state.line_of(body).body.filled) return;
    const Outline<T> outline(state, body);
    each_shape_near(state, capsule_around(outline.bounds()), filter, [&](const Found<T>& other) {
        if (other.entry.storage != StorageKind::line && outline.place_of(other.wall.capsule.origin) != Place::outside)
            report(other.body, body);
    });
}

template <Scalar T>
void each_neighbour(const State<T>& state, u32 body, bool sensors,
                    FunctionRef<void(const Neighbour<Exactly<T>>&, const CollisionFilter&)> visit) {
    const Entry<T>& entry = state.registry[body];
    const auto is_round = [&](u32 collider) {
        return collider == none || state.geometry.colliders[collider].is(collider_round);
    };
    const auto search = [&](u32 collider, const Wall<T>& own) {
        const bool round = is_round(collider);
        const Capsule<T> region = own.swept(0, searchable_bounds(state));
        // No sim is larger than the bounds of them all.
        const Vec2<T> extent = state.sim_proxies.bounds.size();
        const T largest_radius = round ? own.capsule.radius : greater(half(lesser(extent.x, extent.y)), 0);
        each_shape_near(state, region.widened(mul(tuning::contact_margin<T>, largest_radius)),
                        {entry.filter.mask, state.registry.id_at(body), sensors}, [&](const Found<T>& other) {
                            if (!round && !is_round(other.collider)) return;
                            const SweptCapsule<T>& circle = round ? own.capsule : other.wall.capsule;
                            const u32 wall = round ? other.collider : collider;
                            if (is_hidden_end(state, wall, circle.origin)) return;
                            const Separation<T> apart =
                                (round ? other.wall : own).separation(circle.origin, circle.radius);
                            const T radius =
                                is_round(wall) ? lesser(own.capsule.radius, other.wall.capsule.radius) : circle.radius;
                            visit({{state.registry.id_at(other.body), other.entry.tag,
                                    apart.point(circle.origin, circle.radius), round ? -apart.normal : apart.normal},
                                   apart.gap / radius,
                                   wall,
                                   round ? body : other.body},
                                  other.entry.filter);
                        });
    };
    if (state.features.filled_chains > 0 && state.active(entry)) each_inside_neighbour<T>(state, body, sensors, visit);
    if (entry.storage == StorageKind::sim) return search(none, wall_of(state.sims[entry.where].disc()));
    if (state.active(entry))
        state.each_collider(entry, [&](u32 collider) { search(collider, state.geometry.colliders[collider].wall); });
}

/// True if one of the pair is a one-way line that lets the other through. `body` is the one that was asked about.
template <Scalar T> bool is_passing_through(const State<T>& state, const Neighbour<T>& pair, u32 body) {
    const auto clearance = [&] {
        const BodyId circle = state.registry.id_at(pair.circle_body);
        const BodyId line = state.collider_id(pair.wall);
        bool cleared = pair.gap >= -tuning::clearance_slop<T>;
        for (u32 index = 0; !cleared && index < state.one_way_contacts.size(); ++index)
            cleared = state.one_way_contacts[index].circle == circle && state.one_way_contacts[index].line == line;
        const Vec2<T> to_line = pair.circle_body == body ? -pair.touch.normal : pair.touch.normal;
        return Clearance<T>{state.geometry.colliders[pair.wall].wall.straightened_at(pair.touch.point).direction,
                            to_line, cleared};
    };
    return surface_verdict({.one_way = is_one_way(state, pair.wall)}, clearance) == Verdict::passes;
}

/// By the other body, and for each the inside and then the closest first.
template <Scalar T> void sort_neighbours(SmallList<Neighbour<T>>& neighbours) {
    neighbours.sort([](const Neighbour<T>& a, const Neighbour<T>& b) {
        if (a.touch.other != b.touch.other) return a.touch.other < b.touch.other;
        return a.is_inside != b.is_inside ? a.is_inside : a.gap < b.gap;
    });
}

template <Scalar T> bool is_same_body(const Neighbour<T>& a, const Neighbour<T>& b) {
    return a.touch.other == b.touch.other;
}

/// The results are gathered first, so `visit` may change the world.
template <Scalar T> void each_touch(const State<T>& state, u32 body, FunctionRef<void(const Touch<T>&)> visit) {
    SmallList<Neighbour<T>> found;
    each_neighbour(state, body, false, [&](const Neighbour<T>& pair, const CollisionFilter&) {
        if (pair.gap <= tuning::contact_margin<T> && state.bodies_collide(body, pair.touch.other.index()) &&
            !is_passing_through(state, pair, body))
            found.push_back(pair);
    });
    // A chain is one surface at a seam, but in a corner each side counts. From inside, only the nearest edge does.
    sort_neighbours(found);
    found.unique(is_same_body<T>, [](const Neighbour<T>& a, const Neighbour<T>& b) {
        return a.is_inside || dot(a.touch.normal, b.touch.normal) > tuning::corner_cosine<T>;
    });
    for (const Neighbour<T>& pair : found)
        if (state.is_present(pair.touch.other)) visit(pair.touch);
}

template <Scalar T> void each_sensed(const State<T>& state, u32 body, FunctionRef<void(BodyId)> visit) {
    SmallList<Neighbour<T>> found;
    each_neighbour(state, body, true, [&](const Neighbour<T>& pair, const CollisionFilter& filter) {
        if (pair.gap < 0 && senses(state.registry[body].filter, filter)) found.push_back(pair);
    });
    sort_neighbours(found);
    found.unique(is_same_body<T>);
    for (const Neighbour<T>& pair : found)
        if (state.is_present(pair.touch.other)) visit(pair.touch.other);
}

} // namespace carom::detail::inline CAROM_ABI
