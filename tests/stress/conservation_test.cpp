// Energy and momentum in random worlds that nothing drives.
#include "physics/measures.hpp"

using namespace test;

namespace {

// A ball that overlaps nothing, if one fits at the spot that is drawn.
void try_to_add_ball(Stage& stage, bool lossless, double spread_of_mass) {
    Random& random = stage.random;
    const Circle ball{.position = random.point(1.5, 14.5),
                      .radius = random.log_uniform(0.2, 1.4),
                      .velocity = random.direction(random.log_uniform(0.3, 60)),
                      .angular_velocity = random.uniform(-10, 10),
                      .mass = random.log_uniform(1 / spread_of_mass, spread_of_mass),
                      .inertia_factor = random.uniform(0.2, 1),
                      .restitution = lossless ? 1 : std::clamp(random.uniform(-0.2, 1.5), 0.0, 1.0),
                      .friction = lossless ? 0 : std::max(0.0, random.uniform(-1, 1))};
    for (const Circle& other : stage.circles()) {
        if (length(other.position - ball.position) < other.radius + ball.radius + 0.01) return;
    }
    stage.add_circle(ball);
}

// Soft contacts hold energy that no getter shows, and give it back later.
bool anything_overlaps(const std::vector<Circle>& balls) {
    for (std::size_t i = 0; i < balls.size(); ++i) {
        const Vec margin{balls[i].radius, balls[i].radius};
        if (!inside(balls[i].position, margin, Vec{16, 16} - margin)) return true;
        for (std::size_t j = 0; j < i; ++j) {
            if (length(balls[i].position - balls[j].position) < balls[i].radius + balls[j].radius) return true;
        }
    }
    return false;
}

struct Momentum {
    Vec linear{};
    double size = 0; // the sum of the magnitudes

    explicit Momentum(const std::vector<Circle>& balls) {
        for (const Circle& ball : balls) {
            linear += ball.velocity * ball.mass;
            size += length(ball.velocity) * ball.mass;
        }
    }
};

} // namespace

TEST_CASE("energy never rises with nothing to drive it") {
    on_every_stage([](Stage& stage) {
        for (int scene = 0; scene < 6; ++scene) {
            const double downward = scene % 2 == 0 ? 0 : g;
            const bool lossless = scene < 2;
            CAPTURE(scene);
            stage.configure({.gravity = {0, -downward}});
            stage.restart();
            add_box(stage, {0, 0}, {16, 16});
            for (int i = 0; i < 60; ++i) try_to_add_ball(stage, lossless, 30);

            double allowed = energy(stage.circles(), downward);
            stage.run(4, [&] {
                const std::vector<Circle> balls = stage.circles();
                const double now = energy(balls, downward);
                REQUIRE(now <= allowed * (1 + 1e-4));
                if (!anything_overlaps(balls)) allowed = std::min(allowed, now);
                if (!stage.random.chance(0.05)) return;
                try_to_add_ball(stage, lossless, 30);
                allowed += energy(stage.circles(), downward) - now;
            });
        }
    });
}

TEST_CASE("free collisions keep momentum") {
    on_every_stage([](Stage& stage) {
        for (int scene = 0; scene < 6; ++scene) {
            CAPTURE(scene);
            stage.restart();
            for (int i = 0; i < 100; ++i) try_to_add_ball(stage, scene == 0, 30);
            const Momentum before(stage.circles());
            stage.run(1);
            CHECK(stage.events.hits.size() > 10);
            CHECK(Momentum(stage.circles()).linear == near(before.linear, 1e-4 * before.size));
        }
    });
}
