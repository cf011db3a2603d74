// A game on rough ground, between two walls. The ground is hills, spikes or a very finely cut dome, made of a chain or
// of loose lines, solid or one-way, and often far from the origin. Balls are putted, poured or shot at it, and thick
// moving lines press them on its corners. With every part, the ground may also be filled or made of arcs, a pour falls
// on a hinged plank, and the press may be an arc, a box or a hinged hammer.
//
// It is a value, and it validates the world after every step.
#pragma once

#include "play_step.hpp"
#include "support/fixture.hpp"
#include "support/invariants.hpp"
#include "support/parts.hpp"
#include "support/random.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

namespace test {

enum class Play {
    putts,   // a few balls, which nothing disturbs
    pour,    // a heap, likewise
    shots,   // fast balls, added as it goes
    presses, // balls that are put on the corners, and lines that come down on them
};

template <class T> class TerrainGame {
public:
    using Vec = carom::Vec2<T>;

    carom::World<T> world;
    Random random;
    double scale; // the radius of a ball is about this
    std::vector<carom::BodyId> balls;
    EventLog<T> events; // of the last step
    T dt = T(1) / 60;
    bool listens = true;
    std::size_t lost = 0; // balls whose centres are under the ground

    TerrainGame(std::uint64_t seed, Parts parts) : TerrainGame(seed, static_cast<Play>(seed / 2 % 4), parts) {}

    TerrainGame(std::uint64_t seed, Play play, Parts parts) : random(seed), scale(0), play_(play), parts_(parts) {
        // Real marbles, the units of a textbook, or pixels.
        const std::size_t unit = random.below(3);
        scale = unit == 0 ? 0.008 : unit == 1 ? 0.5 : random.uniform(4, 20);
        up_ = random.chance(0.5) ? 1 : -1;
        // Rest is judged by what a position can show, so the quiet games stay nearer.
        if (random.chance(0.5)) origin_ = random.direction(random.log_uniform(10, is_quiet() ? 200 : 5000));
        const double gravity = unit == 2 ? 1000 : 10;
        fall_ = gravity / scale;
        world.set_settings({.gravity = {0, static_cast<T>(-up_ * gravity)}});
        if (play == Play::pour) half_width_ = random.log_uniform(3.5, 10);
        shape_ground();
        add_ground();
        if (play == Play::putts) add_putts();
        if (play == Play::pour) add_pour();
        if (play == Play::pour && with_parts(0.5)) add_plank();
    }

    // The three parts of `play_step`.
    void prepare() {
        events.clear();
        if (is_quiet()) return;
        if (balls.size() > 12) {
            world.remove(balls.front());
            balls.erase(balls.begin());
        }
        if (!balls.empty() && with_parts(0.2)) twist(balls[random.below(balls.size())]);
        if (play_ == Play::shots && random.chance(0.3)) add_shot();
        if (play_ == Play::presses && frame_++ % 50 == 0) add_press();
    }

    carom::StepStats step() { return listens ? events.step_with_contacts(world, dt) : world.step(dt); }

    void inspect() {
        require_invariants(world, "after a step");
        lost = static_cast<std::size_t>(std::count_if(balls.begin(), balls.end(), [&](carom::BodyId ball) {
            const Point at = local(world.position(ball));
            return at.y < height_at(at.x) || std::abs(at.x) > half_width_;
        }));
    }

    // Somewhere above the ground.
    Vec spot() {
        const double x = random.uniform(-half_width_ + 2, half_width_ - 2);
        return place({x, height_at(x) + random.uniform(2, 10)});
    }
    [[nodiscard]] T length(double in_scales) const { return static_cast<T>(scale * in_scales); }

private:
    using Point = carom::Vec2<double>; // in scales from the origin, with y up

    // The circle on which a piece of the ground lies.
    struct Bend {
        Point centre;
        double radius = 0; // positive in a dip, negative on a hump and 0 if the piece is straight
    };

    // A plain game draws no number for this.
    bool with_parts(double chance) { return parts_ == Parts::all && random.chance(chance); }

    [[nodiscard]] bool is_quiet() const { return play_ == Play::putts || play_ == Play::pour; }
    [[nodiscard]] Vec turned(Point v) const { return {length(v.x), length(v.y * up_)}; }
    [[nodiscard]] Vec place(Point point) const { return turned(point + origin_); }
    [[nodiscard]] Point local(Vec v) const {
        return Point{static_cast<double>(v.x) / scale, static_cast<double>(v.y) / scale * up_} - origin_;
    }

    [[nodiscard]] double height_at(double x) const {
        const auto next =
            std::partition_point(ground_.begin() + 1, ground_.end() - 1, [&](Point p) { return p.x < x; });
        const Point last = *(next - 1);
        const Bend bend = bends_.empty() ? Bend{} : bends_[static_cast<std::size_t>(next - ground_.begin() - 1)];
        if (bend.radius != 0 && x >= last.x && x <= next->x) {
            const double across = (x - bend.centre.x) / bend.radius;
            return bend.centre.y - bend.radius * std::sqrt(1 - across * across);
        }
        return last.y + (next->y - last.y) * (x - last.x) / (next->x - last.x);
    }

    void shape_ground() {
        const double edge = half_width_ + 2;
        const bool is_dome = play_ == Play::shots && random.chance(0.6);
        if (is_dome) {
            // Up to 1,500 segments, each as short as a two-thousandth of a radius.
            const double step = random.log_uniform(0.0005, 0.01);
            const double bend = 1 / random.uniform(0.5, 5);
            ground_.push_back({-edge, -edge});
            for (int i = -750; i <= 750; ++i)
                ground_.push_back({i * step, (1 - std::hypot(1, bend * i * step)) / bend});
            ground_.push_back({edge, -edge});
            target_width_ = 750 * step;
            return;
        }
        const bool is_spiky = play_ == Play::presses || (!is_quiet() && random.chance(0.5));
        const std::size_t count = 2 + random.below(is_spiky ? 8 : 60);
        const double steepest = random.log_uniform(0.002, is_spiky ? 2 : 0.3);
        const double wave = random.uniform(0.05, 0.4);
        const double phase = random.uniform(-pi, pi);
        for (std::size_t i = 0; i <= count; ++i) {
            const double x = edge * (2 * static_cast<double>(i) / static_cast<double>(count) - 1);
            const double spike = static_cast<double>(i % 2) * 2 * edge / static_cast<double>(count);
            ground_.push_back({x, steepest * (is_spiky ? spike : std::sin(wave * x + phase) / wave)});
        }
    }

    void add_ground() {
        std::vector<Vec> points;
        for (const Point point : ground_) points.push_back(place(point));
        if (up_ < 0) std::reverse(points.begin(), points.end()); // so that the front is on top
        carom::LineBody<T> line{.friction = random.uniform<T>(0.2, 0.8),
                                .one_way = random.chance(play_ == Play::pour ? 0.7 : 0.2)};
        if (!is_quiet() && with_parts(0.2)) line.kick = length(random.log_uniform(1, 100));
        if (with_parts(0.7)) {
            add_arcs(line);
        } else if (parts_ == Parts::all) {
            add_filled(points, line);
        } else if (random.chance(0.6)) {
            world.add_chain(std::span<const Vec>(points), false, line);
        } else {
            for (std::size_t i = 1; i < points.size(); ++i) {
                line.a = points[i - 1];
                line.b = points[i];
                world.add_line(line);
            }
        }
        for (const double x : {-half_width_, half_width_})
            world.add_line(carom::LineBody<T>::vertical(place({x, 0}).x));
    }

    // Each piece is an arc, or a line if it hardly bends. They follow the curve of the ground, or are scallops.
    void add_arcs(const carom::LineBody<T>& like) {
        const std::size_t count = ground_.size() - 1;
        const auto slope = [&](std::size_t piece) {
            const Point along = ground_[piece + 1] - ground_[piece];
            return std::atan2(along.y, along.x);
        };
        const bool is_scalloped = random.chance(0.4);
        for (std::size_t i = 0; i < count; ++i) {
            const double half_sweep = is_scalloped
                                          ? random.uniform(-0.5, 0.5)
                                          : (slope(std::min(i + 1, count - 1)) - slope(i == 0 ? 0 : i - 1)) / 4;
            const Point half = (ground_[i + 1] - ground_[i]) / 2;
            const bool overhangs = std::abs(slope(i)) + std::abs(half_sweep) > 1.3;
            const bool is_flat = carom::length(half) > 1000 * std::abs(half_sweep);
            // The front of an arc is its inside, so a hump cannot be one-way.
            if (overhangs || is_flat || (like.one_way && half_sweep < 0)) {
                bends_.push_back({});
            } else {
                bends_.push_back({ground_[i] + half + perp(half) / std::tan(half_sweep),
                                  carom::length(half) / std::sin(half_sweep)});
            }
            add_piece(i, 2 * std::abs(half_sweep), like);
        }
    }

    void add_piece(std::size_t piece, double sweep, carom::LineBody<T> line) {
        const Bend& bend = bends_[piece];
        const bool is_reversed = (up_ < 0) != (bend.radius < 0);
        const Point first = ground_[is_reversed ? piece + 1 : piece];
        if (bend.radius == 0) {
            line.a = place(first);
            line.b = place(ground_[is_reversed ? piece : piece + 1]);
            world.add_line(line);
            return;
        }
        line.position = place(bend.centre);
        const double from = std::atan2((first.y - bend.centre.y) * up_, first.x - bend.centre.x);
        world.add_arc({length(std::abs(bend.radius)), static_cast<T>(from), static_cast<T>(sweep)}, line);
    }

    void add_filled(std::vector<Vec> points, carom::LineBody<T> line) {
        const Vec down = turned({0, -100});
        points.insert(points.end(), {points.back() + down, points.front() + down});
        line.one_way = false;
        line.filled = true;
        world.add_chain(std::span<const Vec>(points), true, line);
    }

    // The lowest place above x where a ball of radius 1 is clear of the ground.
    [[nodiscard]] Point above(double x) const {
        double y = height_at(x) + 1;
        for (int i = -20; i <= 20; ++i) y = std::max(y, height_at(x + i / 20.0) + std::sqrt(1 - i * i / 400.0));
        return {x, y + 0.01};
    }

    void add_ball(Point at, Point velocity, carom::CircleBody<T> ball) {
        ball.position = place(at);
        ball.radius = length(ball.radius);
        ball.velocity = turned(velocity);
        balls.push_back(world.add_circle(ball));
    }

    void add_putts() {
        const T resistance = random.chance(0.3) ? 0 : random.log_uniform<T>(0.001, 0.1);
        for (std::size_t i = 0, count = 1 + random.below(3); i < count; ++i) {
            const Point at = above(random.uniform(-4, 4) + 11 * (static_cast<double>(i) - 1));
            const Point velocity{random.uniform(-1, 1) * std::sqrt(fall_), 0};
            add_ball(at, velocity,
                     {.radius = 1, .restitution = random.uniform<T>(0, 0.3), .rolling_resistance = resistance});
        }
    }

    void add_pour() {
        const auto columns = static_cast<std::size_t>(2 * half_width_ / 2.3);
        const double height = random.uniform(10, 60);
        const carom::CircleBody<T> like{.restitution = random.uniform<T>(0.3, 0.9),
                                        .friction = random.uniform<T>(0, 0.5),
                                        .rolling_resistance = T(0.05)};
        for (std::size_t i = 0, count = 40 + random.below(30); i < count; ++i) {
            const std::size_t row = i / columns;
            const Point at{2.3 * static_cast<double>(i % columns) + 1.15 - half_width_ + random.uniform(-0.1, 0.1),
                           height + 2.3 * static_cast<double>(row)};
            carom::CircleBody<T> ball = like;
            ball.radius = random.uniform<T>(0.7, 1);
            add_ball(at, {}, ball);
        }
    }

    [[nodiscard]] T moment(double in_square_scales) const { return length(scale * in_square_scales); }

    // A sprung plank, in the way of the pour.
    void add_plank() {
        const double inertia = random.log_uniform(1, 100);
        const T stop = random.chance(0.5) ? T(0.5) : 0;
        world.add_line({.a = turned({-2, 0}),
                        .b = turned({2, 0}),
                        .radius = length(0.2),
                        .position = place({0, height_at(0) + 4}),
                        .friction = T(0.5),
                        .hinge = {.inertia = moment(inertia),
                                  .damping = 3,
                                  .min_angle = -stop,
                                  .max_angle = stop,
                                  .stiffness = moment(fall_ * random.log_uniform(1, 100))}});
    }

    void twist(carom::BodyId ball) {
        if (random.chance(0.5)) {
            world.apply_torque(ball, moment(fall_ * random.uniform(-10, 10)));
        } else {
            world.apply_impulse_at(ball, random.direction<T>(10 * scale), world.position(ball) + turned({0, 1}));
        }
    }

    void add_shot() {
        const double x = random.uniform(-1, 1) * std::min(target_width_, half_width_ - 6);
        const Point from = above(x + random.uniform(-4, 4)) + Point{0, random.uniform(0.1, 5)};
        const Point velocity = normalized(Point{x, height_at(x)} - from) * random.log_uniform(10, 5000);
        add_ball(from, velocity,
                 {.radius = 1,
                  .restitution = random.chance(0.5) ? 0 : random.uniform<T>(0, 0.9),
                  .group = with_parts(0.5) ? 1U : 0U});
    }

    void add_press() {
        world.remove(press_);
        const Point corner = ground_[1 + 2 * random.below((ground_.size() - 1) / 2)];
        const Point at{std::clamp(corner.x, 2 - half_width_, half_width_ - 2), 0};
        const Point start = at.x == corner.x ? corner + Point{0, 1} : above(at.x);
        add_ball(start, {}, {.radius = 1, .restitution = 0});
        const double thickness = random.uniform(1, 4);
        carom::LineBody<T> press{.a = turned({-4, 0}),
                                 .b = turned({4, 0}),
                                 .radius = length(thickness),
                                 .position = place(start + Point{0, 1 + thickness}),
                                 .velocity = turned({0, -random.log_uniform(5, 100)}),
                                 .angular_velocity = random.chance(0.3) ? random.uniform<T>(-3, 3) : 0};
        press_ = parts_ == Parts::all ? add_shaped_press(press) : world.add_line(press);
    }

    // Its lowest point is where that of the line would be.
    carom::BodyId add_shaped_press(carom::LineBody<T> press) {
        switch (random.below(4)) {
        case 0: // the outside of a ring
            press.position += turned({0, 5});
            return world.add_arc({.radius = length(5)}, press);
        case 1: // the inside of a cap
            press.position -= turned({0, 6});
            return world.add_arc({.radius = length(6), .from = static_cast<T>(up_ * pi / 2 - 1), .sweep = 2}, press);
        case 2: press.position += turned({0, 1}); return world.add_box({length(4), length(1)}, press);
        default: // a hammer, whose motor is up to 10,000 times as strong as the ball is heavy
            press.position -= turned({6, 0});
            press.a = press.velocity = {};
            press.b = turned({9, 0});
            press.hinge = {.inertia = moment(random.log_uniform(1, 1e4)),
                           .motor_speed = static_cast<T>(-up_ * random.log_uniform(1, 20)),
                           .max_torque = moment(6 * fall_ * random.log_uniform(1, 1e4))};
            return world.add_line(press);
        }
    }

    Play play_;
    Parts parts_;
    double up_ = 1;
    double fall_ = 0; // gravity, in scales a second squared
    Point origin_;
    std::vector<Point> ground_; // in order of x
    std::vector<Bend> bends_;   // of each piece, if the ground is made of arcs
    double half_width_ = 20;
    double target_width_ = half_width_;
    carom::BodyId press_;
    int frame_ = 0;
};

} // namespace test
