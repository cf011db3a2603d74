// Builds a state from the permanent sections of a save, through the usual edit functions. The caller has checked them.
#pragma once

#include <carom/detail/edit/bodies.hpp>
#include <carom/detail/save/placement.hpp>

namespace carom::detail::inline CAROM_ABI {

/// With a placement, each body gets the slot or the colliders that it had. A store always reuses the place that was
/// vacated last, so the Restorer puts the saved place on the store's vacant list just before it adds the body.
template <Scalar T> class Restorer {
public:
    Restorer(State<T>& state, const Contents<T>& contents, const Placement* placement)
        : state_(state), contents_(contents), placement_(placement) {}

    void run() {
        state_.settings = contents_.settings;
        ids();
        if (placement_ != nullptr) size_storage();
        circles();
        lines();
        torques();
        targets();
        joints();
        edits();
        pairs();
        contacts();
        events();
        if (placement_ != nullptr) sleepers();
    }

private:
    void ids() {
        Registry<T>& registry = state_.registry;
        registry.entries.assign(contents_.ids.size(), {});
        for (u32 body = 0; body < contents_.ids.size(); ++body) {
            registry[body].generation = contents_.ids[body].generation;
            registry[body].overlapped = contents_.ids[body].overlapped;
        }
        registry.vacant = contents_.free_ids;
        for (const SavedTag& retired : contents_.retired_ids) {
            registry.retired.push_back(retired.body);
            registry[retired.body].tag = retired.tag;
        }
        registry.live = contents_.circles.size() + contents_.lines.size();
        registry.claims = 1; // every body has claim 0, so each_body sees it as added before now
    }

    void size_storage() {
        BodySims<T>& sims = state_.sims;
        const u32 slot_count = placement_->slot_count();
        sims.each_column([&](auto& column, const auto& blank) { column.extend(slot_count, blank); });
        sims.awake_lanes.assign(slot_count / width, 0);
        sims.vacant = placement_->vacant_slots;
        state_.geometry.colliders.records.assign(placement_->collider_count(), {});
        state_.geometry.colliders.vacant = placement_->vacant_colliders;
        state_.geometry.marks.of.assign(placement_->collider_count(), 0);
        if (placement_->has_traits) state_.traits.assign(contents_.ids.size(), {});
    }

    // Makes the next `count` colliders of the placement the next ones to be reused.
    void offer_colliders(u32 count) {
        for (; placement_ != nullptr && count > 0; --count)
            state_.geometry.colliders.vacant.push_back(placement_->colliders[next_collider_++]);
    }

    void circles() {
        for (u32 index = 0; index < contents_.circles.size(); ++index) {
            const SavedCircle<T>& circle = contents_.circles[index];
            if (placement_ != nullptr ? placement_->circle_slots[index] == none : !needs_slot(circle)) {
                offer_colliders(circle.fields.active ? 1 : 0);
                insert_circle(state_, circle.body, circle.fields);
                continue;
            }
            if (placement_ != nullptr) state_.sims.vacant.push_back(placement_->circle_slots[index]);
            Entry<T>& entry = state_.registry[circle.body];
            entry.tag = circle.fields.tag;
            insert_sim(state_, circle.body, circle.fields);
            state_.sims.set_start(entry.where, circle.start);
            if (circle.force != Vec2<T>{}) add_force(state_, circle.body, circle.force);
        }
    }

    void lines() {
        Buffer<Vec2<T>> points;
        u32 next_point = 0;
        contents_.each_line([&](const SavedLine<T>& line, const Arc<T>* arc) {
            points.clear();
            points.push_back(line.fields.a);
            points.push_back(line.fields.b);
            for (u32 left = line.more_points; left > 0; --left) points.push_back(contents_.points[next_point++]);
            // Both kinds take their last collider first.
            offer_colliders(arc != nullptr ? collider_count(*arc) : points.size() - 1);
            if (arc != nullptr) {
                insert_arc(state_, line.body, line.fields, *arc);
            } else {
                insert_line<T>(state_, line.body, line.fields, {points.data(), points.size()}, false, line.chain);
            }
            state_.line_of(line.body).start = line.start;
        });
    }

    // A circle that has lost its mass since, and is static after a cold start, would not have turned.
    void torques() {
        for (const auto& [body, torque] : contents_.torques)
            if (state_.registry[body].storage != StorageKind::static_circle) add_torque(state_, body, torque);
    }

    void targets() {
        for (const SavedMove<T>& saved : contents_.moves) {
            KinematicTarget<T>& target = target_for(state_, saved.body);
            target.position = saved.target;
            target.moves = true;
        }
        for (const SavedTurn<T>& saved : contents_.turns) {
            KinematicTarget<T>& target = target_for(state_, saved.body);
            target.angle = saved.angle;
            target.max_spin = saved.max_speed;
            target.turns = true;
        }
    }

    // The saved pairs and contacts already take the joints into account, so they are attached and not inserted.
    void joints() {
        Joints<T>& joints = state_.joints;
        joints.entries.assign(contents_.joint_generations.size(), JointEntry<T>{});
        for (u32 index = 0; index < joints.entries.size(); ++index)
            joints[index].generation = contents_.joint_generations[index];
        joints.vacant = contents_.free_joint_ids;
        joints.claims = 1; // as for the bodies
        for (const auto& [index, fields, load] : contents_.joints) {
            joints.attach(index, fields);
            joints[index].load = load;
        }
        for (const Drag<T>& drag : contents_.drags) add_drag(state_, drag);
    }

    // Adding a body has marked it as edited. Only the bodies that were saved as edited stay so.
    void edits() {
        for (u32 body = 0; body < contents_.ids.size(); ++body) state_.registry.add_to(edited_list, body);
        state_.registry.prune(edited_list, [&](u32 body) { return contents_.ids[body].edited; });
        // Adding the filled chains has listed all that they may bury, which only a cold start needs.
        if (placement_ != nullptr) state_.registry.prune(buried_list, [](u32) { return false; });
    }

    void pairs() {
        for (const SavedPair& pair : contents_.overlaps)
            state_.overlaps.push_back(ordered_key(pair.first, pair.second));
        for (const auto& [body, tag] : contents_.parting_tags) state_.registry.parting_tags.push_back({body, tag});
        for (const auto& [circle, line, gap] : contents_.one_way_contacts)
            state_.one_way_contacts.push_back({circle, line, gap});
    }

    void contacts() {
        Contacts<T>& contacts = state_.contacts;
        for (const SavedPair& pair : contents_.contacts)
            contacts.pairs.push_back(tracked_pair(state_, pair.first, pair.second));
        for (const auto& [a, b, a_tag, b_tag] : contents_.departures) {
            contacts.pairs.push_back({a, b});
            if (has_lost_tag(state_, a, a_tag)) contacts.departures.push_back({a, a_tag});
            if (has_lost_tag(state_, b, b_tag)) contacts.departures.push_back({b, b_tag});
        }
        for (TrackedPair<T>& pair : contacts.pairs) pair.open = true;
        contacts.ever_heard = !contents_.departures.empty();
    }

    void events() {
        EventQueue<T>& events = state_.events;
        u32 others = 0;
        const auto add_others = [&](u32 count) {
            for (; others < count; ++others) events.queue.push_back(contents_.events[others]);
        };
        for (const auto& [after, event] : contents_.contact_events) {
            add_others(after);
            events.queue.push_back(event);
        }
        add_others(contents_.events.size());
        if (!contents_.breaks.empty()) merge_breaks(events.queue);
        for (const SavedPair& pair : contents_.dropped_enters)
            events.dropped_enters.add(ordered_key(pair.first, pair.second));
        for (const SavedPair& pair : contents_.dropped_begins)
            events.dropped_begins.add(unordered_key(pair.first, pair.second));
    }

    void merge_breaks(Buffer<QueuedEvent<T>>& queue) const {
        const Buffer<QueuedEvent<T>> others = std::exchange(queue, {});
        u32 next = 0;
        for (const auto& [after, event] : contents_.breaks) {
            for (; next < after; ++next) queue.push_back(others[next]);
            const Hit<T> ends{
                .a = event.a, .b = event.b, .a_tag = event.a_tag, .b_tag = event.b_tag, .time = event.time};
            queue.push_back(
                {.hit = ends, .kind = EventKind::joint_break, .joint = event.joint, .joint_tag = event.tag});
        }
        for (; next < others.size(); ++next) queue.push_back(others[next]);
    }

    // This must come last, because adding a line wakes the sims that it touches.
    void sleepers() {
        for (const SavedPair& link : placement_->sleepers) {
            state_.next_in_island.extend(contents_.ids.size(), none);
            state_.next_in_island[link.first] = link.second;
            const u32 slot = state_.registry[link.first].where;
            state_.sims[slot].flags |= sim_asleep;
            state_.sims[slot].inverse_mass = 0;
            state_.sims.count_awake(slot, false);
            ++state_.sims.asleep;
        }
    }

    State<T>& state_;
    const Contents<T>& contents_;
    const Placement* placement_; // null for a cold start
    u32 next_collider_ = 0;
};

} // namespace carom::detail::inline CAROM_ABI
