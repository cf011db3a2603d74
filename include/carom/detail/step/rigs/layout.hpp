// Sorts the joints into rigs. A rig is a set of dynamic circles, its members, that joints connect. An end that nothing
// can pull is an anchor, and connects nothing.
//
// The layout depends on the joints alone, taken in the order of their indices. So it is working memory, and is made
// again after an edit or a copy.
#pragma once

#include <carom/detail/rules/joints.hpp>
#include <carom/detail/step/rigs/shapes.hpp>

namespace carom::detail::inline CAROM_ABI {

struct Rig {
    u32 shape = 0;
    u32 first_member = 0, first_link = 0, first_anchor = 0;
    u32 members = 0, links = 0, anchors = 0;
    u32 joints = 0, joints_softened = 0;
};

struct MemberName {
    u32 body, rig;
};

enum class LinkAxis : u8 { along, pin_x, pin_y };

struct LinkName {
    u32 joint;
    LinkAxis axis;
};

struct AnchorName {
    u32 joint;
    BodyId body; // null for the world
};

class RigLayout {
public:
    Buffer<Rig> rigs;
    Buffer<MemberName> members; // each rig's, in the order of its nodes
    Buffer<LinkName> links;
    Buffer<AnchorName> anchors;

    [[nodiscard]] RigShape shape_of(const Rig& rig) const { return tables_[present_][rig.shape]; }

    /// An index in `members`, or `none`.
    [[nodiscard]] CAROM_INLINE u32 member_of(u32 body) const {
        return body < member_of_.size() ? member_of_[body] : none;
    }

    template <Scalar T> CAROM_NOINLINE void build(const State<T>& state) {
        for (const MemberName& member : members) member_of_[member.body] = none;
        member_of_.extend(state.joints.first_ends.size(), none);
        find_members(state);
        list_links();
        present_ = 1 - present_;
        tables_[present_].clear();
        members.resize(bodies_.size());
        u32 first_member = 0;
        for (Rig& rig : rigs) {
            rig.first_member = first_member;
            first_member += rig.members;
            shape_rig(rig);
        }
        for (u32 number = 0; number < bodies_.size(); ++number) {
            const Rig& rig = rigs[found_[number].rig];
            const u32 member = rig.first_member + shape_of(rig).node_of[found_[number].number_in_rig];
            members[member] = {bodies_[number], found_[number].rig};
            member_of_[bodies_[number]] = member;
        }
    }

private:
    struct Found {
        u32 rig, number_in_rig;
    };
    // An active joint. Its ends are numbers in `bodies_`.
    struct Tie {
        u32 joint, a, b;
        BodyId anchor;
        bool is_pin;
    };

    // Until the layout is done, `member_of_` holds a body's number in `bodies_`.
    u32 number_of(u32 body) {
        if (member_of_[body] == none) {
            member_of_[body] = bodies_.size();
            parents_.push_back(bodies_.size());
            bodies_.push_back(body);
        }
        return member_of_[body];
    }

    template <Scalar T> void find_members(const State<T>& state) {
        bodies_.clear();
        parents_.clear();
        ties_.clear();
        for (u32 index = 0; index < state.joints.entries.size(); ++index) {
            const Joint<T>& joint = state.joints[index].joint;
            if (!state.joints[index].is_live() || is_idle(state, joint)) continue;
            const bool a_is_member = is_dynamic(state.registry[joint.a.index()]);
            const BodyId other = a_is_member ? joint.b : joint.a;
            const u32 a = number_of((a_is_member ? joint.a : joint.b).index());
            const u32 b = other && is_dynamic(state.registry[other.index()]) ? number_of(other.index()) : none;
            if (b != none) unite(parents_.data(), a, b);
            ties_.push_back({index, a, b, other, is_pin(state, joint)});
        }
        rigs.clear();
        found_.resize(bodies_.size());
        for (u32 number = 0; number < bodies_.size(); ++number) {
            const u32 root = find_root(parents_.data(), number); // the lowest number of its set
            if (root == number) rigs.push_back({});
            const u32 rig = root == number ? rigs.size() - 1 : found_[root].rig;
            found_[number] = {rig, rigs[rig].members++};
        }
    }

    void list_links() {
        for (const Tie& tie : ties_) {
            Rig& rig = rigs[found_[tie.a].rig];
            ++rig.joints;
            rig.links += tie.is_pin ? 2 : 1;
            if (tie.b == none) rig.anchors += tie.is_pin ? 2 : 1;
        }
        links.clear();
        anchors.clear();
        for (Rig& rig : rigs) {
            rig.first_link = links.size();
            rig.first_anchor = anchors.size();
            links.resize(links.size() + std::exchange(rig.links, 0));
            anchors.resize(anchors.size() + std::exchange(rig.anchors, 0));
        }
        ends_.resize(links.size());
        for (const Tie& tie : ties_) {
            const u32 first = rigs[found_[tie.a].rig].links;
            add_link(tie, tie.is_pin ? LinkAxis::pin_x : LinkAxis::along, tie.is_pin ? first + 1 : none);
            if (tie.is_pin) add_link(tie, LinkAxis::pin_y, first);
        }
    }

    void add_link(const Tie& tie, LinkAxis axis, u32 twin) {
        Rig& rig = rigs[found_[tie.a].rig];
        const u32 link = rig.first_link + rig.links++;
        links[link] = {tie.joint, axis};
        ends_[link] = {found_[tie.a].number_in_rig, tie.b == none ? none : found_[tie.b].number_in_rig, twin};
        if (tie.b == none) anchors[rig.first_anchor + rig.anchors++] = {tie.joint, tie.anchor};
    }

    void shape_rig(Rig& rig) {
        rig.shape = tables_[present_].find_or_add(rig.members, ends_.view().subspan(rig.first_link, rig.links),
                                                  tables_[1 - present_], ordering_);
        const RigShape shape = shape_of(rig);
        for (u32 link = 0; shape.softened > 0 && link < rig.links; ++link)
            if (shape.links[link].is_softened() && links[rig.first_link + link].axis != LinkAxis::pin_y)
                ++rig.joints_softened;
    }

    Buffer<u32> member_of_; // by body
    ShapeTable tables_[2];  // the last layout's is kept, so that an edit orders only the rigs that it changes
    u32 present_ = 0;

    MinimumDegree ordering_;
    Buffer<u32> bodies_; // the members, in the order in which they first appear
    Buffer<u32> parents_;
    Buffer<Found> found_; // by number in `bodies_`
    Buffer<Tie> ties_;
    Buffer<LinkEnds> ends_; // by link
};

} // namespace carom::detail::inline CAROM_ABI
