// A physics case is written once, in doubles, and played on many stages: in float and in double, as it stands, at
// 0.01 and 100 times the size, and with seeded changes of size, speed, step length and orientation. The stage converts
// at its edge, so the expected numbers are the same on all of them.
#pragma once

#include "support/layout.hpp"
#include "support/support.hpp"
#include "support/view.hpp"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <variant>
#include <vector>

namespace test {

using carom::BodyId;
using Hit = carom::Hit<double>;

inline constexpr double frame = 1.0 / 60;
inline constexpr double g = 10;

// The usual limits: a hundredth of a radius, and 1e-4 of the scene's largest speed.
inline Near<Vec> near_place(Vec expected, double radius = 0.5) { return near(expected, 0.01 * radius); }
inline Near<double> near_length(double expected, double radius = 0.5) { return near(expected, 0.01 * radius); }
inline Near<Vec> near_velocity(Vec expected, double top_speed) { return near(expected, 1e-4 * top_speed); }

// Forwards to a World, where each call has the same name. Any error from the world fails the test.
class Stage {
public:
    template <class T>
    Stage(carom::World<T> world, const View& view, double step_length, std::uint64_t seed)
        : random(seed), world_(std::move(world)), in_(view), out_(view.inverse()), dt_(step_length) {
        configure({});
    }

    Random random;
    EventLog<double> events;                // with times from the start of the scene
    std::function<void(const Hit&)> on_hit; // called inside the step

    void configure(const carom::Settings<double>& settings);
    void fall() { configure({.gravity = {0, -g}}); }
    void restart_clock(); // no events, and time 0
    void restart();       // and no bodies either, with the same settings

    BodyId add_circle(const Circle& body);
    BodyId add_line(const Line& body);
    BodyId add_chain(const std::vector<Vec>& points, bool closed, const Line& like = {});
    BodyId add_floor(const Line& like = {}) { return add_line(Line::horizontal(0, like)); }
    void remove(BodyId id);

    [[nodiscard]] bool contains(BodyId id) const;
    [[nodiscard]] Circle circle(BodyId id) const;
    [[nodiscard]] Line line(BodyId id) const;
    [[nodiscard]] std::vector<Circle> circles() const;
    [[nodiscard]] Vec position(BodyId id) const;
    [[nodiscard]] Vec velocity(BodyId id) const;
    [[nodiscard]] bool asleep(BodyId id) const;
    [[nodiscard]] bool at_rest() const;
    [[nodiscard]] std::uint64_t hash() const;

    void edit_circle(BodyId id, const std::function<void(Circle&)>& edit);
    void edit_line(BodyId id, const std::function<void(Line&)>& edit);
    void set_position(BodyId id, Vec position);
    void set_velocity(BodyId id, Vec velocity);
    void apply_impulse(BodyId id, Vec impulse);
    void apply_force(BodyId id, Vec force);
    void move_to(BodyId id, Vec position);
    void rotate_to(BodyId id, double angle, double max_speed);

    bool collide(Circle& a, Circle& b) const;
    bool collide(Circle& a, Line& b) const;

    [[nodiscard]] std::vector<std::byte> save() const;
    bool load(const std::vector<std::byte>& bytes);

    [[nodiscard]] double dt() const { return dt_; }
    [[nodiscard]] double time() const { return time_; }
    carom::StepStats step() { return step(dt_); }
    carom::StepStats step(double seconds);
    // In equal steps of at most dt().
    void run(double seconds, const std::function<void()>& after_each_step = {});

private:
    template <class Action> decltype(auto) on_world(Action action);
    template <class Action> decltype(auto) on_world(Action action) const;
    template <class Other> bool collide_with(Circle& a, Other& b) const;

    std::variant<carom::World<float>, carom::World<double>> world_;
    View in_;
    View out_;
    double dt_;
    double time_ = 0;
};

struct Variations {
    bool scaled = true; // at 0.01 and at 100 times the size
    int seeded = 6;     // stages in each precision
    bool turned = true;
    double longest_step = 4; // in frames
};

// Lasting contact is softer in a longer step, so its limits are stated for steps of up to a frame.
inline constexpr Variations short_steps{.longest_step = 1};
inline constexpr Variations costly{.scaled = false, .seeded = 1, .longest_step = 1};
inline constexpr Variations as_written{.scaled = false, .seeded = 0};

void on_every_stage(const Variations& variations, const std::function<void(Stage&)>& play);
inline void on_every_stage(const std::function<void(Stage&)>& play) { on_every_stage({}, play); }

} // namespace test
