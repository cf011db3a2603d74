#pragma once

#include "window/canvas.hpp"

#include <string>
#include <vector>

namespace window {

/// Short-lived decoration, which the rules of a game never read. Sizes are in the units of the view it is drawn in.
class Effects {
public:
    void sparks(Vec at, float reach, Color color, int count = 12);
    /// A ring that grows or shrinks between two radii.
    void ripple(Vec at, float from, float to, Color color);
    /// Words that float up and fade.
    void label(Vec at, float cap_height, Color color, std::string words);

    void update();
    void draw(Canvas& canvas) const;

private:
    enum class Shape { spark, ripple, label };

    struct Effect {
        Shape shape;
        Vec at, travel;
        float first_size, last_size;
        Color color;
        float lifetime; // seconds
        std::string words{};
        float age = 0;
    };

    std::vector<Effect> effects_;
    Random random_{0};
};

/// A trail that thins and fades behind something that moves.
class Trail {
public:
    void follow(Vec position);
    void clear() { points_.clear(); }
    void draw(Canvas& canvas, float radius, Color color) const;

private:
    std::vector<Vec> points_; // oldest first
};

/// A caption with a large figure under it.
void draw_figure(Canvas& canvas, Vec at, std::string_view caption, std::string_view figure, Color color,
                 Align align = Align::center);

/// A dark band across the middle of the window, for the end of a game.
void draw_banner(Canvas& canvas, std::string_view heading, std::string_view detail = "Press R to play again");

} // namespace window
