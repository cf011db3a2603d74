// Adding, reading and changing lines and chains. The caller has checked the values.
#pragma once

#include <carom/detail/edit/pieces.hpp>

#include <span>

namespace carom::detail::inline CAROM_ABI {

template <Scalar T> bool moves(const LineBody<T>& line) {
    return line.active && (line.velocity != Vec2<T>{} || line.angular_velocity != 0);
}

template <Scalar T> Role role_of(const LineBody<T>& line) {
    return {.category = line.category, .mask = line.mask, .sensor = line.sensor, .massless = true};
}

template <Scalar T> LineBody<T> read_line(const State<T>& state, const Entry<T>& entry) {
    LineBody<T> line = state.fixtures.lines[entry.where].body;
    line.tag = entry.tag;
    return line;
}

/// Brings a line's pieces to its present pose and material.
template <Scalar T> void pose_pieces(State<T>& state, const Entry<T>& entry) {
    const LineBody<T>& line = state.fixtures.lines[entry.where].body;
    const Vec2<T> turn = rotation(line.angle);
    state.each_piece(entry, [&](u32 index) {
        Piece<T>& piece = state.fixtures.pieces[index];
        piece.rail = rail_of(line, piece.a, piece.b, turn);
        piece.restitution = line.restitution;
        piece.friction = line.friction;
        piece.surface_speed = line.surface_speed;
        piece.flags = (line.active ? u32{piece_active} : 0) | (line.one_way ? u32{piece_one_way} : 0);
    });
}

template <Scalar T> void file_line(State<T>& state, u32 body) {
    Entry<T>& entry = state.registry[body];
    const LineBody<T>& line = state.fixtures.lines[entry.where].body;
    entry.role = role_of(line);
    entry.tag = line.tag;
    pose_pieces(state, entry);
    state.each_piece(entry, [&](u32 piece) { file_piece(state, piece, T(0)); });
    settle_pieces(state);
    state.registry.enrol(roster_edited, body);
    if (moves(line)) state.registry.enrol(roster_driven, body);
}

/// Gives a claimed id its segments: from each point to the next, and if `closed` from the last to the first.
template <Scalar T>
void house_line(State<T>& state, u32 body, LineBody<T> line, std::span<const Vec2<T>> points, bool closed, bool chain) {
    u32 next = none;
    for (std::size_t end = closed ? points.size() : points.size() - 1; end > 0; --end) {
        Piece<T> piece;
        piece.a = line.a = points[end - 1];
        piece.b = line.b = points[end % points.size()];
        piece.body = body;
        piece.next = next;
        next = state.fixtures.add_piece(piece);
    }
    Entry<T>& entry = state.registry[body];
    entry.where = state.fixtures.lines.add({line, line.position, next, chain});
    entry.home = Home::line;
    entry.mass = 0;
    state.census.chains += chain;
    state.census.one_ways += line.one_way;
    file_line(state, body);
}

template <Scalar T> void evict_line(State<T>& state, const Entry<T>& entry) {
    remove_pieces(state, entry);
    state.census.chains -= state.fixtures.lines[entry.where].chain;
    state.census.one_ways -= state.fixtures.lines[entry.where].body.one_way;
    state.fixtures.lines.remove(entry.where);
}

/// A chain keeps its own points.
template <Scalar T> void write_line(State<T>& state, u32 body, LineBody<T> wanted) {
    Entry<T>& entry = state.registry[body];
    Line<T>& line = state.fixtures.lines[entry.where];
    if (line.chain) wanted.a = line.body.a, wanted.b = line.body.b;
    if (line.body.active && (!wanted.active || role_of(wanted) != entry.role)) state.registry.note_parting(body);
    line.body.tag = entry.tag = wanted.tag;
    if (wanted == line.body) return;
    if (wanted.active && !line.body.active) state.notices.note_revived(body);

    state.each_piece(entry, [&](u32 piece) { wake_round_piece(state, piece, T(0)); });
    if (wanted.position != line.body.position || !wanted.active) line.start = wanted.position;
    state.census.one_ways += u32{wanted.one_way} - u32{line.body.one_way};
    line.body = wanted;
    state.fixtures.pieces[line.first_piece].a = wanted.a;
    state.fixtures.pieces[line.first_piece].b = wanted.b;
    file_line(state, body);
}

} // namespace carom::detail::inline CAROM_ABI
