// A level as its file gives it. docs/polar-levels.md describes the format; the defaults here are part of it.
#pragma once

#include "window/math.hpp"

#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace polar {

using window::Vec;

inline constexpr int level_format_version = 1;
inline constexpr std::size_t largest_level_file = 1'000'000; // bytes

struct Wall {
    Vec a{}, b{};
    bool operator==(const Wall&) const = default;
};

struct Mob {
    Vec position{};
    float radius = 0.7f;
    Vec velocity{};
    bool operator==(const Mob&) const = default;
};

struct Laser {
    Vec a{}, b{};
    float turn = 0; // degrees a second, clockwise about its middle
    bool operator==(const Laser&) const = default;
};

struct Turret {
    Vec position{};
    std::vector<float> aims{}; // degrees clockwise from the right; a volley has one shot for each
    float period = 2;          // seconds between volleys
    float speed = 6;
    bool operator==(const Turret&) const = default;
};

/// The origin is the top left corner of the arena, and y is down.
struct Level {
    std::string name = "UNTITLED"; // UTF-8, as is the hint
    std::string hint{};
    Vec arena{32, 18};
    int health = 3;
    int goal = 0; // stars that win; 0 in endless mode, which is never won
    Vec hero{};
    std::vector<Vec> stars{};
    std::vector<Wall> walls{};
    std::vector<Mob> mobs{};
    std::vector<Laser> lasers{};
    std::vector<Turret> turrets{};
    bool operator==(const Level&) const = default;
};

/// what() is "FILE:LINE: cause", or "FILE: cause" if the file could not be read at all.
struct LevelError : std::runtime_error {
    LevelError(std::string_view file, int line, std::string_view cause);
};

/// Each throws LevelError. `file` only names the text in errors.
[[nodiscard]] Level read_level(std::string_view bytes, std::string_view file);
[[nodiscard]] Level load_level(const std::filesystem::path& file);
/// Every *.level file in a folder, in the order of their names.
[[nodiscard]] std::vector<Level> load_levels(const std::filesystem::path& folder);

/// A level file with every default spelled out, which reads back as an equal Level.
[[nodiscard]] std::string to_text(const Level& level);

} // namespace polar
