// The memory that a step works in. Nothing in it outlives a step or affects a result, so a copy of a world leaves it
// out.
#pragma once

#include <carom/detail/container/arena.hpp>
#include <carom/detail/rules/one_way.hpp>
#include <carom/detail/store/state.hpp>

namespace carom::detail::inline CAROM_ABI {

/// Candidate pairs as two arrays, and the lane that each is given.
struct PairColumns {
    Buffer<u32> a, b, lanes;

    void clear() { a.clear(), b.clear(); }
    CAROM_INLINE void add(u32 first, u32 second) { a.push_back(first), b.push_back(second); }
};

/// How many pairs took each colour. Pairs of one colour share no mover, but for the last, whose pairs go one to a
/// batch.
struct Colouring {
    static constexpr u32 overflow = 31;

    u32 pairs[overflow + 1] = {};
    u32 used = 0; // a bit for each colour
    u32 batches = 0;
    u32 refused = 0; // overflow pairs that got no batch
};

/// A run of strips, whose pairs one task finds and lays out.
struct Block {
    u32 begin = 0, end = 0; // ranks
    u32 halo_end = 0;       // its pairs also reach into the next strip, which ends here
    u32 first_pair = 0, capacity = 0, found = 0;
    u32 first_mask = 0;
    u32 first_batch = 0;
    Colouring colouring;

    [[nodiscard]] u32 kept() const { return lesser(found, capacity); }
};

/// What the screen made of a batch, as sets of lanes.
struct Verdict {
    u8 cold = 0;       // the solver's
    u8 hot = 0;        // to be predicted exactly
    u8 overlapped = 0; // to be pushed apart
    u8 urgent = 0;     // cold or overlapped, and close enough to need the solver
    u8 began = 0;      // started to touch
    u8 touching = 0;
};

/// Eight contacts, for one solve.
template <Scalar T> struct Rows {
    WideVec<T> normal;
    Wide<T> bias; // the gap, until the solve is prepared
    Wide<T> mass; // the smaller radius, until then; afterward 0 in a lane that is not cold
    Wide<T> friction;
    Wide<T> peak; // the largest impulse along the normal so far
};

/// The rest of eight contacts with walls, or between circles that do not turn like discs.
template <Scalar T> struct MoreRows {
    Wide<T> tangent_mass, a_ease, b_ease;
    Wide<T> wall_normal_speed, wall_tangent_speed;
};

/// One pair list in one solve. Everything is by position in the list's awake batches.
template <Scalar T> struct ListWork {
    Buffer<Verdict> verdicts;
    Buffer<u32> active;     // those that the solver takes
    Buffer<u32> block_ends; // in `active`
    Rows<T>* rows = nullptr;
    MoreRows<T>* more = nullptr;
};

template <Scalar T> struct Quad {
    Vec2<T> xy;
    T z, w;
};

/// The solver's view of each mover, by slot.
template <Scalar T> struct SolverBodies {
    Quad<T>* probe = nullptr;    // velocity plus drift, the same for rim speed, and give
    Quad<T>* drift = nullptr;    // displacement times the stiffness
    Quad<T>* velocity = nullptr; // of the last substep; in the end, a held body's true velocity and steady change
    Quad<T>* shift = nullptr;    // displacement that undoes overlap, and the strongest impulse of its contacts
};

/// Rolling resistance on one mover, as a change of rim speed in each substep.
template <Scalar T> struct Brake {
    u32 slot;
    T limit, applied;
};

enum class EventKind : u8 { ball, wall, stop };

/// A predicted impact. It is void once either mover has had another.
template <Scalar T> struct Event {
    u32 a = 0, b = 0;
    u32 a_hits = 0, b_hits = 0;
    Vec2<T> normal;
    T delay = 0; // seconds from the prediction, which is more precise than the time in the step
    EventKind kind = EventKind::ball;
    bool was_apart = false;
};

/// The last wall that a spent mover hit.
template <Scalar T> struct Pin {
    u32 body;
    Vec2<T> normal;
    bool crushed; // it has been caught between two bodies that face each other
};

/// A projectile that sat out the rest of a slice because it entered a sensor, and the velocity that it had.
template <Scalar T> struct Interception {
    u32 body;
    Vec2<T> velocity;
};

template <Scalar T> struct Due {
    T time;
    u32 event;
};

/// A finished part of a mover's path in this step.
template <Scalar T> struct Leg {
    Course<T> course;
    T start;
    u32 previous;
};

/// A time for which a sensor and another body overlap. It reaches past the step's start or end if they overlap then.
template <Scalar T> struct Span {
    u64 pair;
    T from, to;
    Vec2<T> point;
};

template <Scalar T> struct Transition {
    u64 pair;
    T time;
    Vec2<T> point;
    bool enters;
    bool cancelled;
};

template <Scalar T> struct Island {
    u32 parent;
    u32 size;
    u32 ring; // the body that was put to sleep last
    bool restless;
    Vec2<T> drift; // the sum of its velocities, each over the speed at which that body counts as still
    Vec2<T> surge; // likewise for its accelerations
};

template <Scalar T> struct Scratch {
    Arena arena;
    Buffer<u32> groups;   // of slots, with an awake mover
    Buffer<u8> lane_bits; // a result for each of `groups`
    Buffer<u8> more_lane_bits;
    Buffer<u32> indices; // any short-lived list

    GridBuilder<T> builder;
    DiscColumns<T> piece_discs;
    Buffer<Block> blocks;
    u32 pairs_per_16_movers = 56; // a first guess at the room that a block needs
    PairColumns tail;
    PairTable<Vec2<T>> carried;
    PairTable<bool> listed;

    ListWork<T> balls, walls;
    SolverBodies<T> solver;
    Buffer<Brake<T>> brakes;
    Buffer<u8> held; // by group: the movers that follow the solver's chord
    Supports<T> supports;

    Buffer<u32> stopping;   // bodies that table friction stops in this step
    Buffer<u32> off_course; // slots whose listed pairs do not cover their path
    Pool<Event<T>> events;
    Buffer<Due<T>> foreseen, agenda;
    Buffer<IdPair> joined;
    PairTable<u32> reported;
    PairTable<Pin<T>> pins;   // by slot
    Buffer<u32> spent_bodies; // projectiles to remove
    Buffer<Interception<T>> interceptions;

    Buffer<Leg<T>> legs, tracks[2];
    Buffer<u32> last_leg; // by slot, if it has hits
    Buffer<Span<T>> spans;
    Buffer<Transition<T>> transitions;
    Buffer<u64> overlaps;
    Buffer<Island<T>> islands; // by slot
};

} // namespace carom::detail::inline CAROM_ABI
