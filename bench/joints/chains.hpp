// The cases of many joints, which are judged by how little they stretch.
#pragma once

#include "rig.hpp"
#include "support/timing.hpp"

namespace joints {

inline constexpr scenes::WorldSetup rough{.gravity = falling.gravity, .material = {0, 0.5f}};

/// 50 rods of 0.2, at `angle` from straight down. Its links have mass 1 and do not collide.
template <class E> void add_chain(RiggedStage<E>& stage, float angle, float load) {
    stage.add_rod_chain({}, rotation(angle - pi / 2) * 0.2f, 50, {.radius = 0.09f, .group = 1}, load);
}

template <JointEngine E, int Load> Quality hanging_chain(const typename E::Options& engine) {
    RiggedStage<E> stage({}, falling, engine);
    add_chain(stage, 0.01f, Load);
    play(stage, 20);
    return {{{"stretch", stage.worst_stretch().whole, 0.0001}}};
}

/// The chain is let go level, and whips. Its energy is taken over what it would lose by hanging straight down.
template <JointEngine E, int Load> Quality swinging_chain(const typename E::Options& engine) {
    constexpr double fall = 100 * (Load + 24.5);
    RiggedStage<E> stage({}, falling, engine);
    add_chain(stage, pi / 2, Load);
    play(stage, 20);
    return {{{"stretch", stage.worst_stretch().whole, 0.0001}, {"energy", energy(stage) / fall, 0}}};
}

/// A ball of mass 100 is dropped on a bridge of 25 links, which spans 10 and sags by 1.
template <JointEngine E> Quality bridge(const typename E::Options& engine) {
    constexpr int rods = 26;
    constexpr float link_radius = 0.19f;
    constexpr float ball_radius = 0.6f;
    RiggedStage<E> stage({}, rough, engine);
    auto last = stage.add_anchor({-5, 0});
    for (int rod = 1; rod < rods; ++rod) {
        const float along = static_cast<float>(rod) / rods;
        const auto link = stage.add({.position = {10 * along - 5, -rotation(pi * along).y}, .radius = link_radius});
        stage.join(link, last);
        last = link;
    }
    stage.join(last, stage.add_anchor({5, 0}));
    const auto links = stage.bodies;
    const auto ball = stage.add({.position = {-1, 2}, .radius = ball_radius, .mass = 100});
    play(stage, 30);

    double gap = scenes::no_limit;
    for (const auto& link : links) {
        const float distance = length(stage.engine().position(link.id) - stage.engine().position(ball));
        gap = std::min<double>(gap, distance - link_radius - ball_radius);
    }
    // The least overlap catches a ball that has fallen through.
    return {{{"stretch", stage.worst_stretch().whole, 0.01}, within("overlap", -gap, 0, 0.01)}};
}

/// A loose chain of 50 solid links falls on its end.
template <class E> void drop_chain(RiggedStage<E>& stage) {
    stage.add_box(scenes::Box::standing(100, 20));
    for (int index = 0; index < 50; ++index) {
        const float along = static_cast<float>(index);
        const auto link = stage.add({.position = {0.03f * rotation(along).y, 1 + 0.2f * along}, .radius = 0.09f});
        if (index > 0) stage.join(link, stage.bodies.rbegin()[1].id);
    }
    play(stage, 10);
}

/// The links spin freely, so it is luck whether the fallen chain stops or rolls away on its lowest ones at a steady
/// speed. Rolling resistance stops that, but links that touch nothing may still swing in a fold. So neither speed
/// has a limit.
template <JointEngine E> Quality heap(const typename E::Options& engine) {
    scenes::WorldSetup resisting = rough;
    resisting.material.rolling_resistance = 0.1f;
    RiggedStage<E> stage({}, rough, engine);
    RiggedStage<E> resisted({}, resisting, engine);
    drop_chain(stage);
    drop_chain(resisted);
    return {{stage.escapes(),
             {"misfit", stage.worst_stretch().misfit, 0.15},
             {"speed", scenes::top_speed(stage.states())},
             {"resisted_speed", scenes::top_speed(resisted.states())}}};
}

/// A skin of 24 rods, which springs hold out from a hub, is dropped on the floor.
template <JointEngine E> Quality blob(const typename E::Options& engine) {
    constexpr std::size_t rods = 24;
    constexpr Vec centre{0, 4};
    RiggedStage<E> stage({}, rough, engine);
    stage.add_box(scenes::Box::standing(100, 20));
    for (std::size_t index = 0; index < rods; ++index)
        stage.add({.position = centre + rotation(0.1f + 2 * pi * static_cast<float>(index) / rods), .radius = 0.12f});
    const auto hub = stage.add({.position = centre, .radius = 0.2f});
    for (std::size_t index = 0; index < rods; ++index) {
        stage.join(stage.bodies[index].id, stage.bodies[(index + 1) % rods].id);
        stage.join(stage.bodies[index].id, hub, {.stiffness = 1000, .damping = 5});
    }
    play(stage, 10);
    return {{stage.escapes(), {"misfit", stage.worst_stretch().misfit, 0.08}}};
}

/// The time of a step of one chain that swings from 30 degrees with a load of 100. It is the best of five runs.
template <JointEngine E> Quality chain_cost(const typename E::Options& engine) {
    double best = scenes::no_limit;
    for (int run = 0; run < 5; ++run) {
        RiggedStage<E> stage({}, falling, engine);
        add_chain(stage, pi / 6, 100);
        stage.step();
        best = std::min(best, bench::time_frames({.timed = 300}, [&] { stage.step(); }).mean);
    }
    return {{{"microseconds", 1000 * best}}};
}

} // namespace joints
