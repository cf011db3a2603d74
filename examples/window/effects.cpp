#include "window/effects.hpp"

#include <utility>

namespace window {

void Effects::sparks(Vec at, float reach, Color color, int count) {
    for (int i = 0; i < count; ++i) {
        const Vec direction = random_.direction();
        const Vec travel = direction * (reach * random_.between(0.3f, 1));
        effects_.push_back(
            {Shape::spark, at, travel, reach * 0.08f, reach * 0.02f, color, random_.between(0.3f, 0.6f)});
    }
}

void Effects::ripple(Vec at, float from, float to, Color color) {
    effects_.push_back({Shape::ripple, at, {}, from, to, color, 0.45f});
}

void Effects::label(Vec at, float cap_height, Color color, std::string words) {
    effects_.push_back({Shape::label, at, {0, -2 * cap_height}, cap_height, cap_height, color, 1.1f, std::move(words)});
}

void Effects::update() {
    for (Effect& effect : effects_) effect.age += tick;
    std::erase_if(effects_, [](const Effect& effect) { return effect.age >= effect.lifetime; });
}

void Effects::draw(Canvas& canvas) const {
    for (const Effect& effect : effects_) {
        const float left = 1 - effect.age / effect.lifetime;
        const float progress = 1 - left * left;
        const Vec at = effect.at + effect.travel * progress;
        const float size = std::lerp(effect.first_size, effect.last_size, progress);
        const Color color = effect.color.faded(std::min(1.0f, 2 * left));
        switch (effect.shape) {
        case Shape::spark: canvas.disc(at, size, color); break;
        case Shape::ripple: canvas.ring(at, size, 0.06f * size * left, color); break;
        case Shape::label: canvas.text(at, size, color, effect.words); break;
        }
    }
}

void Trail::follow(Vec position) {
    constexpr std::size_t ticks_kept = 18;
    if (points_.size() == ticks_kept) points_.erase(points_.begin());
    points_.push_back(position);
}

void Trail::draw(Canvas& canvas, float radius, Color color) const {
    for (std::size_t i = 1; i < points_.size(); ++i) {
        const float freshness = static_cast<float>(i) / static_cast<float>(points_.size());
        canvas.glow(points_[i - 1], points_[i], radius * (0.4f + 1.2f * freshness), color.faded(0.45f * freshness));
    }
}

void draw_figure(Canvas& canvas, Vec at, std::string_view caption, std::string_view figure, Color color, Align align) {
    canvas.text(at, 11, color.faded(0.65f), caption, align);
    canvas.text(at + Vec{0, 30}, 26, color, figure, align);
}

void draw_banner(Canvas& canvas, std::string_view heading, std::string_view detail) {
    const Vec middle = Canvas::size / 2;
    canvas.set_view();
    canvas.box({0, middle.y - 80}, {Canvas::size.x, middle.y + 80}, 0, Color{0x080a14, 0.85f});
    canvas.text(middle - Vec{0, 20}, 42, white, heading);
    canvas.text(middle + Vec{0, 40}, 15, white.faded(0.7f), detail);
}

} // namespace window
