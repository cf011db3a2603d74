// The cases in which balls bear weight: piles, columns and heavy loads.
#pragma once

#include "rig.hpp"
#include "scenes/pit.hpp"

namespace contacts {

template <ContactEngine E> Quality pit(const scenes::Options& options, const typename E::Options& engine) {
    scenes::Pit<E> scene(options, engine);
    scenes::run(scene);
    return scene.quality();
}

template <ContactEngine E> Quality marbles(const scenes::Options& options, const typename E::Options& engine) {
    Stage<E> stage(options, scenes::marbles.setup(), engine);
    scenes::marbles.fill(stage);
    play(stage, 10);
    const scenes::Overlap overlap = scenes::measure_overlap(stage.states());
    return {{stage.escapes(), {"mean_overlap", overlap.mean, 0.016}, {"worst_overlap", overlap.worst, 0.15}}};
}

/// Dead balls of mass 1 that stand one on another, just touching, under a gravity of 10.
template <scenes::Engine E> class Column {
public:
    static constexpr Box box{{-200, 0}, {200, 200}};

    Stage<E> stage;

    Column(const scenes::Options& options, const typename E::Options& engine, int count, float radius = 0.5f)
        : stage(options, {.gravity = {0, -10}, .material = {.restitution = 0}, .length_unit = 20 * radius}, engine),
          radius_(radius) {
        stage.add_box(box);
        for (int ball = 0; ball < count; ++ball) add(1);
    }

    /// Adds a ball `gap` above its place on top of the column.
    typename E::Id add(float mass, float gap = 0) {
        return stage.add({.position = {0, place(stage.bodies.size()) + gap}, .radius = radius_, .mass = mass});
    }

    /// How far the top ball is below its place. A ball that has gone through the floor counts as lying on it.
    [[nodiscard]] double sink() const {
        return (place(stage.bodies.size() - 1) - std::max<double>(stage.states().back().y, radius_)) / radius_;
    }

private:
    [[nodiscard]] float place(std::size_t index) const {
        return scenes::cell_centre(0, 2 * radius_, static_cast<int>(index));
    }

    float radius_;
};

template <ContactEngine E> Quality columns(const scenes::Options& options, const typename E::Options& engine) {
    const auto sink = [&](float radius) {
        Column<E> column(options, engine, 100, radius);
        play(column.stage, 20);
        return column.sink();
    };
    return {{{"large_sink", sink(0.5f), 0.03}, {"small_sink", sink(0.05f), 0.25}}};
}

template <ContactEngine E> Quality heavy(const scenes::Options& options, const typename E::Options& engine) {
    const auto sink = [&](float mass) {
        Column<E> column(options, engine, 1);
        column.add(mass);
        play(column.stage, 5);
        return column.sink();
    };
    return {{{"thousand_sink", sink(1'000), 0.01}, {"hundred_thousand_sink", sink(100'000), 0.01}}};
}

/// A ball of mass 50 lands on a resting column of five. With no restitution it should stop dead.
template <ContactEngine E> Quality dead_drop(const scenes::Options& options, const typename E::Options& engine) {
    constexpr float fall = 5;
    constexpr double landing_speed = 10;
    Column<E> column(options, engine, 5);
    play(column.stage, 2);
    const typename E::Id ball = column.add(50, fall);
    double rise = 0;
    double overlap = 0;
    for (int frame = 0; frame < frames_in(3); ++frame) {
        column.stage.step();
        rise = std::max<double>(rise, column.stage.engine().velocity(ball).y);
        overlap = std::max(overlap, deepest_overlap(column.stage.states(), column.box));
    }
    return {{{"hop", rise / landing_speed, 0.02}, {"worst_overlap", overlap, 0.01}}};
}

/// The world of a merge game, in pixels.
inline scenes::WorldSetup fruit_world(float restitution) {
    return {.gravity = {0, -980}, .material = {restitution, 0.3f}, .length_unit = 300};
}

inline scenes::Disc fruit(Vec position, float radius) {
    return {.position = position, .radius = radius, .mass = radius * radius};
}

/// Each second a fruit of radius 16 to 130 is dropped into a jar, from 400 above the place where it will land.
template <scenes::Engine E> class Jar {
public:
    static constexpr Box box{{-300, 0}, {300, 5000}};
    static constexpr int fruit_count = 48;
    static constexpr int filling_frames = fruit_count * scenes::frames_per_second;

    Stage<E> stage;

    Jar(const scenes::Options& options, const typename E::Options& engine) : stage(options, fruit_world(0), engine) {
        stage.add_box(box);
    }

    void frame() {
        if (frame_ < filling_frames && frame_ % scenes::frames_per_second == 0) drop();
        ++frame_;
        stage.step();
    }

private:
    void drop() {
        const float radius = 16 * std::pow(130.0f / 16, stage.random.uniform(0, 1));
        const float x = stage.random.uniform(box.lower.x + radius, box.upper.x - radius);
        double landing = radius;
        for (const DiscState& other : stage.states()) {
            const double rise_squared = std::pow(radius + other.radius, 2) - std::pow(x - other.x, 2);
            if (rise_squared > 0) landing = std::max(landing, other.y + std::sqrt(rise_squared));
        }
        stage.add(fruit({x, static_cast<float>(landing) + 400}, radius));
    }

    int frame_ = 0;
};

template <ContactEngine E> Quality jar(const scenes::Options& options, const typename E::Options& engine) {
    Jar<E> scene(options, engine);
    double worst = 0;
    double last = 0;
    for (int frame = 0; frame < scene.filling_frames + frames_in(10); ++frame) {
        scene.frame();
        last = deepest_overlap(scene.stage.states(), scene.box);
        worst = std::max(worst, last);
    }
    return {{scene.stage.escapes(), {"worst_overlap", worst, 0.3}, {"last_overlap", last, 0.005}}};
}

/// A fruit of radius 130 falls 50 squarely on one of radius 16.
template <ContactEngine E> Quality melon(const scenes::Options& options, const typename E::Options& engine) {
    constexpr float fall = 50;
    const scenes::WorldSetup setup = fruit_world(0.1f);
    const Box box = Box::standing(600, 600);
    Stage<E> stage(options, setup, engine);
    stage.add_box(box);
    stage.add(fruit({0, 16}, 16));
    stage.add(fruit({0, 2 * 16 + fall + 130}, 130));

    const double landing_time = std::sqrt(2 * fall / -setup.gravity.y);
    double worst = 0;
    double late = 0;
    for (int frame = 1; frame <= frames_in(5); ++frame) {
        stage.step();
        const double overlap = deepest_overlap(stage.states(), box);
        worst = std::max(worst, overlap);
        if (frame >= frames_in(landing_time + 0.25)) late = std::max(late, overlap);
    }
    return {{{"worst_overlap", worst, 0.3}, {"late_overlap", late, 0.05}}};
}

/// A settled pile, 40 deep and awake, meets steps a tenth as long for one second of its own time.
template <ContactEngine E> Quality slow_motion(const scenes::Options& options, const typename E::Options& engine) {
    constexpr scenes::Pour pour{
        .count = 400, .radius = 0.5f, .width = 10.5f, .gravity = 10, .material = {0.2f, 0.3f}, .length_unit = 1};
    Stage<E> stage(options, pour.setup(), engine);
    pour.fill(stage);
    play(stage, 30);
    const std::vector<DiscState> before = stage.states();
    double farthest = 0;
    for (int frame = 0; frame < 10 * frames_in(1); ++frame) {
        stage.engine().step_by(scenes::dt / 10);
        const std::vector<DiscState> now = stage.states();
        for (std::size_t ball = 0; ball < now.size(); ++ball) {
            farthest = std::max(farthest, std::hypot(now[ball].x - before[ball].x, now[ball].y - before[ball].y));
        }
    }
    return {{stage.escapes(), {"moved", farthest / pour.radius, 0.1}}};
}

} // namespace contacts
