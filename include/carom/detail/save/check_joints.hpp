// Checks the joints, the drags and the pending breaks of a save, once its bodies have passed.
#pragma once

#include <carom/detail/edit/check.hpp>
#include <carom/detail/save/cause.hpp>
#include <carom/detail/save/contents.hpp>
#include <carom/detail/store/validate/checklist.hpp>

namespace carom::detail::inline CAROM_ABI {

template <Scalar T> class JointsChecker {
public:
    /// The error handler of `listener` must turn what a Check reports into the cause.
    JointsChecker(const Contents<T>& contents, Cause& cause, const State<T>& listener)
        : contents_(contents), cause_(cause), listener_(listener) {}

    [[nodiscard]] bool run() {
        if (!contents_.joints.empty() || !contents_.drags.empty()) note_kinds();
        return joints() && ids() && drags() && breaks();
    }

private:
    enum class Kind : u8 { nothing, line, unmoved_circle, dynamic_circle };

    void note_kinds() {
        kinds_.assign(contents_.ids.size(), Kind::nothing);
        for (const SavedLine<T>& line : contents_.lines) kinds_[line.body] = Kind::line;
        for (const SavedCircle<T>& circle : contents_.circles)
            kinds_[circle.body] =
                circle.fields.active && circle.fields.mass > 0 ? Kind::dynamic_circle : Kind::unmoved_circle;
    }

    [[nodiscard]] Kind kind_of(BodyId id) const {
        const bool is_current =
            id.index() < kinds_.size() && contents_.ids[id.index()].generation == id.to_bits() >> 32U;
        return is_current ? kinds_[id.index()] : Kind::nothing;
    }

    // Each index may have one use: as a joint or as a free id.
    bool claim(u32 index) {
        if (used_.tick(index)) return true;
        return cause_.refuse("the save uses joint id %llu twice, or does not list it", index);
    }

    bool has_good_ends(const Joint<T>& joint) {
        if (kind_of(joint.a) == Kind::nothing) return cause_.refuse("a saved joint: a is null or stale");
        if (kind_of(joint.a) == Kind::line) return cause_.refuse("a saved joint: a is a line, not a circle");
        if (joint.b && kind_of(joint.b) == Kind::nothing) return cause_.refuse("a saved joint: b is stale");
        return joint.a != joint.b || cause_.refuse("a saved joint: b is also a, but a joint needs two ends");
    }

    [[nodiscard]] bool has_good_numbers(const SavedJoint<T>& saved) const {
        const Check check{listener_, "a saved joint"};
        const auto& [force, tension, misfit, recent, recent_span, debt, unpaid] = saved.load;
        return check.fields(saved.fields) && check.finite("force", force) && check.finite("tension", tension) &&
               check.finite("misfit", misfit) && check.share("recent_span", recent_span) &&
               check.between("debt", debt, 0, Limits<T>::most_impulse) &&
               check.between("unpaid", unpaid, 0,
                             is_rigid(saved.fields) && saved.fields.rope ? saved.fields.length : 0) &&
               check.finite("recent.x", recent.x) && check.finite("recent.y", recent.y);
    }

    bool joints() {
        for (const SavedJoint<T>& saved : contents_.joints) {
            if (!claim(saved.index)) return false;
            if (!has_good_ends(saved.fields) || !has_good_numbers(saved)) return cause_.blame(saved.index);
        }
        return true;
    }

    bool ids() {
        for (const u32 index : contents_.free_joint_ids)
            if (!claim(index)) return false;
        for (u32 index = 0; index < contents_.joint_generations.size(); ++index)
            if (used_.has(index) != (contents_.joint_generations[index] != 0))
                return cause_.refuse("saved joint id %llu must have generation 0 if and only if it is unused", index);
        return true;
    }

    bool drags() {
        const Check check{listener_, "a saved drag"};
        Checklist dragged(kinds_.size());
        for (const auto& [body, target, max_force] : contents_.drags) {
            if (kind_of(body) != Kind::dynamic_circle)
                return cause_.refuse("a saved drag is on id %llu, which is no active circle with mass", body.index());
            if (!dragged.tick(body.index())) return cause_.refuse("the save drags id %llu twice", body.index());
            if (!check.vector("target", target) || !check.between("max_force", max_force, 0, Limits<T>::most_impulse))
                return cause_.blame(body.index());
        }
        return true;
    }

    // Generations only rise, until they run out at 0.
    [[nodiscard]] bool is_spent(JointId id) const {
        if (id.index() >= contents_.joint_generations.size()) return false;
        const u64 generation = id.to_bits() >> 32U;
        const u32 present = contents_.joint_generations[id.index()];
        return generation != 0 && (present == 0 || generation < present);
    }

    // The bodies of a break are only handed to the game, so they may be stale.
    bool breaks() {
        const u64 others = u64{contents_.events.size()} + contents_.contact_events.size();
        for (const auto& [after, event] : contents_.breaks) {
            if (after > others) return cause_.refuse("a saved break comes after no event");
            if (!is_spent(event.joint)) return cause_.refuse("a saved break names a joint that has not broken");
            if (!event.a || event.a == event.b) return cause_.refuse("a saved break does not have two ends");
            if (!Check(listener_, "a saved break").finite("time", event.time)) return false;
        }
        return true;
    }

    const Contents<T>& contents_;
    Cause& cause_;
    const State<T>& listener_;
    Buffer<Kind> kinds_; // by body
    Checklist used_{contents_.joint_generations.size()};
};

} // namespace carom::detail::inline CAROM_ABI
