// The records of joints, drags and pending breaks. docs/save-format.md gives their layout.
#pragma once

#include <carom/detail/save/field_sections.hpp>
#include <carom/detail/store/fields.hpp>
#include <carom/detail/store/joints.hpp>
#include <carom/events.hpp>

namespace carom::detail::inline CAROM_ABI {

// Each structured binding stops compiling if its struct gains a field.

template <class Archive, Scalar T> void transfer(Archive& archive, JointLoad<T>& load) {
    auto& [force, tension, misfit, recent, recent_span, debt, unpaid] = load;
    archive(force, tension, misfit, recent, recent_span, debt, unpaid);
}

template <class Archive, Scalar T> void transfer(Archive& archive, Drag<T>& drag) {
    auto& [body, target, max_force] = drag;
    archive(body, target, max_force);
}

template <Scalar T> struct SavedJoint {
    u32 index = 0; // of its id
    Joint<T> fields{};
    JointLoad<T> load{};
};

template <class Archive, Scalar T> void transfer(Archive& archive, SavedJoint<T>& saved) {
    archive(saved.index, saved.fields, saved.load);
}

template <Scalar T> struct SavedBreak {
    u32 after = 0; // how many events of other kinds come before it
    JointBreak<T> event{};
};

template <class Archive, Scalar T> void transfer(Archive& archive, SavedBreak<T>& saved) {
    auto& [joint, tag, a, b, a_tag, b_tag, time] = saved.event;
    archive(saved.after, joint, tag, a, b, a_tag, b_tag, time);
}

} // namespace carom::detail::inline CAROM_ABI
