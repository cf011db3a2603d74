// The stays that sensors report on walls that are not convex, against the true gap at many instants.
#include "query/random_outlines.hpp"
#include "stress/brute_force.hpp"

using carom::BodyId;
using carom::Vec2;
using test::Point;

namespace {

// One ball flies past one wall that travels and turns, and one of the two senses the other.
template <class T> struct Flyby {
    test::Fixture<T> scene;
    BodyId wall, ball;
    double scale;
    int stays = 0;

    template <class AddWall>
    Flyby(test::Random& random, double size, AddWall add_wall)
        : scene({.gravity = {0, static_cast<T>(random.chance(0.5) ? -10 * size : 0)}}), scale(size) {
        const T s = static_cast<T>(scale);
        carom::LineBody<T> like = test::random_wall_fields<T>(random, 1);
        like.radius *= s, like.position *= s, like.velocity *= s;
        like.active = true;
        like.sensor = random.chance(0.5);
        wall = add_wall(scene.world, like, s);
        const Vec2<T> start = random.direction<T>(scale * random.uniform(0, 7));
        const Vec2<T> aim = random.point<T>(-2, 2) * s - start;
        ball = scene.world.add_circle({.position = start,
                                       .radius = s * random.log_uniform<T>(0.05, 1.5),
                                       .velocity = aim * random.log_uniform<T>(0.5, 40),
                                       .sensor = !like.sensor});
    }

    void check_step(double dt) {
        const carom::CircleBody<T> circle = scene.world.circle(ball).value();
        const carom::LineBody<T> line = scene.world.line(wall).value();
        const test::Outline outline = test::active_outlines(scene.world).at(wall);
        const bool was_inside = scene.events.enters.size() > scene.events.exits.size();
        test::EventLog<T> events;
        events.step(scene.world, dt);
        for (std::size_t nth = 0; nth < events.order.size(); ++nth)
            REQUIRE(events.order[nth] == (was_inside == (nth % 2 == 0) ? 'x' : 'e'));

        // The ball is carried back to where the wall stood as the step began.
        const auto gap_at = [&](double time) {
            const Point fall = test::widen(scene.world.settings().gravity) * (time * time / 2);
            const Point offset = test::widen(circle.position - line.position) +
                                 test::widen(circle.velocity - line.velocity) * time + fall;
            const double angle = -static_cast<double>(line.angular_velocity) * time;
            return outline.gap(test::widen(line.position) + offset * std::cos(angle) + perp(offset) * std::sin(angle)) -
                   static_cast<double>(circle.radius);
        };
        const double margin = 0.005 * static_cast<double>(circle.radius) + 1e-4 * scale;
        for (int sample = 0; sample < 16; ++sample) {
            const double time = dt * (sample + 0.5) / 16;
            int inside = was_inside ? 1 : 0;
            for (const auto& enter : events.enters) inside += static_cast<double>(enter.time) <= time ? 1 : 0;
            for (const auto& exit : events.exits) inside -= static_cast<double>(exit.time) <= time ? 1 : 0;
            if (std::abs(gap_at(time)) > margin) REQUIRE(inside == (gap_at(time) < 0 ? 1 : 0));
        }
        // An event anywhere but on the outline would split a stay in two.
        for (const auto& exit : events.exits) REQUIRE(std::abs(gap_at(static_cast<double>(exit.time))) < margin);
        for (const auto& enter : events.enters) scene.events.append(enter);
        for (const auto& exit : events.exits) scene.events.append(exit);
        stays += static_cast<int>(events.enters.size());
    }
};

template <class T, class AddWall> void check_flybys(AddWall add_wall) {
    test::Random random(1);
    int stays = 0;
    for (int trial = 0; trial < 300; ++trial) {
        CAPTURE(trial);
        Flyby<T> flyby(random, trial % 2 == 0 ? 1 : 64,
                       [&](auto& world, const auto& like, T scale) { return add_wall(world, random, like, scale); });
        for (int step = 0; step < 20; ++step) flyby.check_step(trial % 3 == 0 ? 0.1 : 1.0 / 60);
        stays += flyby.stays;
    }
    CHECK(stays > 150);
}

} // namespace

TEST_CASE_TEMPLATE("the stays of a ball on an arc match brute force", T, float, double) {
    check_flybys<T>([](carom::World<T>& world, test::Random& random, const carom::LineBody<T>& like, T scale) {
        carom::Arc<T> arc = test::random_arc<T>(random);
        arc.radius *= scale;
        return world.add_arc(arc, like);
    });
}

TEST_CASE_TEMPLATE("the stays of a ball in a filled chain match brute force", T, float, double) {
    check_flybys<T>(test::add_random_filled<T>);
}
