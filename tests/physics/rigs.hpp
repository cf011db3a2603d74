// Parts and measures that the tests of joints share. A rig is a set of circles that joints tie together.
#pragma once

#include "physics/measures.hpp"
#include "support/placed_world.hpp"

#include <cmath>
#include <cstddef>
#include <functional>
#include <limits>
#include <vector>

namespace test {

inline constexpr double one_degree = pi / 180;

// A rig that gains no energy may still show this share of it more, from rounding to float.
inline constexpr double rounding_gain = 1e-5;

// The greatest of the values seen. It keeps a NaN, which then fails any limit.
struct Greatest {
    double value = -std::numeric_limits<double>::infinity();

    void see(double next) {
        if (next > value || std::isnan(next)) value = next;
    }
};

// The mean time between the moments at which a value falls through 0.
class PeriodMeter {
public:
    void see(double time, double value) {
        if (last_value_ > 0 && value <= 0)
            crossings_.push_back(time + (time - last_time_) * value / (last_value_ - value));
        last_time_ = time;
        last_value_ = value;
    }

    // 0 until a whole period has been seen.
    [[nodiscard]] double period() const {
        if (crossings_.size() < 2) return 0;
        return (crossings_.back() - crossings_.front()) / static_cast<double>(crossings_.size() - 1);
    }

private:
    std::vector<double> crossings_;
    double last_time_ = 0;
    double last_value_ = 0;
};

// For the cases that take too long to play in every placement.
template <class T> PlacedWorld<T> unplaced(Gravity gravity) { return {placements.front(), gravity, sizeof(T)}; }

// Where a bob is when its joint to the origin is `angle` from straight down, toward +x.
inline Vec hanging_at(double length, double angle) { return heading(angle - pi / 2) * length; }

// A circle of mass 0 that meets nothing, to tie joints to.
inline Circle tow_point(Vec position, Vec velocity = {}) {
    return {.position = position, .radius = 0.05, .velocity = velocity, .mass = 0, .mask = 0};
}

struct Tethered {
    BodyId bob;
    JointId joint;
};

// `like` gives all but the joint's a.
template <class T> Tethered add_tethered(PlacedWorld<T>& scene, const Circle& bob, Joint like = {}) {
    like.a = scene.add_circle(bob);
    return {like.a, scene.add_joint(like)};
}

// Links of mass 1 that meet nothing, and a last one of mass `load`. Each is tied to the one before by a joint like
// `like`, and the first to that joint's own far end.
template <class T>
std::vector<BodyId> add_links(PlacedWorld<T>& scene, const std::vector<Vec>& places, double load, Joint like) {
    std::vector<BodyId> links;
    for (const Vec place : places) {
        const double mass = links.size() + 1 == places.size() ? load : 1;
        links.push_back(
            add_tethered(scene, {.position = place, .radius = 0.45 * like.length, .mass = mass, .mask = 0}, like).bob);
        like.b = links.back();
    }
    return links;
}

// The first is one stride from the origin.
inline std::vector<Vec> places_in_line(std::size_t count, Vec stride) {
    std::vector<Vec> places(count);
    for (std::size_t i = 0; i < count; ++i) places[i] = stride * static_cast<double>(i + 1);
    return places;
}

// A spring of stiffness 1e9 or more counts as a rod, since rounding hides its energy. A slack rope has its own length.
struct JointMeasures {
    double stretch = 0;       // of all the rods and ropes together, as a share of their length
    double worst_link = 0;    // the error of any one of them, either way, as a share of its length
    double spring_energy = 0; // net of each spring's misfit
};

// Every rod and rope must have a length, and every joint be tied to a circle or to the world.
template <class T> JointMeasures measure_joints(const PlacedWorld<T>& scene) {
    const carom::World<T>& world = scene.world;
    double whole_length = 0;
    double whole_excess = 0;
    double spring_energy = 0;
    Greatest worst_link{0};
    world.each_joint([&](JointId id, const carom::Joint<T>& joint) {
        const Vec other_end = widen(joint.b ? world.position(joint.b) : joint.anchor);
        const double excess = length(widen(world.position(joint.a)) - other_end) - joint.length;
        const auto if_taut = [&](double stretch) { return joint.rope && stretch < 0 ? 0 : stretch; };
        const double stiffness = scene.scene_stiffness(joint.stiffness);
        if (stiffness > 0 && stiffness < 0.99e9) {
            const double misfit = carom::detail::WorldAccess::state(world).joints[id.index()].load.misfit;
            spring_energy += stiffness * std::pow(scene.scene_length(if_taut(excess - misfit)), 2) / 2;
            return;
        }
        whole_length += joint.length;
        whole_excess += if_taut(excess);
        worst_link.see(std::abs(if_taut(excess)) / joint.length);
    });
    return {whole_length > 0 ? whole_excess / whole_length : 0, worst_link.value, spring_energy};
}

// Of the circles and the springs, with height measured from y 0.
template <class T> double rig_energy(const PlacedWorld<T>& scene, double downward = 0) {
    return energy(scene.circles(), downward) + measure_joints(scene).spring_energy;
}

template <class T> double fastest_circle(const PlacedWorld<T>& scene) {
    Greatest speed;
    for (const Circle& circle : scene.circles()) speed.see(length(circle.velocity));
    return speed.value;
}

// The worst that any step of a run left behind.
struct RigRecord {
    double stretch = 0;
    double worst_link = 0;
    double gain = 0;       // of energy, over that at the start
    double final_gain = 0; // the same after the last step
};

template <class T>
RigRecord run_rig(PlacedWorld<T>& scene, double seconds, double downward,
                  const std::function<void()>& after_each_step = {}) {
    const double start = rig_energy(scene, downward);
    Greatest stretch;
    Greatest worst_link;
    Greatest gain;
    scene.run(seconds, [&] {
        const JointMeasures joints = measure_joints(scene);
        stretch.see(joints.stretch);
        worst_link.see(joints.worst_link);
        gain.see(energy(scene.circles(), downward) + joints.spring_energy - start);
        if (after_each_step) after_each_step();
    });
    return {stretch.value, worst_link.value, gain.value, rig_energy(scene, downward) - start};
}

} // namespace test
