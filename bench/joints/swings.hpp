// The cases of a few joints, whose answers are known in closed form.
#pragma once

#include "rig.hpp"

namespace joints {

struct Swing {
    double period;        ///< Over the first 10 s.
    double energy_change; ///< At the end.
};

/// A pendulum is let go level.
template <JointEngine E> Swing swing(const typename E::Options& engine, float rod, double seconds) {
    RiggedStage<E> stage({}, falling, engine);
    const auto bob = stage.add_rod_chain({}, {rod, 0}, 1, {.radius = rod / 10}, 1);
    PeriodMeter meter;
    play(stage, 10, [&](double time) { meter.add(time, stage.engine().position(bob).x); });
    play(stage, seconds - 10);
    return {meter.period(), energy(stage) / (-falling.gravity.y * rod)};
}

template <JointEngine E> Quality pendulum(const typename E::Options& engine) {
    const Swing found = swing<E>(engine, 1, 600);
    return {{within("period", found.period, 2.34524, 0.0002), within("energy", found.energy_change, 0, 0.001)}};
}

template <JointEngine E> Quality short_pendulum(const typename E::Options& engine) {
    const Swing found = swing<E>(engine, 0.1f, 60);
    return {{within("period", found.period, 0.74163, 0.0003), within("energy", found.energy_change, 0, 0.005)}};
}

/// A bob goes round on a rod of 1, by five radians a step.
template <JointEngine E> Quality whirl(const typename E::Options& engine) {
    RiggedStage<E> stage({}, weightless, engine);
    const auto bob = stage.add_rod_chain({}, {1, 0}, 1, {.radius = 0.1f, .velocity = {0, 300}}, 1);
    play(stage, 10);
    return {{within("speed", length(stage.engine().velocity(bob)), 300, 0.3),
             within("length", length(stage.engine().position(bob)), 1, 0.0001)}};
}

/// Two rods of 1 are let go level. Their bobs can fall by an energy of 30.
template <JointEngine E> Quality double_pendulum(const typename E::Options& engine) {
    RiggedStage<E> stage({}, falling, engine);
    stage.add_rod_chain({}, {1, 0}, 2, {.radius = 0.1f, .group = 1}, 1);
    play(stage, 60);
    return {{within("energy", energy(stage) / 30, 0, 0.0005)}};
}

/// Newton's cradle: five touching balls on rods of 2, the first of which is let go from 30 degrees.
template <JointEngine E> Quality cradle(const typename E::Options& engine) {
    constexpr float rod = 2;
    constexpr float pitch = 0.5f;
    RiggedStage<E> stage({}, falling, engine);
    for (int ball = 0; ball < 5; ++ball) {
        const Vec hanging = ball == 0 ? rotation(-2 * pi / 3) * rod : Vec{0, -rod};
        stage.add_rod_chain({scenes::row_length(pitch, ball), 0}, hanging, 1, {.radius = pitch / 2}, 1);
    }
    const auto degrees = [&](std::size_t ball) {
        const Vec position = stage.engine().position(stage.bodies[ball].id);
        return std::atan2(position.x - pitch * static_cast<double>(ball), -position.y) * 180 / pi;
    };
    double last_ball = 0;
    double middle_ball = 0;
    double last_ball_later = 0;
    play(stage, 60, [&](double time) {
        if (time < 2) last_ball = std::max(last_ball, degrees(4));
        if (time < 2) middle_ball = std::max(middle_ball, std::abs(degrees(2)));
        if (time > 57) last_ball_later = std::max(last_ball_later, degrees(4));
    });
    return {{within("last_ball", last_ball, 30, 0.05),
             {"middle_ball", middle_ball, 0.05},
             within("last_ball_later", last_ball_later, 30, 0.05)}};
}

/// A shot at speed 200 hits a bob squarely, at 45 degrees to its rod. Along the shot, the bob then acts as a mass of 2.
template <JointEngine E> Quality oblique_shot(const typename E::Options& engine) {
    constexpr float speed = 200;
    const Vec aim = rotation(-pi / 4);
    RiggedStage<E> stage({}, weightless, engine);
    const auto bob = stage.add_rod_chain({0, 2}, {0, -2}, 1, {.radius = 0.25f}, 1);
    const auto shot = stage.add({.position = aim * -4.7f, .radius = 0.25f, .velocity = aim * speed});
    play(stage, 0.05);
    return {{within("shot", dot(stage.engine().velocity(shot), aim), -speed / 3, 0.02),
             within("bob", length(stage.engine().velocity(bob)), speed * 2 / 3 * std::numbers::sqrt2, 0.02)}};
}

/// Two elastic balls on a rod tumble about a box.
template <JointEngine E> Quality dumbbell(const typename E::Options& engine) {
    RiggedStage<E> stage({}, weightless, engine);
    stage.add_box(scenes::Box::centred(6, 6));
    const auto left = stage.add({.position = {-0.5f, 0}, .radius = 0.25f, .velocity = {6, 9}});
    stage.join(left, stage.add({.position = {0.5f, 0}, .radius = 0.25f, .velocity = {6, -2}}));
    const double start = scenes::kinetic_energy(stage.states());
    play(stage, 60);
    return {{stage.escapes(), {"energy", scenes::kinetic_energy(stage.states()) / start - 1, 0.0001, -0.002}}};
}

/// A ball at speed 20 snaps a slack rope taut, and keeps the half of its speed that is across the rope. The figure is
/// the worst of 20 times of the snap within a step.
template <JointEngine E> Quality snap(const typename E::Options& engine) {
    constexpr int phases = 20;
    double worst = 10;
    for (int phase = 0; phase < phases; ++phase) {
        RiggedStage<E> stage({}, weightless, engine);
        const float head_start = 20 * scenes::dt * static_cast<float>(phase) / phases;
        const auto ball = stage.add({.position = {-head_start, -1}, .radius = 0.1f, .velocity = {20, 0}});
        stage.join(ball, stage.add_anchor({}), {.length = 2, .rope = true});
        play(stage, 0.25);
        const double speed = length(stage.engine().velocity(ball));
        if (!(std::abs(speed - 10) <= std::abs(worst - 10))) worst = speed;
    }
    return {{within("speed", worst, 10, 0.01)}};
}

/// An undamped spring of length 1 is let go from 1.2. Its frequency is taken over its first five periods.
template <JointEngine E, int Hertz> Quality spring(const typename E::Options& engine) {
    constexpr float stiffness = 4 * pi * pi * Hertz * Hertz;
    RiggedStage<E> stage({}, weightless, engine);
    const auto bob = stage.add({.position = {1.2f, 0}, .radius = 0.1f});
    stage.join(bob, stage.add_anchor({}), {.length = 1, .stiffness = stiffness});
    const auto extension = [&] { return double{length(stage.engine().position(bob))} - 1; };
    const auto held = [&] { return scenes::kinetic_energy(stage.states()) + stiffness * std::pow(extension(), 2) / 2; };
    const double start = held();
    PeriodMeter meter;
    play(stage, 60, [&](double time) {
        if (time * Hertz < 5) meter.add(time, extension());
    });
    return {{within("hertz", 1 / meter.period(), Hertz, 0.002 * Hertz), within("energy", held() / start - 1, 0, 1e-4)}};
}

} // namespace joints
