// How Polar looks, and where things are on the screen. It reads the session and never changes it.
#pragma once

#include "polar/session.hpp"
#include "window/effects.hpp"

namespace polar {

/// The button of the current screen that is under a pixel.
[[nodiscard]] std::optional<Choice> button_at(const Session& session, Vec pixel);

/// The point of the arena that is under a pixel.
[[nodiscard]] Vec to_arena(const Level& level, Vec pixel);

class Painter {
public:
    /// Call it after each Session::update, to turn what happened into sparks and words.
    void watch(const Session& session, Vec pointer);
    void draw(window::Canvas& canvas, const Session& session) const;

private:
    void draw_hero(window::Canvas& canvas, const Session& session) const;

    window::Effects effects_;
    window::Trail trail_;
    Vec pointer_{};
    float last_seconds_ = 0;
};

} // namespace polar
