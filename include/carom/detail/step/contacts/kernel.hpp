// The contact solver's work on one batch.
//
// A contact is a stiff, damped spring, solved in five substeps of one pass each. Its constraint is the normal speed
// plus stiffness times separation. Each mover's probe holds velocity plus stiffness times displacement, so the
// constraint is the difference of two probes plus a constant, and a pass reads no positions.
#pragma once

#include <carom/detail/rules/hand_over.hpp>
#include <carom/detail/step/slice.hpp>

namespace carom::detail::inline CAROM_ABI {

template <Scalar T> struct Spring {
    static constexpr u32 substeps = 5;
    static constexpr T recovery = T(0.02); // the share of the overlap that a substep removes
    static constexpr T leak = T(0.03);     // the share of its impulse that a contact forgets in a substep
    static constexpr T push_out = T(0.4);  // the share of the unexplained overlap that a step moves out

    /// 1/s.
    static T stiffness(T per_second) { return mul(recovery * substeps, per_second); }
};

/// The cheapest kernel that is right for a list.
enum class Grip {
    slick,   // no friction
    discs,   // every circle turns like a disc
    general, // any inertia
    wall,    // side b is not a mover
};

template <Grip G, Scalar T> struct Kernel {
    static constexpr bool two_sided = G != Grip::wall;
    static constexpr bool has_more = G == Grip::general || G == Grip::wall;

    Batch<T>& batch;
    Rows<T>& rows;
    MoreRows<T>* more; // if has_more
    Verdict& verdict;

    /// Hints that its turn is coming.
    CAROM_INLINE void fetch() const {
        constexpr std::size_t line = 64;
        for (std::size_t at = 0; at < sizeof batch; at += line) CAROM_PREFETCH(reinterpret_cast<char*>(&batch) + at);
        for (std::size_t at = 0; at < sizeof rows; at += line) CAROM_PREFETCH(reinterpret_cast<char*>(&rows) + at);
    }

    /// Applies last step's impulses, sets each row's spring, and starts to undo overlap.
    CAROM_INLINE void prepare(const Slice<T>& slice, const SolverBodies<T>& bodies) const {
        Quads<T> a = side_a(bodies.probe).load();
        Quads<T> b = two_sided ? side_b(bodies.probe).load() : Quads<T>{T(0), T(0), T(0), T(0)};
        if constexpr (has_more) prepare_spin(slice.state, a.d, b.d);
        const Which<T> cold = Which<T>::from_bits(verdict.cold);
        const Wide<T> stored = Wide<T>::load(batch.normal);
        const Wide<T> push = keep(cold, greater(stored, T(0)));
        select(cold, push, stored).store(batch.normal);
        if constexpr (G == Grip::slick) Wide<T>(0).store(batch.tangent);
        apply(a, b, push, keep(cold, Wide<T>::load(batch.tangent)));
        store(bodies.probe, a, b);

        // The spring answers for the overlap that its load explains. The rest is moved out, which adds no velocity.
        const T stiffness = Spring<T>::stiffness(slice.per_second);
        const Wide<T> gap = rows.bias;
        const Wide<T> radius = rows.mass;
        const Wide<T> ease = a.d + b.d;
        const Wide<T> mass = Wide<T>(1) / ease;
        const Wide<T> sprung = greater(gap, push * ease * (T(-1.5) * Spring<T>::leak / stiffness));
        rows.bias = sprung * select(gap > T(0), Wide<T>(slice.per_second), stiffness);
        rows.mass = keep(cold, mass);

        const Wide<T> excess = sprung - gap;
        const Which<T> pushed = Which<T>::from_bits(verdict.overlapped) & (excess > radius * overlap_slop<T>);
        if (any(pushed)) {
            rows.peak = keep(pushed, Limits<T>::tiny);
            const WideVec<T> shove = rows.normal * keep(pushed, excess * mass * Spring<T>::push_out);
            Quads<T> a_shift = side_a(bodies.shift).load();
            Quads<T> b_shift = two_sided ? side_b(bodies.shift).load() : b;
            a_shift.a = a_shift.a - shove.x * a.d, a_shift.b = a_shift.b - shove.y * a.d;
            b_shift.a = b_shift.a + shove.x * b.d, b_shift.b = b_shift.b + shove.y * b.d;
            store(bodies.shift, a_shift, b_shift);
        }
        if constexpr (two_sided)
            lend_inertia(slice.state.movers, a.d, b.d, push, radius * (mul(T(0.02), stiffness) / Spring<T>::leak));
    }

    /// `wall_scale` turns a wall's velocity into its probe in this substep.
    CAROM_INLINE void relax(Quad<T>* probes, T wall_scale) const {
        Quads<T> a = side_a(probes).load();
        Quads<T> b = a;
        Wide<T> parting;
        Wide<T> slip;
        if constexpr (two_sided) {
            b = side_b(probes).load();
            const WideVec<T> relative = WideVec<T>(b) - WideVec<T>(a);
            parting = dot(relative, rows.normal);
            slip = cross(rows.normal, relative) - (a.c + b.c);
        } else {
            parting = more->wall_normal_speed * wall_scale - dot(WideVec<T>(a), rows.normal);
            slip = more->wall_tangent_speed * wall_scale - cross(rows.normal, WideVec<T>(a)) - a.c;
        }
        // The other lanes keep what they hold, which for sleepers is the impulses that they will wake with.
        const Which<T> cold = rows.mass > T(0);
        const Wide<T> stored_push = Wide<T>::load(batch.normal);
        const Wide<T> old_push = keep(cold, stored_push);
        const Wide<T> push = greater(old_push * (1 - Spring<T>::leak) - rows.mass * (parting + rows.bias), T(0));
        select(cold, push, stored_push).store(batch.normal);
        if constexpr (G == Grip::slick) {
            apply(a, b, push - old_push, push);
        } else {
            const Wide<T> grip = rows.friction * push;
            const Wide<T> mass = has_more ? more->tangent_mass : rows.mass * (T(1) / 3);
            const Wide<T> stored_drag = Wide<T>::load(batch.tangent);
            const Wide<T> old_drag = keep(cold, stored_drag);
            const Wide<T> drag = clamp(old_drag - mass * slip, -grip, grip);
            select(cold, drag, stored_drag).store(batch.tangent);
            apply(a, b, push - old_push, drag - old_drag);
        }
        store(probes, a, b);
        rows.peak = greater(rows.peak, push);
    }

    /// Notes which pairs now touch, and tells each mover the strongest impulse that it felt.
    CAROM_INLINE void conclude(Quad<T>* shifts) const {
        const u32 felt = (rows.peak > T(0)).bits();
        verdict.began |= static_cast<u8>(felt & ~u32{verdict.touching});
        verdict.touching |= static_cast<u8>(felt);
        select(Which<T>::from_bits(verdict.cold & ~u32{verdict.touching}), Batch<T>::apart, Wide<T>::load(batch.normal))
            .store(batch.normal);

        T peaks[width];
        rows.peak.store(peaks);
        const auto raise = [&](const Side& side, u32 lane) CAROM_INLINE_LAMBDA {
            T& strongest = side.records(shifts->z, sizeof(Quad<T>))[lane];
            strongest = greater(strongest, peaks[lane]);
        };
        CAROM_UNROLL
        for (u32 lane = 0; lane < width; ++lane) {
            raise(batch.a, lane);
            if constexpr (two_sided) raise(batch.b, lane);
        }
    }

private:
    [[nodiscard]] CAROM_INLINE Records<T> side_a(Quad<T>* quads) const {
        return batch.a.records(quads->xy.x, sizeof(Quad<T>));
    }
    [[nodiscard]] CAROM_INLINE Records<T> side_b(Quad<T>* quads) const {
        return batch.b.records(quads->xy.x, sizeof(Quad<T>));
    }

    // Side a goes last, as empty lanes require.
    CAROM_INLINE void store(Quad<T>* quads, const Quads<T>& a, const Quads<T>& b) const {
        if constexpr (two_sided) side_b(quads).store(b);
        side_a(quads).store(a);
    }

    CAROM_INLINE void apply(Quads<T>& a, Quads<T>& b, const Wide<T>& push, const Wide<T>& drag) const {
        WideVec<T> impulse = rows.normal * push;
        if constexpr (G != Grip::slick) {
            impulse = {impulse.x - rows.normal.y * drag, impulse.y + rows.normal.x * drag};
            a.c = a.c - a.d * (drag * (has_more ? more->a_ease : T(2)));
            if constexpr (two_sided) b.c = b.c - b.d * (drag * (has_more ? more->b_ease : T(2)));
        }
        a.a = a.a - impulse.x * a.d, a.b = a.b - impulse.y * a.d;
        if constexpr (two_sided) b.a = b.a + impulse.x * b.d, b.b = b.b + impulse.y * b.d;
    }

    CAROM_INLINE void prepare_spin(const State<T>& state, const Wide<T>& a_give, const Wide<T>& b_give) const {
        const auto eases = [&](const Side& slots) {
            if (state.census.odd_inertia == 0) return Wide<T>(2);
            T each[width];
            for (u32 lane = 0; lane < width; ++lane) each[lane] = state.spin_ease(slots[lane]);
            return Wide<T>::load(each);
        };
        more->a_ease = eases(batch.a);
        more->b_ease = two_sided ? eases(batch.b) : T(0);
        more->tangent_mass =
            Wide<T>(1) / greater(a_give * (more->a_ease + T(1)) + b_give * (more->b_ease + T(1)), Limits<T>::tiny);
    }

    // A much lighter body under a lasting load borrows inertia for the next step, which is what holds up a heavy stack.
    // Its weight stays true, and impacts use its true mass. Borrowing does not keep momentum, so it takes a weight or a
    // force.
    CAROM_INLINE void lend_inertia(Movers<T>& movers, const Wide<T>& a_give, const Wide<T>& b_give, const Wide<T>& push,
                                   const Wide<T>& bearable) const {
        const Wide<T> least = lesser(a_give, b_give) * T(4);
        const Wide<T> most = greater(a_give, b_give) * T(2);
        for (const u32 lane : EachBit{((least > T(0)) & (least < most) & (bearable < most * push)).bits()}) {
            if (movers[batch.a[lane]].fall + movers[batch.b[lane]].fall == 0) continue;
            T& give = movers.gives[a_give[lane] > b_give[lane] ? batch.a[lane] : batch.b[lane]];
            give = lesser(give, greater(bearable[lane] / push[lane], least[lane]));
        }
    }
};

} // namespace carom::detail::inline CAROM_ABI
