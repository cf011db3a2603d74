// Every shape is a distance function: a pixel is covered by as much as its centre lies inside the edge, give or take
// half a pixel. The helpers here work in the stored pixels; Canvas applies the view and the density.

#include "window/canvas.hpp"

#include "window/font.hpp"
#include "window/unicode.hpp"

#include <limits>

namespace window {
namespace {

struct Pixels {
    std::span<std::uint32_t> values;
    int columns, rows;
};

constexpr float far_away = std::numeric_limits<float>::max();

float saturate(float value) { return std::min(std::max(value, 0.0f), 1.0f); }

float coverage(float distance_outside) { return saturate(0.5f - distance_outside); }

std::uint32_t blend(std::uint32_t under, std::uint32_t over, float fraction) {
    const auto share = static_cast<std::uint32_t>(static_cast<int>(fraction * 256));
    const auto channels = [&](std::uint32_t mask) {
        return (((over & mask) * share + (under & mask) * (256 - share)) >> 8) & mask;
    };
    return channels(0xff00ff) | channels(0x00ff00);
}

int clip(float coordinate, int limit) {
    return static_cast<int>(std::min(static_cast<float>(limit), std::max(0.0f, coordinate)));
}

/// Calls shade(centre of the pixel) -> Color for each visible pixel whose centre is within half a pixel of the box.
template <std::invocable<Vec> Shade> void paint(Pixels pixels, Vec lower, Vec upper, Shade shade) {
    const int left = clip(lower.x, pixels.columns);
    const int right = clip(upper.x + 1, pixels.columns);
    const int bottom = clip(upper.y + 1, pixels.rows);
    for (int y = clip(lower.y, pixels.rows); y < bottom; ++y) {
        const auto row = pixels.values.begin() + std::ptrdiff_t{y} * pixels.columns;
        for (int x = left; x < right; ++x) {
            const Color color = shade(Vec{static_cast<float>(x) + 0.5f, static_cast<float>(y) + 0.5f});
            std::uint32_t& pixel = row[x];
            pixel = blend(pixel, color.rgb, saturate(color.opacity));
        }
    }
}

/// Like paint, but only within `border` of the box's sides. The rest is plain `inside`, which is much quicker.
template <std::invocable<Vec> Shade>
void paint_frame(Pixels pixels, Vec lower, Vec upper, float border, Color inside, Shade shade) {
    // The first and the last pixel of the inside, which may be empty.
    const Vec first{std::ceil(lower.x + border), std::ceil(lower.y + border)};
    const Vec last{std::max(first.x, std::floor(upper.x - border)) - 1,
                   std::max(first.y, std::floor(upper.y - border)) - 1};
    paint(pixels, first, last, [=](Vec) { return inside; });
    paint(pixels, lower, {upper.x, first.y - 1}, shade);
    paint(pixels, {lower.x, first.y}, {first.x - 1, last.y}, shade);
    paint(pixels, {last.x + 1, first.y}, {upper.x, last.y}, shade);
    paint(pixels, {lower.x, last.y + 1}, upper, shade);
}

/// Calls shade(offset from the centre).
template <std::invocable<Vec> Shade> void paint_around(Pixels pixels, Vec center, float reach, Shade shade) {
    const Vec corner{reach, reach};
    paint(pixels, center - corner, center + corner, [&](Vec point) { return shade(point - center); });
}

/// Calls shade(distance from the segment), row by row, since the box around a long diagonal is mostly empty.
template <std::invocable<float> Shade> void paint_along(Pixels pixels, Vec a, Vec b, float reach, Shade shade) {
    if (a.y > b.y) std::swap(a, b);
    const bool level = b.y - a.y < 1;
    const auto x_at = [&](float y) { return a.x + (b.x - a.x) * saturate((y - a.y) / (b.y - a.y)); };
    const int bottom = clip(b.y + reach + 1, pixels.rows);
    for (int row = clip(a.y - reach, pixels.rows); row < bottom; ++row) {
        const auto y = static_cast<float>(row);
        const float from = level ? a.x : x_at(y - reach);
        const float to = level ? b.x : x_at(y + reach + 1);
        paint(pixels, {std::min(from, to) - reach, y}, {std::max(from, to) + reach, y},
              [&](Vec point) { return shade(distance_to_segment(point, a, b)); });
    }
}

struct Bounds {
    Vec lower{far_away, far_away};
    Vec upper{-far_away, -far_away};

    void include(Vec point, float margin) {
        lower = {std::min(lower.x, point.x - margin), std::min(lower.y, point.y - margin)};
        upper = {std::max(upper.x, point.x + margin), std::max(upper.y, point.y + margin)};
    }
};

/// All the strokes as one shape, so that a translucent letter is no darker at its joints.
void paint_strokes(Pixels pixels, std::span<const Stroke> strokes, Vec origin, float scale, float radius, Color color) {
    Bounds bounds;
    for (const Stroke& stroke : strokes) {
        bounds.include(origin + stroke.a * scale, radius);
        bounds.include(origin + stroke.b * scale, radius);
    }
    const float reach = (radius + 0.5f) / scale;
    paint(pixels, bounds.lower, bounds.upper, [&](Vec pixel) {
        const Vec point = (pixel - origin) / scale;
        float nearest = reach;
        for (const auto& [a, b] : strokes) {
            if (point.y < std::min(a.y, b.y) - reach || point.y > std::max(a.y, b.y) + reach) continue;
            nearest = std::min(nearest, distance_to_segment(point, a, b));
        }
        return color.faded(coverage(nearest * scale - radius));
    });
}

} // namespace

Color Color::toward(Color other, float fraction) const { return {blend(rgb, other.rgb, saturate(fraction)), opacity}; }

Canvas::Canvas(float density)
    : density_(density), columns_(static_cast<int>(std::lround(size.x * density))),
      rows_(static_cast<int>(std::lround(size.y * density))) {}

void Canvas::set_view(Vec origin, float scale) {
    origin_ = origin * density_;
    scale_ = scale * density_;
}

void Canvas::clear(Color top, Color bottom) {
    set_view();
    for (std::ptrdiff_t y = 0; y < rows_; ++y) {
        const Color color = top.toward(bottom, static_cast<float>(y) / static_cast<float>(rows_));
        std::fill_n(pixels_.begin() + y * columns_, columns_, color.rgb);
    }
}

void Canvas::disc(Vec center, float radius, Color color) {
    const float edge = radius * scale_;
    paint_around({pixels_, columns_, rows_}, to_pixels(center), edge,
                 [=](Vec offset) { return color.faded(coverage(length(offset) - edge)); });
}

void Canvas::ring(Vec center, float radius, float thickness, Color color) {
    const float middle = radius * scale_;
    const float half = thickness * scale_ / 2;
    paint_around({pixels_, columns_, rows_}, to_pixels(center), middle + half,
                 [=](Vec offset) { return color.faded(coverage(std::abs(length(offset) - middle) - half)); });
}

void Canvas::arc(Vec center, float radius, float from, float sweep, float thickness, Color color) {
    const float middle = radius * scale_;
    const float half = thickness * scale_ / 2;
    // The arc is symmetric about its axis, so each pixel is folded onto one side, where there is only one end.
    const Vec axis = heading(from + sweep / 2);
    const Vec end = heading(sweep / 2) * middle;
    paint_around({pixels_, columns_, rows_}, to_pixels(center), middle + half, [=](Vec offset) {
        const Vec folded{dot(axis, offset), std::abs(cross(axis, offset))};
        const float distance = cross(end, folded) > 0 ? length(folded - end) : std::abs(length(folded) - middle);
        return color.faded(coverage(distance - half));
    });
}

void Canvas::ball(Vec center, float radius, Color color) {
    const float edge = radius * scale_;
    paint_around({pixels_, columns_, rows_}, to_pixels(center), edge, [=](Vec offset) {
        const float from_light = length_squared(offset / edge + Vec{0.35f, 0.42f});
        const float shine = saturate(1 - 4 * from_light);
        const Color lit = color.toward(black, 0.17f * from_light).toward(white, 0.6f * shine * shine);
        return lit.faded(coverage(length(offset) - edge));
    });
}

void Canvas::line(Vec a, Vec b, float radius, Color color) {
    const float edge = radius * scale_;
    paint_along({pixels_, columns_, rows_}, to_pixels(a), to_pixels(b), edge,
                [=](float distance) { return color.faded(coverage(distance - edge)); });
}

void Canvas::glow(Vec a, Vec b, float radius, Color color) {
    const float edge = radius * scale_;
    paint_along({pixels_, columns_, rows_}, to_pixels(a), to_pixels(b), edge, [=](float distance) {
        const float strength = saturate(1 - distance / edge);
        return color.faded(strength * strength);
    });
}

void Canvas::box(Vec lower, Vec upper, float corner_radius, Color color) {
    const Vec center = to_pixels((lower + upper) / 2);
    const Vec half = (upper - lower) * (scale_ / 2);
    const float corner = std::max(0.5f, std::min({corner_radius * scale_, half.x, half.y}));
    paint_frame({pixels_, columns_, rows_}, center - half, center + half, corner, color, [=](Vec point) {
        const Vec past{std::abs(point.x - center.x) - half.x + corner, std::abs(point.y - center.y) - half.y + corner};
        return color.faded(coverage((past.x > 0 && past.y > 0 ? length(past) : std::max(past.x, past.y)) - corner));
    });
}

void Canvas::polygon(std::span<const Vec> corners, Color color) {
    Bounds bounds;
    for (const Vec corner : corners) bounds.include(to_pixels(corner), 0);
    paint({pixels_, columns_, rows_}, bounds.lower, bounds.upper, [&](Vec pixel) {
        const Vec point = (pixel - origin_) / scale_;
        float nearest = far_away;
        bool inside = false;
        Vec a = corners.back();
        for (const Vec b : corners) {
            nearest = std::min(nearest, distance_to_segment(point, a, b));
            if ((a.y > point.y) != (b.y > point.y) && (cross(b - a, point - a) > 0) == (b.y > a.y)) inside = !inside;
            a = b;
        }
        return color.faded(coverage((inside ? -nearest : nearest) * scale_));
    });
}

void Canvas::text(Vec at, float cap_height, Color color, std::string_view words, Align align) {
    constexpr float gap = 0.3f;     // between letters, in cap heights
    constexpr float weight = 0.07f; // half a stroke, likewise
    const float scale = cap_height * scale_;
    const std::vector<std::u32string> letters = characters(words);
    float total = -gap;
    for (const std::u32string& letter : letters) total += glyph(letter).width + gap;
    const float share_before = align == Align::left ? 0.0f : align == Align::center ? 0.5f : 1.0f;
    Vec pen = to_pixels(at) - Vec{total * share_before, 0.5f} * scale;
    for (const std::u32string& letter : letters) {
        const Glyph& shape = glyph(letter);
        paint_strokes({pixels_, columns_, rows_}, shape.strokes, pen, scale, weight * scale, color);
        pen.x += (shape.width + gap) * scale;
    }
}

void Backdrop::draw(Canvas& canvas) const {
    if (!painted_ || painted_->density() != canvas.density()) paint_(painted_.emplace(canvas.density()));
    canvas = *painted_;
}

} // namespace window
