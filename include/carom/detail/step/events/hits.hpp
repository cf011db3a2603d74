// Makes the start of a lasting contact one Hit for each pair of bodies.
//
// The solver and the impacts may both report the same start, and so may each segment of a chain. So the slice's Hits
// are gone over afterward, against the pairs that were in contact already, and the repeats are dropped.
#pragma once

#include <carom/detail/shapes/approach.hpp>
#include <carom/detail/step/events/post.hpp>
#include <carom/detail/step/narrow/classify.hpp>

namespace carom::detail::inline CAROM_ABI {

struct HitWorkspace {
    Buffer<IdPair> wall_contacts;
    PairTable<u32>
        latest_hit;         // by pair of bodies: an index in the event queue, or `none` for a contact of the last slice
    Buffer<bool> is_repeat; // for each event of the slice
};

/// The lasting contacts of a slice.
struct Touches {
    u32 count = 0;
    u32 first_event = 0, end_event = 0; // the Hits of those that began, in the event queue
    std::span<const IdPair>
        wall_contacts{}; // if the world has chains, where the next segment is a new pair of the same bodies
};

/// The solver does not know when in the slice a contact began, or how fast, so this works it out from the planned
/// paths. `other` is the trajectory of the other body's surface.
template <Scalar T>
void post_touch(const StepContext<T>& step, State<T>& state, u32 slot, u32 other_body, const Separation<T>& apart,
                const Trajectory<T>& other, T other_inverse_mass) {
    const BodySim<T>& sim = state.sims[slot];
    const Trajectory<T> relative = sim.trajectory() - other;
    const T closing = dot(relative.velocity, apart.normal);
    const T normal_acceleration = dot(relative.acceleration, apart.normal);
    const T time = apart.gap > 0 ? lesser(time_to_close(apart.gap, closing, normal_acceleration), step.dt) : 0;
    const T speed = greater(closing + mul(normal_acceleration, time), 0);
    const Vec2<T> point = sim.trajectory().position_at(time) + apart.normal * (sim.radius + half(lesser(apart.gap, 0)));
    post_event(step, state, EventKind::touch, state.sims.bodies[slot], other_body,
               {.point = point,
                .normal = apart.normal,
                .speed = speed,
                .impulse = speed / (sim.inverse_mass + other_inverse_mass),
                .time = time});
}

template <Scalar T> void post_ball_touch(const StepContext<T>& step, State<T>& state, u32 first, u32 second) {
    const BodySim<T>& a = state.sims[first];
    const BodySim<T>& b = state.sims[second];
    const Separation<T> apart = separation_of_circles(b.position - a.position, a.radius + b.radius);
    post_touch(step, state, first, state.sims.bodies[second], apart, b.trajectory(), b.inverse_mass);
}

template <Scalar T> void post_wall_touch(const StepContext<T>& step, State<T>& state, u32 slot, u32 index) {
    const BodySim<T>& sim = state.sims[slot];
    const Collider<T>& collider = state.geometry.colliders[index];
    const Separation<T> apart = collider.capsule.separation(sim.position, sim.radius);
    const Vec2<T> wall_velocity = collider.capsule.velocity_at(apart.point(sim.position, sim.radius));
    post_touch(step, state, slot, collider.body, apart, {{}, wall_velocity, {}}, T(0));
}

/// Counts the contacts, and posts a Hit for each that began. The sims must still be on their planned parabolas.
template <Scalar T>
CAROM_NOINLINE Touches report_touches(const StepContext<T>& step, State<T>& state, const NarrowPhase<T>& narrow,
                                      HitWorkspace& work) {
    const u32 first_event = state.events.queue.size();
    const u32 reported = step.listeners.hits ? all_lanes : 0;
    u32 count = 0;
    for (u32 nth = 0; nth < narrow.balls.classes.size(); ++nth) {
        const PairClasses classes = narrow.balls.classes[nth];
        count += count_lanes(classes.touching);
        for (const u32 lane : EachBit{classes.began & reported}) {
            const Batch<T>& batch = state.ball_pairs.awake_batch(nth);
            post_ball_touch(step, state, batch.a[lane], batch.b[lane]);
        }
    }
    work.wall_contacts.clear();
    for (u32 nth = 0; nth < narrow.walls.classes.size(); ++nth) {
        const PairClasses classes = narrow.walls.classes[nth];
        const Batch<T>& batch = state.wall_pairs.awake_batch(nth);
        count += count_lanes(classes.touching);
        for (const u32 lane : EachBit{classes.began & reported})
            post_wall_touch(step, state, batch.a[lane], batch.b[lane]);
        for (const u32 lane : EachBit{state.features.chains > 0 ? classes.touching : 0U})
            work.wall_contacts.push_back({state.sim_id(batch.a[lane]), state.collider_id(batch.b[lane])});
    }
    return {count, first_event, state.events.queue.size(), work.wall_contacts.view()};
}

/// True if two Hits of one pair are the bounces on the two sides of a corner of a chain.
template <Scalar T> bool is_one_corner(const State<T>& state, const Hit<T>& first, const Hit<T>& second) {
    const Entry<T>& wall = state.registry[second.b.index()];
    if (wall.storage != StorageKind::line || !state.geometry.lines[wall.where].chain) return false;
    const T radius = state.sims[state.registry[second.a.index()].where].radius;
    const bool far_apart = mul(second.time - first.time, second.speed) > mul(tuning::corner_travel<T>, radius);
    return !far_apart && !(dot(first.normal, second.normal) < tuning::opposite_cosine<T>);
}

/// Looks at one event of the queue. A Hit is a repeat if it is a touch of a pair that was in contact already or has
/// another Hit, or if it is the second bounce in a corner. That one's impulse is added to the first.
template <Scalar T> void check_for_repeat(State<T>& state, u32 index, bool& is_repeat, PairTable<u32>& latest_hit) {
    Buffer<QueuedEvent<T>>& queue = state.events.queue;
    if (queue[index].kind != EventKind::bounce && queue[index].kind != EventKind::touch) return;
    const Hit<T>& hit = queue[index].hit;
    const u64 pair = unordered_key(hit.a.index(), hit.b.index());
    const u32* const latest = latest_hit.find(pair);
    if (latest != nullptr && queue[index].kind == EventKind::touch) {
        // If the solver has slowed the pair, an impact sees only what is left of the hit.
        if (*latest != none && queue[*latest].kind == EventKind::touch && hit.speed > queue[*latest].hit.speed)
            queue[*latest] = queue[index];
        is_repeat = true;
    } else if (latest != nullptr && *latest != none && is_one_corner(state, queue[*latest].hit, hit)) {
        Hit<T>& first = queue[*latest].hit;
        const Vec2<T> impulse = first.normal * first.impulse + hit.normal * hit.impulse;
        first.normal = normalized(impulse);
        first.impulse = length(impulse);
        is_repeat = true;
    } else {
        latest_hit.set(pair, index);
    }
}

/// The Hits of the impacts are those that come after `touches` in the queue.
template <Scalar T>
CAROM_NOINLINE void drop_repeated_hits(State<T>& state, const Touches& touches, HitWorkspace& work) {
    Buffer<QueuedEvent<T>>& queue = state.events.queue;
    const u32 first = touches.first_event;
    bool any_touch = false;
    for (u32 index = first; index < queue.size(); ++index) any_touch |= queue[index].kind == EventKind::touch;
    if (!any_touch && state.features.chains == 0) return;

    work.latest_hit.clear();
    for (const IdPair& pair : state.previous_contacts)
        if (state.registry.find(pair.a) != nullptr && state.registry.find(pair.b) != nullptr)
            work.latest_hit.add_if_new(unordered_key(pair.a.index(), pair.b.index()), none);

    // An exact impact knows more about a touch than the solver does, so the impacts go first.
    work.is_repeat.assign(queue.size() - first, false);
    for (u32 index = touches.end_event; index < queue.size(); ++index)
        check_for_repeat(state, index, work.is_repeat[index - first], work.latest_hit);
    for (u32 index = first; index < touches.end_event; ++index)
        check_for_repeat(state, index, work.is_repeat[index - first], work.latest_hit);

    u32 kept = first;
    for (u32 index = first; index < queue.size(); ++index)
        if (!work.is_repeat[index - first]) queue[kept++] = queue[index];
    queue.resize(kept);
}

/// After the impacts: drops the repeats, and remembers this slice's contacts for the next.
template <Scalar T>
void finish_hits(const StepContext<T>& step, State<T>& state, const Touches& touches,
                 std::span<const IdPair> from_impacts, HitWorkspace& work) {
    if (step.listeners.hits) drop_repeated_hits(state, touches, work);
    state.previous_contacts.clear();
    for (const std::span<const IdPair> contacts : {touches.wall_contacts, from_impacts})
        for (const IdPair& pair : contacts) state.previous_contacts.push_back(pair);
}

} // namespace carom::detail::inline CAROM_ABI
