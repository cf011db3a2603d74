// Polar: pull a frictionless hero to the stars, past mobs, lasers and turrets.
//
// This file joins the flags and the devices to the rules (session.hpp) and the drawing (draw.hpp).

#include "polar/draw.hpp"
#include "window/window.hpp"

#include <array>
#include <iostream>

namespace {

using polar::Choice;
using polar::Screen;
using window::Key;

constexpr window::About about{"Polar",
                              "click or touch near the hero to pull it. Enter takes the first button, E starts "
                              "endless mode, P pauses, R restarts, Escape goes back."};

std::optional<Choice> choice_of(const window::Input& input, const polar::Session& session) {
    const bool playing = session.screen() == Screen::playing;
    if (input.pressed(Key::enter) || input.pressed(Key::space)) return session.choices().front();
    if (input.pressed(Key::escape)) return playing ? Choice::pause : Choice::title;
    if (input.pressed(Key::p)) return playing ? Choice::pause : Choice::resume;
    if (input.pressed(Key::r)) return Choice::restart;
    if (input.pressed(Key::e)) return Choice::endless;
    if (input.pressed(Key::pointer)) return button_at(session, input.pointer);
    return std::nullopt;
}

int play(polar::Session& session, const window::Options& options) {
    polar::Painter painter;
    float since_decided = 0;
    const auto update = [&](const window::Input& input) {
        if (session.screen() == Screen::title && input.pressed(Key::escape)) return false;
        // A click that was meant for the hero must not land on a button that has only just appeared.
        const bool decided = session.screen() == Screen::won || session.screen() == Screen::lost;
        since_decided = decided ? since_decided + window::tick : 0;
        const bool stray = decided && since_decided < 0.5f && input.pressed(Key::pointer);

        std::optional<polar::Vec> click;
        if (const std::optional<Choice> choice = choice_of(input, session); choice && !stray) {
            session.choose(*choice);
        } else if (input.pressed(Key::pointer)) {
            click = to_arena(session.game().level(), input.pointer);
        }
        session.update(click);
        painter.watch(session, input.pointer);
        return true;
    };
    return window::show(about, options, update, [&](window::Canvas& canvas) { painter.draw(canvas, session); });
}

} // namespace

int main(int argc, char** argv) {
    std::optional<std::string> level;
    std::optional<std::string> check;
    const std::array flags{window::Flag{"--level", "FILE", "play one level file", &level},
                           window::Flag{"--check", "FILE", "print a level as it was read, or its error", &check}};
    const window::Options options = window::read_options(argc, argv, about, flags);
    if (options.exit_code) return *options.exit_code;
    try {
        if (check) {
            std::cout << to_text(polar::load_level(*check));
            return 0;
        }
        polar::Session session(level ? std::vector{polar::load_level(*level)} : polar::load_levels(POLAR_LEVELS_DIR),
                               options.seed);
        if (level) session.choose(Choice::play);
        return play(session, options);
    } catch (const polar::LevelError& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
