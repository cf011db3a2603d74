// Everything that decides what a world does next. A copy of it is a snapshot.
#pragma once

#include <carom/detail/broadphase/spatial_index.hpp>
#include <carom/detail/store/fixtures.hpp>
#include <carom/detail/store/movers.hpp>
#include <carom/detail/store/notices.hpp>
#include <carom/detail/store/pair_list.hpp>
#include <carom/detail/store/registry.hpp>
#include <carom/settings.hpp>

namespace carom::detail::inline CAROM_ABI {

/// Counts of the features in use, so that the step pays for no others.
struct Census {
    u32 dragged = 0;     // movers that do not fly plainly
    u32 gripping = 0;    // movers with friction
    u32 odd_inertia = 0; // movers that do not turn like a disc
    u32 rolling = 0;     // movers with rolling resistance
    u32 projectiles = 0;
    u32 chains = 0;
    u32 one_ways = 0;

    // Over the movers. They only widen, until the movers are next sorted.
    u32 solid_categories = 0;
    u32 solid_masks = 0;
    u32 shared_bits = ~0U; // not 0 if every pair of movers collides

    [[nodiscard]] bool movers_may_meet() const { return (solid_categories & solid_masks) != 0; }

    void admit(const Role& role) {
        if (!role.sensor) solid_categories |= role.category, solid_masks |= role.struck();
        shared_bits &= role.sensor || role.massless || role.sense_mask != 0 ? 0 : role.category & role.mask;
    }
};

/// What decides when the neighbour list is rebuilt rather than patched.
template <Scalar T> struct ListAge {
    T room = 0;             // the margin of a leash, in radii
    T slack = 0;            // a length: how far a mover may leave its bounds in the broadphase
    u32 steps = 0;          // since the last rebuild
    u64 cost = 0;           // of the patches since then, in about nanoseconds
    u32 disorder = 0;       // movers added or removed since they were last sorted, plus some for each step
    u32 ball_pairs = 0;     // at the last rebuild, plus those patched in
    bool incomplete = true; // pairs are missing, so it must be rebuilt
};

/// A circle that has cleared a one-way line, which therefore holds it up though they overlap.
template <Scalar T> struct Support {
    BodyId circle, line;
    T gap = 0;
};

struct IdPair {
    BodyId a, b;
};

template <Scalar T> struct State {
    Settings<T> settings;
    Registry<T> registry;
    Movers<T> movers;
    Fixtures<T> fixtures;
    Census census;

    // By the index of the id. Each is empty until some body needs it.
    Buffer<Traits<T>> traits;
    Buffer<Order<T>> orders;
    Buffer<u32> next_in_island; // sleepers that wake together form a ring

    SpatialIndex<T> moving;        // movers, by slot
    SpatialIndex<T> fixed_solids;  // pieces
    SpatialIndex<T> fixed_sensors; // pieces that sense anything

    PairList<T> ball_pairs, wall_pairs;
    ListAge<T> list;
    bool sleep_changed = true; // the pair lists' awake batches are out of date

    Buffer<u64> overlaps;  // ordered keys of (sensor, other), sorted
    Buffer<IdPair> joined; // pairs that were in contact in the last step, whatever the pair lists say
    Buffer<Support<T>> supports;
    Notices<T> notices;

    T last_slice = 0;        // seconds
    T since_sleep_check = 0; // seconds
    bool loaded = false;     // some awake mover may have a load
    bool disturbed = false;  // since the last step, an edit has woken a mover or touched one under load

    [[nodiscard]] CAROM_INLINE const Role& mover_role(u32 slot) const { return registry[movers.bodies[slot]].role; }
    [[nodiscard]] CAROM_INLINE const Role& piece_role(u32 piece) const {
        return registry[fixtures.pieces[piece].body].role;
    }
    [[nodiscard]] CAROM_INLINE BodyId mover_id(u32 slot) const { return registry.id_at(movers.bodies[slot]); }
    [[nodiscard]] CAROM_INLINE BodyId piece_id(u32 piece) const { return registry.id_at(fixtures.pieces[piece].body); }

    [[nodiscard]] CAROM_INLINE bool movers_collide(u32 a, u32 b) const {
        return census.shared_bits != 0 || collides(mover_role(a), mover_role(b));
    }

    /// True if gravity alone moves every free body.
    [[nodiscard]] CAROM_INLINE bool flies_plainly() const {
        return census.dragged == 0 && registry.rosters[roster_forced].empty();
    }

    [[nodiscard]] CAROM_INLINE Traits<T> traits_of(u32 body) const {
        return traits.empty() ? Traits<T>{} : traits[body];
    }

    /// The acceleration that gravity and forces give a dynamic body.
    [[nodiscard]] CAROM_INLINE Vec2<T> pull_on(const Traits<T>& of, T inverse_mass) const {
        return settings.gravity * of.gravity_scale + of.force * inverse_mass;
    }

    [[nodiscard]] CAROM_INLINE T spin_ease(u32 slot) const {
        if (census.odd_inertia == 0) return 2;
        return mover_role(slot).fixed_rotation ? 0 : 1 / traits_of(movers.bodies[slot]).inertia_factor;
    }

    /// The first piece of a line or a parked circle, or `none`.
    [[nodiscard]] u32 first_piece(const Entry<T>& entry) const {
        if (entry.home == Home::line) return fixtures.lines[entry.where].first_piece;
        return entry.home == Home::parked ? fixtures.circles[entry.where].piece : none;
    }

    template <class Visit> void each_piece(const Entry<T>& entry, const Visit& visit) const {
        for (u32 piece = first_piece(entry); piece != none;) visit(std::exchange(piece, fixtures.pieces[piece].next));
    }

    [[nodiscard]] bool active(const Entry<T>& entry) const {
        const u32 piece = first_piece(entry);
        return entry.home == Home::mover || (piece != none && fixtures.pieces[piece].is(piece_active));
    }

    /// True if the id names a body that is active.
    [[nodiscard]] CAROM_INLINE bool is_present(BodyId id) const {
        const Entry<T>* const entry = registry.find(id);
        return entry != nullptr && (entry->home == Home::mover || active(*entry));
    }

    /// The movers that may meet a region. The margin covers those that have left their bounds by a little.
    template <class Visit> void each_mover_near(const Capsule<T>& region, Groups groups, const Visit& visit) const {
        moving.each(region.widened(list.slack), groups, visit);
    }
};

/// A pair whose gap is under this share of the smaller radius still touches, and counts as a contact.
template <Scalar T> inline constexpr T contact_margin = T(0.02);

} // namespace carom::detail::inline CAROM_ABI
