// What touches or overlaps a given body now. It goes by the shapes, so it is right for sleepers and straight after an
// edit.
#pragma once

#include <carom/detail/container/small_list.hpp>
#include <carom/detail/query/shapes_near.hpp>
#include <carom/detail/rules/one_way.hpp>

namespace carom::detail::inline CAROM_ABI {

/// One shape of a body and one of a neighbour, of which at least one is a circle.
template <Scalar T> struct Neighbour {
    Touch<T> touch;
    T gap;    // in radii of the smaller circle
    u32 wall; // the piece, of either body, if it is a one-way line; else `none`
    u32 circle_body;
};

template <Scalar T>
void each_neighbour(const State<T>& state, u32 body, bool sensors,
                    FunctionRef<void(const Neighbour<Exactly<T>>&, const Role&)> visit) {
    const Entry<T>& entry = state.registry[body];
    const auto is_round = [&](u32 piece) { return piece == none || state.fixtures.pieces[piece].is(piece_round); };
    const auto search = [&](u32 piece, const Rail<T>& own) {
        const bool round = is_round(piece);
        const Capsule<T> region = own.swept(0, searchable_bounds(state));
        // No mover is larger than the bounds of them all.
        const Vec2<T> extent = state.moving.bounds.size();
        const T largest_radius = round ? own.radius : greater(half(lesser(extent.x, extent.y)), 0);
        each_shape_near(state, region.widened(mul(contact_margin<T>, largest_radius)),
                        {entry.role.mask, state.registry.id_at(body), sensors}, [&](const Found<T>& other) {
                            if (!round && !is_round(other.piece)) return;
                            const Rail<T>& circle = round ? own : other.rail;
                            const u32 wall = round ? other.piece : piece;
                            const Separation<T> apart =
                                (round ? other.rail : own).separation(circle.origin, circle.radius);
                            const T radius = is_round(wall) ? lesser(own.radius, other.rail.radius) : circle.radius;
                            const bool one_way = wall != none && state.fixtures.pieces[wall].is(piece_one_way);
                            visit({{state.registry.id_at(other.body), other.entry.tag,
                                    apart.point(circle.origin, circle.radius), round ? -apart.normal : apart.normal},
                                   apart.gap / radius,
                                   one_way ? wall : none,
                                   round ? body : other.body},
                                  other.entry.role);
                        });
    };
    if (entry.home == Home::mover) return search(none, rail_of(state.movers[entry.where].disc()));
    if (state.active(entry))
        state.each_piece(entry, [&](u32 piece) { search(piece, state.fixtures.pieces[piece].rail); });
}

template <Scalar T> bool is_passing_through(const State<T>& state, const Neighbour<T>& pair, u32 body) {
    if (pair.wall == none) return false;
    const Vec2<T> to_circle = pair.circle_body == body ? pair.touch.normal : -pair.touch.normal;
    if (cross(state.fixtures.pieces[pair.wall].rail.direction, to_circle) <= 0) return true;
    if (pair.gap >= -clearance_slop<T>) return false;
    for (const Support<T>& support : state.supports)
        if (support.circle == state.registry.id_at(pair.circle_body) && support.line == state.piece_id(pair.wall))
            return false;
    return true;
}

/// By the other body, and for each the closest first.
template <Scalar T> void sort_neighbours(SmallList<Neighbour<T>>& neighbours) {
    neighbours.sort([](const Neighbour<T>& a, const Neighbour<T>& b) {
        return a.touch.other != b.touch.other ? a.touch.other < b.touch.other : a.gap < b.gap;
    });
}

/// A chain is one surface at a joint, but in a corner each side counts: those whose normals are over 60 degrees apart.
template <Scalar T> void keep_distinct_sides(SmallList<Neighbour<T>>& neighbours) {
    sort_neighbours(neighbours);
    Neighbour<T>* kept = neighbours.begin();
    for (const Neighbour<T>& pair : neighbours) {
        bool repeats = false;
        for (const Neighbour<T>* side = kept; side != neighbours.begin() && (--side)->touch.other == pair.touch.other;)
            repeats |= dot(side->touch.normal, pair.touch.normal) > T(0.499);
        if (!repeats) *kept++ = pair;
    }
    neighbours.cut_at(kept);
}

/// The results are gathered first, so `visit` may change the world.
template <Scalar T> void each_touch(const State<T>& state, u32 body, FunctionRef<void(const Touch<T>&)> visit) {
    SmallList<Neighbour<T>> found;
    each_neighbour(state, body, false, [&](const Neighbour<T>& pair, const Role& role) {
        if (pair.gap <= contact_margin<T> && collides(state.registry[body].role, role) &&
            !is_passing_through(state, pair, body))
            found.push_back(pair);
    });
    keep_distinct_sides(found);
    for (const Neighbour<T>& pair : found)
        if (state.is_present(pair.touch.other)) visit(pair.touch);
}

template <Scalar T> void each_sensed(const State<T>& state, u32 body, FunctionRef<void(BodyId)> visit) {
    SmallList<Neighbour<T>> found;
    each_neighbour(state, body, true, [&](const Neighbour<T>& pair, const Role& role) {
        if (pair.gap < 0 && senses(state.registry[body].role, role)) found.push_back(pair);
    });
    sort_neighbours(found);
    found.unique([](const Neighbour<T>& a, const Neighbour<T>& b) { return a.touch.other == b.touch.other; });
    for (const Neighbour<T>& pair : found)
        if (state.is_present(pair.touch.other)) visit(pair.touch.other);
}

} // namespace carom::detail::inline CAROM_ABI
