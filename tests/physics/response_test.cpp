// The basic response: separation by mass ratio, and the restitution impulse.
#include "support/stage.hpp"

using namespace test;

namespace {

struct OverlappingPair {
    Circle heavy;
    Circle light{.position = {0.8, 0}, .restitution = 0.5};

    OverlappingPair(double mass, double speed) : heavy{.velocity = {speed, 0}, .mass = mass, .restitution = 0.5} {}
};

} // namespace

TEST_CASE("collide separates by mass ratio, and bounces only a pair that approaches") {
    struct Row {
        double speed, heavy_after, light_after;
    };
    on_every_stage([](Stage& stage) {
        for (const Row row : {Row{0, 0, 0}, Row{1, 0.625, 1.125}, Row{-1, -1, 0}}) {
            CAPTURE(row.speed);
            OverlappingPair pair(3, row.speed);
            CHECK(stage.collide(pair.heavy, pair.light));
            CHECK(pair.heavy.position == near_place({-0.05, 0}));
            CHECK(pair.light.position == near_place({0.95, 0}));
            CHECK(pair.heavy.velocity == near_velocity({row.heavy_after, 0}, std::abs(row.speed)));
            CHECK(pair.light.velocity == near_velocity({row.light_after, 0}, std::abs(row.speed)));
        }
    });
}

TEST_CASE("collide moves only the other body when one has mass 0") {
    on_every_stage([](Stage& stage) {
        OverlappingPair pair(0, 1);
        CHECK(stage.collide(pair.heavy, pair.light));
        CHECK(pair.heavy.position == Vec{});
        CHECK(pair.heavy.velocity == near_velocity({1, 0}, 1));
        CHECK(pair.light.position == near_place({1, 0}));
        CHECK(pair.light.velocity == near_velocity({1.5, 0}, 1.5));
    });
}

TEST_CASE("collide moves neither body when both have mass 0") {
    on_every_stage([](Stage& stage) {
        OverlappingPair pair(0, 1);
        pair.light.mass = 0;
        CHECK(stage.collide(pair.heavy, pair.light));
        CHECK(pair.heavy.position == Vec{});
        CHECK(pair.light.position == near_place({0.8, 0}));
        CHECK(pair.heavy.velocity == near_velocity({1, 0}, 1));
        CHECK(pair.light.velocity == Vec{});
    });
}

TEST_CASE("collide reflects a ball on both sides of a line") {
    on_every_stage([](Stage& stage) {
        for (const double side : {1.0, -1.0}) {
            Circle ball{.position = {0, 0.3 * side}, .velocity = {1, -2 * side}};
            Line floor = Line::horizontal(0);
            CHECK(stage.collide(ball, floor));
            CHECK(ball.position == near_place({0, 0.5 * side}));
            CHECK(ball.velocity == near_velocity({1, 2 * side}, 2));
        }
    });
}

TEST_CASE("collide keeps the momentum and the centre of mass of any pair") {
    on_every_stage([](Stage& stage) {
        for (int trial = 0; trial < 20; ++trial) {
            Random& random = stage.random;
            const double e = random.uniform(0, 1);
            Circle a{.velocity = random.direction(3), .mass = random.log_uniform(0.01, 100), .restitution = e};
            Circle b{.position = random.direction(0.7), .radius = random.uniform(0.3, 2), .velocity = {1, 0}};
            const Vec normal = b.position / 0.7;
            const double approach = dot(a.velocity - b.velocity, normal);
            const auto mean = [&](Vec of_a, Vec of_b) { return (of_a * a.mass + of_b) / (a.mass + 1); };
            const Vec centre = mean(a.position, b.position);
            const Vec drift = mean(a.velocity, b.velocity);

            CHECK(stage.collide(a, b));
            CHECK(b.position - a.position == near_place(normal * (a.radius + b.radius), 0.3));
            CHECK(mean(a.position, b.position) == near_place(centre, 0.3));
            CHECK(mean(a.velocity, b.velocity) == near_velocity(drift, 3));
            CHECK(dot(b.velocity - a.velocity, normal) == near(approach > 0 ? e * approach : -approach, 3e-4));
        }
    });
}

TEST_CASE("an impulse changes velocity by impulse over mass, and not at all at mass 0") {
    on_every_stage([](Stage& stage) {
        const BodyId ball = stage.add_circle({.mass = 2});
        const BodyId peg = stage.add_circle({.position = {0, 5}, .mass = 0});
        stage.apply_impulse(ball, {4, 0});
        stage.apply_impulse(peg, {4, 0});
        CHECK(stage.velocity(ball) == near_velocity({2, 0}, 2));
        CHECK(stage.velocity(peg) == Vec{});
        stage.run(1);
        CHECK(stage.position(ball) == near_place({2, 0}));
        CHECK(stage.position(peg) == near_place({0, 5}));
    });
}
