// The list of scenes.
#pragma once

#include "sandbox/scenes/scenes.hpp"

#include <optional>
#include <span>
#include <string_view>

namespace sandbox {

/// The keys that steer something in a scene.
enum class Steering { none, drive, run_and_jump };

struct Scene {
    std::string_view name; // on its button, and after --scene
    std::string_view caption;
    Script (*build)(World& world);
    Vec gravity{0, -10};
    Steering steering = Steering::none;
    float drop_radius = 0.17f; // of the balls that the player adds, on average
};

[[nodiscard]] std::span<const Scene> scenes();

/// Its place in `scenes()`.
[[nodiscard]] std::optional<std::size_t> find_scene(std::string_view name);

} // namespace sandbox
