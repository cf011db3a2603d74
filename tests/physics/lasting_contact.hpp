// What the tests of lasting contact share: the stages that they play on, their piles, and their measures.
// Overlap is in radii of the smaller circle.
#pragma once

#include "physics/measures.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <limits>
#include <string>
#include <vector>

namespace test {

inline constexpr double never = std::numeric_limits<double>::infinity();

inline int count_from_environment(const char* name, int otherwise) {
    const char* const text = std::getenv(name);
    if (text == nullptr) return otherwise;
    const long count = std::strtol(text, nullptr, 10);
    REQUIRE_MESSAGE(count > 0, std::string(name), " must be a positive count");
    return static_cast<int>(count);
}

// The limits are stated for one step a frame. CAROM_STEPS_A_FRAME takes more, which tells an error that shrinks with
// the step from one that does not.
inline int steps_a_frame() { return count_from_environment("CAROM_STEPS_A_FRAME", 1); }

// How a scene is given to the world.
struct Staging {
    double scale = 1;
    bool y_down = false;
    bool varied = false; // whether Trial::about changes its number
    std::uint64_t seed = 1;
    int steps = steps_a_frame();
    // Rounding leaves a half turn slightly askew, which topples a balanced stack. So a scene of stacks is not turned,
    // and multiplies its own heights by Trial::up.
    bool stacks = false;
};

// A stage on default settings, played in frames of 1/60 s.
class Trial : public Stage {
public:
    template <class T>
    Trial(carom::World<T> world, const Staging& staging)
        : Stage(std::move(world), View(staging.scale, 1, staging.y_down && !staging.stacks ? pi : 0),
                frame / staging.steps, staging.seed),
          up(staging.y_down && staging.stacks ? -1 : 1), staging_(staging) {}

    double up;
    carom::StepStats stats{};                // of the last step
    std::function<void(double)> before_step; // is given the time at which the step will end

    // The number itself, or on a varied stage one within a tenth of it.
    double about(double value) { return staging_.varied ? value * random.uniform(0.9, 1.1) : value; }

    // An empty world with this downward gravity.
    void begin(double gravity, bool sleep = true) {
        before_step = {};
        restart();
        configure({.gravity = {0, -up * gravity}, .sleep = sleep});
    }

    void play_frame(double seconds = frame) {
        const double length = seconds / staging_.steps;
        for (int i = 0; i < staging_.steps; ++i) {
            if (before_step) before_step(time() + length);
            stats = step(length);
        }
        events.clear();
    }

    void play(double seconds, const std::function<void()>& after_each_frame = {}) {
        for (long left = std::lround(seconds / frame); left > 0; --left) {
            play_frame();
            if (after_each_frame) after_each_frame();
        }
    }

    // Returns the time at which no body was awake, or `never` if some still are at the deadline.
    double play_until_asleep(
        double deadline, const std::function<double()>& next_frame = [] { return frame; }) {
        while (time() < deadline) {
            play_frame(next_frame());
            if (stats.awake == 0) return time();
        }
        return never;
    }

private:
    Staging staging_;
};

// The unit that a scene is written in. Gravity is near 10 in metres, and near 1,000 in pixels.
enum class Unit { metres, pixels };

struct Trials {
    Unit unit = Unit::metres;
    int varied = 3; // stages in each precision, after the one with the scene as it is written
    bool stacks = false;
};

inline std::string describe(const Staging& staging) {
    return std::string("seed ") + std::to_string(staging.seed) + ", scale " + describe(staging.scale).c_str() +
           (staging.y_down ? ", y down" : ", y up") + (staging.varied ? ", varied" : "");
}

template <class T> void on_trial(const Staging& staging, const std::function<void(Trial&)>& play) {
    const std::string where = (sizeof(T) == sizeof(float) ? "float, " : "double, ") + describe(staging);
    INFO(where);
    Trial trial(carom::World<T>(), staging);
    play(trial);
}

// The varied stages go through the other unit with y down, the other unit with y up, and the scene's own with y down.
inline void on_every_trial(const Trials& trials, const std::function<void(Trial&)>& play) {
    const double other_unit = trials.unit == Unit::metres ? 100 : 0.01;
    for (int i = 0; i <= trials.varied; ++i) {
        Staging staging{.scale = i % 4 == 1 || i % 4 == 2 ? other_unit : 1,
                        .y_down = i % 2 == 1,
                        .varied = i > 0,
                        .seed = static_cast<std::uint64_t>(2 * i + 1),
                        .stacks = trials.stacks};
        on_trial<float>(staging, play);
        ++staging.seed;
        on_trial<double>(staging, play);
    }
}

inline constexpr std::size_t bystander_count = 5000;

// Adds balls that stay awake for a minute and never come near the scene, which must lie at x under 200 radii. They all
// drift toward +x. One row in five slides on a shelf, and the others float.
inline void add_bystanders(Trial& trial, double radius) {
    constexpr std::size_t columns = 100;
    for (std::size_t i = 0; i < bystander_count; ++i) {
        const Vec cell = (Vec{300, 10} + lattice(i, columns, 4)) * radius;
        const Vec spot{cell.x, cell.y * trial.up};
        const bool on_shelf = i / columns % 5 == 0;
        if (on_shelf && i % columns == 0) {
            const Vec start = spot - Vec{radius, radius * trial.up};
            trial.add_line({.a = start, .b = start + Vec{600 * radius, 0}});
        }
        trial.add_circle(
            {.position = spot, .radius = radius, .velocity = {2 * radius, 0}, .gravity_scale = on_shelf ? 1.0 : 0.0});
    }
}

// A box with its floor from the origin to x = width, and no lid.
inline void add_open_box(Stage& stage, double width, double height) {
    stage.add_chain({{0, height}, {0, 0}, {width, 0}, {width, height}}, false);
}

// Adds loose rows of copies of `like` upward from `corner`. Each is smaller by up to the share `spread`.
inline std::vector<BodyId> add_rows(Stage& stage, Vec corner, double width, std::size_t count, const Circle& like,
                                    double spread = 0) {
    const auto columns = static_cast<std::size_t>(width / (2.2 * like.radius));
    const double pitch = 2.2 * like.radius;
    const double spare = width - pitch * static_cast<double>(columns);
    std::vector<BodyId> balls;
    balls.reserve(count);
    double row_start = 0;
    for (std::size_t i = 0; i < count; ++i) {
        if (i % columns == 0) row_start = stage.random.uniform(0, spare);
        const double jitter = stage.random.uniform(-0.04, 0.04) * pitch;
        Circle ball = like;
        ball.position = corner + lattice(i, columns, pitch) + Vec{row_start + jitter, 0};
        ball.radius *= 1 - stage.random.uniform(0, spread);
        balls.push_back(stage.add_circle(ball));
    }
    return balls;
}

// Adds `count` copies of `like`, each exactly on the one below, on a floor at y 0. The lowest comes first.
inline std::vector<BodyId> add_stack(Trial& trial, std::size_t count, Circle like) {
    trial.add_floor();
    std::vector<BodyId> balls;
    balls.reserve(count);
    for (std::size_t i = 0; i < count; ++i) {
        like.position = {0, trial.up * like.radius * static_cast<double>(2 * i + 1)};
        balls.push_back(trial.add_circle(like));
    }
    return balls;
}

// The ends of the segments of a half circle about the origin, anticlockwise from the angle `from`.
inline std::vector<Vec> half_circle(double radius, double from, int segments) {
    std::vector<Vec> points;
    for (int i = 0; i <= segments; ++i) points.push_back(heading(from + pi * i / segments) * radius);
    return points;
}

inline std::vector<Circle> circles_of(const Stage& stage, const std::vector<BodyId>& ids) {
    std::vector<Circle> balls;
    balls.reserve(ids.size());
    for (const BodyId id : ids) balls.push_back(stage.circle(id));
    return balls;
}

struct Overlap {
    double mean = 0; // over the pairs that overlap
    double worst = 0;
};

inline Overlap overlap_between(std::vector<Circle> balls) {
    const auto bottom = [](const Circle& ball) { return ball.position.y - ball.radius; };
    std::sort(balls.begin(), balls.end(), [&](const Circle& a, const Circle& b) { return bottom(a) < bottom(b); });
    Overlap overlap;
    double pairs = 0;
    for (auto a = balls.begin(); a != balls.end(); ++a) {
        for (auto b = a + 1; b != balls.end() && bottom(*b) < a->position.y + a->radius; ++b) {
            const double depth = a->radius + b->radius - length(a->position - b->position);
            if (depth <= 0) continue;
            const double radii = depth / std::min(a->radius, b->radius);
            overlap.mean += radii;
            overlap.worst = std::max(overlap.worst, radii);
            ++pairs;
        }
    }
    if (pairs > 0) overlap.mean /= pairs;
    return overlap;
}

// The worst overlap between the balls, or with the floor at y 0.
inline double worst_overlap_on_floor(const std::vector<Circle>& balls, double up = 1) {
    double worst = overlap_between(balls).worst;
    for (const Circle& ball : balls) worst = std::max(worst, 1 - up * ball.position.y / ball.radius);
    return worst;
}

// How far a point is inside a convex, anticlockwise outline. It is negative outside.
inline double depth_inside(const std::vector<Vec>& outline, Vec point) {
    double depth = never;
    for (std::size_t i = 0; i < outline.size(); ++i) {
        const Vec side = outline[(i + 1) % outline.size()] - outline[i];
        depth = std::min(depth, cross(normalized(side), point - outline[i]));
    }
    return depth;
}

// Where a point is as a line or a chain sees it.
inline Vec seen_from(const Line& line, Vec point) { return turned(point - line.position, heading(-line.angle)); }

inline double mean_height(const std::vector<Circle>& balls) {
    double sum = 0;
    for (const Circle& ball : balls) sum += ball.position.y;
    return sum / static_cast<double>(balls.size());
}

// Follows an energy that should only fall. A gain is measured from the lowest value so far, so that an early loss
// cannot hide it.
class EnergyWatch {
public:
    explicit EnergyWatch(double start) : start_(start), lowest_(start) {}

    void see(double now) {
        lowest_ = std::min(lowest_, now);
        regained_ = std::max(regained_, now - lowest_);
    }

    // As a share of the starting energy.
    [[nodiscard]] double regained() const { return regained_ / start_; }

private:
    double start_;
    double lowest_;
    double regained_ = 0;
};

} // namespace test
