// The bodies that nothing pushes and that are not movers: lines, and circles that are static or inactive.
#pragma once

#include <carom/bodies.hpp>
#include <carom/detail/geometry/rail.hpp>
#include <carom/detail/store/movers.hpp>

namespace carom::detail::inline CAROM_ABI {

enum PieceFlag : u32 {
    piece_active = 1,
    piece_round = 2, // a circle
    piece_one_way = 4,
    piece_projectile = 8,
    piece_gone = 16, // a projectile that was struck in this step
};

/// One segment of a line, or a static circle, as collisions see it.
template <Scalar T> struct Piece {
    Rail<T> rail; // at the start of the step

    T restitution = 0; // a fourth record after the rail's three
    T friction = 0;
    T surface_speed = 0;
    alignas(T) u32 flags = 0;

    Vec2<T> a, b;    // in the line's frame
    u32 body = none; // the index of its id
    u32 next = none; // of a chain

    [[nodiscard]] CAROM_INLINE bool is(u32 any_of) const { return (flags & any_of) != 0; }

    /// Of the material at a point of its surface, as it stands in `now`.
    [[nodiscard]] Vec2<T> surface_velocity(const Rail<T>& now, Vec2<T> point, Vec2<T> normal) const {
        return now.velocity_at(point) + perp(normal) * mul(surface_speed, cross(normal, now.direction));
    }
};

enum PieceRecord : u32 { axis_record, extent_record, drive_record, surface_record };

template <Scalar T> struct Line {
    LineBody<T> body; // of a chain, a and b are those of its first segment
    Vec2<T> start;    // its position when the last step began
    u32 first_piece = none;
    bool chain = false;
};

template <Scalar T> struct ParkedCircle {
    CircleBody<T> body;
    u32 piece = none; // if it is active
};

/// What move_to and rotate_to asked for, by the index of the id.
template <Scalar T> struct Order {
    Vec2<T> position;
    T angle = 0;
    T max_spin = 0; // radians a second
    bool moves = false;
    bool turns = false;
    bool arriving = false; // it reaches the angle in the step that is under way
};

/// Which part of an order a setter overrules, even if it writes the value that was there.
enum class Written { other, place, angle, spin };

template <Scalar T> struct Fixtures {
    Pool<Line<T>> lines;
    Pool<ParkedCircle<T>> circles;
    Pool<Piece<T>> pieces; // piece 0 stands for nothing
    Marks marks;           // by piece

    u32 add_piece(const Piece<T>& piece) {
        if (pieces.size() == 0) pieces.add({});
        marks.of.extend(pieces.size() + 1, 0);
        return pieces.add(piece);
    }

    void remove_piece(u32 index) {
        pieces.remove(index);
        marks.add(index, mark_replaced);
        pieces[index] = {};
    }

    [[nodiscard]] CAROM_INLINE Records<T> records(const Side& side) const {
        return side.records(pieces[0].rail.origin.x, sizeof(Piece<T>));
    }
};

} // namespace carom::detail::inline CAROM_ABI
