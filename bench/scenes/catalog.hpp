// The scenes by name.
#pragma once

#include "arcade.hpp"
#include "bullets.hpp"
#include "cloth.hpp"
#include "crowd.hpp"
#include "drum.hpp"
#include "gas.hpp"
#include "impact.hpp"
#include "pile.hpp"
#include "pit.hpp"
#include "plinko.hpp"
#include "pool.hpp"
#include "ring.hpp"
#include "ropes.hpp"

#include <array>
#include <string_view>

namespace scenes {

inline constexpr std::array standard_scenes{"gas",    "pile", "crowd", "plinko", "bullets",
                                            "arcade", "pool", "pit",   "swarm"};

/// Balls in a ring that turns, which is an arc in carom and a polygon in its peers.
inline constexpr std::array arc_scenes{"ring", "ring_falling", "drum"};

/// Only a JointEngine has these.
inline constexpr std::array joint_scenes{"ropes", "cloth", "cloth_large"};

/// Loads that could be a cliff for an engine that is tuned to the standard scenes.
inline constexpr std::array cliff_scenes{"arcade_bouncy", "arcade_mixed", "arcade_floor", "arcade_fast", "impact"};

/// Builds the scene called `name` and hands it to `visit(auto& scene)`. False if there is none.
template <Engine E, class Visitor>
bool with_scene(std::string_view name, const Options& options, const typename E::Options& engine, Visitor visit) {
    const auto found = [&](auto&& scene) {
        visit(scene);
        return true;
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
    if constexpr (JointEngine<E>) {
        if (name == "ropes") return found(Ropes<E>(options, engine));
        if (name == "cloth") return found(Cloth<E>(options, engine));
        if (name == "cloth_large") return found(Cloth<E>(options, engine, 60));
    }
    return false;
}

} // namespace scenes
