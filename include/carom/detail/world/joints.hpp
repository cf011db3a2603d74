// World's members that add, remove, read and write joints.
#pragma once

#include <carom/detail/core/float_mode.hpp>
#include <carom/detail/core/small_list.hpp>
#include <carom/detail/core/unshared.hpp>
#include <carom/detail/edit/check.hpp>
#include <carom/detail/edit/joints.hpp>
#include <carom/world.hpp>

namespace carom::inline CAROM_WORLD_ABI {

template <class T> JointId World<T>::add_joint(const Joint<T>& joint) {
    const detail::StandardFloatMode mode;
    if (!detail::Check(state_, "add_joint").joint(joint)) return {};
    return state_.joints.id_at(detail::insert_joint(state_, detail::with_length(state_, joint)));
}

template <class T> bool World<T>::remove_joint(JointId id) {
    const detail::StandardFloatMode mode;
    if (state_.joints.find(id) == nullptr) return false;
    detail::erase_joint(state_, id.index());
    return true;
}

template <class T> const std::optional<Joint<T>> World<T>::joint(JointId id) const {
    const detail::JointEntry<T>* const entry = state_.joints.find(id);
    if (entry == nullptr) return std::nullopt;
    return detail::optional_of(entry->joint);
}

template <class T> bool World<T>::set_joint(JointId id, const Joint<T>& joint) {
    const detail::StandardFloatMode mode;
    const detail::Check check{state_, "set_joint"};
    const detail::JointEntry<T>* const entry = check.joint(id);
    if (entry == nullptr || !check.joint(joint)) return false;
    // A joint that really has no length keeps that, so that writing back what was read changes nothing.
    const Joint<T>& present = entry->joint;
    const bool keeps_ends = joint.a == present.a && joint.b == present.b && joint.anchor == present.anchor;
    detail::write_joint(state_, id.index(),
                        keeps_ends && present.length == 0 ? joint : detail::with_length(state_, joint));
    return true;
}

template <class T> T World<T>::tension(JointId id) const {
    const detail::JointEntry<T>* const entry = detail::Check(state_, "tension").joint(id);
    return entry != nullptr && !detail::is_idle(state_, entry->joint) ? entry->load.tension : 0;
}

template <class T> void World<T>::visit_joints(Visitor<JointId, const Joint<T>&> visit) const {
    const detail::Joints<T>& joints = state_.joints;
    const detail::u32 visit_began = joints.claims;
    for (detail::u32 index = 0, end = joints.entries.size(); index < detail::lesser(end, joints.entries.size());
         ++index) {
        const bool added_since = joints[index].claim - visit_began < joints.claims - visit_began;
        if (joints[index].is_live() && !added_since) visit(joints.id_at(index), Joint<T>{joints[index].joint});
    }
}

template <class T> void World<T>::visit_joints_of(BodyId body, Visitor<JointId, const Joint<T>&> visit) const {
    if (detail::Check(state_, "each_joint").body(body) == nullptr) return;
    detail::SmallList<JointId> found;
    state_.joints.each_of(body.index(), [&](detail::u32 index) { found.push_back(state_.joints.id_at(index)); });
    found.sort([](JointId a, JointId b) { return a.index() < b.index(); });
    for (const JointId id : found)
        if (const detail::JointEntry<T>* const entry = state_.joints.find(id);
            entry != nullptr && (entry->joint.a == body || entry->joint.b == body))
            visit(id, Joint<T>{entry->joint});
}

} // namespace carom::inline CAROM_WORLD_ABI
