// The permanent sections of a save, which describe a world as a game sees it. docs/save-format.md gives their layout.
// A section never changes once it is released, so new state goes in a new OptionalSection.
#pragma once

#include <carom/detail/save/field_sections.hpp>
#include <carom/detail/save/joints.hpp>
#include <carom/detail/store/event_queue.hpp>
#include <carom/detail/store/fields.hpp>

namespace carom::detail::inline CAROM_ABI {

/// The structured binding stops compiling if Hit gains a field.
template <class Archive, Scalar T> void transfer(Archive& archive, Hit<T>& hit) {
    auto& [a, b, a_tag, b_tag, point, normal, speed, impulse, time] = hit;
    archive(a, b, a_tag, b_tag, point, normal, speed, impulse, time);
}

// In the records below, a `u32` that names a body is the index of its id.

struct SavedId {
    u32 generation = 0;
    bool overlapped = false;
    bool edited = false;
};

template <class Archive> void transfer(Archive& archive, SavedId& id) {
    archive(id.generation, id.overlapped, id.edited);
}

struct SavedTag {
    u32 body = 0;
    Tag tag;
};

template <class Archive> void transfer(Archive& archive, SavedTag& saved) { archive(saved.body, saved.tag); }

template <Scalar T> struct SavedCircle {
    u32 body = 0;
    CircleBody<T> fields;
    Vec2<T> start, force;
};

template <class Archive, Scalar T> void transfer(Archive& archive, SavedCircle<T>& circle) {
    archive(circle.body, circle.fields, circle.start, circle.force);
}

template <Scalar T> struct SavedLine {
    u32 body = 0;
    LineBody<T> fields;
    Vec2<T> start;
    bool chain = false;
    u32 more_points = 0; // after a and b
};

template <class Archive, Scalar T> void transfer(Archive& archive, SavedLine<T>& line) {
    archive(line.body, line.fields, line.start, line.chain, line.more_points);
}

template <Scalar T> struct SavedMove {
    u32 body = 0;
    Vec2<T> target;
};

template <class Archive, Scalar T> void transfer(Archive& archive, SavedMove<T>& target) {
    archive(target.body, target.target);
}

template <Scalar T> struct SavedTurn {
    u32 body = 0;
    T angle = 0, max_speed = 0;
};

template <class Archive, Scalar T> void transfer(Archive& archive, SavedTurn<T>& target) {
    archive(target.body, target.angle, target.max_speed);
}

/// It makes an arc of a saved line, which must be a chain with no more points.
template <Scalar T> struct SavedArc {
    u32 body = 0;
    Arc<T> arc{};
};

template <class Archive, Scalar T> void transfer(Archive& archive, SavedArc<T>& saved) {
    archive(saved.body, saved.arc);
}

template <Scalar T> struct SavedTorque {
    u32 body = 0;
    T torque = 0;
};

template <class Archive, Scalar T> void transfer(Archive& archive, SavedTorque<T>& saved) {
    archive(saved.body, saved.torque);
}

struct SavedPair {
    u32 first = 0, second = 0;
};

template <class Archive> void transfer(Archive& archive, SavedPair& pair) { archive(pair.first, pair.second); }

template <Scalar T> struct SavedOneWayContact {
    BodyId circle, line;
    T gap = 0;
};

template <class Archive, Scalar T> void transfer(Archive& archive, SavedOneWayContact<T>& contact) {
    archive(contact.circle, contact.line, contact.gap);
}

/// Only a break has a joint, and it is saved as a SavedBreak.
template <class Archive, Scalar T> void transfer(Archive& archive, QueuedEvent<T>& event) {
    auto& [hit, kind, removed, a_ended_in_step, b_ended_in_step, joint, joint_tag] = event;
    archive(kind, hit, removed, a_ended_in_step, b_ended_in_step);
}

/// A ContactBegin or a ContactEnd, which release 1.0 would refuse among the other events.
template <Scalar T> struct SavedContactEvent {
    u32 after = 0; // how many of the other events come before it
    QueuedEvent<T> event;
};

template <class Archive, Scalar T> void transfer(Archive& archive, SavedContactEvent<T>& saved) {
    archive(saved.after, saved.event);
}

/// A contact whose ContactEnd needs an id or a tag that an edit has taken away.
struct SavedDeparture {
    BodyId a, b;
    Tag a_tag, b_tag;
};

template <class Archive> void transfer(Archive& archive, SavedDeparture& saved) {
    archive(saved.a, saved.b, saved.a_tag, saved.b_tag);
}

/// A member's initial value is what it is read as when its section is absent.
template <Scalar T> struct Contents {
    Settings<T> settings{};
    Buffer<SavedId> ids;
    Buffer<u32> free_ids; // the last is issued first
    Buffer<SavedTag> retired_ids;
    Buffer<SavedCircle<T>> circles;
    Buffer<SavedLine<T>> lines;
    Buffer<Vec2<T>> points; // the `more_points` of each line in turn
    Buffer<SavedMove<T>> moves;
    Buffer<SavedTurn<T>> turns;
    Buffer<SavedPair> overlaps;
    Buffer<SavedTag> parting_tags;
    Buffer<SavedPair> contacts;
    Buffer<SavedOneWayContact<T>> one_way_contacts;
    Buffer<QueuedEvent<T>> events;
    Buffer<SavedPair> dropped_enters;
    Buffer<SavedContactEvent<T>> contact_events;
    Buffer<SavedPair> dropped_begins;
    Buffer<SavedDeparture> departures;
    Buffer<SavedArc<T>> arcs; // in the order of their lines
    Buffer<SavedTorque<T>> torques;
    Buffer<u32> joint_generations; // by the index of the id
    Buffer<u32> free_joint_ids;    // the last is issued first
    Buffer<SavedJoint<T>> joints;
    Buffer<Drag<T>> drags;
    Buffer<SavedBreak<T>> breaks;

    /// Calls `visit(line, arc)` for each line, with null if it is no arc. Returns false if that leaves any arc over.
    template <class Visit> bool each_line(const Visit& visit) const {
        u32 next = 0;
        for (const SavedLine<T>& line : lines)
            visit(line, next < arcs.size() && arcs[next].body == line.body ? &arcs[next++].arc : nullptr);
        return next == arcs.size();
    }

    /// Calls `visit(name, parts...)` for each section, in the order in which they are written and read.
    template <class Visit> void each_section(const Visit& visit) {
        visit(RequiredSection{"SETT"}, settings);
        visit(RequiredSection{"IDEN"}, ids, free_ids, retired_ids);
        visit(AlwaysWrittenSection{"CIRC"}, circles);
        visit(AlwaysWrittenSection{"LINE"}, lines, points);
        visit(AlwaysWrittenSection{"ORDR"}, moves, turns);
        visit(AlwaysWrittenSection{"OVLP"}, overlaps, parting_tags);
        visit(AlwaysWrittenSection{"CONT"}, contacts, one_way_contacts);
        visit(AlwaysWrittenSection{"EVNT"}, events, dropped_enters);
        visit(OptionalSection{"CEVT"}, contact_events, dropped_begins, departures);
        visit(OptionalSection{"ARCS"}, arcs);
        visit(OptionalSection{"TORQ"}, torques);
        // Once every joint has gone, the ids serve only to keep the old ones stale, and release 1.0 has no use for
        // that.
        visit(OptionalSection{"JIDS", joints.empty() && breaks.empty()}, joint_generations, free_joint_ids);
        visit(OptionalSection{"JNTS"}, joints);
        visit(OptionalSection{"DRAG"}, drags);
        visit(OptionalSection{"JBRK"}, breaks);
        each_field_section(settings, visit);
        each_field_section(circles, visit);
        each_field_section(lines, visit);
    }
};

} // namespace carom::detail::inline CAROM_ABI
