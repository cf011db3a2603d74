// The contact solver's passes over the movers.
#pragma once

#include <carom/detail/step/contacts/kernel.hpp>
#include <carom/detail/step/leash.hpp>

namespace carom::detail::inline CAROM_ABI {

template <Scalar T> CAROM_INLINE Records<T> group_records(Quad<T>* quads, u32 group) {
    return {&quads[group * width].xy.x, sizeof(Quad<T>)};
}

template <Scalar T> CAROM_NOINLINE void begin_bodies(const Slice<T>& slice) {
    Movers<T>& movers = slice.state.movers;
    slice.each_group([&movers, bodies = slice.scratch.solver,
                      substep = slice.dt / Spring<T>::substeps](u32 group, u32) CAROM_INLINE_LAMBDA {
        movers.fetch_beyond(group);
        const Records<T> records = movers.group_records(group);
        const Quads<T> motion = records.load(motion_record);
        const Which<T> dynamic = motion.d > T(0);
        const Wide<T> stored_give = Wide<T>::load(&movers.gives[group * width]);
        const Wide<T> give = keep(dynamic, stored_give);
        const Wide<T> rim_speed = motion.c * records.load(shape_record).c;
        // Borrowed inertia leaves the weight as it is, and is paid back slowly: any faster, and it pumps a heavy
        // stack's ringing.
        const WideVec<T> fallen =
            WideVec<T>(motion) + WideVec<T>(records.load(path_record)) * keep(dynamic, give / motion.d * substep);
        select(dynamic, lesser(motion.d, give * T(1.03)), stored_give).store(&movers.gives[group * width]);
        group_records(bodies.velocity, group).store({motion.a, motion.b, rim_speed, give});
        group_records(bodies.probe, group).store({fallen.x, fallen.y, rim_speed, give});
        for (u32 pair = 0; pair < width; pair += 2) {
            Wide<T>(0).store(&bodies.drift[group * width + pair].xy.x);
            Wide<T>(0).store(&bodies.shift[group * width + pair].xy.x);
        }
    });
}

/// Normals are fixed for the slice, so gravity and the whole warm start together repeat a mover's last change of
/// velocity.
template <Scalar T> CAROM_NOINLINE void next_substep(const Slice<T>& slice) {
    constexpr T share = Spring<T>::recovery;
    constexpr T shares[width] = {share, share, share, 0, share, share, share, 0};
    slice.each_group([bodies = slice.scratch.solver, recovery = Wide<T>::load(shares)](u32 group, u32)
                         CAROM_INLINE_LAMBDA {
                             CAROM_UNROLL
                             for (u32 pair = 0; pair < width; pair += 2) {
                                 const u32 slot = group * width + pair;
                                 const Wide<T> old_drift = Wide<T>::load(&bodies.drift[slot].xy.x);
                                 const Wide<T> velocity = Wide<T>::load(&bodies.probe[slot].xy.x) - old_drift;
                                 const Wide<T> drift = old_drift + velocity * recovery;
                                 (velocity + (velocity - Wide<T>::load(&bodies.velocity[slot].xy.x)) + drift)
                                     .store(&bodies.probe[slot].xy.x);
                                 drift.store(&bodies.drift[slot].xy.x);
                                 velocity.store(&bodies.velocity[slot].xy.x);
                             }
                         });
}

/// A brake on each body's own spin, as strong as its load allows.
template <Scalar T> class RollingBrakes {
public:
    explicit RollingBrakes(const Slice<T>& slice) : slice_(slice) {
        slice.scratch.brakes.clear();
        if (slice.state.census.rolling == 0) return;
        slice.each_awake([&](u32 slot) {
            const T resistance = slice.state.traits[slice.state.movers.bodies[slot]].rolling_resistance;
            const T limit =
                mul(resistance, slice.state.spin_ease(slot), slice.state.movers[slot].load) / Spring<T>::substeps;
            if (limit > 0) slice.scratch.brakes.push_back({slot, limit, 0});
        });
    }

    void relax() const {
        for (Brake<T>& brake : slice_.scratch.brakes) {
            T& rim_speed = slice_.scratch.solver.probe[brake.slot].z;
            const T applied = clamp(brake.applied - rim_speed, -brake.limit, brake.limit);
            rim_speed += applied - std::exchange(brake.applied, applied);
        }
    }

private:
    const Slice<T>& slice_;
};

/// A mover that felt a contact is held: its path becomes the straight chord to where the solver left it, and its true
/// velocity is set aside. Any other keeps its exact parabola.
template <Scalar T> CAROM_NOINLINE void finish_bodies(const Slice<T>& slice) {
    Movers<T>& movers = slice.state.movers;
    Scratch<T>& scratch = slice.scratch;
    scratch.held.assign(movers.groups(), 0);
    scratch.lane_bits.resize(scratch.groups.size());
    slice.each_group([&movers, &scratch, bodies = scratch.solver, dt = slice.dt, per_second = slice.per_second,
                      slack = slice.state.list.slack](u32 group, u32 position) CAROM_INLINE_LAMBDA {
        movers.fetch_beyond(group);
        const Records<T> records = movers.group_records(group);
        const Quads<T> probe = group_records(bodies.probe, group).load();
        const Quads<T> shift = group_records(bodies.shift, group).load();
        const Which<T> held = (shift.c > T(0)) & (probe.d > T(0));
        T loads[width];
        (shift.c * probe.d * T(Spring<T>::substeps)).store(loads);
        Mover<T>* const slots = &movers[group * width];
        if (movers.awake_lanes[group] == all_lanes) {
            CAROM_UNROLL
            for (u32 lane = 0; lane < width; ++lane) slots[lane].load = loads[lane];
        } else {
            for (const u32 lane : EachBit{movers.awake_lanes[group]}) slots[lane].load = loads[lane];
        }
        scratch.held[group] = static_cast<u8>(held.bits());
        scratch.lane_bits[position] = 0;
        if (!any(held)) return;

        const Quads<T> drift = group_records(bodies.drift, group).load();
        const Quads<T> shape = records.load(shape_record);
        const Quads<T> motion = records.load(motion_record);
        const WideVec<T> velocity = WideVec<T>(probe) - WideVec<T>(drift);
        const WideVec<T> shove =
            WideVec<T>(shift) * lesser(shape.c / (taxicab(WideVec<T>(shift)) + Limits<T>::tiny), T(1));
        // Each substep moves at its last velocity. Under a steady acceleration that runs ahead by half a substep.
        const WideVec<T> change = velocity - WideVec<T>(motion);
        const Which<T> steady = length_squared(change) <= square(records.load(contact_record).c * T(1.05));
        const WideVec<T> chord =
            (WideVec<T>(drift) + velocity * Spring<T>::recovery) * (1 / (Spring<T>::recovery * Spring<T>::substeps)) -
            keep(steady, change * (T(0.5) / Spring<T>::substeps)) + shove * per_second;
        const Wide<T> spun = keep(held, (probe.c - drift.c - motion.c * shape.c) / shape.c);
        const WideVec<T> path = select(held, chord, WideVec<T>(motion));
        const WideVec<T> acceleration = select(held, WideVec<T>(Vec2<T>{}), WideVec<T>(records.load(path_record)));
        group_records(bodies.velocity, group)
            .store({velocity.x, velocity.y, keep(steady, change.x), keep(steady, change.y)});
        records.store({path.x, path.y, motion.c + spun, motion.d}, motion_record);
        records.store({acceleration.x, acceleration.y, T(0), T(0)}, path_record);

        const u32 jolted = (length_squared((chord - WideVec<T>(motion)) * dt) > square(shape.c)).bits();
        const u32 strays =
            off_leash(movers, group * width, WideVec<T>(shape), chord * dt, shape.c - lesser(shape.c * T(0.25), slack));
        scratch.lane_bits[position] = static_cast<u8>((jolted | strays) & held.bits());
    });
    slice.each_flagged(scratch.lane_bits, [&](u32 slot) { scratch.off_course.push_back(slot); });
}

/// In place of a solve.
template <Scalar T> void unload_bodies(const Slice<T>& slice) {
    Movers<T>& movers = slice.state.movers;
    slice.each_awake([&](u32 slot) { movers[slot].load = 0, movers.gives[slot] = movers[slot].inverse_mass; });
}

} // namespace carom::detail::inline CAROM_ABI
