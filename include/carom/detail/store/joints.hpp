// The joints, with what each remembers of its load, and the orders of drag_to.
#pragma once

#include <carom/detail/core/buffer.hpp>
#include <carom/joint.hpp>

namespace carom::detail::inline CAROM_ABI {

/// What a joint keeps from one slice to the next. A force or an impulse is positive if it pulls.
template <Scalar T> struct JointLoad {
    T force = 0;       // in the last substep, which is the next one's first guess
    T tension = 0;     // the mean force of the last step, impacts included
    T misfit = 0;      // a length that a wall or rounding has given a spring, and that stores no energy
    Vec2<T> recent{};  // its impulse in the last 1/60 s, if it can break. Only a pin, which holds two ways, has a y.
    T recent_span = 0; // seconds: that impulse is taken to have come evenly over this long
    T debt = 0;        // of energy, if it is the first joint of its rig; see step/rigs/ledger.hpp
    T unpaid = 0;      // the length that a rope has been given, and that the next step lets out evenly

    friend bool operator==(const JointLoad&, const JointLoad&) = default;
};

/// A joint's place in the list of one of its bodies. An end is named by twice the joint's index, plus 1 for b.
struct JointEnd {
    u32 previous = none, next = none;
};

template <Scalar T> struct JointEntry {
    Joint<T> joint{}; // its `a` is null if the entry is vacant
    JointLoad<T> load{};
    u32 generation = 1;
    u32 claim = 0; // `Joints::claims` when it was added
    JointEnd ends[2] = {{none, none}, {none, none}};

    [[nodiscard]] bool is_live() const { return static_cast<bool>(joint.a); }
};

template <Scalar T> CAROM_INLINE bool is_rigid(const Joint<T>& joint) { return joint.stiffness == 0; }

/// True if the joint keeps its two bodies from colliding.
template <Scalar T> CAROM_INLINE bool separates(const Joint<T>& joint) {
    return joint.b && (!joint.collide || (is_rigid(joint) && !joint.rope));
}

/// An order of drag_to, for the next step.
template <Scalar T> struct Drag {
    BodyId body{};
    Vec2<T> target{};
    T max_force = 0;
};

/// Says that a workspace holds something that was worked out from this state. No copy takes the workspace along, so a
/// copy is false, and so is whatever it is assigned to.
class WorkspaceMark {
public:
    WorkspaceMark() = default;
    WorkspaceMark(const WorkspaceMark&) noexcept {}
    WorkspaceMark& operator=(const WorkspaceMark&) noexcept { // NOLINT(cert-oop54-cpp): it only forgets
        holds_ = false;
        return *this;
    }
    ~WorkspaceMark() = default;

    void set(bool holds) { holds_ = holds; }
    [[nodiscard]] bool holds() const { return holds_; }

private:
    bool holds_ = false;
};

template <Scalar T> struct Joints {
    Buffer<JointEntry<T>> entries; // by the index of the id
    Buffer<u32> vacant;
    Buffer<u32> first_ends; // by body, up to the last that has had a joint. No result depends on a list's order.
    u32 live = 0;
    u32 claims = 0;     // joints ever added; it may wrap
    u32 separating = 0; // live joints that keep their bodies from colliding
    WorkspaceMark layout;

    Buffer<Drag<T>> drags;   // in the order in which their bodies were first dragged
    Buffer<u32> drag_places; // by body, up to the last that has been dragged: an index in `drags`, or `none`

    CAROM_INLINE JointEntry<T>& operator[](u32 index) { return entries[index]; }
    CAROM_INLINE const JointEntry<T>& operator[](u32 index) const { return entries[index]; }

    [[nodiscard]] JointId id_at(u32 index) const {
        return JointId::from_bits(u64{entries[index].generation} << 32U | index);
    }

    /// Null for a null or stale id.
    [[nodiscard]] const JointEntry<T>* find(JointId id) const {
        const bool is_live = id.index() < entries.size() && entries[id.index()].is_live() && id_at(id.index()) == id;
        return is_live ? &entries[id.index()] : nullptr;
    }

    /// True if the body has any joint.
    [[nodiscard]] CAROM_INLINE bool holds(u32 body) const { return first_end(body) != none; }

    /// Calls `visit(index)` for each joint of a body. `visit` may remove that joint.
    template <class Visit> void each_of(u32 body, const Visit& visit) const {
        for (u32 end = first_end(body); end != none;) visit(std::exchange(end, next_end(end)) / 2);
    }

    /// True if a joint keeps two bodies from colliding.
    [[nodiscard]] CAROM_INLINE bool separate(u32 a, u32 b) const { return separating > 0 && find_separating(a, b); }

    [[nodiscard]] const Drag<T>* drag_of(u32 body) const {
        return body < drag_places.size() && drag_places[body] != none ? &drags[drag_places[body]] : nullptr;
    }

    /// Puts a joint in a vacant entry, and in the lists of its bodies.
    void attach(u32 index, const Joint<T>& joint) {
        CAROM_ASSERT(!entries[index].is_live(), "the entry holds a joint already");
        entries[index].joint = joint;
        link(2 * index, joint.a.index());
        if (joint.b) link(2 * index + 1, joint.b.index());
        ++live;
        separating += separates(joint) ? 1U : 0U;
    }

    /// The inverse.
    void detach(u32 index) {
        const Joint<T> joint = entries[index].joint;
        entries[index].joint = {};
        CAROM_ASSERT(static_cast<bool>(joint.a), "the joint was removed already");
        unlink(2 * index, joint.a.index());
        if (joint.b) unlink(2 * index + 1, joint.b.index());
        --live;
        separating -= separates(joint) ? 1U : 0U;
    }

private:
    [[nodiscard]] CAROM_INLINE u32 first_end(u32 body) const {
        return body < first_ends.size() ? first_ends[body] : none;
    }
    [[nodiscard]] CAROM_INLINE u32 next_end(u32 end) const { return entries[end / 2].ends[end % 2].next; }
    JointEnd& end_at(u32 end) { return entries[end / 2].ends[end % 2]; }

    // Such a joint is in both lists, so they are walked side by side, and the shorter bounds the search.
    [[nodiscard]] CAROM_NOINLINE bool find_separating(u32 a, u32 b) const {
        const auto parts = [&](u32 end, u32 other) {
            const Joint<T>& joint = entries[end / 2].joint;
            return (end % 2 == 0 ? joint.b : joint.a).index() == other && separates(joint);
        };
        for (u32 of_a = first_end(a), of_b = first_end(b); of_a != none && of_b != none;
             of_a = next_end(of_a), of_b = next_end(of_b))
            if (parts(of_a, b) || parts(of_b, a)) return true;
        return false;
    }

    void link(u32 end, u32 body) {
        first_ends.extend(body + 1, none);
        const u32 next = std::exchange(first_ends[body], end);
        end_at(end) = {none, next};
        if (next != none) end_at(next).previous = end;
    }

    void unlink(u32 end, u32 body) {
        const JointEnd place = std::exchange(end_at(end), {});
        (place.previous != none ? end_at(place.previous).next : first_ends[body]) = place.next;
        if (place.next != none) end_at(place.next).previous = place.previous;
    }
};

} // namespace carom::detail::inline CAROM_ABI
