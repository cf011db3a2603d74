// The circles that can move, in slots that are sorted by place from time to time.
#pragma once

#include <carom/detail/broadphase/strip_grid.hpp>
#include <carom/detail/container/buffer.hpp>
#include <carom/detail/store/pair_list.hpp>

namespace carom::detail::inline CAROM_ABI {

enum MoverFlag : u32 {
    mover_vacant = 1,
    mover_asleep = 2,
    mover_massless = 4,
    mover_projectile = 8,
    mover_gone = 16, // a projectile that has struck in this step
};

/// All that a pair test reads, as four records of four numbers: in float, one cache line.
template <Scalar T> struct alignas(64) Mover {
    Vec2<T> position; // at `clock`
    T radius = 1;
    T friction = 0;

    Vec2<T> velocity;   // of its path; for a body that the solver holds, that is not the true velocity
    T spin = 0;         // radians a second
    T inverse_mass = 0; // 0 while it sleeps

    T restitution = 0;
    T load = 0; // the speed that its strongest contact would give it in one step
    T fall = 0; // the speed that gravity and forces would give it in one step
    alignas(T) u32 flags = mover_vacant;

    Vec2<T> acceleration;
    T clock = 0;             // seconds into the step of its last impact
    alignas(T) u32 hits = 0; // in this step; a change voids the impacts predicted for it

    [[nodiscard]] CAROM_INLINE bool is(u32 any_of) const { return (flags & any_of) != 0; }
    [[nodiscard]] CAROM_INLINE Disc<T> disc() const { return {position, radius}; }
    [[nodiscard]] CAROM_INLINE Course<T> course() const { return {position, velocity, acceleration}; }
    [[nodiscard]] CAROM_INLINE Course<T> course_from(T time) const { return course().from(time - clock); }
};

/// The records of a Mover, for Records::load and Records::store.
enum MoverRecord : u32 { shape_record, motion_record, contact_record, path_record };

/// Why the listed pairs of a mover or a piece need another look.
enum Mark : u8 {
    mark_moved = 1,    // its neighbours may have changed
    mark_replaced = 2, // its pairs belong to a body that is gone
    mark_unloaded = 4, // their impulses no longer mean anything
};

struct Marks {
    Buffer<u8> of;
    Buffer<u32> marked;
    u8 kinds = 0; // of all the marks

    void add(u32 index, u8 mark) {
        if (of[index] == 0) marked.push_back(index);
        of[index] |= mark;
        kinds |= mark;
    }
    void clear() {
        for (const u32 index : marked) of[index] = 0;
        marked.clear();
        kinds = 0;
    }
};

/// Slots come in groups of eight, which the lane-wise passes take whole. A vacant slot is inert.
template <Scalar T> struct Movers {
    Buffer<Mover<T>> slots;
    Buffer<u32> bodies;         // the index of each one's id; 0 if vacant
    Buffer<T> angles;           // radians
    Buffer<T> gives;            // inverse mass as the solver sees it
    Buffer<T> start_x, start_y; // where the last step began
    DiscColumns<T> leashes;     // it stays in here while its listed pairs are all that it can meet
    Marks marks;
    Buffer<u8> awake_lanes; // by group
    Buffer<u32> vacant;
    u32 awake = 0, asleep = 0;

    CAROM_INLINE Mover<T>& operator[](u32 slot) { return slots[slot]; }
    CAROM_INLINE const Mover<T>& operator[](u32 slot) const { return slots[slot]; }
    [[nodiscard]] u32 size() const { return slots.size(); }
    [[nodiscard]] u32 groups() const { return slots.size() / width; }
    [[nodiscard]] Vec2<T> start(u32 slot) const { return {start_x[slot], start_y[slot]}; }

    [[nodiscard]] CAROM_INLINE Records<T> records(const u32* of_slots) const {
        return {&slots.data()->position.x, sizeof(Mover<T>), of_slots};
    }
    [[nodiscard]] CAROM_INLINE Records<T> records(const Side& side) const {
        return side.records(slots.data()->position.x, sizeof(Mover<T>));
    }
    [[nodiscard]] CAROM_INLINE Records<T> group_records(u32 group) const {
        return {&slots[group * width].position.x, sizeof(Mover<T>)};
    }

    /// Hints that a pass over the groups of a large world has reached this one.
    CAROM_INLINE void fetch_beyond(u32 group) const {
        constexpr u32 lead = 8 * width; // slots
        if (size() <= cached_bodies || group * width + lead >= size()) return;
        CAROM_UNROLL
        for (u32 lane = 0; lane < width; ++lane) CAROM_PREFETCH(&slots[group * width + lead + lane]);
    }

    /// Calls `visit(buffer, value of a vacant slot)` for each array that is by slot.
    template <class Visit> void each_column(const Visit& visit) {
        visit(slots, Mover<T>{});
        visit(bodies, u32{0});
        visit(marks.of, u8{0});
        for (Buffer<T>* column : {&angles, &gives, &start_x, &start_y, &leashes.x, &leashes.y}) visit(*column, T(0));
        visit(leashes.radius, T(-1));
    }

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

    /// It must be awake.
    void release(u32 slot) {
        vacant.push_back(slot);
        marks.add(slot, mark_replaced);
        count_awake(slot, false);
        slots[slot] = {};
        bodies[slot] = 0;
        gives[slot] = 0;
        leashes.radius[slot] = -1;
    }

    void count_awake(u32 slot, bool is_awake) {
        awake_lanes[slot / width] ^= static_cast<u8>(1U << (slot % width));
        is_awake ? ++awake : --awake;
    }
};

/// What few circles change from the defaults, by the index of the id. Two records of four numbers.
template <Scalar T> struct Traits {
    T gravity_scale = 1;
    T linear_damping = 0;
    T deceleration = 0;
    T angular_damping = 0;

    Vec2<T> force;
    T inertia_factor = T(0.5);
    T rolling_resistance = 0;

    [[nodiscard]] bool flies_plainly() const {
        return gravity_scale == 1 && linear_damping == 0 && deceleration == 0 && angular_damping == 0;
    }
    friend bool operator==(const Traits&, const Traits&) = default;
};

} // namespace carom::detail::inline CAROM_ABI
