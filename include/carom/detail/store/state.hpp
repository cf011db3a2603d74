// Everything that decides what a world does next. A copy of it is a snapshot.
#pragma once

#include <carom/detail/broadphase/spatial_index.hpp>
#include <carom/detail/store/body_sims.hpp>
#include <carom/detail/store/contacts.hpp>
#include <carom/detail/store/event_queue.hpp>
#include <carom/detail/store/geometry.hpp>
#include <carom/detail/store/joints.hpp>
#include <carom/detail/store/pair_list.hpp>
#include <carom/detail/store/registry.hpp>
#include <carom/settings.hpp>

namespace carom::detail::inline CAROM_ABI {

/// Counts of the features in use, so that the step pays for no others.
struct FeatureCounts {
    u32 damped = 0;        // sims with damping, table friction or a gravity scale
    u32 with_friction = 0; // sims with friction
    u32 odd_inertia = 0;   // sims that do not turn like a disc
    u32 spin_braked = 0;   // sims with rolling resistance or angular deceleration
    u32 projectiles = 0;
    u32 chains = 0;
    u32 filled_chains = 0;
    u32 one_way_lines = 0;
    u32 arcs = 0;
    u32 hinges = 0;
    u32 kickers = 0; // bodies of any kind

    // What the sims' filters have in common. Removing a sim changes none of them, until the sims are next sorted.
    u32 solid_categories = 0; // the union of the categories of the solid sims
    u32 solid_masks = 0;      // the union of the categories that they may touch
    u32 shared_bits = ~0U;    // not 0 if the filters let every pair of sims collide

    [[nodiscard]] bool sims_may_meet() const { return (solid_categories & solid_masks) != 0; }

    [[nodiscard]] bool may_meet(const CollisionFilter& filter) const {
        return (filter.struck() & solid_categories) != 0 && (filter.category & solid_masks) != 0;
    }

    void admit(const CollisionFilter& filter) {
        if (!filter.sensor) {
            solid_categories |= filter.category;
            solid_masks |= filter.struck();
        }
        const bool is_choosy = filter.sensor || filter.massless || (filter.sense_mask | filter.group) != 0;
        shared_bits &= is_choosy ? 0 : filter.category & filter.mask;
    }
};

/// A circle that has cleared a one-way line, which therefore holds it up though they overlap.
template <Scalar T> struct OneWayContact {
    BodyId circle, line;
    T gap = 0; // a length, negative in overlap
};

/// How the last check for rest found a sim.
template <Scalar T> struct RestSample {
    Vec2<T> position;
    T sideways_speed = 0; // across gravity
};

/// mass * radius^2 / inertia for a uniform disc, which is the default.
template <Scalar T> inline constexpr T disc_inverse_inertia_factor = 2;

template <Scalar T> struct State {
    Settings<T> settings{};
    Registry<T> registry;
    BodySims<T> sims;
    Geometry<T> geometry;
    Joints<T> joints;
    FeatureCounts features;

    // By the index of the id. Each is empty until some body needs it.
    Buffer<Traits<T>> traits;
    Buffer<KinematicTarget<T>> targets;
    Buffer<RestSample<T>> rest_samples; // of a sim that has any `calm_checks`
    Buffer<u32> next_in_island;         // sleepers that wake together form a ring

    SpatialIndex<T> sim_proxies;      // sims, by slot
    SpatialIndex<T> solid_colliders;  // colliders
    SpatialIndex<T> sensor_colliders; // colliders that sense anything

    PairList<T> ball_pairs, wall_pairs;
    PairListStatus<T> pair_status;
    bool awake_batches_stale = true; // `PairList::awake` must be listed again, after a rebuild, a sleep or a waking

    Buffer<u64> overlaps; // ordered keys of (sensor, other), sorted
    Contacts<T> contacts;
    Buffer<OneWayContact<T>> one_way_contacts;
    EventQueue<T> events;

    T last_slice = 0;            // seconds
    T uncut_slice = 0;           // seconds: the length of the last step's slices, but for the cuts of rotate_to
    T since_rest_check = 0;      // seconds
    T review_clock = 0;          // seconds
    u32 last_contacts = 0;       // as `StepStats` had them
    bool has_steering = false;   // false only if no sim has a flag of `sim_steering`
    bool has_contact_dv = false; // false only if every awake sim's `contact_dv` is 0
    u8 undisturbed_checks = 0;   // checks for rest since a sim was woken, or an edit touched one in lasting contact

    [[nodiscard]] CAROM_INLINE const CollisionFilter& sim_filter(u32 slot) const {
        return registry[sims.bodies[slot]].filter;
    }
    [[nodiscard]] CAROM_INLINE const CollisionFilter& collider_filter(u32 collider) const {
        return registry[geometry.colliders[collider].body].filter;
    }
    template <PairKind Kind> [[nodiscard]] CAROM_INLINE PairList<T>& pairs() {
        return Kind == PairKind::ball ? ball_pairs : wall_pairs;
    }
    template <PairKind Kind> [[nodiscard]] CAROM_INLINE const PairList<T>& pairs() const {
        return Kind == PairKind::ball ? ball_pairs : wall_pairs;
    }
    [[nodiscard]] CAROM_INLINE BodyId sim_id(u32 slot) const { return registry.id_at(sims.bodies[slot]); }
    [[nodiscard]] CAROM_INLINE BodyId collider_id(u32 collider) const {
        return registry.id_at(geometry.colliders[collider].body);
    }

    [[nodiscard]] CAROM_INLINE bool bodies_collide(u32 a, u32 b) const {
        return collides(registry[a].filter, registry[b].filter) && !joints.separate(a, b);
    }
    [[nodiscard]] CAROM_INLINE bool all_sims_collide() const {
        return features.shared_bits != 0 && joints.separating == 0;
    }
    [[nodiscard]] CAROM_INLINE bool sims_collide(u32 a, u32 b) const {
        return all_sims_collide() || bodies_collide(sims.bodies[a], sims.bodies[b]);
    }
    /// The filter bits of what a sim can strike, or more.
    [[nodiscard]] CAROM_INLINE FilterBits struck_bits(u32 slot) const {
        return solid_bits(features.shared_bits != 0 ? ~0U : sim_filter(slot).struck());
    }
    [[nodiscard]] CAROM_INLINE bool sim_collides_with(u32 slot, u32 collider) const {
        const Collider<T>& found = geometry.colliders[collider];
        if (found.is(collider_ordinary) && (features.shared_bits & default_category) != 0 && joints.separating == 0)
            return true;
        return bodies_collide(sims.bodies[slot], found.body);
    }

    /// True if gravity alone moves every free body.
    [[nodiscard]] CAROM_INLINE bool flies_plainly() const {
        return features.damped == 0 && registry.lists[forced_list].empty();
    }

    [[nodiscard]] CAROM_INLINE Traits<T> traits_of(u32 body) const {
        return traits.empty() ? Traits<T>{} : traits[body];
    }

    /// The acceleration that gravity and forces give a dynamic body.
    [[nodiscard]] CAROM_INLINE Vec2<T> pull_on(const Traits<T>& of, T inverse_mass) const {
        return settings.gravity * of.gravity_scale + of.force * inverse_mass;
    }

    /// A sim's mass * radius^2 / inertia, or 0 if its rotation is fixed.
    [[nodiscard]] CAROM_INLINE T inverse_inertia_factor(u32 slot) const {
        if (features.odd_inertia == 0) return disc_inverse_inertia_factor<T>;
        return sim_filter(slot).fixed_rotation ? 0 : 1 / traits_of(sims.bodies[slot]).inertia_factor;
    }

    [[nodiscard]] CAROM_INLINE T sim_kick(u32 slot) const {
        return sims[slot].is(sim_kicks) ? traits[sims.bodies[slot]].kick : 0;
    }

    [[nodiscard]] CAROM_INLINE T kick_of(const Collider<T>& collider) const {
        if (!collider.is(collider_kicks)) [[likely]]
            return 0;
        const u32 where = registry[collider.body].where;
        return collider.is(collider_round) ? geometry.circles[where].body.kick : geometry.lines[where].body.kick;
    }

    /// The body must be a line.
    [[nodiscard]] CAROM_INLINE Line<T>& line_of(u32 body) { return geometry.lines[registry[body].where]; }
    [[nodiscard]] CAROM_INLINE const Line<T>& line_of(u32 body) const { return geometry.lines[registry[body].where]; }

    /// The first collider of a line or a static circle, or `none`.
    [[nodiscard]] u32 first_collider(const Entry<T>& entry) const {
        if (entry.storage == StorageKind::line) return geometry.lines[entry.where].first_collider;
        return entry.storage == StorageKind::static_circle ? geometry.circles[entry.where].collider : none;
    }

    /// `visit(collider)` may remove the collider that it is given.
    template <class Visit> void each_collider(const Entry<T>& entry, const Visit& visit) const {
        for (u32 collider = first_collider(entry); collider != none;)
            visit(std::exchange(collider, geometry.colliders[collider].next));
    }

    [[nodiscard]] bool active(const Entry<T>& entry) const {
        const u32 collider = first_collider(entry);
        return entry.storage == StorageKind::sim ||
               (collider != none && geometry.colliders[collider].is(collider_active));
    }

    /// `pair` is the ordered key of a sensor and another body.
    [[nodiscard]] bool is_overlap_open(u64 pair) const {
        const u32 index = lower_bound(overlaps, pair);
        return index < overlaps.size() && overlaps[index] == pair;
    }

    /// True if the id names a body that is active.
    [[nodiscard]] CAROM_INLINE bool is_present(BodyId id) const {
        const Entry<T>* const entry = registry.find(id);
        return entry != nullptr && (entry->storage == StorageKind::sim || active(*entry));
    }

    [[nodiscard]] CAROM_INLINE bool has_sensors() const {
        return sensor_colliders.size > 0 || !registry.lists[sensing_list].empty();
    }

    /// True if a very fast sim may search its path in stretches. That pays only in a crowd whose sims all collide. And
    /// a hinge, or a sensor that may end a projectile, needs each proxy to hold its whole path throughout the impacts.
    [[nodiscard]] CAROM_INLINE bool lets_sims_roam() const {
        return pair_status.spacing > 0 && features.shared_bits != 0 && features.hinges == 0 &&
               !(features.projectiles > 0 && has_sensors());
    }

    /// The longest path that a sim of this radius then searches all at once. It goes about spacing^2 / (4 radius) from
    /// one impact to the next.
    [[nodiscard]] CAROM_INLINE T stretch_length(T radius) const {
        const T spacings = greater(tuning::stretch_spacings<T>, pair_status.spacing / twice(radius));
        return greater(mul(radius, tuning::fast_sim_travel<T>), mul(pair_status.spacing, spacings));
    }

    /// All that a sim may cover in this slice.
    [[nodiscard]] Capsule<T> sim_region(u32 slot) const {
        return sim_proxies.extent(slot).widened(pair_status.query_margin);
    }

    /// The sims that may meet a region. The margin covers those that have left their bounds by a little.
    template <class Visit> void each_sim_near(const Capsule<T>& region, FilterBits wanted, const Visit& visit) const {
        sim_proxies.each(region.widened(pair_status.query_margin), wanted, visit);
    }

    /// Lists the colliders of a static set, or of its forest, that lie among the sims. It gives up, and returns false,
    /// if there are many more than `worthwhile`, since it is then cheaper for the sims to search for the colliders.
    template <class Set> bool list_colliders_among_sims(const Set& set, u32 worthwhile, Buffer<u32>& colliders) const {
        colliders.clear();
        if (sim_proxies.size == 0) return true;
        const Box<T> region = sim_proxies.bounds.widened(pair_status.query_margin);
        QueryVolume<T> volume(capsule_around(region), ~FilterBits{0});
        volume.box = region;
        // The box is the true bound. The capsule only has to be thick enough to hold its corners.
        volume.radius = twice(volume.radius);
        return set.search(volume, [&](u32 collider) {
            colliders.push_back(collider);
            return colliders.size() <= worthwhile + tuning::few_colliders;
        });
    }
};

} // namespace carom::detail::inline CAROM_ABI
