#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace window {

/// What a game says of itself in its title bar and under --help.
struct About {
    std::string_view name;
    std::string_view controls;
};

/// A flag of one game's own, which takes a value.
struct Flag {
    std::string_view name;
    std::string_view value_name;
    std::string_view meaning;
    std::optional<std::string>* value;
};

struct Options {
    std::optional<std::uint32_t> frames;
    std::optional<std::string> screenshot;
    std::uint32_t seed = 1;
    std::optional<int> exit_code; // set if the program has printed its help or an error, and should end
};

[[nodiscard]] Options read_options(int argc, const char* const* argv, const About& about,
                                   std::span<const Flag> own_flags = {});

} // namespace window
