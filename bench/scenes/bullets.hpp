#pragma once

#include "crossings.hpp"
#include "stage.hpp"

#include <limits>

namespace scenes {

/// Bullet hell: 200 sensors drift in a field, and each frame fires 200 bullets that live for 100 frames or until they
/// enter one. The field grows both ways.
template <Engine E> class Bullets {
public:
    Stage<E> stage;
    Frames frames{120, 240};

    explicit Bullets(const Options& options, const typename E::Options& engine_options = {})
        : stage(options, setup(options), engine_options), shots_per_frame_(options.scaled(200)) {
        const auto width = static_cast<float>(options.scaled_side(400));
        field_ = Box::centred(width, width);
        for (int sensor = 0; sensor < options.scaled(200); ++sensor) {
            sensors_.push_back(random_flight(2));
            stage.add({.position = sensors_.back().origin,
                       .radius = sensor_radius,
                       .velocity = sensors_.back().velocity,
                       .mass = 0,
                       .sensor = true,
                       .category = sensor_category,
                       .mask = bullet_category,
                       .tag = static_cast<std::uint32_t>(sensor)});
        }
        const int shots_in_all = shots_per_frame_ * (frames.warm + frames.timed);
        shots_.reserve(static_cast<std::size_t>(shots_in_all));
        ids_.reserve(shots_.capacity());
    }

    void frame() {
        E& engine = stage.engine();
        for (; oldest_ < shots_.size() && shots_[oldest_].flight.first_frame + lifetime <= frame_; ++oldest_) {
            if (shots_[oldest_].enter_frame == Shot::never) engine.remove(ids_[oldest_]);
        }
        for (int shot = 0; shot < shots_per_frame_; ++shot) fire();

        spent_.clear();
        engine.step([this](std::uint32_t sensor, std::uint32_t bullet) {
            Shot& shot = shots_[bullet];
            if (shot.enter_frame != Shot::never) return;
            shot.enter_frame = frame_;
            shot.sensor = sensor;
            spent_.push_back(bullet);
        });
        for (const std::uint32_t bullet : spent_) engine.remove(ids_[bullet]);
        ++frame_;
    }

    /// Checks every bullet up to size 1, and an even sample of them beyond, where brute force would take minutes.
    [[nodiscard]] Quality quality() const {
        constexpr std::size_t most_tests = 20'000'000;
        const std::size_t stride = 1 + shots_.size() / (most_tests / sensors_.size());
        // An engine may round each position once a frame, and always the same way.
        const double margin = (frame_ + lifetime) * double{field_.upper.x} * std::numeric_limits<float>::epsilon();

        CrossingAudit audit(sensor_radius + bullet_radius, margin);
        for (std::size_t index = 0; index < shots_.size(); index += stride) {
            audit.check(shots_[index], sensors_, std::min(frame_, shots_[index].flight.first_frame + lifetime));
        }
        const Crossings& crossings = audit.crossings();
        return {{{"crossings", static_cast<double>(crossings.expected)},
                 {"missed", static_cast<double>(crossings.missed), 0},
                 {"invented", static_cast<double>(crossings.invented), 0}}};
    }

private:
    static constexpr int lifetime = 100; // frames
    static constexpr float sensor_radius = 1;
    static constexpr float bullet_radius = 0.1f;
    static constexpr std::uint32_t sensor_category = 1;
    static constexpr std::uint32_t bullet_category = 2;

    static WorldSetup setup(const Options& options) {
        return {.sensors = true,
                .typical_radius = sensor_radius,
                .disc_count = static_cast<std::size_t>(options.scaled(200) * lifetime)};
    }

    Flight random_flight(float speed) {
        return {stage.random.point(field_.lower, field_.upper), stage.random.direction() * speed, frame_};
    }

    void fire() {
        const Flight flight = random_flight(60);
        ids_.push_back(stage.engine().add_disc({.position = flight.origin,
                                                .radius = bullet_radius,
                                                .velocity = flight.velocity,
                                                .category = bullet_category,
                                                .mask = sensor_category,
                                                .tag = static_cast<std::uint32_t>(shots_.size())}));
        shots_.push_back({flight});
    }

    int shots_per_frame_;
    int frame_ = 0;
    Box field_;
    std::vector<Flight> sensors_;
    std::vector<Shot> shots_;          ///< Every bullet ever fired, by tag.
    std::vector<typename E::Id> ids_;  ///< Likewise.
    std::size_t oldest_ = 0;           ///< The first of them that has not run out of time.
    std::vector<std::uint32_t> spent_; ///< The tags of those that entered a sensor in this frame.
};

} // namespace scenes
