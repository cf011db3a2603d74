// All that a one-file game includes. The back end is sdl.cpp on a desktop, and browser.cpp under Emscripten.
#pragma once

#include "window/canvas.hpp"
#include "window/effects.hpp"
#include "window/input.hpp"
#include "window/options.hpp"

#include <carom/carom.hpp>

#include <concepts>
#include <functional>
#include <utility>

namespace window {

/// Opens a window and calls update once a tick and draw once a frame, until update returns false, the window is closed
/// or --frames have passed. Returns the program's exit code. In a browser it never returns, and the caller's
/// variables live for as long as the page does.
[[nodiscard]] int show(const About& about, const Options& options, const std::function<bool(const Input&)>& update,
                       const std::function<void(Canvas&)>& draw);

template <class G>
concept Game = std::constructible_from<G, std::uint32_t> && requires(G& game, const Input& input, Canvas& canvas) {
    game.update(input);
    std::as_const(game).draw(canvas);
};

/// The whole of main for a game that is made from a seed. R starts it again, and Escape quits.
template <Game G> [[nodiscard]] int run(int argc, const char* const* argv, const About& about) {
    const Options options = read_options(argc, argv, about);
    if (options.exit_code) return *options.exit_code;
    std::uint32_t seed = options.seed;
    std::optional<G> game(std::in_place, seed);
    const auto update = [&](const Input& input) {
        if (input.pressed(Key::r)) game.emplace(++seed);
        game->update(input);
        return !input.pressed(Key::escape);
    };
    return show(about, options, update, [&](Canvas& canvas) { game->draw(canvas); });
}

} // namespace window
