#pragma once

#include "window/math.hpp"

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

namespace window {

struct Color {
    std::uint32_t rgb = 0; // 0xRRGGBB
    float opacity = 1;

    [[nodiscard]] constexpr Color faded(float factor) const { return {rgb, opacity * factor}; }
    [[nodiscard]] Color toward(Color other, float fraction) const;
};

inline constexpr Color white{0xffffff};
inline constexpr Color black{0x000000};

enum class Align { left, center, right };

/// Anti-aliased shapes, drawn on the CPU so that a screenshot is the same with any video driver or with none.
/// Positions and sizes are in pixels, y down, until set_view says otherwise.
class Canvas {
public:
    static constexpr int width = 1152;
    static constexpr int height = 720;
    static constexpr Vec size{width, height};

    Canvas() = default;
    /// A canvas for a fine screen, which stores `density` dots along each pixel. Positions and sizes stay the same.
    explicit Canvas(float density);

    /// From now on the point p is drawn at the pixel origin + p * scale.
    void set_view(Vec origin = {}, float scale = 1);

    /// Covers everything with a vertical gradient, and resets the view.
    void clear(Color top, Color bottom);

    void disc(Vec center, float radius, Color color);
    void ring(Vec center, float radius, float thickness, Color color);
    /// Part of a ring, with round ends. It starts at the angle `from` and runs clockwise for `sweep` radians.
    void arc(Vec center, float radius, float from, float sweep, float thickness, Color color);
    /// A disc shaded as a glossy sphere.
    void ball(Vec center, float radius, Color color);
    /// A capsule: radius is half its thickness, as in carom::LineBody.
    void line(Vec a, Vec b, float radius, Color color);
    /// Light that fades to nothing at radius from a point or from a segment.
    void glow(Vec center, float radius, Color color) { glow(center, center, radius, color); }
    void glow(Vec a, Vec b, float radius, Color color);
    void box(Vec lower, Vec upper, float corner_radius, Color color);
    void polygon(std::span<const Vec> corners, Color color);
    /// One line of UTF-8. `at` is level with the middle of the capitals, which are cap_height tall.
    void text(Vec at, float cap_height, Color color, std::string_view words, Align align = Align::center);

    [[nodiscard]] float density() const { return density_; }
    [[nodiscard]] int columns() const { return columns_; }
    [[nodiscard]] int rows() const { return rows_; }
    /// The dots as 0xRRGGBB, row by row from the top.
    [[nodiscard]] std::span<const std::uint32_t> pixels() const { return pixels_; }

private:
    [[nodiscard]] Vec to_pixels(Vec point) const { return origin_ + point * scale_; }

    float density_ = 1;
    int columns_ = width, rows_ = height;
    std::vector<std::uint32_t> pixels_ =
        std::vector<std::uint32_t>(static_cast<std::size_t>(columns_) * static_cast<std::size_t>(rows_));
    Vec origin_{};
    float scale_ = density_;
};

/// A background that never changes. It is painted once for each density, and copied after that.
class Backdrop {
public:
    explicit Backdrop(std::function<void(Canvas&)> paint) : paint_(std::move(paint)) {}

    /// Covers everything, and leaves the view as `paint` left it.
    void draw(Canvas& canvas) const;

private:
    std::function<void(Canvas&)> paint_;
    mutable std::optional<Canvas> painted_;
};

} // namespace window
