// A stage whose discs can be joined, and which measures how far its joints are from their lengths.
#pragma once

#include "stage.hpp"

namespace scenes {

/// Of the rigid joints, each as a share of the right length. A slack rope counts as right.
struct Stretch {
    double longest = 0; ///< Of the joint that is most too long.
    double misfit = 0;  ///< Of the joint that is most too long or too short.
    double whole = 0;   ///< Of all their lengths added up.

    [[nodiscard]] Stretch worse(const Stretch& other) const {
        return {std::max(longest, other.longest), std::max(misfit, other.misfit), std::max(whole, other.whole)};
    }
};

template <JointEngine E> class RiggedStage : public Stage<E> {
public:
    using Id = typename E::Id;
    using Stage<E>::Stage;

    /// A fixed point, which nothing touches and no figure counts.
    Id add_anchor(Vec position) {
        return this->engine().add_disc({.position = position, .radius = 0.05f, .mass = 0, .mask = 0});
    }

    /// A link with no length takes the distance between the discs.
    void join(Id a, Id b, Link link = {}) {
        if (link.length == 0) link.length = length(this->engine().position(b) - this->engine().position(a));
        this->engine().add_joint(a, b, link);
        if (link.stiffness == 0) rigid_.push_back({a, b, link});
    }

    /// A straight chain of `count` rods from a fixed point, with a copy of `disc` at the end of each. The last disc has
    /// the mass `load`, and is returned.
    Id add_rod_chain(Vec anchor, Vec rod, int count, Disc disc, float load) {
        Id last = add_anchor(anchor);
        for (int index = 1; index <= count; ++index) {
            disc.position = anchor + Vec{row_length(rod.x, index), row_length(rod.y, index)};
            if (index == count) disc.mass = load;
            const Id next = this->add(disc);
            join(next, last, {.length = length(rod)});
            last = next;
        }
        return last;
    }

    [[nodiscard]] Stretch stretch() const {
        Stretch stretch;
        double excess = 0;
        double total = 0;
        for (const Rigid& joint : rigid_) {
            const Vec a = this->engine().position(joint.a);
            const Vec b = this->engine().position(joint.b);
            double error = std::hypot(double{b.x} - a.x, double{b.y} - a.y) - joint.link.length;
            if (!std::isfinite(error)) return {no_limit, no_limit, no_limit};
            if (joint.link.rope) error = std::max(error, 0.0);
            stretch.longest = std::max(stretch.longest, error / joint.link.length);
            stretch.misfit = std::max(stretch.misfit, std::abs(error) / joint.link.length);
            excess += error;
            total += joint.link.length;
        }
        if (total > 0) stretch.whole = excess / total;
        return stretch;
    }

    /// Keeps the worst of the stretches that it has seen.
    void watch() { worst_ = worst_.worse(stretch()); }
    [[nodiscard]] const Stretch& worst_stretch() const { return worst_; }

    /// The figures of a scene of joints.
    [[nodiscard]] Quality quality() const {
        return {{this->escapes(), {"last_stretch", stretch().longest, 0.01}, {"worst_stretch", worst_.longest}}};
    }

private:
    struct Rigid {
        Id a, b;
        Link link;
    };

    std::vector<Rigid> rigid_;
    Stretch worst_;
};

} // namespace scenes
