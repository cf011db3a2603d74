// The scenes by name.
#pragma once

#include "arcade.hpp"
#include "bullets.hpp"
#include "cloth.hpp"
#include "crowd.hpp"
#include "drum.hpp"
#include "gas_clutter.hpp"
#include "gas_shot.hpp"
#include "impact.hpp"
#include "pile.hpp"
#include "pit.hpp"
#include "plinko.hpp"
#include "pool.hpp"
#include "ring.hpp"
#include "ropes.hpp"
#include "small.hpp"

#include <array>
#include <span>
#include <string_view>
#include <vector>

namespace scenes {

inline constexpr std::array standard_scenes{"gas",    "pile", "crowd", "plinko", "bullets",
                                            "arcade", "pool", "pit",   "swarm"};

/// Balls in a ring that turns, which is an arc in carom and a polygon in its peers.
inline constexpr std::array arc_scenes{"ring", "ring_falling", "drum"};

/// Only a JointEngine has these.
inline constexpr std::array joint_scenes{"ropes", "cloth", "cloth_large"};

/// Loads that could be a cliff for an engine that is tuned to the standard scenes.
inline constexpr std::array cliff_scenes{"arcade_bouncy", "arcade_mixed", "arcade_floor", "arcade_fast", "impact"};

/// The same for the gas. Only a ShapeEngine has the second list.
inline constexpr std::array gas_scenes{"gas_dense", "gas_shot", "gas_segments", "gas_sensors", "gas_drifting_sensors"};
inline constexpr std::array shape_scenes{"gas_lines", "gas_capsule_sensors", "gas_box_sensors"};

/// A few balls in a box. From one pair of names to the next, the side of the square that they start in doubles.
inline constexpr std::array small_scenes{"flying_1",   "resting_1", "flying_4",   "resting_4",  "flying_16",
                                         "resting_16", "flying_64", "resting_64", "flying_256", "resting_256"};

/// The names of all the scenes that an engine has.
template <Engine E> std::vector<const char*> scene_names() {
    std::vector<const char*> names;
    const auto add = [&](std::span<const char* const> list) {
        for (const char* name : list) names.push_back(name);
    };
    add(standard_scenes);
    add(arc_scenes);
    if constexpr (JointEngine<E>) add(joint_scenes);
    add(cliff_scenes);
    add(gas_scenes);
    if constexpr (ShapeEngine<E>) add(shape_scenes);
    add(small_scenes);
    return names;
}

/// Builds the scene called `name` and hands it to `visit(auto& scene)`. False if there is none.
template <Engine E, class Visitor>
bool with_scene(std::string_view name, const Options& options, const typename E::Options& engine, Visitor visit) {
    const auto found = [&](auto&& scene) {
        visit(scene);
        return true;
    };
    const auto gas_with = [&](void (*add_clutter)(Gas<E>&)) {
        Gas<E> gas(options, engine);
        add_clutter(gas);
        return found(gas);
    };
    if (name == "gas") return found(Gas<E>(options, engine));
    if (name == "pile") return found(Pile<E>(options, engine));
    if (name == "crowd") return found(Crowd<E>(options, engine));
    if (name == "plinko") return found(Plinko<E>(options, engine));
    if (name == "bullets") return found(Bullets<E>(options, engine));
    if (name == "arcade") return found(Arcade<E>(options, engine));
    if (name == "pool") return found(Pool<E>(options, engine));
    if (name == "pit") return found(Pit<E>(options, engine));
    if (name == "swarm") return found(Crowd<E>(options, engine, swarm));
    if (name == "ring") return found(Ring<E>(options, engine));
    if (name == "ring_falling") return found(Ring<E>(options, engine, ring_falling));
    if (name == "drum") return found(Drum<E>(options, engine));
    if (name == "arcade_bouncy") return found(Arcade<E>(options, engine, arcade_bouncy));
    if (name == "arcade_mixed") return found(Arcade<E>(options, engine, arcade_mixed));
    if (name == "arcade_floor") return found(Arcade<E>(options, engine, arcade_floor));
    if (name == "arcade_fast") return found(Arcade<E>(options, engine, arcade_fast));
    if (name == "impact") return found(Impact<E>(options, engine));
    if (name == "gas_dense") return found(Gas<E>(options, engine, gas_dense));
    if (name == "gas_shot") return found(GasShot<E>(options, engine));
    if (name == "gas_segments") return gas_with(add_slanted_segments<E>);
    if (name == "gas_sensors") return gas_with(add_circle_sensors<E>);
    if (name == "gas_drifting_sensors") return gas_with(add_drifting_sensors<E>);
    for (std::size_t nth = 0; nth < small_scenes.size(); ++nth) {
        const SmallMotion motion = nth % 2 == 0 ? SmallMotion::flying : SmallMotion::resting;
        if (name == small_scenes[nth]) return found(Small<E>(options, engine, motion, 1 << (nth / 2)));
    }
    if constexpr (ShapeEngine<E>) {
        if (name == "gas_lines") return gas_with(add_slanted_lines<E>);
        if (name == "gas_capsule_sensors") return gas_with(add_capsule_sensors<E>);
        if (name == "gas_box_sensors") return gas_with(add_box_sensors<E>);
    }
    if constexpr (JointEngine<E>) {
        if (name == "ropes") return found(Ropes<E>(options, engine));
        if (name == "cloth") return found(Cloth<E>(options, engine));
        if (name == "cloth_large") return found(Cloth<E>(options, engine, 60));
    }
    return false;
}

} // namespace scenes
