// Keeping the fixed sets of the broadphase in step with their pieces.
#pragma once

#include <carom/detail/edit/waking.hpp>

namespace carom::detail::inline CAROM_ABI {

template <Scalar T> void put_piece(SpatialIndex<T>& index, u32 piece, const Rail<T>& rail, T time, Groups groups) {
    const Disc<T> disc = rail.infinite() ? Disc<T>{rail.origin, Limits<T>::huge} : rail.swept(time, {}).disc();
    index.put(piece, disc, rail.swept_box(time), groups);
}

/// Files a piece under all that it sweeps in the next `time` seconds. Call `settle_pieces` after any number of these.
template <Scalar T> void file_piece(State<T>& state, u32 index, T time) {
    const Piece<T>& piece = state.fixtures.pieces[index];
    const Role& role = state.piece_role(index);
    const auto file = [&](SpatialIndex<T>& set, bool belongs) {
        belongs&& piece.is(piece_active) ? put_piece(set, index, piece.rail, time, role.groups()) : set.remove(index);
    };
    file(state.fixed_solids, !role.sensor);
    file(state.fixed_sensors, role.sensor || role.sense_mask != 0);
    state.fixtures.marks.add(index, mark_moved);
    wake_round_piece(state, index, time);
}

template <Scalar T> void settle_pieces(State<T>& state) {
    state.fixed_solids.settle();
    state.fixed_sensors.settle();
}

template <Scalar T> void remove_pieces(State<T>& state, const Entry<T>& entry) {
    state.each_piece(entry, [&](u32 piece) {
        wake_round_piece(state, piece, T(0));
        state.fixed_solids.remove(piece);
        state.fixed_sensors.remove(piece);
        state.fixtures.remove_piece(piece);
    });
    settle_pieces(state);
}

} // namespace carom::detail::inline CAROM_ABI
