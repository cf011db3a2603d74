// A world of one ball, and of frozen copies of what is near it. `predict` steps this, so it has no physics of its own.
#pragma once

#include <carom/detail/query/contacts.hpp>
#include <carom/detail/step/step.hpp>

namespace carom::detail::inline CAROM_ABI {

/// The tag of each copy holds the id of its original. The copies meet only the ball, and the ball only those that its
/// original would.
template <Scalar T> class Miniature {
public:
    State<T> state;
    StepWorkspace<T> work;
    u32 ball; // its body here

    Miniature(const State<T>& world, u32 body, Vec2<T> velocity, T dt)
        : ball(claim_body(state)), world_(world), original_(world.registry.id_at(body)) {
        state.settings = world.settings;
        state.settings.sleep = true;
        CircleBody<T> circle = read_circle(world, body);
        filter_ = filter_of(circle);
        strongest_drive_ = circle.kick;
        circle.velocity = velocity;
        circle.active = true;
        circle.remove_on_hit = false; // its path must outlast it
        insert_circle(state, ball, refiltered(circle, ball_category, original_));
        if (world.features.filled_chains > 0) copy_burial({circle.position, circle.radius});
        copy_surroundings(dt);
        copy_past();
    }

    [[nodiscard]] Pose<T> pose() const { return read_pose(state, state.registry[ball]); }

    /// One slice, whose Hits are left in `state.events`. A circle that the ball has moved is then out of the way.
    StepStats step(T dt) {
        copy_surroundings(dt);
        state.events.queue.clear();
        const StepStats stats = run_step(state, work, dt, Executor(), {.hits = true, .paths = true});
        if (stats.impacts + stats.contacts > 0)
            remove_sims([&](u32 slot) {
                return state.sims[slot].velocity != Vec2<T>{} || state.sims[slot].position != state.sims.start(slot);
            });
        return stats;
    }

private:
    static constexpr u32 ball_category = 1, copy_category = 2;

    template <class Body> static Body refiltered(Body body, u32 category, BodyId original) {
        body.category = category;
        body.mask = (ball_category | copy_category) ^ category;
        if constexpr (requires { body.sense_mask; }) body.sense_mask = 0;
        body.group = 0;
        body.sensor = false;
        body.tag = original.to_bits();
        return body;
    }

    // All that the ball can touch in a slice. Its spin, a conveyor and a kick can speed it up, and undoing overlap can
    // move it.
    [[nodiscard]] Disc<T> reach(T dt) const {
        const Pose<T> now = pose();
        const T fall = mul(length(state.settings.gravity), magnitude(state.traits_of(ball).gravity_scale), dt);
        const T speed =
            length(now.velocity) + mul(magnitude(now.angular_velocity), now.radius) + fall + twice(strongest_drive_);
        const T burial = state.registry.is_on(buried_list, ball) ? burial_depth_ : 0;
        return {now.position, twice(now.radius) + mul(speed, dt) + burial};
    }

    void copy_surroundings(T dt) {
        for (Disc<T> needed = reach(dt); length(needed.center - copied_.center) + needed.radius > copied_.radius;
             needed = reach(dt)) {
            copied_ = {needed.center, needed.radius + mul(tuning::predict_lookaround<T>, pose().radius) +
                                          mul(tuning::rounding_error<T>, needed.radius)};
            // The sims that are left behind would cost every later slice something. They are copied again if need be.
            remove_sims([&](u32 slot) {
                if (state.sims[slot].disc().meets(copied_)) return false;
                copies_.set(BodyId::from_bits(state.registry[state.sims.bodies[slot]].tag.template as<u64>()).index(),
                            none);
                return true;
            });
            each_shape_near(
                world_, capsule_around(copied_), {filter_.struck(), original_, false}, [&](const Found<T>& shape) {
                    if (!collides(filter_, shape.entry.filter)) return;
                    shape.entry.storage == StorageKind::line ? copy_segment(shape) : copy_circle(shape.body);
                });
        }
    }

    void remove_sims(FunctionRef<bool(u32)> goes) {
        for (u32 slot = 0; slot < state.sims.size(); ++slot)
            if (!state.sims[slot].is(sim_vacant) && state.sims.bodies[slot] != ball && goes(slot))
                remove_body(state, state.sims.bodies[slot]);
    }

    [[nodiscard]] u32 copy_of(u32 body) const {
        const u32* const copy = copies_.find(body);
        return copy != nullptr ? *copy : none;
    }

    void copy_circle(u32 body) {
        if (copy_of(body) != none) return;
        CircleBody<T> circle = read_circle(world_, body);
        circle.velocity = {};
        circle.angular_velocity = circle.gravity_scale = 0;
        strongest_drive_ = greater(strongest_drive_, circle.kick);
        copies_.set(body, claim_body(state));
        insert_circle(state, copy_of(body), refiltered(circle, copy_category, world_.registry.id_at(body)));
    }

    void copy_segment(const Found<T>& shape) {
        if (!copied_segments_.add_if_new(shape.collider, true)) return;
        const Collider<T>& segment = world_.geometry.colliders[shape.collider];
        const Line<T>& original = world_.line_of(shape.body);
        if (const u32 copy = copy_of(shape.body); copy != none) {
            if (!original.is_arc && !state.line_of(copy).body.filled) add_segment(state, copy, segment.a, segment.b);
            return;
        }
        LineBody<T> line = claim_line(shape.body);
        line.filled = false; // only some of its segments are copied
        if (original.is_arc) return insert_arc(state, copy_of(shape.body), line, original.arc);
        const Vec2<T> ends[] = {segment.a, segment.b};
        insert_line<T>(state, copy_of(shape.body), line, ends, false, original.chain);
    }

    // The filled solids that the ball starts in are copied whole, so that it leaves them as it would in the world.
    CAROM_NOINLINE void copy_burial(const Disc<T>& circle) {
        burial_depth_ = way_out<T>(world_, {circle, filter_}).depth;
        Buffer<Vec2<T>> points;
        each_filled_at(world_, circle.center, {filter_.struck(), original_, false}, [&](u32 body) {
            const Entry<T>& entry = world_.registry[body];
            if (!collides(filter_, entry.filter)) return;
            points.clear();
            world_.each_collider(entry, [&](u32 edge) { points.push_back(world_.geometry.colliders[edge].a); });
            const LineBody<T> line = claim_line(body);
            insert_line(state, copy_of(body), line, points.view(), true, true);
        });
    }

    // Claims the copy of a line, and returns the fields to give it.
    LineBody<T> claim_line(u32 body) {
        LineBody<T> line = refiltered(world_.line_of(body).body, copy_category, world_.registry.id_at(body));
        line.velocity = {};
        line.angular_velocity = 0;
        // A hinge still yields to the ball, but nothing else turns it.
        line.hinge.stiffness = line.hinge.motor_speed = 0;
        line.hinge.imbalance = {};
        strongest_drive_ = greater(strongest_drive_, greater(magnitude(line.surface_speed), line.kick));
        copies_.set(body, claim_body(state));
        return line;
    }

    // What the step remembers of the ball: the one-way lines that it has cleared, and whether it lies on something.
    void copy_past() {
        const Entry<T>& entry = state.registry[ball];
        const Entry<T>& original = world_.registry[original_.index()];
        if (entry.storage != StorageKind::sim) return;
        for (const auto& [circle, line, gap] : world_.one_way_contacts)
            if (circle == original_ && world_.registry.find(line) != nullptr && copy_of(line.index()) != none)
                state.one_way_contacts.push_back(
                    {state.registry.id_at(ball), state.registry.id_at(copy_of(line.index())), gap});
        if (original.storage != StorageKind::sim || (world_.sims.marks.of[original.where] & mark_impulses_stale) != 0)
            return state.sims.marks.add(entry.where, mark_impulses_stale);

        const BodySim<T>& sim = world_.sims[original.where];
        if (!(sim.contact_dv > 0)) return;
        state.last_slice = sim.is(sim_asleep) ? 1 / tuning::frame_rate<T> : world_.last_slice;
        state.sims[entry.where].contact_dv = sim.contact_dv;
        state.sims.tiers[entry.where] = world_.sims.tiers[original.where] & static_cast<u8>(~in_bulk);
        state.has_contact_dv = true;
        each_touch<T>(state, ball, [&](const Touch<T>& touch) {
            state.contacts.pairs.push_back(tracked_pair(state, ball, touch.other.index()));
        });
    }

    const State<T>& world_;
    BodyId original_; // of the ball
    CollisionFilter filter_;
    Disc<T> copied_{{}, -1};          // all that the ball may meet in here has a copy
    PairTable<u32> copies_;           // by body of the world; it stays set once the ball has knocked the copy away
    PairTable<bool> copied_segments_; // by collider of the world
    T strongest_drive_ = 0;           // the highest surface speed or kick so far
    T burial_depth_ = 0;              // of the ball in a filled solid, at the start
};

} // namespace carom::detail::inline CAROM_ABI
