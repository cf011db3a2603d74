// Adding, changing and removing joints, and telling them of edits to their bodies. The caller has checked the values.
#pragma once

#include <carom/detail/core/small_list.hpp>
#include <carom/detail/edit/colliders.hpp>
#include <carom/detail/rules/joints.hpp>
#include <carom/detail/store/departed.hpp>

namespace carom::detail::inline CAROM_ABI {

template <Scalar T> void disturb_ends(State<T>& state, const Joint<T>& joint) {
    for (const BodyId body : {joint.a, joint.b})
        if (body && is_dynamic(state.registry[body.index()])) disturb(state, state.registry[body.index()].where);
}

/// Before an edit of a body that has joints. `rearranges` says that it changes what can pull what, or which joints are
/// pins.
template <Scalar T> CAROM_NOINLINE void disturb_joints_of(State<T>& state, u32 body, bool rearranges) {
    if (rearranges) state.joints.layout.set(false);
    if (!rearranges && is_dynamic(state.registry[body])) return; // its rig wakes with it
    state.joints.each_of(body, [&](u32 index) { disturb_ends(state, state.joints[index].joint); });
}

/// Before a body is switched on or off.
template <Scalar T> CAROM_NOINLINE void unload_joints_of(State<T>& state, u32 body) {
    state.joints.each_of(body, [&](u32 index) { state.joints[index].load = {}; });
}

/// Two bodies have begun or ceased to collide, so the pairs of those that move are listed again.
template <Scalar T> void pair_ends_again(State<T>& state, const Joint<T>& joint) {
    for (const BodyId body : {joint.a, joint.b}) {
        const Entry<T>& entry = state.registry[body.index()];
        if (entry.storage != StorageKind::sim) continue;
        note_departure(state, body.index());
        update_sim_proxy(state, entry.where);
    }
}

/// Gives a joint of no length the distance between its ends.
template <Scalar T> Joint<T> with_length(const State<T>& state, Joint<T> joint) {
    if (joint.length == 0) joint.length = distance_between_ends(state, joint);
    return joint;
}

/// Returns its index.
template <Scalar T> u32 insert_joint(State<T>& state, const Joint<T>& joint) {
    Joints<T>& joints = state.joints;
    if (joints.vacant.empty()) joints.entries.push_back(JointEntry<T>{});
    const u32 index = joints.vacant.empty() ? joints.entries.size() - 1 : joints.vacant.pop_back();
    joints[index].claim = joints.claims++;
    joints.attach(index, joint);
    joints.layout.set(false);
    disturb_ends(state, joint);
    if (separates(joint)) pair_ends_again(state, joint);
    return index;
}

/// An index whose generations have run out is never used again, so no id is issued twice.
template <Scalar T> CAROM_NOINLINE void erase_joint(State<T>& state, u32 index) {
    Joints<T>& joints = state.joints;
    const Joint<T> joint = joints[index].joint;
    disturb_ends(state, joint);
    if (separates(joint)) pair_ends_again(state, joint);
    joints.detach(index);
    joints.layout.set(false);
    joints[index].load = {};
    if (++joints[index].generation != 0) joints.vacant.push_back(index);
}

/// The order of a body's list is not saved, and must not decide the ids or the pairs to come. So they go by index, and
/// the lowest is issued first.
template <Scalar T> CAROM_NOINLINE void erase_joints_of(State<T>& state, u32 body) {
    SmallList<u32> indices;
    state.joints.each_of(body, [&](u32 index) { indices.push_back(index); });
    indices.sort([](u32 a, u32 b) { return a > b; });
    for (const u32 index : indices) erase_joint(state, index);
}

/// A joint keeps its load unless it is tied to other bodies.
template <Scalar T> void write_joint(State<T>& state, u32 index, const Joint<T>& wanted) {
    Joints<T>& joints = state.joints;
    joints[index].joint.tag = wanted.tag;
    const Joint<T> present = joints[index].joint;
    if (wanted == present) return;
    const bool is_retied = wanted.a != present.a || wanted.b != present.b;
    if (is_retied || is_pin(state, wanted) != is_pin(state, present)) {
        joints.layout.set(false);
        joints[index].load = {};
    }
    JointLoad<T>& load = joints[index].load;
    if (wanted.rope) load.tension = greater(load.tension, 0); // it may have pushed as a rod
    const bool pays_out = !is_retied && present.rope && wanted.rope && is_rigid(present) && is_rigid(wanted) &&
                          !is_pin(state, wanted) && !is_idle(state, wanted);
    load.unpaid = pays_out ? clamp(load.unpaid + (wanted.length - present.length), 0, wanted.length) : 0;
    for (const Joint<T>* joint : {&present, &wanted}) {
        disturb_ends(state, *joint);
        if (separates(*joint) && (is_retied || separates(wanted) != separates(present))) pair_ends_again(state, *joint);
    }
    joints.detach(index);
    joints.attach(index, wanted);
}

/// The body must be dynamic. A later order replaces an earlier one.
template <Scalar T> void add_drag(State<T>& state, const Drag<T>& drag) {
    Joints<T>& joints = state.joints;
    const u32 body = drag.body.index();
    joints.drag_places.extend(body + 1, none);
    if (joints.drag_places[body] == none) {
        joints.drags.push_back(drag);
        joints.drag_places[body] = joints.drags.size() - 1;
    }
    joints.drags[joints.drag_places[body]] = drag;
    disturb(state, state.registry[body].where);
}

/// When a body stops being dynamic.
template <Scalar T> void drop_drag(Joints<T>& joints, u32 body) {
    const u32 place = std::exchange(joints.drag_places[body], none);
    const Drag<T> last = joints.drags.pop_back();
    if (place == joints.drags.size()) return;
    joints.drags[place] = last;
    joints.drag_places[last.body.index()] = place;
}

} // namespace carom::detail::inline CAROM_ABI
