// The simulated bodies, or sims: the active circles that have mass or a velocity. Each is in a slot, and the slots are
// sorted by place from time to time, so a slot is not a lasting name for a body.
#pragma once

#include <carom/detail/broadphase/strip_grid.hpp>
#include <carom/detail/shapes/trajectory.hpp>
#include <carom/detail/store/marks.hpp>

namespace carom::detail::inline CAROM_ABI {

enum SimFlag : u32 {
    sim_vacant = 1,
    sim_asleep = 2,
    sim_massless = 4,   // repeats CollisionFilter::massless, to spare a pair test the look-up
    sim_projectile = 8, // likewise
    sim_consumed = 16,  // a projectile that has ended in this slice

    sim_velocity_set = 32,     // the game has changed its velocity since the last step, and not just slowed it
    sim_velocity_was_set = 64, // it did so before the last step
    sim_steering = sim_velocity_set | sim_velocity_was_set,
    sim_kicks = 128,
    sim_riding = 256,   // it follows an arc in this slice; see step/impacts/rides.hpp
    sim_in_rig = 512,   // it follows the knots of its rig in this slice; see step/impacts/rig_paths.hpp
    sim_dragged = 1024, // drag_to drives it in this slice
    sim_roams = 2048,   // its proxy holds only a stretch of its path; see step/impacts/stretches.hpp
};

/// In `BodySims::tiers`, this marks the bulk: the sims of large islands that the first tier is enough for.
inline constexpr u8 in_bulk = 0x80;

/// Of the tiers of eight sims, with that of lane 0 in the lowest byte.
CAROM_INLINE u32 bulk_lanes(u64 eight_tiers) { return low_bits_of_bytes(eight_tiers / in_bulk); }

/// All that a pair test reads: in float, one cache line. store/sim_lanes.hpp relies on the order of its fields.
///
/// Within a slice a sim follows a trajectory of parabolic segments, and each impact starts a new one. `position`,
/// `velocity` and `acceleration` are those of the present segment at its start, which is `clock`. So within a slice
/// `velocity` describes the path, and need not be the body's true one: a damped path is a fit, and a chord is a mean.
/// Between steps the segment starts now, and has the true velocity, so these are what the game reads.
template <Scalar T> struct alignas(tuning::cache_line) BodySim {
    Vec2<T> position;
    T radius = 1;
    T friction = 0;

    Vec2<T> velocity;
    T spin = 0;         // radians a second
    T inverse_mass = 0; // as an impulse would find it: 0 for a sim that is massless, asleep or vacant

    T restitution = 0;
    T contact_dv = 0;  // the speed that its strongest contact would give it in one slice; 0 if it is free
    T external_dv = 0; // the speed that gravity and forces would give it in one slice
    alignas(sizeof(T)) u32 flags = sim_vacant;

    alignas(sizeof(T)) Vec2<T> acceleration;
    T clock = 0;                        // seconds into the slice
    alignas(sizeof(T)) u32 segment = 0; // names the present segment: `impacts` plus `one_glance` for each glance

    static constexpr u32 one_glance = 1U << 24U;

    [[nodiscard]] CAROM_INLINE bool is(u32 any_of) const { return (flags & any_of) != 0; }
    /// True if the game sets its velocity on every frame.
    [[nodiscard]] CAROM_INLINE bool is_steered() const { return (flags & sim_steering) == sim_steering; }
    /// In this slice so far. A glance, which is a shallow dead hit on a wall, is counted apart from the other impacts.
    [[nodiscard]] CAROM_INLINE u32 impacts() const { return segment % one_glance; }
    [[nodiscard]] CAROM_INLINE u32 glances() const { return segment / one_glance; }
    [[nodiscard]] CAROM_INLINE Disc<T> disc() const { return {position, radius}; }
    [[nodiscard]] CAROM_INLINE Trajectory<T> trajectory() const { return {position, velocity, acceleration}; }
    [[nodiscard]] CAROM_INLINE Trajectory<T> trajectory_from(T time) const { return trajectory().from(time - clock); }
};

/// The radius of the fat bounds of a vacant slot, or of a sim that was edited and has no pairs yet.
template <Scalar T> inline constexpr T no_fat_bounds = -1;

/// Slots come in groups of eight, which the lane-wise passes take whole. A vacant slot is inert.
template <Scalar T> struct BodySims {
    Buffer<BodySim<T>> by_slot;
    Buffer<u32> bodies;         // the index of each one's id; 0 if vacant
    Buffer<T> angles;           // radians
    Buffer<u8> tiers;           // the solver's tier for the sim's island, or `in_bulk`; 0 if the sim is free
    Buffer<T> start_x, start_y; // where the last step began
    Buffer<T> start_angles;     // likewise
    DiscColumns<T> fat_bounds;  // while a sim stays inside these, its listed pairs are all that it can meet
    Marks marks;
    Buffer<u8> awake_lanes; // by group
    Buffer<u32> vacant;
    u32 awake = 0, asleep = 0;

    CAROM_INLINE BodySim<T>& operator[](u32 slot) { return by_slot[slot]; }
    CAROM_INLINE const BodySim<T>& operator[](u32 slot) const { return by_slot[slot]; }
    [[nodiscard]] u32 size() const { return by_slot.size(); }
    [[nodiscard]] u32 groups() const { return by_slot.size() / width; }
    [[nodiscard]] CAROM_INLINE bool is_awake(u32 slot) const {
        return has_lane(awake_lanes[slot / width], slot % width);
    }
    [[nodiscard]] Vec2<T> start(u32 slot) const { return {start_x[slot], start_y[slot]}; }

    /// The tiers of a group as one word, to test them all at once.
    [[nodiscard]] CAROM_INLINE u64 eight_tiers(u32 group) const { return word_of(&tiers[group * width]); }

    void set_start(u32 slot, Vec2<T> position) {
        start_x[slot] = position.x;
        start_y[slot] = position.y;
    }

    /// Hints that a pass over the groups of a large world has reached this one.
    CAROM_INLINE void prefetch_beyond(u32 group) const {
        const u32 first = (group + tuning::group_prefetch_lead) * width;
        if (size() <= tuning::cached_bodies || first >= size()) return;
        CAROM_UNROLL
        for (u32 lane = 0; lane < width; ++lane) CAROM_PREFETCH(&by_slot[first + lane]);
    }

    /// Calls `visit(buffer, value of a vacant slot)` for each array that is by slot.
    template <class Visit> void each_column(const Visit& visit) {
        visit(by_slot, BodySim<T>{});
        visit(bodies, u32{0});
        visit(marks.of, u8{0});
        visit(tiers, u8{0});
        for (Buffer<T>* column : {&angles, &start_x, &start_y, &start_angles, &fat_bounds.x, &fat_bounds.y})
            visit(*column, T(0));
        visit(fat_bounds.radius, no_fat_bounds<T>);
    }

    /// A vacant slot, which now counts as awake.
    u32 claim() {
        if (vacant.empty()) {
            const u32 grown = size() + width;
            each_column([&](auto& column, const auto& blank) { column.extend(grown, blank); });
            awake_lanes.push_back(0);
            for (u32 lane = 1; lane <= width; ++lane) vacant.push_back(grown - lane);
        }
        const u32 slot = vacant.pop_back();
        count_awake(slot, true);
        return slot;
    }

    void release(u32 slot) {
        CAROM_ASSERT(is_awake(slot), "wake the island first, or its ring keeps a dead body");
        vacant.push_back(slot);
        marks.add(slot, mark_replaced);
        count_awake(slot, false);
        by_slot[slot] = {};
        bodies[slot] = 0;
        tiers[slot] = 0;
        fat_bounds.radius[slot] = no_fat_bounds<T>;
    }

    /// Adds a slot to `awake_lanes` and `awake`, or takes it out.
    void count_awake(u32 slot, bool now_awake) {
        CAROM_ASSERT(is_awake(slot) != now_awake, "the slot would be counted twice");
        awake_lanes[slot / width] ^= static_cast<u8>(1U << (slot % width));
        awake = now_awake ? awake + 1 : awake - 1;
    }
};

/// The fields that few circles change from their defaults, by the index of the id. store/sim_lanes.hpp relies on the
/// order of the first six numbers. A new field goes at the end.
template <Scalar T> struct Traits {
    T gravity_scale = 1;
    T linear_damping = 0;
    T deceleration = 0;
    T angular_damping = 0;

    Vec2<T> force{};
    T inertia_factor = T(0.5);
    T rolling_resistance = 0;

    T angular_deceleration = 0;
    T kick = 0;
    T torque = 0;

    [[nodiscard]] bool has_default_flight() const {
        return gravity_scale == 1 && linear_damping == 0 && deceleration == 0 && angular_damping == 0 &&
               angular_deceleration == 0;
    }
    [[nodiscard]] bool brakes_spin() const { return rolling_resistance > 0 || angular_deceleration > 0; }
    friend bool operator==(const Traits&, const Traits&) = default;
};

} // namespace carom::detail::inline CAROM_ABI
