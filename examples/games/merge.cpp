// Merge: drop fruit into a jar, where two of a kind join and grow into the next.

#include "window/window.hpp"

#include <array>

namespace {

using namespace window;

struct Fruit {
    float radius; // pixels
    Color color;
};

/// A fruit's tag is its place in this list.
constexpr std::array<Fruit, 10> fruits{{{15, {0xe23a52}},
                                        {21, {0xff7a93}},
                                        {28, {0x9b62e0}},
                                        {36, {0xffb22e}},
                                        {45, {0xff7f2a}},
                                        {55, {0xee4337}},
                                        {67, {0xcfe05a}},
                                        {80, {0xffb3a0}},
                                        {95, {0xffd83d}},
                                        {112, {0x43b558}}}};
constexpr std::size_t kinds_dropped = 5;
constexpr float jar_left = 346, jar_right = 806, jar_floor = 690, brim = 170, drop_height = 84;
constexpr float growth_speed = 90; // pixels of radius a second
constexpr float patience = 3;      // seconds that the pile may stand over the brim
constexpr Color ink{0x5a3524};

void draw_fruit(Canvas& canvas, Vec at, float radius, float angle, std::size_t kind) {
    const auto on_face = [&](float x, float y) { return at + rotated({x, y}, angle) * radius; };
    canvas.disc(at, radius, fruits[kind].color.toward(ink, 0.45f));
    canvas.ball(at, radius - 1.5f, fruits[kind].color);
    canvas.line(on_face(0.1f, -0.8f), on_face(0.3f, -0.84f), 0.1f * radius, {0x2f8f46});
    canvas.line(on_face(0, -0.72f), on_face(-0.04f, -0.92f), 0.04f * radius, ink);
    for (const float side : {-1.0f, 1.0f}) {
        canvas.disc(on_face(0.5f * side, 0.2f), 0.14f * radius, {0xff5a6e, 0.45f});
        canvas.disc(on_face(0.3f * side, -0.04f), 0.095f * radius, {0x35201a});
        canvas.disc(on_face(0.3f * side - 0.03f, -0.07f), 0.03f * radius, white);
        canvas.line(on_face(0, 0.27f), on_face(0.08f * side, 0.25f), 0.03f * radius, {0x35201a});
        canvas.line(on_face(0.08f * side, 0.25f), on_face(0.15f * side, 0.18f), 0.03f * radius, {0x35201a});
    }
}

class Merge {
public:
    explicit Merge(std::uint32_t seed) : random_(seed) {
        // The walls go on far above the picture, so that nothing can be squeezed out over them.
        world_.add_chain({{jar_left, -2000}, {jar_left, jar_floor}, {jar_right, jar_floor}, {jar_right, -2000}}, false);
        brim_ = world_.add_line({.a = {jar_left, brim}, .b = {jar_right, brim}, .sensor = true});
    }

    void update(const Input& input) {
        effects_.update();
        if (overflow_time_ >= patience) return;
        const float margin = fruits[held_].radius + 1;
        hand_ = {std::clamp(input.pointer.x, jar_left + margin, jar_right - margin), drop_height};
        reload_ -= tick;
        if (reload_ <= 0 && input.held(Key::pointer)) {
            // A hair off true, or fruit dropped from one spot would balance in a perfect tower.
            add_fruit(hand_ + Vec{random_.between(-0.5f, 0.5f), 0}, {}, held_, fruits[held_].radius);
            held_ = std::exchange(next_, random_.below(kinds_dropped));
            reload_ = 0.45f;
        }

        // Growing pushes the neighbours aside without throwing them: undoing an overlap adds no velocity.
        world_.each_circle([this](carom::BodyId id, const carom::CircleBody<>& body) {
            const float ripe = fruits[body.tag.as<std::size_t>()].radius;
            if (body.radius < ripe) world_.set_radius(id, std::min(ripe, body.radius + growth_speed * tick));
        });
        world_.step(tick, [this](const carom::Hit<>& hit) {
            if (hit.a_tag == hit.b_tag && world_.circle(hit.b)) join(hit);
        });
        overflow_time_ = is_overflowing() ? overflow_time_ + tick : 0;
    }

    void draw(Canvas& canvas) const {
        canvas.clear({0xffeccb}, {0xffcfa3});
        canvas.box({jar_left - 12, brim - 30}, {jar_right + 12, jar_floor + 12}, 14, {0xb9784a});
        canvas.box({jar_left, brim - 30}, {jar_right, jar_floor}, 0, {0xfff6e4});
        const Color warning = Color{0xe0b48c}.toward({0xff2238}, 2 * overflow_time_ / patience);
        for (int dash = 0; dash < 23; ++dash) {
            const Vec from{jar_left + 5 + 20 * static_cast<float>(dash), brim};
            canvas.line(from, from + Vec{10, 0}, 1.5f + overflow_time_, warning);
        }
        if (reload_ <= 0) draw_hand(canvas);
        world_.each_circle([&](carom::BodyId, const carom::CircleBody<>& body) {
            draw_fruit(canvas, body.position, body.radius, body.angle, body.tag.as<std::size_t>());
        });
        effects_.draw(canvas);

        canvas.text({170, 110}, 44, ink, "MERGE");
        draw_figure(canvas, {170, 230}, "SCORE", std::to_string(score_), ink);
        canvas.text({170, 350}, 11, ink.faded(0.65f), "NEXT");
        draw_fruit(canvas, {170, 420}, fruits[next_].radius, 0, next_);
        canvas.text({984, 350}, 13, ink, "Click to drop");
        canvas.text({984, 376}, 13, ink, "Match to grow");
        for (std::size_t kind = 0; kind < fruits.size(); ++kind) {
            const auto rank = static_cast<float>(kind);
            draw_fruit(canvas, Vec{984, 362} + heading(0.6f * rank - 1.3f) * 122, 12 + 2 * rank, 0, kind);
        }
        if (overflow_time_ >= patience) draw_banner(canvas, std::to_string(score_) + " POINTS");
    }

private:
    void add_fruit(Vec at, Vec velocity, std::size_t kind, float radius) {
        world_.add_circle({.position = at,
                           .radius = radius,
                           .velocity = velocity,
                           .mass = fruits[kind].radius * fruits[kind].radius,
                           .restitution = 0.15f,
                           .friction = 0.3f,
                           .rolling_resistance = 0.02f,
                           .tag = kind});
    }

    // When three meet at once, only two join: carom drops the later hits of a body that has been removed.
    void join(const carom::Hit<>& hit) {
        const auto kind = hit.a_tag.as<std::size_t>();
        const Vec at = (world_.position(hit.a) + world_.position(hit.b)) / 2;
        const Vec velocity = (world_.velocity(hit.a) + world_.velocity(hit.b)) / 2;
        world_.remove(hit.a);
        world_.remove(hit.b);
        if (kind + 1 < fruits.size()) add_fruit(at, velocity, kind + 1, fruits[kind].radius);

        const std::size_t points = (kind + 1) * (kind + 2) / 2;
        score_ += points;
        effects_.sparks(at, 40 + 1.5f * fruits[kind].radius, fruits[kind].color);
        effects_.label(at - Vec{0, fruits[kind].radius}, 18, ink, std::to_string(points));
    }

    // A fruit that is only falling past the brim touches nothing, and does not count.
    [[nodiscard]] bool is_overflowing() const {
        bool resting = false;
        world_.each_overlap(brim_, [&](carom::BodyId fruit) {
            world_.each_contact(fruit, [&](const carom::Touch<>&) { resting = true; });
        });
        return resting;
    }

    void draw_hand(Canvas& canvas) const {
        const float radius = fruits[held_].radius;
        const Vec below{hand_.x, jar_floor};
        if (const auto landing = world_.cast_circle(hand_, below, radius)) {
            const Vec center = hand_ + (below - hand_) * landing->fraction;
            canvas.line(hand_, center, 1, ink.faded(0.2f));
            canvas.disc(center, radius, fruits[held_].color.faded(0.2f));
        }
        draw_fruit(canvas, hand_, radius, 0, held_);
    }

    carom::World<> world_{{.gravity = {0, 1400}}};
    carom::BodyId brim_;
    Vec hand_{};
    std::size_t held_ = 0, next_ = 1, score_ = 0;
    float reload_ = 0, overflow_time_ = 0; // seconds
    Random random_;
    Effects effects_;
};

} // namespace

int main(int argc, char** argv) {
    return run<Merge>(argc, argv, {"Merge", "move the mouse to aim, and click to drop a fruit."});
}
